"""Build, try and test Linkwright. Each command sets up what it needs.

python build.py                the extension zip for this machine, in dist/ (--platform all: every one, validated)
python build.py demo           export a starter robot to demo/, and drive it in MuJoCo
python build.py test           the tests; --all adds the real Blender and the other heavy tools
python build.py lint           ruff, mypy and import-linter
python build.py bench          the benchmarks
python build.py train          the policy of the quadruped_policy starter
python build.py screenshots    the pictures in docs/images, from the real Blender window
"""

from __future__ import annotations

import argparse
import os
import platform
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BLENDER_PYTHONS = {"3.11": "4.5", "3.13": "5.2"}  # each with the bpy that the tests use by default
BUNDLED = ("lxml", "PyYAML")
IMPORTERS = ("pycollada", "python-dateutil", "six", "trimesh", "xacro")  # the second and third are for the first
SIMULATORS = ("mujoco-core", "onnxruntime")  # for the test drive; neither has a wheel for macos-x64
PIP_PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "macos-arm64": ("macosx_14_0_arm64",),
    "macos-x64": ("macosx_11_0_x86_64",),
}
BPY_LIBRARIES = "libx11-6 libxext6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libice6 libgl1 libegl1"


def run(*command: object, otherwise: str = "", env: dict[str, str] | None = None) -> None:
    status = subprocess.run([str(word) for word in command], cwd=ROOT, env=env, check=False).returncode
    if status:
        sys.exit(otherwise or status)


def find_python(versions: Sequence[str], purpose: str) -> str:
    """This Python if its version is one of those given, else one on the PATH."""
    if "{}.{}".format(*sys.version_info) in versions:
        return sys.executable
    for version in versions:
        found = shutil.which(f"python{version}")
        if found and subprocess.run([found, "-V"], capture_output=True, check=False).returncode == 0:
            return found
    sys.exit(f"{purpose} needs Python {' or '.join(versions)}. Install one, and run this with it.")


def environment(name: str, base_python: str, *installs: Sequence[str]) -> Path:
    """The Python of a virtual environment in the checkout, which is set up again when its needs change."""
    folder = ROOT / name
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    stamp, needs = folder / "linkwright.stamp", repr((ROOT, installs)) + (ROOT / "pyproject.toml").read_text()
    if not (python.exists() and stamp.exists() and stamp.read_text() == needs):
        print(f"Setting up {name} ...", flush=True)
        run(base_python, "-m", "venv", folder, otherwise="Python's venv module is missing: apt install python3-venv")
        for arguments in installs:
            run(python, "-m", "pip", "install", "--quiet", *arguments, otherwise="pip could not install the packages.")
        stamp.write_text(needs)
    return python


def test_environment(bpy: str | None = None) -> Path:
    versions = list(BLENDER_PYTHONS) if bpy is None else ["3.11" if bpy < "5.1" else "3.13"]
    base = find_python(versions, "Blender's bpy module")
    release = bpy or BLENDER_PYTHONS["3.11" if "3.11" in subprocess.check_output([base, "-V"], text=True) else "3.13"]
    python = environment(
        f".venv-{bpy}" if bpy else ".venv", base, ["-e", ".[drive,import,mcp,train,convex,test]", f"bpy=={release}.*"]
    )
    run(python, "-c", "import bpy", otherwise=f"bpy does not load. On Debian or Ubuntu: apt install {BPY_LIBRARIES}")
    return python


def this_platform() -> str:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


def download_wheels(target: str) -> list[Path]:
    folder = ROOT / "build" / "wheels" / target
    packages = (*BUNDLED, *IMPORTERS, *(() if target == "macos-x64" else SIMULATORS))
    stamp, needs = folder / "linkwright.stamp", repr((packages, BLENDER_PYTHONS, PIP_PLATFORMS[target]))
    if not (stamp.exists() and stamp.read_text() == needs):
        shutil.rmtree(folder, ignore_errors=True)
        tags = [word for tag in PIP_PLATFORMS[target] for word in ("--platform", tag)]
        for version in BLENDER_PYTHONS:
            run(
                sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:",
                "--python-version", version, *tags, "--dest", folder, *packages,
                otherwise=f"pip could not download the wheels for {target}. It needs pip and the network.",
            )  # fmt: skip
        stamp.write_text(needs)
    return sorted(folder.glob("*.whl"))


