"""MuJoCo's two ports to the GPU take our MJCF as it is, and move the robot as MuJoCo does."""

import mujoco
import numpy as np
import pytest

from tests.support.programs import STARTERS, exported
from tests.tools.peers import ask_peer

pytestmark = pytest.mark.peers

STEPS = 250
WHEEL_SPEED = 3.0  # rad/s
SHARE_OF_RANGE = 0.05  # how far each servo is sent from home
TOLERANCE = 0.005  # m, rad, or a part of a quaternion


def controls(model, report):
    """Wheels turn, and servos move a little toward the middle of their ranges."""
    ctrl = model.key("home").ctrl.copy()
    for index, actuator in enumerate(report["actuators"]):
        lower, upper = model.actuator_ctrlrange[index]
        if actuator["control"] == "velocity":
            ctrl[index] = min(WHEEL_SPEED, upper / 2) if upper else WHEEL_SPEED
        else:
            ctrl[index] += np.copysign(SHARE_OF_RANGE * (upper - lower), (lower + upper) / 2 - ctrl[index])
    return ctrl


def assert_moves_as_in_mujoco(engine, starter, **options):
    path, report = exported(STARTERS[starter], "out/robot.xml", **options)
    scene = str(path.with_name("robot-scene.xml"))
    model = mujoco.MjModel.from_xml_path(scene)
    data = mujoco.MjData(model)
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    data.ctrl[:] = controls(model, report)
    mujoco.mj_step(model, data, STEPS)
    assert np.abs(data.qpos - model.key("home").qpos).max() > 5 * TOLERANCE

    question = {"engine": engine, "scene": scene, "ctrl": data.ctrl.tolist(), "steps": STEPS}
    qpos = ask_peer(engine, "step_mjcf.py", question)
    assert qpos == pytest.approx(data.qpos, abs=TOLERANCE)


@pytest.mark.parametrize("starter", STARTERS)
@pytest.mark.parametrize("engine", ["mjx", "warp"])
def test_a_starter_moves_as_it_does_in_mujoco(engine, starter):
    assert_moves_as_in_mujoco(engine, starter)


@pytest.mark.parametrize("collision", ["hull", "box"])
def test_the_arm_moves_in_mjx_with_other_collision_shapes(collision):
    assert_moves_as_in_mujoco("mjx", "arm", collision=collision)
