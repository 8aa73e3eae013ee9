"""Bad input gets one message with the place and a remedy, exit status 2, and no file."""

from pathlib import Path

import pytest
import trimesh

from tests.support.programs import command, cube, program

BAD_PROGRAMS = [
    ('Motor m(ref = "gearmotor_37d" glue = (0, 0, 0, 0, 1, 0))', "Expected ',' or ')'"),
    ('Motor m(ref = "gearmotor_37d"', "the end of the file"),
    ('Motor m(ref = "gearmotor_37d)', "not closed"),
    ("core {", "'core' is not closed"),
    ('Moter m(ref = "gearmotor_37d")', "Did you mean 'Motor'?"),
    ('Motor m(ref = "gearmotor_37")', "Did you mean 'gearmotor_37d'?"),
    ('Motor m(ref = "gearmotor_37d", comand = @a)', "Did you mean 'command'?"),
    ('Motor m(ref = "standard_80")', "is a Standard, not a Motor"),
    ('Motor(ref = "gearmotor_37d")', "needs a name"),
    ('Component b(mesh = "cub.stl")', "Did you mean 'cube.stl'?"),
    ('Component b(mesh = "cube.stl", unit = "furlong")', "Use one of: m, cm, mm, in"),
    ('Component b(mesh = "cube.stl", scale = (1, 0, 1))', "scale of zero"),
    ('Component b(mesh = "cube.stl", ref = "bracket")', "exclude each other"),
    (cube("first"), "already used at"),
    (cube("b", "mass = 2"), "stated twice"),
    (cube("b", "pos = (0, 0)"), "a list of 3"),
    (cube("b", "density = 1,5"), "decimal point"),
    (cube("b", "pos = (0,1, 0,2, 0,3)"), "decimal point"),
    (cube("b", "pos = (nan, 0, 0)"), "finite number"),
    (cube("b", "pos = (1e999, 0, 0)"), "finite number"),
    (cube("b", mass=-1), "above 0"),
    (cube("b", "parent = @frist"), "Did you mean 'first'?"),
    (cube("b", "parent = @group/first"), "Did you mean '@first'?"),
    (cube("b", "parent = @b"), "Break this cycle"),
    (cube("b", "relative_to = @b"), "Break this cycle"),
    (cube("b", "glue = (0, 0, 0, 0, 0, 0)"), "no direction"),
    (cube("b", "on = @first.top"), "no connector 'top'"),
    (cube("b", "roll = 1"), "goes with 'glue' or 'on'"),
    ("Revolute j(a = @first)", "needs 'b'"),
    ("Planar j(a = @first, b = @first, value = 1)", "a list of 3"),
    ("Revolute j(a = @first, b = @first, effort = 0)", "above 0"),
    ("Format(version = 99)", "Update it"),
    ('Library(path = "nowhere")', "not a folder"),
]


@pytest.mark.parametrize(("line", "expected"), BAD_PROGRAMS)
def test_a_bad_program(capfd, line, expected):
    path = program(cube("first"), "# a comment", line)
    status, out, err = command(capfd, "export", path, "--out", "out/robot.urdf")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert f"{path}:3:" in err and expected in err
    assert not Path("out").exists()


BAD_PARTS = [
    ("mas_kg: 1", "Did you mean 'mass_kg'?"),
    ("kind: Motor", "stated twice"),
    ("mass_kg: 0,2", "decimal point"),
    ("com_m: [0,1, 0, 0]", "decimal point"),
    ("bodies: [{sphere: {radius_m: 0,06}}]", "decimal point"),
    ("description: Motor: 12 V", "quote text"),
    ("mass_kg: .nan", "finite number"),
    ("stall_torque_nm: 2", "has no key"),
    ("bodies: [{box: [1, 0, 1]}]", "above 0"),
    ("bodies: [{pos: [0, 0, 0]}]", "no shape"),
    ("bodies: [{mesh: gone.stl}]", "There is no file"),
    ("bodies: [{slab: {points: [[0, 0], [1, 1]], height_m: 1}}]", "no area"),
    ("connectors: {a: {pos: [0, 0, 0], dir: [0, 0, 0]}}", "no direction"),
    ("connectors: {a: {pos: [0, 0, 0], dir: [0, 0, 1], steering: {max_angle_rad: 35}}}", "radians"),
    ("mates_by: nothing", "no connector 'nothing'"),
    ("mass_kg: 1: 2", "not valid YAML"),
    ("format: 99", "Update it"),
]


@pytest.mark.parametrize(("line", "expected"), BAD_PARTS)
def test_a_bad_part_file(capfd, line, expected):
    Path("lib").mkdir()
    Path("lib/thing.yaml").write_text(f"kind: Component\n{line}\n")
    status, _, err = command(capfd, "check", program('Component a(ref = "thing")'), "--library", "lib")
    assert (status, err.count("\n")) == (2, 1)
    assert "thing.yaml:2:" in err and expected in err


@pytest.mark.parametrize("damage", [lambda data: data[:-30], lambda data: b"", lambda data: data[:80] + bytes(4)])
def test_a_damaged_mesh(capfd, damage):
    path = program(cube("a"))
    Path("cube.stl").write_bytes(damage(Path("cube.stl").read_bytes()))
    status, _, err = command(capfd, "check", path)
    assert status == 2 and f"{path}:1:" in err and "cube.stl cannot be read" in err


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("m.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 1 ", "cut short"),
        ("m.ply", trimesh.creation.box().export(file_type="ply", encoding="ascii")[:-20], "cut short"),
        ("m.stl", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_a_mesh_that_is_not_all_there(capfd, name, content, words):
    Path(name).write_bytes(content)
    status, _, err = command(capfd, "check", program(f'Component a(mesh = "{name}")'))
    assert status == 2 and words in err
