"""Variations of the starters."""

from pathlib import Path

import numpy as np
import onnx
import yaml

from linkwright.native.library import Library
from tests.support.programs import STARTERS, program


def edited(starter, old="", new="", more=""):
    """The starter without its task."""
    text = STARTERS[starter].read_text().split("\n\n")[0]
    assert old in text
    return program(text.replace(old, new), more)


def with_parts(starter, more="", **changes):
    """The starter with a library in which each function has changed the part of its name."""
    Path("parts").mkdir(exist_ok=True)
    for ref, change in changes.items():
        part = yaml.safe_load(Library().files[ref][0].read_text())
        change(part)
        Path(f"parts/{ref}.yaml").write_text(yaml.safe_dump(part, sort_keys=False))
    return edited(starter, more=f'Library(path = "parts")\n{more}')


def linear_policy(weights, batch=1, **stated):
    """The quadruped with a policy that multiplies its observation by a matrix."""
    ends = [
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [batch, size])]
        for name, size in zip(("x", "y"), weights.shape, strict=True)
    ]
    matrix = onnx.numpy_helper.from_array(weights.astype(np.float32), "w")
    graph = onnx.helper.make_graph([onnx.helper.make_node("MatMul", ["x", "w"], ["y"])], "linear", *ends, [matrix])

    def change(part):
        part["policy"] |= {"file": "linear.onnx", **stated}
        if "observations" in stated:
            del part["policy"]["clock"]

    path = with_parts("quadruped_policy", quadruped_policy_body=change)
    model = onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 13)])
    onnx.save(model, "parts/linear.onnx")
    return path
