"""The documentation's examples run, and it lists what the code has."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from linkwright.model.rule_table import RULES
from tests import tools
from tests.support.docs import examples
from tests.support.programs import STARTERS, command, exported, program, warnings

PAGES = [tools.ROOT / "README.md", *sorted((tools.ROOT / "docs").glob("*.md"))]


def test_the_readmes_commands(capfd):
    shutil.copytree(tools.ROOT / "parts_library", "parts_library")
    lines = [
        line for block in examples("README.md", "sh") for line in block.splitlines() if line.startswith("linkwright")
    ]
    assert len(lines) == 3 and not any(command(capfd, *shlex.split(line)[1:])[0] for line in lines)


def test_the_import_pages_commands_and_program(capfd):
    blocks = examples("docs/import.md", "text")
    exported(STARTERS["arm"], "so101.urdf")[0].write_text(
        Path("so101.urdf").read_text().replace('"shoulder"', '"shoulder_lift"')
    )
    rover = exported(STARTERS["two_wheel"], "rover.urdf")[0]
    rover.write_text(rover.read_text().replace('"wheel_l"', '"left"').replace('"wheel_r"', '"right"'))
    shutil.copy(rover, "robot.urdf")
    lines = [block for block in blocks if block.startswith("linkwright")]
    assert len(lines) == 2 and not any(command(capfd, *shlex.split(line)[1:])[0] for line in lines)
    base = [line for line in STARTERS["omni_three"].read_text().split("\n\n")[0].splitlines() if "riser" not in line]
    assert command(capfd, "drive", program(*base, blocks[1]))[0] == 0


def test_the_program(capfd):
    path = program(*examples("docs/programs.md", "assembly"))
    assert not warnings(path) and command(capfd, "drive", path)[0] == 0


@pytest.mark.parametrize("page", ["parts", "legs"])
def test_the_part_file(capfd, page):
    Path("mine.yaml").write_text(examples(f"docs/{page}.md", "yaml")[0])
    _, listing, err = command(capfd, "parts", "--library", ".", "--json")
    assert not err and "mine" in [part["ref"] for part in listing["parts"]]


@pytest.mark.parametrize(
    ("page", "made"), [("scenes", "rover/rover.urdf"), ("command-line", "out/rover.urdf"), ("drive-types", "driver")]
)
def test_the_python_examples(scene, monkeypatch, page, made):
    exported(shutil.copy(STARTERS["two_wheel"], "rover.assembly"), "rover.xml")
    monkeypatch.syspath_prepend("runtime")
    names = {}
    exec(examples(f"docs/{page}.md", "python")[0], names)
    assert made in names or Path(made).exists()


def test_the_list_of_rules_is_the_table_of_rules():
    listed = {}
    page = (tools.ROOT / "docs/rules.md").read_text()
    for name, severity, meaning in re.findall(r"^\|(?: `(\S+)`)? \| (error|warning) \| (.*) \|$", page, re.MULTILINE):
        if name:
            meanings = listed[name] = {}
        meanings[severity] = meaning
    assert listed == RULES


def test_every_declared_rule_is_raised_somewhere():
    files = [path for path in (tools.ROOT / "addon").rglob("*.py") if path.name != "rule_table.py"]
    source = "".join(path.read_text() for path in files)
    assert [name for name in RULES if f'"{name}"' not in source] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
