"""The meshes of the last reading of a scene.

What is worked out from a Mesh lasts as long as that object does. So a reading hands back the earlier object wherever
the content is the same, and nothing is analysed twice. Only the live check may skip the comparison.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...geometry.mesh import Material
from ...model.part import Body
from ..storage.meshes import read_bodies


class _Entry(NamedTuple):
    bodies: list[Body]
    read_with: tuple[str, tuple[Material, ...], str | None]  # the name, the materials and the table of bodies


_Key = tuple[int, int]  # a `session_uid`, and how many meshes of that reading had it before


@dataclass
class _Kept:
    entries: dict[_Key, _Entry] = field(default_factory=dict)
    unchanged: set[_Key] = field(default_factory=set)  # Blender has reported nothing but moves since they were read
    trusts_blender: bool = False


_KEPT = _Kept()


class KeptReading:
    """One reading of a scene."""

    def __init__(self) -> None:
        self._uses: Counter[int] = Counter()
        self._keys: set[_Key] = set()

    def stored_bodies(self, obj: Any, materials: tuple[Material, ...], table: str | None) -> list[Body]:
        """Those of an object whose stored mesh is what Blender shows."""
        key = self._next_key(obj.data)
        # Blender does not report what happens to a hidden mesh.
        is_watched = _KEPT.trusts_blender and obj.visible_get()
        if is_watched and key in _KEPT.unchanged and _KEPT.entries[key].read_with == (obj.name, materials, table):
            return _KEPT.entries[key].bodies
        bodies = _read(key, obj.data, obj.name, materials, table)
        if is_watched:
            _KEPT.unchanged.add(key)
        return bodies

    def generated_bodies(self, obj: Any, data: Any, materials: tuple[Material, ...], table: str | None) -> list[Body]:
        """Those of a mesh that an object generates. They are always read, since a new frame changes them unreported."""
        return _read(self._next_key(obj), data, obj.name, materials, table)

    def forget_others(self) -> None:
        """Call it once the whole scene is read."""
        _KEPT.entries = {key: _KEPT.entries[key] for key in self._keys}
        _KEPT.unchanged &= self._keys

    def _next_key(self, owner: Any) -> _Key:
        uid = owner.session_uid
        key = (uid, self._uses[uid])
        self._uses[uid] += 1
        self._keys.add(key)
        return key


def _read(key: _Key, data: Any, name: str, materials: tuple[Material, ...], table: str | None) -> list[Body]:
    earlier = _KEPT.entries.get(key)
    bodies = read_bodies(data, name, materials, table, earlier=earlier.bodies if earlier else ())
    _KEPT.entries[key] = _Entry(bodies, (name, materials, table))
    return bodies


@contextlib.contextmanager
def trusting_blender() -> Iterator[None]:
    """Meshes are not read again, unless `doubt_meshes` was called since. The view layer must be up to date."""
    _KEPT.trusts_blender = True
    try:
        yield
    finally:
        _KEPT.trusts_blender = False


def doubt_meshes() -> None:
    _KEPT.unchanged.clear()


def forget_meshes() -> None:
    _KEPT.entries.clear()
    doubt_meshes()
