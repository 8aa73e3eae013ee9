"""Big designs come out whole. How fast is for the benchmarks."""

from pathlib import Path

import bpy
import numpy as np
import pytest
import trimesh
from lxml import etree
from numpy.testing import assert_allclose

from tests.support import big
from tests.support.programs import cube, errors, exported, findings, program, warnings
from tests.support.readers import Urdf, check_urdf


def ring(around=150, across=100, size=0.1, at=(0, 0, 0)):
    vertices, quads = big.torus(around, across, size)
    return (vertices + at).astype(np.float32), quads


def volume(vertices, quads):
    return trimesh.Trimesh(vertices, big.halved(quads), process=False).volume


@pytest.mark.parametrize("faces", [big.halved, np.asarray], ids=["triangles", "quads"])
@pytest.mark.parametrize("second", ["apart", "inside out", "open", "a cavity"])
def test_a_big_mesh_of_two_shells(scene, faces, second):
    (outer, quads), (other, more) = ring(), ring(60, 40, at=(0, 0, 0.2))
    if second == "a cavity":
        other = ((other - (0, 0, 0.2)) * (0.1, 0.1, 0.1) + (0.1, 0, 0)).astype(np.float32)
    added = {"open": 0, "a cavity": -1}.get(second, 1) * volume(other, more)
    more = more if second == "apart" else more[1:] if second == "open" else more[:, ::-1]
    big.add_faces("ring", np.concatenate([outer, other]), faces(np.concatenate([quads, more + len(outer)])))
    path, report = exported(None)
    assert Urdf(path).mass("ring") == pytest.approx(2700 * (volume(outer, quads) + added), rel=1e-6)
    assert ("mass.closed_solids" in findings(report)) == (second == "open")


def test_a_mesh_beyond_mujocos_limit_is_split_with_true_normals(scene):
    vertices, quads = ring(500, 450)
    big.add_faces("ring", vertices, quads)
    path, report = exported(None)
    facets = np.concatenate(
        [np.fromfile(path.parent / name, "(4,3)<f4,<u2", offset=84)["f0"] for name in report["files"][:-1]]
    )
    assert len(report["files"]) == 4 and len(facets) == 450_000
    assert_allclose(facets[:, 0], trimesh.triangles.normals(facets[:, 1:])[0], atol=1e-5)
    written = trimesh.triangles.mass_properties(facets[:, 1:], density=2700)
    assert_allclose(Urdf(path).links["ring"].inertial.inertia, written["inertia"], rtol=1e-6, atol=1e-9)


def test_many_jointed_components_each_weigh_their_own(scene):
    big.jointed_components(100)
    urdf = Urdf(exported(None)[0])
    for k in range(100):
        assert urdf.mass(f"ring{k}") == pytest.approx(2700 * volume(*ring(25, 10, 0.1 + 1e-6 * k)), rel=1e-7)
    assert_allclose(urdf.pose("ring99")[:3, 3], bpy.data.objects["ring99"].location, atol=1e-5)


def test_a_chain_of_5000_links_exports_to_urdf_and_is_refused_for_mjcf(urdfdom):
    source = big.chain_program("chain.assembly", 5000)
    assert "link4999" in check_urdf(exported(source)[0]) and len(list(Path("out").glob("*.stl"))) == 1
    assert "490 links deep" in errors(source, "mjcf")["target.tree_depth"]


def test_100000_placements_share_one_mesh(scene, everything):
    big.instances(99, 1000)
    path, report = exported(None)
    assert len(etree.parse(path).findall("link")) == 100_001 and not report["findings"]
    assert report["mass_kg"] == pytest.approx(99_000 * 1e-3 + 1001 * 1e-6) and len(report["files"]) == 2


def test_the_pairs_that_do_not_collide_grow_with_the_links_not_their_square():
    lines = []
    for k in range(300):
        lines += [cube(f"post{k}", f"grounded = true, pos = ({k}, 0, 0)"), cube(f"flap{k}", f"pos = ({k}, 1, 0)")]
        lines.append(f"Revolute hinge{k}(a = @post{k}, b = @flap{k})")
    pairs = etree.parse(exported(program(*lines))[0].with_suffix(".srdf")).getroot()
    assert {(pair.get("link1"), pair.get("link2")) for pair in pairs} == {(f"flap{k}", f"post{k}") for k in range(300)}


def test_a_heap_of_links_finishes_with_a_warning():
    source = program(*(cube(f"c{k}", "grounded = true") for k in range(700)), cube("b"), "Revolute j(a = @c0, b = @b)")
    assert "assembly.contact_limit" in warnings(source, "sdf")
