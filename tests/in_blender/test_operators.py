"""Every operator of the installed zip does its work in the real Blender.

Each has a function here that is named after it. The function sets a scene up, presses, and looks at the result.
"""

import importlib
import runpy
from pathlib import Path

import bpy
import pytest

MODULE = "bl_ext.user_default.linkwright"
ops = bpy.ops.linkwright


@pytest.mark.parametrize("name", dir(ops))
def test_an_operator(name, tmp_path, monkeypatch):
    assert f"use_{name}" in globals(), f"Add a function use_{name} to this file."
    monkeypatch.chdir(tmp_path)
    bpy.ops.wm.read_homefile(use_empty=True)
    globals()[f"use_{name}"](getattr(ops, name))


def select(*names):
    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj.name in names)
    bpy.context.view_layer.objects.active = bpy.data.objects[names[-1]]


def add_cube(name, x=0):
    bpy.ops.mesh.primitive_cube_add(size=0.1, location=(x, 0, 0))
    bpy.context.object.name = name
    return bpy.context.object


def add_base_with_one_motor():
    ops.add_part(ref="round_base")
    ops.add_part(ref="gearmotor_37d", on="chassis.wheel_mount_left")


def exported(name):
    """The path of the scene's export. The scene is empty afterwards."""
    path = str(Path(name).absolute())
    ops.export(filepath=path)
    bpy.ops.wm.read_homefile(use_empty=True)
    return path


def urdf_text():
    return Path(exported("robot.urdf")).read_text()


def interface(module):
    return importlib.import_module(f"{MODULE}.blender.ui.{module}")


def subjects_of_findings():
    ops.check()
    return [finding["subject"] for finding in interface("live").state_of(bpy.context.scene).report["findings"]]


def libraries():
    return bpy.context.preferences.addons[MODULE].preferences.libraries


def use_add_starter(press):
    press(name="car")
    assert bpy.data.objects["chassis"].linkwright.kind == "Ackermann"


def use_add_part(press):
    press(ref="round_base")
    assert bpy.data.objects["chassis"].linkwright.ref == "round_base"


def use_glue(press):
    """Its work needs a mouse, which tests/in_window gives it."""
    with pytest.raises(RuntimeError, match="needs the mouse"):
        press(ref="round_base")


def add_wheel_on_axle():
    bpy.ops.mesh.primitive_cylinder_add(radius=0.01, depth=0.1, location=(0.1, 0, 0))
    bpy.context.object.name = "axle"
    bpy.context.object.linkwright.grounded = True
    bpy.ops.mesh.primitive_cylinder_add(radius=0.04, depth=0.02, location=(0.1, 0, 0.0605))
    bpy.context.object.name = "wheel"


def add_hinge(value):
    add_wheel_on_axle()
    ops.add_joint(a="axle", b="wheel")
    joint = bpy.context.object.linkwright.joint
    joint.values[0] = value
    return joint


def use_pick_joint(press):
    add_wheel_on_axle()
    press(start=(0.12, 0.01, 1), direction=(0, 0, -1))
    assert bpy.data.objects["wheel_joint"].linkwright.joint.a.name == "axle"


def use_find_joints(press):
    add_wheel_on_axle()
    press(accept="ALL")
    assert bpy.data.objects["wheel_joint"].linkwright.joint.a.name == "axle"


def use_find_limits(press):
    joint = add_hinge(0)
    joint.use_limits[0] = True
    press()
    assert not joint.use_limits[0]


def use_reverse_joint(press):
    joint = add_hinge(0.5)
    press()
    assert joint.values[0] == -0.5


def use_set_joint_zero(press):
    joint = add_hinge(0.5)
    press()
    assert joint.values[0] == 0 and bpy.data.objects["wheel"].rotation_euler.z == pytest.approx(0.5)


def use_glue_mirrored(press):
    add_base_with_one_motor()
    press()
    assert "motor_right" in bpy.data.objects


def use_fill_mounts(press):
    add_base_with_one_motor()
    press()
    assert "motor_right" in bpy.data.objects


def use_swap_part(press):
    add_base_with_one_motor()
    press(ref="gearmotor_25d")
    assert bpy.data.objects["motor_left"].linkwright.ref == "gearmotor_25d"


