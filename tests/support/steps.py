"""Drive a robot at a step in MuJoCo."""

import math
from pathlib import Path

from lxml import etree

from tests.support.driving import assert_no_warning, load_driver
from tests.support.programs import exported

FROUDE = 0.1  # the speed, over the root of gravity times the wheels' radius: too slow for momentum to help much


def climbs_step(source, height):
    """Whether the robot gets its rearmost wheel on top, upright, in twice the time that the distance takes."""
    drive = exported(source, "flat/robot.xml")[1]["drive"]
    flat = load_driver(Path("flat/robot-scene.xml").absolute())
    flat.step(0, 0, 0)
    reach = max(abs(flat.data.geom_xpos[:, 0]) + flat.model.geom_rbound * (flat.model.geom_group == 3))
    radius = drive.get("wheel_radius_m") or drive["travel_per_turn_m"] / math.tau

    scene = etree.parse("flat/robot-scene.xml")
    half_length = 10 * reach
    size = f"{half_length} {half_length} {height}"  # its lower half is under the floor
    etree.SubElement(scene.find("worldbody"), "geom", type="box", size=size, pos=f"{reach + half_length} 0 0")
    scene.write("flat/step.xml")

    driver = load_driver(Path("flat/step.xml").absolute())
    speed = FROUDE * math.sqrt(9.81 * radius)
    goal = 2 * reach
    for _ in range(round(2 * goal / speed / driver.model.opt.timestep)):
        driver.step(speed, 0, 0)
        if driver.data.qpos[0] > goal:
            break
    assert_no_warning(driver.data)
    return bool(driver.data.qpos[0] > goal and driver.data.body("base_link").xmat[8] > 0.9)
