"""`linkwright mcp`: the Model Context Protocol server, over stdio."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..files.access import confined_to
from ..model.errors import InputError, LinkwrightError, RefusedError, require_module, suggest
from ..model.fields import plain_node
from ..model.options import OPTIONS, Options
from ..model.version import VERSION
from ..native.library import SHIPPED
from ..pipeline.report import Report
from .mcp_tools import TOOLS

INSTRUCTIONS = """\
Linkwright checks robots and exports them to URDF, MJCF, SDF, USD and ROS 2. Write a robot as a program, one \
statement a line: Kind name(key = value, ...). describe_chassis_type gives a whole example to start from. A part \
is glued with on = @host.connector. Free-form parts are Component name(ref = "..." or mesh = "file.stl", \
pos = (x, y, z)), joined by Revolute or Slider name(a = @part, b = @part, pos = ..., limits = (low, high)). \
Include name(file = "arm.urdf", on = @chassis.top) mounts a robot file. Units are SI; +X is forward and +Z up. Call \
check, mend each finding as its message says, then export or drive."""


def serve(options: Options) -> None:
    """Answer a client on stdin and stdout until it leaves."""
    require_module("mcp.server.lowlevel", "The MCP server", '"mcp>=2"')
    import anyio

    if not options.allow_paths:
        options = replace(options, allow_paths=(Path.cwd(),))
    with contextlib.suppress(KeyboardInterrupt):
        anyio.run(_run_server, options)


def call_tool(name: str, arguments: Mapping[str, Any], options: Options) -> tuple[Report, bool]:
    """The result, and whether it is an error. A refused robot's result is still its report."""
    try:
        return _run_tool(name, arguments, options), False
    except RefusedError as refusal:
        return refusal.report, True
    except LinkwrightError as problem:
        return {"error": str(problem)}, True


def _run_tool(name: str, arguments: Mapping[str, Any], server_options: Options) -> Report:
    if name not in TOOLS:
        raise InputError(f"There is no tool '{name}'.{suggest(name, TOOLS)}")
    if arguments.get("bodies") is not None:
        raise InputError("An export is always the whole robot, so it takes no `bodies`. Leave them out.")
    tool = TOOLS[name]
    values = tool.arguments.read(plain_node(dict(arguments), name), "This tool")
    options = replace(server_options, **values.among(OPTIONS))
    # The libraries may be read too, since whoever started the server named them.
    with confined_to([*options.allow_paths, *options.libraries, SHIPPED]):
        return tool.run(values, options)


async def _run_server(options: Options) -> None:
    from mcp.server.lowlevel import Server
    from mcp.server.stdio import stdio_server

    async def on_list_tools(context: object, request: object) -> Any:
        return _tool_list()

    async def on_call_tool(context: object, request: Any) -> Any:
        # Not in a worker: bpy belongs to the main thread.
        result, is_error = call_tool(request.name, request.arguments or {}, options)
        return _tool_result(result, is_error)

    server = Server(
        "linkwright",
        version=VERSION,
        instructions=INSTRUCTIONS,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
    )
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


def _tool_list() -> Any:
    from mcp import types

    tools = []
    for name, tool in TOOLS.items():
        schema = tool.arguments.schema()
        annotations = types.ToolAnnotations(read_only_hint=not tool.writes)
        tools.append(types.Tool(name=name, description=tool.purpose, input_schema=schema, annotations=annotations))
    return types.ListToolsResult(tools=tools)


def _tool_result(result: Report, is_error: bool) -> Any:
    from mcp import types

    text = json.dumps(result)
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)],
        structured_content=json.loads(text),  # so that it holds only JSON's own types
        is_error=is_error,
    )
