"""Show long work in a terminal. A pipe or a log gets nothing."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def terminal_progress(label: str) -> Iterator[Callable[[float], None] | None]:
    """A function that takes the share that is done. Its line is wiped at the end."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return

    def show(share: float) -> None:
        print(f"\r{label}: {share:4.0%}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        print("\r" + " " * len(f"{label}: 100%"), end="\r", file=sys.stderr, flush=True)
