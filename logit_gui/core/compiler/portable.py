"""Formulas that are written once, and run both on numpy arrays and inside kernels.

Importing this does not load the compiler, which the window must not wait for.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])

UNREGISTERED: list[Callable[..., Any]] = []
"""Portable functions that the compiler has not been told of yet."""


def portable(function: _Function) -> _Function:
    """Let kernels call a function, which is compiled into them. It stays plain Python."""
    UNREGISTERED.append(function)
    return function


# Kernels use twins of these, whose bits are the same on every processor.


def fma(a: Any, b: Any, c: Any) -> Any:
    """a·b + c. A kernel rounds it once."""
    return a * b + c


def larger(a: Any, b: Any) -> Any:
    return np.maximum(a, b)


def exp(t: Any) -> Any:
    return np.exp(np.minimum(t, 709.0))


def signed_sigmoid(sign: Any, t: Any) -> Any:
    """sign·σ(sign·t), for a sign of 1 or −1."""
    return sign / (1.0 + exp(-sign * t))


def set_product(row: Any, a: Any, b: Any) -> None:
    row[:] = a * b


def add_product(row: Any, a: Any, b: Any) -> None:
    row += a * b


def subtract_product(row: Any, a: Any, b: Any) -> None:
    row -= a * b


def set_outer(rows: Any, column: Any, row: Any) -> None:
    rows[:] = np.outer(column, row)


def add_outer(rows: Any, column: Any, row: Any) -> None:
    rows += np.outer(column, row)


def subtract_scaled(rows: Any, others: Any, factors: Any) -> None:
    rows -= others * factors
