"""Which files a description, a script or a part file names."""

import re
from collections.abc import Iterable
from pathlib import Path

from .access import require_readable

_TEXT_SUFFIXES = (
    *(".urdf", ".xacro", ".xml", ".mjcf", ".sdf", ".world", ".launch", ".srdf", ".usda"),
    *(".obj", ".mtl", ".assembly", ".yaml", ".py", ".txt"),
)
_CMAKE_FILE = "CMakeLists.txt"
_WORD = re.compile(r"[\w-]+", re.ASCII)
_MOST_BYTES = 2**26
_OBJ_HEAD_BYTES = 2**12  # an OBJ file names its materials first


def files_named_by(folder: Path, namers: Iterable[str], candidates: Iterable[str]) -> set[str]:
    """Those of the candidates that the namers name, or that a file which they name does. All are paths in `folder`."""
    unnamed = set(candidates)
    named: set[str] = set()
    to_read = list(namers)
    while to_read and unnamed:
        names = _names_in(folder / to_read.pop())
        found = {path for path in unnamed if path.rpartition("/")[2] in names}
        unnamed -= found
        named |= found
        to_read += found
    return named


def folders_installed_by(folder: Path, namers: Iterable[str]) -> set[str]:
    """The words of a CMakeLists.txt, if that is among the namers. Any of them may be a folder that it installs."""
    if _CMAKE_FILE not in namers:
        return set()
    return set(_WORD.findall(_text_of(folder / _CMAKE_FILE)))


def _names_in(path: Path) -> set[str]:
    text = _text_of(path)
    names = set(re.findall(r"[\w.-]+", text, re.ASCII))
    suffix = path.suffix.lower()
    if suffix == ".py":
        return names | {f"{module}.py" for module in _WORD.findall(text)}
    if suffix == ".assembly":
        return names | {f"{ref}.yaml" for ref in _WORD.findall(text)}
    return names


def _text_of(path: Path) -> str:
    """Empty for a file of a kind that names no others."""
    suffix = path.suffix.lower()
    if suffix not in _TEXT_SUFFIXES or not path.is_file():
        return ""
    require_readable(path)
    try:
        with path.open("rb") as file:
            content = file.read(_OBJ_HEAD_BYTES if suffix == ".obj" else _MOST_BYTES)
    except OSError:
        return ""
    return content.replace(b"\0", b"").decode("ascii", "replace")  # our names are ASCII, also in UTF-16
