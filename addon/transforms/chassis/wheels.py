"""Find the wheels that a user names, match them to the mounts of a chassis type, and glue them there."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...compiler.glue import MEETS_WITHIN_M
from ...geometry import pose
from ...geometry.pose import Array
from ...geometry.primitives import Cylinder, Sphere
from ...geometry.rounds.axes import Axis
from ...model.assembly import Joint, Socket
from ...model.chassis import MOUNT_PLACES, PAIRED_MOUNT, SHAFT, ChassisType
from ...model.errors import InputError
from ...model.findings import a_or_an
from ...model.part import Connector, Part
from ...model.part_specs import MECANUM_GRIP_ANGLE, MecanumSpec, WheelSpec
from .draft import ChassisDraft
from .link_tree import LinkTree
from .motors import add_motor, omit_actuation
from .rollers import RADIUS_DECIMALS, find_rollers, free_rollers, rolling_radius
from .steering import make_kingpin
from .suspension import keep_suspension, steers

_ALONG_AN_AXIS = 0.9  # a cosine


@dataclass(frozen=True, eq=False)
class Wheel:
    """A wheel of the robot as it was imported."""

    joint: Joint  # that it turns on
    axle: Axis
    hub: str  # the link on that joint
    tyre: str  # the link that touches the ground: the hub, or one that is fixed to it
    rollers: tuple[str, ...]  # the links that turn on it, if the file has them


def find_wheels(tree: LinkTree, names: Sequence[str], chassis_type: ChassisType) -> list[Wheel]:
    by_hub: dict[str, Wheel] = {}
    for name in names:
        wheel = find_wheel(tree, tree.find_link(name))
        if wheel is None:
            raise InputError(f"'{name}' is no wheel: that is a link with a body, on a turning joint. Name one.")
        by_hub[wheel.hub] = wheel
    if len(by_hub) != len(with_mounts_for(len(by_hub), chassis_type).mounts):
        needed = f"{len(chassis_type.mounts)} wheels"
        if chassis_type.takes_further_pairs:
            needed += ", or more in pairs"
        raise InputError(
            f"{a_or_an(chassis_type.name, capital=True)} base has {needed}, not {len(by_hub)}. Name each once."
        )
    wheels = list(by_hub.values())
    _require_facing_x(wheels)
    return wheels


def with_mounts_for(wheel_count: int, chassis_type: ChassisType) -> ChassisType:
    """The type with as many further pairs as it takes, which are numbered from the front."""
    count = (wheel_count - len(chassis_type.mounts)) // 2
    pairs = ["middle"] if count == 1 else [f"middle_{number + 1}" for number in range(count)]
    return chassis_type.with_pairs_among(PAIRED_MOUNT.format(pair=pair, side="left") for pair in pairs)


def _require_facing_x(wheels: Sequence[Wheel]) -> None:
    """No base has all its axles along X, or all along Z."""
    for index, remedy in ((0, "--forward +y or --forward -y"), (2, "--up +y or --up -y")):
        if all(abs(wheel.axle.direction[index]) > _ALONG_AN_AXIS for wheel in wheels):
            raise InputError(
                f"The wheels' axles lie along {'XYZ'[index]}, but a robot faces +X, with +Z up. Say how the file "
                f"faces, as with {remedy}; in Blender, set Forward and Up when you import it."
            )


def find_wheel(tree: LinkTree, link: str) -> Wheel | None:
    """The wheel that a link is part of."""
    moving = tree.moving_ancestors(link)
    if not moving:
        return None
    hub = moving[0]
    joint = tree.joint_above(hub)
    if joint.kind != "Revolute":
        return None
    axle = tree.axis(joint)
    tyre = _find_tyre(tree, hub, axle)
    rollers = find_rollers(tree, hub)
    if not any(tree.bodies(link) for link in (tyre, *rollers)):
        return None
    return Wheel(joint, axle, hub, tyre, rollers)


def _find_tyre(tree: LinkTree, hub: str, axle: Axis) -> str:
    """Of the links that turn as one with the hub, that which reaches furthest from the axle."""
    radii = {}
    for link in tree.links_below_root:
        moving = tree.moving_ancestors(link)
        if moving and moving[0] == hub:
            radii[link] = _radius_about(axle, tree, link)
    return max(radii, key=lambda link: radii[link])


def _radius_about(axle: Axis, tree: LinkTree, link: str) -> float:
    axle_frame = pose.frame_along(axle.direction, axle.point)
    link_to_axle = pose.invert(axle_frame) @ tree.layout.zero[link]
    radius = 0.0
    for body in tree.bodies(link):
        points = pose.apply(link_to_axle, body.points)
        radius = max(radius, np.hypot(points[:, 0], points[:, 1]).max())
    return round(radius, RADIUS_DECIMALS)  # so that noise does not decide which link is the tyre


def centre_of(wheels: Sequence[Wheel]) -> Array:
    return np.mean([wheel.axle.point for wheel in wheels], axis=0)


def mount_wheels(draft: ChassisDraft, wheels: Sequence[Wheel]) -> None:
    mounts = draft.chassis_type.mounts
    centre = centre_of(wheels)
    if draft.chassis_type.takes_further_pairs:
        wheel_at = _match_along_sides(mounts, wheels)
    elif any(MOUNT_PLACES[mount].side for mount in mounts):
        wheel_at = _match_by_end_and_side(mounts, wheels)
    else:
        wheel_at = _match_by_bearing(mounts, wheels, centre)
    driven = draft.chassis_type.driven
    optional = draft.chassis_type.optional
    if all(_is_driven(draft.tree, wheel_at[mount].joint, wheels) for mount in optional):
        driven += optional
    for mount in mounts:
        _mount_wheel(draft, wheel_at[mount], mount, centre, is_driven=mount in driven)


def _is_driven(tree: LinkTree, joint: Joint, wheels: Sequence[Wheel]) -> bool:
    """Where a file says which wheels it commands, that decides. In another, a driven wheel is one with a rating."""
    if any(tree.is_commanded(wheel.joint) for wheel in wheels):
        return tree.is_commanded(joint)
    stated = joint.properties
    return not stated.passive and bool(stated.effort or stated.velocity)


def _match_along_sides(mounts: Sequence[str], wheels: Sequence[Wheel]) -> dict[str, Wheel]:
    """The wheel for each mount, where left and right take turns: the front pair, the rear one, and those between."""
    left_to_right = sorted(wheels, key=lambda wheel: -wheel.axle.point[1])
    half = len(wheels) // 2
    wheel_at: dict[str, Wheel] = {}
    for side_mounts, side_wheels in ((mounts[0::2], left_to_right[:half]), (mounts[1::2], left_to_right[half:])):
        front, rear, *between = side_mounts
        front_to_rear = sorted(side_wheels, key=lambda wheel: -wheel.axle.point[0])
        wheel_at.update(zip((front, *between, rear), front_to_rear, strict=True))
    return wheel_at


def _match_by_end_and_side(mounts: Sequence[str], wheels: Sequence[Wheel]) -> dict[str, Wheel]:
    """The wheel for each mount. The robot's x points forward."""
    front_mounts = [mount for mount in mounts if MOUNT_PLACES[mount].end == "front"]
    other_mounts = [mount for mount in mounts if mount not in front_mounts]
    front_to_rear = sorted(wheels, key=lambda wheel: -wheel.axle.point[0])
    front_wheels = front_to_rear[: len(front_mounts)]
    other_wheels = front_to_rear[len(front_mounts) :]
    return _match_by_side(front_mounts, front_wheels) | _match_by_side(other_mounts, other_wheels)


