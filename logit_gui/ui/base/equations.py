"""Models in print. A calculator that is given the printed numbers gets the model's probability
to within 0.01, anywhere in the range of the points."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from logit_gui.core.model.design import Scaling
from logit_gui.core.model.model import Model
from logit_gui.core.model.terms import Terms
from logit_gui.core.points import Floats, Names, Points
from logit_gui.studio.frame import Shot
from logit_gui.ui.base.formatting import Notation, number

_SCORE_ERROR = 0.036  # σ's slope is at most 1/4.
_MOST_DIGITS = 17
_Bounds = tuple[tuple[float, float], ...]


class Printed(NamedTuple):
    """A weighted sum. Its decimals follow the points alone, so they hold still during a run."""

    terms: Sequence[str]
    weights: Floats
    decimals: Sequence[int]
    """For the bias and then each term."""

    def coefficient(self, index: int, digits: int = 0) -> str:
        """With at least so many significant digits."""
        value, needed = float(self.weights[index]), self.decimals[index]
        if not value or not math.isfinite(value):
            return number(value) if value or digits else "0.00"
        leading = math.floor(math.log10(abs(value))) + 1
        decimals = max(needed, 2 if abs(value) >= 0.1 else 3)
        if digits or not 10.0 ** -min(decimals, 4) <= abs(value) < 1e5:
            # Where even every digit is too few for a calculator, more are only noise.
            wanted = leading + needed if leading <= _MOST_DIGITS else 4
            return number(value, min(max(digits, 2, wanted), _MOST_DIGITS))
        return f"{value:.{min(decimals, _MOST_DIGITS - leading)}f}".replace("-", "−")

    def of_class(self, label: int) -> "Printed":
        """Where each class has its own weights."""
        return self._replace(weights=self.weights.reshape(len(self.terms) + 1, -1)[:, label])

    def equation(self, notation: Notation, score: str = "") -> list[str]:
        """Of the probability, or of a `score` so named. A line may break between the pieces."""
        parts = [f"{self.coefficient(j)}·{term}" for j, term in enumerate(self.terms, 1)]
        parts.insert(len(parts) if notation.bias == "b" else 0, self.coefficient(0))
        parts[-1] += "" if score else ")"
        opening = f"{score} = " if score else f"{notation.probability} = σ("
        return [opening + parts[0], *map(added, parts[1:])]


def added(part: str) -> str:
    """As it follows another in a sum."""
    return f"− {part[1:]}" if part[0] == "−" else f"+ {part}"


def centred(feature: str, centre: float) -> str:
    return f"({feature} {added(number(-centre, 15))})"


def in_data_units(model: Model, points: Points, names: Names, origin: Floats | None) -> Printed:
    """With its powers taken about `origin`, if there is one."""
    shift = np.zeros(points.columns) if origin is None else origin
    if origin is not None or model.origin is not None:
        model = model.about(origin)
        features = tuple(
            centred(name, by) if by else name
            for name, by in zip(names.features, shift.tolist(), strict=True)
        )
        names = replace(names, features=features)
    decimals = _decimals(model.terms, _bounds(points, shift), None, points.classes)
    return Printed(cached_names(model.terms, names), model.weights, decimals)


def as_trained(shot: Shot, points: Points, names: Names | None = None) -> Printed:
    """Over the terms as scaled, if they are."""
    run, decimals = shot.run, [3] * (len(shot.run.terms) + 1)
    # Until the trainer has answered, asking for the scaling would work it out.
    if shot.history is not None:
        decimals = needed_decimals(run.terms, points, run.scaling)
    return Printed(cached_names(run.terms, names or Names.of(points)), shot.trained, decimals)


def needed_decimals(terms: Terms, points: Points, scaling: Scaling | None) -> list[int]:
    """For the bias and each weight, over the terms as they are or as scaled."""
    return _decimals(terms, _bounds(points, np.zeros(points.columns)), scaling, points.classes)


def round_centre(terms: Terms, points: Points) -> Floats | None:
    """For powers of features that lie far from zero, as years do, and would cancel each other."""
    origin = np.zeros(points.columns)
    for j in terms.numbers if terms.degree > 1 and len(points) else ():
        low, high = points.bounds[j]
        if 0 < high - low < min(abs(low), abs(high)):
            rounded = round((low + high) / 2, -math.floor(math.log10((high - low) / 2)))
            origin[j] = float(f"{rounded:.15g}")
    return origin if origin.any() else None


def point_features(model: Model, x: Floats) -> list[str]:
    """With enough digits to give the point's score."""
    for digits in range(4, _MOST_DIGITS + 1):
        rounded = np.array([float(f"{value:.{digits}g}") for value in x])
        if np.ptp(model.score(np.array([x, rounded])), axis=0).max() < _SCORE_ERROR / 10:
            break
    return [number(value, digits) for value in x]


def _bounds(points: Points, shift: Floats) -> _Bounds:
    bounds = points.bounds if len(points) else [(0.0, 0.0)] * points.columns
    return tuple((low - by, high - by) for (low, high), by in zip(bounds, shift, strict=True))


cached_names = lru_cache(maxsize=8)(Terms.names)


def _term_ranges(terms: Terms, bounds: _Bounds) -> Floats:
    """A row of each term's lowest value, and one of its highest."""
    turns = [(low, high, min(max(low, 0.0), high)) for low, high in bounds]
    ranges = []
    for factors, level in terms:
        powers = ([value**k for value in turns[j]] for j, k in Counter(factors).items())
        values = [0.0, 1.0] if level else [math.prod(each) for each in product(*powers)]
        ranges.append((min(values), max(values)))
    return np.array(ranges).T


@lru_cache(maxsize=8)
def _decimals(terms: Terms, bounds: _Bounds, scaling: Scaling | None, classes: int) -> list[int]:
    """Rounding any one weight may use up an equal share of the error. Among three or more
    classes a probability follows the difference of two scores, so each may have half."""
    ranges = _term_ranges(terms, bounds)
    if scaling:
        ranges = (ranges - scaling.centre) / scaling.spread
    sizes = np.append(1.0, np.abs(ranges).max(axis=0)).clip(min=1e-300)
    shares = len(sizes) * (2 if classes > 2 else 1)
    return [math.ceil(math.log10(size * shares / (2 * _SCORE_ERROR))) for size in sizes]
