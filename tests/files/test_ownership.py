"""An export replaces and removes only its own files, whatever else is in the folder."""

import json
import os
import re
import shutil
import time
import zipfile
from pathlib import Path

import mujoco
import pytest
import trimesh
from lxml import etree

from tests import tools
from tests.support.folders import arm, tree
from tests.support.programs import STARTERS, cube, exported, program

FIXTURES = tools.ROOT / "tests/fixtures/format_1"


def kept(report):
    return {finding["subject"] for finding in report["findings"] if finding["rule"] == "target.file_edited"}


def meshes_of(description):
    names = re.findall(r"[\w-]+\.stl", Path(description).read_text())
    return {name: (Path(description).parent / name).read_bytes() for name in names}


def length_of_lever(description):
    (name,) = [name for name in meshes_of(description) if "lever" in name]
    return round(trimesh.load(Path(description).parent / name).extents[0], 6)


def append(path, text="\n"):
    Path(path).write_bytes(Path(path).read_bytes() + text.encode())


@pytest.mark.parametrize("ours_first", [False, True], ids=["never ours", "edited"])
@pytest.mark.parametrize(
    ("source", "out", "beside"),
    [
        ("arm", "r.urdf", "r.srdf"),
        ("arm", "r.xml", "r-scene.xml"),
        ("two_wheel", "r.xml", "runtime/mujoco_drive.py"),
        ("omni_three", "r.sdf", "runtime/linkwright_runtime/kinematics.py"),
    ],
)
def test_a_users_file_beside_a_description_is_kept(source, out, beside, ours_first):
    exported(STARTERS[source], f"clean/{out}")
    if ours_first:
        exported(STARTERS[source], f"out/{out}")
    Path("out", beside).parent.mkdir(parents=True, exist_ok=True)
    Path("out", beside).write_text("mine")
    for _ in range(2):
        report = exported(STARTERS[source], f"out/{out}")[1]
        assert Path("out", beside).read_text() == "mine" and kept(report) == {beside}
        assert Path("out", f"{beside}.new").read_bytes() == Path("clean", beside).read_bytes()
    Path("out", beside).unlink()
    exported(STARTERS[source], f"out/{out}")
    assert tree("out") == tree("clean")


def test_an_edited_new_file_and_a_file_named_like_the_report_are_kept_too():
    Path("out").mkdir()
    for name in ("r.srdf", "r.srdf.new", "r.compile.json"):
        Path("out", name).write_text("mine")
    exported(arm(), "out/r.urdf")
    report = exported(arm("beam"), "out/r.urdf")[1]
    assert {Path("out", name).read_text() for name in kept(report)} == {"mine"} and len(kept(report)) == 3
    assert json.loads(Path("out/r.compile.json.new").read_text()) == report
    assert "beam" in Path("out/r.srdf.new.new").read_text() and not Path("out/r-lever.stl").exists()


def test_the_file_that_out_names_is_always_replaced():
    Path("r.urdf").write_text("mine")
    assert kept(exported(arm(), "r.urdf")[1]) == set() and etree.parse("r.urdf").getroot().tag == "robot"


def test_a_users_mesh_with_our_name_is_kept_and_not_used():
    Path("out").mkdir()
    Path("out/r-lever.stl").write_text("mine")
    path, report = exported(arm(), "out/r.urdf")
    assert kept(report) == {"r-lever.stl"} and Path("out/r-lever.stl").read_text() == "mine"
    assert length_of_lever(path) == 0.2


def test_an_edited_part_file_beside_a_program_is_kept_and_not_used():
    exported(arm(), "out/r.assembly")
    part = next(Path("out/r_parts").glob("*.yaml"))
    part.write_text(part.read_text().replace("mass_kg: 1.0", "mass_kg: 7.0"))
    path, report = exported(arm(), "out/r.assembly")
    assert kept(report) == {f"r_parts/{part.name}"} and "mass_kg: 7.0" in part.read_text()
    assert exported(path, "again/r.urdf")[1]["mass_kg"] == pytest.approx(2, abs=1e-5)
    assert Path("out/r_parts", re.search(r"mesh: (\S+)", part.read_text())[1]).exists()


def test_each_description_keeps_the_meshes_and_the_report_that_it_was_written_with():
    urdf, urdf_report = exported(STARTERS["two_wheel"], "out/r.urdf")
    before = meshes_of(urdf)
    mjcf, mjcf_report = exported(STARTERS["two_wheel"], "out/r.xml", max_triangles=200)
    assert meshes_of(urdf) == before and kept(mjcf_report) == set()
    assert mujoco.MjModel.from_xml_path(str(mjcf)).mesh_facenum.max() <= 200
    assert json.loads(Path("out/r.compile.json").read_text()) == mjcf_report
    assert json.loads(Path("out/r.urdf.compile.json").read_text()) == urdf_report


