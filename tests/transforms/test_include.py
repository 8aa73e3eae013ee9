"""`Include`."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from lxml import etree
from numpy.testing import assert_allclose

from tests.support.oracle import frame
from tests.support.programs import STARTERS, command, cube, exported, program
from tests.support.readers import Mjcf, Urdf
from tests.support.urdfs import joint, link, urdf_file
from tests.support.variations import edited


def test_the_so101_drives_and_poses_on_a_three_wheel_omni_base(capfd, corpus):
    parts = [line for line in STARTERS["omni_three"].read_text().split("\n\n")[0].splitlines() if "riser" not in line]
    source = program(
        *parts,
        f'Include arm(file = "{corpus}/so101/so101_new_calib.urdf", on = @chassis.top, prefix = "arm_")',
        "Pose(joint = @arm_shoulder_lift, value = -1)",
        "Pose(joint = @arm/arm_elbow_flex, value = 1)",
        "Move(distance = 0.5, speed = 0.2)",
        "Strafe(distance = 0.3, speed = 0.2)",
        "Spin(angle = 1.5, speed = 0.8)",
        "Pose(joint = @arm_gripper, value = 1)",
    )
    status, report, _ = command(capfd, "drive", source, "--json")
    assert status == 0 and len(report["trial"]["steps"]) == 6
    for step in report["trial"]["steps"]:
        assert step["achieved"] == pytest.approx(step["commanded"], abs=0.03 * max(map(abs, step["commanded"])))
    alone, mounted = Urdf(corpus / "so101/so101_new_calib.urdf"), Urdf(exported(source)[0])
    alone.at(wrist_flex=0.4), mounted.at(arm_wrist_flex=0.4)
    for name in alone.links:
        assert_allclose(mounted.pose(f"arm_{name}"), frame((0.004, 0, 0.02)) @ alone.pose(name), atol=1e-9)
    assert mounted.path.read_text().count('<joint name="arm_gripper">') == 1  # in its transmission


@pytest.mark.parametrize("suffix", ["assembly", "blend", "urdf", "xml"])
@pytest.mark.parametrize("saved_as", [None, "blend", "assembly"])
def test_any_format_is_included_twice_and_survives_saving(scene, suffix, saved_as):
    arm = exported(STARTERS["arm"], f"arm/arm.{suffix}")[0]
    source = program(
        cube("table", "grounded = true"),
        f'Include left(file = "arm/arm.{suffix}", parent = @table, pos = (0, 1, 0), rpy = (0, 0, 1))',
        f'Include right(file = "{arm}", prefix = "r_")',
        "Revolute turn(a = @table, b = @right, effort = 1, velocity = 1)",
    )
    if saved_as == "blend":
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.ops.linkwright.import_program(filepath=str(source))
        assert len(bpy.data.scenes) == 1 and not bpy.data.libraries
    model = Mjcf(
        exported(
            exported(None if saved_as == "blend" else source, f"saved/r.{saved_as}")[0] if saved_as else source,
            "o/r.xml",
        )[0]
    )
    alone = Mjcf(exported(STARTERS["arm"], "alone/r.xml")[0])
    values = {"pan": 0.3, "shoulder": 0.1, "elbow": -0.4, "wrist": 0.2, "jaw_l": 0.01, "jaw_r": -0.01}
    alone.at(**values)
    model.at(turn=0.5, **{prefix + name: value for name, value in values.items() for prefix in ("left_", "r_")})
    for name in ("base_link", "pedestal", "elbow_servo", "finger_r", "tool0"):
        assert_allclose(model.pose(f"left_{name}"), frame((0, 1, 0), (0, 0, 1)) @ alone.pose(name), atol=1e-6)
        assert_allclose(model.pose(f"r_{name}"), frame(rpy=(0, 0, 0.5)) @ alone.pose(name), atol=1e-6)
    assert model.model.neq == 2
    assert model.model.body_mass.sum() == pytest.approx(1 + 2 * np.sum(alone.model.body_mass), abs=1e-4)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        (['Include a(file = "robot.assembly")'], "includes itself"),
        (['Include a(file = "gone.urdf")'], "robot.assembly:1: There is no file"),
        (['Include a(file = "arm.assembly", prefix = "")', cube("palm")], "Change the prefix"),
        (['Include a(file = "car.assembly")'], "has a chassis"),
    ],
)
def test_a_wrong_include_is_named(capfd, lines, words):
    Path("arm.assembly").write_text(STARTERS["arm"].read_text())
    edited("car").rename("car.assembly")
    status, _, err = command(capfd, "check", program(*lines))
    assert status == 2 and words in err


def test_passthrough_elements_get_the_prefix_throughout():
    control = """<ros2_control name="arm"><joint name="j"><param name="mimic">j</param></joint>
        <sensor name="wrist"><param name="frame_id">b</param></sensor></ros2_control>"""
    urdf_file(link("a"), link("b"), joint("j", "continuous", "a", "b"), control)
    path = exported(program(*(f'Include {side}(file = "source.urdf", grounded = true)' for side in "lr")))[0]
    for side, block in zip("lr", etree.parse(path).findall("ros2_control"), strict=True):
        names = block.xpath("@name | */@name | */param/text()")
        assert names == [f"{side}_{name}" for name in ("arm", "j", "j", "wrist", "b")]
