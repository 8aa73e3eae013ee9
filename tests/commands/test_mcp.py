"""The MCP server, through the SDK's own client."""

import asyncio
import json
import os
import sys
from pathlib import Path

import bpy
import pytest
import trimesh
from mcp import Client, StdioServerParameters

from linkwright.commands.mcp import call_tool
from linkwright.model.options import Options
from tests.support.programs import STARTERS, exported, findings
from tests.support.readers import Urdf
from tests.support.urdfs import link, mesh_visual, urdf_file


def test_an_agent_builds_mends_exports_and_drives_a_robot():
    Path("work").mkdir()
    blend = exported(STARTERS["car"], "work/car.blend")[0]

    async def session():
        server = StdioServerParameters(command=sys.executable, args=["-m", "linkwright", "mcp"], cwd="work")
        async with Client(server) as client:

            async def call(tool, failed=False, **arguments):
                result = await client.call_tool(tool, arguments)
                assert result.is_error == failed and json.loads(result.content[0].text) == result.structured_content
                return result.structured_content

            assert {"list_parts", "check", "export", "drive"} < {
                tool.name for tool in (await client.list_tools()).tools
            }
            assert len((await call("list_chassis_types"))["chassis_types"]) == 9
            kind = await call("describe_chassis_type", type="Diff_two_caster")
            assert "round_base" in [part["ref"] for part in kind["parts"]] and "Caster" in kind["example"]
            assert "standard_80" in [part["ref"] for part in (await call("list_parts", kind="Standard"))["parts"]]
            mounts = (await call("describe_part", ref="round_base"))["connectors"]
            assert mounts["wheel_mount_left"] == {"pos": [0, 0.1, -0.02], "dir": [0, 1, 0]}

            text = 'Diff_two_caster chassis(ref = "round_base")\n'
            for side in ("left", "right"):
                text += f'Motor m_{side}(ref = "gearmotor_37d", on = @chassis.wheel_mount_{side})\n'
                text += f'Standard {side}(ref = "standard_80", on = @m_{side}.shaft)\n'
            found = findings(await call("check", program=text))
            assert "'caster_mount' is empty" in found["assembly.wheel_mounts_filled"]
            assert findings(await call("export", True, program=text, path="bot.urdf"), "error")
            text += 'Caster caster(ref = "ball_caster_25", on = @chassis.caster_mount)\n'
            assert not (await call("check", program=text))["findings"]

            report = await call("export", program=text, path="out/bot.urdf", effort=5)
            assert report == json.loads(Path("work/out/bot.compile.json").read_text())
            assert "left_joint" in Urdf("work/out/bot.urdf").joints
            assert (await call("export", program=text, path="named", format="urdf"))["files"][-1] == "named.urdf"
            (step,) = (await call("drive", program=text, twist=[0.3, 0, 0.5]))["trial"]["steps"]
            assert step["achieved"] == pytest.approx([0.3, 0, 0.5], abs=0.01)

            assert (await call("check", input=blend.name))["drive"]["type"] == "Ackermann"  # Blender prints as it reads
            assert "bodies" in (await call("export", True, program=text, path="a.urdf", bodies=["left"]))["error"]
            assert "Did you mean 'effort'" in (await call("check", True, program=text, efort=1))["error"]
            assert "outside" in (await call("export", True, program=text, path="../a.urdf"))["error"]

    asyncio.run(session())
    assert os.listdir() == ["work"] and not Path("work/bot.urdf").exists()


