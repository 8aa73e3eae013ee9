"""A part on a servo's shaft turns on a joint that the servo drives."""

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from linkwright.blender.edit.scene_editor import SceneEditor
from linkwright.blender.ui.aiming import Aim
from linkwright.native.library import Library
from tests.support.operators import ops
from tests.support.programs import STARTERS, cube, exported, program, warnings
from tests.support.readers import Mjcf, Urdf
from tests.support.scenes import shown, shown_points

DECK = 0.02  # the top of round_base
HORN = DECK + 0.038 + 0.004  # the case of servo_standard, and its horn
SERVO = 'Motor servo(ref = "servo_standard", on = @chassis.top)'


def two_wheel(*lines):
    clear_of_the_servo = f"glue = (-0.06, 0, {DECK}, 0, 0, 1)"
    starter = STARTERS["two_wheel"].read_text().replace("on = @chassis.battery_tray", clear_of_the_servo).splitlines()
    return program(*[line for line in starter if "riser" not in line and "lidar" not in line], *lines)


def assert_camera_pans(source):
    path, report = exported(source)
    urdf = Urdf(path)
    joint = urdf.joints["camera_joint"]
    assert not report["findings"]
    assert (joint.parent, joint.child, joint.limit.effort, joint.limit.velocity) == ("servo", "camera", 1.1, 7)
    assert urdf.pose("camera")[2, 3] - urdf.pose("base_link")[2, 3] == pytest.approx(HORN)
    urdf.at(camera_joint=np.pi / 2)
    assert_allclose(urdf.pose("camera_frame")[:3, 0], (0, 1, 0), atol=1e-6)


@pytest.mark.parametrize("glue", ["on = @servo.shaft", f"glue = (-0.008, 0, {HORN}, 0, 0, 1)"])
def test_in_a_program(glue, scene):
    source = two_wheel(SERVO, f'Camera camera(ref = "camera_vga", {glue})')
    assert_camera_pans(source)
    assert_camera_pans(exported(source, "saved/robot.assembly")[0])
    assert_camera_pans(exported(source, "robot.blend")[0])
    simulation = Mjcf(exported(source, "out/robot.xml")[0])
    simulation.run(1, camera_joint=0.5)
    assert simulation.value("camera_joint") == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("height", [DECK, HORN - 0.004])
def test_glue_on_the_deck_stands_it_there_and_glue_above_the_deck_places_its_face(height):
    servo = f'Motor servo(ref = "servo_standard", glue = (0, 0.05, {height}, 0, 0, 1))'
    source = two_wheel(servo, 'Camera camera(ref = "camera_vga", on = @servo.shaft)')
    assert_camera_pans(source)
    assert_camera_pans(exported(source, "saved/robot.assembly")[0])


def test_a_stated_joint_gives_it_limits():
    joint = "Revolute camera_joint(a = @servo.shaft, b = @camera, b_pos = (0, 0, 0), motor = @servo, limits = (-2, 2))"
    assert_camera_pans(two_wheel(SERVO, 'Camera camera(ref = "camera_vga")', joint))


@pytest.mark.parametrize("place", [{"on": "chassis.top"}, {"glue": (0, 0.05, DECK, 0, 0, 1)}])
def test_in_a_scene(place, scene):
    ops.import_program(filepath=str(two_wheel()))
    ops.add_part(ref="servo_standard", name="servo", **place)
    ops.add_part(ref="camera_vga", name="camera", on="servo.shaft")
    objects = bpy.data.objects
    assert shown_points(objects["servo"])[:, 2].min() == pytest.approx(shown(objects["chassis"])[2, 3] + DECK)
    assert objects["servo"].linkwright.command is None
    assert_camera_pans(None)
    objects["camera_joint"].linkwright.joint.values[0] = np.pi / 2
    assert_allclose(shown(objects["camera"])[:3, 0], (0, 1, 0), atol=1e-6)


def test_the_glue_tool_stands_a_servo_on_a_surface_and_takes_a_camera_on_and_off_its_horn(scene):
    ops.import_program(filepath=str(two_wheel()))
    chassis = bpy.data.objects["chassis"]
    servo = Library().part("servo_standard")
    editor = SceneEditor(scene, scene.collection)
    frame = Aim(np.array([0, 0.05, DECK]), np.array([0.0, 0, 1]), chassis).frame(servo, roll=0)
    editor.glue_on_surface(servo, chassis, frame).name = "servo"
    editor.finish()

    camera = Library().part("camera_vga")
    editor = SceneEditor(scene, scene.collection)
    free = {str(connector.socket): connector for connector in editor.free_connectors() if connector.takes("Camera")}
    obj = editor.glue_on(camera, free["servo.shaft"])
    editor.finish()
    assert_camera_pans(None)

    editor = SceneEditor(scene, scene.collection)
    editor.glue_on(camera, free["chassis.top"], obj=obj)
    editor.finish()
    assert not SceneEditor(scene, None).assembly.joints


def test_a_part_on_the_shaft_of_a_servo_that_drives_another_joint_is_warned_of():
    source = program(
        cube("post", "grounded = true"),
        cube("arm"),
        'Motor servo(ref = "servo_bus", parent = @post)',
        "Revolute hinge(a = @post, b = @arm, motor = @servo)",
        cube("horn", "on = @servo.shaft"),
    )
    assert "'horn' is glued on servo.shaft" in warnings(source)["joint.motor"]
