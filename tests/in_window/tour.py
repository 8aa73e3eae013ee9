"""Draw every menu, panel and dialog. A fault in any prints a traceback, which fails the test."""

import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import perform

WIDGETS = sys.modules["bl_ext.user_default.linkwright.blender.ui.widgets"]


def select(name):
    for obj in bpy.context.scene.objects:
        obj.select_set(obj.name == name)
    bpy.context.view_layer.objects.active = bpy.data.objects[name]


def script(hands):
    drawn = []

    def pop_up(operator, picture=None, **keywords):
        with bpy.context.temp_override(window=hands.window, area=hands.area(), region=hands.region()):
            assert "CANCELLED" not in operator("INVOKE_DEFAULT", **keywords)
        drawn.append(operator)
        yield from hands.look(picture) if picture else hands.wait(0.3)
        yield from hands.key("ESC")

    yield from hands.open_sidebar()
    WIDGETS.section = lambda layout, title, **_: layout  # as if every sub-panel were open
    for starter, objects in (
        ("car", ("chassis", "motor_rear", "wheel_fl", "steering_servo", "chassis.motor_seat_rear")),
        ("arm", ("elbow", "jaw_r", "tool0", "pedestal")),
    ):
        bpy.data.batch_remove(list(bpy.data.objects))
        bpy.context.scene.linkwright.task.clear()
        with bpy.context.temp_override(window=hands.window, area=hands.area(), region=hands.region()):
            bpy.ops.linkwright.add_starter(name=starter)
        shown = bpy.context.window_manager.linkwright
        shown.support = shown.turning = True
        for name in objects:
            select(name)
            yield from pop_up(bpy.ops.wm.call_panel, name="LINKWRIGHT_PT_object")
        yield from pop_up(bpy.ops.wm.call_panel, starter, name="LINKWRIGHT_PT_task")
        bpy.ops.linkwright.check()
        yield from pop_up(bpy.ops.wm.call_panel, name="LINKWRIGHT_PT_tree")
    yield from pop_up(bpy.ops.wm.call_panel, name="LINKWRIGHT_PT_overlays")
    yield from pop_up(bpy.ops.wm.call_panel, name="LINKWRIGHT_PT_extra_files")
    for name in ("add", "parts", "object"):
        yield from pop_up(bpy.ops.wm.call_menu, name, name=f"LINKWRIGHT_MT_{name}")
    select("pan_servo")
    for name in ("swap_part", "edit_figures", "save_part", "make_part", "orient_import", "glue"):
        yield from pop_up(getattr(bpy.ops.linkwright, name))

    for ref in ("lidar_270", "lidar_16_channel", "depth_camera", "gps_receiver"):
        with bpy.context.temp_override(window=hands.window, area=hands.area(), region=hands.region()):
            bpy.ops.linkwright.add_part(ref=ref)
        bpy.ops.linkwright.check()
        yield from pop_up(bpy.ops.linkwright.edit_figures, ref)

    for kind in ("Lidar", "Camera", "MotorDriver"):
        yield from pop_up(bpy.ops.linkwright.part_from_datasheet, f"datasheet_{kind}", kind=kind)
    yield from pop_up(bpy.ops.linkwright.make_part, "make_leg", kind="Leg")

    bpy.ops.mesh.primitive_cylinder_add(radius=0.0015, depth=0.01)
    yield from pop_up(bpy.ops.linkwright.drop_fasteners, "fasteners")
    bpy.ops.object.delete()

    bpy.ops.mesh.primitive_cube_add(size=0.05, location=(0.2, 0, 0))
    yield from pop_up(bpy.ops.wm.call_panel, name="LINKWRIGHT_PT_object")
    yield from pop_up(bpy.ops.wm.call_panel, name="LINKWRIGHT_PT_cad")
    yield from pop_up(bpy.ops.linkwright.group_link)
    bpy.ops.linkwright.check()
    yield from pop_up(bpy.ops.wm.call_panel, "loose", name="LINKWRIGHT_PT_checks")  # with the buttons for the cube
    bpy.ops.object.mode_set(mode="EDIT")
    yield from pop_up(bpy.ops.linkwright.add_connector)
    return {"drawn": len(drawn)}


perform(script)
