"""What is shown on the robot is exported or warned of, and what was in the scene before stays out."""

import os
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

import bpy
import pytest
from numpy.testing import assert_allclose

from linkwright.blender.ui import checks
from tests.support.operators import checked, ops, select
from tests.support.programs import STARTERS, exported, findings
from tests.support.scenes import (
    add_component,
    add_instance,
    add_joint,
    add_mesh,
    add_object,
    box,
    export_scene,
    reopen,
    shown,
)

pytestmark = pytest.mark.usefixtures("scene")


def subjects(report, rule="assembly.loose_object"):
    return [finding["subject"] for finding in report["findings"] if finding["rule"] == rule]


def import_arm():
    ops.import_robot(filepath=str(exported(STARTERS["arm"], "arm/arm.urdf")[0]))


def add_curve(name, **settings):
    curve = bpy.data.curves.new(name, "CURVE")
    points = curve.splines.new("POLY").points
    points.add(1)
    points[1].co = (0.1, 0, 0, 1)
    return add_object(name, curve, **settings)


@pytest.mark.parametrize(
    "add_robot",
    [
        lambda: ops.add_starter(name="arm"),
        lambda: ops.add_starter(name="two_wheel"),
        lambda: ops.import_program(filepath=str(STARTERS["arm"])),
        import_arm,
        lambda: ops.add_part(ref="round_base"),
        lambda: ops.add_part(ref="lipo_3s", glue=(0, 0, 0, 0, 0, 1)),
    ],
    ids=["arm", "two_wheel", "program", "urdf", "chassis", "first part"],
)
def test_a_new_robot_takes_in_nothing_that_was_there(add_robot):
    add_robot()
    alone = checked().report["mass_kg"]

    bpy.ops.wm.read_homefile(use_factory_startup=True)
    furniture = bpy.data.collections.new("furniture")
    add_mesh("seat", collection=furniture)
    add_instance("chair", furniture, location=(5, 0, 0))
    add_curve("rail").data.bevel_depth = 0.1
    add_robot()
    reopen()
    report = checked().report
    assert report["mass_kg"] == alone and subjects(report) == ["Cube", "chair", "rail"]

    select("Cube", "chair", "rail")
    ops.leave_out()
    report = checked().report
    assert report["mass_kg"] == alone and not subjects(report)


def default_scene_with(*names):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    return [add_mesh(name, box((0.1, 0.1, 0.1)), mass=1, location=(3, 0, 0)) for name in names]


def test_the_default_cube_stays_out_of_a_part_of_ones_own():
    (plate,) = default_scene_with("plate")
    select(plate)
    ops.make_part(kind="Component")
    plate.linkwright.grounded = True
    report = checked().report
    assert report["mass_kg"] == pytest.approx(1) and subjects(report) == ["Cube"]


def test_the_default_cube_stays_out_of_a_base_of_ones_own():
    _, lever = default_scene_with("post", "lever")
    add_joint("hinge", None, lever)
    report = checked().report
    assert report["mass_kg"] == pytest.approx(2) and subjects(report) == ["Cube"]


def test_the_default_cube_as_the_whole_base_is_warned_of_until_it_is_given_a_mass():
    add_joint("hinge", None, *default_scene_with("lever"))
    report = checked().report
    assert report["mass_kg"] == pytest.approx(8001) and subjects(report) == ["Cube"]
    bpy.data.objects["Cube"].linkwright.mass = 5
    assert not subjects(checked().report)


def test_the_default_cube_may_be_a_side_of_a_joint():
    (lever,) = default_scene_with("lever")
    bpy.data.objects["Cube"].linkwright.grounded = True
    add_joint("hinge", bpy.data.objects["Cube"], lever)
    report = checked().report
    assert report["mass_kg"] == pytest.approx(8001) and not subjects(report)


def buttons_of_findings():
    """The `uid` that each button of the Checks panel holds, by its operator."""
    buttons = []

    def operator(name, **_):
        buttons.append((name, SimpleNamespace(uid=None)))
        return buttons[-1][1]

    layout = MagicMock(operator=operator)
    layout.box.return_value = layout.column.return_value = layout.row.return_value = layout
    with patch.object(checks, "wrapped_label"):
        checks.draw_findings(layout, bpy.context)
    return [(name.removeprefix("linkwright."), properties.uid) for name, properties in buttons]


