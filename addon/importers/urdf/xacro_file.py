"""Expand a xacro file into URDF, with the `xacro` package and no ROS."""

import re
from pathlib import Path
from typing import Any
from unittest import mock
from xml.dom import minidom

from lxml import etree

from ...files.access import is_confined, real_path
from ...files.text import as_found, read_text
from ...files.xml_reading import Element, parse_xml
from ...model.errors import ForbiddenError, InputError, LinkwrightError, require_module
from ...model.options import Options
from .packages import Packages


def expand_xacro(path: Path, options: Options) -> tuple[Element, set[Path]]:
    """The robot, and the files that it was made from."""
    if is_confined():
        raise ForbiddenError(
            f"{path} is xacro, which runs expressions, so it is not read here. Convert it to URDF first."
        )
    xacro = require_module("xacro", f"Reading {path.name}")
    lookups = require_module("xacro.substitution_args", f"Reading {path.name}", "xacro")
    packages, read = Packages(path, options.package_folders), set[Path]()

    def find(package: str) -> str:
        if (folder := packages.folder(package, str(xacro.filestack[-1]))) is None:
            raise InputError(f"The package '{package}' is not found. Name its folder with --package {package}=DIR.")
        return folder.absolute().as_posix()

    def parse(_: None, name: str) -> Any:
        file = as_found(Path(name.replace("\\", "/")))
        if [real_path(each) for each in xacro.filestack if each].count(real_path(file)) > 2:
            raise InputError(f"{file.name} includes itself. Break this cycle.")
        read.add(real_path(file))
        return minidom.parseString(etree.tostring(parse_xml(read_text(file), file)))

    try:
        with (
            mock.patch.object(lookups, "_eval_find", find),
            mock.patch.dict(lookups._eval_dict, find=find),
            mock.patch.object(xacro, "parse", parse),
        ):
            arguments = dict(re.split(":?=", argument, maxsplit=1) for argument in options.xacro_args)
            text = xacro.process_file(str(path.absolute()), mappings=arguments).documentElement.toxml()
    except Exception as problem:  # an expression can raise anything
        cause: Any = problem
        while getattr(cause, "exc", None):
            cause = cause.exc
        is_ours = isinstance(cause, LinkwrightError)
        reason = " ".join(str(cause if is_ours else problem).split()).rstrip(".")
        remedy = "" if is_ours else " Mend it, or pass --xacro-arg NAME=VALUE."
        raise InputError(f"{[path, *xacro.filestack][-1]}: xacro cannot expand this: {reason}.{remedy}") from None
    robot = parse_xml(text, path)
    for element in robot.iter():
        element.sourceline = 0  # those of the expanded text would mislead
    return robot, read
