"""Log loss with its derivatives in one pass, where so few columns leave BLAS nothing to gain."""

from typing import Any

import numpy as np

from logit_gui.core.compiler.arrays import on_stack, reshaped
from logit_gui.core.compiler.kernel import kernel
from logit_gui.core.compiler.portable import add_product, portable, set_product
from logit_gui.core.model.losses.log import LOG
from logit_gui.core.model.measure import BLOCK, block_total
from logit_gui.core.points import Floats, Labels

_parts, _to_slope, _bend = LOG.parts, LOG.to_slope, LOG.bend or portable(lambda *_: None)
_ROOM, _SUMS = 5 * BLOCK, 32


@portable
def _dot(a: Any, b: Any) -> float:
    sums, whole = on_stack(_SUMS), len(a) & -_SUMS
    parts = reshaped(sums, (4, _SUMS // 4))
    for i in range(_SUMS):
        sums[i] = 0.0
    for first in range(0, whole, _SUMS):
        add_product(sums, a[first:], b[first:])
    for k in range(1, 4):
        add_product(parts[0], parts[k], 1.0)
    total = 0.0
    for i in range(_SUMS // 4):
        total += sums[i]
    for i in range(whole, len(a)):
        total += a[i] * b[i]
    return total


@kernel
def _sums(columns: Any, y: Any, weights: Any, gradient: Any, hessian: Any) -> tuple[float, bool]:
    room, total, faults = reshaped(on_stack(_ROOM), (5, BLOCK)), 0.0, 0
    z, bends = reshaped(room[0], (1, BLOCK)), reshaped(room[1], (1, 1, BLOCK))
    plain, logged = room[2], room[3]
    for first in range(0, len(y), BLOCK):
        labels = y[first : first + BLOCK]
        scores, bent = room[0][: len(labels)], room[4][: len(labels)]
        scores[:] = 0.0
        for j in range(len(columns)):
            add_product(scores, columns[j][first:], weights[j])
        for i in range(len(labels)):
            plain[i], logged[i] = _parts(z[:, i], float(labels[i]))
            faults += (plain[i] > 0.0) | (logged[i] > 0.99)
            _bend(z[:, i], float(labels[i]), bends[:, :, i])
            _to_slope(z[:, i], float(labels[i]))
        total += block_total(plain, logged, len(labels))
        for j in range(len(columns)):
            gradient[j] += _dot(scores, columns[j][first:])
            set_product(bent, room[1], columns[j][first:])
            for k in range(j + 1):
                hessian[j, k] = hessian[k, j] = hessian[j, k] + _dot(bent, columns[k][first:])
    return total, not faults


def narrow_sums(rows: Floats, y: Labels, weights: Floats) -> tuple[float, Floats, Floats, bool]:
    """The summed loss, gradient and Hessian, and whether every point is clearly right."""
    gradient, hessian = np.zeros(len(weights)), np.zeros((len(weights),) * 2)
    total, faultless = _sums(np.ascontiguousarray(rows.T), y, weights, gradient, hessian)
    return total, gradient, hessian, faultless