def test_the_buttons_of_a_finding_reach_its_object_whatever_it_is_called():
    ops.add_starter(name="two_wheel")
    loose = add_mesh("wheel_l_joint")  # as a joint of the export is
    checked()
    loose.name = "mast"
    uid = loose.session_uid
    buttons = ("show", "attach", "leave_out", "make_obstacle", "make_prop")
    assert buttons_of_findings() == [(button, uid) for button in buttons]
    ops.attach(uid=uid)
    assert loose.parent


def test_a_linked_object_is_told_from_a_local_one_of_its_name():
    bpy.data.libraries.write(os.path.abspath("other.blend"), {add_mesh("mast")})
    reopen()
    local = bpy.data.objects["mast"]
    with bpy.data.libraries.load(os.path.abspath("other.blend"), link=True) as (_, wanted):
        wanted.objects = ["mast"]
    (linked,) = wanted.objects
    bpy.context.scene.collection.objects.link(linked)
    ops.add_starter(name="two_wheel")
    checked()
    assert {uid for _, uid in buttons_of_findings()} == {local.session_uid, linked.session_uid}


def test_a_first_part_on_a_loose_mesh_has_that_as_its_base():
    add_mesh("plate", mass=3)
    ops.add_part(ref="lipo_3s", glue=(0, 0, 0.5, 0, 0, 1))
    assert export_scene()[0].mass("base_link") == 3


@pytest.mark.parametrize(("foot", "link"), [((-0.1, 0.06, 0.02), "chassis"), (None, "lidar")])
def test_a_mast_is_warned_of_and_attached_to_the_part_that_it_stands_on(foot, link):
    ops.add_starter(name="skid_steer")
    before = export_scene()[1]["mass_kg"]
    location = shown(bpy.data.objects[link])[:3, 3] + (foot or (0, 0, 0.03))
    mast = add_mesh("mast", box((0.01, 0.01, 0.2), (0, 0, 0.1)), location=location, mass=0.05)
    assert subjects(export_scene()[1]) == ["mast"]
    ops.attach(name="mast")
    report = export_scene()[1]
    assert mast.parent.name == link and not subjects(report) and report["mass_kg"] == pytest.approx(before + 0.05)
    assert_allclose(shown(mast)[:3, 3], location, atol=1e-7)


def test_what_was_set_aside_joins_once_it_is_asked_to():
    for name in ("parented", "grounded", "jointed"):
        add_mesh(name, box((0.1, 0.1, 0.1)), mass=1)
    ops.add_starter(name="arm")
    before = export_scene()[1]["mass_kg"]
    objects = bpy.data.objects
    objects["parented"].parent = objects["pedestal"]
    objects["grounded"].linkwright.grounded = True
    add_joint("lid", objects["pedestal"], objects["jointed"])
    report = export_scene()[1]
    assert report["mass_kg"] == pytest.approx(before + 3) and not subjects(report)


def test_a_floor_that_joins_the_base_of_an_arm_is_warned_of():
    ops.add_starter(name="arm")
    add_mesh("floor", mass=50)
    urdf, report = export_scene()
    assert urdf.mass("base_link") == 50 and subjects(report) == ["floor"]
    ops.leave_out(name="floor")
    assert export_scene()[1]["mass_kg"] == pytest.approx(report["mass_kg"] - 50, abs=1e-5)


def test_a_shape_that_is_shown_but_not_exported_is_warned_of():
    hull = add_component("hull", mass=1)
    cover = add_mesh("cover", parent=hull, hide_render=True)
    bolt = add_mesh("bolt", box((0.1, 0.1, 2)), parent=hull)
    hull.modifiers.new("hole", "BOOLEAN").object = bolt
    cable = add_curve("cable", parent=hull)
    tip = add_mesh("tip", parent=hull, role="FRAME")
    pipe = add_curve("pipe", parent=hull)
    pipe.data.bevel_mode = "OBJECT"
    pipe.data.bevel_object = add_curve("profile", parent=hull)
    assert sorted(subjects(export_scene()[1], "assembly.left_out")) == ["bolt", "cable", "cover", "tip"]

    bolt.display_type = "WIRE"
    for obj in (cover, cable, tip):
        obj.hide_set(True)
    assert "assembly.left_out" not in findings(export_scene()[1])
