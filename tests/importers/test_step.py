"""STEP files, against the closed forms of what was written and against the makers' own meshes."""

import errno
import math
import os
import re
import tempfile
from pathlib import Path

import numpy as np
import pytest
import trimesh

from linkwright.commands.mcp import call_tool
from linkwright.export import check
from linkwright.geometry import pose
from linkwright.importers.step.reader import read_cad
from linkwright.model.options import Options
from tests.support.programs import command, cube, exported, findings, program
from tests.support.step_files import Block, Product, Use, write_step

PLATE = Product(
    "plate", [Block((100, 60, 10), bores=((20, 30, 4),), color=(1, 0, 0), top_color=(0, 0, 1))], density=2.7
)
PLATE_M3 = (100 * 60 - math.pi * 4**2) * 10e-9
NUT = Product("Mutter \\X2\\00D8\\X0\\5; ''fine''", [Block((8, 8, 4), (-4, -4, 0), ((0, 0, 2.5),), color=(0, 1, 0))])
# Its two solids touch, face to face.
SERVO = Product("servo", [Block((10, 10, 10)), Block((10, 10, 10), (10, 0, 0))], density=1.5)
HAND = Product("hand", uses=[Use(NUT, (10, 0, 0)), Use(NUT, (30, 0, 0)), Use(SERVO, name="wrist servo")])
ARM = Product("arm", uses=[Use(PLATE, name="plate:1"), Use(HAND, (0, 0, 50), math.pi / 2)])


def solids_of(model):
    return {"/".join(names): node for names, node in model.top.walk() if node.body}


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    shares = []
    model = read_cad(write_step(tmp_path_factory.mktemp("step") / "arm.step", ARM), progress=shares.append)
    assert not model.findings and shares and shares == sorted(shares) and 0 <= shares[0] < shares[-1] < 1
    return solids_of(model)


def test_names_and_the_tree_arrive(arm):
    assert list(arm) == ["plate", "hand/Mutter Ø5; 'fine'", "hand/Mutter Ø5; 'fine'_2", "hand/wrist servo"]


def test_placements_compose_and_copies_share_a_mesh(arm):
    _, first, second, _ = arm.values()
    assert first.body.mesh is second.body.mesh
    assert np.allclose(second.frame, pose.from_xyz_rpy((0, 0.03, 0.05), (0, 0, math.pi / 2)), atol=1e-9)


def test_volumes_colours_and_densities(arm):
    plate, nut, _, servo = (node.body for node in arm.values())
    assert plate.volume == pytest.approx(PLATE_M3, rel=1e-4)
    assert servo.volume == pytest.approx(2e-6) and len(servo.solids) == 2
    assert {(each.color, each.density) for each in plate.materials} == {((1, 0, 0, 1), 2700), ((0, 0, 1, 1), 2700)}
    assert [(each.color, each.density) for each in nut.materials] == [((0, 1, 0, 1), None)]
    is_blue = np.array([each.color[2] == 1 for each in plate.materials])[plate.mesh.slots]
    assert np.allclose(plate.mesh.corners[is_blue][..., 2], 0.01)


def test_each_solid_has_its_own_exact_cylinders_even_after_one_of_two_colours(arm):
    plate, nut, _, servo = (node.body for node in arm.values())
    assert plate.cylinders == (((0.02, 0.03, 0), (0.02, 0.03, 0.01), 0.004),)
    assert nut.cylinders == (((0, 0, 0), (0, 0, 0.004), 0.0025),)
    assert not servo.cylinders


def test_a_part_in_inches_gives_a_piece_for_each_solid():
    blocks = [Block((1, 2, 3), bores=((0.5, 1, 0.25),), name="frame", color=(0, 1, 0)), Block((1, 1, 1), (1, 0, 0))]
    solids = solids_of(read_cad(write_step("inch.stp", Product("rig", blocks, density=8), inches=True)))
    assert list(solids) == ["frame", "rig"]
    frame = solids["frame"].body
    assert frame.volume == pytest.approx((2 - math.pi / 16) * 3 * 0.0254**3, rel=1e-3)
    assert frame.cylinders == (((0.0127, 0.0254, 0), (0.0127, 0.0254, 0.0762), 0.00635),)
    assert (frame.materials[0].color, frame.materials[0].density) == ((0, 1, 0, 1), 8000)


def test_a_log_that_cannot_be_deleted_does_not_cost_the_result(tmp_path, monkeypatch):
    def unlink_all_but_the_log(path, unlink=os.unlink, **keywords):
        if str(path).endswith("log.txt"):
            raise OSError(errno.EBUSY, "Another process has it open")
        unlink(path, **keywords)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "unlink", unlink_all_but_the_log)
    solids = solids_of(read_cad(write_step("brick.step", Product("brick", [Block((7, 11, 13))]))))
    assert solids["brick"].body.volume == pytest.approx(7 * 11 * 13e-9) and list(tmp_path.glob("*/log.txt"))


def test_the_command_turns_it_and_prints_only_the_report(capfd):
    write_step("brick.STEP", Product("brick", [Block((100, 60, 10))], density=2.7))
    status, report, err = command(capfd, "check", "brick.STEP", "--forward", "-z", "--up", "+y", "--json")
    assert (status, err, report["findings"]) == (0, "", [])
    assert report["mass_kg"] == pytest.approx(0.162, abs=2e-6)  # the empty base_link has a token mass
    assert report["centre_of_mass_m"] == pytest.approx((-0.005, -0.05, 0.03), abs=1e-6)


