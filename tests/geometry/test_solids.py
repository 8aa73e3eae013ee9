import math

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial import ConvexHull

from linkwright.files.meshes.stl import decode_stl, encode_stl
from linkwright.geometry.inertia import combine
from linkwright.geometry.mesh import Mesh
from linkwright.geometry.primitives import Capsule, Cylinder, Sphere, exact_inertia
from linkwright.geometry.solids import find_solids


def box(size=1.0, at=(0, 0, 0), inverted=False):
    shape = trimesh.creation.box(np.ones(3) * size).apply_translation(at)
    return trimesh.Trimesh(shape.vertices, shape.faces[:, ::-1], process=False) if inverted else shape


def mesh_of(*shapes, welded=False):
    joined = trimesh.util.concatenate(shapes)
    mesh = Mesh(np.array(joined.vertices), np.array(joined.faces))
    return decode_stl(encode_stl(mesh)) if welded else mesh


def weighed(mesh):
    return combine(solid.inertia for solid in find_solids(mesh).solids)


def test_a_tetrahedron_matches_its_closed_form():
    mesh = Mesh(np.vstack([np.zeros(3), np.eye(3)]), np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]))
    inertia = weighed(mesh)
    assert_allclose([inertia.mass, *inertia.centre], [1 / 6, 0.25, 0.25, 0.25], rtol=1e-12)
    assert_allclose(inertia.six, [1 / 80] * 3 + [1 / 480] * 3, rtol=1e-12)


def test_an_octahedron_far_from_its_origin_matches_its_closed_form():
    points = np.vstack([np.eye(3), -np.eye(3)]) + 1e4
    inertia = weighed(Mesh(points, ConvexHull(points).simplices))  # Qhull winds its faces at random
    assert_allclose([inertia.mass, *inertia.six], [4 / 3, *[4 / 15] * 3, 0, 0, 0], rtol=1e-9, atol=1e-12)


def test_every_plain_mesh_of_the_corpus_matches_trimesh(corpus):
    paths = sorted((corpus / "so101" / "assets").glob("*.stl"))
    assert len(paths) == 13
    for path in paths:
        mesh, expected = decode_stl(path.read_bytes()), trimesh.load(path)
        inertia = weighed(mesh)
        assert find_solids(mesh).closed.all(), path.name
        assert_allclose(inertia.mass, expected.volume, rtol=1e-5)
        assert_allclose(inertia.centre, expected.center_mass, atol=1e-5 * expected.scale)
        assert_allclose(inertia.tensor, expected.moment_inertia, atol=1e-5 * expected.moment_inertia.max())


def test_a_mesh_where_four_faces_share_an_edge_is_closed(corpus):
    mesh = decode_stl((corpus / "so101/assets/motor_holder_so101_base_v1.stl").read_bytes())
    assert weighed(mesh).mass == pytest.approx(1.33104e-5, rel=1e-5)


def test_the_turtlebots_overlapping_shells_add_and_its_cavities_subtract(corpus):
    def volumes(name):
        path = corpus / "turtlebot3_burger" / name
        shells = trimesh.load(path).split(only_watertight=False)
        return weighed(decode_stl(path.read_bytes())).mass, sorted(shell.volume for shell in shells)

    found, shells = volumes("left_tire.stl")
    assert found == pytest.approx(sum(shells)) and min(shells) > 0
    found, (pierced, *others) = volumes("lds.stl")
    # The largest inverted shell holds vertices of the housing, so it is not wholly inside.
    assert found == pytest.approx(sum(others) - pierced) and pierced < 0


@pytest.mark.parametrize(
    ("shapes", "volume"),
    [
        ([box(2), box(1, inverted=True)], 7),
        ([box(2, inverted=True), box(1)], 7),
        ([box(2), box(1)], 9),
        ([box(2), box(1, (0.75, 0, 0), inverted=True)], 9),
        ([box(2), box(1, (5, 0, 0), inverted=True)], 9),
        ([box(3), box(2, inverted=True), box(1)], 27 - 8 + 1),
        ([trimesh.creation.annulus(2, 3, 2, sections=4), box(1, inverted=True)], 2 * (18 - 8) + 1),
    ],
    ids=["cavity", "inside out", "same winding", "pokes out", "apart", "island", "in a hole"],
)
def test_a_shell_is_a_cavity_only_when_wholly_inside_and_wound_the_other_way(shapes, volume):
    assert weighed(mesh_of(*shapes)).mass == pytest.approx(volume)


@pytest.mark.parametrize("welded", [False, True])
@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize("offset", [(1, 0, 0), (1, 1, 0), (1, 1, 1)], ids=["face", "edge", "corner"])
def test_cubes_that_touch_add(offset, inverted, welded):
    mesh = mesh_of(box(), box(at=offset, inverted=inverted), welded=welded)
    assert weighed(mesh).mass == pytest.approx(2)
    assert_allclose(weighed(mesh).centre, np.array(offset) / 2, atol=1e-12)
    assert find_solids(mesh).closed.all()


def test_a_single_wall_inside_a_solid_weighs_nothing():
    second = box(at=(1, 0, 0))
    second.update_faces(second.face_normals[:, 0] > -0.5)
    mesh = mesh_of(box(), second, welded=True)
    assert weighed(mesh).mass == pytest.approx(2)
    assert find_solids(mesh).closed.all()


def test_a_fin_on_an_edge_is_open_and_the_cube_is_not():
    fin = trimesh.Trimesh([[0.5, 0.5, -0.5], [0.5, 0.5, 0.5], [2, 2, 0]], [[0, 1, 2]])
    mesh = mesh_of(box(), fin, welded=True)
    assert weighed(mesh).mass == pytest.approx(1)
    assert (~find_solids(mesh).closed).sum() == 1


def test_loose_triangles_that_nearly_meet_are_closed():
    corners = trimesh.creation.icosphere(2).triangles
    shaken = corners.reshape(-1, 3) + np.random.RandomState(0).uniform(-1e-8, 1e-8, (corners.size // 3, 3))
    mesh = Mesh(shaken, np.arange(len(shaken)).reshape(-1, 3))
    assert weighed(mesh).mass == pytest.approx(trimesh.creation.icosphere(2).volume, rel=1e-6)


def test_a_double_sided_sheet_is_no_solid():
    sheet = Mesh(np.eye(3), np.array([[0, 1, 2], [2, 1, 0]]))
    assert not find_solids(sheet).solids and not find_solids(sheet).closed.any()


@pytest.mark.parametrize("seed", range(5))
def test_randomly_flipped_faces_are_wound_outward_again(seed):
    torus = trimesh.creation.torus(1, 0.3)
    mesh = mesh_of(torus).flipped(np.random.RandomState(seed).rand(len(torus.faces)) < 0.5)
    mended = mesh.flipped(find_solids(mesh).inside_out)
    assert trimesh.Trimesh(mended.vertices, mended.triangles).volume == pytest.approx(torus.volume)


def test_primitives_match_their_closed_forms():
    assert_allclose(exact_inertia(Sphere(2)).six[:3], 0.4 * (4 / 3 * math.pi * 8) * 4)
    mass = math.pi * 4 * 3
    assert_allclose(exact_inertia(Cylinder(2, 3)).six[:3], [mass * (12 + 9) / 12] * 2 + [mass * 2])
    fine = trimesh.creation.capsule(3, 2, count=[400, 400])
    assert_allclose(exact_inertia(Capsule(2, 3)).six[:3], np.diag(fine.moment_inertia), rtol=1e-3)
