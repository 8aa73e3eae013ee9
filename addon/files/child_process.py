"""Run a function of ours in another Python process, and exchange messages with it.

There a library loads that cannot share Blender's process, as MuJoCo cannot on Windows. It cannot freeze Blender or take
it down either. `multiprocessing` will not do: it runs the user's script again, and cannot find an extension's package.
"""

import contextlib
import importlib
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

from ..model.errors import InputError, LinkwrightError
from .access import allowed_folders, confined_to
from .channel import Channel
from .wheel_libraries import add_dll_folders

PACKAGE = __name__.removesuffix(".files.child_process")

_SCRIPT = Path(__file__).with_name("run_child.py")
_LOG = "log.txt"  # what the child prints
_SECONDS_TO_EXIT = 2  # that a child is given once its pipe has closed


class CrashError(InputError):
    """A child process ended while its answer was awaited."""


@dataclass(frozen=True)
class Failure:
    """An error on its way to the parent. Pickling would call its constructor, with the wrong arguments."""

    kind: type[Exception]
    arguments: tuple[Any, ...]
    attributes: dict[str, Any]

    @classmethod
    def of(cls, problem: Exception) -> Self:
        return cls(type(problem), problem.args, vars(problem))

    def as_error(self) -> Exception:
        problem = self.kind.__new__(self.kind, *self.arguments)
        vars(problem).update(self.attributes)
        return problem


class ChildProcess:
    """Calls `function` of `module`, such as "simulation.live", with a Channel. `purpose` starts its error messages.

    The child may read the files that the caller may read. It ends when it is closed, or when its parent dies.
    """

    def __init__(self, module: str, function: str, purpose: str) -> None:
        self.purpose = purpose
        _ignore_broken_pipes()
        with contextlib.ExitStack() as cleanup:
            try:
                self._folder = Path(tempfile.mkdtemp(prefix="linkwright-"))
                cleanup.callback(shutil.rmtree, self._folder, ignore_errors=True)
                self._process = _start(self._folder, module, function)
            except OSError as problem:
                remedy = f"Check that {sys.executable} may run, and that the temporary folder is not full."
                raise InputError(f"{purpose} could not start its process: {problem}. {remedy}") from None
            assert self._process.stdout and self._process.stdin
            self._channel = Channel(self._process.stdout, self._process.stdin)
            cleanup.callback(self._channel.close)
            cleanup.callback(self._process.wait)
            cleanup.callback(self._process.kill)
            self._finalizer = weakref.finalize(self, cleanup.pop_all().close)  # it also runs at exit

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, message: Any) -> None:
        """It never waits. If the child is gone, `receive` says so."""
        self._channel.send(message)

    def receive(self, timeout_s: float | None = None) -> Any:
        """The next message, or None if none comes in time. Raises the child's error, or a CrashError."""
        try:
            message = self._channel.receive(timeout_s)
        except EOFError:
            raise self._crash() from None
        if isinstance(message, Failure):
            raise message.as_error()
        return message

    def close(self) -> None:
        """End the child at once, and delete its temporary files."""
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *problem: object) -> None:
        self.close()

    def _crash(self) -> CrashError:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_EXIT)
        status = self._process.returncode
        cause = f"exit status {status}"
        if status and status < 0:  # a signal ended it
            cause = signal.strsignal(-status) or cause
        log = ""
        with contextlib.suppress(OSError):
            log = (self._folder / _LOG).read_text("utf-8", "replace").strip()
        if log:
            cause += f"; {log.splitlines()[-1]}"
        remedy = "Nothing was changed. Try again, and see that memory does not run out."
        crash = CrashError(f"{self.purpose} stopped, because its process crashed or was ended ({cause}). {remedy}")
        crash.add_note(log)  # a traceback then shows the child's too
        return crash


def _ignore_broken_pipes() -> None:
    """Python does this as it starts, but not in Blender, which would die of writing to a child that has crashed."""
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)


def _start(folder: Path, module: str, function: str) -> subprocess.Popen[bytes]:
    start = {
        "package": PACKAGE,
        "search_path": [os.path.abspath(entry) for entry in sys.path],  # Blender adds the zip's wheels to it
        "module": module,
        "function": function,
        "folder": str(folder),
        "allowed_folders": allowed_folders(),
    }
    start_file = folder / "start.pickle"
    start_file.write_bytes(pickle.dumps(start))
    with (folder / _LOG).open("wb") as log:
        return subprocess.Popen(
            [sys.executable, *python_flags(), str(_SCRIPT), str(start_file)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def python_flags() -> list[str]:
    flags = ["-P", "-X", f"utf8={sys.flags.utf8_mode}"]  # -P keeps the script's folder off sys.path
    if sys.flags.ignore_environment:  # as Blender does, so a PYTHONHOME of another Python does no harm
        flags.append("-E")
    if sys.dont_write_bytecode:
        flags.append("-B")
    return flags


def serve_parent(start: dict[str, Any], reading: IO[bytes], writing: IO[bytes]) -> None:
    """The life of the child."""

    def end() -> None:
        shutil.rmtree(start["folder"], ignore_errors=True)  # a parent that was killed could not
        os._exit(0)

    tempfile.tempdir = start["folder"]  # so that a child that is killed leaves nothing behind
    add_dll_folders()
    channel = Channel(reading, writing, when_cut=end)
    try:
        with confined_to(start["allowed_folders"]):
            module = importlib.import_module(f"{PACKAGE}.{start['module']}")
            getattr(module, start["function"])(channel)
    except LinkwrightError as problem:
        channel.send(Failure.of(problem))
    channel.close()
