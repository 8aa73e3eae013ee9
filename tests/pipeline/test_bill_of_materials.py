import csv
import gzip
import json
import os
import subprocess
from pathlib import Path

import bpy
import pytest
from lxml import etree

from linkwright.export import check, export
from linkwright.model.errors import RefusedError
from tests.support.programs import STARTERS, command, cube, exported, omissions, program


def rows_of(source):
    path, report = exported(source, "out/parts.csv")
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), report


def quantities(rows):
    return [(row["ref"], int(row["quantity"])) for row in rows]


def total_mass(rows):
    return sum(int(row["quantity"]) * float(row["mass_kg"] or 0) for row in rows)


def test_like_parts_are_counted_together():
    rows, _ = rows_of(STARTERS["two_wheel"])
    assert list(rows[0]) == ["ref", "kind", "quantity", "mass_kg", "price", "url", "description"]
    assert dict(quantities(rows)) == {
        "round_base": 1,
        "lipo_3s": 1,
        "dual_hbridge": 1,
        "gearmotor_37d": 2,
        "standard_80": 2,
        "ball_caster_25": 1,
        "deck_riser": 1,
        "lidar_360": 1,
    }


@pytest.mark.parametrize("name", STARTERS)
def test_the_rows_weigh_what_the_robot_weighs(name):
    rows, report = rows_of(STARTERS[name])
    assert total_mass(rows) == pytest.approx(report["mass_kg"], rel=1e-5)


def test_own_meshes_of_other_sizes_or_hands_get_a_row_each():
    source = program(
        cube("a", "grounded = true"),
        cube("b", "parent = @a, pos = (1, 0, 0), rpy = (0.3, 0, 0)"),
        cube("long", "parent = @a, pos = (2, 0, 0), scale = (3, 1, 1)"),
        cube("left", "parent = @a, pos = (3, 0, 0), scale = (1, -1, 1)"),
        "Frame tip(parent = @a)",
    )
    rows, report = rows_of(source)
    assert [(row["quantity"], row["description"]) for row in rows] == [
        ("2", "100 x 100 x 100 mm"),
        ("1", "300 x 100 x 100 mm"),
        ("1", "100 x 100 x 100 mm, mirrored"),
    ]
    assert report["bom"][0]["used_as"] == ["a", "b"]


