"""Numbers, symbols and names as the window writes them."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache

from logit_gui.core.lesson import Moment
from logit_gui.core.model.terms import Terms
from logit_gui.core.points import Names, subscript
from logit_gui.core.run import Stage
from logit_gui.core.settings import RACED, SPECS, Settings
from logit_gui.studio.frame import Frame
from logit_gui.ui.base.translation import tr

DASH = "—"
LONGEST_NAME = 14
"""An equation writes a feature with a longer name by its symbol."""


def number(value: float | None, digits: int = 3) -> str:
    """To so many significant digits, with a true minus sign. A dash if there is no value."""
    if value is None or not math.isfinite(value):
        return DASH
    rounded = float(f"{value:.{digits}g}") + 0.0
    mantissa, _, exponent = format(rounded, f".{max(digits, 6)}g").partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")


def significant(value: float, digits: int) -> str:
    """As `number`, but with its trailing zeros, as a table of estimates has them."""
    text = number(value, digits)
    if "e" in text or text == DASH or not value:
        return text
    decimals = digits - 1 - int(f"{value:.{digits - 1}e}".partition("e")[2])
    return f"{value:.{decimals}f}".replace("-", "−") if decimals > 0 else text


def fixed(value: float | None, decimals: int = 3) -> str:
    """With a steady number of decimals, unless that would hide the value or run too long."""
    if value is None or not math.isfinite(value):
        return DASH
    if value and not 10.0**-decimals <= abs(value) < 1e5:
        return number(value, 2)
    return f"{value + 0.0:.{decimals}f}".replace("-", "−")


def percent(share: float | None) -> str:
    """To a tenth of a point, and never rounded up to 100%, or down to 0%."""
    if share is None or math.isnan(share):
        return DASH
    decimals = 0 if share in (0, 1) else max(1, math.ceil(-math.log10(min(share, 1 - share))) - 2)
    return f"{share:.{decimals}%}"


def threshold_note(threshold: float) -> str:
    """Goes with every figure and line that a threshold other than 0.5 has changed."""
    return "" if threshold == 0.5 else tr("threshold {value}", value=number(threshold, 15))


@dataclass(frozen=True)
class Notation:
    """The symbols of one of the two derivations."""

    probability: str
    weights: str
    bias: str
    rate: str

    def weight(self, index: int, terms: int) -> str:
        if index == 0:
            return self.bias
        alone = terms == 1 and self.weights == "w"
        return self.weights + ("" if alone else subscript(index))


NOTATIONS = {"loss": Notation("p", "w", "b", "λ"), "likelihood": Notation("h", "θ", "θ₀", "α")}


_NUMERAL = re.compile(r"[-−+]?[\d.]+")
_HEADERLESS = re.compile(r"#\d+")
"""As the reader names such a column."""


def feature_name(names: Names, index: int) -> str:
    name = names.features[index]
    return tr("column {number}", number=name[1:]) if _HEADERLESS.fullmatch(name) else name


def with_symbols(names: Names) -> Names:
    """Columns that had no header go by the symbols that the equation gives them."""
    pairs = zip(names.features, Names.plain(len(names.features)).features, strict=True)
    return replace(names, features=tuple(x if _HEADERLESS.fullmatch(n) else n for n, x in pairs))


def feature_text(names: Names, column: int, value: float, digits: int = 15) -> str:
    """A category's level, or a number."""
    levels = names.levels[column] if names.levels else ()
    return levels[int(value)] if levels else number(value, digits)


def axis_title(names: Names, index: int) -> str:
    """A column's name, with the symbol that the equation gives it."""
    name = feature_name(names, index)
    symbol = f"x{subscript(index + 1)}" if len(names.features) > 1 else "x"
    # After a category's terms, x₃ would no longer go with w₃.
    misleads = any(names.levels[:index]) and len(name) <= LONGEST_NAME and name in names.features
    return name if name == symbol or misleads else f"{symbol} = {name}"


def chance_title(names: Names, symbol: str) -> str:
    """Of class 1. A column that counts successes is itself never 1."""
    counts_them = names.counted and names.classes[1] in ("1", names.label) and len(names.label) > 1
    return f"{symbol}({names.label}{'' if counts_them else f' = {names.classes[1]}'})"


def class_name(names: Names, label: int) -> str:
    """With the number that formulas give it: "Class 2", or "2 = virginica"."""
    name = names.classes[label]
    numbered = tr("Class {label}", label=label)
    if name == str(label):
        return numbered
    # "0 = -1" would read as a false equation.
    return f"{numbered} ({name})" if _NUMERAL.fullmatch(name) else f"{label} = {name}"


