"""The built zip in the real Blender executable, shown on a TurtleBot3 Burger from its makers' meshes."""

import itertools
import json
import os
import shutil
import tomllib
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.support import turtlebot
from tests.support.controllers import assert_declared, load_controllers
from tests.support.driving import achieved_twist, load_driver, twist_error
from tests.support.readers import Mjcf, Urdf, check_urdf


@pytest.mark.parametrize("file", ["test_installed.py", "test_operators.py"])
def test_the_zip_stands_alone_and_writes_nothing_into_its_folder(blender, file):
    blender.run_tests(file)
    installed = Path(blender.variables["BLENDER_USER_RESOURCES"], "extensions/user_default/linkwright")
    files = [path for path in installed.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    found = {path.relative_to(installed).as_posix(): zlib.crc32(path.read_bytes()) for path in files}
    assert found == {entry.filename: entry.CRC for entry in zipfile.ZipFile(os.environ["LINKWRIGHT_ZIP"]).infolist()}


def test_each_operator_has_its_use_in_the_real_blender(scene):
    """This needs no zip, so a new operator is noticed without the full run."""
    from tests.in_blender import test_operators

    uses = {name.removeprefix("use_") for name in vars(test_operators) if name.startswith("use_")}
    assert set(dir(test_operators.ops)) == uses


@pytest.fixture(scope="module")
def work(blender, corpus, tmp_path_factory):
    """A folder with burger.blend, which the tests inside Blender save."""
    folder = tmp_path_factory.mktemp("burger")
    turtlebot.write_library(folder / "library", corpus)
    blender.run_tests("test_turtlebot.py", LINKWRIGHT_WORK=str(folder))
    shutil.rmtree(folder / "library")
    return folder


def export(blender, work, out, *more):
    result = blender("--background", work / "burger.blend", "--command", "linkwright", "export", "--out", out, *more)
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    return out


def test_the_controller_has_the_makers_radius_and_separation(blender, work, tmp_path, controller_parameters, urdfdom):
    package = export(blender, work, tmp_path / "burger", "--target", "ros")
    parameters = load_controllers(package)["diff_drive_controller"][1]
    assert (parameters["wheel_radius"], parameters["wheel_separation"]) == (0.033, 0.160)
    assert_declared(package, controller_parameters)
    assert "root Link: base_footprint" in check_urdf(package / "urdf" / "burger.urdf")


def test_the_urdf_loads_elsewhere_with_the_same_masses_and_poses(blender, work, tmp_path, urdfdom):
    path = export(blender, work, tmp_path / "burger.urdf")
    check_urdf(path)
    urdf, mujoco = Urdf(path), Mjcf(path)
    for link, mass in turtlebot.MASSES.items():
        assert urdf.mass(link) == mujoco.model.body(link).mass[0] == mass
        assert_allclose(urdf.pose(link), mujoco.pose(link), atol=1e-6)
    assert_allclose(
        [urdf.pose("wheel_right")[:3, 3], urdf.pose("lds")[:3, 3]], [(0, -0.08, 0.023), (-0.032, 0, 0.172)], atol=1e-6
    )


def test_the_mjcf_drives_straight_spins_and_follows_an_arc(blender, work, tmp_path):
    export(blender, work, tmp_path / "burger.xml")
    driver = load_driver(tmp_path / "burger-scene.xml")
    for twist in ((0.22, 0, 0), (0, 0, 2.84), (0.2, 0, 0.5)):
        assert twist_error(achieved_twist(driver, twist, np.array([0, 0, -0.01])), twist, 0.08) < 0.02


def test_the_command_keeps_stdout_for_the_report_and_sets_the_exit_status(blender, work):
    result = blender("--background", work / "burger.blend", "--command", "linkwright", "check", "--json")
    assert json.loads(result.stdout)["robot"] == "burger"
    result = blender(
        "--background", work / "gone.blend", "--command", "linkwright", "export", "--out", work / "gone.urdf"
    )
    assert result.returncode == 2 and "No file is open" in result.stderr and not (work / "gone.urdf").exists()


@pytest.mark.parametrize(
    ("platform", "tag", "pythons", "oldest_blender"),
    [
        ("linux-x64", "manylinux", ("cp311", "cp313"), "4.2.13"),
        ("windows-x64", "win_amd64", ("cp311", "cp313"), "4.2.13"),
        ("windows-arm64", "win_arm64", ("cp313",), "5.1.0"),
        ("macos-arm64", "arm64", ("cp311", "cp313"), "4.2.13"),
        ("macos-x64", "x86_64", ("cp311", "cp313"), "4.2.13"),
    ],
)
def test_each_platforms_zip_is_valid_and_has_wheels_for_its_blenders(blender, platform, tag, pythons, oldest_blender):
    path = next(Path(os.environ["LINKWRIGHT_ZIP"]).parent.glob(f"*-{platform}.zip"))
    result = blender("--command", "extension", "validate", path)
    assert result.returncode == 0 and "Success" in result.stdout
    manifest = tomllib.loads(zipfile.Path(path, "blender_manifest.toml").read_text())
    assert (manifest["platforms"], manifest["blender_version_min"]) == ([platform], oldest_blender)
    names = zipfile.ZipFile(path).namelist()
    wheels = [name.lower().replace("universal2", "arm64.x86_64") for name in names if name.endswith(".whl")]
    assert all(tag in name or "none-any" in name for name in wheels)
    for package, python in itertools.product(("lxml", "pyyaml", "pillow"), pythons):
        assert any(package in name and python in name for name in wheels)
    assert any("cascadio" in name for name in wheels) == (platform != "windows-arm64")
    assert [name for name in wheels if "charset" in name] == ["wheels/charset_normalizer-2.1.1-py3-none-any.whl"]
    assert len({name.lower() for name in names}) == len(names) and max(map(len, names)) < 140
