"""From the model's columns to the data panel's two axes, and back.

Nothing else asks how many columns there are. Another way to look at the points is another
subclass of `Projection`, and a line here.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from logit_gui.core.model.terms import Terms
from logit_gui.core.points import Points
from logit_gui.studio.frame import Frame
from logit_gui.studio.projection.base import Projection
from logit_gui.studio.projection.curves import MOST_CURVES, Levels, OneFeature
from logit_gui.studio.projection.heights import Height
from logit_gui.studio.projection.planes import AlongScore, TwoFeatures, thinned

__all__ = ["AlongScore", "Levels", "OneFeature", "Projection", "TwoFeatures"]

_RANKED_ROWS, _ENOUGH_VALUES = 5000, 10


def data_views(frame: Frame) -> list[str]:
    """The ways in which the data panel can show this model, the default first."""
    run, points = frame.shot.run, frame.points
    images = frame.names.picture and len(points)
    score = (
        points.classes == 2 and len(points) and len(run.terms.features) > 2 and len(run.terms) > 1
    )
    return [name for name, fits in (("images", images), ("slice", 1), ("score", score)) if fits]


def data_view(frame: Frame) -> str:
    offered = data_views(frame)
    return frame.view.data if frame.view.data in offered else offered[0]


@lru_cache(maxsize=1)
def projection_for(frame: Frame) -> Projection:
    if data_view(frame) == "score":
        return AlongScore.of(frame.shot.model, frame.points)
    height = Height.shared_by((shot.run.loss for shot in frame.shots), frame.view.odds)
    projection = projection_of(frame.points, frame.shot.run.terms, frame.view.columns, height)
    if frame.query is None or not projection.sliced:
        return projection
    row = frame.query.x[0].copy()  # The slice passes through the pinned case.
    row[list(projection.features)] = 0
    return replace(projection, row=tuple(row.tolist()))


@lru_cache(maxsize=2)
def projection_of(
    points: Points,
    terms: Terms | None = None,
    wanted: tuple[int, ...] = (),
    height: Height | None = None,
) -> Projection:
    """On the columns that are wanted, if the model has them. Otherwise on the most telling."""
    terms = terms or Terms.of(points)
    usable = wanted and set(wanted) <= set(terms.features) and len(set(wanted)) == len(wanted)
    columns = wanted if usable else _telling(points, terms)
    across, *others = sorted(columns, key=lambda j: terms.levels[j] > 0)
    if others and not terms.levels[others[0]]:
        return TwoFeatures(columns, typical(points, columns), len(terms.features) > 2)
    split = others[0] if others and can_split(points, others[0]) else None
    shown = (across,) if split is None else (across, split)
    given = (across,), typical(points, shown), len(terms.features) > len(shown)
    if levels := terms.levels[across]:
        return Levels(*given, height or Height(), points.classes, split, levels)
    return OneFeature(*given, height or Height(), points.classes, split)


def can_split(points: Points, column: int) -> bool:
    """Whether each level of a column can have its own curve."""
    return points.classes == 2 and bool(points.levels) and 0 < points.levels[column] <= MOST_CURVES


@lru_cache(maxsize=1)
def _telling(points: Points, terms: Terms) -> tuple[int, ...]:
    """Numbers before categories. Of many numbers, the two whose class means differ most."""
    if len(terms.numbers) <= 2 or not len(points):
        return (*terms.numbers, *(j for j in terms.features if terms.levels[j]))[:2]
    sample = thinned(points, _RANKED_ROWS)
    x = sample.x[:, terms.numbers]
    x = (x - x.mean(axis=0)) / np.maximum(x.std(axis=0), 1e-300)
    members = np.eye(points.classes)[sample.y]
    members /= np.sqrt(np.maximum(members.sum(axis=0), 1))
    between = np.square(members.T @ x).sum(axis=0)
    values = 1 + np.count_nonzero(np.diff(np.sort(x, axis=0), axis=0), axis=0)
    between *= np.minimum(values, _ENOUGH_VALUES) ** 2  # On few values, points hide each other.
    return tuple(terms.numbers[j] for j in sorted(np.argsort(-between, kind="stable")[:2]))


@lru_cache(maxsize=1)
def typical(points: Points, shown: tuple[int, ...] = ()) -> tuple[float, ...]:
    """Each number at its mean, and each category at its commonest level."""
    if len(shown) == points.columns or not len(points):
        return (0.0,) * points.columns
    row = points.x.mean(axis=0)
    for j in np.flatnonzero(points.levels):
        row[j] = np.bincount(points.x[:, j].astype(np.intp)).argmax()
    row[list(shown)] = 0
    return tuple(row.tolist())
