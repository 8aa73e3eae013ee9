"""Size a four-wheel rover in the sidebar and with a handle, and undo each change."""

import sys
from pathlib import Path

import bpy
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform


def place(name):
    return bpy.data.objects[name].matrix_world.translation


def value(name, parameter):
    return round(bpy.data.objects[name].linkwright.size.parameters[parameter].value, 6)


def type_over(hands, shown, *numbers):
    """Type in the field that shows that number, and in those below it."""
    yield from hands.press(shown, across=0.45)
    yield from hands.type_numbers(*numbers)
    yield from hands.wait()


def drag_width(hands, end):
    """Pull the plate's left handle 40 mm outward."""
    start = place("chassis") + Vector((0, value("chassis", "width") / 2 + 0.02, 0))
    yield from hands.point_at(start)
    yield from hands.wait()
    hands._event("LEFTMOUSE", "PRESS")
    yield from hands.point_at(start + Vector((0, 0.04, 0)))
    assert value("chassis", "width") > 0.39
    if end == "ESC":
        yield from hands.key("ESC")
    hands._event("LEFTMOUSE", "RELEASE")
    yield from hands.wait()


def script(hands):
    yield from hands.open_sidebar()
    yield from hands.press('"plate_base"')
    yield from type_over(hands, "0.3", "0.45", "320mm")
    assert (value("chassis", "length"), value("chassis", "width")) == (0.45, 0.32)

    yield from hands.press('"gearmotor_37d"')
    yield from hands.point_at(place("chassis.wheel_mount_front_right"))
    yield from hands.click(shift=True)
    yield from hands.press('"standard_wheel"')
    yield from hands.point_at(place("motor_front_right.shaft"))
    yield from hands.click(shift=True)
    yield from type_over(hands, "0.08", "0.15")
    assert value("wheel_rear_left", "diameter") == 0.15
    counts = {"clicks": hands.clicks, "numbers": hands.numbers}
    yield from hands.undo()
    assert value("wheel_rear_left", "diameter") == value("wheel_front_right", "diameter") == 0.08
    yield from hands.key("Z", ctrl=True, shift=True)
    yield from hands.wait()

    yield from hands.point_at(place("chassis") + Vector((-0.1, -0.08, 0)))
    yield from hands.click()
    assert bpy.context.view_layer.objects.active.name == "chassis"
    yield from drag_width(hands, "ESC")
    assert value("chassis", "width") == 0.32
    yield from drag_width(hands, "RELEASE")
    width = value("chassis", "width")
    assert abs(width - 0.4) < 0.006, width
    assert abs(place("wheel_rear_left").y - (width / 2 + 0.02)) < 1e-6
    yield from hands.undo()
    assert value("chassis", "width") == 0.32 and abs(place("wheel_rear_left").y - 0.18) < 1e-6
    assert not hands.window.modal_operators
    bpy.ops.linkwright.export(filepath=str(WORK / "robot.urdf"))
    return counts


perform(script)
