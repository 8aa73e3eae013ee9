"""Results that outlive one check. A scene is read anew after each edit, though most of it is as it was."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from .mesh import Mesh
from .pose import Array

Value = TypeVar("Value")

_BYTES_PER_ENTRY = 600  # its key, and Python's own
_POSE_DECIMALS = 9
_RESULTS_PER_MESH = 2  # as one is drawn, and as it collides


class Memory(Generic[Value]):
    """Past its size, it forgets what was used longest ago."""

    def __init__(self, megabytes: float, bytes_of: Callable[[Value], int]) -> None:
        self._room = megabytes * 1e6
        self._bytes_of = bytes_of
        self._entries: OrderedDict[Hashable, Value] = OrderedDict()
        self._lock = threading.Lock()

    def recall(self, key: Hashable, work_out: Callable[[], Value]) -> Value:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                return self._entries[key]
        value = work_out()
        with self._lock:
            if key not in self._entries:
                self._entries[key] = value
                self._room -= self._bytes_of(value) + _BYTES_PER_ENTRY
            while self._room < 0:
                _, oldest = self._entries.popitem(last=False)
                self._room += self._bytes_of(oldest) + _BYTES_PER_ENTRY
        return value


class MeshResults(Generic[Value]):
    """The latest results for each mesh, for as long as it lives. One that held its mesh would keep it alive."""

    def __init__(self) -> None:
        self._results: WeakKeyDictionary[Mesh, dict[Hashable, Value]] = WeakKeyDictionary()

    def recall(self, mesh: Mesh, key: Hashable, work_out: Callable[[], Value]) -> Value:
        """`key` is all that the result depends on, besides the mesh."""
        results = self._results.setdefault(mesh, {})
        if key in results:
            return results[key]
        value = work_out()
        if value is not mesh:
            if len(results) == _RESULTS_PER_MESH:
                del results[next(iter(results))]
            results[key] = value
        return value


def pose_key(frame: Array) -> bytes:
    return (frame.round(_POSE_DECIMALS) + 0.0).tobytes()  # adding zero turns -0.0 into 0.0
