"""Log loss for three or more classes: pₖ = e^zₖ / Σ e^zⱼ, and a point's loss is −log p_y."""

from collections.abc import Callable
from functools import cache
from typing import Any

from logit_gui.core.compiler.portable import exp, larger, portable
from logit_gui.core.model.losses.log import LOG
from logit_gui.core.model.losses.loss import Loss
from logit_gui.core.model.losses.script import Script
from logit_gui.core.model.losses.working import Working


@portable
def _largest(z: Any) -> Any:
    """It is taken from every score, which changes no probability and keeps e^z from overflowing."""
    largest = z[0]
    for k in range(1, len(z)):
        largest = larger(largest, z[k])
    return largest


def _parts_of(classes: int) -> Callable[[Any, Any], tuple[Any, Any]]:
    """With loops of a constant length, a kernel takes several points at once."""

    @portable
    def parts(z: Any, y: Any) -> tuple[Any, Any]:
        largest, own, ties, rest = _largest(z), 0.0, 0.0, 0.0
        for k in range(classes):
            own = own + (y == k) * z[k]
            # The largest score's 1 is kept apart, so that a tiny loss keeps its digits.
            ties = ties + (z[k] == largest)
            rest = rest + (z[k] < largest) * exp(z[k] - largest)
        return largest - own, (ties - 1.0) + rest

    return parts


@portable
def _to_probability(z: Any) -> None:
    largest, total = _largest(z), 0.0
    for k in range(len(z)):
        z[k] = exp(z[k] - largest)
    for k in range(len(z)):
        total = total + z[k]
    for k in range(len(z)):
        z[k] = z[k] / total


@portable
def _to_slope(z: Any, y: Any) -> None:
    """pₖ − [y = k]."""
    _to_probability(z)
    for k in range(len(z)):
        z[k] = z[k] - (y == k)


@portable
def _bend(z: Any, y: Any, out: Any) -> None:
    _to_probability(z)
    for j in range(len(z)):
        for k in range(len(z)):
            out[j, k] = z[j] * ((j == k) - z[k])


_SCRIPT = Script(
    title="Softmax regression",
    helper='''\
def softmax(z):
    """A row of probabilities for each row of scores."""
    powers = np.exp(z - z.max(axis=1, keepdims=True))  # The shift only prevents overflow.
    return powers / powers.sum(axis=1, keepdims=True)''',
    first="p = softmax(z)\nown = np.eye(z.shape[1])[y]  # 1 for the point's own class, else 0",
    loss="-np.log(np.sum(own * p, axis=1))",
    error="p - own",
    bend="p[:, :, None] * (np.eye(z.shape[1]) - p[:, None])",
    careful=(("-np.log(np.sum(own * p, axis=1))", "np.logaddexp.reduce(z, axis=1) - z[own == 1]"),),
    slips=(
        (
            "np.sum(z**2, axis=1) / 2 - z[range(len(y)), y]",
            "You used the scores z where their probabilities belong.",
        ),
        (
            "np.sum(np.logaddexp(0, z), axis=1) - z[range(len(y)), y]",
            "You gave each class its own sigmoid. A point's probabilities must add up to 1.",
        ),
        (
            "np.logaddexp.reduce(z, axis=1) - y * np.sum(z, axis=1)",
            "You used the class's number y. Each class needs a 1 or a 0: is it the point's own?",
        ),
    ),
)


@cache
def softmax(classes: int) -> Loss:
    return Loss(
        name="softmax",
        title=LOG.title,
        outputs=classes,
        parts=_parts_of(classes),
        to_slope=_to_slope,
        script=_SCRIPT,
        working=Working(r"-\log ${p}_y", "$error", curvature=r"${p}_k\,([k = q] - ${p}_q)"),
        bend=_bend,
        to_probability=_to_probability,
        steepest=1 / 2,
        likelihood=True,
    )
