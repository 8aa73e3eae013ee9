"""Hand MJCF files to MuJoCo from memory, since it is stricter about their names and encodings than people are.

It reads only UTF-8, knows a model only by the suffix .xml in lower case, and finds a file only as this disk spells it.
"""

import html
import os
import re
from pathlib import Path

from ...files.access import real_path
from ...files.text import beside, read_text
from ...model.errors import InputError

MAX_DEPTH = 32  # of files that include or attach the next

# It is replaced in the text, and not in a parsed tree, so that MuJoCo's errors keep their line numbers.
_FILE_REFERENCE = re.compile(
    r"""<!--.*?-->|(?P<start><(?P<tag>include|model)\s[^<>]*?\bfile\s*=\s*(?P<quote>["']))(?P<name>[^<]*?)(?P=quote)""",
    re.DOTALL,
)


class MemoryFiles:
    def __init__(self) -> None:
        self.contents: dict[str, bytes] = {}  # by the name that MuJoCo is given
        self._names: dict[tuple[Path, Path], str] = {}  # by the file, and the model that it is part of
        self._open_files: list[Path] = []  # each one includes or attaches the next

    def add_model(self, file: Path) -> str:
        """Returns the name to load it by. That is in the file's own folder, so that its assets are found."""
        return self._add(file, model=file)

    def _add(self, file: Path, model: Path) -> str:
        key = (real_path(file), real_path(model))
        if real_path(file) in self._open_files:  # MuJoCo crashes on a model that attaches itself
            raise InputError(f"{file} includes or attaches itself. Break this cycle.")
        if len(self._open_files) > MAX_DEPTH:
            raise InputError(f"{file} is included or attached over {MAX_DEPTH} files deep. Merge some of them.")
        if key not in self._names:
            self._open_files.append(real_path(file))
            text = _FILE_REFERENCE.sub(lambda reference: self._respelt(reference, file, model), read_text(file))
            self._open_files.pop()
            # MuJoCo may ignore the folder, so the number keeps it distinct. Given a relative name, it would look for
            # an included file's assets under that folder twice over.
            self._names[key] = f"{file.absolute()}.{len(self.contents)}.xml"
            self.contents[self._names[key]] = text.encode()
        return self._names[key]

    def _respelt(self, reference: re.Match[str], holder: Path, model: Path) -> str:
        if not reference["name"]:  # a comment
            return reference[0]
        for origin in (model, holder):  # in the order in which MuJoCo looks
            file = beside(origin, reference["name"])
            if os.path.isfile(file):
                name = self._add(file, model=file if reference["tag"] == "model" else model)
                return reference["start"] + html.escape(name) + reference["quote"]
        return reference[0]  # for MuJoCo to find, or to report
