"""Have Open CASCADE mesh a STEP file, in a process of its own.

There it cannot print into a report, take Blender down with it, or keep progress from being shown.
"""

import contextlib
import importlib.util
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from ...files.child_process import python_flags
from ...model.errors import InputError
from .entities import DamagedError

Progress = Callable[[float], None]  # takes the share that is done

MAX_SECONDS = 1800
_USUAL_BYTES_PER_SECOND = 1e6
_SECONDS_BETWEEN_UPDATES = 0.1
_SCRIPT = Path(__file__).with_name("run_kernel.py")


def require_kernel(path: Path) -> None:
    if importlib.util.find_spec("cascadio") is None:
        remedy = "Run: pip install cascadio. On Windows on Arm, use a Blender or a Python for x64."
        raise InputError(f"Reading {path} needs cascadio, which is not installed. {remedy}")


def mesh_as_glb(data: bytes, path: Path, progress: Progress | None) -> bytes:
    try:
        # Windows refuses to delete a file that another process still has open, which is no reason to lose the result.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            return _run_in(Path(name), data, path, progress)
    except OSError as problem:
        raise InputError(f"Open CASCADE could not be run on {path}: {problem}. Is the temporary folder full?") from None


def _run_in(folder: Path, data: bytes, path: Path, progress: Progress | None) -> bytes:
    source = folder / "source.step"
    result = folder / "result.glb"
    log = folder / "log.txt"
    source.write_bytes(data)
    command = [sys.executable, *python_flags(), str(_SCRIPT), str(source), str(result), *map(os.path.abspath, sys.path)]
    no_console_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, creationflags=no_console_window
        )
        try:
            _wait_for(process, path, 1 + len(data) / _USUAL_BYTES_PER_SECOND, progress)
        finally:
            process.kill()
            process.wait()

    last_line = log.read_text(errors="replace").strip().rpartition("\n")[2]
    if last_line.startswith(("ImportError", "ModuleNotFoundError")):
        raise InputError(f"Reading {path} needs cascadio, which does not load here ({last_line}). Install it again.")
    if process.returncode != 0:
        raise DamagedError("Open CASCADE stopped on it")
    return result.read_bytes()


def _wait_for(process: subprocess.Popen[bytes], path: Path, usual_seconds: float, progress: Progress | None) -> None:
    start = time.monotonic()
    while process.poll() is None:
        seconds = time.monotonic() - start
        if seconds > MAX_SECONDS:
            raise InputError(f"{path} was not meshed in {MAX_SECONDS} s. Export it without threads and small parts.")
        if progress:
            # The kernel tells nothing, so this is an estimate that slows down and never arrives.
            progress(seconds / (seconds + usual_seconds / 2))
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_BETWEEN_UPDATES)
