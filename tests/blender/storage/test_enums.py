"""The numbers of enum items are what a .blend file holds."""

import bpy
import pytest

from linkwright.blender.storage.enums import MAKE_PART_NUMBERS, numbered_items

# The items that released files hold, numbered from 0.
RELEASED = [
    ("LinkwrightGlue", "mode", "NONE CONNECTOR POSE"),
    ("LinkwrightJoint", "kind", "Rigid Revolute Slider Cylindrical Pin_slot Planar Ball"),
    ("LinkwrightObject", "role", "BODY COMPONENT FRAME JOINT CONNECTOR OBSTACLE PROP"),
    ("LinkwrightObject", "body_role", "both visual collision"),
    ("LinkwrightObject", "collision", "default mesh hull convex box cylinder sphere capsule fit"),
    ("LinkwrightStep", "kind", "Move Arc Spin Strafe Pose Check_vel Check_acc Check_jerk Check_effort"),
    ("LinkwrightLastExport", "collision", "mesh hull convex box cylinder sphere capsule fit"),
    ("LinkwrightLastExport", "mesh_format", "stl obj glb"),
    ("LinkwrightLastExport", "ros_distro", "jazzy kilted lyrical"),
]


@pytest.mark.parametrize(("group", "name", "released"), RELEASED)
def test_a_released_item_keeps_its_number(scene, group, name, released):
    items = bpy.types.PropertyGroup.bl_rna_get_subclass_py(group).bl_rna.properties[name].enum_items
    for number, identifier in enumerate(released.split()):
        assert items[identifier].value == number


def test_a_new_part_kind_gets_a_number_that_no_other_row_changes():
    def numbers(*kinds):
        return {name: number for name, _, _, number in numbered_items(kinds, MAKE_PART_NUMBERS)}

    before = numbers("Gripper", "Motor", "Tracked")
    after = numbers("Sonar", "Motor", "Gripper", "Tracked")
    assert before.items() <= after.items()
    assert list(after) == ["Motor", "Tracked", "Sonar", "Gripper"]
    assert (after["Motor"], after["Tracked"]) == (3, 9)
