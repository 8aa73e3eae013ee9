"""Watch a process that is not this one's child."""

import subprocess
import time


def is_alive(pid):
    """One that has ended, but that nobody has waited for, is listed in state Z."""
    state = subprocess.run(["ps", "-o", "state=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state not in ("", "Z")


def ends_soon(pid, seconds=30):
    deadline = time.monotonic() + seconds
    while is_alive(pid):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
