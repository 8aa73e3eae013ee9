"""From an empty scene to a four-wheel rover of a given size, with a motor from its datasheet, a mast and two sensors.

Every press of a mouse button counts as a click, and so does a key that does a button's work. The Tab or Enter that ends
a typed number does not.
"""

import os
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform

# Mass, size, stall torque, no-load speed, voltage, stall current and no-load current, as the dialog lists them.
DATASHEET = ("215", "37 x 70", "21", "200", "12", "5.5", "150 mA")


def place(name):
    return bpy.data.objects[name].matrix_world.translation


def glue(hands, ref, connector, **held):
    yield from hands.press(f'"{ref}"')
    yield from hands.point_at(place(connector))
    yield from hands.click(**held)


class Dialog:
    """Blender gives a script no way to an open dialog, but for its drawing."""

    operator = None

    @classmethod
    def watch(cls):
        owner = bpy.types.LINKWRIGHT_OT_part_from_datasheet
        draw = owner.draw

        def draw_and_tell(operator, context):
            cls.operator = operator
            draw(operator, context)

        owner.draw = draw_and_tell


def click_mass_field(hands):
    """The dialog opens round the pointer. A mark in the field stands in for reading its label."""
    x, _ = hands.at
    dialog = Dialog.operator
    dialog.mass = "123"
    yield from hands.move(x + 1, hands.at[1])
    yield from hands.find("123", x, min(hands.at[1] + 300, hands.window.height - 60))
    dialog.mass = ""
    yield from hands.click()


def type_motor(hands):
    Dialog.watch()
    yield from hands.press("part_from_datasheet")
    yield from click_mass_field(hands)
    yield from hands.type_numbers(*DATASHEET)
    yield from hands.look("datasheet")
    yield from hands.answer("RET")


def choose_category(hands, letter):
    """One click opens the list, and the entry's letter does the second one's work."""
    region = hands.region("UI")
    yield from hands.find("reload_parts", region.x + region.width - 45, region.y + region.height - 43, region.y)
    yield from hands.move(region.x + region.width / 2, hands.at[1] - 24)
    yield from hands.click()
    yield from hands.answer(letter)


def script(hands):
    os.environ["HOME"] = str(WORK)  # where the new part's library goes
    yield from hands.open_sidebar()
    yield from hands.press('"plate_base"')
    yield from hands.press("0.3", across=0.45)
    yield from hands.type_numbers("0.45", "0.32")

    yield from type_motor(hands)
    yield from hands.point_at(place("chassis.wheel_mount_front_right"))
    yield from hands.click(shift=True)
    yield from glue(hands, "standard_wheel", "motor_front_right.shaft", shift=True)
    yield from hands.press("0.08", across=0.45)
    yield from hands.type_numbers("0.15")
    yield from glue(hands, "lipo_3s", "chassis.battery_tray")
    yield from glue(hands, "quad_hbridge", "chassis.driver_tray")

    yield from choose_category(hands, "O")
    yield from glue(hands, "extrusion", "chassis.top_rear")
    yield from choose_category(hands, "S")
    yield from glue(hands, "camera_vga", "extrusion.top")
    yield from glue(hands, "lidar_270", "chassis.top_front")
    yield from hands.look("rover")

    yield from hands.press("test_drive", across=0.25)
    yield from hands.wait_for_the_operator()
    assert bpy.context.scene.linkwright.replay_of
    yield from hands.press("end_test_drive")
    bpy.ops.linkwright.export(filepath=str(WORK / "out/robot.xml"))
    bpy.ops.linkwright.export(filepath=str(WORK / "parts.csv"))
    return {"clicks": hands.clicks, "numbers": hands.numbers}


perform(script)
