"""Build, try and test Linkwright. Each command sets up what it needs.

python build.py                the extension zip for this machine, in dist/ (--platform all: every one, validated)
python build.py demo           export a starter robot to demo/, and drive it in MuJoCo
python build.py test           the tests; --all adds the real Blender and the other heavy tools,
                               and --peers other people's planners and simulators
python build.py lint           ruff, mypy and import-linter
python build.py bench          the benchmarks
python build.py train          the policy of the quadruped_policy starter
python build.py screenshots    the pictures in docs/images, from the real Blender window
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent
BLENDER_PYTHONS = {"3.11": "4.5", "3.13": "5.2"}  # each with the bpy that the tests use by default
OLDEST_NUMPY = {"4.2": "numpy==1.24.*"}  # what that Blender ships; its bpy would take any
# A bundled charset-normalizer replaces Blender's own, and the `requests` of Blender 4 warns of 3.x.
# 2.x is also pure Python, so one wheel serves every platform. Debian's Blender has none of its own.
BUNDLED = ("lxml", "PyYAML", "charset-normalizer==2.1.1", "manifold3d", "vhacdx")
# Blender's extensions site asks for each wheel's dependencies too. They are named here, to leave numpy out.
# pycollada needs python-dateutil, which needs tzdata. Without Pillow, trimesh drops a mesh's texture.
IMPORTERS = ("pycollada", "python-dateutil>=4", "tzdata", "trimesh", "pillow", "xacro")
# For the test drive. The last three are onnxruntime's dependencies.
SIMULATORS = ("mujoco-core", "onnxruntime", "flatbuffers", "packaging", "protobuf")
WITHOUT_MUJOCO = ("macos-x64", "windows-arm64")  # it has no wheel for these
STEP_READER = ("cascadio",)  # licenses/ has the notice of the Open CASCADE in it
WITHOUT_STEP_READER = ("windows-arm64",)  # it has no wheel for these
# PyYAML has no wheel for Python 3.11 on these, so their zips ask for the first Blender that has 3.13.
WITHOUT_PYTHON_3_11 = ("windows-arm64",)
FIRST_BLENDER_WITH_PYTHON_3_13 = "5.1.0"
PIP_PLATFORMS = {
    "linux-x64": ("manylinux_2_28_x86_64", "manylinux_2_27_x86_64", "manylinux2014_x86_64"),
    "windows-x64": ("win_amd64",),
    "windows-arm64": ("win_arm64",),
    "macos-arm64": ("macosx_14_0_arm64",),
    "macos-x64": ("macosx_11_0_x86_64",),
}
TEST_MODELS = "dm_control==1.0.54"  # the tests read only its MJCF files, so its dependencies are left out
TEST_EXTRAS = "drive,import,mcp,train,convex,test"
STAMP_FILE = "linkwright.stamp"  # says what a folder was set up for, so that it is only set up again when that changes
ZIP_FILE_MODE = 0o644 << 16  # a zip keeps Unix permissions in the high 16 bits
BPY_LIBRARIES = "libx11-6 libxext6 libxrender1 libxfixes3 libxi6 libxkbcommon0 libsm6 libice6 libgl1 libegl1"


def run(*command: object, otherwise: str = "", env: dict[str, str] | None = None) -> None:
    """Run a command in the checkout. If it fails, exit with the message `otherwise`, or else with its status."""
    words = [str(word) for word in command]
    status = subprocess.run(words, cwd=ROOT, env=env, check=False).returncode
    if status != 0:
        sys.exit(otherwise or status)


def find_python(versions: Sequence[str], purpose: str) -> str:
    """This Python if its version is one of those given, else one on the PATH."""
    if f"{sys.version_info.major}.{sys.version_info.minor}" in versions:
        return sys.executable
    for version in versions:
        found = shutil.which(f"python{version}")
        if found and subprocess.run([found, "-V"], capture_output=True, check=False).returncode == 0:
            return found
    sys.exit(f"{purpose} needs Python {' or '.join(versions)}. Install one, and run this with it.")


def is_up_to_date(folder: Path, needs: str) -> bool:
    stamp = folder / STAMP_FILE
    return stamp.exists() and stamp.read_text() == needs


def environment(name: str, base_python: str, *installs: Sequence[str]) -> Path:
    """The Python of a virtual environment in the checkout. Each of `installs` is the arguments of a `pip install`."""
    folder = ROOT / name
    python = folder / "bin" / "python"
    if os.name == "nt":
        python = folder / "Scripts" / "python.exe"
    needs = repr((ROOT, installs)) + (ROOT / "pyproject.toml").read_text()
    if python.exists() and is_up_to_date(folder, needs):
        return python

    print(f"Setting up {name} ...", flush=True)
    run(base_python, "-m", "venv", folder, otherwise="Python's venv module is missing: apt install python3-venv")
    for arguments in installs:
        run(python, "-m", "pip", "install", "--quiet", *arguments, otherwise="pip could not install the packages.")
    (folder / STAMP_FILE).write_text(needs)
    return python


def pythons_for_bpy(bpy: str | None) -> list[str]:
    if bpy is None:
        return list(BLENDER_PYTHONS)
    if bpy < "5.1":
        return ["3.11"]
    return ["3.13"]


def default_bpy(python: str) -> str:
    if "3.11" in subprocess.check_output([python, "-V"], text=True):
        return BLENDER_PYTHONS["3.11"]
    return BLENDER_PYTHONS["3.13"]


def test_environment(bpy: str | None = None) -> Path:
    """The Python that runs the tests. A release of bpy that is asked for gets an environment of its own."""
    base_python = find_python(pythons_for_bpy(bpy), "Blender's bpy module")
    name = f".venv-{bpy}" if bpy else ".venv"
    release = bpy or default_bpy(base_python)
    packages = ["-e", f".[{TEST_EXTRAS}]", f"bpy=={release}.*", OLDEST_NUMPY.get(release, "numpy")]
    python = environment(name, base_python, packages, ["--no-deps", TEST_MODELS])
    run(python, "-c", "import bpy", otherwise=f"bpy does not load. On Debian or Ubuntu: apt install {BPY_LIBRARIES}")
    return python


def this_platform() -> str:
    """Blender's name for this machine's platform."""
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, "linux")
    if platform.machine().lower() in ("arm64", "aarch64"):
        return f"{system}-arm64"
    return f"{system}-x64"


def download_wheels(target: str) -> list[Path]:
    """The wheels that the zip bundles for a platform, for each of Blender's Pythons."""
    folder = ROOT / "build" / "wheels" / target
    packages: tuple[str, ...] = (*BUNDLED, *IMPORTERS)
    if target not in WITHOUT_MUJOCO:
        packages += SIMULATORS
    if target not in WITHOUT_STEP_READER:
        packages += STEP_READER
    pythons = list(BLENDER_PYTHONS)
    if target in WITHOUT_PYTHON_3_11:
        pythons.remove("3.11")
    needs = repr((packages, pythons, PIP_PLATFORMS[target]))
    if not is_up_to_date(folder, needs):
        shutil.rmtree(folder, ignore_errors=True)
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
        for tag in PIP_PLATFORMS[target]:
            download += ["--platform", tag]
        failure = f"pip could not download the wheels for {target}. It needs pip and the network."
        for version in pythons:
            run(*download, "--python-version", version, "--dest", folder, *packages, otherwise=failure)
        (folder / STAMP_FILE).write_text(needs)
    return sorted(folder.glob("*.whl"))


