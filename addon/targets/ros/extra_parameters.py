"""Merge a user's own YAML file of ROS parameters into ours."""

import difflib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from ...files.output import Output
from ...files.yaml_reading import parse_yaml
from ...model.assembly import Extra
from ...model.errors import InputError
from ...model.findings import Finding
from ..common.extras import DECIMAL_COMMA

Parameters = dict[str, Any]
KeyPath = tuple[str, ...]  # the keys that lead to one value, from the top of the file

_TAB_WIDTH = 2
_MISSPELT_SIMILARITY = 0.91  # a new key that is at least this much like one of ours may be a typing error


class _NearMiss(NamedTuple):
    their_key: str
    our_key: str


class _RosLoader(yaml.SafeLoader):
    """Reads 1e-3 as a number, as ROS does."""


_RosLoader.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    regexp=re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"),
    first=list("-+0123456789"),
)


def merge_yaml(ours: Parameters, extra: Extra | None, output: Output) -> Parameters:
    """Our parameters with the file's added. Where both state one, the file's value is used."""
    if extra is None:
        return ours
    theirs = _read_parameters(extra)
    _warn_of_misspelt_keys(ours, theirs, extra, output)

    values = _flattened(ours)
    our_paths = {".".join(path): path for path in values}  # ROS reads `a.b` and `a: {b}` as one parameter
    for their_path, value in _flattened(theirs).items():
        path = our_paths.get(".".join(their_path), their_path)
        _refuse_decimal_commas(path[-1], value, extra)
        values[path] = _with_our_number_type(values.get(path), value)
    return _nested(values, extra)


def _read_parameters(extra: Extra) -> dict[Any, Any]:
    parse_yaml(extra.text, extra.path)  # it refuses a repeated key, and aliases without end
    try:
        parameters = yaml.load(extra.text.expandtabs(_TAB_WIDTH), _RosLoader) or {}
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        reason = getattr(error, "problem", error)
        raise InputError(f"{extra.path}:{line}: This is not valid YAML: {reason}.") from None
    if not isinstance(parameters, dict):
        raise InputError(f"{extra.path}: This must map nodes to their ros__parameters.")
    return parameters


def _warn_of_misspelt_keys(ours: Parameters, theirs: dict[Any, Any], extra: Extra, output: Output) -> None:
    manager_section = str(theirs.get("controller_manager"))
    for their_key, our_key in _near_misses(ours, theirs):
        if f"'{their_key}'" in manager_section:
            continue  # it is a new controller, which may well be named much as one of ours is
        message = f"{extra.path}: '{their_key}' is added beside '{our_key}', and does not change it. Is it misspelt?"
        output.findings.append(Finding("target.extra_key", "warning", their_key, message))


def _near_misses(ours: Parameters, theirs: dict[Any, Any]) -> Iterator[_NearMiss]:
    """Their keys that are nearly one of ours at the same level. A dotted key spans levels, and is not compared."""
    for key, value in theirs.items():
        if isinstance(value, dict) and isinstance(ours.get(key), dict):
            yield from _near_misses(ours[key], value)
        elif key not in ours and "." not in str(key):
            similar_keys = difflib.get_close_matches(str(key), ours, n=1, cutoff=_MISSPELT_SIMILARITY)
            if similar_keys:
                yield _NearMiss(str(key), similar_keys[0])


def _refuse_decimal_commas(key: str, value: Any, extra: Extra) -> None:
    items = value if isinstance(value, list) else [value]
    for item in items:
        if isinstance(item, str) and DECIMAL_COMMA.fullmatch(item):
            raise InputError(f"{extra.path}: '{key}' is '{item}'. Write a decimal point, not a comma.")


def _with_our_number_type(our_value: Any, their_value: Any) -> Any:
    """Where we have a double, their whole number becomes one, since ROS would refuse an integer."""
    if isinstance(our_value, list) and our_value and isinstance(their_value, list):
        return [_with_our_number_type(our_value[0], item) for item in their_value]
    if isinstance(our_value, float) and type(their_value) is int:  # isinstance would take a bool too
        return float(their_value)
    return their_value


def _flattened(mapping: dict[Any, Any], parents: KeyPath = ()) -> dict[KeyPath, Any]:
    values: dict[KeyPath, Any] = {}
    for key, value in mapping.items():
        path = (*parents, str(key))
        if isinstance(value, dict):
            values.update(_flattened(value, path))
        else:
            values[path] = value
    return values


def _nested(values: dict[KeyPath, Any], extra: Extra) -> Parameters:
    root: Parameters = {}
    for path, value in values.items():
        key = path[-1]
        section = root
        for parent in path[:-1]:
            section = section.setdefault(parent, {})
            if not isinstance(section, dict):
                message = f"'{parent}' is a value, and cannot hold '{key}'. Check the indentation."
                raise InputError(f"{extra.path}: {message}")
        section[key] = value
    return root
