"""Type a goal that the robot misses, take what is offered with one click, and undo that."""

import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import perform


def refs():
    return [bpy.data.objects[name].linkwright.ref for name in ("motor_l", "motor_r", "battery")]


def show_only_checks_and_goals():
    for panel in [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("LINKWRIGHT_PT_")]:
        bpy.utils.unregister_class(panel)
        if panel.bl_label in ("Checks", "Goals"):
            panel.bl_options = set()
            bpy.utils.register_class(panel)


def script(hands):
    show_only_checks_and_goals()
    bpy.ops.linkwright.add_starter(name="two_wheel")
    goals = bpy.context.scene.linkwright.goals
    goals.speed = 0.77
    goals.runtime_minutes = 120
    bpy.ops.ed.undo_push()
    yield from hands.open_sidebar()
    yield from hands.press("0.77", across=0.3)
    yield from hands.write("1.1")
    yield from hands.key("RET")
    yield from hands.wait(2)
    yield from hands.look("goals")
    before = refs()

    clicks = hands.clicks
    yield from hands.press('battery="lipo_2s"')
    assert refs() == ["gearmotor_n20", "gearmotor_n20", "lipo_2s"]
    yield from hands.wait(1)
    yield from hands.look("goals_met")
    yield from hands.undo()
    assert refs() == before and round(bpy.context.scene.linkwright.goals.speed, 5) == 1.1
    return {"clicks": hands.clicks - clicks}


perform(script)