def read_folder(folder: Path, prefix: str) -> dict[str, bytes]:
    """Each file's content, by its name in the zip."""
    contents = {}
    for path in sorted(folder.rglob("*")):
        if path.is_file() and "__pycache__" not in path.parts:
            contents[prefix + path.relative_to(folder).as_posix()] = path.read_bytes()
    return contents


def write_zip(archive: Path, contents: dict[str, bytes]) -> None:
    archive.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)  # its fixed date keeps the zip reproducible
            entry.external_attr = ZIP_FILE_MODE
            if name.endswith(".whl"):  # already compressed
                zipped.writestr(entry, content, zipfile.ZIP_STORED)
            else:
                zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)


def build_zip(target: str) -> Path:
    """The zip's root is addon/, with the manifest, the parts and the wheels beside its modules."""
    if target not in PIP_PLATFORMS:
        sys.exit(f"Blender has no build for {target}. Pass --platform with one of: {', '.join(PIP_PLATFORMS)}.")
    wheels = {f"wheels/{wheel.name}": wheel.read_bytes() for wheel in download_wheels(target)}
    manifest = (ROOT / "blender_manifest.toml").read_text()
    if target in WITHOUT_PYTHON_3_11:
        manifest = re.sub(r'(?<=blender_version_min = ")[\d.]+', FIRST_BLENDER_WITH_PYTHON_3_13, manifest)
    version = runpy.run_path(str(ROOT / "addon" / "model" / "version.py"))["VERSION"]
    manifest += f'version = "{version}"\n'
    manifest += f"platforms = {[target]}\nwheels = {list(wheels)}\n"
    contents = {
        "blender_manifest.toml": manifest.encode(),
        "LICENSE": (ROOT / "LICENSE").read_bytes(),
        **read_folder(ROOT / "licenses", "licenses/"),
        **wheels,
        **read_folder(ROOT / "addon", ""),
        **read_folder(ROOT / "parts_library", "parts_library/"),
    }
    del contents["training.py"]  # it needs onnx, and runs only from pip's installation
    archive = ROOT / "dist" / f"linkwright-{version}-{target}.zip"
    write_zip(archive, contents)
    print(f"Built {archive}", flush=True)
    return archive


