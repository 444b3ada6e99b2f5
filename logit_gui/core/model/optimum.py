"""The exact optimum or the reason why there is none, and the rates that the curvature implies."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np

from logit_gui.core.messages import Progress, unwatched
from logit_gui.core.model.design import Design, Scaling
from logit_gui.core.model.losses.log import LOG
from logit_gui.core.model.model import Model
from logit_gui.core.model.newton import BLOCK, Place, Problem
from logit_gui.core.model.objective import Objective
from logit_gui.core.model.separability import is_separable, margins
from logit_gui.core.model.terms import Terms
from logit_gui.core.points import Floats

MAX_WEIGHTS = 1200
MAX_WORK = 2 * 10**10
"""Rows times the square of the weights: about the cost of one Newton step."""
_RANK_TOLERANCE = 1e-11
_IN_CACHE = 2048

Obstacle = Literal[
    "one-class", "empty-class", "separable", "partly-separable", "too-large", "not-sought"
]


class _Sampling(NamedTuple):
    """The covariance of the weights that were solved for, and what makes the model's of them."""

    variance: Floats
    to_model: Floats
    contrasts: Floats


@dataclass(frozen=True, eq=False)
class Optimum:
    model: Model
    trained: Floats
    """The weights as trained."""
    loss: float
    objective: float
    gradient: Floats
    """Of the loss alone, in the trained weights. It is zero unless there is a penalty."""
    sampling: _Sampling | None = None
    """None where terms are collinear, and wherever `freedom` is."""
    freedom: int | None = None
    """How many weights the data can tell apart. None unless the plain likelihood is maximised."""

    def covariance(self, origin: Floats | None = None) -> Floats | None:
        """In the data's own units, with powers about `origin`, by [bias or term, score, score]."""
        if self.sampling is None:
            return None
        variance, to_data, contrasts = self.sampling
        if origin is not None or self.model.origin is not None:
            to_data = self.model.recentring(origin) @ to_data
        half = np.tensordot(to_data, variance, 1)
        return np.asarray(contrasts @ np.einsum("jacb,jc->jab", half, to_data) @ contrasts.T)


@dataclass(frozen=True, eq=False)
class Terrain:
    """What the points and penalties fix, whatever the run does. Rates are for reduction `mean`."""

    optimum: Optimum | None = None
    obstacle: Obstacle | None = None
    """Why there is no optimum."""
    safe: float | None = None
    critical: float | None = None
    collinear: tuple[int, ...] = ()
    """The terms that others, or the bias, can stand in for. Not looked for under a penalty."""
    runaway: tuple[int, ...] = ()
    """Where the data is partly separable, the terms whose weights grow for ever…"""
    settled: int = 0
    """…and how many points they make certain."""
    mixed: bool = False
    """Where no optimum is sought, whether every boundary makes a mistake."""

    def rates(self, times: int) -> tuple[float | None, float | None]:
        """The safe and the critical rate, where a step is so many `times` that of a mean."""
        return self.safe and self.safe / times, self.critical and self.critical / times


