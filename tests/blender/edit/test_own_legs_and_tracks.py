"""Make Part for the kinds whose figures are measured from the meshes."""

import math
from pathlib import Path

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from linkwright.blender.edit.leg_sliders import set_leg_angles
from linkwright.drive import drive
from linkwright.model.part_kinds import KINDS
from tests.support.operators import ops, select
from tests.support.scenes import add_mesh, box, export_scene, shown_points

pytestmark = pytest.mark.usefixtures("scene")


def save_and_remove(ref):
    obj = bpy.context.object
    ops.save_part(folder="mine", ref=ref)
    bpy.data.batch_remove([obj, *obj.children_recursive])


def assert_follows(twist, within):
    trial = drive(None, twist=twist, seconds=3)["trial"]
    assert trial["upright"]
    vx, vy, wz = trial["steps"][0]["achieved"]
    assert_allclose((vx, vy, wz * 0.15), twist, atol=within * twist[0])  # the turn as a speed at the robot's edge


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_can_be_made(kind):
    select(add_mesh("own", box((0.2, 0.03, 0.06)), mass=0.1))
    ops.make_part(kind=kind)
    ops.save_part(folder="mine")
    assert f"kind: {kind}\n" in Path("mine/own.yaml").read_text()


@pytest.mark.parametrize(("unit", "size", "travel"), [(1, (0.23, 0.03, 0.07), ""), (0.001, (0.03, 0.23, 0.07), "200")])
def test_a_track_of_ones_own_drives(scene, unit, size, travel):
    scene.unit_settings.scale_length = unit
    select(add_mesh("belt", box((1, 1, 1)), scale=[side / unit for side in size], location=(0, 5, 0), mass=0.2))
    ops.make_part(kind="Track", travel_per_turn=travel)
    save_and_remove("belt")
    for ref in ("tracked_base", "gearmotor_37d", "gearmotor_37d", "belt", "belt", "lipo_3s", "dual_hbridge"):
        ops.add_part(ref=ref, library="mine")
    metrics = export_scene()[1]["drive"]
    assert metrics["travel_per_turn_m"] == pytest.approx(0.2 if travel else math.pi * 0.07, rel=1e-5)
    lowest = min(shown_points(obj)[:, 2].min() for obj in scene.objects if obj.linkwright.kind == "Track")
    assert_allclose(metrics["centre_m"], (0, 0, lowest * unit), atol=1e-5)
    assert_follows((0.3, 0, 0), within=0.03)


def test_a_track_on_its_side_is_refused_untouched():
    belt = add_mesh("belt", box((0.2, 0.06, 0.03)), rotation_euler=(math.pi / 2, 0, 0))
    select(belt)
    with pytest.raises(RuntimeError, match="apply its rotation"):
        ops.make_part(kind="Track")
    assert belt.linkwright.role == "BODY"


def add_leg():
    """A hip that rolls, and a thigh and a shin of 0.1 m that lean by 0.6 rad."""
    bar = box((0.012, 0.012, 0.1), (0, 0, -0.05))
    hip = add_mesh("roll", box((0.03, 0.03, 0.03)), location=(1, 0, 0), rotation_euler=(0, 0, -math.pi / 2))
    thigh = add_mesh("thigh", bar, location=(1, 0, -0.03), rotation_euler=(0, 0.6, 0))
    knee = (1 - 0.1 * math.sin(0.6), 0, -0.03 - 0.1 * math.cos(0.6))
    shin = add_mesh("shin", bar, location=knee, rotation_euler=(0, -0.6, 0))
    select(shin, thigh, hip)
    ops.make_part(kind="Leg", servo_torque="40", servo_speed="100 rpm")
    return hip, thigh, shin


def test_a_body_and_legs_of_ones_own_walk():
    hip, _, _ = add_leg()
    hip.linkwright.mass = 0.25
    save_and_remove("leg")
    select(add_mesh("body", box((1, 1, 1)), scale=(0.32, 0.2, 0.04), mass=1))
    ops.make_part(kind="Legged")
    for ref in ["leg"] * 4 + ["lipo_3s"]:
        ops.add_part(ref=ref, library="mine", **({"glue": (0, 0, 0.02, 0, 0, 1)} if ref != "leg" else {}))
    urdf, report = export_scene()
    assert_allclose(
        urdf.pose("leg_front_left_shin_link")[:3, 3], (0.12 - 0.1 * math.sin(0.6), 0.075, -0.1475), atol=1e-4
    )
    assert_allclose([urdf.joints[f"leg_front_left_{name}"].axis for name in ("roll", "shin")], np.eye(3)[:2], atol=1e-6)
    assert urdf.joints["leg_front_left_shin"].limit.effort == pytest.approx(40 * 0.0980665)
    height = 0.02 + 0.015 + 0.03 + 0.2 * math.cos(0.6) + 0.006 * math.sin(0.6)
    assert report["drive"]["centre_m"][2] == pytest.approx(-height, abs=1e-5)
    assert_follows((0.15, 0, 0), within=0.05)


def test_the_sliders_of_ones_own_leg_move_its_meshes():
    hip, thigh, shin = add_leg()
    before = shown_points(thigh)
    set_leg_angles(hip, [0, 0, 0.6])  # the shin hangs straight down
    assert_allclose(shown_points(thigh), before, atol=1e-6)
    assert shown_points(shin)[:, 2].min() == pytest.approx(-0.13 - 0.1 * math.cos(0.6), abs=1e-5)
