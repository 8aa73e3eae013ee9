"""Parse users' YAML into nodes that know their line. Scalars stay text, for each field to interpret."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from ..model.errors import InputError
from ..model.fields import MAX_NESTING, Node

MAX_VALUES = 200_000  # counted with aliases expanded

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # the quicker one needs libyaml
_TAB_WIDTH = 2
_NULLS = ("", "~", "null", "Null", "NULL")
_MERGE_KEY = "<<"
_IN_CURLY_QUOTES = re.compile("[\u201c\u201e\u2018]([^\u201c\u201d]*)[\u201c\u201d\u2019]")  # from a word processor
_DOUBLE_QUOTED_PATH = re.compile(r'\b(?:mesh|file): +"[^"\n]*"', re.IGNORECASE)
# A doubled backslash, or a single one that does not start a character's code.
_WINDOWS_SEPARATOR = re.compile(r"\\\\|\\(?!x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")


def parse_yaml(text: str, path: Path) -> Node:
    """The one document in the text. `path` is only for messages."""
    mended = _DOUBLE_QUOTED_PATH.sub(_with_forward_slashes, with_plain_spaces(text))
    try:
        return _Composer(yaml.parse(mended, _LOADER), path).document()
    except yaml.MarkedYAMLError as problem:
        raise _syntax_error(problem, path, tab_hint(text)) from None
    except yaml.YAMLError as problem:
        reason = str(problem).splitlines()[0]
        raise InputError(f"{path}: This is not valid YAML: {reason}.") from None


def with_plain_spaces(text: str) -> str:
    """Text that was pasted from a web page has tabs and no-break spaces, which YAML does not indent with."""
    return text.expandtabs(_TAB_WIDTH).replace("\N{NO-BREAK SPACE}", " ")


def tab_hint(text: str) -> str:
    """For a file whose nesting is wrong: a sentence that starts with a space, if it mixes tabs and spaces."""
    tab = re.search(r"^ *\t", text, re.MULTILINE)
    if not tab or not re.search(r"^\t* ", text, re.MULTILINE):
        return ""
    line = text.count("\n", 0, tab.start()) + 1
    return f" Line {line} is indented with a tab, which counts as {_TAB_WIDTH} spaces. Indent with spaces only."


def _with_forward_slashes(quoted_path: re.Match[str]) -> str:
    # In double quotes, YAML would read the \t of "meshes\tyre.stl" as a tab.
    return _WINDOWS_SEPARATOR.sub("/", quoted_path[0])


def _syntax_error(problem: yaml.MarkedYAMLError, path: Path, hint: str) -> InputError:
    mark = problem.problem_mark or problem.context_mark
    line = mark.line + 1 if mark else 1
    reason = ", ".join(part for part in (problem.context, problem.problem) if part)
    remedy = " Here and on the line above, put a space after each key's colon, and quote text that holds a colon."
    return InputError(f"{path}:{line}: This is not valid YAML: {reason}.{hint or remedy}")


def _scalar(event: Any) -> str | None:
    is_plain = not event.style  # neither quoted nor a block
    if not is_plain:
        return str(event.value)
    if event.value in _NULLS:
        return None
    in_curly_quotes = _IN_CURLY_QUOTES.fullmatch(event.value)
    if in_curly_quotes:
        return in_curly_quotes[1]
    return str(event.value)


class _Anchor(NamedTuple):
    value: Any
    value_count: int  # how many values it holds, with itself


class _Composer:
    """Builds nodes from the parser's events, within the limits on nesting and size.

    PyYAML's own composer recurses without limit, and reads the whole file before it could be refused.
    """

    def __init__(self, events: Iterator[Any], path: Path) -> None:
        self._events = events
        self._path = path
        self._value_count = 0
        self._anchors: dict[str, _Anchor] = {}

    def document(self) -> Node:
        """The first document. Only empty ones may follow it."""
        first = None
        for event in self._events:
            if not isinstance(event, yaml.DocumentStartEvent):
                continue
            root = self._node(next(self._events), depth=0)
            if first is None:
                first = root
            elif root.value is not None:
                raise root.fail("A second YAML document starts here. Keep one in a file.")
        if first is None:
            return Node(None, f"{self._path}:1")
        return first

    def _node(self, event: Any, depth: int, where: str = "") -> Node:
        """The node that starts with `event`. By default it is located at that event's line."""
        if not where:
            where = f"{self._path}:{event.start_mark.line + 1}"
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), depth, where)

        count_before = self._value_count
        self._count_values(1, depth, where)
        value: Any
        if isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, depth + 1) for item in self._until_collection_ends()]
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(depth)
        else:
            value = _scalar(event)
        if event.anchor:
            self._anchors[event.anchor] = _Anchor(value, self._value_count - count_before)
        return Node(value, where)

    def _alias(self, name: str, depth: int, where: str) -> Node:
        if name not in self._anchors:
            raise InputError(f"{where}: *{name} names nothing that ends above it. Check its spelling.")
        anchor = self._anchors[name]
        self._count_values(anchor.value_count + 1, depth, where)
        return Node(anchor.value, where)

    def _count_values(self, count: int, depth: int, where: str) -> None:
        self._value_count += count
        if depth > MAX_NESTING or self._value_count > MAX_VALUES:
            raise InputError(
                f"{where}: This nests over {MAX_NESTING} deep, or holds over {MAX_VALUES} values with its aliases "
                "expanded. Simplify it."
            )

    def _until_collection_ends(self) -> Iterator[Any]:
        """The first event of each item of a sequence, or of each key of a mapping. The caller reads the rest."""
        for event in self._events:
            if isinstance(event, yaml.CollectionEndEvent):
                return
            yield event

    def _mapping(self, depth: int) -> dict[str, Node]:
        """Each value is located at its key's line. The mapping's own keys win over those merged in with `<<`."""
        merged: dict[str, Node] = {}
        own: dict[str, Node] = {}
        for event in self._until_collection_ends():
            key = self._node(event, depth + 1)
            item = self._node(next(self._events), depth + 1, key.where)
            if key.value == _MERGE_KEY and isinstance(item.value, dict):
                merged.update(item.value)
            elif not isinstance(key.value, str):
                raise key.fail("A key must be a word.")
            elif key.value in own:
                raise key.fail(f"'{key.value}' is stated twice. Keep one.")
            else:
                own[key.value] = item
        return merged | own
