"""Two of each node run side by side with real rclpy, and stop however they end."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests import tools
from tests.support.programs import STARTERS, exported
from tests.support.readers import Urdf

pytestmark = pytest.mark.usefixtures("everything")


def pair_of(script):
    runner = Path(tools.__file__).with_name("run_ros_pair.py")
    result = json.loads(tools.run_isolated(tools.ROS, "python", runner, script).stdout.splitlines()[-1])
    outside = {topic for topic in result["topics"] if not topic.startswith(("/a/", "/b/"))}
    assert outside == {"/rosout", "/parameter_events"}
    assert {"/a/odom", "/a/tf", "/b/odom", "/b/tf"} <= set(result["topics"])
    assert result["status"] == 0
    return result


@pytest.mark.parametrize(("name", "script"), [("car", "steering"), ("omni_three", "omni"), ("tracked", "track")])
def test_a_drive_node_stops_its_own_wheels(name, script):
    package = exported(STARTERS[name], "bot", "ros")[0]
    result = pair_of(package / f"runtime/run_{script}_drive.py")
    assert result["stops"] == dict.fromkeys(("timeout", "hang", "kill", "terminate"), True)
    slow, fast = result["driving"]  # one is told to go twice as fast as the other, and backward
    assert fast == {topic: pytest.approx(-2 * np.array(values)) for topic, values in slow.items()}

    if name == "car":
        joints = Urdf(package / "urdf/car.urdf").joints
        limit = min(joint.limit.velocity for name, joint in joints.items() if name.endswith("steer"))
        steps = np.abs(np.diff(result["steering"]))
        assert result["steering"][-1] > 0.2 and 0 < steps.max() <= limit * 0.01, "one cycle of ros2_control"


def test_the_bridge_stops_its_own_robot():
    package = exported(STARTERS["two_wheel"], "bot", "ros-mujoco-nav2")[0]
    result = pair_of(package / "runtime/run_mujoco_bridge.py")
    assert result["stops"] == {"timeout": True}
    slow, fast = (robot["odom"][0] for robot in result["driving"])
    assert slow > 0 > fast
    assert {"/a/scan", "/b/scan", "/a/joint_states"} <= set(result["topics"])


def test_a_stop_follows_each_command_that_a_mecanum_controller_would_run_on_after():
    package = exported(STARTERS["mecanum"], "bot", "ros")[0]
    runner = Path(tools.__file__).with_name("run_mecanum_watchdog.py")
    printed = tools.run_isolated(tools.ROS, "python", runner, package / "runtime/run_mecanum_watchdog.py").stdout
    result = json.loads(printed.splitlines()[-1])
    delays = result["delays"]  # with a timeout of 1 s
    assert result["status"] == 0 and delays["fresh"] is None
    assert max(delays["late"], delays["nan"]) < 0.9 < delays["early"] and delays["doubtful"] is not None
