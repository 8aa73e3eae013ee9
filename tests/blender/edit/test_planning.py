"""Arms and saved poses in a scene: stating them, and keeping them through edits, files and programs."""

import shutil
from pathlib import Path

import bpy
import pytest

from linkwright.blender.read.reader import read_scene
from linkwright.blender.ui import live
from linkwright.compiler.planning.groups import find_groups
from linkwright.compiler.planning.poses import named_poses
from linkwright.model.options import Options
from linkwright.pipeline.loading import load_design
from tests.support.programs import STARTERS, cube, exported, program, warnings

ops = bpy.ops.linkwright
HOME = {"pan": 0, "shoulder": 0.2, "elbow": 1.1, "wrist": 0.7, "jaw_l": 0.015}


def groups(source=None):
    found = find_groups(load_design(source, Options()))
    assert not found.findings
    return {arm.name: (arm.joints, arm.tip, arm.gripper and arm.gripper.joints) for arm in found.arms}


def poses(source=None):
    return named_poses(load_design(source, Options()))[0]


def slider(name):
    return bpy.data.objects[name].linkwright.joint.values


def select(*names):
    bpy.ops.object.select_all(action="DESELECT")
    for name in names:
        bpy.data.objects[name].select_set(True)
        bpy.context.view_layer.objects.active = bpy.data.objects[name]


@pytest.fixture
def arm(scene):
    ops.add_starter(name="arm")
    return scene


def test_a_found_arm_is_corrected_and_survives_a_file_and_a_program(arm):
    found = groups()
    ops.find_arms()
    assert groups() == found == {"arm": (("pan", "shoulder", "elbow", "wrist"), "tool0", ("jaw_l",))}

    stored = arm.linkwright.arms[0]
    stored.name = "short arm"
    stored.tip = bpy.data.objects["forearm"]
    stored.first = bpy.data.objects["shoulder"]
    assert groups() == {"short_arm": (("shoulder", "elbow"), "forearm", ("wrist", "jaw_l"))}
    select("jaw_r", "palm")  # a follower stands for its leader
    ops.set_gripper(index=0)
    slider("pan")[0] = 0.5
    ops.save_pose(name="to the left")
    corrected = {"short_arm": (("shoulder", "elbow"), "forearm", ("jaw_l",))}

    for name in ("saved.blend", "saved.assembly"):
        path, _ = exported(None, name)
        bpy.ops.wm.read_homefile(use_empty=True)
        if path.suffix == ".blend":
            bpy.ops.wm.open_mainfile(filepath=str(path))
        else:
            ops.import_robot(filepath=str(path))
        assert groups() == corrected
        assert poses()["to_the_left"] == pytest.approx(HOME | {"pan": 0.5})


def test_a_pose_is_in_metres_at_any_unit_scale_and_the_sliders_go_back_to_it(scene):
    scene.unit_settings.scale_length = 0.001
    ops.add_starter(name="arm")
    slider("jaw_l")[0] = 30
    select("jaw_l")
    ops.save_pose(name="open", selected_only=True)
    assert poses()["open"] == pytest.approx({"jaw_l": 0.03})

    opened = bpy.data.objects["finger_r"].matrix_basis.copy()
    slider("jaw_l")[0] = 5
    assert bpy.data.objects["finger_r"].matrix_basis != opened
    ops.go_to_pose(name="open")
    assert slider("jaw_l")[0] == pytest.approx(30)
    assert (bpy.data.objects["finger_r"].matrix_basis.translation - opened.translation).length < 1e-3


def test_a_saved_pose_is_the_same_place_after_a_joint_is_reversed_zeroed_and_renamed(arm):
    def tool():
        return read_scene(arm, with_bodies=False).scene_map.shown("tool0")

    slider("elbow")[0] = 1.5
    ops.save_pose(name="reach")
    before = tool()
    slider("elbow")[0] = 0.4
    select("elbow")
    ops.reverse_joint()
    ops.set_joint_zero()
    bpy.data.objects["elbow"].name = "bend"
    assert poses()["reach"]["bend"] == pytest.approx(-1.1)
    ops.go_to_pose(name="reach")
    assert tool() == pytest.approx(before, abs=1e-5)


def test_an_arm_whose_tip_is_deleted_is_warned_of(arm):
    ops.find_arms()
    bpy.data.objects.remove(bpy.data.objects["tool0"])
    assert "moveit.arm_resolves" in warnings(None)


def test_what_cannot_be_done_is_refused_and_loses_nothing(arm):
    ops.save_pose(name="ready")
    select("palm")
    with pytest.raises(RuntimeError, match="Select a driven joint"):
        ops.save_pose(name="ready", selected_only=True)
    with pytest.raises(RuntimeError, match="Did you mean 'ready'"):
        ops.go_to_pose(name="redy")
    select("pan")
    with pytest.raises(RuntimeError, match="cannot be a tip"):
        ops.add_arm()
    assert poses()["ready"] == pytest.approx(HOME) and not arm.linkwright.arms


def test_included_arms_bring_their_own_statements(scene):
    shutil.copy(STARTERS["arm"], "arm.assembly")
    with Path("arm.assembly").open("a") as file:
        file.write('Arm(tip = @palm, gripper = ())\nSaved_pose(name = "up", values = ((@elbow, 0)))\n')
    source = program(
        cube("table", "grounded = true"),
        'Include left(file = "arm.assembly", parent = @table, pos = (0, 0.3, 0))',
        'Include right(file = "arm.assembly", parent = @table, pos = (0, -0.3, 0))',
    )
    ops.import_robot(filepath=str(source))
    for each in (source, None):
        assert {name: rest for name, (_, *rest) in groups(each).items()} == {
            "left_arm": ["left_palm", None],
            "right_arm": ["right_palm", None],
        }
        assert poses(each)["up"] == {"left_elbow": 0, "right_elbow": 0}


def test_the_export_operator_takes_the_option_and_the_live_check_outlasts_it(arm):
    ops.save_pose(name="ready")
    ops.export(filepath=str(Path("bot").absolute()), target="ros", moveit=True)
    assert '<group_state name="ready" group="arm">' in next(Path("bot/config").glob("*.srdf")).read_text()
    arm.linkwright.last_export.moveit = True  # as it is remembered when the next export is a URDF
    live.refresh(arm, "urdf")
    assert not live.state_of(arm).problem
