"""Spare the readers of meshes the normals, which are most of a mesh's size, where nothing will be written with them."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

_wanted = ContextVar("wants_normals", default=True)


@contextlib.contextmanager
def reading_normals(wanted: bool) -> Iterator[None]:
    token = _wanted.set(wanted)
    try:
        yield
    finally:
        _wanted.reset(token)


def wants_normals() -> bool:
    return _wanted.get()
