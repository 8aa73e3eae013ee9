"""The `ros-gazebo-nav2` target: a package that runs the robot in Gazebo, under Nav2."""

from dataclasses import replace

from ...files.markup import Element, add, add_each, encode_xml, encode_yaml, rpy, xyz
from ...files.output import FileNames, Output
from ...geometry import pose
from ...model.features import Claims
from ...model.options import Options
from ...model.robot import BASE_FOOTPRINT, Robot
from ...model.wheeled_base import WheeledBase
from ...model.world import World
from ...runtime.linkwright_runtime.kinematics import CONTROLLER_RATE_HZ
from ..common import gazebo
from ..common.gazebo_sensors import SENSOR_WRITERS, Topic, add_to_urdf
from ..common.gazebo_world import world_file
from ..common.sdf_links import LinkFiller
from .builder import PACKAGE_FEATURES, PACKAGE_REASONS, PackageBuilder

CLAIMS = Claims(
    features=(*PACKAGE_FEATURES, "spring", "surface friction", "rollers", "skidding", "extra nav2", *SENSOR_WRITERS),
    reasons={**PACKAGE_REASONS, "track_multiplier": "It describes the real floor; Gazebo's has its own."},
    needs_limits=True,
    ignores_mimics=True,
    refuses_legs=True,
)

HARDWARE_PLUGIN = "gz_ros2_control/GazeboSimSystem"
CLOCK = Topic("/clock", "rosgraph_msgs/msg/Clock", "gz.msgs.Clock")
TRACK_COMMANDS = Topic("/track_cmd_vel", "geometry_msgs/msg/Twist", "gz.msgs.Twist")


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    real_robot = robot
    robot = _with_gazebos_track_multiplier(robot)
    package = PackageBuilder(robot, names.stem, options, HARDWARE_PLUGIN, gazebo.NAMESPACES)
    if options.hardware_plugin or (robot.wheeled_base and robot.wheeled_base.type.is_tracked):  # belts need no plugin
        package.add_hardware(real_robot)
    package.dependencies += ["ros_gz_bridge", "ros_gz_sim"]
    model = add(package.urdf, "gazebo")
    bridge = [_bridged(CLOCK, "GZ_TO_ROS")]

    if robot.moving_joints:
        _add_control_plugin(model, package.name)
        package.dependencies.append("gz_ros2_control")
    _add_springs(package.urdf, robot)
    _add_frictions(package.urdf, robot, package.output)
    base = robot.wheeled_base
    if base:
        gazebo.add_wheel_slip(model, base)
        _add_grips(package.urdf, robot, base)
    if base and base.type.is_tracked:
        gazebo.add_tracks(model, robot, base, TRACK_COMMANDS.name, odometry_topic=None)
        _keep_track_links(package.urdf, robot, base)
        bridge.append(_bridged(TRACK_COMMANDS, "ROS_TO_GZ"))
        package.topics.append(TRACK_COMMANDS.name)

    sensor_systems = set()
    for sensor in robot.sensors:
        if sensor.kind in SENSOR_WRITERS:
            needs = add_to_urdf(package.urdf, robot, sensor)
            sensor_systems.add(needs.system)
            bridge += [_bridged(topic, "GZ_TO_ROS") for topic in needs.topics]

    package.output.add("config/bridge.yaml", encode_yaml(bridge))
    # A base is spawned with its drive centre at the origin, and an imported robot where its file has it.
    robot_frame = pose.translation(-world.room.middle) @ world.home
    if not base and not pose.is_identity(robot_frame):
        package.spawn_pose = dict(zip("xyzRPY", (*xyz(robot_frame), *rpy(robot_frame)), strict=True))
    filler = LinkFiller(package.meshes, "../meshes/", options)
    room = world_file(world, robot_frame, robot.name, filler, sensor_systems, package.output)
    package.output.add("worlds/room.sdf", encode_xml(room))
    package.add_nav2(world)
    return package.finish("gazebo")


def _with_gazebos_track_multiplier(robot: Robot) -> Robot:
    base = robot.wheeled_base
    if base is None:
        return robot
    # TrackedVehicle makes up for the width of tracks itself.
    multiplier = 1.0
    if base.type.skids and not base.type.is_tracked:
        multiplier = round(gazebo.turning_width(base) / base.track_width, 6)
    settings = replace(base.settings, track_multiplier=multiplier)
    return replace(robot, base=replace(base, settings=settings))


def _add_control_plugin(model: Element, package: str) -> None:
    add_each(
        add(model, "plugin", filename="gz_ros2_control-system", name="gz_ros2_control::GazeboSimROS2ControlPlugin"),
        parameters=f"$(find {package})/config/controllers.yaml",  # the launch file fills in the folder
        position_proportional_gain=gazebo.STEERING_GAIN / CONTROLLER_RATE_HZ,
    )


def _add_springs(urdf: Element, robot: Robot) -> None:
    for joint in robot.moving_joints:
        stated = joint.properties
        if stated.spring:
            hints = add(urdf, "gazebo", reference=joint.name)
            add_each(hints, springStiffness=stated.spring, springReference=stated.spring_rest)


def _add_frictions(urdf: Element, robot: Robot, output: Output) -> None:
    """The friction that parts state."""
    for link in robot.links:
        frictions = {shape.contact.friction for shape in link.collisions if shape.contact.kind == "solid"}
        if frictions <= {None}:
            continue
        if len({shape.contact for shape in link.collisions}) == 1:
            (friction,) = frictions
            add_each(add(urdf, "gazebo", reference=link.name), mu1=friction, mu2=friction)
        else:
            reason = "URDF has one friction for a link, and its parts differ. Keep fixed links apart."
            output.omit(link.name, "surface friction", reason)


def _add_grips(urdf: Element, robot: Robot, base: WheeledBase) -> None:
    for wheel in base.wheels:
        collision = add(add(urdf, "gazebo", reference=wheel.link), "collision")
        # Gazebo merges base_link into base_footprint, as it does every fixed link.
        gazebo.add_grip(collision, wheel, robot.tread_contact(wheel), base, BASE_FOOTPRINT)


def _keep_track_links(urdf: Element, robot: Robot, base: WheeledBase) -> None:
    for joint in robot.joints:
        if joint.child in base.wheel_of_link:
            add_each(add(urdf, "gazebo", reference=joint.name), preserveFixedJoint=True)


def _bridged(topic: Topic, direction: str) -> dict[str, str]:
    names = {"topic_name": topic.name}
    if topic.is_renamed:
        names = {"ros_topic_name": topic.name, "gz_topic_name": topic.gazebo_name}
    return {
        **names,
        "ros_type_name": topic.ros_type,
        "gz_type_name": topic.gazebo_type,
        "direction": direction,
        **({"frame_id": topic.frame} if topic.frame else {}),
    }
