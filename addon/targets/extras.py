"""Merge a user's own XML and YAML into ours."""

import re
from typing import Any

import yaml
from lxml import etree

from ..model.assembly import Extra
from ..model.errors import InputError
from ..sources.yaml_nodes import parse_yaml
from .markup import Element

_REPEATABLE = ("visual", "collision")


def merge_xml(root: Element, extra: Extra | None) -> Element:
    """Append the file's elements. What it states for one of our links or joints goes into that one."""
    if extra is None:
        return root
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_blank_text=True, encoding="utf-8")
    try:
        theirs = etree.fromstring(extra.text.encode(), parser)
    except etree.XMLSyntaxError as problem:
        raise InputError(f"{extra.path}:{problem.lineno}: This is not valid XML: {problem.msg}.") from None
    if any(True for _ in theirs.iter(etree.Entity)):
        raise InputError(f"{extra.path}: Entities are not expanded. Write their text in place.")
    ours = {(element.tag, element.get("name")): element for element in root.iterchildren("link", "joint")}
    for element in list(theirs) if theirs.tag == root.tag else [theirs]:
        mine = ours.get((element.tag, element.get("name")))
        if mine is None:
            root.append(element)
            continue
        mine.attrib.update(element.attrib)
        for child in list(element.iterchildren(etree.Element)):
            twin = None if child.tag in _REPEATABLE else mine.find(child.tag)
            if twin is None:
                mine.append(child)
            else:
                twin.attrib.update(child.attrib)
                twin[:] = list(child) or list(twin)
    return root


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number, as ROS does."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)


def merge_yaml(ours: dict[str, Any], extra: Extra | None) -> dict[str, Any]:
    if extra is None:
        return ours
    parse_yaml(extra.text, extra.path)  # refuses a repeated key, and aliases without end
    try:
        theirs = yaml.load(extra.text.expandtabs(2), _Loader) or {}
    except (yaml.YAMLError, ValueError) as problem:
        mark = getattr(problem, "problem_mark", None)
        reason = getattr(problem, "problem", problem)
        raise InputError(f"{extra.path}:{mark.line + 1 if mark else 1}: This is not valid YAML: {reason}.") from None
    if not isinstance(theirs, dict):
        raise InputError(f"{extra.path}: This must map nodes to their ros__parameters.")
    merged: dict[str, Any] = {}
    leaves = _leaves(ours, ())
    by_name = {".".join(path): path for path in leaves}  # ROS reads a.b and a: {b} as one parameter
    for path, value in _leaves(theirs, ()).items():
        path = by_name.get(".".join(path), path)
        leaves[path] = _like(leaves.get(path), value)
    for (*branches, key), value in leaves.items():
        node = merged
        for branch in branches:
            node = node.setdefault(branch, {})
            if not isinstance(node, dict):
                raise InputError(
                    f"{extra.path}: '{branch}' is a value, and cannot hold '{key}'. Check the indentation."
                )
        node[key] = value
    return merged


def _leaves(data: dict[Any, Any], path: tuple[str, ...]) -> dict[tuple[str, ...], Any]:
    found: dict[tuple[str, ...], Any] = {}
    for key, value in data.items():
        found |= _leaves(value, (*path, str(key))) if isinstance(value, dict) else {(*path, str(key)): value}
    return found


def _like(ours: Any, theirs: Any) -> Any:
    """A whole number where we have a double becomes one, since ROS would refuse it."""
    if isinstance(ours, list) and ours and isinstance(theirs, list):
        return [_like(ours[0], item) for item in theirs]
    return float(theirs) if isinstance(ours, float) and type(theirs) is int else theirs
