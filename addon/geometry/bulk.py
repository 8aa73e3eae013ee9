"""Work on long arrays: in runs that fit the cache, and on several cores, since numpy releases the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

import numpy as np

from .pose import Array

Item = TypeVar("Item")
Result = TypeVar("Result")

RUN = 16_384  # how many items are processed at a time
MAX_THREADS = 4
MIN_ITEMS_FOR_THREADS = 100_000
_THREAD_NAME = "linkwright-bulk"
_INT64_BITS = 63  # without the sign
# Than the usual sort, on keys that are in runs. From numpy 2 on, the usual one has vector instructions.
_IS_MERGING_QUICKER = np.__version__.startswith("1.")


def in_runs(work: Callable[[slice], Result], count: int, length: int = RUN) -> list[Result]:
    """Call `work` on consecutive slices of `count` items, and return its results in order.

    The slices do not depend on the number of cores, so neither do sums over them.
    """
    runs = [slice(start, min(start + length, count)) for start in range(0, count, length)]
    if count < MIN_ITEMS_FOR_THREADS:
        return [work(run) for run in runs]
    return list(in_threads(work, runs))


def in_threads(work: Callable[[Item], Result], items: Sequence[Item]) -> Generator[Result, None, None]:
    """`map`, on several cores. It works only a little ahead, so that big results do not pile up."""
    are_cores_busy = threading.current_thread().name.startswith(_THREAD_NAME)
    if are_cores_busy or len(items) < 2:  # a lone item keeps the cores for its own runs
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = min(os.cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(threads, _THREAD_NAME) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def equal_runs(keys: Array) -> tuple[Array, Array]:
    """The start and the length of each run of equal keys."""
    is_boundary = np.ones(len(keys) + 1, dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=is_boundary[1:-1])
    boundaries = np.flatnonzero(is_boundary)
    return boundaries[:-1], boundaries[1:] - boundaries[:-1]


def sorted_with_order(keys: Array, are_in_runs: bool = False) -> tuple[Array, Array]:
    """Sort non-negative integers. Returns the sorted keys, and their stable `argsort`.

    `are_in_runs` says that many are in order already, which changes only the speed.
    """
    index_bits = len(keys).bit_length()
    if len(keys) == 0 or int(keys.max()).bit_length() + index_bits > _INT64_BITS:
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    # `sort` is several times quicker than `argsort`, so each key's index is packed into its low bits.
    packed = keys.astype(np.int64) << index_bits
    packed |= np.arange(len(keys))
    packed.sort(kind="stable" if are_in_runs and _IS_MERGING_QUICKER else None)
    index_mask = (1 << index_bits) - 1
    return packed >> index_bits, packed & index_mask


def spans(firsts: Array | int, stops: Array) -> tuple[Array, Array]:
    """Each index, beside each whole number from its first up to its stop."""
    counts = np.maximum(stops - firsts, 0)
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (firsts + counts - counts.cumsum())[which]
