"""Servos: motors that turn no wheel. A part that is glued on a servo's shaft turns on a joint that the servo drives."""

from dataclasses import replace

import numpy as np

from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Assembly, Joint, Placement, Side, Socket
from ..model.chassis import CHASSIS_TYPES, SHAFT
from ..model.layout import Layout
from ..model.part import MATE, Connector, Part
from ..model.part_kinds import KINDS
from .glue import MEETS_WITHIN_M, accepted_kinds
from .layout import lay_out

_ROUNDING_M2 = 1e-12
_DECK = "top"  # how the name of a connector on top of a part starts


def is_servo(layout: Layout, name: str) -> bool:
    """Whether a placement is a motor that sits on neither a wheel mount nor a driveline."""
    if layout.assembly.placed[name].kind != "Motor":
        return False
    root = layout.assembly.root
    seat = layout.seats.get(name)
    if seat is None or root.kind not in CHASSIS_TYPES:
        return True
    if seat.connector in CHASSIS_TYPES[root.kind].with_pairs_among([seat.connector]).mounts:
        return seat != layout.wheel_mount(seat.connector)
    return seat.part != root.name or not layout.connector(seat).driveline


def named_motors(assembly: Assembly) -> set[str | None]:
    """The motors that a joint or a steered wheel names as its own."""
    motors = {joint.motor for joint in assembly.joints}
    return motors | {placement.steering_motor for placement in assembly.placements}


def parts_on_servo_shafts(layout: Layout) -> dict[Socket, str]:
    """By shaft. A wheel, a caster or a leg does not count, since it belongs on a mount."""
    parts = {}
    for socket, name in layout.occupants.items():
        if socket.connector != SHAFT or not is_servo(layout, socket.part):
            continue
        kind = layout.assembly.placed[name].kind
        if kind == "Motor" or not KINDS[kind].needs_connector:
            parts[socket] = name
    return parts


def shaft_joints(layout: Layout) -> list[Joint]:
    """A joint for each part on the shaft of a servo that drives nothing else."""
    assembly = layout.assembly
    busy = named_motors(assembly)
    taken_names = {*assembly.placed, *assembly.joint_named}
    joints = []
    for shaft, part in parts_on_servo_shafts(layout).items():
        if shaft.part in busy:
            continue
        name = f"{part}_joint"
        while name in taken_names:
            name += "_2"
        taken_names.add(name)
        placement = assembly.placed[part]
        joint = Joint(
            name,
            "Revolute",
            a=Side(shaft.part, layout.connector(shaft).frame, SHAFT),
            b=Side(part, pose.invert(layout.zero[part]) @ layout.socket_frame(shaft)),
            values=(0.0,),
            limits=(None,),
            where=placement.where,
            group=placement.group,
            motor=shaft.part,
        )
        joints.append(joint)
    return joints


def with_shaft_joints(layout: Layout) -> Layout:
    """The layout with those joints in place of the glue. Nothing moves."""
    joints = shaft_joints(layout)
    if not joints:
        return layout
    assembly = layout.assembly
    placed = dict(assembly.placed)
    for joint in joints:
        placed[joint.b.part] = replace(placed[joint.b.part], glue=None, roll=0.0, grounded=False)
    return lay_out(replace(assembly, placements=tuple(placed.values()), joints=(*assembly.joints, *joints)))


def with_standing_servos(assembly: Assembly) -> Assembly:
    """The design with the motors that would sink into what they are glued on standing on their backs.

    One that a joint names may be mounted through a bracket, as the design says; but never through a deck.
    """
    placements = []
    for placement in assembly.placements:
        if placement.kind == "Motor" and _would_sink(assembly, placement):
            placement = replace(placement, part=standing_on_its_back(placement.part))
        placements.append(placement)
    return replace(assembly, placements=tuple(placements))


def _would_sink(assembly: Assembly, motor: Placement) -> bool:
    glue = motor.glue
    is_named = motor.name in named_motors(assembly)
    if isinstance(glue, Socket):
        if "Motor" in accepted_kinds(assembly.placed[glue.part].part, glue.connector):
            return False
        return not is_named or glue.connector.startswith(_DECK)

    shaft = Socket(motor.name, SHAFT)
    turns_a_part = any(other.glue == shaft and not KINDS[other.kind].rolls for other in assembly.placements)
    if glue is None or is_named or not turns_a_part:
        return False
    layout = lay_out(assembly)
    host = layout.edges[motor.name].parent
    to_glue = pose.invert(pose.frame_along(glue.direction, glue.position)) @ layout.zero[host]
    return is_servo(layout, motor.name) and _has_face_at_origin(assembly.placed[host].part, to_glue)


def _has_face_at_origin(part: Part, placed: Array) -> bool:
    """Whether a triangle of the placed part lies in the xy plane, faces up, and covers the origin."""
    for body in part.bodies:
        corners = pose.apply(placed, body.points)[body.mesh.triangles]
        is_in_plane = (np.abs(corners[:, :, 2]) <= MEETS_WITHIN_M).all(axis=1)
        # Each edge of such a triangle runs anticlockwise round the origin.
        turns = np.cross(corners, np.roll(corners, -1, axis=1))[:, :, 2]
        covers_origin = (turns >= -_ROUNDING_M2).all(axis=1) & (turns.sum(axis=1) > _ROUNDING_M2)
        if (is_in_plane & covers_origin).any():
            return True
    return False


def depth_behind_mate(part: Part) -> float:
    """How far a motor would sink into a surface: it mates by its face, as it does through a wall. 0 for other kinds."""
    if part.kind != "Motor":
        return 0.0
    to_mate = pose.invert(part.mating_frame)
    depth = 0.0
    for body in part.bodies:
        depth = max(depth, -float(pose.apply(to_mate, body.points)[:, 2].min()))
    return round(depth, 9)


def standing_on_its_back(part: Part) -> Part:
    """A motor that mates by its back, for a connector that is no motor mount. One that says how it mates is kept."""
    depth = depth_behind_mate(part)
    if not depth or part.mates_by or MATE in part.connectors:
        return part
    back = Connector(part.mating_frame @ pose.translation(-pose.Z * depth))
    return replace(part, connectors={**part.connectors, MATE: back}, mates_by=MATE)
