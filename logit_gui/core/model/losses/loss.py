"""What a loss must say about a point, given its scores z and its label y."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logit_gui.core.messages import InputError, Message
from logit_gui.core.model.losses.script import Script
from logit_gui.core.model.losses.working import Working
from logit_gui.core.points import Floats

SHARPER = 5.0


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Loss:
    """The formulas are portable, and find a point's kth score in z[k]. What a loss does not
    define is None.

    The methods take arrays: one z for each point, or with several `outputs` a last axis of them.
    """

    name: str
    title: Message
    outputs: int = 1
    """Scores for each point: one for two classes, and otherwise one for each class."""
    parts: Callable[[Any, Any], tuple[Any, Any]]
    """(a, b) for a loss of a + log(1 + b), so that many points can share one logarithm."""
    to_slope: Callable[[Any, Any], None]
    """Replaces z by ∂loss/∂z."""
    script: Script | None = None
    working: Working | None = None
    """For Copy as Python and the Maths panel. Every loss that can be chosen has both."""
    bend: Callable[[Any, Any, Any], None] | None = None
    """Writes ∂²loss/∂z[j]∂z[k] into its third argument's [j, k]. It may spoil z."""
    to_probability: Callable[[Any], None] | None = None
    cut: Callable[[float], float] | None = None
    """From a threshold to the z from which class 1 is predicted. Without it, that z is 0."""
    steepest: float | None = None
    """The most that the slope can change for each unit of z."""
    bounded: bool = True
    """Whether the slope stays within ±1."""
    likelihood: bool = False
    """Whether it is minus a log-likelihood. It then has standard errors, and never reaches 0."""
    smoothed: tuple["Loss", ...] = ()
    """For a loss with a corner: smooth ones by which to find its optimum, each `SHARPER` times
    closer than the last."""
    no_optimum: Message | None = None
    """Why none is sought."""

    def __repr__(self) -> str:
        return f"{self.name.replace('-', '_')}{self.outputs}"

    def value(self, z: ArrayLike, y: ArrayLike) -> Floats:
        plain, logged = self.parts(self._by_score(z, y), np.asarray(y))
        return np.asarray(plain + np.log1p(logged))

    def slope(self, z: ArrayLike, y: ArrayLike) -> Floats:
        """∂loss/∂z, which for log loss is p − y."""
        self.to_slope(scores := self._by_score(z, y), np.asarray(y))
        return self._by_point(scores)

    def curvature(self, z: ArrayLike, y: ArrayLike) -> Floats:
        """By [score, score, point]."""
        assert self.bend
        scores = self._by_score(z, y)
        self.bend(scores, np.asarray(y), bends := np.empty((self.outputs, *scores.shape)))
        return bends

    def probability(self, z: ArrayLike) -> Floats:
        """Of class 1, or with several outputs of each class."""
        if self.to_probability is None:
            raise InputError("{loss} gives a score, but no probability.", loss=self.title)
        self.to_probability(scores := self._by_score(z, 0))
        return self._by_point(scores)

    @property
    def predicts_label(self) -> bool:
        """Whether the score itself is meant to be 0 or 1."""
        return self.cut is not None and self.to_probability is None

    def cut_at(self, threshold: float) -> float:
        return self.cut(threshold) if self.cut else 0.0

    def predicted(self, z: Floats, cut: float = 0.0) -> Any:
        """The class with the highest score. Of two, class 1 from z = `cut` up."""
        return (z >= cut).view(np.uint8) if self.outputs == 1 else z.argmax(axis=-1)

    def _by_score(self, z: ArrayLike, y: ArrayLike) -> Floats:
        if self.outputs > 1:
            return np.array(np.moveaxis(np.asarray(z), -1, 0), dtype=np.float64, order="C")
        scores = np.empty((1, *np.broadcast(z, y).shape))
        scores[0] = z
        return scores

    def _by_point(self, scores: Floats) -> Floats:
        return np.moveaxis(scores, 0, -1) if self.outputs > 1 else scores[0, ...]
