"""What a run is doing, judged from the later half of its steps since the last edit."""

import math
from dataclasses import dataclass

import numpy as np

from logit_gui.core.features import Design
from logit_gui.core.history import History, kept_steps
from logit_gui.core.measure import losses
from logit_gui.core.messages import Message
from logit_gui.core.optimum import Terrain
from logit_gui.core.points import Floats, Ints
from logit_gui.core.rule import has_diverged, penalty
from logit_gui.core.settings import Settings

CONVERGED_WITHIN = 1e-6
_SAMPLES = 40
_SLOW_HALF_LIFE = 1000
_FIRST_VERDICT = 16


@dataclass(frozen=True)
class Diagnosis:
    status: str
    sentence: Message


def evidence_steps(since: int, step: int) -> Ints:
    """The steps to judge by, ending with `step` itself.

    The others change only twice each time the run's length doubles, which keeps the verdict from
    flickering. Odd strides let both halves of a two-cycle be seen.
    """
    if step - since < _FIRST_VERDICT:
        return np.array([step])
    shift = (step - since).bit_length() - 2
    length = (step - since) >> shift << shift
    first, last = since + length // 2, since + length
    steps = kept_steps(first - 1, last)
    if len(steps) < _SAMPLES:
        return np.append(np.arange(first, last + 1, (last - first) // _SAMPLES | 1), step)
    return np.append(steps[:: len(steps) // _SAMPLES | 1], step)


def diagnose(history: History, step: int, terrain: Terrain) -> Diagnosis:
    stage = history.run.stage_at(step)
    steps = evidence_steps(stage.step, step) if terrain.optimum else np.array([step])
    design = history.run.design(stage)
    return judge(design, stage.settings, terrain, steps, history.weights_at(steps))


def judge(
    design: Design, settings: Settings, terrain: Terrain, steps: Ints, weights: Floats
) -> Diagnosis:
    """The verdict on a run, from its weights at `evidence_steps`."""
    if terrain.classes < 2:
        sentence = Message("Only one class so far: a second class is needed to learn a boundary.")
        return Diagnosis("one-class", sentence)
    if has_diverged(weights[-1]) or (steps[-1] and _must_diverge(settings, terrain)):
        return Diagnosis("diverged", _why_diverged(settings, terrain))
    if terrain.optimum is None:
        sentence = Message(
            "Separable: a boundary splits the classes, so the weights grow for ever. "
            "Mix the classes or add a penalty."
        )
        return Diagnosis("separable", sentence)

    gaps = losses(design, weights) + penalty(weights, settings) - terrain.optimum.objective
    full_batch = settings.batch_size(terrain.size) == terrain.size
    # A noisy run only passes by the optimum; it has converged if it stays there.
    if (gaps[-1] if full_batch else gaps.max()) <= CONVERGED_WITHIN and (
        full_batch or len(gaps) > 1
    ):
        return Diagnosis("converged", Message("Converged: the weights have reached the optimum."))
    descending = Diagnosis("descending", Message("Still descending: let it run."))
    if len(steps) == 1:
        return descending

    steps, weights, gaps = steps[:-1], weights[:-1], np.maximum(gaps[:-1], 1e-16)
    half = len(gaps) // 2
    early, late = gaps[:half].mean(), gaps[half:].mean()
    if not _wanders(weights, gaps, full_batch):
        apart = steps[half:].mean() - steps[:half].mean()
        halvings = math.log2(early / late) * _SLOW_HALF_LIFE / apart
        return (
            Diagnosis("slow", _why_slow(settings, terrain))
            if halvings < 1 and late > 1e-3
            else descending
        )

    critical = terrain.rates(settings)[1] or math.inf
    past_critical = settings.optimizer == "sgd" and settings.rate > critical
    if past_critical and settings.schedule == "constant":
        sentence = Message(
            "Oscillating: every step overshoots. Try a rate below {rate:.3g}.",
            rate=critical if full_batch else terrain.rates(settings)[0],
        )
        return Diagnosis("oscillating", sentence)
    if full_batch or late > 1:
        return Diagnosis(
            "oscillating", Message("Oscillating: the steps overshoot. Try a smaller rate.")
        )
    sentence = Message("On its noise floor: a smaller rate or a larger batch would settle lower.")
    return Diagnosis("noisy", sentence)


def _wanders(weights: Floats, gaps: Floats, full_batch: bool) -> bool:
    """Whether the run goes to and fro without getting clearly closer to the optimum."""
    half = len(gaps) // 2
    early, late = gaps[:half], gaps[half:]
    if full_batch:
        path = np.linalg.norm(np.diff(weights, axis=0), axis=1).sum()
        straight = np.linalg.norm(weights[-1] - weights[0]) >= path / 2
        falls = (np.diff(gaps) <= 1e-9 * gaps[1:]).all()
        return not (straight and falls) and not late.max() < 0.7 * early.max()
    # Noise only ever adds to the gap. A run is on its floor once noise is a good part of it.
    trend = np.polyval(np.polyfit(np.arange(len(gaps)), np.log(gaps), 1), np.arange(len(gaps)))
    scatter = float(np.std(np.log(gaps) - trend))
    return scatter > 0.25 and trend[0] - trend[-1] < 4 * scatter


def _step_factor(settings: Settings, terrain: Terrain) -> float:
    times = settings.batch_size(terrain.size) if settings.reduction == "sum" else 1
    return settings.rate * times * settings.l2


def _must_diverge(settings: Settings, terrain: Terrain) -> bool:
    plain = settings.optimizer == "sgd" and settings.schedule == "constant" and not settings.l1
    return plain and _step_factor(settings, terrain) > 2


def _why_diverged(settings: Settings, terrain: Terrain) -> Message:
    factor = _step_factor(settings, terrain)
    if factor > 2:
        return Message(
            "Diverged: rate × L2 is {factor:.3g}, above 2, so the weights grow at every step. "
            "Lower either one.",
            factor=factor,
        )
    return Message("Diverged: the weights grew too large. Lower the rate or scale the features.")


def _why_slow(settings: Settings, terrain: Terrain) -> Message:
    safe = terrain.rates(settings)[0] or math.inf
    if settings.schedule != "constant":
        return Message("Too slow: the schedule has shrunk the rate. Try a longer decay time.")
    if settings.rate > safe / 4 and not settings.scale:
        return Message("Too slow: the valley is long and narrow. Try scaling the features.")
    if settings.rate > safe / 4 and settings.optimizer == "sgd":
        return Message("Too slow: the valley is long and flat. Try momentum or a larger rate.")
    return Message("Too slow: the loss is barely moving. Try a larger rate.")
