"""Train a policy to walk as a robot's gait does: python -m linkwright.training ROBOT OUT.onnx

It is imitation with dataset aggregation (DAgger): the policy walks, the gait says what it would have
done in each state reached, and the policy is fitted to what was said.
"""

import argparse
import math
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

try:
    import mujoco
    from onnx import TensorProto, helper, numpy_helper
except ImportError as missing:
    sys.exit(f"error: Training needs {missing.name}. Run: pip install mujoco onnx")

from .export import export
from .files.markup import encode_yaml
from .files.output import File
from .files.writer import write_files
from .geometry.pose import Array
from .model.errors import InputError, LinkwrightError
from .model.options import Options
from .runtime.linkwright_runtime.kinematics import Twist
from .runtime.linkwright_runtime.legs import Policy, Walker
from .runtime.linkwright_runtime.mujoco_driver import Driver
from .runtime.linkwright_runtime.mujoco_legs import GAIT_PERIOD_S, GaitControl, PolicyControl

OBSERVED = ("gyro", "gravity", "joint_positions", "command", "lag", "clock")
ACTION_SCALE, RATE_HZ = 0.5, round(1 / GAIT_PERIOD_S)
TOP_SHARE = 0.85  # of the gait's top speeds, which the policy is asked for
HIDDEN, BATCH, FITTING_STEPS = (64, 64), 60, 70_000
WALKS, COMMANDS_A_WALK, COMMAND_S = 16, 12, 2.5
CATCH_UP_S = (0.75, 0.75, 0.35)  # in x, y and heading
FULL_LIFT_AT = 0.15  # of the top speed
Layers = list[Array]  # each a matrix whose last row is the bias


def _walker(driver: Driver) -> Walker:
    if not (isinstance(driver.kinematics, Walker) and driver.kinematics.gait):
        raise InputError("The robot has no gait to learn from. Use a Legged chassis that states one.")
    return driver.kinematics


def _policy(walker: Walker) -> Policy:
    assert walker.gait is not None
    joints = [hinge.joint for leg in walker.legs for hinge in leg.hinges]
    return Policy("", joints, OBSERVED, [1.0] * len(OBSERVED), ACTION_SCALE, RATE_HZ, walker.gait.frequency, [0.0])


def _activations(layers: Layers, inputs: Array) -> list[Array]:
    values = [inputs]
    for layer in layers:
        summed = values[-1] @ layer[:-1] + layer[-1]
        values.append(summed if layer is layers[-1] else np.tanh(summed))
    return values


def _command(walker: Walker, random: np.random.Generator) -> Twist:
    """Often along one axis, and sometimes a standstill, since those are what people ask for."""
    wanted = random.uniform(walker.lowest, walker.highest) * (random.random(3) < 0.5)
    vx, vy, wz = wanted.tolist()
    return walker.limited((vx, vy, wz))


def _walk(scene: Path, layers: Layers | None, seed: int) -> tuple[Array, Array]:
    """Observations, and the gait's actions for them. Without layers the gait itself walks."""
    driver, random = Driver(scene), np.random.default_rng(seed)
    model, data, walker = driver.model, driver.data, _walker(driver)
    assert walker.gait is not None
    teacher, seen, labels = GaitControl(model, data, walker, walker.gait), list[Array](), list[Array]()

    def act(observation: Array) -> Array:
        # The gait's own trim is a memory, which a policy lacks; the lag that it observes stands in for it.
        twist = student.twist + student.lag / CATCH_UP_S
        stepping = min(np.abs(student.twist / student.top.clip(1e-9)).sum() / FULL_LIFT_AT, 1.0)
        wanted = teacher.stride(twist, student.cycles, stepping)
        seen.append(observation)
        labels.append((wanted - student.stand) / ACTION_SCALE)
        return _activations(layers, observation)[-1] if layers else labels[-1]

    student = PolicyControl(model, data, walker, _policy(walker), act)
    for _ in range(COMMANDS_A_WALK):
        twist, before = _command(walker, random), len(seen)
        data.qvel[:2] += random.normal(0, 0.3 * walker.highest[0], 2)  # a shove
        for _ in range(round(COMMAND_S / model.opt.timestep)):
            student.step(twist)
            mujoco.mj_step(model, data)
        if data.xmat[1, 8] < 0.9:  # what it did on the ground teaches nothing
            del seen[before:], labels[before:]
            break
    return np.array(seen, np.float32).reshape(-1, sum(student.policy.sizes)), np.array(labels, np.float32).reshape(
        -1, len(student.stand)
    )


