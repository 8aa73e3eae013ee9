"""Each platform's zip meets the rules of Blender's extensions site, and holds all that it needs."""

import ast
import base64
import csv
import email
import hashlib
import io
import os
import re
import runpy
import sys
import tomllib
import zipfile
from pathlib import Path

import bpy
import pytest
from packaging import tags
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from linkwright.files.wheel_libraries import add_dll_folders
from tests.tools.blender import run_tests_in_bpy

SITE_LIMIT_BYTES = 200e6  # Blender's developers have named 300 MB; this leaves a margin
BLENDERS_NUMPY = {"3.11": "1.24.3", "3.13": "2.1.0"}  # Blender 4.2's, and the first for Python 3.13
SYSTEMS = {"linux": ("linux", "Linux"), "windows": ("win32", "Windows"), "macos": ("darwin", "Darwin")}
PYTHONS = {
    "linux-x64": ("3.11", "3.13"),
    "windows-x64": ("3.11", "3.13"),
    "windows-arm64": ("3.13",),
    "macos-arm64": ("3.11", "3.13"),
    "macos-x64": ("3.11", "3.13"),
}
IN_BLENDER = {"bpy", "bpy_extras", "blf", "gpu", "gpu_extras", "mathutils", "numpy"}
# As docs/limits.md states them.
IN_NO_ZIP = {"matplotlib", "mcp", "anyio"}
LACKING = {"macos-x64": {"mujoco", "onnxruntime"}, "windows-arm64": {"mujoco", "onnxruntime", "cascadio"}}
NETWORK_MODULES = re.compile(r"(socket|ssl|http|ftplib|smtplib|xmlrpc|requests|webbrowser|urllib\.request)\b")


@pytest.fixture(params=PYTHONS)
def platform(request):
    return request.param


@pytest.fixture
def archive(everything, platform):
    built = Path(os.environ["LINKWRIGHT_ZIP"])
    version = built.name.split("-")[1]
    with zipfile.ZipFile(built.with_name(f"linkwright-{version}-{platform}.zip")) as opened:
        yield opened


def manifest_of(archive):
    return tomllib.loads(archive.read("blender_manifest.toml").decode())


def wheels_of(archive, python=None):
    """The wheels by file name: all of them, or those that fit one Python."""
    wheels = {}
    for path in manifest_of(archive)["wheels"]:
        name = path.removeprefix("wheels/")
        if python is None or fits(name, python):
            wheels[name] = zipfile.ZipFile(io.BytesIO(archive.read(path)))
    return wheels


def fits(wheel_name, python):
    version = tuple(map(int, python.split(".")))
    stated = parse_wheel_filename(wheel_name)[3]
    platforms = [tag.platform for tag in stated]
    taken = {*tags.cpython_tags(version, platforms=platforms), *tags.compatible_tags(version, platforms=platforms)}
    return bool(stated & taken)


def info_file(wheel, name):
    (path,) = [path for path in wheel.namelist() if re.fullmatch(rf"[^/]+\.dist-info/{name}", path)]
    return wheel.read(path).decode()


def sources_that_blender_runs(archive):
    """The runtime's scripts and the launch files are only copied into exports."""
    for name in archive.namelist():
        if name.endswith(".py") and not name.startswith(("runtime/", "targets/ros/launch/")):
            yield archive.read(name).decode()


