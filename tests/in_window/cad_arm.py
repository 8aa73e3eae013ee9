"""From the SO-101's STEP file to an exported six-joint arm, with the mouse."""

import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform

STEP_FILE = WORK / "so101_assembly.step"
# The moving jaw is one solid, and needs no grouping.
LINKS = {
    "base": ("base_so101", "base_motor_holder_so101", "waveshare_mounting_plate_so101", "sts3215"),
    "shoulder": ("rotation_pitch_so101", "motor_holder_so101_base", "sts3215_2"),
    "upper_arm": ("upper_arm_so101", "sts3215_3"),
    "lower_arm": ("under_arm_so101", "motor_holder_so101_wrist", "sts3215_4"),
    "wrist": ("wrist_roll_pitch_so101", "sts3215_5"),
    "gripper": ("wrist_roll_follower_so101", "sts3215_6"),
}
# The way to the viewer, the middle and the distance. The servos show from behind, and from above.
VIEWS_FROM_LINK = {"base": ((-1, -0.5, 0.5), (0.03, 0, 0.075), 0.26), "upper_arm": ((0.3, 1, 1), (0.22, 0, 0.22), 0.3)}
WHOLE_ARM = ((-0.3, -1, 0.35), (0.16, 0, 0.14), 0.44)
ELBOW_BORE = (0.0988, -0.0264, 0.2287)


def joints():
    return [obj for obj in bpy.context.scene.objects if obj.linkwright.role == "JOINT"]


def place_of_jaw():
    return np.array(bpy.data.objects["moving_jaw_so101"].matrix_world)


def turn_view(hands, towards_viewer, middle, distance):
    view = hands.region().data
    view.view_rotation = Vector(towards_viewer).to_track_quat("Z", "Y")
    view.view_location, view.view_distance = middle, distance
    hands.clicks += 1  # for the drag
    yield from hands.wait()


def group_links(hands):
    for name, solids in LINKS.items():
        if name in VIEWS_FROM_LINK:
            yield from turn_view(hands, *VIEWS_FROM_LINK[name])
            places = hands.visible_places()
        for solid in solids:
            yield from hands.point_at(places[solid])
            yield from hands.click(shift=solid != solids[0])
            if not bpy.context.selected_objects:  # Blender drops the first simulated click after a file dialog
                yield from hands.click()
        assert {obj.name for obj in bpy.context.selected_objects} == set(solids), bpy.context.selected_objects
        yield from hands.press("group_link()")
        yield from hands.write(name)
        if name == "shoulder":
            yield from hands.look("cad_links")
        yield from hands.confirm()
        assert {obj.name for obj in bpy.data.objects[name].children} == set(solids)


def try_other_ways(hands):
    """Each is undone, so its clicks do not count."""
    clicks = hands.clicks
    yield from turn_view(hands, *WHOLE_ARM)
    yield from hands.press("pick_joint", across=0.25)
    yield from hands.point_at(ELBOW_BORE)
    yield from hands.look("cad_pick")
    yield from hands.click()
    (picked,) = joints()
    assert (picked.linkwright.joint.a.name, picked.linkwright.joint.b.name) == ("upper_arm", "lower_arm")
    frame = np.array(picked.matrix_world)
    yield from hands.undo()
    assert not joints()

    yield from hands.press("find_joints()", across=0.25)
    yield from hands.key("S")
    yield from hands.look("cad_find")
    for key in ("TAB", "RET", "B", "S", "RET", "ESC"):  # it takes back the second, and keeps only the third
        yield from hands.key(key)
    assert [obj.name for obj in joints()] == ["lower_arm_joint"] and not hands.window.modal_operators
    yield from hands.undo()
    assert not joints()
    hands.clicks = clicks
    return frame


def find_joints(hands):
    yield from hands.press("find_joints()", across=0.25)
    yield from hands.answer("A")
    for _ in range(6):  # the likely ones are left
        if hands.window.modal_operators:
            yield from hands.click()
    assert len(joints()) == 6 and not hands.window.modal_operators
    yield from hands.wait(1)
    yield from hands.press("find_limits", across=0.75)
    assert all(obj.linkwright.joint.use_limits[0] for obj in joints())


def export(hands):
    yield from hands.press("linkwright.export", across=0.75)
    dialog = hands.area("FILE_BROWSER").spaces.active.active_operator
    dialog.target = "mjcf"
    hands.clicks += 2  # for the Target menu
    yield from hands.fill_in(dialog, "effort", "2.9", "4.7")
    assert np.allclose((dialog.effort, dialog.velocity), (2.9, 4.7))
    yield from hands.choose_file(WORK / "arm.xml")
    assert (WORK / "arm.xml").exists()


def pose_and_set_zero(hands):
    """The first joint is the active one."""
    name = bpy.context.active_object.name
    at_rest = place_of_jaw()
    sidebar = hands.region("UI")
    yield from hands.move(sidebar.x + 100, sidebar.y + sidebar.height - 15)
    for _ in range(8):
        yield from hands.key("WHEELDOWNMOUSE")
    yield from hands.find("0°", sidebar.x + sidebar.width * 0.6, sidebar.y + sidebar.height - 60, sidebar.y)
    yield from hands.drag(-12)
    value, posed = bpy.data.objects[name].linkwright.joint.values[0], place_of_jaw()
    assert abs(value) > 0.1
    yield from hands.look("cad_posed")
    yield from hands.press("reverse_joint", across=0.25)
    assert abs(bpy.data.objects[name].linkwright.joint.values[0] + value) < 1e-6
    yield from hands.press("set_joint_zero", across=0.75)
    assert bpy.data.objects[name].linkwright.joint.values[0] == 0 and np.allclose(place_of_jaw(), posed, atol=1e-5)
    for _ in range(3):
        yield from hands.undo()
    assert np.allclose(place_of_jaw(), at_rest, atol=1e-6)
    return {"joint": name, "value": value, "jaw_moved": (posed @ np.linalg.inv(at_rest)).tolist()}


def script(hands):
    bpy.context.preferences.system.viewport_aa = "FXAA"  # the default draws each frame eight times
    yield from hands.open_sidebar()
    hands.area().spaces.active.overlay.show_relationship_lines = False
    yield from hands.press("import_cad", across=0.25)
    yield from hands.choose_file(STEP_FILE)
    yield from group_links(hands)
    picked = yield from try_other_ways(hands)
    yield from find_joints(hands)
    yield from export(hands)
    counts = {"clicks": hands.clicks, "numbers": hands.numbers}
    posed = yield from pose_and_set_zero(hands)
    return {**counts, "picked_elbow": picked.tolist(), "posed": posed}


perform(script)
