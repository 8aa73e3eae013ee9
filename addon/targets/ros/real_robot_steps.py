"""The part of a package's README that takes its base from the simulator to the real robot."""

from ...model.robot import Robot
from ...model.world import scanning_lidar

_MAP = "~/room"


def real_robot_steps(package: str, robot: Robot, has_plugin: bool) -> list[str | list[str]]:
    """Paragraphs, and lists of shell commands."""
    base = robot.wheeled_base
    assert base is not None
    steps: list[str | list[str]] = [
        "## On the real robot",
        "Each command that keeps running needs a terminal of its own. In each, go to the workspace and run "
        "`source install/setup.bash` first.",
    ]
    if base.type.is_tracked:
        steps.append("Start your own node that drives the belts at the m/s of `/belt_speeds`, left then right.")
    elif not has_plugin:
        steps.append(
            "This package names no hardware yet. Export it again with your ros2_control plugin, as "
            "`--hardware-plugin my/Base --hardware-param port=/dev/ttyUSB0`, and build it again."
        )
    steps += ["Start the controllers:", [f"ros2 launch {package} control.launch.py use_sim_time:=false"]]
    if base.skid and not base.settings.track_multiplier:
        estimate = base.skid.real_track_multiplier
        steps.append(
            f"How much this base skids in a turn is estimated. Spin it, multiply {estimate:g} by "
            "the commanded rate over the true one, and state that as the chassis's `track_multiplier`."
        )

    navigate = f"ros2 launch {package} nav2.launch.py use_sim_time:=false"
    lidar = scanning_lidar(robot)
    if lidar is None:
        return [
            *steps,
            "Without a lidar it cannot make a map, or find itself in one. Start it at the origin of a map of your "
            f"own, here `{_MAP}.yaml`, facing along x. Then give a 2D Goal Pose in RViz:",
            [f"{navigate} map:={_MAP}.yaml"],
        ]
    return [
        *steps,
        f"Start your lidar's driver. It must publish a `sensor_msgs/msg/LaserScan` on `{lidar.topic}`, with the "
        f"`frame_id` `{lidar.message_frame}`. Then start mapping:",
        [f"{navigate} slam:=true"],
        "Drive round the room, by 2D Goal Poses in RViz or by holding down keys:",
        ["ros2 run teleop_twist_keyboard teleop_twist_keyboard --ros-args -p stamped:=true"],
        "Save the map while the mapping still runs:",
        [f"ros2 run nav2_map_server map_saver_cli -f {_MAP} --ros-args -p save_map_timeout:=10.0"],
        "End the mapping with Ctrl+C, and navigate in the saved map:",
        [f"{navigate} map:={_MAP}.yaml"],
        "Unless the robot is where the mapping began, give it a 2D Pose Estimate in RViz. Then give a 2D Goal Pose. "
        "On a computer without a display, add `rviz:=false`.",
    ]
