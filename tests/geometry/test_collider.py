"""Shape against shape, against closed forms and manifold3d's booleans."""

import math

import manifold3d
import numpy as np
import pytest
import trimesh

from linkwright.geometry import pose
from linkwright.geometry.collider import Collider, collide, overlap_points
from linkwright.geometry.mesh import Mesh
from linkwright.geometry.remembering import Memory
from linkwright.geometry.revolving import Revolved
from linkwright.geometry.shadows import shadow

ASKEW = pose.from_xyz_rpy((0.3, -0.2, 0.1), (0.4, -0.7, 1.1))


def mesh_of(shape):
    return Mesh(np.array(shape.vertices), np.array(shape.faces))


def box(*size):
    return mesh_of(trimesh.creation.box(size))


def tube(inner, outer, sections=48):
    return mesh_of(trimesh.creation.annulus(inner, outer, 0.05, sections=sections))


def meet(first, second, at=(0, 0, 0)):
    """Both are turned askew, so that their bounds decide nothing. The order must not matter."""
    one = Collider([(first, ASKEW)])
    other = Collider([(second, ASKEW @ pose.translation(at))])
    answer = collide(one, other, pose.IDENTITY)
    assert collide(other, one, pose.IDENTITY) == answer
    return answer


def inside_out(mesh):
    return Mesh(mesh.vertices, mesh.triangles[:, ::-1])


def unwelded(mesh):
    return Mesh(mesh.corners.reshape(-1, 3), np.arange(mesh.triangles.size).reshape(-1, 3))


def holed(mesh):
    return Mesh(mesh.vertices, mesh.triangles[1:])


@pytest.mark.parametrize("spoil", [lambda mesh: mesh, inside_out, unwelded, holed])
@pytest.mark.parametrize(
    ("depth", "expected"), [(-0.001, False), (0, False), (0.0001, False), (0.0007, True), (0.05, True)]
)
def test_equal_cubes_in_a_row_overlap_once_past_a_fit(spoil, depth, expected):
    cube = box(0.1, 0.1, 0.1)
    assert meet(spoil(cube), cube, (0.1 - depth, 0, 0)) == expected


def test_a_copy_in_the_same_place_and_a_buried_shape_overlap():
    assert meet(box(0.1, 0.1, 0.1), box(0.1, 0.1, 0.1))
    assert meet(box(0.1, 0.1, 0.1), box(0.01, 0.01, 0.01), (0.02, 0, 0))


@pytest.mark.parametrize("sections", [5, 6, 7, 11])
def test_a_tube_holds_the_points_in_its_wall_only(sections):
    points = np.random.RandomState(0).uniform(-0.04, 0.04, (2000, 3))
    bearings = (np.arange(sections) + 0.5) * math.tau / sections
    radii = (points[:, :2] @ (np.cos(bearings), np.sin(bearings))).max(axis=1) / math.cos(math.pi / sections)
    expected = (radii > 0.01) & (radii < 0.03) & (np.abs(points[:, 2]) < 0.025)
    assert (Collider([(tube(0.01, 0.03, sections), pose.IDENTITY)]).holds(points) == expected).all()


def test_a_shape_in_a_cavity_is_clear():
    hollow = trimesh.util.concatenate(trimesh.creation.box((0.1,) * 3), trimesh.creation.box((0.06,) * 3).invert())
    assert not meet(mesh_of(hollow), box(0.06, 0.06, 0.06))
    assert meet(mesh_of(hollow), box(0.062, 0.05, 0.05))


@pytest.mark.parametrize(("radius", "expected"), [(0.005, False), (0.01, False), (0.011, True)])
def test_a_shaft_fits_a_bore_that_has_other_facets(radius, expected):
    shaft = mesh_of(trimesh.creation.cylinder(radius, 0.2, sections=20))
    assert meet(tube(0.01, 0.03, sections=17), shaft) == expected


def test_foils_overlap_when_crossed_but_not_when_stacked():
    foil = box(0.1, 0.1, 0.0001)
    assert meet(foil, box(0.05, 0.0001, 0.05))
    assert not meet(foil, foil, (0.01, 0, 0.0001))


def test_a_fin_that_is_thinner_than_the_fit_does_not_reach_what_is_beside_it():
    solid = manifold3d.Manifold.cube((0.1, 0.1, 0.1)) + manifold3d.Manifold.cube((0.2, 0.00002, 0.1))
    finned = solid.to_mesh()
    finned = Mesh(finned.vert_properties.astype(float), finned.tri_verts.astype(int))
    assert not meet(finned, box(0.15, 0.0002, 0.05), (0.2, -0.00012, 0.05))


