"""The `urdf` target."""

from ...files import drake_tags
from ...files.markup import encode_xml
from ...files.meshes.writing import MeshWriter
from ...files.output import FileNames, Output
from ...model.features import Claims
from ...model.options import Options
from ...model.part_kinds import SENSOR_KINDS
from ...model.robot import Robot
from ...model.world import World
from ..common.extras import merge_xml
from ..common.reasons import BELTS_AS_BOXES, NO_WALKING
from .drake import add_drake_hints
from .passthrough import add_passthrough
from .sensors import ONLY_FRAMES, add_imported_sensors
from .srdf import add_srdf
from .transmissions import add_transmissions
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
        **dict.fromkeys(("actuator gains", "kp", "kv"), "URDF has no gains. MJCF keeps them."),
        "current joint values": "URDF stores none. The report lists them.",
    },
    needs_gains=False,
)


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    output = Output()
    meshes = MeshWriter(output, names.asset_stem)
    writer = UrdfWriter(robot, output, meshes, options.mesh_prefix or "", options)
    if options.collision_format == "obj":  # which is what Drake asks for
        urdf = writer.describe(drake_tags.NAMESPACES)
        add_drake_hints(urdf, robot)
    else:
        urdf = writer.describe()
    add_passthrough(urdf, robot, output)
    add_imported_sensors(urdf, robot, output)
    add_srdf(robot, output, f"{names.stem}.srdf")
    merge_xml(urdf, robot.extras.get("urdf"), output)
    add_transmissions(urdf, robot, output)
    output.add(names.description, encode_xml(urdf))
    return output
