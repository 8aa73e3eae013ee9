"""Input past the stated limits is refused."""

import os
from pathlib import Path

import pytest

from tests.support.programs import STARTERS, command, cube, program

ALIASES = "\n".join(f"k{k}: &a{k} [{', '.join([f'*a{k - 1}' if k else '1'] * 10)}]" for k in range(12))


def refusal(capfd, *arguments):
    status, _, err = command(capfd, *arguments)
    assert (status, err.count("\n")) == (2, 1)
    return err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ALIASES, "over 200000 values"),
        ("a: &a [*a]", "*a names nothing"),
        ("a: " + "[" * 100_000, "nest"),
        ("a: " + "[" * 40 + "]" * 40, "nests over 32 deep"),
        ("a: 1\na: 2", "stated twice"),
        ("a: 1\n---\nb: 2", "second YAML document"),
    ],
    ids=["aliases", "cycle", "brackets", "nesting", "repeat", "documents"],
)
@pytest.mark.parametrize("statement", ['Library(path = ".") Component b(ref = "y")', 'Extra(controllers = "y.yaml")'])
def test_yaml(capfd, text, words, statement):
    Path("y.yaml").write_text(text)
    err = refusal(capfd, "check", program(cube("a"), statement), "--target", "ros")
    assert "y.yaml:" in err and words in err


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("r.assembly", "g {" * 100_000, "nest over 32 deep"),
        ("r.assembly", "Frame f(pos = " + "(" * 100_000, "nest over 32 deep"),
        ("r.assembly", "Frame f(roll = " + "1" * 1_000_000 + "x)", "finite number"),
        ("r.urdf", "<robot>" + "<a>" * 100_000, "depth"),
    ],
    ids=["groups", "tuples", "digits", "XML"],
)
def test_nesting_and_length(capfd, name, text, words):
    Path(name).write_text(text)
    assert words in refusal(capfd, "check", name)


@pytest.mark.parametrize(("name", "megabytes"), [("robot.assembly", 64), ("cube.stl", 2048)])
def test_file_size(capfd, name, megabytes):
    source = program(cube("a"))
    os.truncate(name, megabytes * 2**20 + 1)
    assert f"{name} is larger than {megabytes} MB" in refusal(capfd, "check", source)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(capfd):
    os.mkfifo("pipe.stl")
    assert "Name a file" in refusal(capfd, "check", program('Component a(mesh = "pipe.stl")'))


def test_a_part_that_repeats_without_measure(capfd):
    body = "{box: [1, 1, 1], repeat: {count: 1000, step: [1, 0, 0]}, mirror: [x, y, z]}"
    Path("y.yaml").write_text(f"kind: Component\nbodies: [{', '.join([body] * 100)}]")
    assert "over 10000 bodies" in refusal(capfd, "check", program('Component a(ref = "y")'), "--library", ".")


def test_a_task_of_days(capfd):
    source = program(STARTERS["two_wheel"].read_text(), "Move(distance = 1e5, speed = 0.3)")
    assert "over 3600 s" in refusal(capfd, "drive", source)