def use_unglue(press):
    add_base_with_one_motor()
    press()
    assert bpy.data.objects["motor_left"].linkwright.glue.mode == "NONE"


def use_snap_back(press):
    add_base_with_one_motor()
    motor = bpy.data.objects["motor_left"]
    glued_at = tuple(motor.location)
    motor.location.z += 1
    press()
    assert tuple(motor.location) == pytest.approx(glued_at, abs=1e-6)


def use_attach(press):
    ops.add_part(ref="round_base")
    mast = add_cube("mast")
    press(name="mast")
    assert mast.parent.name == "chassis"


def use_leave_out(press):
    ops.add_starter(name="arm")
    add_cube("floor")
    assert "floor" in subjects_of_findings()
    press(name="floor")
    assert "floor" not in subjects_of_findings()


def use_restore_sizes(press):
    add_base_with_one_motor()
    motor = bpy.data.objects["motor_left"]
    motor.linkwright.property_unset("keeps_size")
    bpy.data.objects["chassis"].scale.y = 1.5
    bpy.context.view_layer.update()
    press()
    bpy.context.view_layer.update()
    assert tuple(motor.matrix_world.to_scale()) == pytest.approx((1, 1, 1), abs=1e-5)


def use_edit_figures(press):
    ops.add_starter()
    select("motor_l")
    press(stall_torque_nm=1.375, no_load_speed_rad_s=20, rated_voltage_v=12)
    assert 'effort="1.375"' in urdf_text()


def use_part_from_datasheet(press):
    press(kind="Battery", folder=str(Path.cwd()), mass="180", size="105 x 34 x 24", voltage_v="3S")
    assert interface("catalogue").parts()["my_battery"].spec.voltage_v == (9.9, 12.6)
    libraries().clear()


def use_make_part(press):
    cube = add_cube("cube")
    press(kind="Battery")
    assert cube.linkwright.kind == "Battery"


def use_save_part(press):
    add_base_with_one_motor()
    press(ref="mine", folder=str(Path("library").absolute()))
    ops.add_part(ref="mine", on="chassis.wheel_mount_right")
    libraries().clear()
    assert bpy.data.objects["motor_right"].linkwright.ref == "mine"


def use_orient_import(press):
    cube = add_cube("cube")
    press(unit="cm")
    bpy.context.view_layer.update()
    assert tuple(cube.dimensions) == pytest.approx((0.001, 0.001, 0.001))


def use_add_connector(press):
    add_cube("cube")
    bpy.ops.object.mode_set(mode="EDIT")
    press(name="middle")
    bpy.ops.object.mode_set(mode="OBJECT")
    assert bpy.data.objects["cube.middle"].linkwright.role == "CONNECTOR"


def use_add_joint(press):
    add_cube("post")
    add_cube("gate", x=0.2)
    press(kind="Slider", a="post", b="gate")
    assert '<joint name="gate_joint" type="prismatic">' in urdf_text()


def use_convert_armature(press):
    bpy.ops.object.armature_add()
    armature = bpy.context.object
    cube = add_cube("cube")
    cube.parent = armature
    cube.parent_type = "BONE"
    cube.parent_bone = "Bone"
    select(armature.name)
    press()
    assert cube.parent != armature and "Bone_link" in urdf_text()


def use_add_step(press):
    press(kind="Spin")
    assert [step.kind for step in bpy.context.scene.linkwright.task] == ["Spin"]


def use_edit_step(press):
    ops.add_step(kind="Spin")
    press(action="remove")
    assert not bpy.context.scene.linkwright.task


def use_check(press):
    ops.add_part(ref="round_base")
    press()
    findings = interface("live").state_of(bpy.context.scene).report["findings"]
    assert "assembly.wheel_mounts_filled" in [finding["rule"] for finding in findings]


def use_show(press):
    ops.add_starter()
    press(name="battery")
    assert [obj.name for obj in bpy.context.selected_objects] == ["battery"]


