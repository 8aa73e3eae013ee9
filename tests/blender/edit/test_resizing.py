"""A part's parameters in a scene: all that is on the part follows them."""

import shutil
from pathlib import Path

import bpy
import numpy as np
import pytest
from numpy.testing import assert_allclose

from linkwright.blender.edit.session import SESSION
from linkwright.blender.ui.browser import shown_parts
from linkwright.blender.ui.size_handles import handles_of
from tests.support.operators import checked, ops, select
from tests.support.plates import plate_robot, random_size
from tests.support.programs import exported, program
from tests.support.readers import Urdf
from tests.support.scenes import add_mesh, box, export_scene, reopen, shown

pytestmark = pytest.mark.usefixtures("scene")


def field(name, parameter):
    return bpy.data.objects[name].linkwright.size.parameters[parameter]


def set_parameter(name, **values):
    select(name)
    for parameter, value in values.items():
        ops.set_parameter(name=parameter, value=value)


def place(name):
    return shown(bpy.data.objects[name])[:3, 3]


def open_program(*lines):
    ops.import_robot(filepath=str(program(*lines)))


def assert_same_robot(ours, expected):
    assert set(ours.links) == set(expected.links)
    for link in expected.links:
        assert_allclose(ours.pose(link), expected.pose(link), atol=1e-6, err_msg=link)
        assert_allclose(ours.inertia(link), expected.inertia(link), rtol=1e-4, atol=1e-9, err_msg=link)


@pytest.mark.parametrize(("kind", "scale"), [("Diff_drive", 1), ("Mecanum_four_wheel", 0.001), ("Tracked", 1)])
def test_a_resized_scene_is_the_program_of_that_size_also_once_saved(kind, scale):
    plate, wheel = random_size(kind, 1)
    expected, report = exported(program(*plate_robot(kind, plate, wheel), name="sized"), "sized/robot.urdf")
    bpy.context.scene.unit_settings.scale_length = scale
    open_program(*plate_robot(kind, {}, {}))
    mesh_count = len([mesh for mesh in bpy.data.meshes if mesh.users])
    for name, value in plate.items():
        field("chassis", name).length = value / scale
    reopen()
    first_wheel = next(name for name in bpy.data.objects.keys() if name.startswith("wheel_"))  # noqa: SIM118
    set_parameter(first_wheel, **dict(sorted(wheel.items(), key=lambda item: item[0] != "length")))
    assert len(bpy.data.meshes) == mesh_count

    urdf, ours = export_scene()
    assert_same_robot(urdf, Urdf(expected))
    assert ours["mass_kg"] == pytest.approx(report["mass_kg"], rel=1e-5) and not ours["findings"]
    saved, _ = exported(None, "saved/robot.assembly")
    assert f"length = {plate['length']}, width = {plate['width']}" in saved.read_text()
    assert not list(saved.parent.rglob("*.yaml"))
    assert_same_robot(Urdf(exported(saved, "again/robot.urdf")[0]), Urdf(expected))


def test_parts_on_surfaces_joints_and_own_meshes_follow():
    open_program(
        'Base deck(ref = "flat_plate", length = 0.2, width = 0.1, thickness = 0.004)',
        'Component mast(ref = "extrusion", glue = (0.05, 0.025, 0.004, 0, 0, 1))',
        'Camera camera(ref = "camera_vga", glue = (0.05, 0.025, 0.204, 0, 0, 1))',
        'Imu imu(ref = "imu_6dof", glue = (0.06, 0.032, 0.104, 1, 0, 0), parent = @mast)',
        'Component flag(ref = "bracket", pos = (0.05, 0.015, 0.154))',
        "Revolute hinge(a = @mast, b = @flag, pos = (0.05, 0.015, 0.154), limits = (-1, 1), value = 0.5)",
        'Gps gps(ref = "gps_receiver", glue = (0.05, 0.015, 0.157, 0, 0, 1), parent = @flag)',
    )
    add_mesh("block", box((0.01, 0.01, 0.01), at=(-0.05, 0, 0.009)), parent=bpy.data.objects["deck"], density=1000)
    bpy.context.view_layer.update()
    set_parameter("deck", length=0.4, thickness=0.006)
    set_parameter("mast", length=0.4)
    expected = {
        "mast": (0.1, 0.025, 0.006),
        "camera": (0.1, 0.025, 0.406),
        "imu": (0.11, 0.032, 0.206),
        "flag": (0.1, 0.015, 0.306),
        "gps": (0.1, 0.015, 0.309),
    }
    urdf, _ = export_scene()
    for name, position in expected.items():
        assert_allclose(place(name), position, atol=1e-6, err_msg=name)
        assert_allclose(urdf.pose(name)[:3, 3], position, atol=1e-6, err_msg=name)
    assert_allclose(place("block"), (-0.05, 0, 0.002), atol=1e-6)


