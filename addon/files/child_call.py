"""Call one function in a child process, and wait for its result or poll for it."""

import sys
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from .channel import Channel
from .child_process import ChildProcess

Result = TypeVar("Result")


class Progress(NamedTuple):
    share: float  # of the work that is done
    text: str


class _Returned(NamedTuple):
    value: Any


_parent: Channel | None = None  # set in the child


class ChildCall(Generic[Result]):
    """The function and its arguments are pickled, so it cannot be a local one. Its errors are raised here."""

    def __init__(self, purpose: str, function: Callable[..., Result], *arguments: Any) -> None:
        self.purpose = purpose
        self.progress: Progress | None = None  # the last that the function has told
        self._returned: _Returned | None = None
        self._child = ChildProcess("files.child_call", "answer", purpose)
        self._child.send((function, arguments))

    def is_done(self) -> bool:
        """It never waits."""
        self._listen(timeout_s=0)
        return self._returned is not None

    def result(self) -> Result:
        """Wait for it."""
        self._listen(timeout_s=None)
        assert self._returned is not None
        return self._returned.value

    def cancel(self) -> None:
        self._child.close()

    def _listen(self, timeout_s: float | None) -> None:
        try:
            while self._returned is None:
                message = self._child.receive(timeout_s)
                if message is None:
                    return
                if isinstance(message, Progress):
                    self.progress = message
                else:
                    self._returned = message
        except BaseException:  # Ctrl+C too
            self._child.close()
            raise
        self._child.close()


def call_outside_blender(library: str, purpose: str, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call a function that imports `library`, without loading that into Blender's process.

    Starting a child takes time, which is spared where there is no Blender, or the caller has loaded the library anyway.
    """
    if sys.modules.get("bpy") is None or library in sys.modules:
        return function(*arguments)
    return ChildCall(purpose, function, *arguments).result()


def tell_progress(share: float, text: str) -> None:
    """Set the `progress` of the ChildCall that runs this code, if one does."""
    if _parent:
        _parent.send(Progress(share, text))


def answer(channel: Channel) -> None:
    """The child's side."""
    global _parent
    _parent = channel
    function, arguments = channel.receive()
    channel.send(_Returned(function(*arguments)))
