"""The text of a STEP file (ISO 10303-21), as entities that can be looked up, replaced and added to."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

Arguments = list[Any]  # of numbers, References, Arguments, Entities, and other values as the file spells them
Entity = dict[str, Arguments]  # by kind; a complex entity has several

MAX_NESTING = 32

_STRING = r"'[^']*+'"
_STATEMENT = re.compile(rf"\s*+(?:#(\d{{1,18}})\s*=\s*(\w*))?(?:[^';]++|{_STRING})*+;")
_COMMENT_OR_STRING = re.compile(rf"({_STRING})|/\*.*?(?:\*/|\Z)", re.DOTALL)
_TOKEN = re.compile(rf"(?:{_STRING})++|\w+\s*\(|[()]|[^\s,()';]+")
_NUMBER = re.compile(r"[+-]?\d+(\.\d*)?([Ee][+-]?\d+)?")
_ESCAPE = re.compile(r"\\X([24])\\([0-9A-Fa-f]*)\\X0\\|\\X\\([0-9A-Fa-f]{2})|\\S\\(.)|\\P[A-I]\\|(\\)\\")
# Most of a file is these, and only the kernel needs them.
_GEOMETRY = frozenset(
    ("CARTESIAN_POINT", "DIRECTION", "VECTOR", "LINE", "VERTEX_POINT", "EDGE_CURVE", "ORIENTED_EDGE", "EDGE_LOOP")
)


class Reference(int):
    """The number of an entity."""


class DamagedError(ValueError):
    pass


class StepText:
    def __init__(self, data: bytes) -> None:
        # Latin-1 keeps every byte, whatever the names are encoded in.
        self._text = _without_comments(data.decode("latin-1"))
        self._spans: dict[int, tuple[int, int]] = {}  # of what follows each equals sign
        self._numbers: dict[str, list[int]] = defaultdict(list)  # by kind; complex entities are under ""
        self._replaced: dict[int, str] = {}
        self._added: list[str] = []
        self._last_number = 0
        self._start_of_data = 0
        self._end_of_data = 0
        self._index()

    def _index(self) -> None:
        position = 0
        end = self._text.rfind("END-ISO-10303-21")
        while position < end:
            statement = _STATEMENT.match(self._text, position)
            if statement is None:
                line = self._text.count("\n", 0, position) + 2
                raise DamagedError(f"a quote or a statement near line {line} is not closed")
            position = statement.end()
            if statement[1] is None:
                continue
            number = int(statement[1])
            kind = statement[2].upper()
            self._last_number = max(self._last_number, number)
            self._start_of_data = self._start_of_data or statement.start()
            self._end_of_data = position
            if kind not in _GEOMETRY:
                self._spans[number] = (statement.start(2), position - 1)
                self._numbers[kind].append(number)

    @property
    def header(self) -> str:
        return self._text[: self._start_of_data]

    def entity(self, number: Any) -> Entity:
        """Empty if there is none of that number."""
        if not isinstance(number, int) or number not in self._spans:
            return {}
        start, end = self._spans[number]
        return _parse(self._text[start:end], number)

    def arguments(self, number: Any) -> Arguments:
        """Those of a simple entity, of any kind."""
        for arguments in self.entity(number).values():
            return arguments
        raise DamagedError("it refers to an entity that it does not hold")

    def all(self, *kinds: str) -> Iterator[tuple[int, Arguments]]:
        """The number and the arguments of each simple entity of these kinds."""
        for kind in kinds:
            for number in self._numbers[kind]:
                yield number, self.arguments(number)

    def numbers_of(self, *kinds: str) -> set[int]:
        return set().union(*(self._numbers[kind] for kind in kinds))

    def set_argument(self, number: int, index: int, value: Any) -> None:
        """Change one argument of a simple entity in what `encode` gives. Look-ups still give the file's own."""
        kind, arguments = next(iter(self.entity(number).items()))
        arguments[index] = value
        self._replaced[number] = _spell({kind: arguments})

    def add(self, text: str) -> Reference:
        self._last_number += 1
        self._added.append(f"\n#{self._last_number}={text};")
        return Reference(self._last_number)

    def encode(self) -> bytes:
        pieces = []
        position = 0
        for number in sorted(self._replaced, key=self._spans.__getitem__):
            start, end = self._spans[number]
            pieces += [self._text[position:start], self._replaced[number]]
            position = end
        pieces += [self._text[position : self._end_of_data], *self._added, self._text[self._end_of_data :]]
        return "".join(pieces).encode("latin-1")


def _without_comments(text: str) -> str:
    if "/*" not in text:
        return text
    return _COMMENT_OR_STRING.sub(r"\1", text)


def _parse(text: str, number: int) -> Entity:
    open_lists: list[Arguments] = [[]]
    for token in _TOKEN.findall(text):
        if token == ")":
            open_lists.pop()
        elif token.endswith("("):
            inner: Arguments = []
            kind = token[:-1].strip().upper()
            open_lists[-1].append({kind: inner} if kind else inner)
            open_lists.append(inner)
        elif token.startswith("#") and token[1:].isdecimal():
            open_lists[-1].append(Reference(token[1:]))
        elif _NUMBER.fullmatch(token):
            open_lists[-1].append(float(token))
        else:
            open_lists[-1].append(token)
        if not 0 < len(open_lists) <= MAX_NESTING:
            break
    if len(open_lists) != 1 or len(open_lists[0]) != 1:
        raise DamagedError(f"the brackets of #{number} do not match")

    parsed = open_lists[0][0]
    entity: Entity = {}
    for piece in parsed if isinstance(parsed, list) else [parsed]:
        if isinstance(piece, dict):
            entity.update(piece)
    return entity


def _spell(value: Any) -> str:
    if isinstance(value, Reference):
        return f"#{value:d}"
    if isinstance(value, list):
        return f"({','.join(map(_spell, value))})"
    if isinstance(value, dict):
        return "".join(kind + _spell(arguments) for kind, arguments in value.items())
    return str(value)


def text_of(value: Any) -> str:
    """What a quoted argument says, on one line. Empty for any other argument."""
    if not isinstance(value, str) or not value.startswith("'"):
        return ""
    raw = re.sub(r"[\r\n]", "", value[1:-1]).replace("''", "'").encode("latin-1")
    try:
        text = raw.decode("utf-8")
    except UnicodeDecodeError:
        text = raw.decode("cp1252", "replace")
    text = _ESCAPE.sub(_unescaped, text)
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def _unescaped(escape: re.Match[str]) -> str:
    width, wide_digits, byte_digits, shifted, backslash = escape.groups()
    if width:
        whole_bytes = wide_digits[: len(wide_digits) // 2 * 2]
        return bytes.fromhex(whole_bytes).decode("utf-16-be" if width == "2" else "utf-32-be", "replace")
    if byte_digits:
        return chr(int(byte_digits, 16))
    if shifted:
        return chr(ord(shifted) + 128)
    return backslash or ""
