"""What every view of the weights shares: their units, names, colours and optimum."""

from functools import cached_property

import numpy as np

from logit_gui.core.points import Floats, Ints, Names, subscript
from logit_gui.core.run import Run
from logit_gui.studio.frame import Frame, Shot
from logit_gui.ui.base.colours import Colour
from logit_gui.ui.base.equations import cached_names
from logit_gui.ui.base.formatting import NOTATIONS, fixed, with_symbols
from logit_gui.ui.base.scales import Scale, round_up
from logit_gui.ui.base.theme import Theme
from logit_gui.ui.base.translation import tr
from logit_gui.ui.plotting import annotations, line_key

MOST_PATHS, _MOST_BY_CLASS = 30, 12
_LADDER = (1, 1.5, 2, 3, 5, 8)
_HUGE = 1e100


def kinds_for(frame: Frame) -> tuple[str, ...]:
    """The views that apply to the model, the most telling first."""
    run = frame.moment.lesson.run
    # The paths of many classes share their colours, and so can be told apart only while few.
    few = run.weights <= (MOST_PATHS if run.loss.outputs == 1 else _MOST_BY_CLASS)
    plots = ("paths", "bars") if few else ("bars", "paths")
    return ("pictures", *plots) if frame.names.picture and run.degree == 1 else plots


def kind_of(frame: Frame) -> str:
    kinds = kinds_for(frame)
    return frame.view.weights if frame.view.weights in kinds else kinds[0]


def value_text(value: float) -> str:
    """A bare 0 is exactly zero."""
    return fixed(value) if value else "0"


class Shown:
    """A frame's weights, flat and term by term, all in the units of the run in focus."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.run = frame, frame.shot.run
        self.names: Names = frame.names
        self.outputs = self.run.loss.outputs
        self.scaled = frame.view.scaled_weights and self.run.stages[0].settings.scale
        self._notation = NOTATIONS[frame.view.notation]
        self.terms = [self._notation.bias, *cached_names(self.run.terms, with_symbols(self.names))]
        self.shots = [shot for shot in annotations.focus_last(frame) if shot.history]
        self.now = self.of(frame.shot)

    def needs_converting(self, run: Run) -> bool:
        return run is not self.run if self.scaled else run.stages[0].settings.scale

    def converted(self, run: Run, trained: Floats) -> Floats:
        """From any run's weights as trained. One that is exactly zero stays so."""
        weights = trained
        if self.needs_converting(run):
            with np.errstate(over="ignore", invalid="ignore"):
                weights = run.scaling.to_data(trained)
                weights = self.run.scaling.to_trained(weights) if self.scaled else weights
        return np.nan_to_num(weights).clip(-_HUGE, _HUGE)

    def of(self, shot: Shot) -> Floats:
        return self.converted(shot.run, shot.trained)

    @cached_property
    def optimum(self) -> Floats | None:
        survey = self.frame.survey
        if not (self.frame.view.optimum and survey and survey.terrain.optimum):
            return None
        best = survey.terrain.optimum.trained.reshape(-1, self.outputs).copy()
        if self.outputs > 1:
            # Adding to every class changes nothing, so show the optimum that the run is nearest.
            free = slice(1 if survey.stage.settings.penalised else None)
            now = survey.run.scaling.to_trained(self.frame.shot.weights).reshape(best.shape)
            shift = (now - best)[free].mean(axis=1, keepdims=True)
            best[free] += shift * (np.abs(shift) > 1e-9)
        return self.converted(survey.run, best.ravel())

    def symbol(self, index: int) -> str:
        """By its number, or by its term where a number would not tell."""
        term, label = divmod(index, self.outputs)
        notation, name = self._notation, self.terms[term]
        if term and name not in ("x", f"x{subscript(term)}"):
            return f"{notation.weights} ({name})"
        symbol = notation.weight(term, len(self.run.terms))
        if self.outputs > 1:  # Its class comes first, since w₁ is the whole vector of class 1.
            symbol = symbol[0] + subscript(label) + (f",{subscript(term)}" if symbol != "b" else "")
        return symbol

    def name(self, index: int) -> str:
        own, label = self.symbol(index), index % self.outputs
        return own if self.outputs == 1 else f"{self.names.classes[label]}: {own}"

    def readout(self, index: int) -> list[str]:
        lines = [self.name(index), f"{self.title} {value_text(self.now[index])}"]
        if self.optimum is not None:
            lines.append(tr("optimum {value}", value=value_text(self.optimum[index])))
        return lines

    @property
    def title(self) -> str:
        if self.scaled:
            return tr("scaled weight")
        scaling = any(shot.run.stages[0].settings.scale for shot in self.frame.shots)
        return tr("weight, in the data's units") if scaling else tr("weight")

    def axis(self, own: Floats, others: list[Floats], chosen: Ints | slice) -> Scale:
        """Round ends. One wild run in a race must not flatten the run in focus."""
        known = [own] if self.optimum is None else [own, self.optimum[chosen]]
        low, high = min(each.min(initial=0) for each in known), max(e.max(initial=0) for e in known)
        reach = max(-low, high) or 1.0
        for each in others:
            low = min(low, max(each.min(initial=0), -3 * reach))
            high = max(high, min(each.max(initial=0), 3 * reach))
        least = max(reach / 8, 1e-30) if low or high else 1.0
        ends = (round_up(max(1.04 * end, least), _LADDER) for end in (-low, high))
        return Scale(-next(ends), next(ends), self.title)

    def key(self, theme: Theme) -> list[tuple[str, Colour, str]]:
        frame, entries = self.frame, []
        if frame.racing:
            entries = line_key.of_race(theme, frame)
        elif self.outputs > 1:
            pairs = zip(self.names.classes, theme.classes, strict=False)
            entries = [(name, colour, "solid") for name, colour in pairs]
        if self.optimum is not None and frame.survey:
            many = frame.survey.terrain.collinear
            entries.append(
                (tr("one of many optima") if many else tr("optimum"), theme.ink, "dashed")
            )
        return entries

    def remarks(self) -> list[str]:
        """What the picture is there to show, where that needs a word."""
        survey, remarks = self.frame.survey, []
        endless = survey and survey.terrain.obstacle in ("separable", "partly-separable")
        if endless and self.run.loss.likelihood:
            remarks.append(tr("no optimum: weights grow for ever"))
        if self.frame.stage.settings.l1:
            slopes = self.frame.shot.trained[self.outputs :]
            zeros = int((slopes == 0).sum())
            remarks.append(tr("{count:,} of {total:,} exactly 0", count=zeros, total=len(slopes)))
        return remarks
