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
from typing import NamedTuple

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
from .simulation.recording import ROOT_BODY

# The policy
OBSERVED = ("gyro", "gravity", "joint_positions", "command", "lag", "clock")
ACTION_SCALE = 0.5  # rad per unit of action
RATE_HZ = round(1 / GAIT_PERIOD_S)
TOP_SPEED_SHARE = 0.85  # the policy is asked for this share of the gait's top speeds
HIDDEN_SIZES = (64, 64)

# The rollouts
ROLLOUTS_PER_ROUND = 16
COMMANDS_PER_ROLLOUT = 12
COMMAND_DURATION_S = 2.5
AXIS_PROBABILITY = 0.5  # that a command uses each of vx, vy and wz
PUSH_SHARE = 0.3  # the standard deviation of the push before each command, as a share of the top speed
CATCH_UP_S = (0.75, 0.75, 0.35)  # how soon the gait makes up a lag in x, y and heading
FULL_LIFT_SHARE = 0.15  # from this share of the top speed on, the feet lift fully
MIN_UPRIGHT_COSINE = 0.9  # a robot that tilts further has fallen

# The fitting
FITTING_STEPS = 70_000
BATCH_SIZE = 60
MEAN_LEARNING_RATE = 0.001
FIRST_MOMENT_RATE = 0.1  # Adam's 1 - beta1
SECOND_MOMENT_RATE = 0.001  # Adam's 1 - beta2
ADAM_EPSILON = 1e-8
MIN_INPUT_SPREAD = 0.02  # so that an input which hardly varies is not magnified

Layers = list[Array]  # each a matrix of weights whose last row is the bias


class _Samples(NamedTuple):
    """Observations and the gait's actions for them, one row per control step."""

    observations: Array
    actions: Array


def _walker_with_gait(driver: Driver) -> Walker:
    if not (isinstance(driver.kinematics, Walker) and driver.kinematics.gait):
        raise InputError("The robot has no gait to learn from. Use a Legged chassis that states one.")
    return driver.kinematics


def _policy_spec(walker: Walker) -> Policy:
    assert walker.gait is not None
    joints: list[str] = []
    for leg in walker.legs:
        joints += [hinge.joint for hinge in leg.hinges]
    return Policy(
        file="",
        joints=joints,
        observations=OBSERVED,
        scales=[1.0] * len(OBSERVED),
        action_scale=ACTION_SCALE,
        rate=RATE_HZ,
        clock_frequency=walker.gait.frequency,
        clock_phases=[0.0],
    )


def _activations(layers: Layers, inputs: Array) -> list[Array]:
    """The inputs, then each layer's outputs. The hidden layers use tanh, and the last is linear."""
    activations = [inputs]
    for layer in layers[:-1]:
        activations.append(np.tanh(activations[-1] @ layer[:-1] + layer[-1]))
    last = layers[-1]
    activations.append(activations[-1] @ last[:-1] + last[-1])
    return activations


def _random_command(walker: Walker, random: np.random.Generator) -> Twist:
    """Often along one axis, and sometimes a standstill, since those are what people ask for."""
    twist = random.uniform(walker.lowest, walker.highest)
    used_axes = random.random(3) < AXIS_PROBABILITY
    vx, vy, wz = np.where(used_axes, twist, 0.0).tolist()
    return walker.limited((vx, vy, wz))


def _teacher_action(teacher: GaitControl, student: PolicyControl) -> Array:
    """What the gait would do in the student's state."""
    # The gait's own trim is a memory, which a policy lacks; the lag that it observes stands in for it.
    twist = student.twist + student.lag / CATCH_UP_S
    speed_share = np.abs(student.twist / student.top.clip(1e-9)).sum()
    stepping = min(speed_share / FULL_LIFT_SHARE, 1.0)
    angles = teacher.stride(twist, student.cycles, stepping)
    return (angles - student.stand) / ACTION_SCALE


def _has_fallen(data: mujoco.MjData) -> bool:
    rotation = data.xmat[ROOT_BODY].reshape(3, 3)
    return bool(rotation[2, 2] < MIN_UPRIGHT_COSINE)


