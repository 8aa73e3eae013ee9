"""Numbers, XML, JSON and YAML as every target writes them."""

import json
from typing import Any, TypeAlias

import numpy as np
import yaml
from lxml import etree

from ..geometry import pose
from ..geometry.pose import Array

Element: TypeAlias = etree._Element
NOTICE = "Written by Linkwright. Change the design and export again, rather than editing this file."


def text(value: Any) -> str:
    """A word, a number or a list of numbers; twelve digits keep the rounding noise of float64 out."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return format(value + 0.0, ".12g")
    if isinstance(value, bool):
        return str(value).lower()
    return " ".join(map(text, value)) if hasattr(value, "__iter__") else text(float(value))


def tidy(vector: Array) -> list[float]:
    """Lengths or angles, without the noise that would make a zero read 1e-17."""
    return [round(value, 12) + 0.0 if value else 0.0 for value in vector.tolist()]


def xyz(frame: Array) -> list[float]:
    return tidy(frame[:3, 3])


def rpy(frame: Array) -> list[float]:
    return [0.0, 0.0, 0.0] if pose.is_unturned(frame) else tidy(pose.to_rpy(frame))


def document(tag: str, namespaces: dict[str, str] | None = None, /, **attributes: str) -> Element:
    root = etree.Element(tag, attributes, namespaces)
    root.addprevious(etree.Comment(f" {NOTICE} "))
    return root


def add(parent: Element, tag: str, content: object = None, /, **attributes: object) -> Element:
    """Add a child. Attributes that are None are left out, and `class_` is written as `class`."""
    stated = {key.rstrip("_"): text(value) for key, value in attributes.items() if value is not None}
    child = etree.SubElement(parent, tag, stated)
    if content is not None:
        child.text = text(content)
    return child


def add_each(parent: Element, /, **contents: object) -> Element:
    """Add a child with text for each keyword that is not None."""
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


def _flow_if_plain(dumper: _Dumper, items: Any) -> yaml.Node:
    plain = not any(isinstance(item, dict) for item in items)
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=plain)


_Dumper.add_representer(list, _flow_if_plain)
_Dumper.add_representer(tuple, _flow_if_plain)
_Dumper.add_representer(np.float64, lambda dumper, number: dumper.represent_float(float(number)))


def encode_yaml(data: object, notice: bool = True) -> bytes:
    body = yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
    return (f"# {NOTICE}\n{body}" if notice else body).encode()
