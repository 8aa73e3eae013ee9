"""From an empty scene to a four-wheel rover of a given size, with a motor from its datasheet, a mast and two sensors.

Every press of a mouse button counts as a click, and so does a key that does a button's work. The Tab or Enter that ends
typing does not.
"""

import os
import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform

# Mass, size, stall torque, no-load speed, voltage, stall current and no-load current, as the dialog lists them.
DATASHEET = ("215", "37 x 70", "21", "200", "12", "5.5", "150 mA")
ABOVE_PARTS_PX = 330


def place(name):
    return bpy.data.objects[name].matrix_world.translation


def find_among_parts(hands, words, across=0.6):
    """Each step of a search draws the window, so it starts below the panels that are always above the parts."""
    region = hands.region("UI")
    yield from hands.find(words, region.x + region.width * across, region.y + region.height - ABOVE_PARTS_PX, region.y)


def press_among_parts(hands, words):
    yield from find_among_parts(hands, words)
    yield from hands.click()


def glue(hands, ref, connector, **held):
    yield from press_among_parts(hands, f'"{ref}"')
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
    yield from hands.find("123", x, min(hands.at[1] + 200, hands.window.height - 60))
    dialog.mass = ""
    yield from hands.click()


def type_motor(hands):
    Dialog.watch()
    yield from press_among_parts(hands, "part_from_datasheet")
    yield from click_mass_field(hands)
    yield from hands.type_numbers(*DATASHEET)
    yield from hands.look("datasheet")
    yield from hands.answer("RET")


def search(hands, word):
    region = hands.region("UI")
    yield from find_among_parts(hands, "reload_parts", across=1 - 45 / region.width)
    yield from hands.move(region.x + region.width / 2, hands.at[1])
    yield from hands.click()
    yield from hands.write(word)
    yield from hands.key("RET")


def export_bill_of_materials(hands):
    bpy.context.scene.linkwright.last_export.path = str(WORK / "robot.csv")  # the folder that a user is in already
    yield from hands.move(48, hands.window.height - 13)
    yield from hands.click()
    yield from hands.answer("E")  # Export
    targets = [target.name for target in sys.modules["bl_ext.user_default.linkwright.blender.ui.menus"].MENU_TARGETS]
    for _ in targets[targets.index("bom") :]:  # as the pointer would move over the entries
        yield from hands.key("UP_ARROW")
    yield from hands.answer("RET")
    yield from hands.move(600, 400)
    yield from hands.wait()
    yield from hands.answer("RET")
    yield from hands.wait_for_the_operator()


def mend_a_refused_battery(hands):
    """The dialog comes back with what was typed, and gluing its part is one undo step."""
    bpy.context.window_manager.linkwright.search = "lipo"
    yield from press_among_parts(hands, "part_from_datasheet")
    assert Dialog.operator.kind == "Battery" and not Dialog.operator.size
    yield from click_mass_field(hands)
    yield from hands.type_numbers("0.18", "34 x 105 x 24", "11.1", "2200")
    yield from hands.answer("RET")
    yield from hands.look("refused")
    assert (Dialog.operator.mass, Dialog.operator.capacity_ah) == ("0.18", "2200")
    yield from click_mass_field(hands)
    yield from hands.type_numbers("0.18 kg")
    yield from hands.answer("RET")
    yield from hands.point_at((0.1, -0.1, 0))
    yield from hands.click()
    assert bpy.data.objects["battery_2"].linkwright.ref == "my_battery"
    yield from hands.undo()
    assert "battery_2" not in bpy.data.objects and "lidar" in bpy.data.objects


def script(hands):
    os.environ["HOME"] = str(WORK)  # where the new part's library goes
    yield from hands.open_sidebar()
    hands.clicks += 2  # the N key, and the Robot tab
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

    yield from search(hands, "mast")
    yield from glue(hands, "extrusion", "chassis.top_rear")
    yield from hands.press("0.2", across=0.45)
    yield from hands.type_numbers("0.25")  # so that the camera looks over the lidar
    yield from search(hands, "camera")
    yield from glue(hands, "camera_vga", "extrusion.top")
    yield from search(hands, "lidar")
    yield from glue(hands, "lidar_270", "chassis.top_front")
    yield from hands.move(400, 800)
    for _ in range(2):
        yield from hands.key("WHEELDOWNMOUSE")
    yield from hands.look("rover")

    yield from hands.press("test_drive", across=0.25)
    yield from hands.wait_for_the_operator()
    assert bpy.context.scene.linkwright.replay_of
    yield from hands.press("end_test_drive")
    yield from export_bill_of_materials(hands)
    counts = {"clicks": hands.clicks, "numbers": hands.numbers}
    bpy.ops.linkwright.export(filepath=str(WORK / "out/robot.xml"))  # for the test to drive
    yield from mend_a_refused_battery(hands)
    return counts


perform(script)
