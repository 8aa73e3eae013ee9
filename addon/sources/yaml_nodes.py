"""YAML as nodes that keep their line, with every scalar left as text for the fields to judge."""

from pathlib import Path

import yaml

from ..model.errors import InputError
from .fields import Node
from .text import read_text

MAX_DEPTH = 32
MAX_VALUES = 200_000  # counted with aliases expanded


def read_yaml(path: Path) -> Node:
    count = 0

    def convert(node: yaml.Node, depth: int, line: int | None = None) -> Node:
        nonlocal count
        count += 1
        where = f"{path}:{(node.start_mark.line if line is None else line) + 1}"
        if depth > MAX_DEPTH or count > MAX_VALUES:
            raise InputError(f"{where}: This nests over {MAX_DEPTH} deep or holds over {MAX_VALUES} values.")
        if isinstance(node, yaml.SequenceNode):
            return Node([convert(item, depth + 1) for item in node.value], where)
        if not isinstance(node, yaml.MappingNode):
            return Node(None if node.tag.endswith(":null") else node.value, where)
        merged, own = {}, {}
        for key, item in node.value:
            value = convert(item, depth + 1, key.start_mark.line)
            if key.value == "<<" and isinstance(value.value, dict):
                merged.update(value.value)
            elif not isinstance(key.value, str):
                raise value.fail("A key must be a word.")
            elif key.value in own:
                raise value.fail(f"'{key.value}' is stated twice. Keep one.")
            else:
                own[key.value] = value
        return Node(merged | own, where)

    text = read_text(path).expandtabs(2).replace("\u00a0", " ")  # as pasted from a web page
    try:
        document = yaml.compose(text, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as problem:
        mark = problem.problem_mark or problem.context_mark
        reason = ", ".join(filter(None, (problem.context, problem.problem)))
        raise InputError(f"{path}:{mark.line + 1 if mark else 1}: This is not valid YAML: {reason}.") from None
    except (yaml.YAMLError, RecursionError) as problem:
        raise InputError(f"{path}: This is not valid YAML: {str(problem).splitlines()[0]}.") from None
    if document is None:
        raise InputError(f"{path}: The file is empty.")
    return convert(document, 0)
