"""Show how far a long action has come, in place of the mouse pointer."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

_STEPS = 100


@contextlib.contextmanager
def showing_progress(context: Any) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share of the work that is done."""
    window_manager = context.window_manager

    def show_progress(share: float) -> None:
        window_manager.progress_update(share * _STEPS)

    window_manager.progress_begin(0, _STEPS)
    show_progress(0)
    try:
        yield show_progress
    finally:
        window_manager.progress_end()