ARM = STARTERS["arm"].read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        {"input": "../outside/r.assembly"},
        {"input": "link/r.assembly"},
        {"input": "link/gone.assembly"},
        {"input": "mesh.urdf"},
        {"input": "package.urdf", "packages": ["p=../outside"]},
        {"input": "include.xml"},
        {"input": "meshdir.xml"},
        {"input": "stripped.xml"},
        {"input": "texture.urdf"},
        {"program": 'Component a(mesh = "link/cube.stl")'},
        {"program": 'Include a(file = "../outside/r.assembly")'},
        {"program": 'Library(path = "../outside")\n' + ARM},
        {"program": 'Extra(urdf = "link/r.assembly")\n' + ARM},
        {"program": ARM, "path": "../outside/a.urdf"},
        {"program": ARM, "path": "link/a.urdf"},
        {"program": ARM, "path": "link", "format": "ros"},
        {"program": ARM, "path": "trap.urdf"},
    ],
    ids=lambda arguments: " ".join(str(value)[:24] for value in arguments.values()),
)
def test_nothing_outside_the_allowed_folder_is_read_or_written(monkeypatch, tmp_path, arguments):
    Path("outside").mkdir()
    Path("outside/r.assembly").write_text(ARM)
    Path("outside/m.mtl").write_text("newmtl m")
    Path("outside/more.xml").write_text("<mujoco/>")
    trimesh.creation.box().export("outside/cube.stl")
    Path("work").mkdir()
    monkeypatch.chdir("work")
    Path("link").symlink_to("../outside")
    Path("trap-pedestal.stl").symlink_to("../outside/planted.stl")
    Path("m.obj").write_text("mtllib ../outside/m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    for name, mesh in (("mesh", "link/cube.stl"), ("package", "package://p/cube.stl"), ("texture", "m.obj")):
        urdf_file(link("a", mesh_visual(mesh)), name=f"{name}.urdf")
    body = "<worldbody><body><geom size='1'/></body></worldbody>"
    Path("include.xml").write_text(f"<mujoco><include file='link/more.xml'/>{body}</mujoco>")
    Path("meshdir.xml").write_text(
        f"<mujoco><compiler meshdir='../outside'/><asset><mesh file='cube.stl'/></asset>{body}</mujoco>"
    )
    Path("stripped.xml").write_text(
        Path("meshdir.xml").read_text().replace("meshdir", "strippath='true' meshdir").replace("cube", "old/cube")
    )
    before = sorted(tmp_path.rglob("*"))
    result, failed = call_tool("export", {"path": "out/a.urdf", **arguments}, Options(allow_paths=(Path.cwd(),)))
    assert failed and "outside the allowed folders" in result["error"] and sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("arguments", [{"input": "r.xacro"}, {"program": 'Include a(file = "r.xacro")'}])
def test_xacro_is_not_read(arguments):
    urdf_file(link("a"), name="r.xacro")
    result, failed = call_tool("check", arguments, Options(allow_paths=(Path.cwd(),)))
    assert failed and "xacro" in result["error"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"program": 'Include a(file = "loop/r.urdf")', "path": "a.urdf"},
        {"program": ARM, "path": "loop", "format": "ros"},
        {"program": ARM, "path": "\ud800/a.urdf"},
        {"input": "a\0.urdf", "path": "a.urdf"},
    ],
    ids=["include", "folder", "surrogate", "null"],
)
def test_a_path_that_leads_nowhere_is_an_error(arguments):
    Path("loop").symlink_to("loop")
    result, failed = call_tool("export", arguments, Options(allow_paths=(Path.cwd(),)))
    assert failed and result["error"] and [path.name for path in Path().iterdir()] == ["loop"]


@pytest.mark.skipif(bpy.app.version < (4, 5), reason="geometry nodes read files from Blender 4.5")
def test_geometry_nodes_that_read_files_are_refused(scene):
    nodes = bpy.data.node_groups.new("fetch", "GeometryNodeTree")
    nodes.use_fake_user = True
    nodes.nodes.new("GeometryNodeImportSTL")
    bpy.ops.linkwright.add_starter(name="arm")
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("r.blend").absolute()))
    result, failed = call_tool("check", {"input": "r.blend"}, Options(allow_paths=(Path.cwd(),)))
    assert failed and "'fetch' may read any file" in result["error"]