def _roll_out(scene: Path, layers: Layers | None, seed: int) -> _Samples:
    """Walk by the network under random commands. Without layers, the gait itself walks."""
    driver = Driver(scene)
    model = driver.model
    data = driver.data
    walker = _walker_with_gait(driver)
    assert walker.gait is not None
    teacher = GaitControl(model, data, walker, walker.gait)
    random = np.random.default_rng(seed)
    observations: list[Array] = []
    actions: list[Array] = []

    def record_and_act(observation: Array) -> Array:
        observations.append(observation)
        actions.append(_teacher_action(teacher, student))
        if layers is None:
            return actions[-1]
        return _activations(layers, observation)[-1]

    student = PolicyControl(model, data, walker, _policy_spec(walker), record_and_act)
    for _ in range(COMMANDS_PER_ROLLOUT):
        twist = _random_command(walker, random)
        first_sample = len(observations)
        push = random.normal(0, PUSH_SHARE * walker.highest[0], 2)
        data.qvel[:2] += push
        for _ in range(round(COMMAND_DURATION_S / model.opt.timestep)):
            student.step(twist)
            mujoco.mj_step(model, data)
        if _has_fallen(data):  # what it did on the ground teaches nothing
            del observations[first_sample:]
            del actions[first_sample:]
            break
    return _Samples(
        np.array(observations, np.float32).reshape(-1, sum(student.policy.sizes)),
        np.array(actions, np.float32).reshape(-1, len(student.stand)),
    )


def _pooled(rollouts: list[_Samples]) -> _Samples:
    return _Samples(
        np.concatenate([rollout.observations for rollout in rollouts]),
        np.concatenate([rollout.actions for rollout in rollouts]),
    )


def _input_noise(joint_count: int) -> Array:
    """The standard deviation of the noise on each normalised input, in the order of OBSERVED."""
    gyro_and_gravity = [0.05] * 6
    # Much noise here keeps the policy from leaning on the motion that it has itself just caused.
    joint_positions = [1.0] * joint_count
    command_lag_and_clock = [0.0] * 8
    return np.array(gyro_and_gravity + joint_positions + command_lag_and_clock, np.float32)


class _Adam:
    """The Adam optimiser, with a learning rate that falls to zero along a cosine. It changes the layers in place."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._first_moments = [np.zeros_like(layer) for layer in layers]
        self._second_moments = [np.zeros_like(layer) for layer in layers]

    def update(self, gradients: Layers, step: int) -> None:
        learning_rate = MEAN_LEARNING_RATE * (1 + math.cos(math.pi * step / FITTING_STEPS))
        bias_correction = 1 - (1 - SECOND_MOMENT_RATE) ** (step + 1)
        for index, gradient in enumerate(gradients):
            first = self._first_moments[index]
            second = self._second_moments[index]
            first += FIRST_MOMENT_RATE * (gradient - first)
            second += SECOND_MOMENT_RATE * (gradient**2 - second)
            self._layers[index] -= learning_rate * first / (np.sqrt(second / bias_correction) + ADAM_EPSILON)


def _gradients(layers: Layers, inputs: Array, targets: Array) -> Layers:
    """The gradient of the squared error for each layer, by backpropagation."""
    activations = _activations(layers, inputs)
    error = activations[-1] - targets
    gradients: Layers = []
    for index in reversed(range(len(layers))):
        layer_inputs = activations[index]
        gradients.insert(0, np.vstack([layer_inputs.T @ error, error.sum(axis=0)]))
        tanh_slope = 1 - layer_inputs**2
        error = error @ layers[index][:-1].T * tanh_slope
    return gradients


class _Learner:
    """A network that each round trains further. The first round's samples set how its inputs are normalised."""

    def __init__(self, samples: _Samples) -> None:
        self._random = np.random.default_rng(0)
        self._mean = samples.observations.mean(axis=0)
        self._spread = samples.observations.std(axis=0) + MIN_INPUT_SPREAD
        joint_count = samples.actions.shape[1]
        self._noise = _input_noise(joint_count)
        self._layers: Layers = []
        sizes = (samples.observations.shape[1], *HIDDEN_SIZES, joint_count)
        for input_size, output_size in pairwise(sizes):
            layer = self._random.normal(0, input_size**-0.5, (input_size + 1, output_size))
            self._layers.append(layer.astype(np.float32))

    def fit(self, samples: _Samples) -> Layers:
        """Train on the samples, and return layers that take observations as they are."""
        inputs = (samples.observations - self._mean) / self._spread
        optimiser = _Adam(self._layers)
        for step in range(FITTING_STEPS):
            batch = self._random.integers(len(inputs), size=BATCH_SIZE)
            noise = self._noise * self._random.standard_normal((BATCH_SIZE, len(self._noise)), np.float32)
            optimiser.update(_gradients(self._layers, inputs[batch] + noise, samples.actions[batch]), step)
        return self._with_normalisation_folded_in()

    def _with_normalisation_folded_in(self) -> Layers:
        first, *others = self._layers
        weights = first[:-1] / self._spread[:, None]
        bias = first[-1] - self._mean @ weights
        return [np.vstack([weights, bias])] + [layer.copy() for layer in others]


