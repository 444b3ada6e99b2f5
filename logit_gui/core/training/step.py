"""One step of gradient descent, as on the blackboard.

w[0] is the bias and w[j] the weight of the jth term. Each is a short row, with an entry for
every score that is worked out at once: just one, unless there are many classes or many rates.
"""

from collections.abc import Callable
from typing import Any

from logit_gui.core.compiler.portable import (
    add_outer,
    add_product,
    portable,
    set_outer,
    set_product,
    subtract_product,
    subtract_scaled,
)


def stepper(score: Any, slope: Any, steer: Any) -> Callable[..., None]:
    """`slope` is the loss's own. `steer` averages the gradient, and lets the L2 penalty and the
    optimizer have their say."""

    @portable
    def step(
        w: Any, x: Any, y: Any, batch: Any, rate: Any, z: Any, gradient: Any, rule: Any
    ) -> None:
        for place, i in enumerate(batch):
            score(z, w, x[i])  # z = b + w·x
            slope(z, y[i], rule)  # z becomes p − y
            add_gradient(gradient, z, x[i], place == 0)  # (p − y)·x
        steer(gradient, w, len(batch), rule)
        move(w, gradient, rate)  # w ← w − rate·gradient

    return step


@portable
def score(z: Any, w: Any, x: Any) -> None:
    set_product(z, w[0], 1.0)
    for j in range(len(x)):
        add_product(z, w[1 + j], x[j])


@portable
def add_gradient(gradient: Any, error: Any, x: Any, first: bool) -> None:
    if first:
        set_product(gradient[0], error, 1.0)
        set_outer(gradient[1:], x, error)
    else:
        add_product(gradient[0], error, 1.0)
        add_outer(gradient[1:], x, error)


@portable
def move(w: Any, gradient: Any, rate: Any) -> None:
    subtract_product(w[0], gradient[0], rate)
    subtract_scaled(w[1:], gradient[1:], rate)
