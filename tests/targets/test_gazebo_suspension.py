"""Further pairs of wheels, springs and a rocker-bogie in headless Gazebo, as `sdf` models."""

import pytest
from lxml import etree

from tests.support.programs import STARTERS, exported
from tests.support.rovers import EIGHT, many_wheeled, sprung
from tests.targets.test_gazebo import assert_followed, room, simulate, twist_message

pytestmark = pytest.mark.usefixtures("everything")
ARC = (0.25, 0, 0.5)


def driven(source, twist, world=None, seconds=None):
    """The poses of the chassis, as (x, y, z, heading), and the report."""
    path, report = exported(source, "out/robot.sdf")
    model = etree.parse(path).find("model")
    phases = [[twist_message("/cmd_vel", twist)]]
    return simulate(room() if world is None else world, model, "base_link", phases, seconds=seconds), report


def test_eight_wheels_follow_an_arc():
    poses, report = driven(many_wheeled(EIGHT), ARC)
    assert_followed(poses, [ARC], report["drive"]["centre_m"], 0.3)


def test_struts_give_by_hookes_law_and_the_base_follows_an_arc():
    poses, report = driven(sprung(2000, damping=3), ARC)  # Gazebo sags further under a strong damper
    unsprung = sum(link["mass_kg"] for link in report["links"] if link["name"].startswith(("motor_", "wheel_")))
    sag = -report["drive"]["centre_m"][2] - poses[-1, 2]
    assert 4 * 2000 * sag == pytest.approx((report["mass_kg"] - unsprung) * 9.81, rel=0.05)
    assert_followed(poses, [ARC], report["drive"]["centre_m"], 0.3)


def test_the_rover_climbs_a_step_that_is_well_below_its_axles():
    """Gazebo's default engine gives a steep face too little friction for a higher one."""
    step = """<model name="step"><static>true</static><pose>1.25 0 0.01 0 0 0</pose><link name="step">
    <collision name="step"><geometry><box><size>2 2 0.02</size></box></geometry></collision></link></model>"""
    world = room()
    world.append(etree.fromstring(step))
    poses, _ = driven(STARTERS["rover"], (0.15, 0, 0), world, seconds=6)
    assert poses[-1, 0] > 0.5
    assert poses[-1, 2] - poses[40, 2] == pytest.approx(0.02, abs=0.002)
