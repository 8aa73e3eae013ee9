"""Messages between two processes, over a pair of pipes. Each is pickled, so dataclasses and arrays pass.

Threads do the reading and writing, because Windows cannot wait on a pipe with a timeout.
"""

import contextlib
import pickle
import queue
import struct
import threading
from collections.abc import Callable
from typing import IO, Any

_LENGTH = struct.Struct("<Q")  # of the message that follows, in bytes


class Channel:
    """One end. `when_cut` is called, in another thread, once the other end is gone."""

    def __init__(self, reading: IO[bytes], writing: IO[bytes], when_cut: Callable[[], None] | None = None) -> None:
        # In either queue, None marks the end.
        self._received: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, args=(reading, when_cut), daemon=True)
        self._writer = threading.Thread(target=self._write, args=(writing,), daemon=True)
        self._reader.start()
        self._writer.start()

    def send(self, message: Any) -> None:
        """It never waits for the other end."""
        self._unsent.put(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))

    def receive(self, timeout_s: float | None = None) -> Any:
        """The next message, or None if none comes in time. Raises EOFError when no more can come."""
        try:
            data = self._received.get(timeout=timeout_s)
        except queue.Empty:
            return None
        if data is None:
            self._received.put(None)  # for the next call
            raise EOFError
        return pickle.loads(data)

    def close(self) -> None:
        """Finish sending, and wait for the other end to close too."""
        self._unsent.put(None)
        self._writer.join()
        self._reader.join()

    def _read(self, pipe: IO[bytes], when_cut: Callable[[], None] | None) -> None:
        with contextlib.suppress(EOFError, OSError), pipe:
            while True:
                (length,) = _LENGTH.unpack(_read_exactly(pipe, _LENGTH.size))
                self._received.put(_read_exactly(pipe, length))
        if when_cut:
            when_cut()
        self._received.put(None)

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:  # the reader tells that the other end is gone
            while (data := self._unsent.get()) is not None:
                pipe.write(_LENGTH.pack(len(data)))
                pipe.write(data)
                pipe.flush()


def _read_exactly(pipe: IO[bytes], length: int) -> bytes:
    data = pipe.read(length)
    if len(data) < length:
        raise EOFError
    return data
