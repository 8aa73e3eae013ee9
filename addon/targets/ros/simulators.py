"""What a package needs to run in Gazebo or in MuJoCo. Each function returns the ROS packages it depends on."""

from dataclasses import replace

from ...files.markup import Element, add, add_each, document, encode_json, encode_xml, encode_yaml
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...model.options import Options
from ...model.robot import BASE_FOOTPRINT, Robot
from .. import gazebo
from ..gazebo_systems import STEERING_GAIN, add_tracks
from ..mjcf import DRIVER_FILES
from ..mjcf.model import ModelWriter
from ..mjcf.scene import scene_around
from .controllers import UPDATE_RATE_HZ
from .package import NODE_PACKAGES
from .world import Room

GAZEBO_HARDWARE = "gz_ros2_control/GazeboSimSystem"
_WALL_COLOR = (0.8, 0.75, 0.65, 1)
_MESSAGES = {"Lidar": ("LaserScan", "LaserScan"), "Imu": ("Imu", "IMU"), "Camera": ("Image", "Image")}


def add_gazebo(urdf: Element, robot: Robot, room: Room, package: str, output: Output) -> list[str]:
    model, drive = add(urdf, "gazebo"), robot.drive
    topics = [_bridged("/clock", "rosgraph_msgs/msg/Clock", "Clock")]
    if robot.moving_joints:
        control = add(
            model, "plugin", filename="gz_ros2_control-system", name="gz_ros2_control::GazeboSimROS2ControlPlugin"
        )
        parameters = f"$(find {package})/config/controllers.yaml"  # the launch file fills in the folder
        add_each(control, parameters=parameters, position_proportional_gain=STEERING_GAIN / UPDATE_RATE_HZ)
    if drive:
        gazebo.add_slip(model, robot, drive)
        for wheel in drive.wheels:
            # Gazebo merges base_link into base_footprint, as it does every fixed link.
            gazebo.add_grip(
                add(add(urdf, "gazebo", reference=wheel.link), "collision"), robot, wheel.link, BASE_FOOTPRINT
            )
    if drive and drive.type.wheel_kind == "Track":
        add_tracks(model, robot, drive, "/track_cmd_vel")
        topics.append(_bridged("/track_cmd_vel", "geometry_msgs/msg/Twist", "Twist", "ROS_TO_GZ"))
        for joint in robot.joints:
            if joint.child in [track.link for track in drive.wheels]:
                add_each(add(urdf, "gazebo", reference=joint.name), preserveFixedJoint=True)
    for sensor in robot.sensors:
        gazebo.add_sensor(add(urdf, "gazebo", reference=sensor.frame), sensor)
        ros_type, gazebo_type = _MESSAGES[sensor.kind]
        topics.append(_bridged(sensor.topic, f"sensor_msgs/msg/{ros_type}", gazebo_type))
        if sensor.kind == "Camera":
            topics.append(
                _bridged(sensor.topic.replace("image_raw", "camera_info"), "sensor_msgs/msg/CameraInfo", "CameraInfo")
            )
    output.add("config/bridge.yaml", encode_yaml(topics))
    output.add("worlds/room.sdf", encode_xml(_gazebo_world(robot, room)))
    return ["ros_gz_bridge", "ros_gz_sim", *(["gz_ros2_control"] if robot.moving_joints else [])]


def _bridged(topic: str, ros_type: str, gazebo_type: str, direction: str = "GZ_TO_ROS") -> dict[str, str]:
    return {
        "topic_name": topic,
        "ros_type_name": ros_type,
        "gz_type_name": f"gz.msgs.{gazebo_type}",
        "direction": direction,
    }


def _gazebo_world(robot: Robot, room: Room) -> Element:
    root = document("sdf", version="1.11")
    world, kinds = add(root, "world", name="room"), {sensor.kind for sensor in robot.sensors}
    add_each(add(world, "physics", name="default", type="ignored"), max_step_size=0.001, real_time_factor=1)
    for system in ("Physics", "UserCommands", "SceneBroadcaster", *(["Imu"] if "Imu" in kinds else [])):
        gazebo.add_system(world, system)
    if kinds - {"Imu"}:
        gazebo.add_system(world, "Sensors", render_engine="ogre2")
    add_each(add(world, "light", name="sun", type="directional"), direction=(-0.3, 0.2, -1), diffuse=(0.9, 0.9, 0.9, 1))
    link = add(add_each(add(world, "model", name="room"), static=True), "link", name="room")
    for tag in ("collision", "visual"):
        shapes = [floor := add(link, tag, name=f"floor_{tag}")]
        add_each(add(add(floor, "geometry"), "plane"), normal=(0, 0, 1), size=(2.5 * room.half,) * 2)
        for name, (centre, size) in room.boxes.items():
            shapes.append(add_each(add(link, tag, name=f"{name}_{tag}"), pose=(*centre, 0, 0, 0)))
            add(add(add(shapes[-1], "geometry"), "box"), "size", size)
        for shape in shapes if tag == "visual" else ():
            color = (0.55, 0.57, 0.6, 1) if shape is floor else _WALL_COLOR
            add_each(add(shape, "material"), ambient=color, diffuse=color)
    return root


def add_mujoco(robot: Robot, room: Room, meshes: MeshWriter, options: Options, output: Output) -> list[str]:
    # Balls stay chains here, so that each joint of the URDF has its state.
    model = ModelWriter(robot, output, meshes, replace(options, mesh_prefix="../meshes/")).describe()
    world = scene_around(robot, f"{robot.name}.xml")
    # The map's origin is where the drive centre starts.
    start = robot.drive.centre * (1, 1, 0) if robot.drive else 0
    for name, (centre, size) in room.boxes.items():
        add(world.find("worldbody"), "geom", name=name, type="box", pos=centre + start, size=size / 2, rgba=_WALL_COLOR)
    output.add(f"mujoco/{robot.name}.xml", encode_xml(model))
    output.add(f"mujoco/{robot.name}-scene.xml", encode_xml(world))
    sensors = [
        {
            "kind": s.kind,
            "name": s.name,
            "site": s.frame,
            "frame": s.message_frame,
            "topic": s.topic,
            **s.spec.to_data(),
        }
        for s in robot.sensors
    ]
    bridge = {
        "scene": f"mujoco/{robot.name}-scene.xml",
        "joints": [j.name for j in robot.moving_joints],
        "sensors": sensors,
    }
    output.add("config/mujoco.json", encode_json(bridge))
    modules = ("ros_drive", "ros_sensors", "ros_bridge")
    output.add_runtime(
        *DRIVER_FILES, *(f"linkwright_runtime/{module}.py" for module in modules), "run_mujoco_bridge.py"
    )
    return [*NODE_PACKAGES, "rosgraph_msgs", "trajectory_msgs"]
