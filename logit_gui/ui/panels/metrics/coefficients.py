"""The optimum's coefficient table, as text: its cells, its totals and what it cannot say."""

import csv
import io
from collections.abc import Callable
from functools import cached_property

import numpy as np

from logit_gui.core.judging.findings import findings, why_no_optimum
from logit_gui.core.points import Floats, Names
from logit_gui.files.exports.csv_out import as_text
from logit_gui.studio.frame import Survey
from logit_gui.studio.projection.groups import grouped
from logit_gui.ui.base.equations import in_data_units, needed_decimals, round_centre
from logit_gui.ui.base.formatting import (
    DASH,
    feature_name,
    fixed,
    number,
    significant,
    with_symbols,
)
from logit_gui.ui.base.translation import tr

_CALCULATOR_DIGITS, _MOST_REFERENCES = 10, 4
_ESTIMATE, _ERROR, _Z, _P, _LOW, _HIGH, _ODDS = range(7)


class CoefficientTable:
    """A row for each term. Of more than two classes, each but the base has a heading and rows."""

    def __init__(self, survey: Survey, names: Names, base: int, bias: str) -> None:
        assert survey.best
        self._survey, self._best, self._names = survey, survey.best, names
        run, points, model = survey.run, survey.stage.points, survey.best.model
        self._base = base if points.classes > 2 else 0
        self._others = [k for k in range(points.classes) if k != self._base]
        self._headed = points.classes > 2
        table = self._best.against(self._base)
        digits = np.log10(np.abs(table.coefficients).clip(min=1e-300))
        too_long = (digits + needed_decimals(run.terms, points, None)).max() > _CALCULATOR_DIGITS
        self._origin = round_centre(run.terms, points) if too_long else None
        self.centred = self._origin is not None
        if self.centred:
            table = self._best.against(self._base, self._origin)
        self._printed = in_data_units(model, points, with_symbols(names), self._origin)
        self._terms = [bias, *self._printed.terms]
        self._values = values = np.full((len(self._others), len(self._terms), 7), np.nan)
        values[..., _ESTIMATE] = table.coefficients
        if table.standard_errors is not None:
            values[..., _ERROR], values[..., _Z] = table.standard_errors, table.z_values
            values[..., _P], values[..., _LOW:_ODDS] = table.p_values, table.intervals
        if run.degree == 1 and run.loss.likelihood:
            values[:, 1:, _ODDS] = table.odds_ratios[..., 1:]

    def __len__(self) -> int:
        return len(self._others) * (len(self._terms) + self._headed)

    @cached_property
    def columns(self) -> dict[str, Callable[[Floats], str]]:
        """After the term and its coefficient. One that would hold only dashes is left out."""
        columns: dict[int, tuple[str, Callable[[Floats], str]]] = {
            _ERROR: (tr("Std. error"), lambda row: significant(row[_ERROR], 4)),
            _LOW: (tr("95% interval"), _interval),
            _Z: (tr("Wald z"), lambda row: f"{row[_Z]:.2f}".replace("-", "−")),
            _P: (tr("p-value"), lambda row: "< 0.001" if row[_P] < 0.001 else fixed(row[_P])),
            _ODDS: (tr("Odds ratio"), _odds_ratio),
        }
        known = ~np.isnan(self._values).all(axis=(0, 1))
        return dict(column for place, column in columns.items() if known[place])

    @property
    def titles(self) -> list[str]:
        return [tr("Term"), tr("Coefficient"), *self.columns]

    def heading(self, row: int) -> str:
        """Of the class that a row belongs to."""
        label = self._others[row // (len(self._terms) + self._headed)]
        classes = self._names.classes
        return tr("{name} against {base}", name=classes[label], base=classes[self._base])

    def cells(self, row: int) -> list[str]:
        """A heading has only one."""
        block, term = divmod(row, len(self._terms) + self._headed)
        if (term := term - self._headed) < 0:
            return [self.heading(row)]
        printed = self._printed._replace(weights=self._values[block, :, _ESTIMATE])
        figures = (text_of(self._values[block, term]) for text_of in self.columns.values())
        return [self._terms[term], printed.coefficient(term, 5), *figures]

    def _totals(self) -> dict[str, float]:
        best = self._best
        if best.deviance is None or best.aic is None:
            penalised = self._survey.stage.settings.penalised
            return {tr("Loss"): best.loss} | (
                {tr("Objective"): best.objective} if penalised else {}
            )
        return {
            tr("Deviance"): best.deviance,
            tr("Null deviance"): best.null_deviance,
            "AIC": best.aic,
        }

    @property
    def totals(self) -> list[str]:
        return [f"{name} {number(value, 6)}" for name, value in self._totals().items()]

    @cached_property
    def note(self) -> str:
        survey, settings = self._survey, self._survey.stage.settings
        notes = [tr("At the optimum, in the data's units.")]
        if not survey.run.loss.likelihood:
            notes.append(tr("Only log loss has standard errors, odds ratios and a deviance."))
        elif settings.penalised:
            notes.append(tr("A penalty leaves standard errors and the deviance undefined."))
        elif settings.class_weight != "none":
            notes.append(tr("Class weights leave standard errors and the deviance undefined."))
        if survey.terrain.collinear:
            found = findings(survey.run, survey.stage, survey.terrain, self._names)
            notes += [tr(each) for each in found if "terms" in each.fields]
        if self.centred:
            notes.append(tr("Powers are taken about a centre to keep their digits."))
        if survey.run.degree > 1 and survey.run.loss.likelihood:
            notes.append(tr("No odds ratios: a power cannot change on its own."))
        if len(notes) == 1:
            notes.append(tr("An odds ratio is what one more unit multiplies the odds by."))
        if references := self._references():
            notes.append(tr("Reference: {levels}.", levels=", ".join(references)))
        if self._grouped:
            count, deviance, aic = self._grouped
            text = tr(
                "The totals are by case. For the {count:,} groups: deviance {deviance}, AIC {aic}.",
                count=count,
                deviance=fixed(deviance),
                aic=fixed(aic),
            )
            notes.append(text)
        return " ".join(notes)

    def _references(self) -> list[str]:
        """The level that has no term of its own, of the first few categories."""
        terms, names = self._survey.run.terms, self._names
        categories = [j for j in terms.features if terms.levels[j]]
        named = [f"{feature_name(names, j)}={names.levels[j][0]}" for j in categories]
        return named[:_MOST_REFERENCES] + ["…"] * (len(named) > _MOST_REFERENCES)

    @cached_property
    def _grouped(self) -> tuple[int, float, float] | None:
        """For counts: how many groups, and the deviance and AIC that a textbook gives for them."""
        stage = self._survey.stage
        if not self._names.counted:
            return None
        points = stage.split.part(stage.points, held=False)
        groups = grouped(points, tuple(range(points.columns)))
        totals = groups and self._best.by_group(groups.counts)
        return (len(groups.counts), *totals) if groups and totals else None

    def as_text(self) -> str:
        """Separated by tabs and with every digit, for a spreadsheet."""
        table = csv.writer(text := io.StringIO(), "excel-tab", lineterminator="\n")
        titles = [tr("Std. error"), tr("Wald z"), tr("p-value"), "2.5%", "97.5%", tr("Odds ratio")]
        table.writerow([tr("Class"), tr("Base class"), *self.titles[:2], *titles])
        classes = [as_text(name) if not name.isdigit() else name for name in self._names.classes]
        for label, rows in zip(self._others, self._values.tolist(), strict=True):
            for term, row in zip(self._terms, rows, strict=True):
                figures = ("" if np.isnan(value) else value for value in row)
                table.writerow([classes[label], classes[self._base], as_text(term), *figures])
        table.writerows([(), *self._totals().items()])
        return text.getvalue()


def _interval(row: Floats) -> str:
    """With enough digits to tell its ends apart."""
    closeness = np.log10(max(abs(row[_Z]), 1))
    low, high = (significant(end, min(3 + int(closeness), 15)) for end in row[_LOW:_ODDS])
    return f"[{low}, {high}]"


def _odds_ratio(row: Floats) -> str:
    """Near 1, the digits that count are those of the difference."""
    if np.isnan(row[_ODDS]):
        return DASH
    if not 0 < row[_ODDS] < np.inf:
        return f"exp({number(row[_ESTIMATE], 4)})"
    return significant(row[_ODDS], int(np.clip(3 - np.log10(abs(row[_ESTIMATE]) or 1), 4, 12)))


def why_no_table(survey: Survey | None, names: Names) -> str:
    if survey is None:
        return tr("Finding the optimum…")
    reason = why_no_optimum(survey.run, survey.stage, survey.terrain, names)
    return tr("There are no coefficients without an optimum.") + "\n" + tr(reason)
