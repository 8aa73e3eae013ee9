"""Servos: motors that turn no wheel. A part that is glued on a servo's shaft turns on a joint that the servo drives."""

from dataclasses import replace

from ..geometry import pose
from ..model.assembly import Assembly, Joint, Side, Socket
from ..model.chassis import CHASSIS_TYPES, SHAFT
from ..model.layout import Layout
from ..model.part import MATE, Connector, Part
from ..model.part_kinds import KINDS
from .glue import accepted_kinds
from .layout import lay_out

_DECK = "top"  # how the name of a connector on top of a part starts


def is_servo(layout: Layout, name: str) -> bool:
    """Whether a placement is a motor that sits on neither a wheel mount nor a driveline."""
    if layout.assembly.placed[name].kind != "Motor":
        return False
    root = layout.assembly.root
    seat = layout.seats.get(name)
    if seat is None or seat.part != root.name or root.kind not in CHASSIS_TYPES:
        return True
    return seat.connector not in CHASSIS_TYPES[root.kind].mounts and not layout.connector(seat).driveline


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
    named = named_motors(assembly)
    placements = []
    for placement in assembly.placements:
        socket = placement.glue
        if placement.kind == "Motor" and isinstance(socket, Socket):
            is_mount = "Motor" in accepted_kinds(assembly.placed[socket.part].part, socket.connector)
            may_be_through_bracket = placement.name in named and not socket.connector.startswith(_DECK)
            if not is_mount and not may_be_through_bracket:
                placement = replace(placement, part=standing_on_its_back(placement.part))
        placements.append(placement)
    return replace(assembly, placements=tuple(placements))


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
