"""What a trial, a step or a check reports."""

from collections.abc import Iterable
from typing import Any

Outcome = dict[str, Any]  # it goes into the report as JSON

DIGITS = 6
TIME_DIGITS = 3


def rounded(values: Iterable[float]) -> list[float]:
    return [round(float(value), DIGITS) + 0.0 for value in values]  # adding zero turns -0.0 into 0.0


def has_failed(step: Outcome) -> bool:
    return not (step.get("followed", True) and step.get("reached", True))


def obstruction_text(step: Outcome) -> str:
    """What got in the way of a step that has an obstruction."""
    obstruction = step["obstruction"]
    link = obstruction["link"]
    name = obstruction["object"]
    place = ", ".join(f"{value:z.2f}" for value in obstruction["position_m"])
    if obstruction["kind"] == "hit":
        return f"'{link}' hit '{name}' after {obstruction['seconds']:.1f} s, at ({place}) m."
    return f"'{link}' stuck or slid on '{name}', at ({place}) m. That may be too steep or too slippery."
