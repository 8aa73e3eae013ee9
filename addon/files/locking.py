"""One export at a time in a folder. The system frees the lock of a process that is killed."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from ..model.errors import WriteError

LOCK_FILE = ".linkwright.lock"
LONGEST_WAIT_S = 30.0
_RETRY_S = 0.02


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create the folder if need be, and wait until no other export is writing in it."""
    path = folder / LOCK_FILE
    deadline = time.monotonic() + LONGEST_WAIT_S
    while True:
        folder.mkdir(parents=True, exist_ok=True)  # each time, since an export that fails removes a folder it made
        descriptor = _try_lock(path)
        if descriptor is not None:
            break
        if time.monotonic() > deadline:
            raise WriteError(f"Another export is writing in {folder}. Nothing was written. Wait for it to end.")
        time.sleep(_RETRY_S)
    try:
        yield
    finally:
        _unlock(path, descriptor)


if sys.platform == "win32":
    import msvcrt

    def _try_lock(path: Path) -> int | None:
        try:
            descriptor = os.open(path, os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)  # closing it removes it
        except PermissionError:
            if path.exists():  # it is being removed
                return None
            raise
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except OSError:
            os.close(descriptor)
            return None
        return descriptor

    def _unlock(path: Path, descriptor: int) -> None:
        os.close(descriptor)

else:
    import fcntl

    def _try_lock(path: Path) -> int | None:
        descriptor = os.open(path, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.path.samestat(os.fstat(descriptor), os.stat(path)):  # its last holder may have removed it since
                return descriptor
        except (BlockingIOError, FileNotFoundError):
            pass
        except OSError:
            return descriptor  # this file system has no locks, which must not stop an export
        os.close(descriptor)
        return None

    def _unlock(path: Path, descriptor: int) -> None:
        with contextlib.suppress(OSError):
            os.unlink(path)
        os.close(descriptor)
