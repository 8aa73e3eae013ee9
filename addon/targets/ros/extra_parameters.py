"""Merge a user's own YAML into ours."""

import difflib
import re
from collections.abc import Iterator
from typing import Any

import yaml

from ...files.output import Output
from ...files.yaml_reading import parse_yaml
from ...model.assembly import Extra
from ...model.errors import InputError
from ...model.findings import Finding
from ..common.extras import DECIMAL_COMMA


class _Loader(yaml.SafeLoader):
    """Reads 1e-3 as a number, as ROS does."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)


def merge_yaml(ours: dict[str, Any], extra: Extra | None, output: Output) -> dict[str, Any]:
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
    declared = str(theirs.get("controller_manager"))  # a new controller may be named much as one of ours is
    for key, like in _near_misses(ours, theirs):
        if f"'{key}'" not in declared:
            message = f"{extra.path}: '{key}' is added beside '{like}', and does not change it. Is it misspelt?"
            output.findings.append(Finding("target.extra_key", "warning", key, message))

    merged: dict[str, Any] = {}
    leaves = _leaves(ours, ())
    by_name = {".".join(path): path for path in leaves}  # ROS reads a.b and a: {b} as one parameter
    for path, value in _leaves(theirs, ()).items():
        path = by_name.get(".".join(path), path)
        for text in (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)):
            if DECIMAL_COMMA.fullmatch(text):
                raise InputError(f"{extra.path}: '{path[-1]}' is '{text}'. Write a decimal point, not a comma.")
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


def _near_misses(ours: dict[str, Any], theirs: dict[Any, Any]) -> Iterator[tuple[str, str]]:
    for key, value in theirs.items():
        if isinstance(value, dict) and isinstance(ours.get(key), dict):
            yield from _near_misses(ours[key], value)
        elif key not in ours and "." not in str(key):
            yield from ((str(key), like) for like in difflib.get_close_matches(str(key), ours, 1, 0.91))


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
