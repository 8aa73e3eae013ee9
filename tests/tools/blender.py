"""The real Blender executable, with settings of its own, the built zip installed, and no other packages."""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import sysconfig
from pathlib import Path

from PIL import Image

from . import BLENDER, ROOT
from .hide_packages import VISIBLE

WIDTH, HEIGHT = 1440, 1100


class Blender:
    def __init__(self, settings, zipped):
        self.variables = os.environ | {"BLENDER_USER_RESOURCES": str(settings)}
        startup = settings / "scripts" / "startup"
        startup.mkdir(parents=True)
        shutil.copy(ROOT / "tests" / "tools" / "hide_packages.py", startup)
        result = self("--command", "extension", "install-file", "--repo", "user_default", "--enable", zipped)
        assert (settings / "extensions/user_default/linkwright/export.py").exists(), result.stdout + result.stderr

    def __call__(self, *arguments, seconds=280, **variables):
        return subprocess.run(
            [BLENDER, *arguments], capture_output=True, text=True, env=self.variables | variables, timeout=seconds
        )

    def run_tests(self, file, **variables):
        """Run a file of tests/in_blender in Blender's own Python."""
        folder = ROOT / "tests" / "in_blender"
        command = [sys.executable, "-m", "pytest", "-c", os.devnull, "--confcutdir", folder, folder / file]
        command += ["-p", "no:cacheprovider", "--blender-executable", BLENDER, "--", "--python-exit-code", "1"]
        result = subprocess.run(command, capture_output=True, text=True, env=self.variables | variables)
        _assert_all_passed(result)

    def in_window(self, script, work):
        """Run a script of tests/in_window on a virtual screen. Its screenshots land in `work` as PNG files."""
        screen = [
            "Xvfb",
            "-displayfd",
            "1",
            "-nocursor",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            f"{WIDTH}x{HEIGHT}x24",
            "-fbdir",
            work,
        ]
        with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                run = self(
                    "--enable-event-simulate", "--window-geometry", "0", "0", str(WIDTH), str(HEIGHT),
                    "--python", ROOT / "tests" / "in_window" / script,
                    DISPLAY=f":{server.stdout.readline().strip()}", LINKWRIGHT_WORK=str(work), seconds=900,
                )  # fmt: skip
            finally:
                server.terminate()
        for dump in work.glob("*.xwd"):
            _read_xwd(dump.read_bytes()).save(dump.with_suffix(".png"))
            dump.unlink()
        said = run.stdout + run.stderr
        assert (work / "result.json").exists() and "Traceback" not in said, said[-4000:]
        result = json.loads((work / "result.json").read_text())
        assert result["ok"], result["error"]
        return result


def run_tests_in_bpy(settings, zipped, file):
    """Run a file of tests/in_blender in this Python's bpy module, with the zip installed and no other packages."""
    bare = settings / "packages"  # with -S these are all that Python sees, and all that it tells a child process of
    bare.mkdir()
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        if re.split("[-.]", path.name)[0] in {"bpy", *VISIBLE}:
            (bare / path.name).symlink_to(path)
    folder = ROOT / "tests" / "in_blender"
    command = [sys.executable, "-S", ROOT / "tests" / "tools" / "run_in_bpy.py", zipped]
    command += ["-c", os.devnull, "--confcutdir", folder, folder / file, "-p", "no:cacheprovider"]
    variables = os.environ | {"BLENDER_USER_RESOURCES": str(settings), "PYTHONPATH": str(bare)}
    _assert_all_passed(subprocess.run(command, capture_output=True, text=True, env=variables))


def _assert_all_passed(result):
    # Blender can exit with 0 when pytest never ran. A test that skips does not count either.
    all_passed = re.search(r"= \d+ passed(, \d+ warnings?)? in ", result.stdout)
    assert result.returncode == 0 and all_passed, result.stdout + result.stderr


def _read_xwd(data):
    header = struct.unpack(">25I", data[:100])
    return Image.frombytes("RGB", header[4:6], data[header[0] + 12 * header[19] :], "raw", "BGRX", header[12])
