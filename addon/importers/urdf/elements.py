"""Read XML elements so that whatever was not read can be named afterwards."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from ...files.xml_reading import Element
from ...model.errors import InputError
from ...model.fields import NUMBER, Field, Node, Several

# How alike two names must be, from 0 to 1, for one to count as a misspelling of the other.
_LEAST_SIMILARITY = 0.8
_LEAST_SIMILARITY_IF_SHORT = 0.66  # one wrong letter in three
_SHORT_NAME_LENGTH = 3


class Unread(NamedTuple):
    """An attribute or a child element that no reader asked for."""

    owner: "Tag"
    name: str  # as it is written
    element: Element | None  # None for an attribute
    resembles: str | None  # a name that a reader did ask for

    def describe(self) -> str:
        if self.element is None:
            return f"'{self.name}' in <{self.owner.name}>"
        return f"<{self.name}> in <{self.owner.name}>"


class Tag:
    """An element that remembers which attributes and children were asked for. Names match in any letter case."""

    def __init__(self, element: Element, path: Path) -> None:
        self.element = element
        self.path = path
        self.where = _place_of(element, path)
        self.name = element.tag.lower()
        self._attributes = {key.lower(): value for key, value in element.attrib.items()}
        self._asked_names: set[str] = set()
        self._asked_attributes: set[str] = set()
        self._read_children: dict[Element, Tag] = {}

    def fail(self, message: str) -> InputError:
        return InputError(f"{self.where}: {message}")

    def text(self, key: str) -> str | None:
        """An attribute; or else the text of a child of that name, as SDF has it. Such a child counts as unread."""
        self._asked_names.add(key)
        self._asked_attributes.add(key)
        if key in self._attributes:
            return str(self._attributes[key])
        for element in self.element:
            if element.tag.lower() == key and _text_in(element):
                return _text_in(element)
        return None

    def has_attribute(self, key: str) -> bool:
        return key in self._attributes

    def takes_attribute(self, key: str) -> bool:
        return key in self._asked_attributes

    def required_text(self, key: str) -> str:
        text = self.text(key)
        if not text or text.isspace():
            raise self.fail(f"<{self.name}> needs '{key}'. Add it, as an attribute.")
        return text

    def value(self, key: str, field: Field = NUMBER, default: Any = None) -> Any:
        """An attribute, as the field checks and converts it."""
        text = self.text(key)
        if text is None:
            return default
        return self._parse(text, key, field)

    def required_value(self, key: str, field: Field = NUMBER) -> Any:
        return self._parse(self.required_text(key), key, field)

    def _parse(self, text: str, key: str, field: Field) -> Any:
        if not isinstance(field, Several):
            return field.read(Node(text, self.where), key)
        items = [Node(word, self.where) for word in _split_list(text, field.counts)]
        return field.read(Node(items, self.where), key)

    def children(self, name: str) -> list["Tag"]:
        self._asked_names.add(name)
        return [self._read_child(element) for element in self.element if element.tag.lower() == name]

    def child(self, name: str) -> "Tag | None":
        """The first child of that name. A second one stays unread."""
        self._asked_names.add(name)
        for element in self.element:
            if element.tag.lower() == name:
                return self._read_child(element)
        return None

    def required_child(self, name: str) -> "Tag":
        child = self.child(name)
        if child is None:
            raise self.fail(f"<{self.name}> needs a <{name}>. Add it.")
        return child

    def _read_child(self, element: Element) -> "Tag":
        if element not in self._read_children:
            self._read_children[element] = Tag(element, self.path)
        return self._read_children[element]

    def unread(self) -> Iterator[Unread]:
        """What nobody asked for, in this element and in those below it that were read."""
        for key in self.element.attrib:
            if key.lower() not in self._asked_attributes:
                yield Unread(self, key, None, self._asked_name_like(etree.QName(key).localname))
        for element in self.element:
            if element not in self._read_children:
                name = etree.QName(element).localname
                yield Unread(self, name, element, self._asked_name_like(name))
        for child in self._read_children.values():
            yield from child.unread()

    def with_loose_text(self) -> Iterator["Tag"]:
        """This element and those read below it, where they hold text in place of their attributes."""
        if _text_in(self.element) and self._asked_attributes and not self._attributes:
            yield self
        for child in self._read_children.values():
            yield from child.with_loose_text()

    def _asked_name_like(self, name: str) -> str | None:
        name = name.lower()
        cutoff = _LEAST_SIMILARITY
        if len(name) <= _SHORT_NAME_LENGTH:
            cutoff = _LEAST_SIMILARITY_IF_SHORT
        matches = difflib.get_close_matches(name, self._asked_names, n=1, cutoff=cutoff)
        return matches[0] if matches else None


def _text_in(element: Element) -> str:
    return " ".join((element.text or "").split())


def top_level_element(element: Element) -> Element:
    """The child of <robot> that an element is, or lies in. For <robot>, that is itself."""
    lineage = [element, *element.iterancestors()]
    if len(lineage) == 1:
        return element
    return lineage[-2]


def _place_of(element: Element, path: Path) -> str:
    """The file and line. Expanded xacro has no lines, so there the link or joint is named instead."""
    if element.sourceline:
        return f"{path}:{element.sourceline}"
    if element.getparent() is None:
        return str(path)
    top = top_level_element(element)
    return f"{path}, in the {top.tag} '{top.get('name', '')}'"


def _split_list(text: str, allowed_counts: tuple[int, ...]) -> list[str]:
    """URDF separates numbers by spaces, but people also write commas."""
    words = text.split()
    between_commas = text.split(",")
    if len(words) == 1 and 1 not in allowed_counts and len(between_commas) in allowed_counts:
        words = between_commas
    return [word.rstrip(",") for word in words if word != ","]
