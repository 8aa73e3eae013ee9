"""The syntax of `.assembly` programs: text to statements.

program   = { statement | group }
group     = word "{" { statement | group } "}"
statement = word [ word ] "(" [ word "=" value { "," word "=" value } [ "," ] ] ")"
value     = number | string | word | reference | "(" [ value { "," value } [ "," ] ] ")"
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..model.errors import InputError
from ..model.fields import MAX_NESTING, MINUS_SIGNS, Node

_NAME = r"\w[\w-]*"
_SIGN = f"[-+{MINUS_SIGNS}]?"
# Programs get pasted from word processors, which put in curly quotes and spaces of no width.
_STRINGS = (
    r'"[^"\n]*"',
    r"'[^'\n]*'",
    r'[\u201c\u201e][^\u201c\u201d"\n]*[\u201c\u201d"]',
    r"\u2018[^\u2019\n]*\u2019",
)
# By kind of token; the first that matches wins.
_TOKEN_PATTERNS = {
    "space": r"[\s\u200b\ufeff]+|#[^\n]*",  # or a comment
    "string": "|".join(_STRINGS),
    "reference": rf"@{_NAME}(?:/{_NAME})*(?:\.{_NAME})?",
    # ++ and *+ never backtrack, which would take quadratic time on a long run of digits.
    "number": rf"{_SIGN}(?:\d++\.?\d*+|\.\d++)(?:[eE]{_SIGN}\d++)?(?![\w.])",
    "word": _NAME,
    "punctuation": r"[(){}=,]",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKEN_PATTERNS.items()))
_MOST_CHARACTERS_QUOTED = 20


@dataclass(frozen=True)
class Reference:
    """`@group/part.connector`."""

    groups: tuple[str, ...]
    name: str
    connector: str | None = None

    def __str__(self) -> str:
        path = "/".join([*self.groups, self.name])
        if self.connector:
            return f"@{path}.{self.connector}"
        return f"@{path}"


@dataclass(frozen=True)
class Statement:
    """`Kind name(key = value, ...)`, as it was written."""

    kind: str
    name: str | None
    groups: tuple[str, ...]  # those that it stands in, the outermost first
    arguments: Node  # a dict of nodes, by key

    @property
    def where(self) -> str:
        return self.arguments.where


def parse_statements(text: str, file: str) -> Iterator[Statement]:
    """`file` names the text in errors."""
    return _Parser(text, file).statements()


class _Token(NamedTuple):
    kind: str  # a key of _TOKEN_PATTERNS, or "end"
    text: str
    where: str


def _tokens(text: str, file: str) -> Iterator[_Token]:
    line = 1
    position = 0
    where = f"{file}:1"
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise _unreadable(text[position : position + _MOST_CHARACTERS_QUOTED], f"{file}:{line}")
        position = match.end()
        if match.lastgroup == "space":
            line += match.group().count("\n")
        else:
            where = f"{file}:{line}"
            yield _Token(match.lastgroup or "", match.group(), where)
    yield _Token("end", "", where)


def _unreadable(text: str, where: str) -> InputError:
    if text.startswith(('"', "'")):
        return InputError(f"{where}: This string is not closed. Add the closing quote.")
    word = text.split()[0]
    return InputError(f"{where}: '{word}' is not a number, a \"string\", a name or a @reference.")


def _parse_reference(text: str) -> Reference:
    path, _, connector = text.removeprefix("@").partition(".")
    *groups, name = path.split("/")
    return Reference(tuple(groups), name, connector or None)


class _Parser:
    """Recursive descent, with one token of look-ahead."""

    def __init__(self, text: str, file: str) -> None:
        self._tokens = _tokens(text, file)
        self._next = next(self._tokens)

    def statements(self) -> Iterator[Statement]:
        open_groups: list[_Token] = []
        while self._next.kind != "end":
            if open_groups and self._accept("}"):
                open_groups.pop()
                continue
            word = self._take_word("a statement, such as Motor m(...)")
            if not self._accept("{"):
                yield self._statement(word, open_groups)
                continue
            open_groups.append(word)
            if len(open_groups) > MAX_NESTING:
                raise InputError(f"{word.where}: Groups nest over {MAX_NESTING} deep. Remove some.")
        if open_groups:
            group = open_groups[-1]
            raise InputError(f"{group.where}: The group '{group.text}' is not closed. Add '}}'.")

    def _statement(self, kind: _Token, open_groups: list[_Token]) -> Statement:
        name = None
        if self._next.kind == "word":
            name = self._take().text
        if not self._accept("("):
            raise self._unexpected("'('", " A name holds only letters, digits and '_'.")
        groups = tuple(group.text for group in open_groups)
        return Statement(kind.text, name, groups, self._arguments(kind.where))

    def _arguments(self, opened_at: str) -> Node:
        """What follows a statement's opening bracket."""
        arguments: dict[str, Node] = {}
        while not self._accept(")"):
            if self._next.kind == "number" and arguments:
                raise self._unexpected("a key", " Write a decimal point, not a comma, and put tuples in ( ).")
            key = self._take_word(f"a key or the ')' of the statement at {opened_at}")
            if not self._accept("="):
                raise self._unexpected(f"'=' after '{key.text}'")
            if key.text in arguments:
                raise InputError(f"{key.where}: '{key.text}' is stated twice. Keep one.")
            arguments[key.text] = self._value(depth=0)
            self._end_item(opened_at)
        return Node(arguments, opened_at)

    def _value(self, depth: int) -> Node:
        """Numbers and words stay text, since only the key's field knows what they should be."""
        token = self._next
        if self._accept("("):
            return self._tuple(token.where, depth)
        if token.kind in ("punctuation", "end"):
            raise self._unexpected("a value")
        self._take()
        if token.kind == "reference":
            return Node(_parse_reference(token.text), token.where)
        if token.kind == "string":
            return Node(token.text[1:-1], token.where)
        if token.text.lower() == "none":
            return Node(None, token.where)
        return Node(token.text, token.where)

    def _tuple(self, opened_at: str, depth: int) -> Node:
        """What follows a tuple's opening bracket."""
        if depth >= MAX_NESTING:
            raise InputError(f"{opened_at}: Tuples nest over {MAX_NESTING} deep. Remove some brackets.")
        items = []
        while not self._accept(")"):
            items.append(self._value(depth + 1))
            self._end_item(opened_at)
        return Node(items, opened_at)

    def _end_item(self, opened_at: str) -> None:
        """Take the comma after an item. The last item needs none."""
        if self._accept(",") or self._next.text == ")":
            return
        hint = ""
        if opened_at != self._next.where:
            hint = f" Is the '(' at {opened_at} closed?"
        raise self._unexpected("',' or ')'", hint)

    def _take(self) -> _Token:
        token = self._next
        self._next = next(self._tokens, token)  # the end repeats
        return token

    def _take_word(self, wanted: str) -> _Token:
        if self._next.kind != "word":
            raise self._unexpected(wanted)
        return self._take()

    def _accept(self, punctuation: str) -> bool:
        """Take the next token if it is this one. A string cannot pass for it, since its text has its quotes."""
        if self._next.text != punctuation:
            return False
        self._take()
        return True

    def _unexpected(self, wanted: str, hint: str = "") -> InputError:
        found = f"'{self._next.text}'"
        if self._next.kind == "end":
            found = "the end of the file"
        return InputError(f"{self._next.where}: Expected {wanted}, but found {found}.{hint}")
