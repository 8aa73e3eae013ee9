"""Nav2's files, from the robot's own footprint, speeds and way of moving."""

from typing import NamedTuple

from ....files.markup import encode_xml, encode_yaml
from ....files.output import Output
from ....model.findings import Finding, listed
from ....model.robot import Robot
from ....model.wheeled_base import WheeledBase
from ....model.world import World
from ..extra_parameters import Parameters, merge_yaml
from ..room_map import map_of
from . import servers
from .behavior_trees import navigate_through_poses, navigate_to_pose
from .controller_server import controller_server
from .costmaps import global_costmap, local_costmap
from .envelope import Envelope, measure_envelope
from .lidar import Lidar, first_lidar

# What the launch file and the servers' plugins need, besides the servers' own packages.
PLUGIN_PACKAGES = (
    "nav2_lifecycle_manager",
    "nav2_mppi_controller",
    "nav2_navfn_planner",
    "nav2_smac_planner",
    "tf2_ros",
)
MAPPING_PACKAGES = ("slam_toolbox", "teleop_twist_keyboard")  # for a robot with a lidar


class _Server(NamedTuple):
    name: str
    package: str
    parameters: Parameters


def add_nav2(robot: Robot, base: WheeledBase, world: World, distro: str, output: Output) -> dict[str, str]:
    """Add the parameters, the map and the behaviour trees. Returns each server to start, with its package."""
    envelope = measure_envelope(robot, base)
    lidar = first_lidar(robot)
    if lidar is None:
        message = (
            "The robot has no lidar, so Nav2 trusts its odometry and sees only what is on the map. "
            "Glue on a Lidar, such as lidar_360."
        )
        output.findings.append(Finding("target.nav2_has_lidar", "warning", robot.root.name, message))

    room = world.room
    room_map = map_of(world)
    if room_map.unseen:
        reason = f"The map is cut {room.scan_height:.3g} m above the ground, and so misses {listed(room_map.unseen)}."
        output.omit(robot.name, "low and overhead obstacles, on the map", reason)

    started = _servers_to_start(envelope, lidar, distro)
    parameters: Parameters = {server.name: {"ros__parameters": server.parameters} for server in started}
    # A costmap is a node in a namespace of the same name.
    parameters["local_costmap"] = {"local_costmap": {"ros__parameters": local_costmap(envelope, room, lidar)}}
    whole_map = global_costmap(envelope, room, lidar, room_map.resolution)
    parameters["global_costmap"] = {"global_costmap": {"ros__parameters": whole_map}}
    if lidar:
        parameters["slam_toolbox"] = {"ros__parameters": servers.slam_toolbox(envelope, lidar)}
    parameters = merge_yaml(parameters, robot.extras.get("nav2"), output)

    output.add("config/nav2.yaml", encode_yaml(parameters))
    output.add("maps/room.pgm", room_map.image())
    output.add("maps/room.yaml", encode_yaml(room_map.description("room.pgm")))
    output.add("behavior_trees/navigate_to_pose.xml", encode_xml(navigate_to_pose(envelope, distro)))
    output.add("behavior_trees/navigate_through_poses.xml", encode_xml(navigate_through_poses(envelope, distro)))
    return {server.name: server.package for server in started}


def _servers_to_start(envelope: Envelope, lidar: Lidar | None, distro: str) -> list[_Server]:
    started = [_Server("map_server", "nav2_map_server", servers.map_server())]
    if lidar:
        started.append(_Server("amcl", "nav2_amcl", servers.amcl(envelope, lidar)))
    started += [
        _Server("planner_server", "nav2_planner", servers.planner_server(envelope, distro)),
        _Server("controller_server", "nav2_controller", controller_server(envelope, distro)),
        _Server("behavior_server", "nav2_behaviors", servers.behavior_server(envelope)),
        _Server("velocity_smoother", "nav2_velocity_smoother", servers.velocity_smoother(envelope)),
        _Server("bt_navigator", "nav2_bt_navigator", servers.bt_navigator()),
    ]
    return started
