"""An export that is killed, runs out of disk or meets another leaves a folder that the next one can put right."""

import errno
import json
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from linkwright.files import locking
from linkwright.model.errors import WriteError
from tests.support.folders import arm, tree
from tests.support.programs import cube, exported, program

# Each operation on the output folder is stopped in turn, in a forked process that exits as a killed one does.
STOPPED_AT_EACH_OPERATION = """
import os, shutil, sys
from linkwright.export import export

source, out, target = sys.argv[1:]
CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "fcntl.flock", "os.utime")
left = None

def stop_when_due(event, arguments):
    global left
    is_change = event in CHANGES or (event == "open" and arguments[2] & os.O_CREAT)
    if left is not None and is_change:
        left -= 1
        if left < 0:
            os._exit(9)

export(source, f"warm/{out}", target)
sys.addaudithook(stop_when_due)
for count in range(1000):
    shutil.copytree("old", f"killed/{count}")
    if os.fork() == 0:
        left = count
        export(source, f"killed/{count}/{out}", target)
        os._exit(0)
    if os.waitstatus_to_exitcode(os.wait()[1]) != 9:
        break
"""


def small_rover(name, radius, more=""):
    """A two-wheeled robot of few files and few triangles, so that many exports of it are quick."""
    mounts = {"wheel_mount_left": [0, 0.1, 0], "wheel_mount_right": [0, -0.1, 0], "caster_mount": [-0.1, 0, -0.01]}
    connectors = {key: {"pos": at, "dir": [0, at[1], at[2]]} for key, at in mounts.items()}
    parts = {
        "deck": {"kind": "Diff_two_caster", "bodies": [{"box": [0.1, 0.1, 0.01], "pos": [-0.04, 0, 0]}]},
        "tyre": {"kind": "Standard", "bodies": [{"sphere": {"radius_m": radius}}]},
        "ball": {"kind": "Caster", "bodies": [{"sphere": {"radius_m": radius - 0.01}}]},
    }
    parts["deck"]["connectors"] = connectors
    Path(name).mkdir()
    for ref, part in parts.items():
        Path(name, f"{ref}.yaml").write_text(json.dumps({**part, "mass_kg": 0.2}))
    lines = [f'Library(path = "{name}")', 'Diff_two_caster chassis(ref = "deck")', more]
    lines += [f'Standard {side}(ref = "tyre", on = @chassis.wheel_mount_{side})' for side in ("left", "right")]
    return program(*lines, 'Caster ball(ref = "ball", on = @chassis.caster_mount)', name=name)


@pytest.mark.usefixtures("everything")
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    ("out", "old_target", "killed_target", "next_target"),
    [("bot", "ros-gazebo-nav2", "ros-mujoco-nav2", "ros"), ("bot.xml", "mjcf", "mjcf", "mjcf")],
)
def test_a_kill_at_each_file_operation_is_cleaned_up(out, old_target, killed_target, next_target):
    exported(small_rover("first", 0.03), f"old/{out}", old_target)
    second = small_rover("second", 0.04, cube("box", "grounded = true, pos = (-0.03, 0, 0.06)", mass=0.1))
    subprocess.run([sys.executable, "-c", STOPPED_AT_EACH_OPERATION, second, out, killed_target], check=True)
    third = small_rover("third", 0.05)
    exported(third, f"clean/{out}", next_target)
    clean = tree("clean")
    states = list(Path("killed").iterdir())
    assert len(states) > (80 if out == "bot" else 15)
    for state in states:
        exported(third, state / out, next_target)
        assert tree(state) == clean, f"after operation {state.name}"


@pytest.mark.parametrize("operation", ["write_bytes", "mkdir", "replace"])
def test_a_disk_that_is_full_at_each_operation_is_cleaned_up(monkeypatch, operation):
    first, second = small_rover("first", 0.03), small_rover("second", 0.04)
    exported(first, "old/bot.xml")
    exported(arm(), "clean/bot.xml")
    owner = os if operation == "replace" else Path
    real = getattr(owner, operation)
    for count in range(100):
        shutil.copytree("old", f"full/{count}")
        calls = iter(range(count))

        def fills_up(*arguments, calls=calls, **keywords):
            if next(calls, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments, **keywords)

        with monkeypatch.context() as patch:
            patch.setattr(owner, operation, fills_up)
            try:
                exported(second, f"full/{count}/bot.xml")
                break
            except WriteError as problem:
                assert "No space left" in str(problem)
                if "Nothing was written" in str(problem):
                    assert tree(f"full/{count}") == tree("old")
        exported(arm(), f"full/{count}/bot.xml")
        assert tree(f"full/{count}") == tree("clean")
    assert 0 < count < 99


def test_exports_at_the_same_time_take_turns():
    sources = [small_rover(name, radius) for name, radius in (("first", 0.03), ("second", 0.04), ("third", 0.05))]
    for source in sources:
        exported(source, f"{source.stem}_alone/bot", "ros")
    script = "import sys; from linkwright.export import export\nfor _ in range(8): "
    script += "assert all(f['rule'] != 'target.file_edited' for f in export(sys.argv[1], 'out/bot', 'ros')['findings'])"
    processes = [subprocess.Popen([sys.executable, "-c", script, source]) for source in sources]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert tree("out") in [tree(f"{source.stem}_alone") for source in sources]


def test_an_export_waits_for_another_and_then_gives_up(monkeypatch):
    source = arm()
    with locking.locked(Path("out").absolute()):
        waiting = threading.Thread(target=exported, args=(source, "out/r.urdf"))
        waiting.start()
        waiting.join(1)
        assert waiting.is_alive() and os.listdir("out") == [locking.LOCK_FILE]
        monkeypatch.setattr(locking, "LONGEST_WAIT_S", 0.1)
        with pytest.raises(WriteError, match="Another export is writing in .*out. Nothing was written"):
            exported(source, "out/other.urdf")
    waiting.join()
    assert Path("out/r.urdf").exists() and not Path("out/other.urdf").exists()
