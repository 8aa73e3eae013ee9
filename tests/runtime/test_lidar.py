"""What a lidar sees of its own robot in MuJoCo."""

import math
from pathlib import Path

import mujoco
import numpy as np
import pytest

from linkwright.runtime.linkwright_runtime.mujoco_lidar import LidarRays
from tests.support.programs import STARTERS, exported, program

FULL_TURN = (360, -math.pi, math.pi - math.tau / 360)
LEVEL = (1, 0, 0)


def scan_of(source, least_range=0.0):
    package = exported(source, "bot", "ros-mujoco-nav2", libraries=(Path(),))[0]
    model = mujoco.MjModel.from_xml_path(str(next(package.glob("mujoco/*-scene.xml"))))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    (site,) = [name for name in (model.site(n).name for n in range(model.nsite)) if name.endswith("lidar_frame")]
    return LidarRays(site, (least_range, 20), FULL_TURN, LEVEL).cast(model, data, 0)


def with_post(lidar, distance):
    """A post 0.04 m square, with its near face this far ahead of the lidar."""
    Path("post.yaml").write_text("kind: Base\nmass_kg: 0.1\nbodies: [{name: post, box: [0.04, 0.04, 0.3]}]")
    return program(
        'Base post(ref = "post")',
        f'Lidar lidar(ref = "{lidar}", glue = ({-distance - 0.02}, 0, 0, 0, 0, 1))',
    )


@pytest.mark.parametrize("lidar", ["lidar_360", "lidar_270", "lidar_16_channel"])
def test_it_sees_a_post_on_its_robot_and_not_its_housing(lidar):
    ranges = scan_of(with_post(lidar, 0.2))
    bearings = np.linspace(*FULL_TURN[1:], 360)
    on_post = np.abs(bearings) < math.atan(0.02 / 0.2)
    assert ranges[on_post] == pytest.approx(0.2 / np.cos(bearings[on_post]), abs=1e-5)
    assert on_post.sum() == 11 and (ranges[~on_post] > 1).all()


def test_a_post_within_its_least_range_hides_the_wall():
    assert scan_of(with_post("lidar_360", 0.06), least_range=0.12)[180] == -math.inf


@pytest.mark.parametrize("name", ["two_wheel", "tracked"])
def test_a_starters_lidar_has_a_clear_view(name):
    assert scan_of(STARTERS[name]).min() > 1
