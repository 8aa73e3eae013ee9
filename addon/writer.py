"""The one place that writes: it checks every path first, and replaces each file whole."""

import contextlib
import os
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from .model.errors import InputError, WriteError
from .targets.output import File


def write_files(
    folder: Path,
    files: Sequence[File],
    allowed: Sequence[Path] = (),
    inputs: Collection[Path] = (),
    progress: Callable[[float], object] | None = None,
) -> None:
    """Write the files under a folder, in order. `inputs` are never overwritten."""
    destinations = [_checked(folder / file.path, allowed, inputs) for file in files]
    # Everything is written under temporary names first, so a full disk leaves the old export whole.
    staged = [path.with_name(f".linkwright-{os.getpid()}-{k}.tmp") for k, path in enumerate(destinations)]
    created: list[Path] = []
    written: list[str] = []
    path = folder
    try:
        for count, (file, path, temporary) in enumerate(zip(files, destinations, staged, strict=True), 1):
            for parent in reversed([parent for parent in path.parents if not parent.exists()]):
                parent.mkdir()
                created.append(parent)
            file.write(temporary)
            if progress:
                progress(count / len(files))
        for file, path, temporary in zip(files, destinations, staged, strict=True):
            os.replace(temporary, path)
            written.append(file.path)
    except OSError as problem:
        done = f"Already written: {', '.join(written)}." if written else "Nothing was written."
        raise WriteError(
            f"{path} cannot be written: {problem.strerror or problem}. {done} "
            "Choose another folder, or free this one, and export again."
        ) from None
    finally:
        for temporary in staged[len(written) :]:
            with contextlib.suppress(OSError):
                temporary.unlink()
        for parent in reversed(created if len(written) < len(files) else []):
            with contextlib.suppress(OSError):
                parent.rmdir()


def remove_files(folder: Path, paths: Sequence[str], allowed: Sequence[Path], inputs: Collection[Path]) -> None:
    """Remove files under a folder, and the folders that this empties."""
    for path in paths:
        real = _checked(folder / path, allowed, inputs)
        try:
            real.unlink(missing_ok=True)
        except OSError as problem:
            raise WriteError(
                f"The export is written, but the old {real} stays: {problem.strerror}. Delete it."
            ) from None
        for parent in Path(path).parents[:-1]:
            with contextlib.suppress(OSError):
                (folder / parent).rmdir()


def require_allowed(path: Path, allowed: Sequence[Path]) -> Path:
    """The real path, through any symbolic link."""
    real = Path(os.path.realpath(path))
    if allowed and not any(real.is_relative_to(os.path.realpath(folder)) for folder in allowed):
        raise InputError(
            f"{path} is outside the allowed folders ({', '.join(map(str, allowed))}), so nothing was written. "
            "Write inside one, or add --allow-path."
        )
    return real


def _checked(path: Path, allowed: Sequence[Path], inputs: Collection[Path]) -> Path:
    real = require_allowed(path, allowed)
    existing = next(parent for parent in real.parents if os.path.lexists(parent))
    if real in inputs:
        reason = "the design is read from it"
    elif os.path.isdir(real):
        reason = "it is a folder"
    elif not os.path.isdir(existing):
        reason = f"{existing} is not a folder"
    elif not os.access(existing, os.W_OK | os.X_OK):
        reason = f"you may not write in {existing}"
    else:
        return real
    raise WriteError(f"{path} cannot be written: {reason}. Nothing was written. Choose another name or folder.")
