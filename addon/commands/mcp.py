"""`linkwright mcp`: the Model Context Protocol server, over stdio."""

import contextlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ..drive import drive
from ..export import SUFFIXES, check, export
from ..files.access import confined_to, real_path
from ..model.errors import InputError, LinkwrightError, RefusedError, require_module, suggest
from ..model.fields import POSITIVE, VECTOR, Choice, Field, Flag, Number, Record, Several, Text, Values, plain_node
from ..model.names import legal_file_name
from ..model.options import BASES, MESH_FORMATS, ROS_DISTROS, Options
from ..model.part import COLLISION_MODES
from ..native.library import SHIPPED
from ..pipeline.loading import ProgramText, Source
from ..pipeline.report import Report
from .catalogue import describe_chassis_type, describe_part, list_chassis_types, list_parts

INSTRUCTIONS = """\
Linkwright checks robots and exports them to URDF, MJCF, SDF and ROS 2. Write a robot as a program, one statement a \
line: Kind name(key = value, ...). describe_chassis_type gives a whole example to start from. A part is glued with \
on = @host.connector. Free-form parts are Component name(ref = "..." or mesh = "file.stl", pos = (x, y, z)), joined by \
Revolute or Slider name(a = @part, b = @part, pos = ..., limits = (low, high)). Include name(file = "arm.urdf", \
on = @chassis.top) mounts a robot file. Units are SI; +X is forward and +Z up. Call check, mend each finding as its \
message says, then export or drive."""

_DESIGN: dict[str, Field] = {
    "program": Text(), "name": Text(), "input": Text(), "packages": Several(Text()), "base": Choice(BASES),
    "chassis": Text(), "wheels": Several(Text()), "casters": Several(Text()), "ignore_up_axis": Flag(),
}  # fmt: skip
_OUTPUT: dict[str, Field] = {
    "format": Choice(tuple(SUFFIXES)), "mesh_prefix": Text(), "effort": POSITIVE, "velocity": POSITIVE,
    "collision": Choice(COLLISION_MODES), "mesh_format": Choice(MESH_FORMATS), "merge_fixed": Flag(),
    "max_triangles": Number(least=12, whole=True), "ros_distro": Choice(ROS_DISTROS), "hardware_plugin": Text(),
    "hardware_params": Several(Text()),
}  # fmt: skip
_GIVE_DESIGN = "Give the text of a `program` (and a `name` for the robot), or the path of an `input` file."


def _source(values: Values, options: Options) -> Source:
    if values.one_of("program", "input") is None:
        raise InputError(_GIVE_DESIGN)
    if "input" in values:
        return Path(values["input"])
    name = legal_file_name(values.get("name") or Path(values.get("path", "robot")).stem)
    folder = (
        Path.cwd()
        if any(Path.cwd().is_relative_to(real_path(each)) for each in options.allow_paths)
        else options.allow_paths[0]
    )
    return ProgramText(values["program"], folder / f"{name}.assembly")


def _export(values: Values, options: Options) -> Report:
    path, target = Path(values["path"]), values.get("format")
    if target and path.suffix.lower() not in filter(None, SUFFIXES.values()):
        path = Path(f"{path}{SUFFIXES[target]}")
    return export(_source(values, options), path, target, options)


def _drive(values: Values, options: Options) -> Report:
    return drive(_source(values, options), values.get("twist"), values.get("seconds"), None, options)


@dataclass(frozen=True)
class _Tool:
    purpose: str
    arguments: Record
    run: Callable[[Values, Options], Report]
    writes: bool = False


_TOOLS = {
    "list_parts": _Tool(
        "The library's parts with their figures, all or those of one kind.",
        Record({"kind": Text()}),
        lambda values, options: list_parts(options.libraries, values.get("kind")),
    ),
    "describe_part": _Tool(
        "One part's figures, size and connectors.",
        Record(required={"ref": Text()}),
        lambda values, options: describe_part(options.libraries, values["ref"]),
    ),
    "list_chassis_types": _Tool(
        "The drive types, with their mounts and how they move.", Record(), lambda values, options: list_chassis_types()
    ),
    "describe_chassis_type": _Tool(
        "One drive type, the chassis parts of that type, and a whole example program.",
        Record(required={"type": Text()}),
        lambda values, options: describe_chassis_type(options.libraries, values["type"]),
    ),
    "check": _Tool(
        f"The findings and figures of a design, for a `format` (urdf by default). Writes nothing. {_GIVE_DESIGN}",
        Record(_DESIGN | _OUTPUT),
        lambda values, options: check(_source(values, options), values.get("format", "urdf"), options),
    ),
    "export": _Tool(
        f"Write the whole robot to `path`, whose suffix picks the format unless `format` does. {_GIVE_DESIGN}",
        Record(_DESIGN | _OUTPUT, {"path": Text()}),
        _export,
        writes=True,
    ),
    "drive": _Tool(
        f"Run the design's task in MuJoCo, or hold a `twist` (vx, vy, wz) for some `seconds`. {_GIVE_DESIGN}",
        Record(_DESIGN | {"twist": VECTOR, "seconds": POSITIVE}),
        _drive,
    ),
}


def call_tool(name: str, arguments: Mapping[str, Any], options: Options) -> tuple[Report, bool]:
    """The result, and whether it is an error. A refused robot's result is still its report."""
    try:
        if name not in _TOOLS:
            raise InputError(f"There is no tool '{name}'.{suggest(name, _TOOLS)}")
        if arguments.get("bodies") is not None:
            raise InputError("An export is always the whole robot, so it takes no `bodies`. Leave them out.")
        values = _TOOLS[name].arguments.read(plain_node(dict(arguments), name), "This tool")
        options = replace(options, **{each.name: values[each.name] for each in fields(Options) if each.name in values})
        # The libraries were named by whoever started the server.
        with confined_to([*options.allow_paths, *options.libraries, SHIPPED]):
            return _TOOLS[name].run(values, options), False
    except RefusedError as refusal:
        return refusal.report, True
    except LinkwrightError as problem:
        return {"error": str(problem)}, True


def serve(options: Options) -> None:
    require_module("mcp.server.lowlevel", "The MCP server", '"mcp>=2"')
    import anyio
    from mcp import types
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

    options = replace(options, allow_paths=options.allow_paths or (Path.cwd(),))

    async def on_list(context: object, parameters: object) -> Any:
        return types.ListToolsResult(
            tools=[
                types.Tool(
                    name=name, description=tool.purpose, input_schema=tool.arguments.schema(),
                    annotations=types.ToolAnnotations(read_only_hint=not tool.writes),
                )
                for name, tool in _TOOLS.items()
            ]
        )  # fmt: skip

    async def on_call(context: object, parameters: Any) -> Any:
        # Not in a worker: bpy belongs to the main thread.
        result, failed = call_tool(parameters.name, parameters.arguments or {}, options)
        text = types.TextContent(type="text", text=json.dumps(result))
        return types.CallToolResult(content=[text], structured_content=json.loads(text.text), is_error=failed)

    async def run() -> None:
        server = Server("linkwright", instructions=INSTRUCTIONS, on_list_tools=on_list, on_call_tool=on_call)
        async with stdio_server() as streams:
            await server.run(*streams, server.create_initialization_options())

    with contextlib.suppress(KeyboardInterrupt):
        anyio.run(run)
