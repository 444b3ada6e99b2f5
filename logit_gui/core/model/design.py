"""From terms to the columns that are trained on: the held-out split, and scaling."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from logit_gui.core import seeds
from logit_gui.core.points import Floats, Ints, Labels, Mask, Points

_NARROW, _BLOCK = 8, 8192


def held_out(points: Points, share: float, seed: int) -> Mask:
    """Each point's id alone decides its set, so an edit moves no other point.

    Multiples of the golden ratio spread evenly, which keeps the count close to the share.
    """
    if not share:
        return np.zeros(len(points), dtype=bool)
    spread = points.ids.astype(np.uint64) * np.uint64(seeds.GOLDEN)
    return spread + np.uint64(seeds.key(seed, seeds.HOLDOUT)) < np.uint64(int(share * 2**64))


@dataclass(frozen=True, eq=False)
class Scaling:
    """column → (column − centre) / spread."""

    centre: Floats
    spread: Floats

    @classmethod
    def none(cls, terms: int) -> Self:
        return cls(np.zeros(terms), np.ones(terms))

    @classmethod
    def standardising(cls, columns: Floats) -> Self:
        """Population mean and standard deviation. A constant column is only centred."""
        scaling, count = cls.none(columns.shape[1]), len(columns)
        # Lessons pin the order of these sums, which numpy fixes for a contiguous row.
        room = np.empty((min(columns.shape[1], 1 + _BLOCK // max(count, 1)), count))
        for first in range(0, columns.shape[1] if count else 0, max(len(room), 1)):
            some = slice(first, first + len(room))
            rows = room[: columns.shape[1] - first]
            rows[:] = columns[:, some].T
            constant = rows.min(axis=1) == rows.max(axis=1)
            scaling.centre[some] = np.where(constant, rows[:, 0], rows.sum(axis=1) / count)
            rows -= scaling.centre[some, None]
            deviation = np.sqrt(np.square(rows, out=rows).sum(axis=1) / count)
            scaling.spread[some] = np.where(deviation > 1e-140, deviation, 1.0)
        return scaling

    def apply(self, columns: Floats, out: Floats | None = None) -> Floats:
        if out is None:
            if not self.centre.any() and (self.spread == 1).all():
                return columns
            out = np.empty_like(columns)
        if columns.shape[1] > _NARROW:
            return np.divide(np.subtract(columns, self.centre, out=out), self.spread, out=out)
        # numpy broadcasts slowly over short rows, so it goes down a block's columns.
        for first in range(0, len(columns), _BLOCK):
            rows = slice(first, first + _BLOCK)
            for j, (centre, spread) in enumerate(zip(self.centre, self.spread, strict=True)):
                np.divide(columns[rows, j] - centre, spread, out=out[rows, j])
        return out

    def to_data(self, trained: Floats) -> Floats:
        """The weights that give the same z on unscaled columns, along the last axis."""
        table = self._by_class(trained)
        table[..., 1:] /= self.spread
        table[..., 0] -= (table[..., 1:] * self.centre).sum(axis=-1)
        return table.swapaxes(-1, -2).reshape(trained.shape)

    def to_trained(self, weights: Floats) -> Floats:
        table = self._by_class(weights)
        table[..., 0] += (table[..., 1:] * self.centre).sum(axis=-1)
        table[..., 1:] *= self.spread
        return table.swapaxes(-1, -2).reshape(weights.shape)

    def _by_class(self, weights: Floats) -> Floats:
        count = len(self.centre) + 1
        table = weights.reshape(*weights.shape[:-1], count, weights.shape[-1] // count)
        return np.array(table.swapaxes(-1, -2), dtype=np.float64, order="C")


@dataclass(frozen=True, eq=False)
class Design:
    """Rows as the kernel sees them: expanded and scaled, without a column of ones."""

    x: Floats
    y: Labels

    def __post_init__(self) -> None:
        # The kernel is compiled once, for read-only rows.
        self.x.flags.writeable = self.y.flags.writeable = False

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: Ints | slice) -> "Design":
        return Design(np.ascontiguousarray(self.x[rows]), np.ascontiguousarray(self.y[rows]))

    def sample(self, count: int) -> "Design":
        """Multiples of the golden ratio fall in step with no pattern in the rows."""
        return self.take((np.arange(count) * 0.6180339887498949 % 1 * len(self)).astype(np.int64))

    @property
    def terms(self) -> int:
        return int(self.x.shape[1])

    @cached_property
    def classes(self) -> tuple[int, ...]:
        """Those that have a point."""
        return tuple(k for k in range(self.y.max(initial=0) + 1) if (self.y == k).any())

    @cached_property
    def by_class(self) -> tuple["Design", ...]:
        return tuple(
            self.take(np.flatnonzero(self.y == k)) for k in range(self.y.max(initial=0) + 1)
        )

    @cached_property
    def largest(self) -> float:
        """The size of the largest value, counting the bias's 1."""
        return float(max(self.x.max(initial=1), -self.x.min(initial=0)))
