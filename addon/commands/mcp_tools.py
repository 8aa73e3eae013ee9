"""The tools of the MCP server. Their arguments for the fields of Options are generated from the declarations."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..drive import drive
from ..export import check, export
from ..files.access import real_path
from ..model.errors import InputError
from ..model.fields import NUMBER, POSITIVE, VECTOR, Choice, Field, Named, Record, Text, Values
from ..model.names import legal_file_name
from ..model.options import Options, options_for
from ..pipeline.loading import ProgramText, Source
from ..pipeline.report import Report
from ..pipeline.targets import DEFAULT_TARGET, TARGETS, TARGETS_BY_SUFFIX
from . import catalogue
from .arguments import COMMANDS

_GIVE_DESIGN = "Give the text of a `program` (and a `name` for the robot), or the path of an `input` file."
_FORMAT = Choice(tuple(TARGETS))


@dataclass(frozen=True)
class Tool:
    purpose: str
    arguments: Record
    run: Callable[[Values, Options], Report]  # the options are the server's, with those of the call applied
    writes: bool = False


def _design_arguments(command: str) -> dict[str, Field]:
    """The arguments that give a design, and the options of the command of that name."""
    arguments: dict[str, Field] = {"program": Text(), "name": Text(), "input": Text()}
    for name, option in options_for(*COMMANDS[command].stages).items():
        if option.in_mcp:
            arguments[name] = option.type
    return arguments


def _source(values: Values, options: Options) -> Source:
    if values.one_of("program", "input") is None:
        raise InputError(_GIVE_DESIGN)
    if "input" in values:
        return Path(values["input"])
    name = values.get("name") or Path(values.get("path", "robot")).stem
    return ProgramText(values["program"], _program_folder(options) / f"{legal_file_name(name)}.assembly")


def _program_folder(options: Options) -> Path:
    """What the paths in a program's text are relative to: the working folder, if the server may read it."""
    working_folder = Path.cwd()
    for allowed in options.allow_paths:
        if working_folder.is_relative_to(real_path(allowed)):
            return working_folder
    return options.allow_paths[0]


def _list_parts(values: Values, options: Options) -> Report:
    return catalogue.list_parts(options.libraries, values.get("kind"))


def _describe_part(values: Values, options: Options) -> Report:
    return catalogue.describe_part(options.libraries, values["ref"], values.get("parameters"))


def _list_chassis_types(values: Values, options: Options) -> Report:
    return catalogue.list_chassis_types()


def _describe_chassis_type(values: Values, options: Options) -> Report:
    return catalogue.describe_chassis_type(options.libraries, values["type"])


def _check(values: Values, options: Options) -> Report:
    return check(_source(values, options), values.get("format", DEFAULT_TARGET), options)


def _export(values: Values, options: Options) -> Report:
    path = Path(values["path"])
    target = values.get("format")
    if target and path.suffix.lower() not in TARGETS_BY_SUFFIX:
        path = Path(f"{path}{TARGETS[target].suffix}")
    return export(_source(values, options), path, target, options)


def _drive(values: Values, options: Options) -> Report:
    return drive(_source(values, options), values.get("twist"), values.get("seconds"), None, options)


TOOLS = {
    "list_parts": Tool(
        "The library's parts with their figures, all or those of one kind.",
        Record({"kind": Text()}),
        _list_parts,
    ),
    "describe_part": Tool(
        "One part's figures, size and connectors, at the size that its `parameters` give it if it has any.",
        Record({"parameters": Named(NUMBER)}, required={"ref": Text()}),
        _describe_part,
    ),
    "list_chassis_types": Tool(
        "The drive types, with their mounts and how they move.",
        Record(),
        _list_chassis_types,
    ),
    "describe_chassis_type": Tool(
        "One drive type, the chassis parts of that type, and a whole example program.",
        Record(required={"type": Text()}),
        _describe_chassis_type,
    ),
    "check": Tool(
        f"The findings and figures of a design, for a `format` ({DEFAULT_TARGET} by default). Writes nothing. "
        f"{_GIVE_DESIGN}",
        Record({**_design_arguments("check"), "format": _FORMAT}),
        _check,
    ),
    "export": Tool(
        f"Write the whole robot to `path`, whose suffix picks the format unless `format` does. {_GIVE_DESIGN}",
        Record({**_design_arguments("export"), "format": _FORMAT}, required={"path": Text()}),
        _export,
        writes=True,
    ),
    "drive": Tool(
        f"Run the design's task in MuJoCo, or hold a `twist` (vx, vy, wz) for some `seconds`. {_GIVE_DESIGN}",
        Record({**_design_arguments("drive"), "twist": VECTOR, "seconds": POSITIVE}),
        _drive,
    ),
}
