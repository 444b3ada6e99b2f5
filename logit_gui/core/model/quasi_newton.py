"""A start for Newton's method from gradients alone, where each Hessian costs many of them."""

from collections.abc import Callable

from logit_gui.core.messages import Progress
from logit_gui.core.points import Floats

_MOST_STEPS = 30
_CLOSE = 1e-16


def quasi_newton(
    gradient_at: Callable[[Floats], Floats], start: Floats, rate: float, progress: Progress
) -> Floats:
    """L-BFGS (Nocedal, 1980) from a first `rate`. It searches no line, and gives the flattest
    place that it has seen, since Newton's method mends a poor one."""
    weights, gradient = start, gradient_at(start)
    best, least = weights, gradient @ gradient
    pairs: list[tuple[Floats, Floats, float]] = []
    for step in range(_MOST_STEPS):
        progress(step / (step + 30))
        move, shares = -gradient, []
        for moved, turned, bend in reversed(pairs):
            shares.append(moved @ move / bend)
            move = move - shares[-1] * turned
        move = rate * move
        for moved, turned, bend in pairs:
            move += (shares.pop() - turned @ move / bend) * moved
        if -gradient @ move < _CLOSE:
            return weights + move
        weights, before = weights + move, gradient
        gradient = gradient_at(weights)
        turned = gradient - before
        if not (bend := float(move @ turned)) > 0:
            break
        pairs.append((move, turned, bend))
        rate = bend / float(turned @ turned)
        if gradient @ gradient < least:
            best, least = weights, gradient @ gradient
    return best
