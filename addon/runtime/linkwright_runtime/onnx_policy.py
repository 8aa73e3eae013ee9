# SPDX-License-Identifier: MIT-0
"""A policy's ONNX file as a function from an observation to an action."""

import numpy as np

from .legs import Array, Policy

_FIT = "State its observations, or train it for these legs"


class Network:
    """Raises ValueError, with the reason and a remedy, for a file that does not load or does not fit the robot."""

    def __init__(self, model: bytes, policy: Policy) -> None:
        import onnxruntime  # only a policy needs it

        if b"\n\x08location\x12" in model:  # the key that names a tensor's external file
            raise ValueError("its weights are in another file. Join the two: onnx.save(onnx.load(old), new)")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        try:
            self._session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        except Exception as problem:  # onnxruntime's errors share no other base
            raise ValueError(f"it is no ONNX model that loads ({str(problem).strip()}). Export it again") from None
        inputs, output = self._session.get_inputs(), self._session.get_outputs()[0]
        if len(inputs) != 1 or inputs[0].type != "tensor(float)":
            taken = ", ".join(f"{each.name}: {each.type} {each.shape}" for each in inputs) or "nothing"
            raise ValueError(
                f"it takes {taken}, but the robot gives one float32 tensor {[1, sum(policy.sizes)]}. {_FIT}"
            )
        self._input, self._output = inputs[0].name, output.name
        self._shape = [1] * (len(inputs[0].shape) > 1) + [sum(policy.sizes)]
        wanted = [*self._shape[:-1], len(policy.joints)]
        fixed = zip(inputs[0].shape, self._shape, strict=False)
        fits = len(inputs[0].shape) == len(self._shape) and all(a == b or not isinstance(a, int) for a, b in fixed)
        try:
            gives = list(self._run(np.zeros(self._shape)).shape) if fits else output.shape
        except Exception:  # a size that the file leaves open can still be wrong
            fits, gives = False, output.shape
        if not fits or gives != wanted:
            parts = " + ".join(f"{size} {name}" for size, name in zip(policy.sizes, policy.observations, strict=True))
            raise ValueError(
                f"it maps {inputs[0].shape} to {gives}, but the robot needs {self._shape} ({parts}) to {wanted} "
                f"(one a joint). {_FIT}"
            )

    def _run(self, observation: Array) -> Array:
        return self._session.run([self._output], {self._input: observation.astype(np.float32).reshape(self._shape)})[0]

    def __call__(self, observation: Array) -> Array:
        return self._run(observation).ravel()
