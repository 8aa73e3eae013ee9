"""The one place that writes: it checks every path first, and replaces each file whole."""

import contextlib
import os
import re
import stat
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from ..model.errors import InputError, WriteError
from ..model.names import WINDOWS_DEVICES
from .access import real_path
from .output import File

ON_WINDOWS = os.name == "nt"
MAX_WINDOWS_PATH = 259
_TEMPORARY = re.compile(r"\.linkwright-(\d{1,9})-\d+\.tmp@?")  # Blender adds the @ while it saves
_CLOSE_IT = "If a viewer has it open, close that"


def write_files(
    folder: Path,
    files: Sequence[File],
    allowed: Sequence[Path] = (),
    inputs: Collection[Path] = (),
    progress: Callable[[float], object] | None = None,
) -> None:
    """Write the files under a folder, in order. `inputs` are never overwritten."""
    guard = _Guard(allowed, inputs)
    planned = [(file, place) for file in files if (place := guard.destination(folder / file.path, file))]
    # Everything is written under temporary names first, so a full disk leaves the old export whole.
    staged = [parent / f".linkwright-{os.getpid()}-{k}.tmp" for k, (_, (parent, _)) in enumerate(planned)]
    created: list[Path] = []
    written: list[str] = []
    path = folder
    try:
        for path in dict.fromkeys(parent for _, (parent, _) in planned):
            for missing in reversed([each for each in (path, *path.parents) if not each.exists()]):
                missing.mkdir(exist_ok=True)
                created.append(missing)
            _remove_leftovers(path)
        for count, ((file, (_, path)), temporary) in enumerate(zip(planned, staged, strict=True), 1):  # noqa: B007
            file.write(temporary)
            if progress:
                progress(count / len(planned))
        for (file, (_, path)), temporary in zip(planned, staged, strict=True):
            os.replace(temporary, path)
            written.append(file.path)
    except OSError as problem:
        done = f"Already written: {', '.join(written)}." if written else "Nothing was written."
        remedy = _CLOSE_IT if isinstance(problem, PermissionError) else "Choose another folder, or free this one"
        raise WriteError(
            f"{path} cannot be written: {problem.strerror or problem}. {done} {remedy}, and export again."
        ) from None
    finally:
        for temporary in staged[len(written) :]:
            with contextlib.suppress(OSError):
                temporary.unlink()
        for parent in reversed(created if len(written) < len(planned) else []):
            with contextlib.suppress(OSError):
                parent.rmdir()


def remove_files(folder: Path, paths: Sequence[str], allowed: Sequence[Path], inputs: Collection[Path]) -> None:
    """Remove files under a folder, and the folders that this empties. `inputs` stay."""
    guard = _Guard(allowed, inputs)
    for path in paths:
        real = require_allowed(folder / path, allowed)
        try:
            if not guard.is_input(real):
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
    real = real_path(path)
    if allowed and not any(real.is_relative_to(os.path.realpath(folder)) for folder in allowed):
        raise InputError(
            f"{path} is outside the allowed folders ({', '.join(map(str, allowed))}), so nothing was written. "
            "Write inside one, or add --allow-path."
        )
    return real


def _remove_leftovers(folder: Path) -> None:
    """Temporary files of an export that was killed."""
    for name in os.listdir(folder):
        if match := _TEMPORARY.fullmatch(name):
            with contextlib.suppress(OSError):
                if _has_ended(int(match[1])) or time.time() - os.lstat(folder / name).st_mtime > 3600:
                    os.unlink(folder / name)


def _has_ended(process: int) -> bool:
    try:
        if os.name == "posix":  # on Windows this call would end it
            os.kill(process, 0)
    except ProcessLookupError:
        return True
    return False


def _identity(path: Path) -> object:
    """The same for every name of one file, on a disk that ignores letter case too."""
    try:
        found = os.stat(path)
    except OSError:
        return None
    return (found.st_dev, found.st_ino) if found.st_ino else os.path.normcase(path)


def _refused(path: Path, reason: str, remedy: str = "Choose another name or folder") -> WriteError:
    return WriteError(f"{path} cannot be written: {reason}. Nothing was written. {remedy}.")


class _Guard:
    """Checks paths, and each folder only once."""

    def __init__(self, allowed: Sequence[Path], inputs: Collection[Path]) -> None:
        self._allowed, self._inputs = allowed, {_identity(path) for path in inputs} - {None}
        self._folders: dict[str, Path] = {}

    def is_input(self, path: Path) -> bool:
        return _identity(path) in self._inputs

    def destination(self, path: Path, file: File) -> tuple[Path, Path] | None:
        """The real folder and the real path; None for an input that already holds what is to be written."""
        folder, name = os.path.split(os.path.realpath(path) if os.path.islink(path) else path)
        if folder not in self._folders:
            self._folders[folder] = self._checked_folder(path)
        real = self._folders[folder] / name
        if ON_WINDOWS:
            _check_for_windows(real)
        try:
            if stat.S_ISDIR(os.stat(real).st_mode):
                raise _refused(path, "it is a folder")
            if self.is_input(real):
                if file.content and file.content() == real.read_bytes():
                    return None
                raise _refused(path, "the design is read from it")
        except FileNotFoundError:
            pass
        except OSError as problem:
            raise _refused(path, str(problem.strerror)) from None
        return self._folders[folder], real

    def _checked_folder(self, path: Path) -> Path:
        real = require_allowed(path, self._allowed)
        existing = next(parent for parent in real.parents if os.path.lexists(parent))
        if not os.path.isdir(existing):
            raise _refused(path, f"{existing} is not a folder")
        if not os.access(existing, os.W_OK | os.X_OK):
            raise _refused(path, f"you may not write in {existing}")
        return real.parent


def _check_for_windows(path: Path) -> None:
    for name in path.parts[1:]:
        if WINDOWS_DEVICES.fullmatch(name.partition(".")[0].rstrip()) or re.search(r'[<>:"|?*]|[. ]$', name):
            raise _refused(path, f"Windows does not allow the name '{name}'")
    if len(str(path)) > MAX_WINDOWS_PATH:
        raise _refused(path, f"Windows programs read no path of over {MAX_WINDOWS_PATH} characters", "Shorten it")
    try:
        os.rename(path, path)  # fails, as the replacing would, while another program holds the file
    except PermissionError:
        raise _refused(path, "it is locked", f"{_CLOSE_IT}, and export again") from None
    except OSError:
        pass
