"""The syntax of `.assembly` programs: text to statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..model.errors import InputError
from ..model.fields import MAX_NESTING, MINUS_SIGNS, Node

_NAME = r"\w[\w-]*"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff]+|\#[^\n]*)
      | (?P<string>"[^"\n]*"|'[^'\n]*'|[\u201c\u201e][^\u201c\u201d"\n]*[\u201c\u201d"]|\u2018[^\u2019\n]*\u2019)
      | (?P<reference>@{_NAME}(?:/{_NAME})*(?:\.{_NAME})?)
      | (?P<number>[-+{MINUS_SIGNS}]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+{MINUS_SIGNS}]?\d++)?(?![\w.]))
      | (?P<word>{_NAME})
      | (?P<mark>[(){{}}=,])""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Reference:
    """`@group/part.connector`."""

    groups: tuple[str, ...]
    name: str
    connector: str | None

    def __str__(self) -> str:
        return "@" + "/".join([*self.groups, self.name]) + (f".{self.connector}" if self.connector else "")


@dataclass(frozen=True)
class Statement:
    kind: str
    name: str | None
    groups: tuple[str, ...]
    arguments: Node

    @property
    def where(self) -> str:
        return self.arguments.where


class _Token(NamedTuple):
    kind: str
    text: str
    where: str


def _tokens(text: str, file: str) -> Iterator[_Token]:
    line, at, where = 1, 0, f"{file}:1"
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match is None:
            if text[at] in "\"'":
                raise InputError(f"{file}:{line}: This string is not closed. Add the closing quote.")
            word = text[at : at + 20].split()[0]
            raise InputError(f"{file}:{line}: '{word}' is not a number, a \"string\", a name or a @reference.")
        at = match.end()
        if match.lastgroup == "space":
            line += match.group().count("\n")
        else:
            where = f"{file}:{line}"
            yield _Token(match.lastgroup or "", match.group(), where)
    yield _Token("end", "", where)


class _Parser:
    def __init__(self, text: str, file: str) -> None:
        self.tokens = _tokens(text, file)
        self.next = next(self.tokens)

    def take(self) -> _Token:
        token, self.next = self.next, next(self.tokens, self.next)
        return token

    def accept(self, mark: str) -> bool:
        found = self.next.kind == "mark" and self.next.text == mark
        if found:
            self.take()
        return found

    def unexpected(self, wanted: str, hint: str = "") -> InputError:
        found = "the end of the file" if self.next.kind == "end" else f"'{self.next.text}'"
        return InputError(f"{self.next.where}: Expected {wanted}, but found {found}.{hint}")

    def word(self, wanted: str) -> _Token:
        if self.next.kind != "word":
            raise self.unexpected(wanted)
        return self.take()

    def statements(self) -> Iterator[Statement]:
        groups: list[_Token] = []
        while self.next.kind != "end":
            if groups and self.accept("}"):
                groups.pop()
                continue
            first = self.word("a statement, such as Motor m(...)")
            if self.accept("{"):
                groups.append(first)
                if len(groups) > MAX_NESTING:
                    raise InputError(f"{first.where}: Groups nest over {MAX_NESTING} deep. Remove some.")
                continue
            name = self.take().text if self.next.kind == "word" else None
            if not self.accept("("):
                raise self.unexpected("'('", " A name holds only letters, digits and '_'.")
            yield Statement(first.text, name, tuple(group.text for group in groups), self.arguments(first))
        if groups:
            raise InputError(f"{groups[-1].where}: The group '{groups[-1].text}' is not closed. Add '}}'.")

    def arguments(self, first: _Token) -> Node:
        arguments: dict[str, Node] = {}
        while not self.accept(")"):
            if self.next.kind == "number" and arguments:
                raise self.unexpected("a key", " Write a decimal point, not a comma, and put tuples in ( ).")
            key = self.word(f"a key or the ')' of the statement at {first.where}")
            if not self.accept("="):
                raise self.unexpected(f"'=' after '{key.text}'")
            if key.text in arguments:
                raise InputError(f"{key.where}: '{key.text}' is stated twice. Keep one.")
            arguments[key.text] = self.value(0)
            self.separator(first.where)
        return Node(arguments, first.where)

    def separator(self, opened: str) -> None:
        if not self.accept(",") and self.next.text != ")":
            hint = "" if opened == self.next.where else f" Is the '(' at {opened} closed?"
            raise self.unexpected("',' or ')'", hint)

    def value(self, depth: int) -> Node:
        where = self.next.where
        if self.accept("("):
            if depth >= MAX_NESTING:
                raise InputError(f"{where}: Tuples nest over {MAX_NESTING} deep. Remove some brackets.")
            items = []
            while not self.accept(")"):
                items.append(self.value(depth + 1))
                self.separator(where)
            return Node(items, where)
        if self.next.kind in ("mark", "end"):
            raise self.unexpected("a value")
        kind, text, _ = self.take()
        if kind == "reference":
            path, _, connector = text[1:].partition(".")
            *groups, name = path.split("/")
            return Node(Reference(tuple(groups), name, connector or None), where)
        return Node(text[1:-1] if kind == "string" else None if text.lower() == "none" else text, where)


def parse_statements(text: str, file: str) -> Iterator[Statement]:
    return _Parser(text, file).statements()
