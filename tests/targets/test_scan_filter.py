"""Nav2 does not take the robot's own parts for obstacles."""

import json
import math
import sys
from pathlib import Path

import pytest
from lxml import etree

from tests import tools
from tests.support.launching import launched
from tests.support.programs import STARTERS, exported, omissions, program

GAZEBO = "ros-gazebo-nav2"


def with_mast(lidar_keys="", *lines):
    """A cube of 0.1 m, whose centre is 0.3 m behind the lidar. The lidar's x points to the robot's left."""
    kept = [line for line in STARTERS["two_wheel"].read_text().splitlines() if not line.startswith("Lidar")]
    lidar = f'Lidar lidar(ref = "lidar_360", pos = (0.05, 0, 0.2), rpy = (0, 0, {math.pi / 2}){lidar_keys})'
    return program(*kept, lidar, 'Component mast(mesh = "cube.stl", mass = 0.001, pos = (-0.25, 0, 0.22))', *lines)


def test_a_lidar_with_a_clear_view_gets_no_filter():
    package = exported(STARTERS["two_wheel"], "bot", GAZEBO)[0]
    run = launched(package, "nav2")
    assert sys.executable not in run.executables and "/scan" not in run.node("amcl").remappings


@pytest.mark.parametrize(("namespace", "prefix"), [("", ""), ("a", "/a")])
def test_every_reader_of_the_scan_gets_the_filtered_one(namespace, prefix):
    package = exported(with_mast(), "bot", GAZEBO)[0]
    for slam, localizer in (("false", "amcl"), ("true", "async_slam_toolbox_node")):
        run = launched(package, "nav2", namespace=namespace, slam=slam)
        for reader in (localizer, "planner_server", "controller_server"):
            assert run.node(reader).remappings["/scan"] == f"{prefix}/scan_filtered"
        node = run.node(sys.executable)
        assert node.on_exit == "shutdown" and Path(node.arguments[0]).is_file()
    assert "rclpy" in etree.parse(package / "package.xml").xpath("exec_depend/text()")


def test_a_lidar_on_a_joint_is_reported():
    source = with_mast("", "Revolute sweep(a = @riser, b = @lidar, pos = (0.05, 0, 0.2))")
    package, report = exported(source, "bot", GAZEBO)
    assert ("lidar", "a filter for the robot's own parts") in omissions(report)
    assert sys.executable not in launched(package, "nav2").executables


@pytest.mark.usefixtures("everything")
def test_the_mast_is_dropped_and_a_nearer_obstacle_is_kept():
    package = exported(with_mast(), "bot", GAZEBO)[0]
    runner = Path(tools.__file__).with_name("run_scan_filter.py")
    right, ahead, left, behind = math.inf, 0.2, 2.0, 0.25
    arguments = (package / "runtime/run_scan_filter.py", json.dumps([right, ahead, left, behind]))
    result = json.loads(tools.run_isolated(tools.ROS, "python", runner, *arguments).stdout.splitlines()[-1])
    assert result["status"] == 0
    assert result["ranges"] == pytest.approx([right, ahead, left, math.nan], nan_ok=True)
