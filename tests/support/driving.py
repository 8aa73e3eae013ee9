"""Drive an export as a user would, and measure the motion from MuJoCo's own state."""

import importlib.util
import math

import mujoco
import numpy as np
from lxml import etree

# What the README claims for wheels and tracks, and docs/performance.md for the legged starters.
TOLERANCES = {
    "Diff_two_caster": 0.02, "Tricycle": 0.02, "Ackermann": 0.02, "Diff_drive": 0.02, "Tracked": 0.02,
    "Omni_drive": 0.02, "Omni_three_wheel": 0.02, "Mecanum_four_wheel": 0.02, "Legged": 0.01,
}  # fmt: skip


def load_driver(scene):
    """The Driver of the runtime folder beside the scene."""
    spec = importlib.util.spec_from_file_location("mujoco_drive", scene.parent / "runtime" / "mujoco_drive.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Driver(scene)


def on_box_floor(scene):
    tree = etree.parse(scene)
    tree.find(".//geom[@name='floor']").attrib.update({"type": "box", "size": "30 30 0.5", "pos": "0 0 -0.5"})
    boxed = scene.with_name("boxed.xml")
    tree.write(boxed)
    return boxed


def ground_pose(driver, centre):
    base = driver.data.body("base_link")
    rotation = base.xmat.reshape(3, 3)
    return (base.xpos + rotation @ centre)[:2], math.atan2(rotation[1, 0], rotation[0, 0])


def achieved_twist(driver, twist, centre, heading=0.0, settle=1.0, seconds=3.0):
    """The drive centre's mean twist, in the robot's frame, from a standing start."""
    model, data = driver.model, driver.data
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    data.qpos[3:7] = math.cos(heading / 2), 0, 0, math.sin(heading / 2)
    mujoco.mj_forward(model, data)
    for _ in range(round(settle / model.opt.timestep)):
        driver.step(*twist)
    total, (position, yaw) = np.zeros(3), ground_pose(driver, centre)
    for _ in range(round(seconds / model.opt.timestep / 10)):
        for _ in range(10):
            driver.step(*twist)
        moved, turned = ground_pose(driver, centre)
        change = math.remainder(turned - yaw, math.tau)
        step = complex(*(moved - position)) * np.exp(-1j * (yaw + change / 2))
        total += step.real, step.imag, change
        position, yaw = moved, turned
    assert_no_warning(data)
    return total / seconds


def twist_error(achieved, twist, reach):
    """The worst relative error. What was not commanded is measured against the speed of the wheels."""
    speed, rate = math.hypot(*twist[:2]), abs(twist[2])
    linear = math.dist(achieved[:2], twist[:2]) / (speed or rate * reach)
    return max(linear, abs(achieved[2] - twist[2]) / (rate or speed / reach))


def trial_twists(drive, size):
    """A straight, a turn, and a spin and a strafe where the base can, at speeds that suit its size."""
    speed = round(0.5 * math.sqrt(size), 3)
    radius = max(2 * size, 1.3 * drive.get("min_turning_radius_m", 0))
    twists = [(speed, 0, 0), (speed, 0, speed / radius), (-speed, 0, speed / radius)]
    if "min_turning_radius_m" not in drive:
        twists.append((0, 0, 1.0))
    if "Omni" in drive["type"] or "Mecanum" in drive["type"]:
        twists += [(0, speed, 0), (speed / 2, -speed / 2, 0.5)]
    return twists


def assert_no_warning(data):
    assert not any(warning.number for warning in data.warning)


def climbs(driver, slope, speed):
    """Whether the base makes headway up a slope, which is gravity tilted backward."""
    model, data = driver.model, driver.data
    mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    model.opt.gravity = -9.81 * math.sin(slope), 0, -9.81 * math.cos(slope)
    marks = []
    for _ in range(2):
        for _ in range(round(2 / model.opt.timestep)):
            driver.step(speed, 0, 0)
        marks.append(data.qpos[0])
    assert_no_warning(data)
    return marks[1] > marks[0] and data.body("base_link").xmat[8] > 0.9


def mean_twist(poses, step):
    """The mean twist, in the moving frame, of (x, y, z, yaw) poses that are `step` seconds apart."""
    x, y, _, yaw = np.array(poses).T
    yaw = np.unwrap(yaw)
    moves = np.diff(x + 1j * y) * np.exp(-0.5j * (yaw[1:] + yaw[:-1]))
    return np.array([moves.real.mean(), moves.imag.mean(), np.diff(yaw).mean()]) / step
