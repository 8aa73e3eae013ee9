"""Write small URDFs, and compare two URDFs through yourdfpy, trimesh and pycollada."""

import io
import re
from pathlib import Path

import collada
import numpy as np
import trimesh
import yourdfpy
from lxml import etree
from numpy.testing import assert_allclose

BOX = '<geometry><box size="0.1 0.2 0.3"/></geometry>'


def inertial(mass=1, moments='ixx="0.01" iyy="0.02" izz="0.025" ixy="0" ixz="0" iyz="0"', origin=""):
    return f'<inertial>{origin}<mass value="{mass}"/><inertia {moments}/></inertial>'


def link(name, inside=None):
    return f'<link name="{name}">{inertial() + f"<visual>{BOX}</visual>" if inside is None else inside}</link>'


def joint(name, kind, parent, child, inside=""):
    return f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{inside}</joint>'


def mesh_visual(filename, more=""):
    return f'<visual><geometry><mesh filename="{filename}" {more}/></geometry></visual>'


def urdf_file(*elements, name="source.urdf"):
    path = Path(name).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(['<robot name="source">', *elements, "</robot>"]), encoding="utf-8")
    return path


def _mesh_points(path):
    if path.suffix.lower() != ".dae":
        return trimesh.load(path, force="mesh", process=False, skip_materials=True).triangles.reshape(-1, 3)
    asset = collada.Collada(str(path), ignore=[collada.common.DaeError]).assetInfo
    # Without materials, since trimesh drops a mesh whose material is broken.
    bare = io.BytesIO(re.sub(rb"(?s)<bind_material>.*?</bind_material>", b"", path.read_bytes()))
    points = trimesh.load(bare, "dae", force="mesh", process=False, ignore_broken=True).triangles.reshape(-1, 3)
    return (points[:, [0, 2, 1]] * (1, -1, 1) if asset.upaxis == "Y_UP" else points) * (asset.unitmeter or 1)


def _shape_points(shape, locate):
    geometry = shape.geometry
    if geometry.mesh:
        if (path := locate(geometry.mesh.filename)) is None:
            return np.zeros((0, 3))
        points = _mesh_points(path) * (1 if geometry.mesh.scale is None else geometry.mesh.scale)
    else:
        round_one = geometry.cylinder or geometry.sphere
        size = geometry.box.size if geometry.box else 2 * np.full(3, round_one.radius)
        size = (*size[:2], geometry.cylinder.length) if geometry.cylinder else size
        points = trimesh.creation.box(size).vertices if min(size) > 0 else np.zeros((0, 3))
    return trimesh.transform_points(points, np.eye(4) if shape.origin is None else shape.origin)


def _load(path):
    """yourdfpy's own posing knows no mimic of a fixed joint, and it has no use for materials here."""
    tree = etree.parse(str(path), etree.XMLParser(recover=True, remove_comments=True))
    etree.strip_elements(tree, "material", "transmission")
    return yourdfpy.URDF._parse_robot(tree.getroot())


def link_poses(robot, values):
    joints = {joint.name: joint for joint in robot.joints}

    def value(joint):
        leader = joints.get(joint.mimic.joint) if joint.mimic else None
        if leader is None or leader.type == "fixed":
            return values[joint.name]
        return value(leader) * joint.mimic.multiplier + joint.mimic.offset

    above = {joint.child: joint for joint in robot.joints}

    def pose(name):
        if name not in above:
            return np.eye(4)
        joint, motion = above[name], np.eye(4)
        if joint.type == "prismatic":
            motion[:3, 3] = trimesh.unitize(joint.axis) * value(joint)
        elif joint.type != "fixed":
            motion = trimesh.transformations.rotation_matrix(value(joint), joint.axis)
        return pose(joint.parent) @ (np.eye(4) if joint.origin is None else joint.origin) @ motion

    return {link.name: pose(link.name) for link in robot.links}


def assert_same_urdf(source, out, report, locate=None):
    """`locate` finds a mesh of the source, or gives None for one that is not there."""
    before, after = _load(source), _load(out)
    renamed = {(each["kind"], each["from"]): each["to"] for each in report["renamed"]}
    assert not [name for _, name in renamed if name.isidentifier()], "a legal name was changed"
    links = {link.name: link for link in after.links}
    joints = {joint.name: joint for joint in after.joints}
    assert (len(links), len(joints)) == (len(before.links), len(before.joints))

    random = np.random.RandomState(0)
    for _ in range(3):
        values = {joint.name: random.uniform(-1, 1) for joint in before.joints}
        poses = link_poses(after, {renamed.get(("joint", name), name): value for name, value in values.items()})
        for name, pose in link_poses(before, values).items():
            assert_allclose(poses[renamed.get(("link", name), name)], pose, atol=1e-5, err_msg=name)

    for old in before.joints:
        new = joints[renamed.get(("joint", old.name), old.name)]
        assert new.type == old.type, old.name
        if old.type != "fixed":
            for part, keys in (
                ("limit", ("effort", "velocity", "lower", "upper")),
                ("dynamics", ("damping", "friction")),
            ):
                keys = keys[:2] if old.type == "continuous" else keys
                figures = [[float(getattr(getattr(j, part), key, None) or 0) for key in keys] for j in (new, old)]
                assert_allclose(*figures, rtol=1e-6, err_msg=old.name)

    for old in before.links:
        new = links[renamed.get(("link", old.name), old.name)]
        if old.inertial and old.inertial.mass:
            frame = np.eye(4) if old.inertial.origin is None else old.inertial.origin
            tensor = frame[:3, :3] @ old.inertial.inertia @ frame[:3, :3].T
            assert_allclose(new.inertial.mass, old.inertial.mass, rtol=1e-6)
            assert_allclose(new.inertial.origin[:3, 3], frame[:3, 3], atol=1e-6)
            assert_allclose(new.inertial.inertia, tensor, atol=1e-6 * np.abs(tensor).max(), err_msg=old.name)
            moments = np.linalg.eigvalsh(tensor)
            if moments[0] <= 0 or moments[0] + moments[1] < moments[2] * (1 - 1e-5):
                said = [each["message"] for each in report["findings"] if each["rule"] == "mass.inertia_possible"]
                assert any(f"'{old.name}'" in message for message in said), old.name
        else:
            assert new.inertial is None or new.inertial.mass <= 1e-6, old.name
        for kind in ("visuals", "collisions"):
            clouds = [
                np.concatenate([np.zeros((0, 3)), *(_shape_points(shape, find) for shape in getattr(each, kind))])
                for each, find in ((new, out.parent.joinpath), (old, locate or source.parent.joinpath))
            ]
            assert bool(len(clouds[0])) == bool(len(clouds[1])), f"{old.name} {kind}"
            if len(clouds[0]):
                bounds = [(cloud.min(axis=0), cloud.max(axis=0)) for cloud in clouds]
                assert_allclose(*bounds, atol=1e-5 * max(1, np.abs(bounds[1]).max()), err_msg=f"{old.name} {kind}")
