"""The arm starter, sent to pick up a block."""

import math

import mujoco
import numpy as np

from tests.support.programs import STARTERS, program
from tests.support.worlds import driver_of, run

BLOCK_M = 0.025
SQUEEZE_N = 20  # the jaw's effort, which its two fingers share


def arm_and_block(mass, block="", fingers=""):
    text = STARTERS["arm"].read_text().split("\n\n")[0].replace('"gripper_finger"', f'"gripper_finger", {fingers}')
    size = (BLOCK_M,) * 3
    return driver_of(program(text, f"Prop block(box = {size}, pos = (0.16, 0, {BLOCK_M / 2}), mass = {mass}, {block})"))


def move(driver, seconds, **targets):
    """Each servo's command goes evenly to its target."""
    starts = {name: driver.data.actuator(name).ctrl[0] for name in targets}
    steps = round(seconds / driver.model.opt.timestep)
    for step in range(1, steps + 1):
        for name, target in targets.items():
            driver.data.actuator(name).ctrl = starts[name] + (target - starts[name]) * step / steps
        driver.step()
    mujoco.mj_forward(driver.model, driver.data)


def reaching(driver, x, z):
    """The joints' values that put the tool there, as nearly pointing down as the wrist allows."""
    shoulder = driver.data.joint("shoulder").xanchor - driver.data.body("base_link").xpos
    upper, lower, hand = 0.14, 0.12, 0.075
    out, up = x - shoulder[0], z + hand - shoulder[2]
    elbow = math.acos((out**2 + up**2 - upper**2 - lower**2) / (2 * upper * lower))
    lean = math.atan2(out, up) - math.atan2(lower * math.sin(elbow), upper + lower * math.cos(elbow))
    return {"shoulder": lean, "elbow": elbow, "wrist": math.pi - lean - elbow}


def pick_up(driver):
    mujoco.mj_forward(driver.model, driver.data)
    move(driver, 1, jaw_l=0.03, **reaching(driver, 0.16, 0.07))
    move(driver, 0.6, **reaching(driver, 0.16, BLOCK_M / 2 + 0.002))
    driver.data.actuator("jaw_l").ctrl = 0
    run(driver, 0.5)
    gripped_at = in_hand(driver)
    move(driver, 1, **reaching(driver, 0.16, 0.07))
    return gripped_at


def in_hand(driver):
    """Where the block is, in the palm's frame."""
    palm = driver.data.body("palm")
    return palm.xmat.reshape(3, 3).T @ (driver.data.body("block").xpos - palm.xpos)


def squeeze(driver):
    """The force of the left finger on the block, in N."""
    model, data = driver.model, driver.data
    pair = {model.body("block").id, model.body("finger_l").id}
    total = 0.0
    force = np.zeros(6)
    for index, contact in enumerate(data.contact):
        if set(model.geom_bodyid[contact.geom]) == pair:
            mujoco.mj_contactForce(model, data, index, force)
            total += force[0]
    return total
