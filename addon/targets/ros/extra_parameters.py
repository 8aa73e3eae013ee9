"""Merge a user's own YAML file of ROS parameters into ours."""

import difflib
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...files.output import Output
from ...files.yaml_reading import tab_hint
from ...model.assembly import Extra
from ...model.errors import InputError
from ...model.findings import Finding
from .parameter_values import read_parameters, typed_value

Parameters = dict[str, Any]
KeyPath = tuple[str, ...]  # the keys that lead to one value, from the top of the file

_PARAMETERS_KEY = "ros__parameters"
_ANY_NAMESPACE = "/**"
_NODE_WITH_PREFIX = re.compile(r"(/\*\*)?/(?P<node>\w+)")  # /name, or /**/name
_MISSPELT_SIMILARITY = 0.91  # a new key that is at least this much like one of ours may be a typing error


class _NearMiss(NamedTuple):
    their_key: str
    our_key: str


def merge_yaml(ours: Parameters, extra: Extra | None, output: Output) -> Parameters:
    """Our parameters with the file's added. Where both state one, the file's value is used."""
    if extra is None:
        return ours
    theirs = _with_plain_names(read_parameters(extra))
    _warn_of_misspelt_keys(ours, theirs, extra, output)

    values = _flattened(ours)
    our_paths = {".".join(path): path for path in values}  # ROS reads `a.b` and `a: {b}` as one parameter
    for their_path, value in _flattened(theirs).items():
        name = ".".join(their_path)
        is_our_section = any(our_name.startswith(f"{name}.") for our_name in our_paths)
        is_parameter = _is_under_ros_parameters(their_path) and not is_our_section
        if is_parameter:
            path = our_paths.get(name, their_path)
            values[path] = typed_value(value, values.get(path), f"{extra.path}: '{path[-1]}'")
        elif value is None:
            continue  # a heading with nothing under it, as when its lines are commented out
        elif is_our_section:
            raise _nesting_error(extra, f"'{their_path[-1]}' holds parameters, and cannot be a value.")
        else:
            raise _nesting_error(extra, f"'{their_path[-1]}' is not under a node's {_PARAMETERS_KEY}.")
    return _nested(values, extra)


def in_any_namespace(parameters: Parameters) -> Parameters:
    """A node's plain name matches only outside a namespace."""
    return {name if name.startswith("/") else f"{_ANY_NAMESPACE}/{name}": block for name, block in parameters.items()}


def _with_plain_names(theirs: dict[Any, Any]) -> dict[Any, Any]:
    """A user may head a node `name`, `/name` or `/**/name`, or put `name` under `/**`. All mean our node."""
    plain: dict[Any, Any] = {}
    for heading, block in theirs.items():
        if heading == _ANY_NAMESPACE and isinstance(block, dict):
            for key, value in block.items():
                _join(plain, {heading: {key: value}} if _is_parameters_key(str(key)) else {key: value})
        else:
            prefixed = _NODE_WITH_PREFIX.fullmatch(str(heading))
            _join(plain, {prefixed["node"] if prefixed else heading: block})
    return plain


def _join(into: dict[Any, Any], more: dict[Any, Any]) -> None:
    for key, value in more.items():
        if isinstance(value, dict) and isinstance(into.get(key), dict):
            into[key] = dict(into[key])  # an alias may share it with another node
            _join(into[key], value)
        elif value is not None or key not in into:
            into[key] = value


def _is_parameters_key(key: str) -> bool:
    """A misspelt heading counts, since it gets a warning of its own."""
    return bool(difflib.get_close_matches(_PARAMETERS_KEY, [key], cutoff=_MISSPELT_SIMILARITY))


def _is_under_ros_parameters(path: KeyPath) -> bool:
    return any(_is_parameters_key(key) for key in path[:-1])


def _nesting_error(extra: Extra, problem: str) -> InputError:
    remedy = tab_hint(extra.text) or " Check the indentation."
    return InputError(f"{extra.path}: {problem}{remedy}")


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


def dotted_parameters(parameters: Parameters, node: str) -> Parameters:
    """One node's values, by the names that ROS gives them."""
    block = parameters.get(node, {}).get(_PARAMETERS_KEY, {})
    return {".".join(path): value for path, value in _flattened(block).items()}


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
                raise _nesting_error(extra, f"'{parent}' is a value, and cannot hold '{key}'.")
        section[key] = value
    return root
