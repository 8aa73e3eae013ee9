"""The SO-101 arm, built in Blender from its makers' 13 meshes, against its makers' URDF."""

import bpy
import numpy as np
import pytest
import yourdfpy
from mathutils import Matrix
from numpy.testing import assert_allclose

from tests.support.programs import exported, findings
from tests.support.readers import Mjcf, Urdf
from tests.support.scenes import add_joint, add_object


@pytest.fixture
def makers(scene, corpus):
    urdf = yourdfpy.URDF.load(str(corpus / "so101" / "so101_new_calib.urdf"), load_meshes=False)
    meshes, links = {}, {}
    for name, link in urdf.link_map.items():
        role = "COMPONENT" if link.visuals else "FRAME"
        links[name] = add_object(
            f"my_{name}", role=role, grounded=name == "base_link", mass=link.inertial.mass * bool(link.visuals)
        )
        links[name].matrix_world = Matrix(urdf.get_transform(name).tolist())
        for visual in link.visuals:
            file = visual.geometry.mesh.filename
            if file not in meshes:
                bpy.ops.wm.stl_import(filepath=str(corpus / "so101" / file))
                meshes[file] = bpy.context.object.data
                bpy.data.objects.remove(bpy.context.object)
            add_object("body", meshes[file], parent=links[name]).matrix_basis = Matrix(visual.origin.tolist())
    assert len(meshes) == 13
    for name, joint in urdf.joint_map.items():
        stored = add_joint(
            name, links[joint.parent], links[joint.child], "Rigid" if joint.type == "fixed" else "Revolute"
        )
        if joint.limit:
            stored.use_limits[0], stored.lower[0], stored.upper[0] = True, joint.limit.lower, joint.limit.upper
            stored.effort, stored.velocity = 2.94, 4.7
    return urdf


def test_its_links_are_where_its_makers_put_them(makers):
    path, report = exported(None)
    ours, random = Urdf(path), np.random.RandomState(0)
    assert not findings(report)
    for _ in range(100):
        values = {joint.name: random.uniform(joint.limit.lower, joint.limit.upper) for joint in makers.actuated_joints}
        makers.update_cfg(values)
        ours.at(**values)
        for link in makers.link_map:
            assert_allclose(ours.pose(f"my_{link}"), makers.get_transform(link), atol=1e-5)


def test_each_joint_goes_to_an_angle_and_holds_it(makers):
    mjcf = Mjcf(exported(None, "o/arm.xml")[0])
    assert mjcf.data.ncon == 0, "the base and the shoulder overlap as hulls"
    for name in makers.actuated_joint_names:
        for target in (0.5, -0.15, 0.0):
            assert mjcf.run(1.5, **{name: target}).value(name) == pytest.approx(target, abs=0.005)
            assert mjcf.run(1).value(name) == pytest.approx(target, abs=0.005)
            assert np.abs(mjcf.data.qvel).max() < 1e-3
