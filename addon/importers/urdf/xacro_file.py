"""Expand a xacro file into URDF, with the `xacro` package and no ROS."""

import io
import re
from pathlib import Path
from typing import Any

from lxml import etree

from ...files.access import is_confined, real_path
from ...files.text import as_found, read_text
from ...files.xml_reading import Element, parse_xml
from ...model.errors import ForbiddenError, InputError, LinkwrightError, require_module
from ...model.options import Options
from .packages import Packages

MAX_ELEMENTS = 50_000  # with those of each call of a macro
MAX_VALUE_CHARACTERS = 1_000_000

_MOST_TIMES_OPEN = 2  # a file that is open more often at once counts as including itself without end
_EXPRESSION = re.compile(r"\$\{|\$\((?!find )")  # the URDF reader resolves $(find) itself


def refuse_unexpanded_xacro(robot: Element, path: Path) -> None:
    """Some xacro is published as .urdf. Only the suffix .xacro says that the user trusts a file to run expressions."""
    has_xacro_tags = bool(robot.xpath("//*[starts-with(name(), 'xacro:')]"))
    if not (has_xacro_tags or "xacro" in robot.nsmap):
        return  # in plain URDF, ${...} is text
    remedy = f"Copy it to {path.name}.xacro and import that, if you trust it: xacro runs expressions."
    for value in robot.xpath("link//@* | joint//@* | material//@*"):
        if _EXPRESSION.search(value):
            where = f"{path}:{value.getparent().sourceline}"
            raise InputError(f"{where}: '{value}' is xacro, which is expanded only in a .xacro file. {remedy}")
    if has_xacro_tags and robot.find("link") is None:
        raise InputError(f"{path}: Its links are in xacro, which is expanded only in a .xacro file. {remedy}")


def expand_xacro(path: Path, options: Options, packages: Packages) -> tuple[Element, set[Path]]:
    """The robot, and the files that it was made from."""
    from unittest import mock

    if is_confined():
        raise ForbiddenError(
            f"{path} is xacro, which runs expressions, so it is not read here. Convert it to URDF first."
        )
    xacro = require_module("xacro", f"Reading {path.name}")
    substitutions = require_module("xacro.substitution_args", f"Reading {path.name}", "xacro")
    files = _XacroFiles(xacro, packages)
    limits = _Limits(xacro)
    try:
        # xacro has no hooks for finding packages, reading files or limiting its work, so its functions are replaced.
        with (
            mock.patch.object(substitutions, "_eval_find", files.find_package),
            mock.patch.dict(substitutions._eval_dict, find=files.find_package),
            mock.patch.object(xacro, "parse", files.parse),
            mock.patch.object(xacro, "abs_filename_spec", files.locate),
            mock.patch.object(xacro, "open", files.open_yaml, create=True),
            mock.patch.object(xacro, "handle_macro_call", limits.expand_element),
            mock.patch.object(xacro, "eval_text", limits.expand_text),
        ):
            arguments = dict(re.split(":?=", argument, maxsplit=1) for argument in options.xacro_args)
            document = xacro.process_file(str(path.absolute()), mappings=arguments)
            text = document.documentElement.toxml()
    except Exception as problem:  # an expression can raise anything
        failed_file = xacro.filestack[-1] if xacro.filestack else path
        raise InputError(f"{failed_file}: xacro cannot expand this: {_explain(problem)}") from None

    robot = parse_xml(text, path)
    for element in robot.iter():
        element.sourceline = 0  # the lines of the expanded text would mislead
    return robot, files.read_paths


class _XacroFiles:
    """Finds packages and reads files on xacro's behalf."""

    def __init__(self, xacro: Any, packages: Packages) -> None:
        self.read_paths: set[Path] = set()
        self._xacro = xacro
        self._packages = packages
        self._absolute_name = xacro.abs_filename_spec

    def find_package(self, package: str) -> str:
        """The value of $(find package)."""
        current_file = str(self._xacro.filestack[-1])
        folder = self._packages.find_folder(package, current_file)
        if folder is None:
            raise InputError(f"The package '{package}' is not found. Name its folder with --package {package}=DIR.")
        return folder.absolute().as_posix()

    def locate(self, filename: str) -> str:
        """The path of a file that is included, or loaded as YAML."""
        path: str = self._absolute_name(filename)
        if as_found(Path(path)).exists():
            return path
        source = self._packages.before_installing(Path(path), str(self._xacro.filestack[-1]))
        return str(source or path)

    def parse(self, _stream: None, filename: str) -> Any:
        from xml.dom import minidom

        file = _as_typed_anywhere(filename)
        open_files = [real_path(name) for name in self._xacro.filestack if name]
        if open_files.count(real_path(file)) > _MOST_TIMES_OPEN:
            raise InputError(f"{file.name} includes itself. Break this cycle.")
        self.read_paths.add(real_path(file))
        root = parse_xml(read_text(file), file)
        return minidom.parseString(etree.tostring(root))

    def open_yaml(self, filename: str) -> io.StringIO:
        """For load_yaml, which would read in this system's own encoding."""
        file = _as_typed_anywhere(filename)
        self.read_paths.add(real_path(file))
        stream = io.StringIO(read_text(file))
        stream.name = str(file)  # for PyYAML's messages
        return stream


def _as_typed_anywhere(filename: str) -> Path:
    return as_found(Path(filename.replace("\\", "/")))


class _Limits:
    """A few macros or properties that each use the next many times would expand for hours."""

    def __init__(self, xacro: Any) -> None:
        self._element_count = 0
        self._handle_macro_call = xacro.handle_macro_call  # xacro tries it on every element but its own statements
        self._eval_text = xacro.eval_text

    def expand_element(self, *arguments: Any) -> Any:
        self._element_count += 1
        if self._element_count > MAX_ELEMENTS:
            raise InputError(f"It expands to over {MAX_ELEMENTS:,} elements. Call its macros less often.")
        return self._handle_macro_call(*arguments)

    def expand_text(self, text: str, symbols: Any) -> Any:
        value = self._eval_text(text, symbols)
        if isinstance(value, str) and len(value) > MAX_VALUE_CHARACTERS:
            raise InputError(f"A value expands to over {MAX_VALUE_CHARACTERS:,} characters. Shorten it.")
        return value


def _explain(problem: Exception) -> str:
    """What went wrong, and the remedy."""
    cause: Any = problem
    while getattr(cause, "exc", None):  # xacro wraps an error in its own, perhaps several times
        cause = cause.exc
    if isinstance(cause, LinkwrightError):
        return _as_sentence(cause)
    if isinstance(cause, RecursionError):
        return "It nests too deep, as when a macro calls itself without end. Give that an end with xacro:if."
    return f"{_as_sentence(problem)} Mend it, or pass --xacro-arg NAME=VALUE."


def _as_sentence(problem: Exception) -> str:
    one_line = " ".join(str(problem).split())
    return one_line.rstrip(".") + "."
