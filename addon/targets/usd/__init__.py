"""The `usd` target: the robot as a layered OpenUSD asset, a scene around it, and the kinematics of a mobile base."""

from ...files.markup import encode_json
from ...files.meshes.writing import MeshWriter
from ...files.output import FileNames, Output
from ...model.features import Claims
from ...model.options import Options
from ...model.part_kinds import SENSOR_KINDS
from ...model.robot import Robot, Surface
from ...model.wheeled_base import WheeledBase
from ...model.world import World
from ..common.inertias import report_mended_inertias
from ..common.reasons import NO_PASSTHROUGH, NO_WALKING
from ..common.treads import simulated_kinematics
from .articulation import ArticulationWriter
from .cameras import CAMERA_KINDS
from .geometries import Geometries
from .scene import scene_around
from .usda import Layer, Literal

CLAIMS = Claims(
    features=(
        *("effort", "velocity", "damping", "friction", "armature", "mimic", "loop", "current joint values"),
        *("control", "kp", "kv", "spring", "actuator gains", "no_contact", "surface friction"),
        *("max_speed", "max_accel", "max_turn_rate", "rollers", "belt scrub"),
        *CAMERA_KINDS,
    ),
    reasons={
        **dict.fromkeys(SENSOR_KINDS, "Plain USD has no such sensor. Its frame is there, to put the simulator's on."),
        "skidding": "Friction is alike in every direction there. To turn, the drive script needs the true twist.",
        "track_multiplier": "It describes the real floor. The drive script has one for the simulated floor.",
        "belt torque": "The belt is a row of wheels, each with half of the torque, since two bear on level ground.",
        "belt hub": "The belt is a row of wheels, which the drive script turns together.",
        **NO_WALKING,
        **NO_PASSTHROUGH,
    },
    has_ball_joints=True,
    has_shape_friction=True,
    always_has_textures=True,
)


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    output = Output()
    meshes = MeshWriter(output, names.asset_stem)
    geometries = Geometries(f"{names.asset_stem}-geometries.usda")
    articulation = ArticulationWriter(robot, output, geometries, meshes)
    articulation.write()
    world_geometries = Geometries(f"{names.asset_stem}-world-geometries.usda")
    scene = scene_around(robot, world, names.description, output, world_geometries, meshes)

    for each in filter(None, (geometries, world_geometries)):
        output.add_asset(each.file, each.encode)
    entry = _entry_layer(articulation.name)
    for name, layer in articulation.layers._asdict().items():
        entry.sublayers.append(f"{names.asset_stem}-{name}.usda")
        output.add_asset(entry.sublayers[-1], layer.encode)
    if robot.wheeled_base:
        output.add_runtime("usd_drive.py")
        output.add(f"{names.stem}-drive.json", encode_json(_drive_data(robot.wheeled_base, articulation.road_wheels)))
    output.add(names.description, entry.encode)
    output.add(f"{names.stem}-scene.usda", scene.encode)
    _report_omissions(robot, options, output)
    return output


def _entry_layer(name: str) -> Layer:
    layer = Layer(name)
    prim = layer.prim(f"/{name}", "Xform")
    prim.describe("assetInfo", Literal(f'{{ string identifier = "{name}"; string version = "1.0.0" }}'))
    prim.describe("kind", "component")
    return layer


def _drive_data(base: WheeledBase, road_wheels: dict[str, list[str]]) -> dict[str, object]:
    """What the runtime's usd_drive.py reads."""
    kinematics = simulated_kinematics(base)
    return {"base": kinematics.to_data(), "centre": base.centre.round(9).tolist(), "road_wheels": road_wheels}


def _report_omissions(robot: Robot, options: Options, output: Output) -> None:
    report_mended_inertias(robot, output)
    has_meshes = any(isinstance(shape.geometry, Surface) for link in robot.links for shape in link.collisions)
    if options.collision == "mesh" and has_meshes:
        output.omit(
            robot.name, "hollows in collision meshes", "A link's mesh collides as its hull. 'convex' keeps them."
        )
    if any(each.rating.velocity and each.motor_damping is None for each in robot.actuators):
        reason = "They are written, but its MuJoCo solver does not enforce them. PhysX does."
        output.omit(robot.name, "velocity limits, in Newton", reason)
    if options.mesh_prefix:
        output.omit(robot.name, "the mesh prefix", "USD finds its files beside the layer that names them.")