def test_a_terminal_shows_progress_and_wipes_it(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    write_step("servo.step", SERVO)
    status, _, err = command(capsys, "export", "servo.step", "--out", "servo.urdf")
    assert status == 0 and "\rMeshing servo.step:   0%" in err and "\rExporting: 100%\r               \r" in err


def test_a_program_includes_it_through_mcp_within_the_allowed_folder():
    write_step("servos.step", Product("two", uses=[Use(SERVO), Use(SERVO, (0, 100, 0))]))
    text = program(cube("post", "grounded = true"), 'Include pair(file = "servos.step", pos = (0, 0, 1))').read_text()
    report, is_error = call_tool("check", {"program": text}, Options(allow_paths=(Path.cwd(),)))
    assert not is_error and report["mass_kg"] == pytest.approx(1.006, abs=3e-6)
    assert report["centre_of_mass_m"] == pytest.approx(np.array((0.01, 0.055, 1.005)) * 0.006 / 1.006, abs=3e-6)
    result, is_error = call_tool("check", {"input": "servos.step"}, Options(allow_paths=(Path("other"),)))
    assert is_error and "outside the allowed folders" in result["error"]


@pytest.mark.parametrize(
    ("other", "densities", "words"),
    [
        (7.85, [None, None], "Every part is of steel"),
        (1e6, [None, None], "is that of no"),
        (1.2, [7850, 1200], "Check"),
    ],
)
def test_a_density_that_nobody_chose(other, densities, words):
    parts = [Product(name, [Block((1, 1, 1))], density=density) for name, density in (("a", 7.85), ("b", other))]
    model = read_cad(write_step("f.step", Product("top", uses=list(map(Use, parts))), system="Autodesk Translation"))
    assert [node.body.materials[0].density for node in solids_of(model).values()] == densities
    assert words in model.findings[0].message


def _nested(levels, copies):
    product = NUT
    for level in range(levels):
        product = Product(f"level {level}", uses=[Use(product)] * copies)
    return product


def _edited(change):
    path = write_step("bad.step", ARM)
    path.write_bytes(change(path.read_bytes()))


def _holding_itself():
    product = Product("loop")
    product.uses.append(Use(product))
    write_step("bad.step", product)


def _too_large():
    with open("bad.step", "wb") as file:
        file.truncate(257 * 2**20)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: _edited(lambda data: data[: len(data) // 2]), "is cut short. Copy or download it again"),
        (lambda: _edited(lambda data: bytes(range(256)) * 9), "is not a STEP file. In your CAD program"),
        (lambda: _edited(lambda data: b""), "is not a STEP file"),
        (lambda: _edited(lambda data: b"PK\3\4" + data), "is compressed. Unpack it"),
        (lambda: _edited(lambda data: data.replace(b"PRODUCT('plate','plate',", b"PRODUCT(('',")), "is damaged"),
        (lambda: _edited(lambda data: data.replace(b"PRODUCT('plate'", b"PRODUCT('plate")), "is damaged"),
        (lambda: write_step("bad.step", Product("empty")), "holds no solid"),
        (
            lambda: write_step("bad.step", ARM, more="#99999=DOCUMENT_FILE('parts\\\\Base.STEP','','',#1,'',$);"),
            "keeps its parts in other files: 'Base.STEP'. Export the assembly as one file",
        ),
        (lambda: write_step("bad.step", _nested(30, 2)), "places over 20,000"),
        (lambda: write_step("bad.step", _nested(70, 1)), "over 64 deep"),
        (_holding_itself, "holds itself"),
        (_too_large, "larger than 256 MB"),
    ],
)
def test_a_bad_file_gets_one_message(capfd, make, words):
    make()
    status, out, err = command(capfd, "export", "bad.step", "--out", "out/robot.urdf", "--json")
    assert (status, out) == (2, "") and "bad.step" in err and words in err and err.count("\n") == 1
    assert not Path("out").exists()


@pytest.mark.parametrize(("radius", "is_closed"), [(1, True), (20, False)])
def test_only_the_gap_of_a_small_face_is_closed(radius, is_closed):
    path = write_step("gap.step", Product("slab", [Block((100, 100, 10), bores=((50, 50, radius),))]))
    path.write_text(re.sub(r"CLOSED_SHELL\('',\(#\d+,", "CLOSED_SHELL('',(", path.read_text()))  # the bore's wall
    report = check(path)
    assert ("Small faces of 'slab'" in findings(report).get("import.value_changed", "")) == is_closed
    assert ("mass.closed_solids" not in findings(report)) == is_closed
    assert report["mass_kg"] == pytest.approx(0.1 * is_closed, abs=5e-5)


def test_a_solid_that_is_lost_is_named():
    path = write_step("lost.step", Product("top", uses=[Use(SERVO), Use(Product("peg", [Block((1, 1, 1), name="p")]))]))
    path.write_text(path.read_text().replace("MANIFOLD_SOLID_BREP('p',#", "MANIFOLD_SOLID_BREP('p',#999"))
    assert "A solid of 'peg' cannot be meshed" in read_cad(path).findings[0].message


def test_the_koch_arm(corpus, everything):
    path, report = exported(corpus / "koch/koch_follower.step")
    assert path.read_text().count("<collision>") == 115
    assert "mass.closed_solids" not in findings(report)
    assert "Every part is of steel" in findings(report)["import.value_changed"]
    assert len(list(path.parent.rglob("*.stl"))) == 26  # as many as the file has parts with solids


def test_the_so101_has_the_volumes_of_its_makers_meshes(corpus, everything):
    solids = solids_of(read_cad(corpus / "so101/so101_assembly.step"))
    assert len(solids) == 17
    for node in solids.values():
        if node.part_name != "sts3215":  # its STL is of another revision
            (stl,) = (corpus / "so101/assets").glob(f"{node.part_name}_v?.stl")
            assert node.body.volume == pytest.approx(trimesh.load(stl).volume, rel=0.003), node.name