def build_release() -> dict[str, Path]:
    """The zip of every platform, each checked by Blender's own validator."""
    python = test_environment()
    venv = python.parent.parent
    validator = next(venv.glob("**/addons_core/bl_pkg/cli/blender_ext.py"))
    archives = {target: build_zip(target) for target in PIP_PLATFORMS}
    for archive in archives.values():
        run(python, validator, "validate", archive, otherwise=f"Blender refuses {archive.name}.")
    return archives


def demo() -> None:
    base_python = sys.executable
    if sys.version_info.minor < 11:
        base_python = find_python(["3.11", "3.12", "3.13"], "Linkwright")
    # A program needs no Blender, so the demo does without bpy's 400 MB.
    dependencies = ["numpy", *BUNDLED, "mujoco", "matplotlib"]
    python = environment(".venv-demo", base_python, dependencies, ["--no-deps", "-e", "."])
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


def test(everything: bool, peers: bool, bpy: str | None, pytest_arguments: list[str]) -> None:
    python = test_environment(bpy)
    variables = dict(os.environ)
    variables.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already use every core
    if everything:
        run(python, "-m", "tests.tools")
        variables["LINKWRIGHT_ALL"] = "1"
        variables["LINKWRIGHT_ZIP"] = str(build_release()[this_platform()])
    if peers:
        run(python, "-m", "tests.tools.peers")
        variables["LINKWRIGHT_PEERS"] = "1"
    run(python, "-m", "pytest", "-n", "auto", "--maxprocesses", "4", *pytest_arguments, env=variables)


def lint() -> None:
    python = test_environment()
    run(python, "-m", "ruff", "check")
    run(python, "-m", "ruff", "format", "--check")
    run(python, "-m", "mypy")
    run(python.with_name("lint-imports"))


def bench(benchmark_arguments: list[str]) -> None:
    python = test_environment()
    run(python, "-m", "pip", "install", "--quiet", "-e", ".[bench]")
    variables = dict(os.environ)
    if not benchmark_arguments or "live" in benchmark_arguments:  # it runs in the real Blender
        variables["LINKWRIGHT_ZIP"] = str(build_zip(this_platform()))
    run(python, "-m", "tests.benchmarks", *benchmark_arguments, env=variables)


def train() -> None:
    robot = "parts_library/robots/quadruped.assembly"
    policy = "parts_library/chassis/quadruped_policy.onnx"
    run(test_environment(), "-m", "linkwright.training", robot, policy)


def screenshots() -> None:
    run(test_environment(), "-m", "tests.tools.screenshots", build_zip(this_platform()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = ("zip", "demo", "test", "lint", "bench", "train", "screenshots")
    parser.add_argument("command", nargs="?", default="zip", choices=commands)
    parser.add_argument("--platform", default=this_platform(), choices=(*PIP_PLATFORMS, "all"))
    parser.add_argument("--all", action="store_true", help="test: install and run the heavy tools; none may be missing")
    parser.add_argument("--peers", action="store_true", help="test: install and ask other planners and simulators")
    parser.add_argument("--bpy", metavar="X.Y", help="test: use this release of bpy, such as 4.2")
    arguments, passed_on = parser.parse_known_args()
    if passed_on and arguments.command not in ("test", "bench"):
        parser.error(f"unrecognized arguments: {' '.join(passed_on)}")

    if arguments.command == "zip" and arguments.platform == "all":
        build_release()
    elif arguments.command == "zip":
        build_zip(arguments.platform)
    elif arguments.command == "demo":
        demo()
    elif arguments.command == "test":
        test(arguments.all, arguments.peers, arguments.bpy, passed_on)
    elif arguments.command == "lint":
        lint()
    elif arguments.command == "bench":
        bench(passed_on)
    elif arguments.command == "train":
        train()
    elif arguments.command == "screenshots":
        screenshots()


if __name__ == "__main__":
    main()
