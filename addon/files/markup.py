"""Numbers, XML, JSON and YAML as every target writes them."""

import json
from typing import Any, TypeAlias

import numpy as np
import yaml
from lxml import etree

from ..geometry import pose
from ..geometry.pose import Array
from .ros_yaml import unquoted_value

Element: TypeAlias = etree._Element

NOTICE = "Written by Linkwright. Change the design and export again, rather than editing this file."
_NUMBER_FORMAT = ".12g"  # twelve digits keep the rounding noise of float64 out
_DECIMALS = 12  # of a length in metres or an angle in radians
_YAML_LINE_WIDTH = 110


def text(value: Any) -> str:
    """A string, a boolean or a number as text. The items of a sequence are separated by spaces."""
    if isinstance(value, float):
        return format(value, _NUMBER_FORMAT) if value else "0"  # never "-0"
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if hasattr(value, "__iter__"):
        return " ".join(map(text, value))
    return text(float(value))


def tidy(vector: Array) -> list[float]:
    """Lengths or angles, without the noise that would make a zero read 1e-17."""
    values = []
    for value in vector.tolist():
        if value == 0:  # most are, and rounding is slow
            values.append(0.0)
        else:
            values.append(round(value, _DECIMALS) + 0.0)
    return values


def xyz(frame: Array) -> list[float]:
    """The position of a frame, tidied."""
    return tidy(frame[:3, 3])


def rpy(frame: Array) -> list[float]:
    """The roll, pitch and yaw of a frame, tidied."""
    if pose.is_unturned(frame):
        return [0.0, 0.0, 0.0]
    return tidy(pose.to_rpy(frame))


def document(tag: str, namespaces: dict[str, str] | None = None, /, **attributes: str) -> Element:
    """The root element of a new XML file, with the notice above it."""
    root = etree.Element(tag, attributes, namespaces)
    root.addprevious(etree.Comment(f" {NOTICE} "))
    return root


def add(parent: Element, tag: str, content: object = None, /, **attributes: object) -> Element:
    """Add a child and return it. Attributes that are None are left out, and `class_` is written as `class`."""
    attribute_texts = {}
    for name, value in attributes.items():
        if value is not None:
            attribute_texts[name.rstrip("_")] = value if isinstance(value, str) else text(value)
    child = etree.SubElement(parent, tag, attribute_texts)
    if content is not None:
        child.text = text(content)
    return child


def add_copy(parent: Element, element: Element) -> Element:
    """Add a copy of an element, which takes a fraction of the time of building it again."""
    child = element.__copy__()
    parent.append(child)
    return child


def add_each(parent: Element, /, **contents: object) -> Element:
    """Add a child with text for each keyword that is not None, and return the parent."""
    for tag, content in contents.items():
        if content is not None:
            add(parent, tag, content)
    return parent


def encode_xml(root: Element) -> bytes:
    etree.indent(root)
    # Without an encoding in the declaration, lxml also accepts the file as a string, which is how ROS passes it.
    return b'<?xml version="1.0"?>\n' + etree.tostring(root.getroottree(), pretty_print=True)


def encode_json(data: object) -> bytes:
    return (json.dumps(data, indent=2) + "\n").encode()


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True  # ROS cannot parse an alias


def _represent_sequence(dumper: _Dumper, items: Any) -> yaml.Node:
    """A list is written as [a, b, c], unless it holds mappings."""
    holds_mappings = any(isinstance(item, dict) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=not holds_mappings)


def _represent_text(dumper: _Dumper, value: str) -> yaml.Node:
    """PyYAML quotes only what it would misread itself, but ROS takes y for true, and nan or 1e3 for a number."""
    is_misread = not isinstance(unquoted_value(value), str)
    return dumper.represent_scalar("tag:yaml.org,2002:str", value, style="'" if is_misread else None)


def _represent_mapping(dumper: _Dumper, mapping: dict[str, Any]) -> yaml.Node:
    node = dumper.represent_dict(mapping)
    for key, _ in node.value:
        key.style = None  # to ROS, a key is always text
    return node


def _represent_numpy_float(dumper: _Dumper, number: np.float64) -> yaml.Node:
    return dumper.represent_float(float(number))


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(dict, _represent_mapping)
_Dumper.add_representer(list, _represent_sequence)
_Dumper.add_representer(tuple, _represent_sequence)
_Dumper.add_representer(np.float64, _represent_numpy_float)


def encode_yaml(data: object, notice: bool = True) -> bytes:
    content = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=_YAML_LINE_WIDTH)
    if notice:
        content = f"# {NOTICE}\n{content}"
    return content.encode()