def use_show_holes(press):
    cube = add_cube("cube")
    corners = [tuple(vertex.co) for vertex in cube.data.vertices]
    five_faces = [tuple(face.vertices) for face in cube.data.polygons][:5]
    cube.data.clear_geometry()
    cube.data.from_pydata(corners, [], five_faces)
    ops.make_part(kind="Component")
    press(part="cube")
    bpy.ops.object.mode_set(mode="OBJECT")
    assert sum(edge.select for edge in cube.data.edges) == 4


def use_test_drive(press):
    ops.add_starter()
    press()
    replay = bpy.context.scene
    replay.frame_set(replay.frame_end)
    assert replay.objects["Test Drive: base_link"].location[:2] == pytest.approx((0.2, 0.8), abs=0.02)


def use_live_drive(press):
    ops.add_starter()
    press(hold="S", seconds=1)
    kept = bpy.context.scene
    kept.frame_set(kept.frame_end)
    assert kept.objects["Live Drive: base_link"].location.x < -0.1


def use_end_test_drive(press):
    ops.add_starter()
    ops.test_drive()
    press()
    assert len(bpy.data.scenes) == 1 and "chassis" in bpy.context.scene.objects


def use_export(press):
    ops.add_starter()
    targets = importlib.import_module(f"{MODULE}.pipeline.targets").TARGETS
    for choice in press.get_rna_type().properties["target"].enum_items:
        target = choice.identifier
        if target != "AUTO":
            path = Path(target, "robot" + targets[target].suffix).absolute()
            press(filepath=str(path), target=target)
            assert path.exists(), target


def use_import_program(press):
    ops.add_starter()
    press(filepath=exported("robot.assembly"))
    assert bpy.data.objects["wheel_l"].linkwright.ref == "standard_80"


def use_import_robot(press):
    for name in ("urdf/robot.urdf", "mjcf/robot.xml"):
        bpy.ops.wm.read_homefile(use_empty=True)
        ops.add_starter(name="arm")
        press(filepath=exported(name))
        assert bpy.data.objects["elbow"].linkwright.role == "JOINT"


def write_brick(length_mm):
    files = runpy.run_path(str(Path(__file__).parents[1] / "support" / "step_files.py"))
    return str(files["write_step"]("brick.step", files["Product"]("lid", [files["Block"]((length_mm, 20, 10))])))


def use_import_cad(press):
    press(filepath=write_brick(30))
    assert tuple(bpy.data.objects["lid"].dimensions) == pytest.approx((0.03, 0.02, 0.01))


def use_reload_cad(press):
    ops.import_cad(filepath=write_brick(30))
    write_brick(50)
    press()
    bpy.context.view_layer.update()
    assert bpy.data.objects["lid"].dimensions.x == pytest.approx(0.05)


def use_group_link(press):
    cubes = [add_cube("left"), add_cube("right", x=0.1)]
    select("left", "right")
    press(name="frame")
    assert [cube.parent.name for cube in cubes] == ["frame", "frame"]


def add_pin():
    bpy.ops.mesh.primitive_cylinder_add(radius=0.0015, depth=0.01)
    return bpy.context.object


def use_select_solids(press):
    pin = add_pin()
    add_cube("plate")
    press(which="FASTENERS")
    assert bpy.context.selected_objects == [pin]


def use_hide_fasteners(press):
    pin = add_pin()
    press()
    assert pin.hide_get()


def use_drop_fasteners(press):
    add_pin()
    add_cube("plate")
    press()
    assert bpy.data.objects.keys() == ["plate"]


def use_set_chassis_type(press):
    ops.add_starter()
    ops.import_robot(filepath=exported("plain/robot.urdf"))
    select("wheel_l", "wheel_r")
    press(kind="Diff_two_caster")
    assert "Diff_two_caster" in [obj.linkwright.kind for obj in bpy.data.objects]


def use_add_room(press):
    press(length=4, thickness=0.1)
    assert bpy.data.objects["room"].dimensions.x == pytest.approx(4.2)


def use_stand_on(press):
    ops.add_starter()
    add_cube("floor").scale = (10, 10, 1)
    ops.make_obstacle()
    press()
    assert bpy.data.objects["chassis"].location.z > 0.1 and not subjects_of_findings()


def use_add_ramp(press):
    press(height=0.2)
    assert bpy.data.objects["ramp"].dimensions.z == pytest.approx(0.2)


