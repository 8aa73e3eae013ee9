"""The one place that writes files. It checks every path first, and replaces each file whole."""

import contextlib
import os
import re
import stat
import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.errors import InputError, WriteError
from ..model.names import WINDOWS_DEVICES
from .access import real_path
from .output import File

ON_WINDOWS = os.name == "nt"
MAX_WINDOWS_PATH = 259  # characters
_ILLEGAL_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$')
_TEMPORARY_NAME = re.compile(r"\.linkwright-(?P<pid>\d{1,9})-\d+\.tmp@?")  # Blender adds the @ while it saves
_MAX_TEMPORARY_AGE = 3600  # seconds; an older temporary file counts as left over
_CLOSE_THE_VIEWER = "If a viewer has it open, close that"


class _PlannedFile(NamedTuple):
    file: File
    destination: Path  # the real path, through any symbolic link
    temporary: Path  # in the same folder


def write_files(
    folder: Path,
    files: Sequence[File],
    allowed: Sequence[Path] = (),
    inputs: Collection[Path] = (),
    progress: Callable[[float], object] | None = None,
) -> None:
    """Write the files under a folder, in order.

    If there are `allowed` folders, every file must be inside one. `inputs` are never overwritten. `progress` is
    called after each file, with the share that is done.
    """
    planned = _plan(folder, files, _PathChecker(allowed, inputs))
    created_folders: list[Path] = []
    written: list[str] = []
    current_path = folder  # the one that an error is about
    try:
        for parent in dict.fromkeys(entry.temporary.parent for entry in planned):
            current_path = parent
            for missing in _missing_folders(parent):
                missing.mkdir(exist_ok=True)
                created_folders.append(missing)
            _remove_leftovers(parent)

        # Everything is written under temporary names first, so a full disk leaves the old export whole.
        for count, entry in enumerate(planned, 1):
            current_path = entry.destination
            entry.file.write(entry.temporary)
            if progress:
                progress(count / len(planned))

        for entry in planned:
            current_path = entry.destination
            os.replace(entry.temporary, entry.destination)
            written.append(entry.file.path)
    except OSError as problem:
        raise _failure(current_path, problem, written) from None
    finally:
        unfinished = planned[len(written) :]
        if unfinished:
            _clean_up(unfinished, created_folders)


def remove_files(folder: Path, paths: Sequence[str], allowed: Sequence[Path], inputs: Collection[Path]) -> None:
    """Remove files under a folder, and the folders that this empties. `inputs` stay."""
    checker = _PathChecker(allowed, inputs)
    for path in paths:
        real = require_allowed(folder / path, allowed)
        try:
            if not checker.is_input(real):
                real.unlink(missing_ok=True)
        except OSError as problem:
            message = f"The export is written, but the old {real} stays: {problem.strerror}. Delete it."
            raise WriteError(message) from None
        for parent in Path(path).parents[:-1]:  # the last is the folder itself
            _remove_if_empty(folder / parent)


def require_allowed(path: Path, allowed: Sequence[Path]) -> Path:
    """The real path, through any symbolic link. If there are `allowed` folders, it must be inside one."""
    real = real_path(path)
    if not allowed or any(real.is_relative_to(real_path(folder)) for folder in allowed):
        return real
    folders = ", ".join(map(str, allowed))
    raise InputError(
        f"{path} is outside the allowed folders ({folders}), so nothing was written. "
        "Write inside one, or add --allow-path."
    )


class _PathChecker:
    """Checks that paths can be written, before anything is. Each folder is checked only once."""

    def __init__(self, allowed: Sequence[Path], inputs: Collection[Path]) -> None:
        self._allowed = allowed
        self._input_identities = {_file_identity(path) for path in inputs} - {None}
        self._real_folders: dict[str, Path] = {}

    def is_input(self, path: Path) -> bool:
        return _file_identity(path) in self._input_identities

    def locate(self, path: Path) -> tuple[Path, str]:
        """The real folder and the name of the file that writing to `path` would change."""
        target = path
        if os.path.islink(path):
            target = real_path(path)
        folder, name = os.path.split(target)
        if folder not in self._real_folders:
            self._real_folders[folder] = self._writable_folder_of(path)
        return self._real_folders[folder], name

    def needs_writing(self, file: File, path: Path, real: Path) -> bool:
        """False for an input that already holds the file's content. Raises if `real` must not be replaced."""
        if ON_WINDOWS:
            _check_for_windows(real)
        try:
            if stat.S_ISDIR(os.stat(real).st_mode):
                raise _refusal(path, "it is a folder")
            if not self.is_input(real):
                return True
            if file.content and file.content() == real.read_bytes():
                return False
            raise _refusal(path, "the design is read from it")
        except FileNotFoundError:
            return True
        except OSError as problem:
            raise _refusal(path, str(problem.strerror)) from None

    def _writable_folder_of(self, path: Path) -> Path:
        real = require_allowed(path, self._allowed)
        nearest_existing = next(parent for parent in real.parents if os.path.lexists(parent))
        if not os.path.isdir(nearest_existing):
            raise _refusal(path, f"{nearest_existing} is not a folder")
        if not os.access(nearest_existing, os.W_OK | os.X_OK):
            raise _refusal(path, f"you may not write in {nearest_existing}")
        return real.parent


