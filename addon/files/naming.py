"""Which files a description, a script or a part file names."""

import re
from collections.abc import Iterable
from pathlib import Path

from .access import require_readable

_TEXT_SUFFIXES = (
    *(".urdf", ".xacro", ".xml", ".mjcf", ".sdf", ".world", ".launch", ".srdf", ".usda"),
    *(".obj", ".mtl", ".assembly", ".yaml", ".py", ".txt"),
)
_MOST_BYTES = 2**26
_OBJ_HEAD_BYTES = 2**12  # an OBJ file names its materials first


def files_named_by(folder: Path, namers: Iterable[str], candidates: Iterable[str]) -> set[str]:
    """Those of the candidates that the namers name, or that a file which they name does. All are paths in `folder`."""
    unnamed = set(candidates)
    named: set[str] = set()
    to_read = list(namers)
    while to_read and unnamed:
        names = _names_in(folder / to_read.pop())
        found = {path for path in unnamed if _ways_to_name(path) & names} if names else set()
        unnamed -= found
        named |= found
        to_read += found
    return named


def _ways_to_name(path: str) -> set[str]:
    """By its own name, or by that of its top folder."""
    parts = path.split("/")
    return {parts[-1], f"{parts[0]}/"}


def _names_in(path: Path) -> set[str]:
    suffix = path.suffix.lower()
    if suffix not in _TEXT_SUFFIXES or not path.is_file():
        return set()
    require_readable(path)
    try:
        with path.open("rb") as file:
            content = file.read(_OBJ_HEAD_BYTES if suffix == ".obj" else _MOST_BYTES)
    except OSError:
        return set()
    text = content.replace(b"\0", b"").decode("ascii", "replace")  # our names are ASCII, also in UTF-16
    names = set(re.findall(r"[\w.-]+", text, re.ASCII))

    words = set()
    if suffix in (".py", ".assembly") or path.name == "CMakeLists.txt":
        words = set(re.findall(r"[\w-]+", text, re.ASCII))
    if suffix == ".py":
        return names | {f"{module}.py" for module in words}
    if suffix == ".assembly":
        return names | {f"{ref}.yaml" for ref in words}
    return names | {f"{installed_folder}/" for installed_folder in words}
