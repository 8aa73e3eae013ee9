"""Hand MJCF files to MuJoCo from memory, since it is stricter about their names than people are.

It knows a model only by the suffix .xml in lower case, and finds an include only as this disk spells it.
"""

import os
import re
from pathlib import Path

from ...files.access import real_path
from ...files.text import beside, read_text

# It is replaced in the text, and not in a parsed tree, so that MuJoCo's errors keep their line numbers.
_FILE_REFERENCE = re.compile(
    r"""<!--.*?-->|(?P<start><(?P<tag>include|model)\s[^<>]*?\bfile\s*=\s*(?P<quote>["']))(?P<name>[^<]*?)(?P=quote)""",
    re.DOTALL,
)


class MemoryFiles:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}  # by the name that MuJoCo is given
        self._open_files: list[Path] = []  # each one attaches the next

    def add_model(self, file: Path) -> str:
        """Returns the name to load it by. That is in the file's own folder, so that its assets are found."""
        self._open_files.append(real_path(file))
        text = _FILE_REFERENCE.sub(lambda reference: self._respelt(reference, file), read_text(file))
        self._open_files.pop()
        name = f"{file}.{len(self.contents)}.xml"  # MuJoCo may ignore the folder, so the number keeps it distinct
        self.contents[name] = text.encode()
        return name

    def _respelt(self, reference: re.Match[str], holder: Path) -> str:
        if not reference["name"]:  # a comment
            return reference[0]
        file = beside(holder, reference["name"])
        if not os.path.isfile(file) or real_path(file) in self._open_files:
            return reference[0]  # for MuJoCo to find, or to report

        if reference["tag"] == "model" and file.suffix != ".xml":
            file = Path(self.add_model(file))
        if file == holder.parent / reference["name"]:
            return reference[0]
        return reference["start"] + os.path.relpath(file, holder.parent) + reference["quote"]
