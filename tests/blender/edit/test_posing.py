"""Objects go where their glue and their joints put them."""

import math

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support.operators import checked, ops
from tests.support.programs import warnings
from tests.support.scenes import (
    add_component,
    add_joint,
    add_mesh,
    export_scene,
    shown,
)

pytestmark = pytest.mark.usefixtures("scene")


def test_moving_a_connector_takes_its_parts_along_and_moving_a_glued_part_is_a_finding():
    bpy.ops.linkwright.add_starter()
    bpy.data.objects["chassis.wheel_mount_left"].location.y += 0.01
    assert "'wheel_l' is exported where its glue puts it, 10 mm" in warnings(None)["assembly.placed_as_shown"]
    bpy.ops.linkwright.snap_back()
    report = export_scene()[1]
    assert report["drive"]["track_m"] == 0.25
    # The motor now reaches through its bracket, which has stayed.
    assert [(each["rule"], each["subject"]) for each in report["findings"]] == [("clearance.clash", "motor_l")]


def test_a_part_moved_by_hand_goes_back_or_takes_its_glue_along():
    ops.add_starter()
    ops.add_part(ref="bracket", glue=(0.06, 0.05, 0.02, 0, 0, 1))
    wheel, bracket = bpy.data.objects["wheel_l"], bpy.data.objects["bracket"]
    before = shown(wheel)
    wheel.location.x += 0.05
    bracket.location, bracket.rotation_euler = (0.02, -0.06, 0.03), (0.2, 0.1, 1)
    wanted = np.array(bracket.matrix_basis)
    assert not checked().report["findings"]
    assert_allclose(shown(wheel), before, atol=1e-7)
    assert_allclose(export_scene()[0].pose("bracket"), wanted, atol=1e-5)


@pytest.mark.parametrize("parented", [True, False])
def test_sliders_pose_the_scene_as_the_export_does_and_keep_to_the_limits(parented):
    ops.add_starter(name="arm")
    objects = bpy.data.objects
    if not parented:
        objects["forearm"].parent = None
        ops.snap_back()
    for name, slider, value in (
        ("elbow", "values_0_angle", -0.7),
        ("pan", "values_0_angle", 9),
        ("jaw_l", "values_0_length", 0.02),
        ("elbow", "values_0_angle", 0.4),
    ):
        setattr(objects[name].linkwright.joint, slider, value)
    urdf, report = export_scene()
    assert not report["findings"] and (report["joint_values"]["pan"], report["joint_values"]["jaw_r"]) == (2.6, -0.02)
    assert_allclose(urdf.at(**report["joint_values"]).pose("tool0"), shown(objects["tool0"]), atol=1e-5)
    assert math.dist(shown(objects["finger_l"])[:3, 3], shown(objects["finger_r"])[:3, 3]) == pytest.approx(
        0.048, abs=1e-6
    )


def test_posing_leaves_a_constrained_object_alone():
    a, b = add_component("a"), add_component("b", grounded=False, location=(2, 0, 0))
    follower = add_component("c", location=(0, 0, 1))
    copy = follower.constraints.new("COPY_LOCATION")
    copy.target, copy.use_offset = add_mesh("lead", location=(0, 3, 0)), True
    bpy.context.view_layer.update()
    add_joint("j", a, b).values[0] = 1
    assert_allclose(shown(follower)[:3, 3], (0, 3, 1))
