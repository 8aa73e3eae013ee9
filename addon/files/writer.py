"""The one place that writes files. It checks each path first, and replaces each file whole."""

import contextlib
import os
import re
import stat
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..model.errors import InputError, WriteError
from ..model.names import WINDOWS_DEVICES
from .access import real_path
from .locking import locked
from .output import File

ON_WINDOWS = os.name == "nt"
MAX_WINDOWS_PATH = 259  # characters
_ILLEGAL_ON_WINDOWS = re.compile(r'[<>:"|?*]|[. ]$')
_TEMPORARY_NAME = re.compile(r"\.linkwright-\d+-\d+\.tmp@?")  # Blender adds the @ while it saves
_CLOSE_THE_VIEWER = "If a viewer has it open, close that"


class _Folder(NamedTuple):
    real: Path
    nearest_existing: Path  # itself, or a parent


class _Destination(NamedTuple):
    real: Path  # through any symbolic link
    folder: _Folder
    is_new: bool  # nothing has its name yet


class _StagedFile(NamedTuple):
    path: str
    destination: _Destination
    temporary: Path  # on the same disk


class FolderWriter:
    """Files are first staged under temporary names, so a full disk leaves the old ones whole. `commit` moves them in.

    If there are `allowed` folders, every file must be inside one. `inputs` are never overwritten or removed.
    """

    def __init__(self, folder: Path, allowed: Sequence[Path] = (), inputs: Collection[Path] = ()) -> None:
        self.folder = folder
        self._allowed = allowed
        self._input_identities = {_file_identity(path) for path in inputs} - {None}
        self._folders: dict[str, _Folder] = {}  # each is checked only once
        self._staged: list[_StagedFile] = []
        self._temporary_count = 0
        self._written: list[str] = []

    @contextlib.contextmanager
    def writing(self, first_path: str) -> Iterator[None]:
        """Hold the folder. `first_path` is checked before the folder is made. What is not committed is discarded."""
        self._destination(first_path)
        self._folders.clear()
        new_folders = [path for path in (self.folder, *self.folder.parents) if not path.exists()]
        try:
            with self._reporting(self.folder), locked(self.folder):
                try:
                    yield
                finally:
                    self.discard()
        finally:
            for folder in new_folders:
                _remove_if_empty(folder)

    def refuse_if_input(self, path: str) -> None:
        if self._is_input(path):
            raise _refusal(self.folder / path, "the design is read from it")

    def stage(self, file: File) -> None:
        destination = self._destination(file.path)
        if not destination.is_new:
            self.refuse_if_input(file.path)
        staged = _StagedFile(file.path, destination, self._temporary_in(destination.folder.nearest_existing))
        self._staged.append(staged)
        try:
            file.write(staged.temporary)
        except OSError as problem:
            raise self._failure(destination.real, problem) from None

    def discard(self) -> None:
        for staged in self._staged:
            with contextlib.suppress(OSError):
                staged.temporary.unlink()
        self._staged.clear()

    def commit(self, last: str = "") -> None:
        """Move the staged files into place in the order in which they were staged, but for the `last` one."""
        self._staged.sort(key=lambda staged: staged.path == last)
        for folder in dict.fromkeys(staged.destination.folder.real for staged in self._staged):
            with self._reporting(folder):
                folder.mkdir(parents=True, exist_ok=True)
        for staged in self._staged:
            try:
                os.replace(staged.temporary, staged.destination.real)
            except OSError as problem:
                raise self._failure(staged.destination.real, problem) from None
            self._written.append(staged.path)
        self._staged.clear()

    def write_now(self, name: str, content: bytes) -> None:
        """Replace a file of Linkwright's own in the folder itself, before anything is committed."""
        temporary = self._temporary_in(self.folder)
        try:
            temporary.write_bytes(content)
            os.replace(temporary, self.folder / name)
        finally:
            temporary.unlink(missing_ok=True)

    def remove(self, path: str) -> None:
        """Remove a file if it is there, and the folders that this leaves empty."""
        file = self.folder / path
        require_allowed(file, self._allowed)
        try:
            if not self._is_input(path):
                file.unlink(missing_ok=True)
        except OSError as problem:
            message = f"The export is written, but the old {file} stays: {problem.strerror}. Delete it."
            raise WriteError(message) from None
        for parent in Path(path).parents[:-1]:  # the last is the folder itself
            _remove_if_empty(self.folder / parent)

    def remove_leftovers(self, paths: Iterable[str]) -> None:
        """Remove the temporary files of a killed export, from the folders of these paths and those above them."""
        folders = {Path()}
        for folder in {os.path.dirname(path) for path in paths}:
            folders |= {Path(folder), *Path(folder).parents}
        for relative in folders:
            with contextlib.suppress(OSError, InputError):
                real = require_allowed(self.folder / relative, self._allowed)
                for name in filter(_TEMPORARY_NAME.fullmatch, os.listdir(real)):
                    os.unlink(real / name)

    def _is_input(self, path: str) -> bool:
        return _file_identity(self.folder / path) in self._input_identities

    def _temporary_in(self, folder: Path) -> Path:
        self._temporary_count += 1
        return folder / f".linkwright-{os.getpid()}-{self._temporary_count}.tmp"

    def _destination(self, relative: str) -> _Destination:
        """The file that writing to a path would change. Raises if it cannot be written."""
        path = self.folder / relative
        is_new = _is_unused(path)
        is_link = not is_new and os.path.islink(path)
        folder_name, name = os.path.split(real_path(path) if is_link else path)
        if folder_name not in self._folders:
            self._folders[folder_name] = self._writable_folder_of(path)
        folder = self._folders[folder_name]
        real = path if not is_link and folder_name == str(folder.real) else folder.real / name
        if ON_WINDOWS:
            _check_for_windows(real)
        if not is_new:
            _require_replaceable(path, real)
        return _Destination(real, folder, is_new)

    def _writable_folder_of(self, path: Path) -> _Folder:
        real = require_allowed(path, self._allowed)
        nearest_existing = next(parent for parent in real.parents if os.path.lexists(parent))
        if not os.path.isdir(nearest_existing):
            raise _refusal(path, f"{nearest_existing} is not a folder")
        if not os.access(nearest_existing, os.W_OK | os.X_OK):
            raise _refusal(path, f"you may not write in {nearest_existing}")
        return _Folder(real.parent, nearest_existing)

    @contextlib.contextmanager
    def _reporting(self, path: Path) -> Iterator[None]:
        try:
            yield
        except OSError as problem:
            raise self._failure(path, problem) from None

    def _failure(self, path: Path, problem: OSError) -> WriteError:
        """The error for a path that passed its check, but could not be written after all."""
        state = "Nothing was written."
        if self._written:
            state = f"Already written: {', '.join(self._written)}."
        remedy = "Choose another folder, or free this one"
        if isinstance(problem, PermissionError):
            remedy = _CLOSE_THE_VIEWER
        reason = problem.strerror or problem
        return WriteError(f"{path} cannot be written: {reason}. {state} {remedy}, and export again.")


def write_files(folder: Path, files: Sequence[File], allowed: Sequence[Path] = ()) -> None:
    """Write files that the user has named, or that go in a scratch folder. An export goes through ownership.py."""
    writer = FolderWriter(folder, allowed)
    with writer.writing(files[-1].path):
        writer.remove_leftovers(file.path for file in files)
        for file in files:
            writer.stage(file)
        writer.commit()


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


def _is_unused(path: Path) -> bool:
    """Whether it is certain that nothing has this name, not even a broken link."""
    try:
        os.lstat(path)
    except OSError as problem:
        return isinstance(problem, FileNotFoundError)
    return False


def _require_replaceable(path: Path, real: Path) -> None:
    try:
        if stat.S_ISDIR(os.stat(real).st_mode):
            raise _refusal(path, "it is a folder")
    except FileNotFoundError:
        pass
    except OSError as problem:
        raise _refusal(path, str(problem.strerror)) from None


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


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()