def imported_modules(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level == 0:
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
    yield from re.findall(r'require_module\("([\w.]+)"', source)


def test_the_size_is_under_the_sites_limit(archive):
    assert Path(archive.filename).stat().st_size < SITE_LIMIT_BYTES


def test_it_holds_only_source_parts_licences_and_the_listed_wheels(archive):
    names = archive.namelist()
    assert sorted(name for name in names if name.endswith(".whl")) == sorted(manifest_of(archive)["wheels"])
    for name in names:
        is_known = name.endswith((".py", ".whl", "LICENSE")) or name.startswith(("parts_library/", "licenses/"))
        assert (is_known or name == "blender_manifest.toml") and "/." not in name, name


def test_the_licences_are_those_that_the_site_requires(archive):
    assert {"SPDX:GPL-3.0-or-later", "SPDX:CC0-1.0"} <= set(manifest_of(archive)["license"])
    assert re.search(r"GNU GENERAL PUBLIC LICENSE\s+Version 3", archive.read("LICENSE").decode())
    assert "CC0" in archive.read("parts_library/LICENSE").decode()
    for name, wheel in wheels_of(archive).items():
        notices = [path for path in wheel.namelist() if re.search(r"/(LICENSE|COPYING)[^/]*$", path)]
        assert notices, name


def test_each_wheel_is_as_its_makers_recorded_it(archive):
    for name, wheel in wheels_of(archive).items():
        recorded = {row[0]: row[1] for row in csv.reader(info_file(wheel, "RECORD").splitlines()) if row}
        for path in wheel.namelist():
            if not path.endswith(("/", ".dist-info/RECORD")):
                digest = base64.urlsafe_b64encode(hashlib.sha256(wheel.read(path)).digest()).decode().rstrip("=")
                assert recorded.pop(path) == f"sha256={digest}", (name, path)
        assert not any(recorded.values()), f"{name} has lost files"


def test_blender_takes_each_wheel_to_be_for_the_platform(archive, platform):
    blender_ext = runpy.run_path(
        str(Path(bpy.utils.system_resource("SCRIPTS")) / "addons_core/bl_pkg/cli/blender_ext.py")
    )
    is_for = blender_ext["blender_platform_compatible_with_wheel_platform_from_filepath"]
    for path in manifest_of(archive)["wheels"]:
        assert is_for(platform, path), path
        assert any(fits(Path(path).name, python) for python in PYTHONS[platform]), path


def test_each_wheels_dependencies_are_in_the_zip_or_in_blender(archive, platform):
    sys_platform, system = SYSTEMS[platform.partition("-")[0]]
    for python in PYTHONS[platform]:
        machine = {"sys_platform": sys_platform, "platform_system": system, "extra": ""}
        machine |= {"python_version": python, "python_full_version": f"{python}.0"}
        metadata = [
            email.message_from_string(info_file(one, "METADATA")) for one in wheels_of(archive, python).values()
        ]
        versions = {canonicalize_name(wheel["Name"]): wheel["Version"] for wheel in metadata}
        assert len(versions) == len(metadata) and "numpy" not in versions
        versions["numpy"] = BLENDERS_NUMPY[python]
        for wheel in metadata:
            for needed in map(Requirement, wheel.get_all("Requires-Dist", [])):
                if needed.marker is None or needed.marker.evaluate(machine):
                    version = versions.get(canonicalize_name(needed.name))
                    assert version and version in needed.specifier, f"{wheel['Name']} needs {needed} on {python}"


def test_it_lacks_only_the_modules_that_the_docs_name(archive, platform):
    used = set()
    for source in sources_that_blender_runs(archive):
        used |= {module.partition(".")[0] for module in imported_modules(source)}
    used -= {*sys.stdlib_module_names, *IN_BLENDER}
    for python in PYTHONS[platform]:
        held = set()
        for wheel in wheels_of(archive, python).values():
            held |= {re.split(r"[/.]", path)[0] for path in wheel.namelist()}
        assert used - held == IN_NO_ZIP | LACKING.get(platform, set())


def test_it_asks_for_files_and_uses_no_other_permission(archive):
    assert list(manifest_of(archive)["permissions"]) == ["files"]
    for source in sources_that_blender_runs(archive):
        assert not [module for module in imported_modules(source) if NETWORK_MODULES.match(module)]
        assert ".clipboard" not in source


@pytest.mark.parametrize("platform", ["windows-x64", "windows-arm64"])
def test_windows_is_told_of_the_dlls_that_blender_4_2_leaves_out_of_reach(archive, tmp_path, monkeypatch):
    for wheel in wheels_of(archive, "3.13").values():
        wheel.extractall(tmp_path, [path for path in wheel.namelist() if ".data/" in path])
    out_of_reach = {str(dll.parent) for dll in tmp_path.rglob("*.dll")}
    added = set()
    monkeypatch.setattr(os, "add_dll_directory", added.add, raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    add_dll_folders()
    assert out_of_reach and added == out_of_reach


def test_the_zip_works_on_the_python_of_the_bpy_module(everything, tmp_path):
    """The Blender executable may have the other Python, and so take the other wheels."""
    run_tests_in_bpy(tmp_path, os.environ["LINKWRIGHT_ZIP"], "test_installed.py")
