"""List the arm that was found, save a pose, go back to it, and undo that."""

import sys
from pathlib import Path

import bpy

sys.path.insert(0, str(Path(__file__).parent))
from hands import perform


def elbow():
    return bpy.data.objects["elbow"].linkwright.joint.values


def show_only_moveit():
    for panel in [getattr(bpy.types, name) for name in dir(bpy.types) if name.startswith("LINKWRIGHT_PT_")]:
        bpy.utils.unregister_class(panel)
        if panel.bl_label == "MoveIt":
            panel.bl_options = set()
            bpy.utils.register_class(panel)


def script(hands):
    show_only_moveit()
    bpy.ops.linkwright.add_starter(name="arm")
    bpy.ops.ed.undo_push()
    yield from hands.open_sidebar()
    yield from hands.wait(1)
    yield from hands.press("find_arms", across=0.3)
    yield from hands.press("save_pose")
    yield from hands.confirm()
    elbow()[0] = 0.25
    bpy.ops.ed.undo_push()
    yield from hands.wait(1)
    yield from hands.look("moveit")

    yield from hands.press("go_to_pose", across=0.76)
    went_to = elbow()[0]
    yield from hands.undo()
    return {"tips": [arm.tip.name for arm in bpy.context.scene.linkwright.arms], "elbow": [went_to, elbow()[0]]}


perform(script)
