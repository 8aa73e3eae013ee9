"""The errors that users see. Each message names the place and the remedy."""

import difflib
from collections.abc import Iterable
from typing import Any


class LinkwrightError(Exception):
    exit_status = 2


class InputError(LinkwrightError):
    """Bad usage, or input that cannot be read."""


class RefusedError(LinkwrightError):
    """A rule refused the robot; `report` holds every finding."""

    exit_status = 1

    def __init__(self, report: dict[str, Any]) -> None:
        errors = [finding["message"] for finding in report["findings"] if finding["severity"] == "error"]
        super().__init__("\n".join(errors))
        self.report = report


class WriteError(LinkwrightError):
    """A file could not be written."""

    exit_status = 3


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them when they are few."""
    choices = {choice.lower(): choice for choice in known}
    near = difflib.get_close_matches(word.lower(), choices, n=1)
    if near:
        return f" Did you mean '{choices[near[0]]}'?"
    return f" Use one of: {', '.join(choices.values())}." if 0 < len(choices) <= 20 else ""
