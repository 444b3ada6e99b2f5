"""The minimum of a smooth convex objective plus an L1 penalty, by proximal Newton steps."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from logit_gui.core.messages import Progress
from logit_gui.core.model.losses.log import LOG
from logit_gui.core.model.losses.loss import SHARPER
from logit_gui.core.model.objective import Objective
from logit_gui.core.model.quasi_newton import quasi_newton
from logit_gui.core.points import Floats, Labels

BLOCK = 16_384
_MOST_ITERATIONS = 200
_NARROW = 32
_MANY_WEIGHTS, _DEAR = 12, 10**7
"""Beyond so many weights, and rows times their square, a Hessian costs several gradients."""


class Place(NamedTuple):
    """Weights, and what holds there. The derivatives are of the mean loss alone."""

    weights: Floats
    loss: float
    gradient: Floats
    hessian: Floats
    faultless: bool
    """Whether every point's own class is clearly its likeliest, under a likelihood."""

    def nudged(self, move: Floats) -> "Place":
        """After a move so small that the derivatives tell the rest."""
        loss, gradient = self.loss + self.gradient @ move, self.gradient + self.hessian @ move
        return self._replace(weights=self.weights + move, loss=float(loss), gradient=gradient)


@dataclass(frozen=True, eq=False)
class Problem:
    """Weights are a flat table u by [column, contrast], and the scores are rows·u·contrastsᵀ."""

    objective: Objective
    """For its loss and class weights. Its penalty is given below, in terms of u."""
    rows: Floats
    y: Labels
    contrasts: Floats
    l2: Floats
    """The penalty's Hessian."""
    l1: Floats
    """Its strength for each weight."""

    def at(self, weights: Floats) -> Place:
        objective, size = self.objective, len(self.y)
        if objective.loss is LOG and not objective.class_weights and len(weights) <= _NARROW:
            from logit_gui.core.model.narrow_sums import narrow_sums  # It loads the compiler.

            total, gradient, hessian, faultless = narrow_sums(self.rows, self.y, weights)
        else:
            total, gradient, hessian, faultless = self._sums(weights)
        return Place(weights, total / size, gradient / size, hessian / size, faultless)

    def _sums(self, weights: Floats) -> tuple[float, Floats, Floats, bool]:
        objective, table = (
            self.objective,
            weights.reshape(self.rows.shape[1], -1) @ self.contrasts.T,
        )
        total, faultless = 0.0, objective.loss.likelihood
        gradient, hessian = np.zeros(table.shape), np.zeros((len(weights), len(weights)))
        for rows, z, y in self._blocks(table):
            losses = objective.value(z, y)
            total += float(losses.sum())
            faultless = faultless and bool((losses < 0.688 * objective.shares[y]).all())
            gradient += (rows.T @ objective.slope(z, y)).reshape(table.shape)
            hessian += objective.summed_curvature(rows, z, y, self.contrasts)
        return total, (gradient @ self.contrasts).ravel(), hessian, faultless

    def height(self, place: Place) -> float:
        weights = place.weights
        return float(place.loss + weights @ self.l2 @ weights / 2 + self.l1 @ np.abs(weights))

    def minimum(self, progress: Progress) -> Place:
        """Without a penalty, it stops at the first faultless place, since there is no minimum."""
        if not (smoothed := self.objective.loss.smoothed):
            return self._descend(self._guess(progress), progress)
        weights = start = np.zeros(len(self.l1))
        for loss in smoothed:
            problem = replace(self, objective=replace(self.objective, loss=loss))
            place = problem._descend(start, progress)
            # The optimum moves nearly in proportion to how much the corner is rounded.
            start = place.weights + (place.weights - weights) * weights.any() / SHARPER
            weights = place.weights
        z = self.rows @ weights
        return place._replace(loss=float(self.objective.value(z, self.y).mean()))

    def _descend(self, start: Floats, progress: Progress) -> Place:
        place, l1 = self.at(start), self.l1 if self.l1.any() else None
        objective, penalised = self.height(place), l1 is not None or self.l2.any()
        for iteration in range(_MOST_ITERATIONS):
            if place.faultless and not penalised:
                break
            progress(iteration / (iteration + 10))
            weights = place.weights
            gradient = place.gradient + self.l2 @ weights
            target = _best_of_quadratic(weights, gradient, place.hessian + self.l2, l1)
            move, noise = target - weights, 1e-15 * max(objective, 1e-9 * (not penalised))
            promised = -(gradient @ move + self.l1 @ (np.abs(target) - np.abs(weights)))
            if promised <= noise:
                return place.nudged(move) if promised >= -noise else place
            for length in (0.5**k for k in range(40)):
                trial = self.at(weights + length * move)
                if (reached := self.height(trial)) <= objective - 1e-4 * length * promised + noise:
                    break
            else:
                break
            if reached >= objective:  # Only rounding is left.
                return trial
            place, objective = trial, reached
        return place

    def _guess(self, progress: Progress) -> Floats:
        """So close to the optimum that two or three Hessians over all the rows remain."""
        weights, rows = np.zeros(len(self.l1)), self.rows
        dear = len(weights) > _MANY_WEIGHTS and len(rows) * len(weights) ** 2 > _DEAR
        if dear and not self.l1.any():
            weights = quasi_newton(self._gradient, weights, 4.0 * len(rows), progress)
        elif len(rows) > 4 * BLOCK:
            sample = slice(None, None, len(self.y) // (BLOCK // 2) | 1)
            rows = np.asfortranarray(self.rows[sample])
            y = self.y[sample].copy()
            y.flags.writeable = False  # As the kernel was compiled for.
            weights = replace(self, rows=rows, y=y).minimum(progress).weights
        # Scores this large may come of separable rows, and leave Newton's method no curvature.
        sane = not weights.any() or np.abs(rows @ weights.reshape(rows.shape[1], -1)).max() < 30
        return weights if sane else np.zeros(len(weights))

    def _gradient(self, weights: Floats) -> Floats:
        table = weights.reshape(self.rows.shape[1], -1) @ self.contrasts.T
        total = np.zeros(table.shape)
        for rows, z, y in self._blocks(table):
            total += (rows.T @ self.objective.slope(z, y)).reshape(table.shape)
        return np.asarray((total @ self.contrasts).ravel() / len(self.y) + self.l2 @ weights)

    def _blocks(self, table: Floats) -> Iterator[tuple[Floats, Floats, Labels]]:
        for first in range(0, len(self.y), BLOCK):
            rows, y = self.rows[first : first + BLOCK], self.y[first : first + BLOCK]
            yield rows, rows @ (table if len(table.T) > 1 else table[:, 0]), y


def _best_of_quadratic(
    weights: Floats, gradient: Floats, hessian: Floats, l1: Floats | None
) -> Floats:
    """The minimum of the local quadratic plus the L1 penalty."""
    diagonal = hessian.diagonal()
    unit = np.sqrt(np.where(diagonal > 0, diagonal, 1.0))
    damped, slope = hessian / unit / unit[:, None], gradient / unit
    # A trace of damping copes with collinear columns, and does not move the fixed point.
    damped.flat[:: len(unit) + 1] += 1e-14
    if l1 is None:
        return np.asarray(weights - np.linalg.solve(damped, slope) / unit)
    start, bound = weights * unit, l1 / unit

    # An active-set search (Osborne, Presnell and Turlach, 2000): with the signs fixed the penalty
    # is linear. A weight that reaches zero leaves the set, and those pulled hardest join it.
    target, signs = start.copy(), np.sign(start)
    for _ in range(_MOST_ITERATIONS + 4 * len(start)):
        free = (signs != 0) | (bound == 0)
        pull = slope + damped @ (target - start) + signs * bound
        move = np.zeros(len(start))
        move[free] = -np.linalg.solve(damped[np.ix_(free, free)], pull[free])
        crossing = np.flatnonzero((signs * (target + move) < 0) & (bound > 0))
        if len(crossing):
            shares = -target[crossing] / move[crossing]
            target += shares.min() * move
            first = crossing[shares == shares.min()]
            target[first] = signs[first] = 0
            continue
        target += move
        pull = slope + damped @ (target - start)
        excess = np.where(free, 0, np.abs(pull) - bound * (1 + 1e-10))
        if excess.max() <= 0:
            break
        joining = np.argsort(-excess)[: 1 + len(start) // 32]
        joining = joining[excess[joining] > 0]
        signs[joining] = -np.sign(pull[joining])
    return np.asarray(target / unit)
