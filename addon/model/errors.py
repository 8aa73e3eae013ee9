"""The errors that users see. Each message names the place and the remedy."""

import importlib
import sys
from collections.abc import Iterable
from typing import Any

from .findings import Finding

MOST_CHOICES_LISTED = 20


class LinkwrightError(Exception):
    exit_status = 2


class InputError(LinkwrightError):
    """Bad usage, or input that cannot be read."""


class ForbiddenError(InputError):
    """A file that may not be read. Unlike a missing one, it is never passed over with a warning."""


class MeshError(InputError):
    """A mesh file that cannot be used; an import goes on without it."""

    def as_warning(self, rule: str, subject: str) -> Finding:
        return Finding(rule, "warning", subject, f"{self} It is left out.")


class RefusedError(LinkwrightError):
    """A rule refused the robot; `report` holds every finding."""

    exit_status = 1

    def __init__(self, report: dict[str, Any]) -> None:
        messages = []
        for finding in report["findings"]:
            if finding["severity"] == "error":
                messages.append(finding["message"])
        super().__init__("\n".join(messages))
        self.report = report


class WriteError(LinkwrightError):
    """A file could not be written."""

    exit_status = 3


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them when they are few. It starts with a space."""
    import difflib

    choices = {choice.lower(): choice for choice in known}
    nearest = difflib.get_close_matches(word.lower(), choices, n=1)
    if nearest:
        return f" Did you mean '{choices[nearest[0]]}'?"
    if 0 < len(choices) <= MOST_CHOICES_LISTED:
        return f" Use one of: {', '.join(choices.values())}."
    return ""


def require_module(name: str, action: str, package: str = "") -> Any:
    """An optional dependency, or an error that says how to get it."""
    try:
        return importlib.import_module(name)
    except (ImportError, OSError) as problem:  # MuJoCo loads its own library, and fails with an OSError
        # Inside Blender, a plain `pip` would install it for another Python.
        remedy = f'Run: "{sys.executable}" -m pip install {package or name}'
        if sys.platform == "win32" and not isinstance(problem, ModuleNotFoundError):  # it is there, but a DLL is not
            remedy = "Install the latest Microsoft Visual C++ Redistributable."
        elif name == "bpy":
            remedy = "Use Python 3.11 or 3.13, or run: blender --background FILE.blend --command linkwright ..."
        raise InputError(f"{action} needs {name}, which does not load here ({problem}). {remedy}") from None
