"""Wheels collide at the width that they are drawn with."""

import mujoco
import numpy as np
import pytest
from lxml import etree

from tests.support.driving import load_driver
from tests.support.generated import Rover
from tests.support.programs import STARTERS, exported


def distance_driven_into_a_gap(source, gap):
    """The gap runs from x = 0.6 to 0.8 m. The robot is sent 1.5 m."""
    scene = exported(source, "out/robot.xml")[0].with_name("robot-scene.xml")
    tree = etree.parse(scene)
    for side in (1, -1):
        wall = {"type": "box", "size": "0.1 0.5 0.5", "pos": f"0.7 {side * (0.5 + gap / 2)} 0"}
        etree.SubElement(tree.find("worldbody"), "geom", wall)
    tree.write(scene)
    driver = load_driver(scene)
    for _ in range(1500):
        driver.step(0.5, 0, 0)
    return driver.data.qpos[0]


@pytest.mark.parametrize("gap", [0.30, 0.27])
def test_two_wheel_passes_a_gap_that_is_wider_than_its_264_mm(gap):
    assert distance_driven_into_a_gap(STARTERS["two_wheel"], gap) > 1.2


def test_two_wheel_does_not_pass_a_gap_of_25_cm():
    """A wheel catches, and may swing it round into the gap."""
    assert distance_driven_into_a_gap(STARTERS["two_wheel"], 0.25) < 0.8


@pytest.mark.parametrize(
    ("kind", "tyre_width"),
    [("Diff_drive", 0.024), ("Ackermann", 0.024), ("Tracked", 0.04), ("Mecanum_four_wheel", 0.03)],
)
def test_what_rolls_reaches_as_far_sideways_as_its_tyre(tmp_path, kind, tyre_width):
    rover = Rover(kind, track=0.3)
    for part in rover.parts.values():
        if part["kind"] in ("Standard", "Mecanum"):
            part["bodies"][0]["cylinder"]["length_m"] = tyre_width
    model = mujoco.MjModel.from_xml_path(str(exported(rover.write(tmp_path), "out/robot.xml")[0]))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    rolling = model.geom_type == mujoco.mjtGeom.mjGEOM_ELLIPSOID
    half_widths = np.linalg.norm(data.geom_xmat[rolling, 3:6] * model.geom_size[rolling], axis=1)
    assert (data.geom_xpos[rolling, 1] + half_widths).max() == pytest.approx(0.15 + tyre_width / 2, abs=3e-4)


@pytest.mark.parametrize("kind", ["Diff_two_caster", "Diff_drive", "Ackermann", "Mecanum_four_wheel"])
def test_a_wheel_in_urdf_collides_with_its_own_size(tmp_path, kind):
    rover = Rover(kind, track=0.3, radius=0.05)
    for part in rover.parts.values():
        if part["kind"] in ("Standard", "Mecanum"):
            part["bodies"][0]["cylinder"]["length_m"] = 0.02
    model = mujoco.MjModel.from_xml_path(str(exported(rover.write(tmp_path), "out/robot.urdf")[0]))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    wheels = (model.geom_type == mujoco.mjtGeom.mjGEOM_CYLINDER) & (model.geom_contype > 0)
    assert np.abs(data.geom_xmat[wheels, 5]) == pytest.approx(1), "the axles are along Y"
    assert model.geom_size[wheels, 0].max() == pytest.approx(0.05)
    assert (np.abs(data.geom_xpos[wheels, 1]) + model.geom_size[wheels, 1]).max() == pytest.approx(0.15 + 0.01)


def test_a_caster_has_a_contact_that_mjx_implements():
    model = mujoco.MjModel.from_xml_path(str(exported(STARTERS["two_wheel"], "out/robot.xml")[0]))
    assert model.opt.cone == mujoco.mjtCone.mjCONE_ELLIPTIC and (model.geom_condim == 3).all()
