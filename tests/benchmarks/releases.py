"""A release of Linkwright in a process of its own, so that two can be timed in one run."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

FIRST_RELEASE = "ba3e13e"
_CHECKOUT = Path(__file__).parents[2]


@contextlib.contextmanager
def release(commit=None):
    """Gives a function that times a job of `timed_jobs.py`. Without a commit, it runs the checkout as it is."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        root = _CHECKOUT
        if commit:
            root = folder / "checkout"
            archive = subprocess.check_output(["git", "archive", commit, "addon", "parts_library"], cwd=_CHECKOUT)
            with tarfile.open(fileobj=io.BytesIO(archive)) as files:
                files.extractall(root, filter="data")
        (folder / "linkwright").symlink_to(root / "addon")
        command = [sys.executable, "-P", Path(__file__).with_name("timed_jobs.py"), root]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=os.environ | {"PYTHONPATH": name}, **pipes) as process:

            def seconds_of(*job):
                print(json.dumps(job, default=str), file=process.stdin, flush=True)
                answer = next(line for line in process.stdout if line.startswith("seconds "))  # Blender prints too
                return float(answer.split()[1])

            yield seconds_of
