"""What an export has to say: findings about the design, and what a target leaves out."""

from dataclasses import dataclass
from typing import Protocol

from .rule_table import RULES, Severity


@dataclass(frozen=True)
class Finding:
    rule: str  # a name in the table of rules
    severity: Severity
    subject: str  # the part, joint or file that it is about
    message: str

    def __post_init__(self) -> None:
        if self.severity not in RULES.get(self.rule, ()):
            raise LookupError(f"model/rule_table.py declares no {self.severity} for '{self.rule}'.")

    @property
    def is_error(self) -> bool:
        return self.severity == "error"


@dataclass(frozen=True)
class PairFinding(Finding):
    other: str  # the part that its subject runs into, or is blocked by


@dataclass(frozen=True)
class Omission:
    """Something that an import or a target leaves out, or has to assume."""

    subject: str
    what: str
    reason: str


class Subject(Protocol):
    """A placement, a joint or a step: it has a name, and the file and line that state it."""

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
    if not where:
        return message
    return f"{where}: {message}"


def listed(names: list[str], most: int = 8) -> str:
    """Names for a message, cut short when they are many."""
    shown = ", ".join(f"'{name}'" for name in names[:most])
    if len(names) > most:
        return f"{shown} and {len(names) - most} more"
    return shown


def a_or_an(noun: str, capital: bool = False) -> str:
    """The name of a kind after its article: "an Ackermann", "a Motor"."""
    article = "an" if noun.lower().startswith(("a", "e", "i", "o")) else "a"  # a U sounds as in "a Universal"
    return f"{article.capitalize() if capital else article} {noun}"
