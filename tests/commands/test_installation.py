"""pip installs the wheel, or the git URL, into a new environment, where the README's commands run with no checkout."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from linkwright.model.version import VERSION
from tests import tools
from tests.support.docs import examples
from tests.support.readers import Urdf


def run(*command):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(command, capture_output=True, text=True, env=variables)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel_of(checkout):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", checkout)
    (wheel,) = Path.cwd().glob("*.whl")
    return wheel.as_uri()


def git_url_of(checkout):
    git = ["git", "-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "All"]):
        run(*git, *arguments)
    return f"git+file://localhost{checkout}"  # pip 23 refuses a URL with no host


@pytest.fixture
def environment(everything, tmp_path):
    folder = tmp_path / "environment"
    run(sys.executable, "-m", "venv", folder)
    yield folder
    shutil.rmtree(folder)  # with bpy it is over 1 GB


@pytest.mark.timeout(900)
@pytest.mark.parametrize("source_of", [wheel_of, git_url_of])
def test_pip_installs_the_command_with_all_that_it_needs(environment, tmp_path, source_of):
    checkout = tmp_path / "checkout"
    shutil.copytree(tools.ROOT, checkout, ignore=shutil.ignore_patterns(".*", "build", "dist", "demo", "*.egg-info"))
    run(environment / "bin/pip", "install", "--no-compile", f"linkwright[drive,import] @ {source_of(checkout)}")
    shutil.rmtree(checkout)
    (parts,) = environment.glob("lib/*/site-packages/linkwright/parts_library")
    Path("parts_library").symlink_to(parts)
    linkwright = environment / "bin/linkwright"
    assert run(linkwright, "--version") == f"linkwright {VERSION}\n"

    lines = [line for block in examples("README.md", "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("linkwright")]
    assert commands
    for arguments in commands:
        run(linkwright, *arguments)

    # These need the files that are not modules: the runtime's scripts, and a policy.
    run(linkwright, "export", parts / "robots/omni_three.assembly", "--out", "bot", "--target", "ros")
    run(linkwright, "export", parts / "robots/quadruped_policy.assembly", "--out", "dog.xml")
    assert Path("bot/runtime/run_omni_drive.py").exists() and Path("dog-policy.onnx").exists()

    # A scene needs the bpy that pip chose.
    run(linkwright, "export", parts / "robots/two_wheel.assembly", "--out", "rover.blend")
    run(linkwright, "export", "rover.blend", "--out", "rover/rover.urdf")
    rover = Urdf(Path("rover/rover.urdf"))
    assert rover.pose("wheel_l")[1, 3] - rover.pose("wheel_r")[1, 3] == pytest.approx(0.24)
