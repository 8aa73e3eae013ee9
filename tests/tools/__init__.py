"""The heavy real tools that `build.py test --all` uses: where they are, and how they are installed."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HOME = Path(os.environ.get("LINKWRIGHT_TOOLS") or Path.home() / ".cache" / "linkwright")
EVERYTHING = bool(os.environ.get("LINKWRIGHT_ALL"))

BLENDER = HOME / "bin" / "blender"
SDFORMAT_PYTHON = HOME / "sdformat" / "bin" / "python"


def _need(program, package):
    if not shutil.which(program):
        sys.exit(f"The full tests need {program}. Install {package}.")


def _once(folder, install):
    """Run an installation unless it once ran to its end."""
    marker = folder / ".installed"
    if not marker.exists():
        print(f"Installing {folder} ...", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        install()
        marker.touch()


def _quietly(*command, **keywords):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, **keywords)
    if result.returncode:
        sys.exit(f"{result.stdout[-3000:]}{result.stderr[-3000:]}\nThis failed: {shlex.join(map(str, command))}")


def _blender_on_path():
    """A Blender that has extensions, and pytest in its Python."""
    found = shutil.which("blender")
    if found:
        probe = "import bpy, pytest; print('version %d.%d' % bpy.app.version[:2])"
        said = subprocess.run([found, "-b", "--python-expr", probe], capture_output=True, text=True).stdout
        version = re.search(r"^version (\d+)\.(\d+)", said, re.MULTILINE)
        if version and tuple(map(int, version.groups())) >= (4, 2):
            return found
    return None


def install_blender():
    """Debian 13's Blender, in a folder of its own, unless the PATH has one."""
    command = [_blender_on_path()]
    if command == [None]:
        root = HOME / "blender-root"

        def install():
            _need("debootstrap", "debootstrap and run this once as root, or put Blender 4.2 or later on the PATH")
            _quietly("debootstrap", "--variant=minbase", "trixie", root)
            packages = "blender python3-numpy python3-pytest libgl1-mesa-dri libglx-mesa0 libegl1"
            _quietly(
                "chroot", root, "sh", "-c", f"apt-get update && apt-get install -y --no-install-recommends {packages}"
            )
            _quietly("ln", "-sf", "../proc/self/mounts", root / "etc" / "mtab")

        _need("bwrap", "bubblewrap")
        _once(root, install)
        command = ["bwrap", "--bind", root, "/", "--dev", "/dev", "--proc", "/proc", "--die-with-parent"]
        for shared in ("/tmp", ROOT, sys.prefix):
            command += ["--bind", shared, shared]
        command += ["--setenv", "PATH", "/usr/bin:/bin", "--setenv", "LANG", "C.UTF-8", "/usr/bin/blender"]
    BLENDER.parent.mkdir(parents=True, exist_ok=True)
    BLENDER.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    BLENDER.chmod(0o755)


def install_conda(name, *packages):
    def install():
        _need("micromamba", "it from conda-forge")
        _quietly("micromamba", "create", "-y", "-p", HOME / name, "-c", "conda-forge", *packages)

    _once(HOME / name, install)


def install_all():
    _need("check_urdf", "liburdfdom-tools")
    _need("Xvfb", "xvfb")
    install_blender()
    install_conda("sdformat", "sdformat14-python")