def _match_by_side(mounts: Sequence[str], wheels: Sequence[Wheel]) -> dict[str, Wheel]:
    """The wheel for each mount at one end. The robot's y points left."""
    left_to_right = sorted(wheels, key=lambda wheel: -wheel.axle.point[1])
    wheel_at = {}
    for mount in mounts:
        if MOUNT_PLACES[mount].side == "right":
            wheel_at[mount] = left_to_right[-1]
        else:
            wheel_at[mount] = left_to_right[0]
    return wheel_at


def _match_by_bearing(mounts: Sequence[str], wheels: Sequence[Wheel], centre: Array) -> dict[str, Wheel]:
    """The wheel for each mount, where the mounts go round anticlockwise from straight ahead."""

    def bearing(wheel: Wheel) -> float:
        x, y, _ = wheel.axle.point - centre
        return math.atan2(y, x) % math.tau

    return dict(zip(mounts, sorted(wheels, key=bearing), strict=True))


def _mount_wheel(draft: ChassisDraft, wheel: Wheel, mount: str, centre: Array, is_driven: bool) -> None:
    """Replace a wheel's joint by a mount, with a kingpin if it steers and a motor if it drives."""
    tree = draft.tree
    chassis_type = draft.chassis_type
    moving_above = tree.moving_ancestors(wheel.hub)[1:]  # a steering knuckle, a suspension arm and the like

    position = wheel.axle.point
    steering = None
    servo = None
    if mount in chassis_type.steered:
        knuckles = [link for link in moving_above if steers(tree, tree.joint_above(link))]
        if not knuckles:
            raise InputError(f"'{wheel.hub}' is at the front, but no joint steers it. Choose another chassis type.")
        position, steering, servo = make_kingpin(draft, knuckles[0], wheel.axle)
    carrier = keep_suspension(draft, moving_above, wheel.tyre)

    frame = pose.frame_along(_pointing_outward(wheel.axle.direction, position - centre), position)
    socket = draft.add_mount(carrier, mount, Connector(frame, steering=steering))
    if is_driven:
        motor = add_motor(draft, wheel.joint, f"{wheel.hub}_motor", glue=socket)
        if motor is not None:
            socket = Socket(motor, SHAFT)

    del draft.joints[wheel.joint.name]
    draft.glue_in_place(wheel.tyre, chassis_type.wheel_kind, socket, frame)
    tyre = draft.placements[wheel.tyre]
    radius = _collision_radius(tyre.part)
    if wheel.rollers:
        radius = rolling_radius(tree, wheel.axle, (wheel.tyre, *wheel.rollers))
        free_rollers(draft, wheel.tyre, wheel.rollers)
    part = replace(tyre.part, spec=_wheel_spec(tyre.part, mount, radius))
    draft.placements[wheel.tyre] = replace(tyre, part=part, joint_name=wheel.joint.name, steering_motor=servo)
    _report_lost_joint(draft, wheel)