def test_two_descriptions_change_in_turn_and_leave_nothing_behind():
    exported(arm(), "out/r.urdf")
    exported(arm(), "out/r.sdf")
    assert meshes_of("out/r.urdf") == meshes_of("out/r.sdf")
    exported(arm(length=3), "out/r.urdf")
    assert (length_of_lever("out/r.urdf"), length_of_lever("out/r.sdf")) == (0.3, 0.2)
    exported(arm(length=4), "out/r.sdf")
    assert (length_of_lever("out/r.urdf"), length_of_lever("out/r.sdf")) == (0.3, 0.4)
    for folder in ("out", "clean"):
        for name in ("r.urdf", "r.sdf"):
            assert kept(exported(arm(length=4), f"{folder}/{name}")[1]) == set()
    assert tree("out") == tree("clean")


@pytest.mark.parametrize("mesh_format", ["stl", "obj"])
def test_a_copy_of_a_description_keeps_its_meshes(mesh_format):
    exported(arm(), "out/r.urdf", mesh_format=mesh_format)
    shutil.copy("out/r.urdf", "out/version_1.urdf")
    before = {name: data for name, data in tree("out").items() if name.startswith("r-")}
    exported(arm(length=3), "out/r.urdf", mesh_format=mesh_format)
    assert before.items() <= tree("out").items()


def test_stems_that_give_the_same_mesh_names():
    exported(arm(), "out/my arm.urdf")
    exported(arm(length=3), "out/my_arm.urdf")
    assert (length_of_lever("out/my arm.urdf"), length_of_lever("out/my_arm.urdf")) == (0.2, 0.3)


def test_robots_in_one_folder_share_the_runtime_but_not_their_wheels():
    exported(STARTERS["omni_three"], "out/a.sdf")
    before = tree("out")
    report = exported(STARTERS["tricycle"], "out/b.sdf")[1]
    (command,) = [each["reason"] for each in report["omissions"] if each["what"] == "a drive system"]
    assert before.items() <= tree("out").items()
    assert json.loads(Path("out", command.split()[-1]).read_text())["wheels"][0]["kingpin"]
    exported(arm(), "out/b.sdf")
    assert before.items() <= tree("out").items() and not Path("out", command.split()[-1]).exists()


@pytest.mark.parametrize("out", ["r.urdf", "r.xml", "r.sdf", "r.assembly"])
def test_our_obsolete_files_go(out):
    exported(STARTERS["tricycle"], f"out/{out}", mesh_format="obj")
    exported(arm(), f"out/{out}")
    for folder in ("out", "clean"):
        exported(arm("beam", jointed=False), f"{folder}/{out}")
    assert tree("out") == tree("clean")


@pytest.mark.parametrize("mesh_format", ["stl", "obj"])
def test_what_a_kept_file_names_stays_until_it_is_no_longer_named(mesh_format):
    exported(arm(), "out/bot", "ros", mesh_format=mesh_format)
    append("out/bot/urdf/arm.urdf", "<!-- mine -->")
    levers = {name: data for name, data in tree("out").items() if "lever" in name}
    without_lever = program(cube("post", "grounded = true"), name="arm")
    for _ in range(2):
        exported(without_lever, "out/bot", "ros", mesh_format=mesh_format)
        assert levers and levers.items() <= tree("out").items()
    Path("out/bot/urdf/arm.urdf").unlink()
    for folder in ("out", "clean"):
        exported(without_lever, f"{folder}/bot", "ros", mesh_format=mesh_format)
    assert tree("out") == tree("clean")


@pytest.mark.parametrize(("out", "report"), [("r.urdf", "r.compile.json"), ("", "compile.json")])
def test_a_users_copy_of_a_report_stays(out, report):
    target = None if out else "ros"
    exported(arm(), f"bot/{out}", target)
    copies = [shutil.copy(f"bot/{report}", f"bot/{report}{ending}") for ending in (".bak", ".orig", "~")]
    exported(arm("beam"), f"bot/{out}", target)
    assert all("lever" in Path(copy).read_text() for copy in copies)


def test_an_edited_cmake_file_keeps_no_old_file_in_a_folder_that_stays():
    exported(STARTERS["two_wheel"], "out/bot", "ros-gazebo-nav2")
    append("out/bot/CMakeLists.txt", "# mine\n")
    for folder in ("out", "clean"):
        exported(STARTERS["two_wheel"], f"{folder}/bot", "ros")
    for folder in ("config", "launch", "urdf"):
        assert tree(f"out/bot/{folder}") == tree(f"clean/bot/{folder}")


def test_a_folder_that_an_edited_cmake_file_installs_stays_with_a_warning():
    exported(STARTERS["omni_three"], "bot", "ros")
    append("bot/CMakeLists.txt", "# mine\n")
    assert "runtime/run_omni_drive.py" in kept(exported(STARTERS["two_wheel"], "bot", "ros")[1])
    assert Path("bot/runtime/run_omni_drive.py").exists()


