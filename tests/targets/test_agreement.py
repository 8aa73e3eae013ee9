"""Blender and every target put the parts of random mechanisms where an independent oracle does."""

from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

from tests.support.oracle import Mechanism, frame, motion
from tests.support.programs import exported, findings, program
from tests.support.readers import Mjcf, Urdf, check_urdf, read_sdf
from tests.support.scenes import add_component, add_joint, reopen, shown

WEDGE = trimesh.convex.convex_hull([[0, 0, 0], [0.03, 0, 0], [0, 0.06, 0], [0, 0, 0.09]])
BETWEEN_TARGETS, WITH_BLENDER = 1e-6, 1e-5  # the second of the robot's size, which is over a metre here


def assert_wedges(points_of, poses, tolerance):
    for name, pose in poses.items():
        expected = trimesh.transform_points(WEDGE.vertices, pose)
        assert cKDTree(points_of(name)).query(expected)[0].max() < tolerance, name


def mujoco_values(mechanism):
    """MJCF has one ball joint for a Ball's three values; from side B it turns the other way."""
    values = {}
    for number, joint in enumerate(mechanism.joints, 1):
        if joint.kind == "Ball":
            turn = Rotation.from_matrix(motion("Ball", joint.values)[:3, :3])
            values[joint.name] = np.roll((turn.inv() if joint.a == f"p{number}" else turn).as_quat(), 1)
        else:
            values |= joint.named_values
    return values


def assert_targets_agree(source, mechanism, tolerance):
    path, report = exported(source)
    urdf, mjcf = Urdf(path), Mjcf(exported(source, "out/robot.xml")[0])
    assert report["joint_values"] == pytest.approx(mechanism.values, abs=1e-6)
    assert "assembly.placed_as_shown" not in findings(report)
    assert_wedges(mjcf.points, mechanism.poses(), tolerance)
    for _ in range(3):
        urdf.at(**mechanism.values)
        assert_wedges(lambda link: urdf.mesh(link).vertices, mechanism.poses(), tolerance)
        assert_wedges(mjcf.at(**mujoco_values(mechanism)).points, mechanism.poses(), tolerance)
        for name in mechanism.parts:
            assert_allclose(urdf.pose(name), mjcf.pose(name), atol=BETWEEN_TARGETS)
            assert_allclose(urdf.inertia(name), mjcf.inertia(name), atol=1e-12)
        mechanism.shuffle_values()


def as_program(mechanism):
    WEDGE.export("wedge.stl")
    return program(*mechanism.statements("wedge.stl"))


@pytest.mark.parametrize("seed", range(10))
def test_a_program(seed):
    mechanism = Mechanism(seed)
    assert_targets_agree(as_program(mechanism), mechanism, BETWEEN_TARGETS)


@pytest.mark.parametrize("seed", range(10))
def test_the_servos_hold_home_without_a_warning(seed):
    mjcf = Mjcf(exported(as_program(Mechanism(seed)), "out/robot.xml", effort=1e4)[0])
    home = mjcf.data.xpos.copy()
    assert_allclose(mjcf.run(2).data.xpos, home, atol=0.02)


@pytest.mark.parametrize("seed", range(100, 106))
def test_a_scene_that_is_modelled_posed_saved_and_written_as_a_program(scene, seed):
    mechanism = Mechanism(seed)
    objects = {
        name: add_component(name, WEDGE, location=pos, rotation_euler=rpy, grounded=name == "p0")
        for name, (pos, rpy) in mechanism.parts.items()
    }
    stored = [
        add_joint(j.name, objects[j.a], objects[j.b], j.kind, location=j.pos, rotation=j.rpy) for j in mechanism.joints
    ]
    for joint, properties in zip(mechanism.joints, stored, strict=True):
        properties.values = (*joint.values, 0, 0, 0)[:3]
    for name, pose in mechanism.poses().items():
        assert_allclose(shown(objects[name]), pose, atol=WITH_BLENDER)
    reopen()
    exported(None, "saved/robot.assembly")
    assert_targets_agree(None, mechanism, WITH_BLENDER)
    assert_targets_agree("saved/robot.assembly", Mechanism(seed), WITH_BLENDER)


@pytest.mark.parametrize("seed", range(200, 203))
def test_a_program_opened_as_a_scene(scene, seed):
    import bpy

    mechanism = Mechanism(seed)
    bpy.ops.linkwright.import_program(filepath=str(as_program(mechanism)))
    for name, pose in mechanism.poses().items():
        assert_allclose(shown(bpy.data.objects[name]), pose, atol=WITH_BLENDER)
    assert_targets_agree(None, mechanism, WITH_BLENDER)


def test_urdfdom_accepts_every_kind(urdfdom):
    assert "root Link: base_link" in check_urdf(exported(as_program(Mechanism(0)))[0])


@pytest.mark.parametrize("seed", range(5))
def test_libsdformat_reads_the_same_mechanism(everything, seed):
    mechanism = Mechanism(seed)
    source = as_program(mechanism)
    model, urdf = read_sdf(exported(source, "out/robot.sdf")[0]), Urdf(exported(source)[0])
    assert model["links"].keys() == urdf.links.keys() - {
        f"{j.name}_link{k}" for j in mechanism.joints if j.kind == "Ball" for k in (1, 2)
    }
    moved, values = {"world": np.eye(4)}, mujoco_values(mechanism)
    urdf.at(**mechanism.values)
    for name, joint in model["joints"].items():
        step, at = np.eye(4), np.array(joint["pose"])
        if joint["type"] == "ball":
            step[:3, :3] = Rotation.from_quat(np.roll(values[name], -1)).as_matrix()
        elif joint["type"] != "fixed":
            vector = np.array(joint["axis"]) * values[name]
            step = frame(vector) if joint["type"] == "prismatic" else frame(rpy=vector)
        moved[joint["child"]] = moved[joint["parent"]] @ at @ step @ np.linalg.inv(at)
        link = model["links"][joint["child"]]
        assert_allclose(moved[joint["child"]] @ link["pose"], urdf.pose(joint["child"]), atol=BETWEEN_TARGETS)
        assert link["mass"] == pytest.approx(urdf.mass(joint["child"]))
    assert all((Path("out") / name).exists() for name in ("robot-wedge.stl", "robot.sdf"))


def test_gazebo_fixes_a_urdf_without_a_chassis_to_the_world(everything):
    joints = read_sdf(exported(as_program(Mechanism(0)))[0])["joints"]
    assert [(j["type"], j["child"]) for j in joints.values() if j["parent"] == "world"] == [("fixed", "base_link")]
