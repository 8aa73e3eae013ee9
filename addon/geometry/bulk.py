"""Work on long arrays: in runs that fit the cache, and on several cores, since numpy releases the GIL."""

import os
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from .pose import Array

Result = TypeVar("Result")

RUN = 16_384  # how many items are processed at a time
MAX_THREADS = 4
MIN_ITEMS_FOR_THREADS = 100_000
_INT64_BITS = 63  # without the sign


def in_runs(work: Callable[[slice], Result], count: int, length: int = RUN) -> list[Result]:
    """Call `work` on consecutive slices of `count` items, and return its results in order.

    The slices do not depend on the number of cores, so neither do sums over them.
    """
    runs = [slice(start, min(start + length, count)) for start in range(0, count, length)]
    if count < MIN_ITEMS_FOR_THREADS:
        return [work(run) for run in runs]
    from concurrent.futures import ThreadPoolExecutor

    threads = min(os.cpu_count() or 1, MAX_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, runs))


def sorted_with_order(keys: Array) -> tuple[Array, Array]:
    """Sort non-negative integers. Returns the sorted keys, and their stable `argsort`."""
    index_bits = len(keys).bit_length()
    if len(keys) == 0 or int(keys.max()).bit_length() + index_bits > _INT64_BITS:
        order = np.argsort(keys, kind="stable")
        return keys[order], order

    # `sort` is several times quicker than `argsort`, so each key's index is packed into its low bits.
    packed = keys.astype(np.int64) << index_bits
    packed |= np.arange(len(keys))
    packed.sort()
    index_mask = (1 << index_bits) - 1
    return packed >> index_bits, packed & index_mask
