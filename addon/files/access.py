"""Which files may be read. The MCP server confines each call to its allowed folders; otherwise any file may be."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from pathlib import Path

from ..model.errors import ForbiddenError
from ..model.findings import at

# None while reading is not confined.
_allowed_folders: ContextVar[tuple[Path, ...] | None] = ContextVar("allowed_folders", default=None)


def real_path(path: Path | str) -> Path:
    """The absolute path without symbolic links. Unlike `Path.resolve`, it does not raise on a loop of links."""
    return Path(os.path.realpath(path))


@contextlib.contextmanager
def confined_to(folders: Iterable[Path] | None) -> Iterator[None]:
    """Within this block, only files under the given folders may be read. None changes nothing."""
    if folders is None:
        yield
        return
    token = _allowed_folders.set(tuple(map(real_path, folders)))
    try:
        yield
    finally:
        _allowed_folders.reset(token)


def allowed_folders() -> tuple[Path, ...] | None:
    return _allowed_folders.get()


def is_confined() -> bool:
    return _allowed_folders.get() is not None


def may_read(path: Path | str) -> bool:
    folders = _allowed_folders.get()
    if folders is None:
        return True
    return any(real_path(path).is_relative_to(folder) for folder in folders)


def require_readable(path: Path | str, where: str = "") -> None:
    if may_read(path):
        return
    message = (
        f"{path} is outside the allowed folders, so it is not read and nothing was written. "
        "Move it into one, or add --allow-path."
    )
    raise ForbiddenError(at(where, message))
