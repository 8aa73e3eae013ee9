"""Read XML elements so that whatever was not read can be named afterwards."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from ...files.xml_reading import Element
from ...model.errors import InputError
from ...model.fields import NUMBER, Field, Node, Several


def _named_place(element: Element) -> str:
    """For expanded xacro, which has no lines."""
    top = next(iter([element, *element.iterancestors()][-2:-1]), None)
    return "" if top is None else f", in the {top.tag} '{top.get('name', '')}'"


class Tag:
    """An element. Names match in any letter case."""

    def __init__(self, element: Element, path: Path) -> None:
        self.element, self.path = element, path
        self.where = f"{path}:{element.sourceline}" if element.sourceline else f"{path}{_named_place(element)}"
        self.name = element.tag.lower()
        self._attributes = {key.lower(): value for key, value in element.attrib.items()}
        self._asked: set[str] = set()
        self._read: dict[Element, Tag] = {}

    def fail(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def text(self, key: str) -> str | None:
        self._asked.add(key)
        return self._attributes.get(key)

    def required(self, key: str) -> str:
        if not (text := self.text(key)) or text.isspace():
            raise self.fail(f"<{self.name}> needs '{key}'. Add it.")
        return text

    def value(self, key: str, field: Field = NUMBER, default: Any = None) -> Any:
        text = self.required(key) if default is ... else self.text(key)
        if text is None:
            return default
        if not isinstance(field, Several):
            return field.read(Node(text, self.where), key)
        words = text.split()
        if len(words) not in field.counts and text.count(",") + 1 in field.counts and len(words) == 1:
            words = text.split(",")
        return field.read(Node([Node(word.rstrip(","), self.where) for word in words if word != ","], self.where), key)

    def all(self, name: str) -> list["Tag"]:
        self._asked.add(name)
        found = [child for child in self.element if child.tag.lower() == name]
        return [self._read.get(child) or self._read.setdefault(child, Tag(child, self.path)) for child in found]

    def first(self, name: str) -> "Tag | None":
        """A second one stays unread."""
        self._asked.add(name)
        child = next((child for child in self.element if child.tag.lower() == name), None)
        return None if child is None else self._read.setdefault(child, Tag(child, self.path))

    def needed(self, name: str) -> "Tag":
        if (child := self.first(name)) is None:
            raise self.fail(f"<{self.name}> needs a <{name}>. Add it.")
        return child

    def unread(self) -> Iterator[tuple["Tag", str | Element, str | None]]:
        """Each attribute or element that nobody asked for, with its owner and the known name that it looks like."""
        strays: list[str | Element] = [key for key in self.element.attrib if key.lower() not in self._asked]
        for stray in (*strays, *(child for child in self.element if child not in self._read)):
            name = etree.QName(stray).localname.lower()
            yield (
                self,
                stray,
                next(iter(difflib.get_close_matches(name, self._asked, 1, 0.66 if len(name) < 4 else 0.8)), None),
            )
        for child in self._read.values():
            yield from child.unread()
