"""What a trial, a step or a check reports."""

from collections.abc import Iterable
from typing import Any

Outcome = dict[str, Any]  # it goes into the report as JSON

DIGITS = 6
TIME_DIGITS = 3


def rounded(values: Iterable[float]) -> list[float]:
    return [round(float(value), DIGITS) + 0.0 for value in values]  # adding zero turns -0.0 into 0.0
