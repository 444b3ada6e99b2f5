"""GIF, written frame by frame: one palette for all, and only the pixels that change."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

Picture = NDArray[np.uint32]
"""Rows of 0xFFRRGGBB."""

_CLEAR = 255  # The index that leaves a pixel as it was.
_FLAT_COLOURS = 8
_LOOKUPS_AT_ONCE = 20_000


class Reel(Protocol):
    def add(self, picture: Picture, milliseconds: int) -> None: ...


@contextmanager
def writing_gif(path: Path, samples: Iterable[Picture], exact: Iterable[int]) -> Iterator[Reel]:
    """The palette suits the `samples`, and holds the `exact` colours as they are."""
    with path.open("wb") as file:
        yield _Gif(file, _palette(samples, exact))
        file.write(b";")


def _channels(colours: Picture) -> NDArray[np.uint8]:
    return (colours[:, None] >> np.array([16, 8, 0], dtype=np.uint32)).astype(np.uint8)


def _palette(samples: Iterable[Picture], exact: Iterable[int]) -> NDArray[np.uint8]:
    seen = [np.unique(sample, return_counts=True) for sample in samples]
    colours, places = np.unique(np.concatenate([c for c, _ in seen]), return_inverse=True)
    counts = np.bincount(places, np.concatenate([n for _, n in seen]))
    flat = colours[np.argsort(counts)[-_FLAT_COLOURS:]]
    kept = _channels(np.union1d(flat, np.fromiter(exact, np.uint32)))
    # By area, the shading would take every entry and leave none for the edges of letters.
    weights = np.sqrt(counts)
    votes = np.ceil(weights * (50_000 / weights.sum())).astype(np.intp)
    reduced = Image.fromarray(np.repeat(_channels(colours), votes, axis=0)[None]).quantize(
        _CLEAR - len(kept), Image.Quantize.MEDIANCUT
    )
    return np.concatenate([kept, np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)])[:_CLEAR]


class _Gif:
    def __init__(self, file: BinaryIO, palette: NDArray[np.uint8]) -> None:
        self._file, self._palette = file, palette
        # Pillow's own lookup drops two bits of each channel, which bands the shading.
        self._nearest = np.full(1 << 24, _CLEAR, dtype=np.uint8)
        self._last: Picture | None = None
        self._shown = np.empty(0, dtype=np.uint8)

    def add(self, picture: Picture, milliseconds: int) -> None:
        if self._last is None:
            self._begin(picture)
        moved = np.flatnonzero(picture != (0 if self._last is None else self._last))
        self._last = picture
        indices = self._indices(picture.take(moved) & 0xFFFFFF)
        changed = indices != self._shown.take(moved)
        moved, indices = moved[changed], indices[changed]
        patch = np.full(picture.shape, _CLEAR, dtype=np.uint8)
        self._shown[moved] = patch.ravel()[moved] = indices
        (top, bottom), (left, right) = (_span((patch != _CLEAR).any(axis)) for axis in (1, 0))
        self._file.writelines(
            GifImagePlugin.getdata(
                Image.fromarray(patch[top:bottom, left:right]),
                (left, top),
                duration=milliseconds,
                transparency=_CLEAR,
                disposal=1,
            )
        )

    def _begin(self, picture: Picture) -> None:
        self._shown = np.full(picture.size, _CLEAR, dtype=np.uint8)
        screen = Image.new("P", picture.shape[::-1])
        screen.putpalette(self._palette.tobytes().ljust(768, b"\0"))
        self._file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])

    def _indices(self, colours: Picture) -> NDArray[np.uint8]:
        indices = self._nearest.take(colours)
        new = np.unique(colours[indices == _CLEAR])
        palette = self._palette.astype(np.float32)
        for start in range(0, len(new), _LOOKUPS_AT_ONCE):
            some = new[start : start + _LOOKUPS_AT_ONCE]
            distances = (palette**2).sum(axis=1) - _channels(some) @ (2 * palette.T)
            self._nearest[some] = distances.argmin(axis=1)
        return self._nearest.take(colours) if len(new) else indices


def _span(changed: NDArray[np.bool_] | np.bool_) -> tuple[int, int]:
    """A frame in which nothing changes still needs one pixel."""
    places = np.flatnonzero(changed)
    return (int(places[0]), int(places[-1]) + 1) if len(places) else (0, 1)
