"""Work on long arrays: in runs that fit the cache, and on several cores, since numpy lets go of the GIL."""

import os
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from .pose import Array

Result = TypeVar("Result")

RUN = 16_384
MOST_THREADS, LEAST_FOR_THREADS = 4, 100_000


def in_runs(work: Callable[[slice], Result], count: int, length: int = RUN) -> list[Result]:
    """The runs do not depend on the number of cores, so neither do sums over them."""
    runs = [slice(start, min(start + length, count)) for start in range(0, count, length)]
    if count < LEAST_FOR_THREADS:
        return [work(run) for run in runs]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        return list(pool.map(work, runs))


def sorted_with_order(keys: Array) -> tuple[Array, Array]:
    """Integers that are not negative, sorted, and a stable order that sorts them."""
    bits = len(keys).bit_length()
    if not len(keys) or int(keys.max()).bit_length() + bits > 63:
        order = np.argsort(keys, kind="stable")
        return keys[order], order
    # Sorting values is several times quicker than finding their order, so each carries its index.
    packed = keys.astype(np.int64) << bits
    packed |= np.arange(len(keys))
    packed.sort()
    return packed >> bits, packed & ((1 << bits) - 1)