def use_add_floor_step(press):
    press(height=0.02, count=3)
    assert bpy.data.objects["step"].dimensions.z == pytest.approx(0.06)


def use_add_doorway(press):
    press(width=0.8, wall_length=1)
    assert bpy.data.objects["doorway"].dimensions.y == pytest.approx(2.8)


def use_add_rough_ground(press):
    press(height=0.03)
    assert bpy.data.objects["rough_ground"].dimensions.z == pytest.approx(0.03)


def use_make_obstacle(press):
    ops.add_starter()
    add_cube("wall", x=1)
    assert subjects_of_findings() == ["wall"]
    press()
    assert not subjects_of_findings()


def use_make_prop(press):
    add_cube("crate")
    press()
    assert bpy.data.objects["crate"].linkwright.role == "PROP"


def use_mount_robot(press):
    ops.add_starter(name="arm")
    arm = exported("arm/robot.urdf")
    ops.add_part(ref="round_base")
    press(filepath=arm, on="chassis.top", prefix="arm_")
    assert bpy.data.objects["arm_elbow"] in bpy.data.objects["chassis"].children_recursive


def use_dismiss_import_notes(press):
    mesh = '<visual><geometry><mesh filename="absent.stl"/></geometry></visual>'
    Path("r.urdf").write_text(f'<robot name="r"><link name="a">{mesh}</link></robot>')
    ops.import_robot(filepath=str(Path("r.urdf").absolute()))
    assert len(bpy.context.scene.linkwright.import_warnings) == 1
    press()
    assert not bpy.context.scene.linkwright.import_warnings


def use_meet_goals(press):
    ops.add_starter(name="two_wheel")
    bpy.context.scene.linkwright.goals.speed = 1
    press()
    assert bpy.data.objects["motor_r"].linkwright.ref == "gearmotor_25d"


def use_find_arms(press):
    ops.add_starter(name="arm")
    press()
    assert [arm.tip.name for arm in bpy.context.scene.linkwright.arms] == ["tool0"]


def use_add_arm(press):
    add_cube("hand")
    press()
    assert bpy.context.scene.linkwright.arms["arm"].tip.name == "hand"


def use_remove_arm(press):
    add_cube("hand")
    ops.add_arm()
    press(index=0)
    assert not bpy.context.scene.linkwright.arms


def use_set_gripper(press):
    ops.add_starter(name="arm")
    ops.find_arms()
    bpy.ops.object.select_all(action="DESELECT")
    bpy.data.objects["jaw_l"].select_set(True)
    press(index=0)
    assert [entry.joint.name for entry in bpy.context.scene.linkwright.arms[0].gripper] == ["jaw_l"]


def use_save_pose(press):
    ops.add_starter(name="arm")
    press(name="ready")
    assert len(bpy.context.scene.linkwright.saved_poses["ready"].joints) == 5


def use_go_to_pose(press):
    ops.add_starter(name="arm")
    ops.save_pose(name="ready")
    bpy.data.objects["elbow"].linkwright.joint.values[0] = 0
    press(name="ready")
    assert bpy.data.objects["elbow"].linkwright.joint.values[0] == pytest.approx(1.1)


def use_remove_pose(press):
    ops.add_starter(name="arm")
    ops.save_pose(name="ready")
    press(name="ready")
    assert not bpy.context.scene.linkwright.saved_poses


def use_set_parameter(press):
    ops.add_part(ref="plate_base")
    press(name="width", value=0.3)
    assert bpy.data.objects["chassis.wheel_mount_rear_left"].location.y == pytest.approx(0.15)


def use_drag_parameter(press):
    with pytest.raises(RuntimeError, match="needs the mouse"):
        press(name="width")


def use_edit_libraries(press):
    press()
    assert len(libraries()) == 1
    press(remove=0)
    assert not libraries()


def use_reload_parts(press):
    libraries().add().folder = str(Path.cwd())
    assert "brick" not in interface("catalogue").parts()
    Path("brick.yaml").write_text("{kind: Component, mass_kg: 1, bodies: [{box: [0.1, 0.1, 0.1]}]}")
    press()
    assert "brick" in interface("catalogue").parts()
    libraries().clear()
