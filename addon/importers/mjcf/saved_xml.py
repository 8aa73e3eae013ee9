"""A model's elements as MuJoCo saves them, with each one's default class resolved and its numbers in full.

MuJoCo expands includes, attached models and replicas, and writes radians. But it writes only six digits.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from lxml import etree

from ...files.xml_reading import Element
from .compiled import CompiledModel

# By an element's tag or its section's: the prefix of the model's arrays, and the attribute of the spec that lists them.
_ARRAY_PREFIXES = {"body": "body", "joint": "jnt", "geom": "geom", "site": "site", "camera": "cam", "light": "light"}
_SPEC_LISTS = {tag: f"{tag}s" for tag in _ARRAY_PREFIXES} | {"body": "bodies"}
_SECTION_PREFIXES = {"tendon": "tendon", "equality": "eq", "actuator": "actuator", "sensor": "sensor"}
_VECTORS = ("friction", "sol", "gear", "gainprm", "biasprm", "dynprm", "fluidcoef")  # a class fills in their ends
_UNNAMED = "linkwright unnamed "  # starts the name that an element without one is found again by


class SavedXml:
    def __init__(self, compiled: CompiledModel) -> None:
        self._model = compiled.model
        self._arrays: dict[str, list[Any]] = {}
        ids = _name_everything(compiled.spec)
        parser = etree.XMLParser(huge_tree=True, remove_blank_text=True, remove_comments=True)
        self.root = etree.fromstring(compiled.spec.to_xml().encode(), parser)
        self._classes: dict[str, dict[str, dict[str, str]]] = {"main": {}}  # by class, and then by tag
        for default in self.root.iterfind("default"):
            self._read_class(default, {})

        self.by_id: dict[str, dict[int, Element]] = {tag: {} for tag in _ARRAY_PREFIXES}  # what is in the bodies
        for element in self.root.find("worldbody").iterdescendants("freejoint", *_ARRAY_PREFIXES):
            tag = element.tag.replace("freejoint", "joint")
            element_id = ids[tag][element.get("name")]
            self.by_id[tag][element_id] = element
            if element.get("name").startswith(_UNNAMED):
                del element.attrib["name"]
            self._resolve(element, element.tag)
            _restore_digits(element, self._values(_ARRAY_PREFIXES[tag], element_id))
        self._resolve_sections()

    def _read_class(self, default: Element, inherited: dict[str, dict[str, str]]) -> None:
        by_tag = dict(inherited)
        for element in default:
            if element.tag != "default":
                by_tag[element.tag] = _overlaid(inherited.get(element.tag, {}), element)
        self._classes[default.get("class", "main")] = by_tag
        for inner in default.iterfind("default"):
            self._read_class(inner, by_tag)

    def _resolve(self, element: Element, default_tag: str) -> None:
        class_name = element.attrib.pop("class", None)
        if class_name is None:
            holders = element.xpath("ancestor::*[@childclass][1]")
            class_name = holders[0].get("childclass") if holders else "main"
        element.attrib.update(_overlaid(self._classes[class_name].get(default_tag, {}), element))

    def _resolve_sections(self) -> None:
        model = self._model
        default_tags = {"tendon": "tendon", "equality": "equality", "actuator": "general", "sensor": ""}
        for section, prefix in _SECTION_PREFIXES.items():
            for element_id, element in enumerate(self.root.iterfind(f"{section}/*")):
                self._resolve(element, default_tags[section])
                _restore_digits(element, self._values(prefix, element_id))
        for pair in self.root.iterfind("contact/pair"):
            self._resolve(pair, "pair")
            _restore_digits(pair, self._values("pair", slice(None)))  # the model has them in another order
        for element in self.root.iterfind("tendon/*/*"):
            _restore_digits(element, model.wrap_prm.tolist())
        for element in self.root.iterfind("custom/numeric"):
            _restore_digits(element, model.numeric(element.get("name")).data.tolist())
        for element in self.root.iterfind("custom/text"):
            if element.text:  # MuJoCo reads that only as CDATA
                element.set("data", element.text)
                element.text = None
        for element in self.root.iterfind("option"):
            for key in element.attrib:
                _restore_digits(element, np.ravel(getattr(model.opt, key, ())).tolist(), only=key)

    def _values(self, prefix: str, index: int | slice) -> Iterator[float]:
        """All the real numbers that the model has for one element."""
        if prefix not in self._arrays:
            arrays = [getattr(self._model, name) for name in dir(self._model) if name.startswith(f"{prefix}_")]
            self._arrays[prefix] = [array for array in arrays if getattr(array, "dtype", None) == np.float64]
        for array in self._arrays[prefix]:
            if isinstance(index, slice) or index < len(array):
                yield from np.ravel(array[index]).tolist()
        if prefix == "jnt":
            yield float(self._model.qpos0[self._model.jnt_qposadr[index]])  # its `ref`


def _name_everything(spec: Any) -> dict[str, dict[str, int]]:
    """Returns the ids by tag and name."""
    for attribute in _SPEC_LISTS.values():
        for number, element in enumerate(getattr(spec, attribute)):
            if not element.name:
                element.name = f"{_UNNAMED}{number}"
    # In older versions of MuJoCo only a compiled model knows the ids.
    model = None if hasattr(spec.worldbody, "id") else spec.compile()
    ids: dict[str, dict[str, int]] = {}
    for tag, attribute in _SPEC_LISTS.items():
        ids[tag] = {}
        for element in getattr(spec, attribute):
            known = element if model is None else getattr(model, tag)(element.name)
            ids[tag][element.name] = known.id
    return ids


def _overlaid(inherited: dict[str, str], element: Element) -> dict[str, str]:
    attributes = dict(inherited)
    if "gaintype" in element.attrib:
        attributes.pop("input", None)  # each type of gain has inputs of its own
    for key, text in element.items():
        words = text.split()
        if key.startswith(_VECTORS):
            text = " ".join(words + inherited.get(key, "").split()[len(words) :])
        attributes[key] = text
    return attributes


def _restore_digits(element: Element, values: Iterable[float], only: str | None = None) -> None:
    """Replace each number by the one of `values` that was rounded to it."""
    exact: dict[str, str] = {}
    for value in values:
        rounded = f"{value:.6g}"
        if exact.get(rounded) != rounded:  # a number that needed no rounding is the likeliest
            exact[rounded] = f"{value:.15g}"
    for key, text in element.items():
        words = text.split()
        is_real = any("." in word or "e" in word for word in words)
        if only in (None, key) and is_real and key != "name" and all(word in exact for word in words):
            element.set(key, " ".join(exact[word] for word in words))
