"""Real child processes. Most are given Python's own functions to call, which they can import."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pytest

from linkwright.files.access import confined_to
from linkwright.files.child_call import ChildCall
from linkwright.files.child_process import ChildProcess, CrashError
from linkwright.files.text import read_text
from linkwright.model.errors import ForbiddenError, InputError, RefusedError
from tests.support.processes import ends_soon

FOREVER_S = 600


@pytest.fixture(autouse=True)
def temporary_folder(tmp_path, monkeypatch):
    """However a child ends, it leaves nothing there."""
    folder = tmp_path / "temporary é 機"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    assert not list(folder.iterdir())


def run(code):
    return ChildCall("The work", exec, code, {})


def test_an_array_larger_than_a_pipe_goes_there_and_back():
    numbers = np.arange(1e6)
    assert np.array_equal(ChildCall("The work", np.negative, numbers).result(), -numbers)


def test_what_a_library_prints_or_reads_does_not_spoil_the_messages(capfd):
    assert run("import os; os.write(1, b'noise'); print('more'); assert os.read(0, 1) == b''").result() is None
    assert capfd.readouterr() == ("", "")


def test_an_error_of_ours_arrives_whole():
    report = {"findings": [{"severity": "error", "message": "It tips."}]}
    with pytest.raises(RefusedError) as refusal:
        run(f"from linkwright.model.errors import RefusedError; raise RefusedError({report})").result()
    assert str(refusal.value) == "It tips." and refusal.value.report == report


def test_the_child_may_read_only_what_its_parent_may(tmp_path):
    (tmp_path / "private.txt").write_text("text")
    with confined_to([tmp_path / "allowed"]), pytest.raises(ForbiddenError):
        ChildCall("The work", read_text, tmp_path / "private.txt").result()


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import os; os._exit(7)", r"\(exit status 7\)"),
        ("import os; os.kill(os.getpid(), 9)", r"\(Killed"),
        ("1 / 0", r"\(exit status 1; ZeroDivisionError: division by zero\)"),
    ],
)
def test_a_crash_is_a_message_with_its_cause(code, cause):
    with pytest.raises(CrashError, match=f"^The work stopped, because its process crashed or was ended {cause}"):
        run(code).result()


def test_a_python_that_does_not_start_is_a_message(monkeypatch):
    monkeypatch.setattr(sys, "executable", str(Path("no_python").absolute()))
    with pytest.raises(InputError, match="The work could not start its process.*no_python"):
        run("")


def test_progress_arrives_and_cancelling_removes_the_childs_files(temporary_folder):
    call = run(f"""
import os, tempfile, time
from linkwright.files.child_call import tell_progress
tempfile.mkstemp()
tell_progress(0.5, str(os.getpid()))
time.sleep({FOREVER_S})
""")
    while call.progress is None:
        assert not call.is_done()
        time.sleep(0.01)
    assert call.progress.share == 0.5 and list(temporary_folder.glob("*/tmp*"))
    call.cancel()
    with pytest.raises(ProcessLookupError):
        os.kill(int(call.progress.text), 0)


def test_a_child_with_nothing_to_say_is_not_waited_for_and_ends_with_its_block():
    with ChildProcess("files.child_call", "answer", "The work") as child:
        child.send((time.sleep, (FOREVER_S,)))
        assert child.receive(timeout_s=0.01) is None and child.is_running
    assert not child.is_running


def test_writing_to_a_dead_child_does_not_kill_a_parent_with_blenders_signal_handling():
    parent = """
import os, signal
from linkwright.files.child_process import ChildProcess
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
with ChildProcess("files.child_call", "answer", "The work") as child:
    os.kill(child.pid, signal.SIGKILL)
    child.send(bytes(1_000_000))
"""
    assert subprocess.run([sys.executable, "-c", parent]).returncode == 0


@pytest.mark.parametrize("ending", ["sys.exit()", "os.kill(os.getpid(), 9)"])
def test_a_busy_child_ends_with_its_parent(ending):
    busy = f"""
import os, time
from linkwright.files.child_call import tell_progress
tell_progress(0, str(os.getpid()))
while time.process_time() < {FOREVER_S}:
    pass
"""
    parent = f"""
import os, sys, time
from linkwright.files.child_call import ChildCall
call = ChildCall("The work", exec, {busy!r}, {{}})
while not call.is_done() and call.progress is None:
    time.sleep(0.01)
print(call.progress.text, flush=True)
{ending}
"""
    result = subprocess.run([sys.executable, "-c", parent], capture_output=True, text=True)
    assert not result.stderr and ends_soon(int(result.stdout))