def test_like_parts_are_resized_together_unless_that_is_switched_off():
    ops.add_part(ref="plate_mecanum")
    ops.add_part(ref="gearmotor_37d")
    ops.fill_mounts()
    checked()
    assert [part.ref for part in shown_parts(bpy.context)][:2] == ["mecanum_wheel_left", "mecanum_wheel_right"]
    ops.add_part(ref="mecanum_wheel_left", on="motor_front_left.shaft")
    set_parameter("wheel_front_left", diameter=0.1)
    ops.fill_mounts()
    assert bpy.data.objects["wheel_front_right"].linkwright.ref == "mecanum_wheel_right"
    set_parameter("wheel_rear_left", diameter=0.12)
    bpy.data.objects["wheel_rear_left"].linkwright.size.with_like_parts = False
    set_parameter("wheel_rear_left", diameter=0.14)
    corners = ("front_left", "front_right", "rear_left", "rear_right")
    assert [field(f"wheel_{corner}", "diameter").value for corner in corners] == pytest.approx([0.12, 0.12, 0.14, 0.12])


def test_a_default_follows_until_it_is_set_and_again_once_it_is_reset():
    ops.add_part(ref="plate_base")
    set_parameter("chassis", length=0.5)
    assert place("chassis.wheel_mount_front_left")[0] == pytest.approx(0.175)
    set_parameter("chassis", wheelbase=0.3, length=0.6)
    assert place("chassis.wheel_mount_front_left")[0] == pytest.approx(0.15)
    ops.swap_part()
    assert place("chassis.wheel_mount_front_left")[0] == pytest.approx(0.15)
    ops.set_parameter(name="wheelbase", to_default=True)
    assert place("chassis.wheel_mount_front_left")[0] == pytest.approx(0.21)
    handle = handles_of(bpy.context.scene, bpy.context.object)["width"]
    assert_allclose([handle.position, handle.velocity], [(0, 0.1, 0), (0, 0.5, 0)], atol=1e-6)
    ops.swap_part(ref="skid_base")
    assert not bpy.context.object.linkwright.size.parameters


def test_a_size_that_cannot_be_built_changes_nothing_and_names_the_parameter():
    ops.add_part(ref="plate_base")
    set_parameter("chassis", wheelbase=0.25)
    with pytest.raises(RuntimeError, match=r"'wheelbase' must be at most 0\.21 m"):
        set_parameter("chassis", length=0.25)
    field("chassis", "width").length = -1
    assert "'width' must be at least 0.14 m" in SESSION.refused_size.message
    bpy.context.view_layer.update()
    assert_allclose(bpy.context.object.dimensions[:2], (0.3, 0.206), atol=1e-6)


def test_what_the_user_has_changed_stays():
    ops.add_part(ref="plate_car")
    chassis = bpy.context.object
    chassis.linkwright.mass = 3
    ops.edit_figures(price=20)
    paint = bpy.data.materials.new("paint")
    chassis.data.materials[0] = paint
    bpy.data.objects["chassis.battery_tray"].location.y = 0.02
    bpy.data.objects["chassis.wheel_mount_front_left"].linkwright.connector.steering_angle = 0.4
    bpy.data.objects.remove(bpy.data.objects["chassis.top_rear"])
    set_parameter("chassis", length=0.5)
    part = checked().design.assembly.root.part
    assert (part.mass, part.spec.price, chassis.data.materials[0]) == (3, 20, paint)
    assert_allclose(part.connectors["battery_tray"].frame[:3, 3], (-0.04, 0.02, 0), atol=1e-6)
    assert part.connectors["wheel_mount_front_left"].steering.max_angle == pytest.approx(0.4)
    assert "top_rear" not in part.connectors


@pytest.mark.parametrize("how", ["scale", "mesh", "unit"])
def test_a_part_that_was_stretched_another_way_no_longer_claims_its_parameters(how):
    open_program('Base deck(ref = "flat_plate")')
    deck = bpy.data.objects["deck"]
    assert "length = 0.1" in exported(None, "bill.csv")[0].read_text()
    if how == "scale":
        deck.scale.x = 2
    elif how == "mesh":
        deck.data.transform(np.diag([2.0, 1, 1, 1]).tolist())
    else:
        bpy.context.scene.unit_settings.scale_length = 2
    assert "length =" not in exported(None, "bill.csv")[0].read_text()
    with pytest.raises(RuntimeError, match="Clear its scale" if how == "scale" else "Swap it"):
        set_parameter("deck", length=0.3)


def test_a_scene_is_resized_without_the_library_that_it_came_from():
    Path("parts").mkdir()
    Path("parts/rack.yaml").write_text(
        "{kind: Component, parameters: {slats: {default: 2, whole: true}}, mass_kg: 0.5 * slats, bodies: ["
        "{box: [0.01, 0.1, 0.01], repeat: {count: slats, step: [0.02, 0, 0]}},"
        "{box: [0.02 * slats, 0.1, 0.01], role: collision}]}"
    )
    open_program('Library(path = "parts")', 'Base rack(ref = "rack")')
    shutil.rmtree("parts")
    reopen()
    field("rack", "slats").count = 5
    part = checked().design.assembly.root.part
    assert part.mass == 2.5 and len(part.bodies) == 6 and part.bodies[-1].shape.x == pytest.approx(0.1)
    assert "slats = 5" in exported(None, "saved/robot.assembly")[0].read_text()
