"""Adding rows to an array that nobody changes, without copying a million others for each click."""

from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

_longest: WeakValueDictionary[int, NDArray[Any]] = WeakValueDictionary()
"""For the id of each array with room to spare, the view of all its rows that are in use."""


def appended(array: NDArray[Any], rows: NDArray[Any]) -> NDArray[Any]:
    """The result may share the array's memory, of which it takes only what was spare."""
    room, length = array.base, len(array) + len(rows)
    if room is None or _longest.get(id(room)) is not array or length > len(room):
        room = np.empty((length + length // 64, *array.shape[1:]), array.dtype)
        room[: len(array)] = array
    room[len(array) : length] = rows
    longer = _longest[id(room)] = room[:length]
    return longer
