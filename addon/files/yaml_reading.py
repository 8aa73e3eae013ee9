"""YAML as nodes that keep their line, with every scalar left as text for the fields to judge."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from ..model.errors import InputError
from ..model.fields import MAX_NESTING, Node

MAX_VALUES = 200_000  # counted with aliases expanded
_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_CURLY = re.compile("[\u201c\u201e\u2018]([^\u201c\u201d]*)[\u201c\u201d\u2019]")  # a word processor's quotes
# In double quotes, YAML would read the \t of "meshes\tyre.stl" as a tab.
_QUOTED_PATH = re.compile(r'\b(?:mesh|file): +"[^"\n]*"', re.IGNORECASE)
_SEPARATOR = re.compile(r"\\\\|\\(?!x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8})")


def parse_yaml(text: str, path: Path) -> Node:
    text = text.expandtabs(2).replace("\u00a0", " ")  # as pasted from a web page
    text = _QUOTED_PATH.sub(lambda path: _SEPARATOR.sub("/", path[0]), text)
    try:
        # From events, since PyYAML's own composer recurses without limit, and reads everything before we can refuse.
        return _Composer(yaml.parse(text, _PARSER), path).document()
    except yaml.MarkedYAMLError as problem:
        mark = problem.problem_mark or problem.context_mark
        reason = ", ".join(filter(None, (problem.context, problem.problem)))
        remedy = "Here and on the line above, put a space after each key's colon, and quote text that holds a colon"
        raise InputError(
            f"{path}:{mark.line + 1 if mark else 1}: This is not valid YAML: {reason}. {remedy}."
        ) from None
    except yaml.YAMLError as problem:
        raise InputError(f"{path}: This is not valid YAML: {str(problem).splitlines()[0]}.") from None


def _scalar(event: Any) -> str | None:
    if event.style:
        return str(event.value)
    curly = _CURLY.fullmatch(event.value)
    return curly[1] if curly else None if event.value in _NULLS else str(event.value)


class _Composer:
    def __init__(self, events: Iterator[Any], path: Path) -> None:
        self.events, self.path, self.count = events, path, 0
        self.anchors: dict[str, tuple[Any, int]] = {}  # each one's value, and how many values that holds

    def document(self) -> Node:
        found = None
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self.node(next(self.events), 0)
                if found and node.value is not None:
                    raise node.fail("A second YAML document starts here. Keep one in a file.")
                found = found or node
        return found or Node(None, f"{self.path}:1")

    def node(self, event: Any, depth: int, where: str = "") -> Node:
        where, before = where or f"{self.path}:{event.start_mark.line + 1}", self.count
        value: Any = None
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise InputError(f"{where}: *{event.anchor} names nothing that ends above it. Check its spelling.")
            value, size = self.anchors[event.anchor]
            self.count += size
        self.count += 1
        if depth > MAX_NESTING or self.count > MAX_VALUES:
            raise InputError(
                f"{where}: This nests over {MAX_NESTING} deep, or holds over {MAX_VALUES} values with its aliases "
                "expanded. Simplify it."
            )
        if isinstance(event, yaml.AliasEvent):
            return Node(value, where)
        if isinstance(event, yaml.SequenceStartEvent):
            value = [self.node(item, depth + 1) for item in self.inside()]
        else:
            value = self.mapping(depth) if isinstance(event, yaml.MappingStartEvent) else _scalar(event)
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - before
        return Node(value, where)

    def inside(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, depth: int) -> dict[str, Node]:
        merged, own = dict[str, Node](), dict[str, Node]()
        for event in self.inside():
            key = self.node(event, depth + 1)
            item = self.node(next(self.events), depth + 1, key.where)
            if key.value == "<<" and isinstance(item.value, dict):
                merged.update(item.value)
            elif not isinstance(key.value, str):
                raise key.fail("A key must be a word.")
            elif key.value in own:
                raise key.fail(f"'{key.value}' is stated twice. Keep one.")
            else:
                own[key.value] = item
        return merged | own
