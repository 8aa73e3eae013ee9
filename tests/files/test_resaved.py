"""Files read the same however they were saved."""

import re
import unicodedata
from pathlib import Path

import pytest
import trimesh

from linkwright.files.text import read_text
from linkwright.model.errors import InputError
from tests.support.programs import command, cube, exported, program
from tests.support.urdfs import inertial, joint, link, mesh_visual, urdf_file

MESH = "mes pièces/côté.stl"
FILES = {
    "r.assembly": f'Library(path = ".")\nComponent a(ref = "p", grounded = true, pos = (0, -0.001, 0))\n'
    f'Component b(mesh = "{MESH}", mass = 0.001, grounded = true, pos = (1, 0, 0))\n',
    "p.yaml": f'kind: Component\nmass_kg: 0.001\nbodies:\n  - {{mesh: "{MESH}", pos: [0, -0.001, 0]}}\n',
    "r.urdf": "\n".join(
        [
            '<?xml version="1.0"?>\n<robot name="r">',
            "  " + link("a", inertial(0.001) + mesh_visual(MESH)) + link("b"),
            "  " + joint("j", "fixed", "a", "b", '<origin xyz="0 -0.001 0"/>'),
            "</robot>\n",
        ]
    ),
}


def with_comment(text, encoding):
    return text.encode(encoding) + ("<!-- Größe -->" if "<" in text else "# Größe").encode("latin-1")


RESAVES = {
    "a byte-order mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "Latin-1": lambda text: with_comment(text, "latin-1"),
    "tabs": lambda text: text.replace("  ", "\t").replace(", ", ",\t"),
    "trailing commas": lambda text: re.sub(r"(?<=[^(])([)\]}])", r",\1", text).replace('1 0"', '1 0,"'),
    "capitals": lambda text: re.sub(r"Component|mesh|mass\w*|true|origin|fixed|\.stl", lambda m: m[0].upper(), text),
    "exponents": lambda text: text.replace("0.001", "1e-3"),
    "quoted numbers": lambda text: text.replace('"', "'") if "<" in text else re.sub(r"-?0\.001", r'"\g<0>"', text),
    "typographic quotes": lambda text: re.sub(r'"([^"]*)"', "\u201c\\1\u201d", text),
    "a minus sign": lambda text: text.replace("-0.", "\u22120."),
    "a dash": lambda text: text.replace("-0.", "\u20130."),
    "backslashes": lambda text: re.sub(f'"{MESH}"', lambda m: f"'{MESH}'".replace("/", "\\"), text),
    "accents as macOS stores them": lambda text: unicodedata.normalize("NFD", text),
}


@pytest.fixture
def clean():
    Path(MESH).parent.mkdir()
    trimesh.creation.box((0.1, 0.2, 0.3)).export(MESH)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("how", RESAVES)
@pytest.mark.parametrize("name", FILES)
def test_a_file_reads_the_same(clean, name, how):
    source = "r.urdf" if name == "r.urdf" else "r.assembly"
    before, report = exported(source, "before/r.urdf")
    resaved = RESAVES[how](FILES[name])
    Path(name).write_bytes(resaved if isinstance(resaved, bytes) else resaved.encode())
    after, second = exported(source, "after/r.urdf")
    assert resaved != FILES[name] and not report["findings"]
    assert (after.read_text(), second["findings"]) == (before.read_text(), [])


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_mixes_two_encodings_is_named_as_the_cause(clean, name, capfd):
    Path(name).write_bytes(with_comment(FILES[name], "utf-8"))
    _, _, messages = command(capfd, "check", "r.urdf" if name == "r.urdf" else "r.assembly", "--json")
    assert "may mix UTF-8 and Latin-1" in messages


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["°", "a→", "−0.5 °côté", "車輪", '<?xml version="1.0" encoding="windows-1252"?>é'])
def test_unicode_is_never_taken_for_latin_1(text, encoding):
    Path("short").write_bytes(text.encode(encoding))
    assert read_text(Path("short")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("text", ["", "a", "a: 1\n", "# Größe\n", 'Component a(mesh = "côté.stl")'])
def test_a_very_short_file(text, encoding):
    Path("short").write_bytes(text.encode(encoding))
    assert read_text(Path("short")) == text


@pytest.mark.parametrize("data", [FILES["p.yaml"].encode("utf-16")[:-1], bytes(range(256)), b"a\0b\0"])
def test_what_is_not_text_is_refused(data):
    Path("p.yaml").write_bytes(data)
    with pytest.raises(InputError, match="p.yaml is not a text file.* Save it as UTF-8"):
        read_text(Path("p.yaml"))


def test_a_windows_path_in_double_quotes_is_no_yaml_escape(clean):
    Path("p.yaml").write_text(FILES["p.yaml"].replace("/", "\\"), encoding="utf-8")
    assert exported("r.assembly")[1]["mass_kg"] == pytest.approx(0.002, abs=2e-6)


@pytest.mark.parametrize("xyz", ["0 0,5 0", "0,5 0,5 0,5"])
def test_a_decimal_comma_in_a_urdf_is_named(capfd, xyz):
    source = urdf_file(link("a"), link("b"), joint("j", "fixed", "a", "b", f'<origin xyz="{xyz}"/>'))
    status, _, err = command(capfd, "check", source)
    assert status == 2 and "source.urdf:4:" in err and "decimal point" in err


def test_ascii_stl_and_binary_stl_that_starts_with_solid():
    path = program('Component a(mesh = "cube.stl", density = 1000, grounded = true)')
    binary = Path("cube.stl").read_bytes()
    for data in (b"solid" + binary[5:], trimesh.creation.box((0.1,) * 3).export(file_type="stl_ascii").encode()):
        Path("cube.stl").write_bytes(data)
        assert exported(path)[1]["mass_kg"] == pytest.approx(1, rel=1e-5)


def test_a_mesh_that_is_saved_again_is_read_again():
    path = program(cube("a", "grounded = true").replace("mass = 1", "density = 1000"))
    assert exported(path)[1]["mass_kg"] == pytest.approx(1, rel=1e-5)
    trimesh.creation.box((0.1, 0.1, 0.2)).export("cube.stl")
    assert exported(path)[1]["mass_kg"] == pytest.approx(2, rel=1e-5)
