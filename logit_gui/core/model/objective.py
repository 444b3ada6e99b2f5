"""What is minimised: the mean loss, plus a penalty on every weight but the biases."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from logit_gui.core.compiler.portable import fma, larger, portable
from logit_gui.core.model.design import Design
from logit_gui.core.model.losses.loss import Loss
from logit_gui.core.model.model import score
from logit_gui.core.points import Floats, Labels

_CELLS_AT_ONCE = 1 << 17


@portable
def with_l2(gradient: Any, w: Any, strength: Any) -> Any:
    return fma(strength, w, gradient)


@portable
def shrunk(w: Any, threshold: Any) -> Any:
    """L1's step: towards zero by the threshold, and no further than zero."""
    return w + larger(-larger(w, -threshold), -threshold)


@dataclass(frozen=True)
class Objective:
    """Weights are as trained, flat along the last axis."""

    loss: Loss
    l2: float = 0.0
    l1: float = 0.0
    class_weights: tuple[float, ...] = ()
    """What each class's losses are multiplied by, unless that is 1 for all."""

    @cached_property
    def shares(self) -> Floats:
        """The class weights, spelt out."""
        return np.array(self.class_weights or (1.0,) * max(2, self.loss.outputs))

    def value(self, z: Floats, y: Labels) -> Floats:
        """Each point's loss."""
        return self._weighted(self.loss.value(z, y), y)

    def slope(self, z: Floats, y: Labels) -> Floats:
        return self._weighted(self.loss.slope(z, y).T, y.T).T

    def _weighted(self, values: Floats, y: Labels) -> Floats:
        return values * self.shares[y] if self.class_weights else values

    def penalised_among(self, count: int) -> Floats:
        """1 for each of so many weights that is penalised, and 0 for a bias."""
        return (np.arange(count) >= self.loss.outputs).astype(np.float64)

    def penalty(self, weights: Floats) -> Floats:
        slopes = weights[..., self.loss.outputs :]
        return np.asarray(self.l2 / 2 * (slopes**2).sum(-1) + self.l1 * np.abs(slopes).sum(-1))

    def summed_gradient(self, design: Design, weights: Floats) -> Floats:
        """Σ slope·(1, x), without the penalty. A block at a time, to need little memory."""
        total = np.zeros((design.terms + 1, self.loss.outputs))
        at_once = max(1, _CELLS_AT_ONCE // design.terms)
        for first in range(0, len(design), at_once):
            x, y = design.x[first : first + at_once], design.y[first : first + at_once]
            slopes = self.slope(score(weights, x), y).reshape(len(y), -1)
            total[0] += slopes.sum(axis=0)
            total[1:] += x.T @ slopes
        return total.ravel()

    def gradient(self, design: Design, weights: Floats) -> Floats:
        penalised = self.penalised_among(len(weights))
        mean = self.summed_gradient(design, weights) / max(1, len(design))
        smooth = with_l2(mean, weights, self.l2 * penalised)
        return np.asarray(smooth + self.l1 * penalised * np.sign(weights))

    def summed_curvature(self, columns: Floats, z: Floats, y: Labels, contrasts: Floats) -> Floats:
        """The Hessian of the summed loss, for scores z = columns·u·contrastsᵀ and a flat u."""
        bends = self._weighted(self.loss.curvature(z, y), y)
        count, width = contrasts.shape[1], columns.shape[1]
        if self.loss.outputs > 1:
            bends = contrasts.T @ np.tensordot(contrasts.T, bends, 1)
        hessian = np.empty((width, count, width, count))
        for a, b in combinations_with_replacement(range(count), 2):
            if a == b and bends[a, a].min(initial=0) >= 0:
                # BLAS does half the work for a matrix times its own transpose.
                scaled = columns.T * np.sqrt(bends[a, a])
                hessian[:, a, :, a] = scaled @ scaled.T
            else:
                hessian[:, a, :, b] = hessian[:, b, :, a] = (columns.T * bends[a, b]) @ columns
        return hessian.reshape(width * count, -1)

    def curvature(self, design: Design, weights: Floats) -> Floats:
        """The Hessian, for a loss that has one."""
        columns, outputs = np.insert(design.x, 0, 1, axis=1), np.eye(self.loss.outputs)
        summed = self.summed_curvature(columns, score(weights, design.x), design.y, outputs)
        return summed / len(design) + np.diag(self.l2 * self.penalised_among(len(weights)))
