"""Find the files that a robot description names, with no ROS environment."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from ...files.access import may_read, real_path, require_readable
from ...files.text import as_found, beside, read_text
from ...model.errors import InputError

_IN_PACKAGE = re.compile(r"(?:(?:package|model):/+([^/]+)|(?:file://)?\$\(find ([^)\s]+)\))/*(.*)", re.IGNORECASE)
NEAR_LEVELS = 4  # how many folders above the file are searched for a package beside its own


class Packages:
    def __init__(self, file: Path, stated: Mapping[str, Path], names: Iterable[str] = ()) -> None:
        """`names` are all the files that the description names."""
        self.file, self.stated = file, stated
        self.named = sorted({match[1] or match[2] for match in map(_IN_PACKAGE.fullmatch, names) if match})
        self.guessed: dict[str, Path] = {}  # for each package that is not found, a file that was taken as its own
        self.above = [folder for folder in Path(os.path.abspath(file)).parents if may_read(folder)]
        self.folder = cache(self._folder)
        for name, folder in stated.items():
            require_readable(folder)
            if not folder.is_dir():
                raise InputError(f"The package '{name}' is said to be in {folder}, which is no folder. Check the path.")

    def locate(self, name: str, where: str) -> Path | None:
        """The file that a name or URL means; None if there is none."""
        name = name.strip().replace("\\", "/")
        if match := _IN_PACKAGE.fullmatch(name):
            package, rest = match[1] or match[2], match[3]
            found = self.folder(package, where)
            # A download often renames the package's own folder.
            tried = [found / rest] if found else [folder / rest for folder in self._unclaimed(where)]
        else:
            rest = re.sub(r"(?i)^file://(/(?=[a-z]:))?", "", name)
            tried = [beside(self.file, rest), *(folder / rest for folder in self.above[1:2])]
        for path in tried[:1]:
            require_readable(path, where)
        spellings = (as_found(each) for path in tried for each in (path, Path(unquote(str(path)))) if may_read(each))
        located = next((path for path in spellings if os.path.isfile(path)), None)
        if located and match and not found:
            self.guessed.setdefault(package, located)
        return located

    def _unclaimed(self, where: str) -> list[Path]:
        others = {real_path(folder) for package in self.named if (folder := self.folder(package, where))}
        return [each for each in self.above[:NEAR_LEVELS] if real_path(each) not in others and not _declared_name(each)]

    def _folder(self, package: str, where: str) -> Path | None:
        if package in self.stated:
            return self.stated[package]
        for folders in self._candidates(package):
            found = sorted({real_path(folder) for folder in folders if may_read(folder) and os.path.isdir(folder)})
            if len(found) > 1:
                raise InputError(
                    f"{where}: The package '{package}' is both {found[0]} and {found[1]}. "
                    f"Choose with --package {package}=DIR."
                )
            if found:
                return found[0]
        return None

    def _candidates(self, package: str) -> Iterator[list[Path]]:
        """In groups, the likeliest first."""
        for folder in self.above:
            if folder.name == package or _declared_name(folder) == package:
                yield [folder]
        for folder in self.above[:NEAR_LEVELS]:
            yield [folder / package]
            if len(folder.parts) > 2:  # not the whole disk
                yield [*folder.glob(f"src/{glob.escape(package)}")] or [*folder.glob(f"*/{glob.escape(package)}")]
                yield [file.parent for file in folder.glob("*/package.xml") if _declared_name(file.parent) == package]
        for variable, under in (("AMENT_PREFIX_PATH", "share"), ("ROS_PACKAGE_PATH", "")):
            for prefix in filter(None, os.environ.get(variable, "").split(os.pathsep)):
                yield [Path(prefix, under, package)]


def _declared_name(folder: Path) -> str | None:
    try:
        name = re.search(r"<name>\s*(\S+?)\s*</name>", read_text(folder / "package.xml"))
    except InputError:
        return None
    return name[1] if name else None
