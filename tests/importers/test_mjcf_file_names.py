"""An MJCF file, and those that it names, are read whatever their suffix and letter case."""

from pathlib import Path

import mujoco
import pytest
import trimesh

from tests.support.programs import cube, exported, program

PENDULUM = """<mujoco><asset><mesh name="bob" file="BOB.STL"/></asset><worldbody><body name="arm"><joint/>
<geom type="mesh" mesh="bob" density="2000"/></body></worldbody></mujoco>"""


def write_pendulum(name):
    """It weighs 2 kg."""
    Path("models").mkdir()
    trimesh.creation.box((0.1, 0.1, 0.1)).export("models/BOB.STL")
    Path("models", name).write_text(PENDULUM)
    return Path("models", name)


def arm_mass(source, body="arm"):
    return mujoco.MjModel.from_xml_path(str(exported(source, "out/robot.xml")[0])).body(body).mass


@pytest.mark.parametrize("name", ["PEND.XML", "pend.mjcf"])
def test_as_the_input(name):
    assert arm_mass(write_pendulum(name)) == pytest.approx(2)


def test_in_a_programs_include():
    write_pendulum("PEND.XML")
    source = program(cube("table"), 'Include p(file = "models/pend.xml", pos = (0, 0, 1))')
    assert arm_mass(source, "p_arm") == pytest.approx(2)


@pytest.mark.parametrize(("on_disk", "as_typed"), [("PEND.XML", "pend.xml"), ("pend.mjcf", "pend.mjcf")])
@pytest.mark.parametrize(
    "use",
    [
        '<include file="{}"/>',
        '<asset><model name="p" file="{}"/></asset><worldbody><attach model="p" body="arm" prefix="p_"/></worldbody>',
    ],
)
def test_in_another_mjcf_file(on_disk, as_typed, use):
    write_pendulum(on_disk)
    Path("models/scene.xml").write_text(f"<mujoco>{use.format(as_typed)}</mujoco>")
    assert arm_mass(Path("models/scene.xml"), "p_arm" if "attach" in use else "arm") == pytest.approx(2)
