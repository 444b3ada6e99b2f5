"""All that one picture needs. Panels draw a frame and nothing else."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from logit_gui.core.goal import Goal
from logit_gui.core.lesson import Moment
from logit_gui.core.model.model import Model
from logit_gui.core.points import Floats, Ints, Labels, Mask, Names, Points
from logit_gui.core.run import Run, Stage
from logit_gui.core.view import Box, View

if TYPE_CHECKING:  # These load the compiler, which the window must not wait for.
    from logit_gui.core.judging.diagnosis import Diagnosis
    from logit_gui.core.model.inference import Best
    from logit_gui.core.model.metrics import Metrics
    from logit_gui.core.model.optimum import Terrain
    from logit_gui.core.training.history import History
    from logit_gui.core.training.worked import WorkedStep

MANY_POINTS = 2000
"""Beyond this, points are drawn as a raster of them all, not as markers."""
Z_REACH, Z_BINS = 8.0, 160
"""The sigmoid panel's axis, and how finely many points are counted along it."""


class Phase(IntEnum):
    """The parts of one step, in slow motion."""

    PICK = 0
    SCORE = 1
    ERROR = 2
    GRADIENT = 3
    UPDATE = 4


ALL, HELD_OUT, BATCH, OBJECTIVE, MISTAKES, HELD_MISTAKES = MEASURES = range(6)
"""The loss of all training points, of the held-out points and of the batch; the first with its
penalty; and the share of mistakes among the training and the held-out points."""


@dataclass(frozen=True, eq=False)
class Curve:
    """Losses at rising steps. An edit's step appears twice: before it and after."""

    steps: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    values: Floats = field(default_factory=lambda: np.empty((0, len(MEASURES))))
    """A column for each of `MEASURES`. NaN where there is none."""

    def extremes(self, columns: tuple[int, ...]) -> tuple[float, float]:
        """The lowest and highest value in these columns, or NaN before there are any."""
        if columns not in self._extremes:
            values = np.concatenate([[np.nan], *(self.values[:, j] for j in columns)])
            self._extremes[columns] = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        return self._extremes[columns]

    @cached_property
    def _extremes(self) -> dict[tuple[int, ...], tuple[float, float]]:
        return {}


@dataclass(frozen=True, eq=False)
class Shot:
    """One run at the playhead."""

    run: Run
    step: int
    trained: Floats
    weights: Floats
    """In the data's own units."""
    history: History | None = None
    curve: Curve = field(default_factory=Curve)
    loss: float = np.nan
    held_loss: float = np.nan
    tally: Ints | None = None
    """Training points by [label, predicted class, bin of z]."""
    held_tally: Ints | None = None
    batch: Points | None = None
    """The points that the next step looks at, unless that is all or very many of them."""
    trail: tuple[Floats, ...] = ()
    """Earlier weights in the data's own units, oldest first."""
    mistakes: tuple[float, float] = (np.nan, np.nan)
    """Their share of the training and of the held-out points, while runs are measured by it."""

    @classmethod
    def at_start(cls, run: Run) -> Shot:
        """What can be shown before the worker has answered."""
        start = run.start
        return cls(run, 0, start, run.scaling.to_data(start) if start.any() else start)

    @cached_property
    def model(self) -> Model:
        return self.run.model(self.weights)

    @property
    def stage(self) -> Stage:
        return self.run.stage_at(self.step)

    @property
    def objective(self) -> float:
        """The loss plus the penalty."""
        return self.loss + float(self.stage.objective.penalty(self.trained))

    @property
    def accuracy(self) -> float:
        if self.tally is None or not self.tally.any():
            return np.nan
        return float(np.trace(self.tally.sum(axis=2)) / self.tally.sum())


@dataclass(frozen=True, eq=False)
class Survey:
    """The optimum and the rate limits, for the points and penalties of one stage."""

    run: Run
    stage: Stage
    terrain: Terrain
    best: Best | None

    def holds_for(self, stage: Stage) -> bool:
        own, other = ((each.points, each.objective, each.split) for each in (self.stage, stage))
        return own == other


@dataclass(frozen=True, eq=False)
class Scores:
    training: Metrics
    held_out: Metrics | None
    classes: tuple[Metrics, ...] = ()
    """Of the points that are shown, each of many classes against the rest, if the view asks."""

    def shown(self, view: View) -> Metrics:
        return (view.score_held_out and self.held_out) or self.training


@dataclass(frozen=True, eq=False)
class RateMap:
    rates: Floats
    steps: Ints
    """`LATE_STEPS` consecutive steps at the end, and before them steps spaced logarithmically."""
    loss: Floats
    """By [step, rate]. NaN where it is not computed yet."""
    floor: float
    """The optimum's loss, or 0 if there is none."""
    safe: float | None
    critical: float | None
    fastest: float | None
    done: float
    sampled: int = 0
    """Unless it is 0, the losses that are not done yet are estimated from so many points."""


