"""Find users' files and read them as bytes or text, on whichever system they were saved."""

import glob
import math
import os
import stat
import unicodedata
from pathlib import Path

from ..model.errors import InputError, suggest
from ..model.findings import at
from .access import require_readable

MAX_TEXT_MB = 64
MAX_FILE_MB = 2048
GIT_LFS_POINTER = b"version https://git-lfs"  # how a file starts that a clone has not fetched
_BYTES_PER_MB = 2**20


def read_bytes(path: Path, where: str = "", max_mb: float = MAX_FILE_MB) -> bytes:
    """The content of a file. `where` is the place that names the file, for messages."""
    try:
        require_readable(path, where)
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
            raise InputError(at(where, f"{path} is a folder or a device. Name a file."))
        if status.st_size > max_mb * _BYTES_PER_MB:
            raise InputError(at(where, f"{path} is larger than {max_mb} MB. Is it the right file?"))
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError(at(where, f"There is no file {path}.{_hint_for_missing(path)}")) from None
    except (OSError, ValueError) as problem:
        reason = getattr(problem, "strerror", None) or problem
        raise InputError(at(where, f"{path} cannot be read: {reason}.")) from None


def mixed_encoding_hint(name: str) -> str:
    """For a file that is not found: a sentence that starts with a space, if its name looks misread."""
    if "Ã" in name:  # how most accents in UTF-8 look when they are read as Latin-1
        return " The file that names it may mix UTF-8 and Latin-1. Save that one as UTF-8."
    if "\N{REPLACEMENT CHARACTER}" in name:  # how an accent in any other encoding looks when it is read as UTF-8
        return " The file that names it is not in UTF-8. Save that one as UTF-8."
    return ""


def _hint_for_missing(path: Path) -> str:
    same_suffix = path.parent.glob(f"*{glob.escape(path.suffix)}")
    names = [other.name for other in same_suffix]
    return mixed_encoding_hint(str(path)) or suggest(path.name, names) or " Check its name and folder."


def read_text(path: Path, where: str = "") -> str:
    """The text of a file in UTF-8, UTF-16 or Windows' Latin-1. Every line ends with a plain newline."""
    import charset_normalizer  # slow to import, and a scene may name no text file

    data = read_bytes(path, where, MAX_TEXT_MB)
    # The first encoding that decodes the whole file must win. The library would rather choose the one that reads
    # most like prose, and so misread code and numbers; a sample of one character leaves it nothing to judge.
    decoded = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if decoded is None:
        raise InputError(f"{path} is not a text file, or is damaged or cut short. Save it as UTF-8.")
    text = str(decoded)
    if "\0" in text:
        raise InputError(f"{path} is not a text file. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def beside(file: Path, name: str) -> Path:
    """The path that `file` means by `name`, which may have been typed on Windows."""
    return as_found(file.parent / name.replace("\\", "/"))


def as_found(path: Path) -> Path:
    """The path as this disk spells it, ignoring letter case as Windows and macOS do.

    It is returned unchanged unless exactly one file fits.
    """
    existing = path
    missing_names: list[str] = []
    while not os.path.lexists(existing) and existing.parent != existing:
        missing_names.insert(0, existing.name)
        existing = existing.parent

    for name in missing_names:
        matches = _entries_like(existing, name)
        if len(matches) != 1:
            return path
        existing = existing / matches[0]
    return existing


def _entries_like(folder: Path, name: str) -> list[str]:
    try:
        entries = os.listdir(folder)
    except (OSError, ValueError):
        return []
    wanted = _comparable(name)
    return [entry for entry in entries if _comparable(entry) == wanted]


def _comparable(name: str) -> str:
    """The name without letter case, and with each accent apart from its letter, as macOS stores it."""
    return unicodedata.normalize("NFD", name).casefold()
