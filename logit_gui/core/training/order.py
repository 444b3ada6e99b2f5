"""The order in which an epoch visits the points.

Each epoch is a Feistel permutation keyed by the seed and the epoch's number. Any position of any
epoch can be looked up at once, so a seek needs no shuffling. Saved lessons depend on this order.
"""

import math
from typing import Any

import numpy as np

from logit_gui.core import seeds
from logit_gui.core.compiler.kernel import kernel
from logit_gui.core.compiler.portable import portable
from logit_gui.core.points import Ints
from logit_gui.core.run import Cursor, Stage

_u32: Any = np.uint32
_u64: Any = np.uint64
_ROUNDS = 2


@portable
def _mix(bits: Any) -> Any:
    bits = _u32(_u32(bits ^ bits >> _u32(16)) * _u32(0x7FEB352D))
    return _u32(_u32(bits ^ bits >> _u32(15)) * _u32(0x846CA68B))


@portable
def _turn(digit: Any, base: Any, bits: Any) -> Any:
    """Add a hashed amount to a digit, modulo its base."""
    digit = _u32(digit + (_u32(_u32(_mix(_u32(bits)) >> _u32(12)) * base) >> _u32(20)))
    return min(digit, _u32(digit - base))


@portable
def grid_for(size: int) -> tuple[Any, Any]:
    """The width and height of a nearly square grid with a cell for each point."""
    wide = math.ceil(math.sqrt(size))
    return _u32(wide), _u32((size + wide - 1) // wide)


@portable
def epoch_key(key: int, epoch: int) -> Any:
    return _mix(_u32(_mix(_u32(key + epoch)) ^ _u32((key + epoch) >> 32)))


@portable
def _permute(index: Any, row: Any, grid: Any, key: Any) -> Any:
    """A bijection on the grid: each coordinate in turn moves by a hash of the other."""
    wide, high = grid
    column = _u32(index - row * wide)
    for turn in range(_ROUNDS):
        column = _turn(column, wide, key + row + _u32(turn << 13))
        row = _turn(row, high, key + column + _u32((turn << 13) + 4096))
    return _u32(row * wide + column)


@portable
def visited(position: Any, size: int, grid: Any, key: Any) -> Any:
    """The grid has a few cells more than there are points, so this walks on past them."""
    index = _u32(position)
    while True:
        index = _permute(index, _u32(index // grid[0]), grid, key)
        if index < size:
            return index


@kernel
def fill_order(out: Any, size: int, key: int, epoch: int, position: int) -> None:
    """The next len(out) points visited. A negative key means the order given."""
    grid, done = grid_for(size), 0
    while done < len(out):
        part = out[done : done + size - position]
        if key < 0:
            for k in range(len(part)):
                part[k] = position + k
        else:
            own_key = epoch_key(key, epoch)
            for k in range(len(part)):
                # Vector instructions can divide only floats.
                row = (np.float32(np.int32(position + k)) + np.float32(0.5)) / np.float32(grid[0])
                part[k] = _permute(_u32(position + k), _u32(np.int32(row)), grid, own_key)
            for k in range(len(part)):
                if part[k] >= size:
                    part[k] = visited(part[k], size, grid, own_key)
        done += len(part)
        epoch, position = epoch + 1, 0


def order_key(stage: Stage) -> int:
    """A full batch is summed in the order given, since shuffling would only change rounding."""
    if stage.settings.order == "fixed" or stage.full_batch:
        return -1
    return seeds.key(stage.settings.seed, seeds.ORDER) >> 2


def batch_at(stage: Stage, cursor: Cursor) -> Ints:
    """The training rows that the next step looks at."""
    rows = np.empty(min(stage.batch, stage.size - cursor.position), dtype=np.uint32)
    if len(rows):
        fill_order(rows, stage.size, order_key(stage), cursor.epoch, cursor.position)
    return rows.astype(np.int64)