def weight_name(moment: Moment, place: int, with_class: bool = True, brief: bool = False) -> str:
    """Its symbol, with its term and class where the symbol does not tell them. A `brief` one
    leaves the features' names to the data panel's axes, if those show them all."""
    run, names = moment.lesson.run, moment.lesson.names
    term, label = divmod(place, run.loss.outputs)
    symbol = NOTATIONS[moment.view.notation].weight(term, len(run.terms))
    terms = _telling_terms(run.terms, names, brief)
    notes = [terms[term - 1]] if 0 < term <= len(terms) else []
    if with_class and run.loss.outputs > 1:
        own = names.classes[label]
        notes.append(class_name(names, label) if _NUMERAL.fullmatch(own) else own)
    return f"{symbol} ({', '.join(notes)})" if notes else symbol


@lru_cache(maxsize=4)
def _telling_terms(terms: Terms, names: Names, brief: bool) -> list[str]:
    plain = Names.plain(len(names.features))
    briefly = brief and names.symbols_suffice and not terms.omit
    written = terms.names(plain if briefly else with_symbols(names))
    return [] if tuple(written) == plain.features else written


def term_weight_names(moment: Moment, brief: bool = False) -> list[str]:
    """Of the bias and each term's weight, whatever the class."""
    run = moment.lesson.run
    return [weight_name(moment, j, False, brief) for j in range(0, run.weights, run.loss.outputs)]


def setting_text(settings: Settings, name: str) -> str:
    """A setting's value as it can be typed back, exactly."""
    value = getattr(settings, name)
    if isinstance(value, str):
        return tr(SPECS[name].words[value])
    values = value if isinstance(value, tuple) else (value,)
    return ", ".join(repr(each).removesuffix(".0") for each in values)


def figures(frame: Frame) -> str:
    """How good the run in focus is, for the status line and an animation's footer."""
    shot = frame.shot
    if math.isnan(shot.loss):
        return ""
    accuracy = percent(shot.accuracy)
    parts = [
        tr("loss {value}", value=fixed(shot.loss, 4)),
        tr("training accuracy {value}", value=accuracy)
        if shot.stage.settings.holdout
        else tr("accuracy {value}", value=accuracy),
    ]
    if shot.run.loss.cut and (note := threshold_note(frame.view.threshold)):
        parts[-1] += f" ({note})"
    if shot.stage.settings.penalised:
        parts.insert(1, tr("objective {value}", value=fixed(shot.objective, 4)))
    if not math.isnan(shot.held_loss):
        parts.append(tr("held-out loss {value}", value=fixed(shot.held_loss, 4)))
    return " · ".join(parts)


def verdict_of(sentence: str) -> str:
    """Without the explanation and advice that follow its colon."""
    return re.split("[:：]", sentence)[0]


def diagnosis_text(frame: Frame) -> str:
    """A task's answer is for the student to find, and advice could be to change what is locked."""
    text = tr(frame.diagnosis.sentence) if frame.diagnosis else ""
    return verdict_of(text) if frame.goal else text


def run_names(moment: Moment) -> list[str]:
    """Each run by what sets it apart from the others."""
    every = [stage.settings for stage in moment.stages]
    moving = [settings for settings in every if not settings.still]
    # Newton's method brings its own rate and batch, which need not lengthen the others' names.
    usual = [settings for settings in moving if not settings.rule.second_order] or moving

    def differs(name: str) -> bool:
        among = usual if name in ("rate", "batch") else moving
        return len({getattr(settings, name) for settings in among}) > 1

    differing = sorted(filter(differs, RACED), key=lambda name: name != "loss")
    differing = differing or ["optimizer", "rate"][len(moving) == len(every) :]

    def describe(settings: Settings, name: str) -> str:
        value = setting_text(settings, name)
        return {
            "rate": tr("rate {value}", value=number(settings.rate, 4)),
            "batch": tr("batch {value}", value=value),
            "decay": tr("decay {value}", value=value),
            "class_weight": tr("unweighted") if settings.class_weight == "none" else value,
            "scale": tr("scaled") if settings.scale else tr("unscaled"),
        }.get(name, value)

    return [
        tr("made by hand") if each.still else ", ".join(describe(each, name) for name in differing)
        for each in every
    ]


def loss_title(stage: Stage) -> str:
    """For an axis. Log loss is plainly the loss, and any other is named."""
    title = tr("loss") if stage.loss.likelihood else tr("loss: {name}", name=tr(stage.loss.title))
    weighted = stage.settings.class_weight != "none"
    return tr("{loss}, with class weights", loss=title) if weighted else title
