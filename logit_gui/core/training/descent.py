"""The kernel: many steps in a row, for a single run or for the lanes of the rate map."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from logit_gui.core.compiler.arrays import aligned_zeros, on_stack, prefetch, reshaped
from logit_gui.core.compiler.kernel import kernel
from logit_gui.core.compiler.portable import portable
from logit_gui.core.model.design import Design
from logit_gui.core.model.losses.loss import Loss
from logit_gui.core.model.objective import Objective
from logit_gui.core.points import Floats, Ints
from logit_gui.core.run import Run, Stage
from logit_gui.core.training import kernel_parts as parts
from logit_gui.core.training import step as blackboard
from logit_gui.core.training.newton_steps import newton_steps
from logit_gui.core.training.order import epoch_key, fill_order, grid_for, order_key, visited
from logit_gui.core.training.rule import CONSTANT, DIVERGED, WEIGHTS, Rule, slowdown

LANES = 64
"""How many rates train side by side in one call."""
MOST_IN_REGISTERS = 32
"""Up to so many terms, a plain run of two classes has a kernel for just that many."""
_ROWS_ORDERED, _ROWS_AHEAD = 1024, 24
_CELLS_IN_CACHE = 100_000
_FURTHEST = 1e130


@cache
def _descent(loss: Loss, lanes: int, long: bool, plain: bool, terms: int) -> Callable[..., int]:
    """A `plain` run has no optimizer's memory, penalty or class weights, and cannot diverge.
    Unless `terms` is 0, there are so many, and the weights can live in registers."""
    width = loss.outputs * lanes
    room = 2 * (terms + 1) * width
    score = parts.long_score(lanes) if long else blackboard.score
    steer = parts.average if plain else parts.steer
    take_step = blackboard.stepper(score, parts.lane_slopes(loss, lanes, not plain), steer)
    shrink, halt_diverged = parts.shrink, parts.halt_diverged

    def descend(
        x: Any,
        y: Any,
        shares: Any,
        rule: Rule,
        rates: Any,
        cursor: Any,
        stops: Any,
        out: Any,
        work: Any,
        order: Any,
    ) -> int:
        """`work` has two spare rows, and then the state, which is copied to `out` at each stop.
        Returns the last step."""
        step, key, epoch, position = cursor
        shape = (terms + 1 if terms else x.shape[1] + 1, width)
        x = reshaped(x, (len(x), shape[0] - 1))
        z, rate = on_stack(width), on_stack(width)
        state, stored = work[2:], reshaped(work[2], shape)
        w, gradient = stored, reshaped(work[0], shape)
        if terms:
            both = reshaped(on_stack(room), (2, terms + 1, width))
            w, gradient = both[0], both[1]
            _copy(stored, w)
        options = rule, work[3:], reshaped(work[1], shape), shares
        used, grid, own_key = len(order), grid_for(len(y)), epoch_key(key, epoch)
        # While a step waits for its arithmetic, the processor can find the next row for nothing.
        one_by_one = terms > 0 and rule.batch == 1 and x.size <= _CELLS_IN_CACHE
        for stop in range(len(stops)):
            while step < stops[stop]:
                for c in range(width):
                    rate[c] = rates[c % lanes]
                if rule.schedule != CONSTANT:
                    for c in range(width):
                        rate[c] /= slowdown(rule, step)
                if not plain and not halt_diverged(rate, w, lanes):
                    break
                size = min(rule.batch, len(y) - position)
                if one_by_one:
                    row = position if key < 0 else visited(position, len(y), grid, own_key)
                else:
                    if used + size + _ROWS_AHEAD > len(order):
                        fill_order(order, len(y), key, epoch, position)
                        used = 0
                    # Asking early hides the wait for memory behind a shuffled order.
                    prefetch(x, order[used + _ROWS_AHEAD])
                    prefetch(y, order[used + _ROWS_AHEAD])
                    row = order[used]
                if size == 1:  # The same call, which the compiler can then strip of its loop.
                    take_step(w, x, y, (np.uint32(row),), rate, z, gradient, options)
                else:
                    take_step(w, x, y, order[used : used + size], rate, z, gradient, options)
                if not plain and rule.l1:
                    shrink(w, rate, size, options)
                step, used, position = step + 1, used + size, position + size
                if position == len(y):
                    epoch, position, own_key = epoch + 1, 0, epoch_key(key, epoch + 1)
            if terms:
                _copy(w, stored)
            _copy(state, out[stop])
        return int(step)

    return kernel(descend, loss, lanes, long, plain, terms)


@portable
def _copy(source: Any, target: Any) -> None:
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


def _is_plain(stage: Stage, design: Design, weights: Floats, steps: int) -> bool:
    """Log loss alone earns kernels of its own. Its slope is within ±1, which bounds how far so
    many steps can go."""
    reach = steps * stage.settings.rate * stage.batch * design.largest
    unsteered = stage.objective == Objective(stage.loss) and stage.settings.rule.plain
    return unsteered and stage.loss.likelihood and np.abs(weights).max() + reach < DIVERGED / 2


def descend(run: Run, step: int, state: Floats, stops: Ints, rates: Floats) -> tuple[Floats, int]:
    """Train 1 or `LANES` lanes from `step`, within its stage. States end in an axis of lanes.

    Returns the state at each stop, and the last step taken, which is early if all diverged.
    """
    stage, lanes = run.stage_at(step), len(rates)
    if not stage.size or stage.settings.still:
        return np.repeat(state[None], len(stops), axis=0), int(stops[-1])
    design, cursor, loss = run.design(stage), run.cursor_at(step), run.loss
    if stage.settings.rule.second_order:
        return newton_steps(stage, design, step, state, stops, rates)
    rows = max(len(state), 1 + len(stage.settings.rule.memory))
    # The kernel checks no index, so every size is settled here.
    work = aligned_zeros(2 + rows, (design.terms + 1) * loss.outputs * lanes)
    work[2:] = state.reshape(rows, work.shape[1])
    out = np.empty((len(stops), *work[2:].shape))
    order = np.empty(stage.batch * max(1, _ROWS_ORDERED // stage.batch) + _ROWS_AHEAD, np.uint32)
    plain = lanes == 1 and _is_plain(stage, design, state[WEIGHTS], int(stops[-1]) - step)
    long = loss.outputs == 1 and len(run.terms.features) > 2 and design.terms >= parts.SUMS
    few = design.terms <= (MOST_IN_REGISTERS if long else parts.SUMS - 1)
    terms = design.terms if plain and loss.outputs == 1 and few else 0
    place = (step, order_key(stage), cursor.epoch, cursor.position)
    last = _descent(loss, lanes, long, plain, terms)(
        design.x,
        design.y,
        stage.objective.shares,
        Rule.of(stage),
        rates,
        place,
        stops,
        out,
        work,
        order,
    )
    if not loss.bounded:  # Its last step can overflow.
        out = np.nan_to_num(out, nan=_FURTHEST).clip(-_FURTHEST, _FURTHEST)
    return out.reshape(len(stops), *state.shape), last