def build_zip(target: str) -> Path:
    """The zip's root is addon/, with the manifest, the parts and the wheels beside its modules."""
    if target not in PIP_PLATFORMS:
        sys.exit(f"Blender has no build for {target}. Pass --platform with one of: {', '.join(PIP_PLATFORMS)}.")
    files = {f"wheels/{wheel.name}": wheel for wheel in download_wheels(target)}
    manifest = (ROOT / "blender_manifest.toml").read_text() + f"platforms = {[target]}\nwheels = {list(files)}\n"
    version = manifest.split('\nversion = "')[1].split('"')[0]
    for folder, prefix in (("addon", ""), ("parts_library", "parts_library/")):
        for path in sorted((ROOT / folder).rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                files[prefix + path.relative_to(ROOT / folder).as_posix()] = path
    contents = {"blender_manifest.toml": manifest.encode(), "LICENSE": (ROOT / "LICENSE").read_bytes()}
    archive = ROOT / "dist" / f"linkwright-{version}-{target}.zip"
    archive.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in {**contents, **{name: path.read_bytes() for name, path in files.items()}}.items():
            entry = zipfile.ZipInfo(name)  # its fixed date keeps the zip reproducible
            entry.external_attr = 0o644 << 16
            zipped.writestr(entry, content, zipfile.ZIP_STORED if name.endswith(".whl") else zipfile.ZIP_DEFLATED)
    print(f"Built {archive}", flush=True)
    return archive


def build_release() -> dict[str, Path]:
    """The zip of every platform, each checked by Blender's own validator."""
    python = test_environment()
    validator = next(python.parent.parent.glob("**/addons_core/bl_pkg/cli/blender_ext.py"))
    archives = {target: build_zip(target) for target in PIP_PLATFORMS}
    for archive in archives.values():
        run(python, validator, "validate", archive, otherwise=f"Blender refuses {archive.name}.")
    return archives


def demo() -> None:
    base = sys.executable if sys.version_info[1] >= 11 else find_python(["3.11", "3.12", "3.13"], "Linkwright")
    # A program needs no Blender, so the demo does without bpy's 400 MB.
    python = environment(".venv-demo", base, ["numpy", *BUNDLED, "mujoco", "matplotlib"], ["--no-deps", "-e", "."])
    starter = "parts_library/robots/two_wheel.assembly"
    for arguments in (
        ("export", starter, "--out", "demo/urdf/two_wheel.urdf"),
        ("export", starter, "--out", "demo/mjcf/two_wheel.xml"),
        ("export", starter, "--out", "demo/two_wheel_robot", "--target", "ros"),
        ("drive", starter, "--plot", "demo/drive.png"),
    ):
        print("\n$ linkwright", *arguments, flush=True)
        run(python, "-m", "linkwright", *arguments)
    print(f"\nThe files are in demo/. To steer it:\n  {python.relative_to(ROOT)} demo/mjcf/runtime/mujoco_drive.py")


def test(everything: bool, bpy: str | None, pytest_arguments: list[str]) -> None:
    # The tests already use every core.
    python, variables = test_environment(bpy), {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    if everything:
        run(python, "-m", "tests.tools")
        variables |= {"LINKWRIGHT_ALL": "1", "LINKWRIGHT_ZIP": str(build_release()[this_platform()])}
    run(python, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *pytest_arguments, env=variables)


def lint() -> None:
    python = test_environment()
    for command in (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",)):
        run(python, "-m", *command)
    run(python.with_name("lint-imports"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "command", nargs="?", default="zip", choices=("zip", "demo", "test", "lint", "bench", "train", "screenshots")
    )
    parser.add_argument("--platform", default=this_platform(), choices=(*PIP_PLATFORMS, "all"))
    parser.add_argument("--all", action="store_true", help="test: install and run the heavy tools; none may be missing")
    parser.add_argument("--bpy", metavar="X.Y", help="test: use this release of bpy, such as 4.2")
    arguments, rest = parser.parse_known_args()
    if rest and arguments.command not in ("test", "bench"):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if arguments.command == "zip" and arguments.platform == "all":
        build_release()
    elif arguments.command == "zip":
        build_zip(arguments.platform)
    elif arguments.command == "demo":
        demo()
    elif arguments.command == "test":
        test(arguments.all, arguments.bpy, rest)
    elif arguments.command == "screenshots":
        run(test_environment(), "-m", "tests.tools.screenshots", build_zip(this_platform()))
    elif arguments.command == "train":
        robot, policy = "parts_library/robots/quadruped.assembly", "parts_library/chassis/quadruped_policy.onnx"
        run(test_environment(), "-m", "linkwright.training", robot, policy)
    elif arguments.command == "lint":
        lint()
    else:
        run(python := test_environment(), "-m", "pip", "install", "--quiet", "-e", ".[bench]")
        run(python, "-m", "tests.benchmarks", *rest)


if __name__ == "__main__":
    main()
