import math

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from linkwright.files.meshes.obj import decode_obj
from linkwright.geometry import pose
from linkwright.geometry.hull import convex_hull, corner_hull, hulls_touch

RANDOM = np.random.RandomState(1)
CLOUDS = {
    "random": RANDOM.normal(size=(500, 3)),
    "grid": np.mgrid[:6, :6, :6].reshape(3, -1).T * 1e-3,
    "cylinder": np.array(trimesh.creation.cylinder(1, 0.01, sections=200).vertices) + 100,
}


@pytest.mark.parametrize("name", CLOUDS)
def test_the_hull_matches_qhull(name):
    hull = convex_hull(CLOUDS[name])
    solid = trimesh.Trimesh(hull.vertices, hull.triangles)
    assert solid.is_watertight and solid.volume == pytest.approx(ConvexHull(CLOUDS[name]).volume, rel=1e-6)


def test_a_corner_hull_drops_vertices_along_its_edges():
    prism = np.array(trimesh.creation.cylinder(1, 1, sections=24).vertices)
    prism = prism[np.hypot(prism[:, 0], prism[:, 1]) > 0.5]
    points = np.concatenate([prism * (1, 1, height) for height in np.linspace(0.01, 0.1, 10)])
    assert len(convex_hull(points).vertices) > 48
    hull = corner_hull(points)
    assert len(hull.vertices) == 48 and hull.areas.min() > 1e-4
    assert trimesh.Trimesh(hull.vertices, hull.triangles).volume == pytest.approx(ConvexHull(points).volume)


def test_a_hull_that_is_cut_short_still_holds_every_point():
    points = np.array(trimesh.creation.icosphere(5).vertices)
    hull = ConvexHull(convex_hull(points).vertices)
    assert len(hull.vertices) < len(points) / 5
    assert (points @ hull.equations[:, :3].T + hull.equations[:, 3]).max() < 1e-7
    assert hull.volume < 1.03 * 4 / 3 * math.pi


def test_hulls_touch_exactly_when_a_linear_program_finds_a_common_point():
    verdicts = set()
    for _ in range(60):
        a, b = RANDOM.normal(size=(12, 3)), RANDOM.normal(size=(12, 3)) + RANDOM.normal(size=3) * 1.7
        rows = np.block([[a.T, -b.T], [np.ones(12), np.zeros(12)], [np.zeros(12), np.ones(12)]])
        common = linprog(np.zeros(24), A_eq=rows, b_eq=[0, 0, 0, 1, 1]).success
        assert hulls_touch(a, b, 1e-9) == common
        verdicts.add(common)
    assert verdicts == {True, False}


@pytest.mark.parametrize("pitch", [math.pi / 2, -math.pi / 2, math.pi / 2 - 1e-9, 1.5708, 0.4, 3])
def test_rpy_and_quaternions_keep_the_rotation(pitch):
    expected = Rotation.from_euler("xyz", (-0.7, pitch, 0.3)).as_matrix()
    matrix = pose.from_xyz_rpy(rpy=(-0.7, pitch, 0.3))
    assert_allclose(Rotation.from_euler("xyz", pose.to_rpy(matrix)).as_matrix(), expected, atol=1e-11)
    assert_allclose(Rotation.from_quat(np.roll(pose.to_quaternion(matrix), -1)).as_matrix(), expected, atol=1e-12)


def test_a_concave_obj_face_keeps_its_notch():
    corners = [(2, 1), (1, 1), (1, 2), (0, 2), (0, 0), (2, 0)]
    text = "".join(f"v {x} {y} 0\n" for x, y in corners) + "f 1 2 3 4 5 -1\n"
    mesh, _ = decode_obj(text.encode(), None, None)
    assert trimesh.Trimesh(mesh.vertices, mesh.triangles).area == pytest.approx(3)