def _encode_onnx(layers: Layers) -> bytes:
    input_name = "obs"
    output_name = "continuous_actions"
    nodes = []
    tensors = []
    previous = input_name
    for index, layer in enumerate(layers):
        tensors.append(numpy_helper.from_array(layer[:-1], f"weights_{index}"))
        tensors.append(numpy_helper.from_array(layer[-1], f"bias_{index}"))
        operands = [previous, f"weights_{index}", f"bias_{index}"]
        if index == len(layers) - 1:
            nodes.append(helper.make_node("Gemm", operands, [output_name]))
        else:
            nodes.append(helper.make_node("Gemm", operands, [f"sum_{index}"]))
            nodes.append(helper.make_node("Tanh", [f"sum_{index}"], [f"hidden_{index}"]))
            previous = f"hidden_{index}"
    observation = helper.make_tensor_value_info(input_name, TensorProto.FLOAT, [1, len(layers[0]) - 1])
    action = helper.make_tensor_value_info(output_name, TensorProto.FLOAT, [1, layers[-1].shape[1]])
    graph = helper.make_graph(nodes, "walk", [observation], [action], tensors)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    return bytes(model.SerializeToString())


def _sides(top_to_left: float, top_to_right: float) -> list[str]:
    sides = []
    if top_to_left:
        sides.append("left")
    if top_to_right:
        sides.append("right")
    return sides


def _part_file_entry(walker: Walker, file_name: str) -> dict[str, object]:
    top_twist = []
    for highest, lowest in zip(walker.highest, walker.lowest, strict=True):
        top_twist.append(round(TOP_SPEED_SHARE * max(highest, -lowest), 2))
    _, highest_vy, highest_wz = walker.highest
    _, lowest_vy, lowest_wz = walker.lowest
    return {
        "file": file_name,
        "observations": OBSERVED,
        "action_scale": ACTION_SCALE,
        "rate_hz": RATE_HZ,
        "clock": {"frequency_hz": _policy_spec(walker).clock_frequency, "phases": [0]},
        "top_twist": top_twist,
        "turns": _sides(highest_wz, lowest_wz),
        "steps_aside": _sides(highest_vy, lowest_vy),
    }


def _imitate_gait(scene: Path, rounds: int) -> Layers:
    """Each round walks by the last round's network, and fits it to the samples of every round so far."""
    learner = None
    layers = None
    rollouts: list[_Samples] = []
    with ProcessPoolExecutor() as pool:
        for number in range(1, rounds + 1):
            seeds = range(len(rollouts), len(rollouts) + ROLLOUTS_PER_ROUND)
            rollouts += pool.map(partial(_roll_out, scene, layers), seeds)
            samples = _pooled(rollouts)
            if len(samples.observations) == 0:
                raise InputError("The robot falls over at once. Make its gait walk first, with `linkwright drive`.")
            if learner is None:
                learner = _Learner(samples)
            layers = learner.fit(samples)
            seconds = len(samples.observations) / RATE_HZ
            print(f"Round {number} of {rounds}: fitted to {seconds:.0f} s of walking", flush=True)
    assert layers is not None
    return layers


def train(robot: Path, out: Path, options: Options, rounds: int) -> dict[str, object]:
    """Write the ONNX file, and return what a part file states about it."""
    with tempfile.TemporaryDirectory() as folder:
        export(robot, Path(folder) / "robot.xml", options=options)
        scene = Path(folder) / "robot-scene.xml"
        walker = _walker_with_gait(Driver(scene))
        layers = _imitate_gait(scene, rounds)
    write_files(out.absolute().parent, [File.of(out.name, _encode_onnx(layers))])
    return _part_file_entry(walker, out.name)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m linkwright.training", description=__doc__)
    parser.add_argument("robot", type=Path, help="a design whose Legged chassis states a gait")
    parser.add_argument("out", type=Path, help="the ONNX file to write")
    parser.add_argument("--library", type=Path, action="append", default=[], help="a folder of part files")
    parser.add_argument("--rounds", type=int, choices=range(1, 21), default=3, metavar="N", help="default: 3")
    arguments = parser.parse_args()
    try:
        options = Options(libraries=tuple(arguments.library))
        entry = train(arguments.robot, arguments.out, options, arguments.rounds)
    except LinkwrightError as problem:
        sys.exit(f"error: {problem}")
    entry_yaml = encode_yaml({"policy": entry}, False).decode()
    print(f"\nIn the chassis's part file, in place of its gait:\n\n{entry_yaml}")


if __name__ == "__main__":
    main()