def _pointing_outward(direction: Array, from_centre: Array) -> Array:
    """An axle's direction, reversed if need be to point away from the centre; on the centre line, to the left."""
    outwardness = from_centre @ direction
    if abs(outwardness) <= MEETS_WITHIN_M:
        outwardness = direction[1]
    return direction * math.copysign(1, outwardness)


def _wheel_spec(part: Part, mount: str, radius: float | None) -> WheelSpec:
    if part.kind == "Mecanum":
        return MecanumSpec(radius_m=radius, grip_angle_rad=MOUNT_PLACES[mount].mecanum_hand * MECANUM_GRIP_ANGLE)
    return WheelSpec(radius_m=radius)


def _collision_radius(part: Part) -> float | None:
    """That of a wheel's one round collision shape, which is what the robot has rolled on so far."""
    radii = []
    for body in part.bodies:
        if body.role != "visual" and isinstance(body.shape, Cylinder | Sphere):
            radii.append(body.shape.radius)
    if len(radii) == 1:
        return radii[0]
    return None


def _report_lost_joint(draft: ChassisDraft, wheel: Wheel) -> None:
    reason = "A wheel's frame is parallel to the chassis, a positive speed rolls it forward, and it turns freely."
    draft.omit(wheel.joint.name, "its frame, sign, damping, friction and range", reason)
    omit_actuation(draft, wheel.joint, "velocity")
