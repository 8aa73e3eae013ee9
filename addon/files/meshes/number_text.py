"""Millions of numbers as lines of text, several times as quickly as Python formats them.

A *column* has one row of bytes for each number. Zero bytes pad its rows to one width, and `lines` drops them.
"""

from functools import cache

import numpy as np

from ...geometry.bulk import in_runs
from ...geometry.pose import Array

_GROUP_DIGITS = 4  # they are looked up at once
_GROUP = 10**_GROUP_DIGITS


@cache
def _group_texts() -> Array:
    """The four bytes of each number under 10,000: first with its leading zeros, and then with padding for them."""
    numbers = np.arange(_GROUP)[:, None]
    places = 10 ** np.arange(_GROUP_DIGITS)[::-1]
    filled = (numbers // places % 10 + ord("0")).astype(np.uint8)
    padded = filled * (numbers >= places)
    return np.concatenate([filled, padded]).view(np.uint32).ravel()


def _digits(values: Array, width: int, with_leading_zeros: bool) -> Array:
    groups = np.empty((len(values), -(-width // _GROUP_DIGITS)), dtype=np.uint32)
    for place in reversed(range(groups.shape[1])):
        higher = values // _GROUP
        group = values - higher * _GROUP
        if not with_leading_zeros:
            group += _GROUP * (higher == 0)
        groups[:, place] = _group_texts().take(group)
        values = higher
    return groups.view(np.uint8)[:, -width:]


def whole_column(values: Array) -> Array:
    """Of integers that are not negative."""
    column = _digits(values, len(str(values.max(initial=0))), with_leading_zeros=False)
    column[values == 0, -1] = ord("0")
    return column


def decimal_columns(units: Array, decimals: int) -> list[Array | bytes]:
    """Of integers that count the last decimal place."""
    sizes = np.abs(units)
    whole = sizes // 10**decimals
    sign = (units < 0).view(np.uint8)[:, None] * np.uint8(ord("-"))
    fraction = _digits(sizes - whole * 10**decimals, decimals, with_leading_zeros=True)
    return [sign, whole_column(whole), b".", fraction]


def _as_items(column: Array | bytes, count: int) -> Array:
    """Each row as one item, which numpy copies more quickly."""
    if isinstance(column, bytes):
        return np.broadcast_to(np.frombuffer(column, f"V{len(column)}"), count)
    return column.view(f"V{column.shape[1]}")[:, 0]


def lines(count: int, columns: list[Array | bytes]) -> list[bytes]:
    """That many rows side by side, as pieces of one text. Bytes stand for a column that is the same in every row."""
    items = [_as_items(column, count) for column in columns]
    layout = np.dtype([("", each.dtype) for each in items])

    def text_of(run: slice) -> bytes:
        rows = np.empty(run.stop - run.start, layout)
        for name, each in zip(layout.names or (), items, strict=True):
            rows[name] = each[run]
        return rows.tobytes().translate(None, b"\0")

    return in_runs(text_of, count)
