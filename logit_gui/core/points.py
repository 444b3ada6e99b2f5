"""Labelled points, and what their columns and classes are called."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from logit_gui.core.appending import appended
from logit_gui.core.messages import InputError

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Labels = NDArray[np.uint8]
Mask = NDArray[np.bool_]

MAX_ROWS = 2_000_000
MAX_CLASSES = 10
MAX_TERMS = 1000
MAX_CELLS = 60_000_000
"""Rows times terms."""
MAX_VALUE = 1e20  # Its sixth power, squared, is still a float64.
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Names:
    """Users' own text: never translated, never parsed as markup."""

    features: tuple[str, ...] = ("x₁", "x₂")
    label: str = "y"
    classes: tuple[str, ...] = ("0", "1")
    """Class 0 first."""
    levels: tuple[tuple[str, ...], ...] = ()
    """For each feature, its levels, or none if it is a number. Empty without any category."""
    counted: bool = False
    """Whether the table gave counts, so that equal points are best shown as one."""
    picture: tuple[int, int] | None = None
    """The rows and columns of the image whose pixels the features are."""

    @property
    def symbols_suffice(self) -> bool:
        """Whether formulas can say x, or x₁ and x₂, and leave the names to the axes."""
        return len(self.features) <= 2 and not self.levels

    @property
    def words(self) -> tuple[str, ...]:
        return (*self.features, self.label, *self.classes, *sum(self.levels, ()))

    @classmethod
    def of(cls, points: "Points") -> Self:
        """For points that came without names."""
        levels = tuple(tuple(map(str, range(count))) for count in points.levels)
        return replace(cls.plain(points.columns, points.classes), levels=levels)

    @classmethod
    def plain(cls, columns: int, classes: int = 2) -> Self:
        """x, or x₁, x₂, …"""
        features = tuple(f"x{subscript(j + 1)}" for j in range(columns))
        return cls(("x",) if columns == 1 else features, classes=tuple(map(str, range(classes))))


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


@dataclass(frozen=True, eq=False)
class Points:
    """An immutable set of points. Ids outlive edits, which keeps the held-out set still."""

    x: Floats
    y: Labels
    ids: Ints
    classes: int = 2
    """How many the model tells apart, even if some have no point yet."""
    levels: tuple[int, ...] = ()
    """For each column, 0 if it is a number, or how many levels its values 0, 1, … stand for.
    Empty without any category."""

    def __post_init__(self) -> None:
        for array in (self.x, self.y, self.ids):
            array.flags.writeable = False

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, classes: int = 2, levels: tuple[int, ...] = ()) -> Self:
        """Check and copy rows of features, with labels 0, 1, …"""
        features, labels = np.array(x, dtype=np.float64, order="C"), np.asarray(y)
        if features.ndim != 2 or not 1 <= features.shape[1] <= MAX_TERMS:
            raise InputError(
                "X must have from 1 to {limit:,} columns, but its shape is {shape}.",
                limit=MAX_TERMS,
                shape=features.shape,
            )
        if labels.shape != (len(features),):
            raise InputError(
                "X has {rows} rows, so y needs as many labels, but its shape is {shape}.",
                rows=len(features),
                shape=labels.shape,
            )
        check_rows(len(features))
        if features.size and not -MAX_VALUE <= features.min() <= features.max() <= MAX_VALUE:
            row, column = np.argwhere(~(np.abs(features) <= MAX_VALUE))[0]
            raise InputError(
                "Row {row} holds {value}, but values must be finite and within ±{limit:g}.",
                row=row + 1,
                value=features[row, column],
                limit=MAX_VALUE,
            )
        if not 2 <= classes <= MAX_CLASSES:
            raise InputError("A model has from 2 to {limit} classes.", limit=MAX_CLASSES)
        if not are_codes(labels, classes):
            raise InputError("Labels must be whole numbers from 0 to {last}.", last=classes - 1)
        for column, count in enumerate(levels):
            if count and not are_codes(features[:, column], count):
                raise InputError("Column {number} holds an unknown level.", number=column + 1)
        ids = np.arange(len(labels), dtype=np.int64)
        return cls(features, labels.astype(np.uint8), ids, classes, levels if any(levels) else ())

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

    def added(self, x: ArrayLike, label: ArrayLike) -> "Points":
        rows = np.atleast_2d(np.asarray(x, dtype=np.float64))
        new = Points.of(rows, np.full(len(rows), label), self.classes, self.levels)
        check_rows(len(self) + len(new))
        next_id = self.ids[-1] + 1 if len(self) else 0
        return replace(
            self,
            x=appended(self.x, new.x),
            y=appended(self.y, new.y),
            ids=appended(self.ids, new.ids + next_id),
        )

    def moved(self, index: int, to: ArrayLike) -> "Points":
        x = self.x.copy()
        x[index] = np.clip(np.asarray(to, dtype=np.float64), -MAX_VALUE, MAX_VALUE)
        return replace(self, x=x)

    def only(self, keep: Mask) -> "Points":
        return replace(
            self, x=np.compress(keep, self.x, axis=0), y=self.y[keep], ids=self.ids[keep]
        )

    def take(self, rows: Ints) -> "Points":
        return replace(self, x=self.x[rows], y=self.y[rows], ids=self.ids[rows])


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError("There are more than {limit:,} rows.", limit=MAX_ROWS)


def are_codes(values: NDArray[Any], count: int) -> bool:
    whole = values.dtype.kind in "biu" or (values.dtype.kind == "f" and not (values % 1).any())
    return whole and bool(values.min(initial=0) >= 0 and values.max(initial=0) < count)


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
