"""A part's parameters can be found, set and read back on the command line and through MCP."""

import json
from pathlib import Path

import pytest

from linkwright.commands.cli import main
from linkwright.commands.mcp import call_tool
from linkwright.model.options import Options

PROGRAM = 'Component mast(ref = "round_tube", length = 0.5, diameter = 0.04, grounded = true)\n'
SIZE = {"length": 0.5, "diameter": 0.04, "thickness": 0.003}  # the wall follows the diameter


def test_on_the_command_line(capsys):
    main(["parts"])
    assert "Parameters: length = 0.2, diameter = 0.02, thickness = 0.0015" in capsys.readouterr().out
    Path("mast.assembly").write_text(PROGRAM)
    assert main(["check", "mast.assembly", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["parameters"] == {"mast": SIZE}


def test_through_mcp():
    def call(tool, **arguments):
        return call_tool(tool, arguments, Options(allow_paths=(Path.cwd(),)))[0]

    part = call("describe_part", ref="round_tube", parameters={"length": 0.5, "diameter": 0.04})
    assert part["parameters"] == SIZE and part["connectors"]["top"]["pos"] == [0, 0, 0.5]
    assert part["parameter_details"]["thickness"]["most"] == pytest.approx(0.45 * 0.04)
    assert call("check", program=PROGRAM)["parameters"] == {"mast": SIZE}
