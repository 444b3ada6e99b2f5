"""Undo and redo: stacks of documents that share their arrays."""

from dataclasses import dataclass, replace
from pathlib import Path

from logit_gui.core.lesson import Document

_MOST_ENTRIES = 500
_MOST_BYTES = 400_000_000


@dataclass(frozen=True)
class Entry:
    document: Document
    source: Path | None
    """The lesson file that Save writes to."""
    with_view: bool = False
    """Whether going back to it brings back its view, as after other points were loaded."""


class Undo:
    def __init__(self) -> None:
        self.past: list[Entry] = []
        self.future: list[Entry] = []
        self._gesture: object = None

    def remember(self, entry: Entry, gesture: object) -> None:
        """Changes with the same gesture, such as one drag, make one entry."""
        self.future.clear()
        if gesture is None or gesture is not self._gesture:
            self.past.append(entry)
            del self.past[: max(len(self.past) - _MOST_ENTRIES, self._too_heavy())]
        self._gesture = gesture

    def _too_heavy(self) -> int:
        """How many of the oldest entries must go for the rest to fit in memory."""
        sizes = {}
        for index in range(len(self.past) - 1, -1, -1):
            points = self.past[index].document.moment.stage.points
            sizes[id(points)] = 2 * points.x.nbytes
            if sizes[id(points)] * len(sizes) > _MOST_BYTES:
                return index
        return 0

    def move(self, now: Entry, backwards: bool) -> Entry:
        """The entry to go to, or `now` if there is none."""
        source, target = (self.past, self.future) if backwards else (self.future, self.past)
        if not source:
            return now
        self._gesture = None
        entry = source.pop()
        target.append(replace(now, with_view=entry.with_view))
        if entry.with_view:
            return entry
        moment = replace(entry.document.moment, view=now.document.moment.view)
        return replace(entry, document=replace(entry.document, moment=moment))
