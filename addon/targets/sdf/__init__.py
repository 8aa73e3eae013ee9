"""The `sdf` target: a model that Gazebo drives with its own systems, without ROS."""

from copy import deepcopy
from dataclasses import replace

from ...files.markup import Element, encode_xml
from ...files.output import FileNames, Output
from ...model.features import Claims
from ...model.names import NamePool
from ...model.options import Options
from ...model.robot import WORLD, Robot
from ...model.world import World
from ..common.gazebo_sensors import SENSOR_WRITERS
from ..common.gazebo_world import world_file
from ..common.inertias import report_mended_inertias
from ..common.reasons import BELTS_AS_BOXES, NO_PASSTHROUGH, NO_WALKING
from ..common.sdf_links import add_pose
from .model import SdfWriter

CLAIMS = Claims(
    features=(
        *("effort", "velocity", "damping", "friction", "mimic", "loop", "control", "kp", "kv", "spring"),
        *("max_speed", "max_accel", "max_turn_rate", "rollers", "skidding", "surface friction"),
        "no_contact",  # the links of an SDF model do not collide with each other
        *SENSOR_WRITERS,
    ),
    reasons={
        "armature": "SDF has no such figure.",
        "actuator gains": "Gazebo's systems command each joint's speed, so they need none that is not stated.",
        "current joint values": "SDF stores none, so the joints start at zero and move there.",
        "track_multiplier": "It describes the real floor; Gazebo's needs none.",
        **BELTS_AS_BOXES,
        **NO_WALKING,
        **NO_PASSTHROUGH,
    },
    has_ball_joints=True,
    has_shape_friction=True,
    ignores_mimics=True,
)


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    output = Output()
    report_mended_inertias(robot, output)
    writer = SdfWriter(robot, output, names, options)
    sdf = writer.describe()
    _rename_clashing_links(sdf, robot, output)
    if robot.name == WORLD:
        sdf.find("model").set("name", f"{WORLD}_robot")
        output.omit(robot.name, "its name", f"In SDF a model is not named world, so this one is '{WORLD}_robot'.")
    output.add(names.description, encode_xml(sdf))
    if world.bodies:
        bare = replace(world, room=replace(world.room, blocks=()))  # walls are only for Nav2
        model = deepcopy(sdf.find("model"))  # Gazebo does not look beside a world for a file that it includes
        if not robot.base:  # a base's model has its pose already
            add_pose(model, world.home)
        around = world_file(bare, world.home, model.get("name"), writer.filler, writer.sensor_systems, output)
        around.find("world").append(model)
        output.add(f"{names.stem}-world.sdf", encode_xml(around))
    return output


def _rename_clashing_links(sdf: Element, robot: Robot, output: Output) -> None:
    """An imported link may be named world, or as a joint is. SDF allows neither."""
    taken = {WORLD} | {joint.name for joint in robot.joints}
    clashing = [link for link in robot.link if link in taken]
    if not clashing:
        return
    pool = NamePool([*taken, *robot.link])
    new_names = {link: pool.take(f"{link}_link") for link in clashing}

    real_world = None if robot.floating else sdf.find("model/joint/parent")
    for element in sdf.iter("link", "pose", "parent", "child", "wheel"):
        for attribute in ("name", "relative_to", "link_name"):
            if element.get(attribute) in new_names:
                element.set(attribute, new_names[element.get(attribute)])
        if element.text in new_names and element is not real_world:
            element.text = new_names[element.text]
    for old, new in new_names.items():
        output.omit(old, "its name", f"In SDF a link is not named world, or as a joint is, so this one is '{new}'.")
