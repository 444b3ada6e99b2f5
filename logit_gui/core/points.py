"""Labelled points, and what their columns and classes are called."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logit_gui.core.messages import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Labels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

MAX_ROWS = 2_000_000
MAX_VALUE = 1e20  # Its sixth power, squared, is still a float64.


@dataclass(frozen=True)
class Names:
    """Users' own text: never translated, never parsed as markup."""

    features: tuple[str, ...] = ("x₁", "x₂")
    label: str = "y"
    positive: str = "1"
    negative: str = "0"


@dataclass(frozen=True, eq=False)
class Points:
    """An immutable set of points. Ids outlive edits, which keeps the held-out set still."""

    x: Floats
    y: Labels
    ids: Ints

    def __post_init__(self) -> None:
        for array in (self.x, self.y, self.ids):
            array.flags.writeable = False

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike) -> Self:
        """Check and copy rows of one or two features, with labels 0 and 1."""
        features, labels = np.array(x, dtype=np.float64, order="C"), np.asarray(y)
        if features.ndim != 2 or features.shape[1] not in (1, 2):
            raise InputError(
                "X must have one or two columns, but its shape is {shape}.", shape=features.shape
            )
        if labels.shape != (len(features),):
            raise InputError(
                "X has {rows} rows, so y needs as many labels, but its shape is {shape}.",
                rows=len(features),
                shape=labels.shape,
            )
        if len(features) > MAX_ROWS:
            raise InputError("There are more than {limit:,} rows.", limit=MAX_ROWS)
        if features.size and not -MAX_VALUE <= features.min() <= features.max() <= MAX_VALUE:
            row, column = np.argwhere(~(np.abs(features) <= MAX_VALUE))[0]
            raise InputError(
                "Row {row} holds {value}, but values must be finite and within ±{limit:g}.",
                row=row + 1,
                value=features[row, column],
                limit=MAX_VALUE,
            )
        if not ((labels == 0) | (labels == 1)).all():
            raise InputError("Labels must be 0 or 1.")
        return cls(features, labels.astype(np.uint8), np.arange(len(labels), dtype=np.int64))

    @classmethod
    def empty(cls, columns: int = 2) -> Self:
        return cls.of(np.empty((0, columns)), [])

    def __len__(self) -> int:
        return len(self.y)

    @property
    def columns(self) -> int:
        return int(self.x.shape[1])

    @cached_property
    def bounds(self) -> list[tuple[float, float]]:
        """The lowest and highest value of each column. There must be a point."""
        return [(float(column.min()), float(column.max())) for column in self.x.T]

    def added(self, x: ArrayLike, label: int) -> "Points":
        rows = np.atleast_2d(np.asarray(x, dtype=np.float64))
        new = Points.of(rows, np.full(len(rows), label))
        if len(self) + len(new) > MAX_ROWS:
            raise InputError("There are more than {limit:,} rows.", limit=MAX_ROWS)
        next_id = self.ids[-1] + 1 if len(self) else 0
        return Points(
            np.concatenate([self.x, new.x]),
            np.concatenate([self.y, new.y]),
            np.concatenate([self.ids, new.ids + next_id]),
        )

    def moved(self, index: int, to: ArrayLike) -> "Points":
        x = self.x.copy()
        x[index] = np.clip(np.asarray(to, dtype=np.float64), -MAX_VALUE, MAX_VALUE)
        return Points(x, self.y, self.ids)

    def only(self, keep: Mask) -> "Points":
        return Points(np.compress(keep, self.x, axis=0), self.y[keep], self.ids[keep])


def as_rows(x: ArrayLike) -> Floats:
    """Users' features as a table of numbers. A flat list is one column."""
    try:
        if np.iscomplexobj(x):
            raise TypeError(np.asarray(x).dtype)
        rows = np.asarray(x, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("X must be a table of real numbers: {cause}", cause=error) from None
    return rows.reshape(-1, 1) if rows.ndim < 2 else rows


def bytes_held(sets: Iterable[Points]) -> int:
    """The memory that these take together, given that they share arrays."""
    arrays = {id(array): array for each in sets for array in (each.x, each.y, each.ids)}
    return sum(array.nbytes for array in arrays.values())
