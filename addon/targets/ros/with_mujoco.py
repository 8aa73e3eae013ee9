"""The `ros-mujoco-nav2` target: a package that runs the robot in MuJoCo, through our bridge, under Nav2."""

from dataclasses import replace

from ...files.markup import Element, add, encode_json, encode_xml
from ...files.output import FileNames, Output
from ...geometry import pose
from ...model.features import Claims
from ...model.options import Options
from ...model.robot import Robot, Sensor
from ...model.sensor_specs import GpsSpec, LidarSpec
from ...model.world import WALL_COLOR, World
from ..mjcf import DRIVER_FILES
from ..mjcf.model import MjcfWriter
from ..mjcf.scene import scene_around
from ..mjcf.world_bodies import WorldBodyWriter
from .bridged_trajectories import trajectory_settings
from .builder import DRIVE_NODE_FILES, PACKAGE_FEATURES, PACKAGE_REASONS, PackageBuilder
from .controllers import forwarded_joints
from .package import NODE_PACKAGES

# Each has a class in the runtime's ros_sensors.py.
BRIDGED_SENSORS = ("Lidar", "Imu", "Camera", "Depth_camera", "Gps", "Force_torque", "Contact")
BRIDGE_FILES = (
    "linkwright_runtime/mujoco_lidar.py",
    *DRIVE_NODE_FILES,
    "linkwright_runtime/ros_sensors.py",
    "linkwright_runtime/trajectory.py",
    "linkwright_runtime/ros_trajectory.py",
    "linkwright_runtime/ros_bridge.py",
    "run_mujoco_bridge.py",
)

# It has no ball joints, so that each joint of the URDF has its state in the simulator.
CLAIMS = Claims(
    features=(
        *PACKAGE_FEATURES,
        *("kp", "kv", "spring"),
        *("track_multiplier", "rollers", "skidding", "actuator gains", "surface friction", "extra mjcf", "extra nav2"),
        *BRIDGED_SENSORS,
    ),
    reasons=PACKAGE_REASONS,
    has_track_hubs=True,
    needs_limits=True,
    refuses_legs=True,
)


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    package = PackageBuilder(robot, names.stem, options, options.hardware_plugin)
    package.dependencies += [*NODE_PACKAGES, "control_msgs", "rosgraph_msgs", "trajectory_msgs"]
    output = package.output

    # The bridge commands each joint by an actuator of its name, in radians, as the URDF beside it promises.
    simulated = replace(robot, passthrough_mjcf=None)
    world = replace(world, start=world.home)  # an imported keyframe is left out with the rest
    options = replace(options, mesh_prefix="../meshes/")
    model = MjcfWriter(simulated, world, output, package.meshes, options).describe()
    scene = WorldBodyWriter(_scene_with_room(robot, world), output, package.meshes, options)
    scene.add(world, robot)
    scene_path = f"mujoco/{robot.name}-scene.xml"
    output.add(f"mujoco/{robot.name}.xml", encode_xml(model))
    output.add(scene_path, scene.encoded_scene)

    bridged = [sensor for sensor in robot.sensors if sensor.kind in BRIDGED_SENSORS]
    bridge = {
        "scene": scene_path,
        "joints": [joint.name for joint in robot.ordered_moving_joints],
        "forwarded": forwarded_joints(robot),
        "trajectories": trajectory_settings(robot, package.controller_parameters, output),
        "sensors": [_sensor_settings(sensor, world) for sensor in bridged],
    }
    output.add("config/mujoco.json", encode_json(bridge))
    output.add_runtime(*DRIVER_FILES, *BRIDGE_FILES)
    package.add_nav2(world)
    return package.finish("mujoco")


def _scene_with_room(robot: Robot, world: World) -> Element:
    scene = scene_around(robot, world, f"{robot.name}.xml")
    for block in world.room.blocks:
        box = {"type": "box", "pos": block.centre + world.room.middle, "size": block.size / 2}
        add(scene.find("worldbody"), "geom", name=block.name, **box, rgba=WALL_COLOR)
    return scene


def _sensor_settings(sensor: Sensor, world: World) -> dict[str, object]:
    spec = sensor.spec
    settings = replace(spec, topic=None, frame=None, gazebo_xml=None).to_data()
    settings.update(sensor.side_topics)
    if isinstance(spec, LidarSpec):
        settings["bearings"] = spec.bearings
        settings["elevations"] = spec.elevations
    if isinstance(spec, GpsSpec):
        settings["datum_m"] = (world.room.middle + world.floor_height * pose.Z).tolist()
    return {
        "kind": sensor.kind,
        "name": sensor.name,
        "link": sensor.link,
        "site": sensor.frame,
        "frame": sensor.message_frame,
        "topic": sensor.topic,
        **settings,
    }
