"""The `urdf` target."""

from ...files.markup import Element, encode_xml
from ...files.meshes.writing import MeshWriter
from ...files.output import FileNames, Output
from ...files.urdf_interfaces import commanded_controls
from ...model.features import Claims
from ...model.options import Options
from ...model.part_kinds import SENSOR_KINDS
from ...model.robot import Robot
from ...model.world import World
from ..common.extras import merge_xml
from ..common.reasons import BELTS_AS_BOXES, NO_WALKING
from .passthrough import add_passthrough
from .sensors import ONLY_FRAMES, add_imported_sensors
from .srdf import add_srdf
from .writer import UrdfWriter

# What UrdfWriter and the SRDF write. The ROS targets hold the same two files.
DESCRIPTION_FEATURES = ("effort", "velocity", "damping", "friction", "mimic", "no_contact", "extra urdf")
DESCRIPTION_REASONS = {
    "armature": "URDF has no such figure.",
    "spring": "URDF has no springs. MJCF and SDF keep it.",
    "loop": "URDF holds trees only. MJCF and SDF keep it.",
    "rollers": "Plain URDF cannot state a wheel that grips one way only.",
    "skidding": "Plain URDF states no friction.",
    **dict.fromkeys(SENSOR_KINDS, ONLY_FRAMES),
    **BELTS_AS_BOXES,
}

CLAIMS = Claims(
    features=(*DESCRIPTION_FEATURES, "passthrough XML", "control", *SENSOR_KINDS),
    reasons={
        **DESCRIPTION_REASONS,
        **NO_WALKING,
        **dict.fromkeys(("actuator gains", "kp", "kv"), "URDF has no actuators. MJCF keeps them."),
        "current joint values": "URDF stores none. The report lists them.",
    },
)


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    output = Output()
    meshes = MeshWriter(output, names.asset_stem)
    urdf = UrdfWriter(robot, output, meshes, options.mesh_prefix or "", options.mesh_format).describe()
    add_passthrough(urdf, robot, output)
    add_imported_sensors(urdf, robot, output)
    add_srdf(robot, output, f"{names.stem}.srdf")
    merge_xml(urdf, robot.extras.get("urdf"), output)
    _report_controls(urdf, robot, output)
    output.add(names.description, encode_xml(urdf))
    return output


def _report_controls(urdf: Element, robot: Robot, output: Output) -> None:
    """Only the elements that came with an import, or from the user's own file, say how a joint is commanded."""
    written = commanded_controls(list(urdf))
    for joint in robot.moving_joints:
        if joint.role != "free" or joint.name not in robot.actuator:
            continue
        control = joint.properties.control
        if joint.name not in written and control != "position":
            output.omit(joint.name, "control", "Plain URDF has no actuators. A ROS package and MJCF keep it.")
        elif written.get(joint.name, control) != control:
            reason = f"The <ros2_control> or <transmission> that is carried along still says {written[joint.name]}."
            output.omit(joint.name, "control", reason)
