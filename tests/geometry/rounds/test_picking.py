"""The axis under the pointer."""

import numpy as np
import pytest

from linkwright.geometry import pose
from linkwright.geometry.exact_faces import ExactCylinder
from linkwright.geometry.mesh import Mesh, from_corners, normals
from linkwright.geometry.primitives import Sphere, tessellate
from linkwright.geometry.rounds.picking import axis_at
from tests.support.machined import block, tube

PLACED = pose.from_xyz_rpy((0.3, -0.2, 0.1), (0.4, 0.9, -1.3))


def pick(mesh, near, cylinders=(), placed=PLACED):
    """At the middle of the triangle nearest to a point. The mesh is turned and unwelded, and the answer turned back."""
    middles = mesh.corners.mean(axis=1)
    triangle = int(np.linalg.norm(middles - near, axis=1).argmin())
    corners = mesh.transformed(placed).corners
    loose = Mesh(corners.reshape(-1, 3), np.arange(3 * len(corners)).reshape(-1, 3))
    picked = axis_at(loose, triangle, pose.apply(placed, middles[triangle]), cylinders)
    back = np.linalg.inv(placed)
    return picked and picked._replace(point=pose.apply(back, picked.point), direction=back[:3, :3] @ picked.direction)


def assert_is_z_axis(picked, within=1e-9):
    assert picked.point[:2] == pytest.approx((0, 0), abs=within)
    assert picked.direction[:2] == pytest.approx((0, 0), abs=100 * within)


@pytest.mark.parametrize("sides", [8, 32, 200])
@pytest.mark.parametrize(
    ("near", "kind", "radii"),
    [
        ((0.004, 0, 0.01), "bore", [0.004]),
        ((0.02, 0, 0.01), "shaft", [0.02]),
        ((0.012, 0, 0.03), "round edge", [0.004, 0.02]),
    ],
)
def test_each_face_of_a_tube_gives_its_axis(sides, near, kind, radii):
    picked = pick(tube(0.004, 0.02, 0, 0.03, sides=sides), near)
    assert picked.kind == kind and round(picked.radius, 9) in radii
    assert_is_z_axis(picked)


def test_a_flat_face_gives_its_centre_and_its_outward_normal():
    picked = pick(block((0.1, 0.2, 0.3), (1, 2, 3)), (1.05, 2, 3))
    assert (picked.kind, picked.radius) == ("flat face", None)
    assert picked.point == pytest.approx((1.05, 2, 3)) and picked.direction == pytest.approx((1, 0, 0))


def test_half_a_shaft_gives_the_axis_and_not_its_own_middle():
    rod = tube(0, 0.02, 0, 0.03)
    picked = pick(rod.subset(rod.corners.mean(axis=1)[:, 0] > 0), (0.02, 0, 0.01))
    assert picked.kind == "shaft"
    assert_is_z_axis(picked)


def test_a_pipe_that_is_cut_aslant_has_no_circle_and_still_gives_its_axis():
    rod = tube(0, 0.02, 0, 0.05)
    picked = pick(Mesh(rod.vertices + np.outer(rod.vertices[:, 0], pose.Z), rod.triangles), (0, 0.02, 0.025))
    assert picked.kind == "shaft" and picked.radius == pytest.approx(0.02, abs=1e-5)
    assert_is_z_axis(picked, within=1e-5)


def test_an_exact_cylinder_gives_the_axis_of_a_face_too_short_to_fit():
    rod = tube(0, 0.02, 0, 0.03)
    sliver = rod.subset(normals(rod.corners)[:, 0] > 0.95)
    cylinders = [ExactCylinder((0.001, 0, 0), (0.001, 0, 0.03), 0.02), ExactCylinder((0, 0, 0), (0, 0, 0.03), 0.02)]
    picked = pick(sliver, (0.02, 0, 0.01), cylinders, pose.IDENTITY)
    assert (picked.kind, picked.radius) == ("shaft", 0.02) and picked.point == pytest.approx((0, 0, 0.015))


def test_a_free_form_surface_gives_none():
    ball = tessellate(Sphere(1.0))
    assert pick(from_corners(ball.corners * (0.02, 0.035, 0.06)), (0.012, 0.02, 0.03)) is None
