"""Robot files, and those that they name, read the same however they were saved, and are refused past their limits."""

import codecs
from pathlib import Path

import mujoco
import pytest
import trimesh

from linkwright.export import check
from linkwright.importers.urdf import xacro_file
from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.pipeline.loading import read_design
from tests.support.programs import exported
from tests.support.step_files import Block, Product, write_step
from tests.support.urdfs import inertial, link

ENCODINGS = ["utf-8-sig", "utf-16", "cp1252"]
BODY = '<worldbody><body name="arm"><joint/><geom size="0.1" mass="2"/>{}</body></worldbody>'
INCLUDE = '<include file="{}"/>'
ATTACH = '<asset><model name="p" file="{}"/></asset><worldbody><attach model="p" body="arm" prefix="p_"/></worldbody>'


def refusal(source):
    with pytest.raises(InputError) as raised:
        check(source)
    return str(raised.value)


def xacro(*elements):
    path = Path("r.xacro")
    path.write_text(f'<robot name="r" xmlns:xacro="http://www.ros.org/wiki/xacro">{"".join(elements)}</robot>')
    return path


def mjcf(inside, name="r.xml", encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"<mujoco>\n{inside}</mujoco>", encoding=encoding)
    return path


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_yaml_file_that_xacro_loads(encoding):
    Path("config").mkdir()
    Path("config/sizes.yaml").write_text("# Größe\nmass: 0.75", encoding=encoding)
    source = xacro(link("a", inertial("${xacro.load_yaml('Config/Sizes.yaml')['mass']}")))
    assert check(source)["mass_kg"] == 0.75
    assert Path("config/sizes.yaml").resolve() in read_design(source, Options()).inputs


def tenfold_macros(levels):
    macros = ['<xacro:macro name="m0"><gazebo/></xacro:macro>']
    macros += [f'<xacro:macro name="m{n + 1}">{f"<xacro:m{n}/>" * 10}</xacro:macro>' for n in range(levels)]
    return xacro(link("a"), *macros, f"<xacro:m{levels}/>")


def test_xacro_that_expands_without_measure(monkeypatch):
    monkeypatch.setattr(xacro_file, "MAX_ELEMENTS", 1000)  # xacro takes seconds to reach the real limit
    assert check(tenfold_macros(2))["mass_kg"] == 1
    assert "over 1,000 elements" in refusal(tenfold_macros(9))


def test_a_xacro_value_that_expands_without_measure():
    properties = [f'<xacro:property name="p{n + 1}" value="{f"${{p{n}}}" * 10}"/>' for n in range(12)]
    source = xacro('<xacro:property name="p0" value="ha"/>', *properties, link("${p12}"))
    assert "over 1,000,000 characters" in refusal(source)


def test_a_macro_that_calls_itself():
    assert "calls itself without end" in refusal(xacro('<xacro:macro name="m"><xacro:m/></xacro:macro><xacro:m/>'))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("use", [INCLUDE, ATTACH], ids=["included", "attached"])
def test_an_mjcf_file_within_another(use, encoding):
    mjcf(BODY.format('<site name="côté"/>'), "inner.xml", encoding)
    report = check(mjcf(use.format("inner.xml")))
    assert report["mass_kg"] == pytest.approx(2, abs=1e-5)
    assert any(each["from"].endswith("côté") for each in report["renamed"])


@pytest.mark.parametrize("inner", ["arm/links/arm.xml", "links/arm.xml"], ids=["from the model", "from the includer"])
def test_includes_in_folders_are_found_where_mujoco_finds_them(inner):
    mesh = '<asset><mesh name="bob" file="bob.stl"/></asset>'
    mjcf(mesh + BODY.format('<geom type="mesh" mesh="bob"/>'), "R&D's/arm/links/arm.xml")
    trimesh.creation.box((0.1, 0.1, 0.1)).export("R&D's/arm/links/bob.stl")
    mjcf(INCLUDE.format(inner), "R&D's/arm/all.xml")
    source = mjcf(INCLUDE.format("arm/all.xml"), "R&D's/r.xml")
    for path in (source.absolute(), exported(source, "out/r.xml")[0]):
        assert mujoco.MjModel.from_xml_path(str(path)).body("arm").mass == pytest.approx(3)


@pytest.mark.parametrize(
    ("inside", "words"),
    [
        (INCLUDE.format("r.xml"), "r.xml includes or attaches itself"),
        (ATTACH.format("r.xml"), "r.xml includes or attaches itself"),
        (BODY.format('<site pos="0 0,5 0"/>'), "r.xml:2: 'pos' holds '0,5'. Write a decimal point"),
        (
            BODY.format('<replicate count="200"><replicate count="101"><site/></replicate></replicate>'),
            "r.xml:2: This file makes over 20,000 copies",
        ),
        (BODY.format('<flexcomp name="f" count="200 200 200"/>'), "over 20,000 copies"),
        ('<asset><texture builtin="flat" type="2d" width="9000" height="9000"/></asset>', "over 80,000,000 pixels"),
        ('<asset><texture builtin="flat" type="cube" width="4000" height="1"/></asset>', "over 80,000,000 pixels"),
    ],
    ids=["include", "attach", "comma", "replicate", "flexcomp", "texture", "cube"],
)
def test_mjcf_that_is_refused_before_mujoco_sees_it(inside, words):
    assert words in refusal(mjcf(inside))


def test_mjcf_includes_have_a_depth():
    mjcf(BODY.format(""), "0.xml")
    for level in range(1, 34):
        mjcf(INCLUDE.format(f"{level - 1}.xml"), f"{level}.xml")
    assert check("32.xml")["mass_kg"] == pytest.approx(2, abs=1e-5)
    assert "over 32 files deep" in refusal("33.xml")


def test_a_step_file_that_an_editor_saved_again():
    path = write_step("block.step", Product("block", [Block((100, 100, 100))], density=2.7))
    text = path.read_text()
    path.write_bytes(codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode())
    assert check(path)["mass_kg"] == pytest.approx(2.7, abs=1e-5)
    path.write_text(text, encoding="utf-16")
    assert "is in UTF-16" in refusal(path)
