"""Make the motors that keep the ratings of the joints that a chassis replaces."""

from ...geometry import pose
from ...model.actuator import Control
from ...model.assembly import Joint, Placement, Socket
from ...model.chassis import SHAFT
from ...model.part import Connector, Part
from ...model.part_specs import MotorSpec
from .draft import ChassisDraft


def add_motor(draft: ChassisDraft, joint: Joint, wanted_name: str, glue: Socket | None = None) -> str | None:
    """Add a motor without mass or shape, and return its name. A joint with no rating and no command gets none."""
    properties = joint.properties
    if not (properties.effort or properties.velocity or draft.tree.is_commanded(joint)):
        return None
    spec = MotorSpec(
        stall_torque_nm=properties.effort or None,
        no_load_speed_rad_s=properties.velocity or None,
        armature_kg_m2=properties.armature or None,
    )
    name = draft.unused_name(wanted_name)
    part = Part(name, "Motor", connectors={SHAFT: Connector(pose.frame_along(pose.Y))}, spec=spec)
    draft.placements[name] = Placement(name, part, joint.where, glue=glue)
    return name


def omit_actuation(draft: ChassisDraft, joint: Joint, control: Control) -> None:
    """Report what a joint states that the chassis's own joint, which is under `control`, does not keep."""
    stated = joint.properties
    lost = [name for name in ("kp", "kv", "spring") if getattr(stated, name)]
    if stated.control not in ("position", control):
        lost.insert(0, "control")
    for name in lost:
        draft.omit(joint.name, name, f"The chassis commands its {control}, with gains that are worked out.")
