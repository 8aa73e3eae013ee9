"""Files: what is written, where, in which order, and what happens when that fails."""

import errno
import json
import os
import struct
from pathlib import Path

import mujoco
import pytest
import yaml
from lxml import etree

from linkwright.files import writer
from linkwright.model.errors import InputError, WriteError
from tests.support.programs import STARTERS, command, cube, exported, program
from tests.support.readers import Urdf


def two_parts():
    return program(cube("a", "grounded = true"), cube("b", "grounded = true, scale = (2, 2, 2)"))


def tree(folder="."):
    return {str(path): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_one_binary_stl_a_component_and_the_report_beside_the_file():
    _, report = exported(two_parts(), "new/folders/bot.urdf")
    assert json.loads(Path("new/folders/bot.compile.json").read_text()) == report
    assert sorted(os.listdir("new/folders")) == sorted([*report["files"], "bot.compile.json"])
    assert list(report)[:4] == ["format", "robot", "target", "files"] and report["robot"] == "robot"
    data = Path("new/folders/bot-b.stl").read_bytes()
    assert len(data) == 84 + 50 * 12 and {round(abs(v), 6) for v in struct.unpack("<9f", data[96:132])} == {0.1}


def test_a_path_typed_for_windows_or_from_home(capfd, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    assert command(capfd, "export", two_parts(), "--out", "~\\robots\\r.urdf")[0] == 0
    assert Path("home/robots/r.urdf").exists()


def test_the_mesh_prefix_goes_before_each_name():
    link = Urdf(exported(two_parts(), mesh_prefix="package://bot/meshes/")[0]).links["a"]
    assert {s.geometry.mesh.filename for s in (*link.visuals, *link.collisions)} == {"package://bot/meshes/robot-a.stl"}


def test_a_failure_part_way_names_what_was_written(monkeypatch):
    replace, order = os.replace, []

    def locked_by_a_viewer(source, destination):
        order.append(destination.name)
        if destination.suffix == ".urdf":
            raise PermissionError(errno.EACCES, "Permission denied")
        replace(source, destination)

    monkeypatch.setattr(writer.os, "replace", locked_by_a_viewer)
    with pytest.raises(WriteError, match=r"robot\.urdf cannot be written.*Already written: robot-a\.stl, robot-b\.stl"):
        exported(two_parts())
    assert order[-1] == "robot.urdf" and not list(Path("out").glob(".*"))


def test_a_full_disk_leaves_the_old_export_whole(monkeypatch):
    exported(two_parts())
    source, before, write = program(cube("a", mass=9), cube("b", "scale = (3, 3, 3)")), tree("out"), Path.write_bytes

    def fills_up(path, data):
        if data.startswith(b"<?xml"):
            write(path, data[:10])
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fills_up)
    with pytest.raises(WriteError, match="No space left on device. Nothing was written"):
        exported(source)
    assert tree("out") == before


def test_a_file_is_replaced_not_rewritten():
    path = exported(two_parts())[0]
    with path.open("rb") as reader:
        exported(program(cube("other")))
        assert b'name="a"' in reader.read() and b'name="other"' in path.read_bytes()


@pytest.mark.parametrize("obstacle", ["folder in the way", "file in the way", "no such place"])
def test_every_path_is_checked_before_anything_is_written(capfd, obstacle):
    source = two_parts()
    Path("out/robot-b.stl").mkdir(parents=True)
    out = {"folder in the way": "out", "file in the way": "cube.stl/sub", "no such place": "/proc/linkwright"}[obstacle]
    before = tree()
    status, _, err = command(capfd, "export", source, "--out", f"{out}/robot.urdf")
    assert (status, err.count("\n")) == (3, 1) and out in err and "Nothing was written" in err and tree() == before


@pytest.mark.parametrize(
    "out", ["outside/r.urdf", "allowed/../outside/r.urdf", "allowed/door/r.urdf", "allowed/r.urdf", "allowed2/r.urdf"]
)
def test_allow_path_holds_through_dots_and_symbolic_links(out):
    source = two_parts()
    for folder in ("allowed", "outside"):
        Path(folder).mkdir()
    Path("allowed/door").symlink_to("../outside")
    Path("allowed/r-b.stl").symlink_to("../outside/b.stl")
    before = tree()
    with pytest.raises(InputError, match="outside the allowed folders"):
        exported(source, out, allow_paths=(Path("allowed"),))
    assert tree() == before
    assert exported(source, "allowed/sub/r.urdf", allow_paths=(Path("allowed"),))[0].exists()


def test_our_own_urdf_converts_beside_its_meshes():
    path = exported(two_parts())[0]
    before = tree("out")
    assert "robot-b.stl" in exported(path, "out/robot.xml")[1]["files"]
    assert all(Path(name).read_bytes() == data for name, data in before.items() if name.endswith(".stl"))


@pytest.mark.parametrize(
    ("out", "words"),
    [
        ("aux.urdf", "the name 'aux."),
        ("Com1/r.urdf", "the name 'Com1'"),
        ("what?.urdf", "the name 'what"),
        ("dot./r.urdf", "the name 'dot.'"),
        ("long/" * 52 + "r.urdf", "over 259 characters"),
        ("locked.urdf", "close that"),
    ],
)
def test_what_windows_refuses_is_found_before_anything_is_written(monkeypatch, out, words):
    def rename(source, destination):
        if source.name == "locked.urdf":
            raise PermissionError(errno.EACCES, "The file is being used by another process")

    source, before = two_parts(), tree()
    monkeypatch.setattr(writer, "ON_WINDOWS", True)
    monkeypatch.setattr(writer.os, "rename", rename)
    with pytest.raises(WriteError, match="Nothing was written") as refusal:
        exported(source, out)
    assert words in str(refusal.value) and tree() == before
    assert exported(source, "console/auxiliary.urdf")[0].exists()


def test_names_and_descriptions_stay_text():
    odd = "a&b <c> '$(d)' ${e}; #f: ]]> %g"
    Path("lib").mkdir()
    Path("lib/p.yaml").write_text(json.dumps({"kind": "Component", "description": odd, "bodies": [{"box": [1, 1, 1]}]}))
    lines = (STARTERS["two_wheel"].read_text(), f'Library(path = "lib") Component p(ref = "p", link_name = "{odd}")')
    source, hardware = program(*lines, name=odd), {"hardware_plugin": odd, "hardware_params": (f"port={odd}",)}
    package, report = exported(source, odd, "ros", **hardware)
    description = etree.parse(next(package.glob("urdf/*.urdf")))
    assert description.findtext("*/hardware/plugin") == description.findtext("*/hardware/param") == odd
    assert odd in [each["from"] for each in report["renamed"]]
    assert [
        name for name, data in tree(package).items() if b"$(d)" in data and name.endswith((".txt", ".py", ".yaml"))
    ] == []
    exported(source, "saved/r.assembly")
    assert yaml.safe_load(Path("saved/r_parts/p.yaml").read_text())["description"] == odd
    assert mujoco.MjModel.from_xml_path(str(exported(source, f"{odd}.xml")[0].with_name(f"{odd}-scene.xml"))).nu == 2


def test_an_export_never_overwrites_its_input():
    source = program('Component a(mesh = "robot-a.stl", unit = "cm")')
    Path("cube.stl").rename("robot-a.stl")
    with pytest.raises(WriteError, match="the design is read from it"):
        exported(source, "robot.urdf")


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--out", "robot"], "--target ros"),
        (["--out", "robot.urdf", "--target", "mjcf"], "Use robot.xml"),
        (["--out", "robot.urdf", "--target", "udrf"], "Did you mean 'urdf'?"),
        (["--out", "robot.urdf", "--effort", "-3"], "positive number"),
        (["--out", "robot.urdf", "--library", "nowhere"], "not a folder"),
        (["--out", "ro\x01bot.urdf"], "another name"),
        (["--out", "robot.urdf", "--bodies", "a"], "unrecognized"),
    ],
)
def test_bad_usage_exits_with_2(capfd, arguments, expected):
    status, _, err = command(capfd, "export", STARTERS["two_wheel"], *arguments)
    assert status == 2 and expected in err and not tree()


def test_check_prints_the_report_of_an_export_without_its_files(capfd):
    status, report, _ = command(capfd, "check", STARTERS["car"], "--target", "mjcf", "--json")
    assert status == 0 and not tree()
    assert report == {
        key: value
        for key, value in exported(STARTERS["car"], "o/car.xml")[1].items()
        if key not in ("files", "checksums")
    }
