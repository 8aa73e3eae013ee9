"""What an export has to say: findings about the design, and what a target leaves out."""

from dataclasses import dataclass
from typing import Literal, Protocol


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Literal["error", "warning"]
    subject: str
    message: str


@dataclass(frozen=True)
class Omission:
    subject: str
    what: str
    reason: str


WORLD_FIXING = "a fixing to the world"  # what an imported robot that floats is said to lack, until that is decided


class Subject(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def where(self) -> str: ...


def error(rule: str, subject: Subject, message: str) -> Finding:
    return Finding(rule, "error", subject.name, at(subject.where, message))


def warning(rule: str, subject: Subject, message: str) -> Finding:
    return Finding(rule, "warning", subject.name, at(subject.where, message))


def at(where: str, message: str) -> str:
    """A message after its file and line; in a scene there are none."""
    return f"{where}: {message}" if where else message


def listed(names: list[str], most: int = 8) -> str:
    """Names for a message, cut short when they are many."""
    shown = ", ".join(f"'{name}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"
