"""Log loss for two classes: p = σ(z), and a point's loss is log(1 + eᶻ) − y·z."""

from typing import Any

import numpy as np

from logit_gui.core.compiler.portable import exp, larger, portable, signed_sigmoid
from logit_gui.core.messages import Message
from logit_gui.core.model.losses.loss import Loss
from logit_gui.core.model.losses.script import Script
from logit_gui.core.model.losses.working import Quantity, Working


@portable
def _parts(z: Any, y: Any) -> tuple[Any, Any]:
    """max(t, 0) + log(1 + e^−|t|) neither overflows nor cancels. t leans to the wrong class."""
    t = (1.0 - 2.0 * y) * z[0]
    return larger(t, 0.0), exp(-abs(t))


@portable
def error(z: Any, y: Any) -> Any:
    """p − y. For y = 1 that is −σ(−z), which stays accurate near p = 1."""
    return signed_sigmoid(1.0 - 2.0 * y, z)


@portable
def _to_slope(z: Any, y: Any) -> None:
    z[0] = error(z[0], y)


@portable
def sigmoid_slope(z: Any) -> Any:
    """σ′(z) = p(1 − p), accurate in both tails."""
    smaller = error(-np.abs(z), 0.0)
    return smaller * (1.0 - smaller)


@portable
def _bend(z: Any, y: Any, out: Any) -> None:
    out[0, 0] = sigmoid_slope(z[0])


def _to_probability(z: Any) -> None:
    _to_slope(z, 0)


def logit(p: float) -> float:
    """The z at which σ(z) = p."""
    return float(np.log(p / (1.0 - p)))


PROBABILITY = Quantity(
    "probability", "$p = 1/(1 + e^{-z})", lambda z, y: error(z, 0.0), Message("Probability"), "$p"
)

SCRIPT = Script(
    title="Logistic regression",
    helper="def sigmoid(z):\n    return 1 / (1 + np.exp(-z))",
    first="p = sigmoid(z)",
    loss="-(y * np.log(p) + (1 - y) * np.log(1 - p))",
    error="p - y",
    bend="p * (1 - p)",
    careful=(
        (
            "1 / (1 + np.exp(-z))",
            "np.exp(-np.logaddexp(0, -z))  # 1 / (1 + e^-z), without overflow",
        ),
        ("-(y * np.log(p) + (1 - y) * np.log(1 - p))", "np.logaddexp(0, (1 - 2 * y) * z)"),
        ("p - y", "np.where(y == 1, -sigmoid(-z), p)"),
        ("(1 - p)", "sigmoid(-z)"),
    ),
    slips=(
        ("(z - y) ** 2 / 2", "You used the score z where its probability belongs."),
        (
            "(sigmoid(z) - y) ** 2 / 2",
            "That is the gradient of squared error. In log loss, the sigmoid's slope cancels.",
        ),
        (
            "np.maximum(0, (1 - 2 * y) * z)",
            "You rounded the probability to 0 or 1. Use the probability itself.",
        ),
    ),
)

LOG = Loss(
    name="log",
    title=Message("Log loss"),
    parts=_parts,
    to_slope=_to_slope,
    script=SCRIPT,
    working=Working(r"\log(1 + e^z) - y\,z", "$error", (PROBABILITY,), r"$p\,(1 - $p)"),
    bend=_bend,
    to_probability=_to_probability,
    cut=logit,
    steepest=1 / 4,
    likelihood=True,
)