def test_the_total_price_needs_every_price():
    battery = 'Battery {}(ref = "lipo_3s", parent = @a, price = 19.9, url = "https://example.org/?a=1&b=2")'
    batteries = [battery.format("one"), battery.format("two")]
    _, report = rows_of(program(cube("a", "grounded = true"), *batteries))
    assert "total_price" not in report
    assert "'cube'" in omissions(report)["robot", "the total price"]

    source = program(cube("a", "grounded = true, price = 0"), *batteries)
    rows, report = rows_of(source)
    assert report["total_price"] == pytest.approx(39.8)
    assert (rows[1]["price"], rows[1]["url"]) == ("19.9", "https://example.org/?a=1&b=2")

    saved, _ = exported(source, "saved/robot.assembly")
    assert 'ref = "lipo_3s"' in saved.read_text()
    assert rows_of(saved)[1]["total_price"] == pytest.approx(39.8)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("=1+1", "'=1+1"),
        ("+5 V rail", "'+5 V rail"),
        ("-2+3", "'-2+3"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\\t =1+1", "'=1+1"),
        ("0603", "'0603"),
        ("3/4", "'3/4"),
        ("608", "608"),
        ("37d", "37d"),
        ("a;=1+1", "a;'=1+1"),
        ("a\\n=1+1", "a =1+1"),
        ('M3, 8 \\"long\\"; Größe 电机', 'M3, 8 "long"; Größe 电机'),
    ],
)
def test_text_stays_text(typed, written):
    Path("parts").mkdir()
    part = f'kind: Component\ndescription: "{typed}"\nurl: "{typed}"\nmass_kg: 0.00002\nbodies: [box: [1, 1, 1]]'
    Path("parts/=odd.yaml").write_text(part, encoding="utf-8")
    (row,), _ = rows_of(program('Library(path = "parts")', 'Component a(ref = "=odd", grounded = true)'))
    assert (row["ref"], row["description"], row["url"], row["mass_kg"]) == ("'=odd", written, written, "0.00002")
    assert Path("out/parts.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_a_real_spreadsheet_reads_each_text_and_number_as_it_was_stated(gnumeric):
    texts = [
        "=1+1",
        "+5 V",
        "-2+3",
        "@A1",
        'M3, 8 "long"; Größe 电机',
        "007",
        "1e3",
        "3/4",
        "may-5",
        "TRUE",
        "'x",
        "50%",
    ]
    Path("parts").mkdir()
    lines = ['Library(path = "parts")']
    for index, text in enumerate(texts):
        part = {"kind": "Component", "description": text, "mass_kg": 0.00002, "price": 1234.5}
        Path(f"parts/p{index}.yaml").write_text(json.dumps({**part, "bodies": [{"box": [1, 1, 1]}]}))
        lines += [f'Component {name}{index}(ref = "p{index}", grounded = true)' for name in "ab"]
    rows_of(program(*lines))
    environment = {**os.environ, "LC_ALL": "C.UTF-8", "GSETTINGS_BACKEND": "memory"}
    subprocess.run(["ssconvert", "out/parts.csv", "read.gnumeric"], check=True, env=environment)

    cells = {}
    for cell in etree.fromstring(gzip.decompress(Path("read.gnumeric").read_bytes())).iter("{*}Cell"):
        read_as = {"40": float, "60": str}[cell.attrib["ValueType"]]  # a formula has no type
        cells[int(cell.get("Row")), int(cell.get("Col"))] = read_as(cell.text)
    assert cells[0, 0] == "ref"
    for row, text in enumerate(texts, 1):
        expected = [f"p{row - 1}", "Component", 2, pytest.approx(0.00002), 1234.5, None, text]
        assert [cells.get((row, column)) for column in range(7)] == expected


def test_a_wrong_design_gets_no_bill():
    source = program('Diff_two_caster chassis(ref = "round_base")')
    with pytest.raises(RefusedError):
        exported(source, "out/parts.csv")
    assert not Path("out/parts.csv").exists()


def test_check_gives_the_rows_without_a_file(capfd):
    status, report, _ = command(capfd, "check", STARTERS["skid_steer"], "--target", "bom", "--json")
    assert status == 0
    assert [row["quantity"] for row in report["bom"] if row["kind"] == "Standard"] == [4]


def test_a_scene_lists_its_own_meshes_and_their_copies(scene):
    bpy.ops.linkwright.add_starter()
    bpy.ops.mesh.primitive_cube_add(size=0.02, location=(0.05, 0, 0.05))
    bpy.context.object.name = "Clamp"
    bpy.context.object.parent = scene.objects["chassis"]
    bpy.ops.object.duplicate()
    bpy.context.object.location.y = 0.03

    export(None, Path("parts.csv").absolute())
    report = check(None, "bom")
    (clamps,) = [row for row in report["bom"] if row["ref"].startswith("Clamp")]
    assert clamps["quantity"] == 2
    assert clamps["mass_kg"] == pytest.approx(1000 * 0.02**3)
    assert total_mass(report["bom"]) == pytest.approx(report["mass_kg"], rel=1e-5)
    assert "Clamp,Component,2,0.008,,,20 x 20 x 20 mm" in Path("parts.csv").read_text(encoding="utf-8")


def test_a_price_that_is_entered_in_blender_outlasts_other_figures(scene):
    bpy.ops.linkwright.add_starter()
    bpy.ops.object.select_all(action="DESELECT")
    motor = scene.objects["motor_l"]
    motor.select_set(True)
    bpy.context.view_layer.objects.active = motor
    bpy.ops.linkwright.edit_figures(stall_torque_nm=2, no_load_speed_rad_s=20.9, price=24.95)
    bpy.ops.linkwright.edit_figures(stall_torque_nm=2, no_load_speed_rad_s=20.9)
    prices = {row["used_as"][0]: row["price"] for row in check(None, "bom")["bom"] if row["kind"] == "Motor"}
    assert prices == {"motor_l": 24.95, "motor_r": None}


def test_an_imported_robots_frames_are_nothing_to_buy():
    rows, _ = rows_of(exported(STARTERS["arm"], "urdf/arm.urdf")[0])
    assert len(rows) == 11 and not {"base_link", "tool0"} & {row["ref"] for row in rows}


def test_a_library_part_that_was_scaled_gives_its_true_size(scene):
    bpy.ops.linkwright.add_starter(name="skid_steer")
    assert not any(row["description"].endswith(" mm)") for row in check(None, "bom")["bom"])
    for corner in ("fl", "fr", "rl", "rr"):
        scene.objects[f"wheel_{corner}"].scale = (1.25, 1, 1.25)
    (wheels,) = [row for row in check(None, "bom")["bom"] if row["ref"] == "standard_80"]
    assert wheels["quantity"] == 4 and "100 x 100 x " in wheels["description"]


def test_a_part_of_any_size_that_was_scaled_gives_its_true_size(scene):
    exported(program('Component mast(ref = "extrusion", length = 0.3, grounded = true)'), "mast.blend")
    bpy.data.objects["mast"].scale.z = 2
    assert check(None, "bom")["bom"][0]["description"].endswith("(600 x 20 x 20 mm)")