LATE_STEPS = 24


@dataclass(frozen=True, eq=False)
class Landscape:
    survey: Survey
    axes: tuple[int, int]
    frame: Box
    """What must be in view."""
    box: Box
    """What has been measured, which is enough for a panel of any usual shape."""
    objective: Floats
    """Over the box, with a row for each height."""
    anchor: Floats
    """The trained weights that the slice passes through."""
    done: float
    """Less than 1 for a coarse draft."""

    @property
    def run(self) -> Run:
        """Whose scaling the weights are in."""
        return self.survey.run

    @property
    def optimum(self) -> Floats | None:
        return found.trained if (found := self.survey.terrain.optimum) else None


@dataclass(frozen=True, eq=False)
class Bowl:
    """The quadratic that Newton's method puts in the objective's place, over two weights."""

    axes: tuple[int, int]
    start: Floats
    bottom: Floats
    lowest: float
    shape: Floats
    """Turns a circle of radius r into the contour that lies r² / 2 above the bottom."""

    def at(self, turns: Floats, shares: Floats) -> Floats:
        """Both weights and the height, at shares of the way out to the contour of the start."""
        radii = shares * np.linalg.norm(np.linalg.solve(self.shape, self.start - self.bottom))
        places = self.bottom[:, None] + self.shape @ (radii * [np.cos(turns), np.sin(turns)])
        return np.vstack([places, self.lowest + radii**2 / 2])


@dataclass(frozen=True)
class Hover:
    point: int | None = None
    step: int | None = None


@dataclass(frozen=True, eq=False)
class Frame:
    """The moment is always the newest. Computed parts may lag it by a job, or be missing."""

    moment: Moment
    shots: tuple[Shot, ...]
    playing: bool = False
    phase: Phase | None = None
    hover: Hover = field(default_factory=Hover)
    survey: Survey | None = None
    diagnosis: Diagnosis | None = None
    scores: Scores | None = None
    worked: WorkedStep | None = None
    gradient: Floats | None = None
    rate_map: RateMap | None = None
    mapping: bool = False
    landscape: Landscape | None = None
    ghost: Floats | None = None
    """The weights at the step that is hovered over."""
    bowl: Bowl | None = None
    selected: tuple[int, ...] = ()
    """The points whose rows are selected in the table."""
    panels: frozenset[str] | None = None
    """Those that are drawn, if not the view's."""
    holding_back: bool = False
    """Whether the scene keeps its answer, which no figure may then give away."""
    goal: Goal | None = None
    """The one whose lock is in force."""
    may_train: bool = True
    """Not under a goal that has no steps at all."""

    @property
    def may_set_weights(self) -> bool:
        return not self.goal or "weights" in self.goal.unlocked

    @property
    def shot(self) -> Shot:
        return self.shots[self.moment.lesson.focus]

    @property
    def view(self) -> View:
        return self.moment.view

    @property
    def names(self) -> Names:
        return self.moment.lesson.names

    @cached_property
    def stage(self) -> Stage:
        return self.moment.stage

    @property
    def points(self) -> Points:
        return self.stage.points

    @cached_property
    def setup(self) -> object:
        """All but the weights and the step: a key for what outlasts a drag of the line."""
        lesson, run = self.moment.lesson, self.shot.run
        runs = [
            (each.colour, vars(stage.settings) | {"start": None})
            for each, stage in zip(lesson.runs, self.moment.stages, strict=True)
        ]
        return self.points, lesson.names, lesson.focus, runs, self.view, run.terms, run.loss

    @property
    def racing(self) -> bool:
        return len(self.shots) > 1

    @property
    def many(self) -> bool:
        return len(self.points) > MANY_POINTS

    @property
    def cut(self) -> float:
        """The z from which class 1 is predicted."""
        return self.shot.run.loss.cut_at(self.view.threshold)

    def score(self, x: Floats, weights: Floats | None = None) -> Floats:
        """z at rows of features, by default under the run in focus."""
        return (self.shot.model if weights is None else self.shot.run.model(weights)).score(x)

    @cached_property
    def query(self) -> Points | None:
        """The pinned case, as one point whose label means nothing."""
        if len(self.view.query) != self.points.columns:
            return None
        try:
            return self.points.take(np.arange(0)).added(self.view.query, 0)
        except ValueError:  # It has a level that these points lack.
            return None

    @cached_property
    def z(self) -> Floats:
        """Every point's z. Not for `many` points."""
        return self.score(self.points.x)

    @cached_property
    def wrong(self) -> Mask:
        return self.misclassified(self.z, self.points.y)

    def misclassified(self, z: Floats, y: Labels) -> Mask:
        """A model that is all zeros has no opinion yet."""
        predicted = self.shot.run.loss.predicted(z, self.cut)
        return np.asarray((predicted != y) & self.shot.weights.any())
