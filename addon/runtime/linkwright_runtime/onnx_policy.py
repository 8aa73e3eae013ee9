# SPDX-License-Identifier: MIT-0
"""A policy's ONNX file as a function from an observation to an action."""

from typing import Any

import numpy as np

from .legs import Array, Policy

_MISMATCH_REMEDY = "State its observations, or train it for these legs"
_EXTERNAL_DATA_KEY = b"\n\x08location\x12"  # in protobuf: the key that names a tensor's external file
_LOG_FATAL_ONLY = 4


class Network:
    """Raises ValueError, with the reason and a remedy, for a file that does not load or does not fit the robot."""

    def __init__(self, model: bytes, policy: Policy) -> None:
        self._session = _open_session(model)
        output = self._session.get_outputs()[0]
        observation_size = sum(policy.sizes)
        observation = _only_input(self._session, observation_size)
        self._input_name = observation.name
        self._output_name = output.name
        self._input_shape = [observation_size]
        action_shape = [len(policy.joints)]
        is_batched = len(observation.shape) > 1
        if is_batched:
            self._input_shape.insert(0, 1)
            action_shape.insert(0, 1)

        output_shape = self._trial_output_shape(observation.shape)
        if output_shape == action_shape:
            return
        if output_shape is None:
            output_shape = output.shape
        parts = " + ".join(f"{size} {name}" for size, name in zip(policy.sizes, policy.observations, strict=True))
        raise ValueError(
            f"it maps {observation.shape} to {output_shape}, but the robot needs {self._input_shape} ({parts}) "
            f"to {action_shape} (one per joint). {_MISMATCH_REMEDY}"
        )

    def _trial_output_shape(self, declared_input_shape: list[Any]) -> list[int] | None:
        """The shape of the answer to an observation of zeros, or None if the network does not take it."""
        if len(declared_input_shape) != len(self._input_shape):
            return None
        for declared, given in zip(declared_input_shape, self._input_shape, strict=True):
            if isinstance(declared, int) and declared != given:  # a size that is left open is a name, or None
                return None
        try:
            return list(self._run(np.zeros(self._input_shape)).shape)
        except Exception:  # a size that the file leaves open can still be wrong
            return None

    def _run(self, observation: Array) -> Array:
        tensor = observation.astype(np.float32).reshape(self._input_shape)
        return self._session.run([self._output_name], {self._input_name: tensor})[0]

    def __call__(self, observation: Array) -> Array:
        return self._run(observation).ravel()


def _open_session(model: bytes) -> Any:
    import onnxruntime  # only a policy needs it

    if _EXTERNAL_DATA_KEY in model:
        raise ValueError("its weights are in another file. Join the two: onnx.save(onnx.load(old), new)")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _LOG_FATAL_ONLY
    try:
        return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except Exception as problem:  # onnxruntime's errors share no other base
        raise ValueError(f"it is no ONNX model that loads ({str(problem).strip()}). Export it again") from None


def _only_input(session: Any, observation_size: int) -> Any:
    inputs = session.get_inputs()
    if len(inputs) == 1 and inputs[0].type == "tensor(float)":
        return inputs[0]
    taken = "nothing"
    if inputs:
        taken = ", ".join(f"{tensor.name}: {tensor.type} {tensor.shape}" for tensor in inputs)
    raise ValueError(
        f"it takes {taken}, but the robot gives one float32 tensor {[1, observation_size]}. {_MISMATCH_REMEDY}"
    )