def survey(
    objective: Objective,
    terms: Terms,
    x: Floats,
    design: Design,
    scaling: Scaling,
    progress: Progress = unwatched,
) -> Terrain:
    """`design` holds the terms of the features `x`, under `scaling`."""
    count, loss = len(design), objective.loss
    if not count:
        return Terrain(obstacle="one-class")
    weights = (len(terms) + 1) * loss.outputs
    if len(design.classes) > 1 and (weights > MAX_WEIGHTS or count * weights**2 > MAX_WORK):
        return Terrain(obstacle="too-large")
    columns = _Columns.of(objective, terms, x, design, scaling)
    ridge = objective.l2 * np.diag(objective.penalised_among(weights))

    def rate_limit(curvature: Floats, ridge: Floats) -> float:
        return float(2 / max(np.linalg.eigvalsh(curvature + ridge)[-1], 1e-300))

    outputs, gram, terrain = loss.outputs, columns.gram, Terrain()
    if loss.steepest:
        if objective.class_weights:
            gram = (columns.values.T * objective.shares[design.y]) @ columns.values
        spread = columns.from_trained.T @ gram @ columns.from_trained / count
        terrain = Terrain(safe=rate_limit(loss.steepest * spread, ridge[::outputs, ::outputs]))
    if len(design.classes) < max(2, outputs):
        return replace(terrain, obstacle="one-class" if len(design.classes) < 2 else "empty-class")

    if loss.no_optimum:
        rival = survey(Objective(LOG), terms, x, design, scaling, progress)
        return replace(terrain, obstacle="not-sought", mixed=rival.obstacle != "separable")

    basis, redundant = columns.basis(objective, count)
    contrasts = np.eye(outputs) if objective.l1 or outputs == 1 else _sum_to_zero(outputs)
    to_trained = columns.to_trained @ basis
    l2 = _kron(objective.l2 * to_trained[1:].T @ to_trained[1:], np.eye(len(contrasts.T)))
    l1 = np.repeat(objective.l1 * np.abs(to_trained[1:]).sum(axis=0), len(contrasts.T))
    problem = Problem(objective, columns.spent_on(basis), design.y, contrasts, l2, l1)
    found, penalised = problem.minimum(progress), bool(objective.l1 or objective.l2)
    if not penalised:
        terrain = replace(terrain, collinear=_involved(redundant))
        if found.faultless:
            return replace(terrain, obstacle="separable")
        if runaway := loss.likelihood and _runaway(problem, found, basis, columns.rounding):
            return replace(
                terrain, obstacle="partly-separable", runaway=runaway[0], settled=runaway[1]
            )

    table = found.weights.reshape(basis.shape[1], -1) @ contrasts.T
    table[0] -= table[0].mean() if len(contrasts.T) == outputs > 1 else 0
    trained, own = (to_trained @ table).ravel(), columns.to_model @ basis
    inverse = np.linalg.pinv(basis) if basis.shape[0] > basis.shape[1] else np.linalg.inv(basis)
    from_trained = _kron(inverse @ columns.from_trained, contrasts.T)
    tested = loss.likelihood and not (penalised or objective.class_weights)
    optimum = Optimum(
        Model(terms, loss, (own @ table).ravel(), columns.origin),
        trained,
        found.loss,
        found.loss + float(objective.penalty(trained)),
        from_trained.T @ found.gradient * penalised,
        freedom=len(found.weights) if tested else None,
    )
    if tested and not terrain.collinear:
        shape = (len(basis), len(contrasts.T)) * 2
        variance: Any = np.linalg.inv(count * found.hessian).reshape(shape)
        optimum = replace(optimum, sampling=_Sampling(variance, own, contrasts))
    critical = rate_limit(from_trained.T @ found.hessian @ from_trained, ridge)
    return replace(terrain, optimum=optimum, critical=critical if loss.bend else None)


