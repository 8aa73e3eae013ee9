"""A starter among obstacles and props."""

import mujoco

from linkwright.runtime.linkwright_runtime.mujoco_driver import Driver
from tests.support.programs import STARTERS, exported, program

TASK_STEPS = ("Move", "Arc", "Spin", "Strafe", "Pose", "Check")


def starter_with(*lines, starter="two_wheel"):
    """The starter's program without its task, and then the lines."""
    own = [line for line in STARTERS[starter].read_text().splitlines() if not line.lstrip().startswith(TASK_STEPS)]
    return program(*own, *lines)


def driver_of(source):
    out, _ = exported(source, "out/robot.xml")
    return Driver(out.with_name("robot-scene.xml"))


def run(driver, seconds, *twist):
    for _ in range(round(seconds / driver.model.opt.timestep)):
        driver.step(*twist)
    mujoco.mj_forward(driver.model, driver.data)