def test_a_sheet_may_lie_or_stand_on_a_solid_but_not_cut_it():
    flat = Mesh(np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * 0.02, np.array([(0, 1, 2), (0, 2, 3)]))
    cube = box(0.1, 0.1, 0.1)
    for sheet in (flat, inside_out(flat)):
        assert not meet(cube, sheet, (0, 0, 0.05))
        assert not meet(cube, sheet, (0.07, 0, 0))
        assert meet(cube, sheet, (0.068, 0, 0))


def test_a_mirrored_and_stretched_body_is_taken_as_it_is_shown():
    bar = Collider([(box(1, 1, 1), pose.scaling((-0.2, 0.02, 0.02)))])
    cube = Collider([(box(0.02, 0.02, 0.02), pose.IDENTITY)])
    assert not collide(bar, cube, pose.translation((0.11, 0, 0)))
    points = overlap_points(bar, cube, pose.translation((0.105, 0.005, 0.005)))
    assert (points.min(axis=0), points.max(axis=0)) == (
        pytest.approx((0.095, -0.005, -0.005), abs=4e-4),
        pytest.approx((0.1, 0.01, 0.01), abs=4e-4),
    )


def test_rings_at_random_poses_agree_with_a_boolean():
    ring = trimesh.creation.torus(0.05, 0.008, major_sections=16, minor_sections=8)
    solid = manifold3d.Manifold(manifold3d.Mesh(ring.vertices.astype("f4"), ring.faces.astype("u4")))
    collider = Collider([(mesh_of(ring), pose.IDENTITY)])
    random = np.random.RandomState(1)
    answers = []
    for _ in range(100):
        frame = pose.from_xyz_rpy(random.uniform(-0.05, 0.05, 3), random.uniform(-3, 3, 3))
        volume = (solid ^ solid.transform(frame[:3])).volume()
        if not 0 < volume < 3e-8:  # a graze may go either way
            assert collide(collider, collider, frame) == (volume > 0)
            answers.append(volume > 0)
    assert min(answers.count(True), answers.count(False)) > 20


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ((0, 0.03, 0), True),
        ((-0.0495, 0, 0), True),
        ((0, 0.052, 0), False),
        ((0, 0.017, 0), False),
        ((0, 0.03, 0.003), False),
    ],
)
def test_a_thin_spoke_sweeps_a_ring(at, expected):
    spoke = Revolved(Collider([(box(0.03, 0.001, 0.002), pose.translation((0.035, 0, 0)))]), pose.IDENTITY)
    assert (len(spoke.meeting_points(box(0.002, 0.002, 0.002).corners + at)) > 0) == expected


@pytest.mark.parametrize(("radius", "expected"), [(0.005, False), (0.02, True), (0.035, False)])
def test_a_turning_tube_fills_its_wall_and_not_its_bore(radius, expected):
    swept = Revolved(Collider([(tube(0.01, 0.03), pose.IDENTITY)]), pose.IDENTITY)
    assert (len(swept.meeting_points(box(0.002, 0.002, 0.002).corners + (0, radius, 0))) > 0) == expected


def test_shadows_agree_with_solving_for_each_ray():
    corners = np.random.RandomState(2).uniform(-1, 1, (40, 3, 3))
    bearings = np.linspace(-2, 4.2, 50)
    rises = np.linspace(-2, 2, 9)
    stretch = np.linspace(0.5, 1, 50)
    rays = np.stack(
        np.broadcast_arrays(np.cos(bearings)[:, None], np.sin(bearings)[:, None], np.outer(stretch, rises)), 2
    )
    for triangle in corners:
        # A ray meets a triangle if it is a positive sum of its corners.
        expected = (rays @ np.linalg.inv(triangle) > 0).all(axis=2)
        assert (shadow(triangle[None], bearings, rises, stretch) == expected).all()


def test_a_level_ray_passes_over_a_face_at_its_own_height():
    deck = box(1, 1, 0.1).corners - (0, 0, 0.05 - 1e-8)
    assert not shadow(deck, np.linspace(-math.pi, 3, 30), np.zeros(1), np.ones(30)).any()


def test_a_memory_forgets_what_was_used_longest_ago():
    memory = Memory(2.5, len)
    made = []
    for key in "abacab":
        memory.recall(key, lambda key=key: made.append(key) or bytes(1_000_000))
    assert made == ["a", "b", "c", "b"]