class _Learner:
    """A network that each round trains further."""

    def __init__(self, inputs: Array, outputs: int) -> None:
        self._random, self._middle, self._spread = (
            np.random.default_rng(0),
            inputs.mean(axis=0),
            inputs.std(axis=0) + 0.02,
        )
        sizes = (inputs.shape[1], *HIDDEN, outputs)
        self._layers = [self._random.normal(0, a**-0.5, (a + 1, b)).astype(np.float32) for a, b in pairwise(sizes)]
        # Noise on the joints' positions keeps it from leaning on the motion that it has itself just caused.
        self._noise = np.repeat(np.array([0.05, 1, 0], np.float32), [6, outputs, 8])

    def fit(self, inputs: Array, targets: Array) -> Layers:
        """Adam on the squared error. Returns layers that take the inputs as they are."""
        layers, scaled = self._layers, (inputs - self._middle) / self._spread
        means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
        for step in range(FITTING_STEPS):
            batch = self._random.integers(len(inputs), size=BATCH)
            noise = self._noise * self._random.standard_normal((BATCH, len(self._noise)), np.float32)
            values = _activations(layers, scaled[batch] + noise)
            slope, pace = values[-1] - targets[batch], 0.001 * (1 + math.cos(math.pi * step / FITTING_STEPS))
            for k in reversed(range(len(layers))):
                gradient = np.vstack([values[k].T @ slope, slope.sum(axis=0)])
                slope = slope @ layers[k][:-1].T * (1 - values[k] ** 2)
                means[k] += 0.1 * (gradient - means[k])
                squares[k] += 0.001 * (gradient**2 - squares[k])
                layers[k] -= pace * means[k] / (np.sqrt(squares[k] / (1 - 0.999 ** (step + 1))) + 1e-8)
        weights = layers[0][:-1] / self._spread[:, None]
        return [np.vstack([weights, layers[0][-1] - self._middle @ weights]), *(each.copy() for each in layers[1:])]


def _encode(layers: Layers) -> bytes:
    nodes, weights, last = [], [], "obs"
    for k, layer in enumerate(layers):
        weights += [
            numpy_helper.from_array(layer[:-1], f"weights_{k}"),
            numpy_helper.from_array(layer[-1], f"bias_{k}"),
        ]
        summed = "continuous_actions" if layer is layers[-1] else f"sum_{k}"
        nodes.append(helper.make_node("Gemm", [last, f"weights_{k}", f"bias_{k}"], [summed]))
        if layer is not layers[-1]:
            nodes.append(helper.make_node("Tanh", [summed], [last := f"hidden_{k}"]))
    ends = (("obs", len(layers[0]) - 1), ("continuous_actions", layers[-1].shape[1]))
    inputs, outputs = ([helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, size])] for name, size in ends)
    graph = helper.make_graph(nodes, "walk", inputs, outputs, weights)
    return bytes(
        helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]).SerializeToString()
    )


def train(robot: Path, out: Path, options: Options, rounds: int) -> dict[str, object]:
    """Write the ONNX file, and return what a part file states about it."""
    learner, layers, walks = None, None, list[tuple[Array, Array]]()
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor() as pool:
        export(robot, Path(folder) / "robot.xml", options=options)
        scene = Path(folder) / "robot-scene.xml"
        walker = _walker(Driver(scene))
        for count in range(1, rounds + 1):
            walks += pool.map(partial(_walk, scene, layers), range(len(walks), len(walks) + WALKS))
            inputs, targets = (np.concatenate(each) for each in zip(*walks, strict=True))
            if not len(inputs):
                raise InputError("The robot falls over at once. Make its gait walk first, with `linkwright drive`.")
            learner = learner or _Learner(inputs, targets.shape[1])
            layers = learner.fit(inputs, targets)
            print(f"Round {count} of {rounds}: fitted to {len(inputs) / RATE_HZ:.0f} s of walking", flush=True)
    assert layers is not None
    write_files(out.absolute().parent, [File.of(out.name, _encode(layers))])
    sides = [[side for side, top in (("left", walker.highest[k]), ("right", walker.lowest[k])) if top] for k in (1, 2)]
    return {
        "file": out.name,
        "observations": OBSERVED,
        "action_scale": ACTION_SCALE,
        "rate_hz": RATE_HZ,
        "clock": {"frequency_hz": _policy(walker).clock_frequency, "phases": [0]},
        "top_twist": [round(TOP_SHARE * max(a, -b), 2) for a, b in zip(walker.highest, walker.lowest, strict=True)],
        "turns": sides[1],
        "steps_aside": sides[0],
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m linkwright.training", description=__doc__)
    parser.add_argument("robot", type=Path, help="a design whose Legged chassis states a gait")
    parser.add_argument("out", type=Path, help="the ONNX file to write")
    parser.add_argument("--library", type=Path, action="append", default=[], help="a folder of part files")
    parser.add_argument("--rounds", type=int, choices=range(1, 21), default=3, metavar="N", help="default: 3")
    arguments = parser.parse_args()
    try:
        stated = train(arguments.robot, arguments.out, Options(tuple(arguments.library)), arguments.rounds)
    except LinkwrightError as problem:
        sys.exit(f"error: {problem}")
    print(f"\nIn the chassis's part file, in place of its gait:\n\n{encode_yaml({'policy': stated}, False).decode()}")


if __name__ == "__main__":
    main()