@dataclass(frozen=True, eq=False)
class _Columns:
    """Standardised columns that span the same scores as the trained ones, with a first of ones.

    The matrices convert weights for these columns.
    """

    values: Floats
    gram: Floats
    origin: Floats | None
    to_model: Floats
    to_trained: Floats
    from_trained: Floats
    rounding: float

    @classmethod
    def of(
        cls, objective: Objective, terms: Terms, x: Floats, design: Design, scaling: Scaling
    ) -> "_Columns":
        identity, origin, expanded = np.eye(len(terms) + 1), None, design.x
        to_model, from_model = scaling.to_data(identity).T, scaling.to_trained(identity).T
        to_trained = from_trained = identity
        offsets = scaling.centre / scaling.spread
        # Powers of values far from zero are nearly collinear, and about their mean they are not.
        # A penalty is on the trained weights, which must then stay apart.
        if terms.degree > 1 and not (objective.l1 or objective.l2):
            origin = x.mean(axis=0) * (np.array(terms.levels) == 0)
            expanded = terms.expand(x - origin)
            to_trained, from_trained = (
                from_model @ terms.shifted(-origin),
                terms.shifted(origin) @ to_model,
            )
            to_model, offsets = (
                identity,
                terms.expand(origin[None])[0] * [len(t.factors) == 1 for t in terms],
            )
        values = np.empty((len(design), len(identity)), order="F")
        values[:, 0] = 1
        for first in range(0, len(values), _IN_CACHE):
            values[first : first + _IN_CACHE, 1:] = expanded[first : first + _IN_CACHE]
        own, gram = Scaling.none(len(terms)), values.T @ values if offsets.any() else None
        if gram is None or not _is_standardised(gram):
            own = Scaling.standardising(values[:, 1:])
            own.apply(values[:, 1:], values[:, 1:])
            gram = values.T @ values
        undo, redo = own.to_data(identity).T, own.to_trained(identity).T
        # Far from zero, decimals keep fewer digits of the differences between them.
        remoteness = np.abs((offsets + own.centre) / own.spread).max()
        rounding = float(np.clip(1e-14 * remoteness, 1e-13, 1e-8))
        return cls(
            values,
            gram,
            origin,
            to_model @ undo,
            to_trained @ undo,
            redo @ from_trained,
            rounding,
        )

    def spent_on(self, basis: Floats) -> Floats:
        """values·basis, in the memory of the values."""
        rows = self.values[:, : basis.shape[1]]
        for first in range(0, len(rows), _IN_CACHE):
            block = slice(first, first + _IN_CACHE)
            rows[block] = (basis.T @ self.values[block].T).T
        return rows

    def basis(self, objective: Objective, count: int) -> tuple[Floats, Floats]:
        """Weights that make the columns orthonormal, counting an L2 penalty as further rows, and
        weights that make them vanish. L1 needs each weight for itself."""
        width = len(self.gram)
        if objective.l1:
            return np.eye(width), np.empty((width, 0))
        ridge = np.sqrt(count * objective.l2) * self.to_trained[1:]
        unit = np.sqrt(count + np.square(ridge).sum(axis=0))
        squares, directions = np.linalg.eigh((self.gram + ridge.T @ ridge) / np.outer(unit, unit))
        lengths = np.sqrt(np.abs(squares))
        if squares[0] < 1e-3 * squares[-1]:  # Squaring has cost too many digits.
            blocks = [
                np.linalg.qr(self.values[i : i + BLOCK], mode="r") for i in range(0, count, BLOCK)
            ]
            _, lengths, turned = np.linalg.svd(
                np.concatenate([*blocks, ridge]) / unit, full_matrices=False
            )
            directions = turned.T
        tolerance = 1e-15 if objective.l2 else max(_RANK_TOLERANCE, self.rounding)
        keep, directions = lengths > lengths.max() * tolerance, directions / unit[:, None]
        return directions[:, keep] / lengths[keep], directions[:, ~keep]


def _is_standardised(gram: Floats) -> bool:
    count = gram[0, 0]
    return bool(np.abs([*gram[0, 1:], *(gram.diagonal() - count)]).max() < 1e-9 * count)


def _kron(a: Floats, b: Floats) -> Floats:
    """For two classes b is 1, and np.kron would take longer than a step of Newton's."""
    return np.asarray(a * b if b.size == 1 else np.kron(a, b))


def _sum_to_zero(classes: int) -> Floats:
    """Orthonormal columns for the scores that sum to zero. Adding to all scores changes nothing."""
    return np.asarray(np.linalg.eigh(np.eye(classes) - 1 / classes)[1][:, 1:])


def _involved(directions: Floats) -> tuple[int, ...]:
    """The terms that have a part in any of these weights for standardised columns."""
    sizes = np.abs(directions).max(axis=1, initial=0)
    return tuple(np.flatnonzero(sizes[1:] > 1e-4 * sizes.max()).tolist())


def _runaway(
    problem: Problem, found: Place, basis: Floats, rounding: float
) -> tuple[tuple[int, ...], int] | None:
    """If the loss falls for ever, the terms that it falls along and the points that they settle."""
    bends, directions = np.linalg.eigh(found.hessian * len(problem.y))
    # Along a direction that separates, the curvature is at most 1.5 times the slope.
    if bends[0] > max(1e-6, 10 * len(problem.y) * np.linalg.norm(found.gradient)):
        return None
    contrasts = (
        problem.contrasts if problem.objective.loss.outputs > 1 else np.array([[0.0], [1.0]])
    )
    if not is_separable(problem.rows, problem.y, contrasts, rounding):
        return None
    flat = directions[:, bends <= max(1e-9, bends[0])]
    away = (flat @ (found.weights @ flat)).reshape(basis.shape[1], -1)
    ahead = margins(problem.rows @ away @ contrasts.T, problem.y)
    settled = (ahead > 1e-6 * ahead.max()).sum(axis=1) == len(contrasts) - 1
    return _involved(basis @ away), int(settled.sum())
