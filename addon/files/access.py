"""Which files may be read. The MCP server confines a call to its allowed folders; otherwise any file may."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path

from ..model.errors import ForbiddenError
from ..model.findings import at

_FOLDERS: ContextVar[tuple[Path, ...] | None] = ContextVar("folders", default=None)


def real_path(path: Path | str) -> Path:
    """`Path.resolve` raises on a loop of links; this leaves it to whoever opens the file."""
    return Path(os.path.realpath(path))


@contextlib.contextmanager
def confined_to(folders: Iterable[Path]) -> Iterator[None]:
    token = _FOLDERS.set(tuple(map(real_path, folders)))
    try:
        yield
    finally:
        _FOLDERS.reset(token)


def is_confined() -> bool:
    return _FOLDERS.get() is not None


def may_read(path: Path) -> bool:
    folders = _FOLDERS.get()
    return folders is None or any(real_path(path).is_relative_to(folder) for folder in folders)


def require_readable(path: Path, where: str = "") -> None:
    if not may_read(path):
        message = f"{path} is outside the allowed folders, so it is not read and nothing was written."
        raise ForbiddenError(at(where, f"{message} Move it into one, or add --allow-path."))