def _plan(folder: Path, files: Sequence[File], checker: _PathChecker) -> list[_PlannedFile]:
    planned: list[_PlannedFile] = []
    for file in files:
        path = folder / file.path
        real_folder, name = checker.locate(path)
        destination = real_folder / name
        if checker.needs_writing(file, path, destination):
            temporary = real_folder / f".linkwright-{os.getpid()}-{len(planned)}.tmp"
            planned.append(_PlannedFile(file, destination, temporary))
    return planned


def _file_identity(path: Path) -> object:
    """A key that is the same for every name of one file, also on a disk that ignores letter case. None if missing."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    if not status.st_ino:  # some file systems do not number their files
        return os.path.normcase(path)
    return status.st_dev, status.st_ino


def _check_for_windows(path: Path) -> None:
    for name in path.parts[1:]:
        stem = name.partition(".")[0].rstrip()
        if WINDOWS_DEVICES.fullmatch(stem) or _ILLEGAL_ON_WINDOWS.search(name):
            raise _refusal(path, f"Windows does not allow the name '{name}'")
    if len(str(path)) > MAX_WINDOWS_PATH:
        raise _refusal(path, f"Windows programs read no path of over {MAX_WINDOWS_PATH} characters", "Shorten it")
    try:
        os.rename(path, path)  # like replacing the file, this fails while another program has it open
    except PermissionError:
        raise _refusal(path, "it is locked", f"{_CLOSE_THE_VIEWER}, and export again") from None
    except OSError:
        pass


def _refusal(path: Path, reason: str, remedy: str = "Choose another name or folder") -> WriteError:
    """The error for a path that fails its check."""
    return WriteError(f"{path} cannot be written: {reason}. Nothing was written. {remedy}.")


def _failure(path: Path, problem: OSError, written: list[str]) -> WriteError:
    """The error for a path that passed its check, but could not be written after all."""
    state = "Nothing was written."
    if written:
        state = f"Already written: {', '.join(written)}."
    remedy = "Choose another folder, or free this one"
    if isinstance(problem, PermissionError):
        remedy = _CLOSE_THE_VIEWER
    return WriteError(f"{path} cannot be written: {problem.strerror or problem}. {state} {remedy}, and export again.")


def _missing_folders(folder: Path) -> list[Path]:
    """Those of the folder and its parents that do not exist, the outermost first."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    return missing[::-1]


def _clean_up(unfinished: list[_PlannedFile], created_folders: list[Path]) -> None:
    for entry in unfinished:
        with contextlib.suppress(OSError):
            entry.temporary.unlink()
    for folder in reversed(created_folders):
        _remove_if_empty(folder)


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def _remove_leftovers(folder: Path) -> None:
    """Remove the temporary files of an export that was killed."""
    for name in os.listdir(folder):
        temporary = _TEMPORARY_NAME.fullmatch(name)
        if not temporary:
            continue
        with contextlib.suppress(OSError):
            if _process_has_ended(int(temporary["pid"])) or _age(folder / name) > _MAX_TEMPORARY_AGE:
                os.unlink(folder / name)


def _age(path: Path) -> float:
    """The seconds since the file last changed."""
    return time.time() - os.lstat(path).st_mtime


def _process_has_ended(pid: int) -> bool:
    """False where that cannot be known."""
    if os.name != "posix":  # on Windows, `os.kill` would end the process
        return False
    try:
        os.kill(pid, 0)  # signal 0 only asks whether it exists
    except ProcessLookupError:
        return True
    return False
