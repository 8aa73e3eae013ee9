"""Convert an armature to joints."""

import bpy
import pytest
from numpy.testing import assert_allclose

from tests.support.operators import ops
from tests.support.scenes import add_mesh, export_scene, shown

pytestmark = pytest.mark.usefixtures("scene")


def test_an_armature_converts_to_joints_with_its_limits_and_pose(scene):
    bpy.ops.object.armature_add(location=(1, 0, 0), enter_editmode=True)
    armature = bpy.context.object
    above = armature.data.edit_bones[0]
    for name, tail in (("elbow", (1, 0, 2)), ("wrist", (2, 1, 2)), ("jaw", (3, 1, 2))):
        bone = armature.data.edit_bones.new(name)
        bone.head, bone.tail, bone.parent = above.tail, tail, above
        above = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    bones, parts = armature.pose.bones, {}
    for bone in bones:
        parts[bone.name] = add_mesh(
            f"{bone.name}_mesh", parent=armature, parent_type="BONE", parent_bone=bone.name, scale=(0.2,) * 3
        )
        bone.rotation_mode = "XYZ"
    hinge, slide = bones["elbow"].constraints.new("LIMIT_ROTATION"), bones["jaw"].constraints.new("LIMIT_LOCATION")
    hinge.owner_space = slide.owner_space = "LOCAL"
    hinge.use_limit_x = hinge.use_limit_y = hinge.use_limit_z = slide.use_min_y = slide.use_max_y = True
    hinge.min_x, hinge.max_x, slide.max_y = -0.5, 1.25, 0.5
    bones["elbow"].rotation_euler.x, bones["wrist"].rotation_euler, bones["jaw"].location.y = (
        0.75,
        (0.1, 0.2, 0.3),
        0.25,
    )
    before = {name: shown(obj) for name, obj in parts.items()}
    ops.convert_armature()
    urdf, report = export_scene()
    urdf.at(**report["joint_values"])
    assert [
        (urdf.joints[n].type, urdf.joints[n].limit.lower, urdf.joints[n].limit.upper) for n in ("elbow", "jaw")
    ] == [("revolute", -0.5, 1.25), ("prismatic", 0, 0.5)]
    assert len(urdf.urdf.actuated_joints) == 5 and report["joint_values"]["elbow"] == pytest.approx(0.75, abs=1e-6)
    for name, obj in parts.items():
        assert_allclose(shown(obj), before[name], atol=1e-5)
        assert_allclose(urdf.centre(f"{name}_link"), before[name][:3, 3], atol=1e-5)
