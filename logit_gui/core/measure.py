"""Losses over many points, at the speed that drawing it live needs."""

from typing import Any

import numpy as np

from logit_gui.core.compiled import fma, inlined, kernel, softplus
from logit_gui.core.features import Design
from logit_gui.core.order import fill_order, order_key
from logit_gui.core.points import Floats, Ints
from logit_gui.core.run import Run

_BLOCK = 256


@inlined
def _load(block: Any, x: Any, first: int, count: int) -> None:
    """Turn a block of rows on its side, so that the loops below run along the points."""
    for i in range(count):
        for j in range(x.shape[1]):
            block[j, i] = x[np.uint64(first + i), j]


@inlined
def _score(z: Any, weights: Any, block: Any, count: int) -> None:
    for i in range(count):
        z[i] = weights[0]
    for j in range(len(block)):
        weight, column = weights[j + 1], block[j]
        for i in range(count):
            z[i] = fma(weight, column[i], z[i])


@kernel
def _measure(
    x: Any, y: Any, models: Any, totals: Any, cut: float, reach: float, tally: Any
) -> None:
    """Add each model's losses to `totals`. With room in `tally`, also count the first one's z."""
    block, z, sign = np.empty((x.shape[1], _BLOCK)), np.empty(_BLOCK), np.empty(_BLOCK)
    bins = tally.shape[2]
    for first in range(0, len(y), _BLOCK):
        count = min(_BLOCK, len(y) - first)
        labels = y[first : first + count]
        _load(block, x, first, count)
        for i in range(count):
            sign[i] = 1.0 - 2.0 * labels[i]
        for model in range(len(models)):
            _score(z, models[model], block, count)
            for i in range(count if bins and not model else 0):
                place = min(max((z[i] / reach + 1.0) * (bins / 2), 0.0), bins - 1.0)
                tally[labels[i], np.uint8(z[i] >= cut), np.uint32(place)] += 1
            for i in range(count):
                z[i] = softplus(sign[i] * z[i])
            total = 0.0
            for i in range(count):
                total += z[i]
            totals[model] += total


def _run(
    design: Design, weights: Floats, cut: float, reach: float, bins: int
) -> tuple[Floats, Ints]:
    models = np.array(weights.reshape(-1, weights.shape[-1]), order="C")
    totals, tally = np.zeros(len(models)), np.zeros((2, 2, bins), dtype=np.int64)
    _measure(design.x, design.y, models, totals, cut, reach, tally)
    return (totals / (len(design) or np.nan)).reshape(weights.shape[:-1]), tally


def losses(design: Design, weights: Floats) -> Floats:
    """The mean loss for each set of weights along the last axis. NaN without points."""
    return _run(design, weights, 0.0, 1.0, 0)[0]


def loss_and_tally(
    design: Design, weights: Floats, cut: float = 0.0, reach: float = 1.0, bins: int = 1
) -> tuple[float, Ints]:
    """The mean loss, and counts by [label, z ≥ cut, bin of z within ±reach], in one pass."""
    loss, tally = _run(design, weights, float(cut), float(reach), bins)
    return float(loss), tally


@kernel
def _batch_losses(x: Any, y: Any, models: Any, batch: int, key: int, places: Any, out: Any) -> None:
    order = np.empty(batch, dtype=np.uint32)
    for model in range(len(models)):
        weights, epoch, position = models[model], places[0, model], places[1, model]
        rows = order[: min(batch, len(y) - position)]
        fill_order(rows, len(y), key, epoch, position)
        for row in rows:
            z = weights[0]
            for j in range(x.shape[1]):
                z = fma(weights[j + 1], x[row, j], z)
            out[model] += softplus(-z if y[row] else z) / len(rows)


def batch_losses(run: Run, steps: Ints, weights: Floats) -> Floats:
    """The mean loss of the batch that follows each step. The steps share a stage with points."""
    stage = run.stage_at(int(steps[0]))
    cursors = stage.advance(run.cursor_at(stage.step), steps - stage.step)
    design, out = run.design(stage), np.zeros(len(steps))
    places, models = np.array([cursors.epoch, cursors.position]), np.array(weights, order="C")
    _batch_losses(design.x, design.y, models, stage.batch, order_key(stage), places, out)
    return out