def test_an_old_configuration_that_a_users_file_names_is_warned_of_each_time():
    exported(STARTERS["two_wheel"], "bot", "ros-gazebo-nav2")
    Path("bot/launch/mine.launch.py").write_text('PARAMETERS = "config/nav2.yaml"')
    for _ in range(2):
        assert kept(exported(STARTERS["car"], "bot", "ros")[1]) == {"config/nav2.yaml"}


@pytest.mark.parametrize("changed", ["package", "file"])
def test_a_package_and_a_description_in_its_folder_keep_each_others_runtime(changed):
    exports = {"package": ("bot", "ros-mujoco-nav2"), "file": ("bot/r.xml", "mjcf")}
    files = {name: exported(STARTERS["two_wheel"], *where)[1]["files"] for name, where in exports.items()}
    report = exported(arm(), *(("bot", "ros") if changed == "package" else exports["file"]))[1]
    del files[changed]
    (others,) = files.values()
    assert all(Path("bot", path).exists() for path in others) and not kept(report)


@pytest.mark.parametrize(("name", "line"), [("r-lever.obj", "o mine\n"), ("r-lever.mtl", "Ks 1 1 1\n")])
def test_an_edited_mesh_is_kept_without_checksums_or_times(name, line):
    report = exported(arm(), "out/r.urdf", mesh_format="obj")[1]
    append(f"out/{name}", line)
    del report["checksums"]
    Path("out/r.compile.json").write_text(json.dumps(report))
    assert kept(exported(arm("beam"), "out/r.urdf", mesh_format="obj")[1]) == {name}
    assert Path("out", name).read_text().endswith(line)


def test_line_ends_that_git_changed_are_no_edit():
    exported(arm(), "out/r.urdf")
    Path("out/r.srdf").write_bytes(Path("out/r.srdf").read_bytes().replace(b"\n", b"\r\n"))
    assert kept(exported(arm("beam"), "out/r.urdf")[1]) == set() and "beam" in Path("out/r.srdf").read_text()


@pytest.mark.parametrize("path", ["../outside.txt", "door/outside.txt", "ABSOLUTE"])
def test_an_edited_report_gets_nothing_outside_the_folder_removed(path):
    report = exported(arm(), "out/r.urdf")[1]
    shutil.copy("out/r.srdf", "outside.txt")
    Path("out/door").symlink_to("..")
    report["checksums"][path.replace("ABSOLUTE", os.path.abspath("outside.txt"))] = report["checksums"]["r.srdf"]
    Path("out/r.compile.json").write_text(json.dumps(report))
    exported(arm(), "out/r.urdf")
    assert Path("outside.txt").exists()


def test_a_suffix_in_capitals():
    exported(arm(), "out/ROBOT.XML")
    assert mujoco.MjModel.from_xml_path("out/ROBOT-scene.xml").nu == 1
    assert kept(exported(arm("beam"), "out/ROBOT.XML")[1]) == set() and not Path("out/ROBOT-lever.stl").exists()


class TestExportsOfFormat1:
    """files/ has arm.urdf and then arm.xml, both of `arm()`, and rover.xml. rover/ is a package."""

    @pytest.fixture(autouse=True)
    def released(self):
        zipfile.ZipFile(FIXTURES / "exports.zip").extractall("out")
        for path in Path("out").rglob("*"):
            os.utime(path, (time.time() - 60,) * 2)

    def test_are_ours(self):
        for folder in ("out", "clean"):
            reports = [exported(STARTERS["car"], f"{folder}/rover", "ros")[1]]
            reports.append(exported(STARTERS["car"], f"{folder}/files/rover.xml")[1])
            reports += [exported(arm("beam", 3), f"{folder}/files/{name}")[1] for name in ("arm.urdf", "arm.xml") * 2]
            assert [kept(report) for report in reports] == [set()] * 6
        assert tree("out") == tree("clean")

    def test_the_description_that_the_report_does_not_list_keeps_its_meshes(self):
        exported(arm(length=3), "out/files/arm.xml")
        assert (length_of_lever("out/files/arm.urdf"), length_of_lever("out/files/arm.xml")) == (0.2, 0.3)

    @pytest.mark.parametrize("keeps_its_time", [False, True])
    @pytest.mark.parametrize(
        ("out", "beside"),
        [("arm.urdf", "arm.srdf"), ("arm.xml", "arm-scene.xml"), ("rover.xml", "runtime/mujoco_drive.py")],
    )
    def test_an_edit_is_kept(self, out, beside, keeps_its_time):
        path = Path("out/files", beside)
        append(path, "\n\n")
        if keeps_its_time:
            os.utime(path, (time.time() - 60,) * 2)
        edited = path.read_bytes()
        report = exported(STARTERS["car" if out == "rover.xml" else "arm"], f"out/files/{out}")[1]
        assert kept(report) == {beside} and path.read_bytes() == edited
