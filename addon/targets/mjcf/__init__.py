"""The `mjcf` target: the robot's own file, a scene around it, and the driver of a mobile base."""

from ...files.markup import encode_xml
from ...files.meshes.writing import MeshWriter
from ...files.output import FileNames, Output
from ...model.features import Claims
from ...model.options import Options
from ...model.robot import Robot
from ...model.world import World
from ..common.reasons import NO_PASSTHROUGH
from .model import MjcfWriter
from .scene import scene_around
from .sensors import SENSOR_WRITERS
from .world_bodies import WorldBodyWriter

DRIVER_FILES = (
    "linkwright_runtime/legs.py",
    "linkwright_runtime/onnx_policy.py",
    "linkwright_runtime/mujoco_legs.py",
    "linkwright_runtime/mujoco_wheels.py",
    "linkwright_runtime/mujoco_driver.py",
)

CLAIMS = Claims(
    features=(
        *("effort", "velocity", "damping", "friction", "armature", "mimic", "loop", "current joint values"),
        *("control", "kp", "kv", "spring", "actuator gains", "no_contact", "surface friction", "extra mjcf"),
        "passthrough MJCF",
        *("max_speed", "max_accel", "max_turn_rate", "walking", "rollers", "skidding"),
        *("belt scrub", "belt torque", "belt hub"),
        *SENSOR_WRITERS,
    ),
    reasons={
        "Lidar": "MJCF has none. Its frame is a site, from which a program can cast the rays.",
        "track_multiplier": "It describes the real floor. The driver has one for MuJoCo's.",
        **NO_PASSTHROUGH,
    },
    has_ball_joints=True,
    has_shape_friction=True,
    has_track_hubs=True,
    always_has_textures=True,
)


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    output = Output()
    policy_file = f"{names.asset_stem}-policy.onnx"
    meshes = MeshWriter(output, names.asset_stem)
    model = MjcfWriter(robot, world, output, meshes, options).describe(policy_file)
    if robot.base:
        output.add_runtime(*DRIVER_FILES, "mujoco_drive.py")
    if robot.legged_base and robot.legged_base.policy_network:
        output.add_asset(policy_file, robot.legged_base.policy_network)
    output.add(names.description, encode_xml(model))
    scene = WorldBodyWriter(scene_around(robot, world, names.description), output, meshes, options)
    scene.add(world, robot)
    output.add(f"{names.stem}-scene.xml", scene.encoded_scene)
    return output
