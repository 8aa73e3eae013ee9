"""A primitive's texture lies where MuJoCo draws it, so that Blender and mesh files show the same."""

import math

import pytest
import trimesh
from numpy.testing import assert_allclose

from linkwright.geometry.mesh import Projection
from linkwright.geometry.primitives import Box, Capsule, Cylinder, Sphere
from linkwright.geometry.texturing import textured_primitive

ON_SIDE = (0.3 * math.cos(math.radians(36)), 0.3 * math.sin(math.radians(36)), 0.1)


# The coordinates were read from MuJoCo's renders of an image whose colours are its own coordinates.
@pytest.mark.parametrize(
    ("shape", "projection", "point", "uv"),
    [
        (Box(0.8, 0.6, 0.4), Projection("2d"), (-0.4, 0.12, 0.12), (0.7, 0.8)),
        (Box(0.8, 0.6, 0.4), Projection("2d", per_metre=True), (0.08, 0.12, 0.2), (0.24, 0.91)),
        (Box(0.8, 0.6, 0.4), Projection("2d", (0.5, 0.25)), (0.4, 0.12, 0.12), (0.35, 0.95)),
        (Sphere(0.3), Projection("2d"), (-0.075, 0.231, -0.176), (0.3, 0.3)),
        (Cylinder(0.3, 0.4), Projection("2d"), ON_SIDE, (0.1, 0.75)),
        (Cylinder(0.3, 0.4), Projection("2d"), (0.06, 0.12, 0.2), (0.6, 0.3)),
        (Capsule(0.3, 0.4), Projection("2d"), (0.143, 0.104, 0.443), (0.1, 0.6)),
        (Capsule(0.3, 0.4), Projection("2d"), (0.231, 0.168, -0.293), (0.1, 0.8)),
    ],
)
def test_a_point_has_the_texture_coordinates_that_mujoco_gives_it(shape, projection, point, uv):
    mesh = textured_primitive(shape, projection)
    nearest = trimesh.triangles.closest_point(mesh.corners, [point] * len(mesh.corners))
    triangle = ((nearest - point) ** 2).sum(axis=1).argmin()
    (weights,) = trimesh.triangles.points_to_barycentric(mesh.corners[[triangle]], nearest[[triangle]])
    assert_allclose(weights @ mesh.uvs[triangle], uv, atol=0.01)
