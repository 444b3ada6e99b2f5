"""How an attempt stands against its goal. Only results for the very moment on screen count."""

import math
from dataclasses import dataclass

import numpy as np

from logit_gui.core.goal import Target
from logit_gui.core.lesson import Moment
from logit_gui.core.points import Floats, Ints
from logit_gui.core.training.rule import has_diverged
from logit_gui.studio.frame import Shot
from logit_gui.studio.goals.lock import GoalLock, weights_at
from logit_gui.studio.pipeline import Pipeline

Value = float | str | None
"""None while it is being computed, and NaN where it is undefined."""


@dataclass(frozen=True)
class Standing:
    values: tuple[Value, ...]
    met: bool = False
    over: bool = False
    """Whether the attempt has no step left."""


def study(lock: GoalLock, pipeline: Pipeline) -> None:
    if any(target.measure == "turn" for target in lock.goal.targets):
        start = lock.start
        pipeline.reference.want(start, lambda reporter: weights_at(start, reporter.progress))


def standing(lock: GoalLock, moment: Moment, pipeline: Pipeline) -> Standing:
    goal, snapshot = lock.goal, pipeline.trainer.result
    if not (
        snapshot
        and snapshot.moment.lesson is moment.lesson
        and (snapshot.step, snapshot.moment.view.threshold) == (moment.step, moment.view.threshold)
    ):
        return Standing((None,) * len(goal.targets))
    shot = pipeline.shot(moment.lesson)

    def value_of(target: Target) -> Value:
        if target.measure == "status":
            verdict = pipeline.diagnosis.result
            fresh = pipeline.diagnosis.result_key == (shot.run, shot.step)
            return verdict.status if verdict and fresh else None
        if has_diverged(shot.trained):
            return math.nan
        if target.measure == "turn":
            first = pipeline.reference.result
            fresh = pipeline.reference.result_key == lock.start
            return _degrees(first, shot) if first is not None and fresh else None
        return measure(target, shot)

    with np.errstate(all="ignore"):
        values = tuple(map(value_of, goal.targets))
    over = moment.step >= lock.last_step or has_diverged(shot.trained)
    pairs = zip(goal.targets, values, strict=True)
    holds = all(value is not None and target.holds_for(value) for target, value in pairs)
    counts = over if goal.at_end else moment.step >= lock.start.step
    return Standing(values, holds and counts, over and None not in values)


def measure(target: Target, shot: Shot) -> float:
    """Any but the status and the turn, which one shot cannot tell."""
    weights, label = shot.weights, target.label
    weight = weights[target.weight] if target.weight < len(weights) else math.nan
    counts = _confusion(shot.tally)
    match target.measure:
        case "loss":
            value = shot.loss
        case "held-out-loss":
            value = shot.held_loss
        case "log-likelihood":
            value = -shot.loss * shot.stage.size
        case "accuracy" | "held-out-accuracy":
            counts = counts if target.measure == "accuracy" else _confusion(shot.held_tally)
            value = counts.trace() / counts.sum()
        case "recall" | "precision":
            whole = counts.sum(axis=1 if target.measure == "recall" else 0)
            value = counts[label, label] / whole[label] if counts.any() else math.nan
        case "weight":
            value = weight
        case "odds-ratio":
            value = np.exp(weight)
        case "largest-weight":
            value = np.abs(weights[shot.run.loss.outputs :]).max()
        case "probability" if not shot.run.loss.to_probability:
            value = math.nan
        case "probability":
            p = shot.model.probability(np.array([target.at]))[0]
            value = p[label] if np.ndim(p) else p if label else 1 - p
        case "points-seen":
            value = shot.run.cursor_at(shot.step).seen
    return float(value)


def _confusion(tally: Ints | None) -> Floats:
    return np.zeros((2, 2)) if tally is None else np.asarray(tally.sum(axis=2), dtype=np.float64)


def _degrees(first: Floats, shot: Shot) -> float:
    if len(first) != len(shot.weights):
        return math.nan
    old, new = (each[shot.run.loss.outputs :] for each in (first, shot.weights))
    old, new = old / np.linalg.norm(old), new / np.linalg.norm(new)
    # Unlike an arc cosine, this is exact for small turns.
    return math.degrees(2 * math.atan2(np.linalg.norm(old - new), np.linalg.norm(old + new)))
