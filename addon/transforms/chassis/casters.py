"""Find the casters of an imported robot, and glue them on its chassis."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry import pose
from ...geometry.primitives import Sphere
from ...model.assembly import Placement
from ...model.chassis import CASTER_MOUNT
from ...model.errors import InputError
from ...model.part import Body, Connector, Part
from ...model.robot import TOKEN_INERTIA
from .draft import ChassisDraft
from .suspension import lifts, make_suspension
from .wheels import Wheel, centre_of

# Both are in wheel radii.
LARGEST_CASTER = 2.5
LARGEST_GROUND_GAP = 0.15  # below a caster that the user has not named


def named_casters(draft: ChassisDraft, names: Sequence[str], wheels: Sequence[Wheel]) -> list[str]:
    """The links that a user means, by their names or their joints'."""
    tree = draft.tree
    casters = []
    for name in names:
        link = tree.find_link(name)
        if link in casters:
            raise InputError(f"The caster '{link}' is named twice. Name each once.")
        for wheel in wheels:
            if wheel.hub in tree.moving_ancestors(link) or link in tree.moving_ancestors(wheel.hub):
                raise InputError(f"'{name}' is a wheel, or holds one, so it is no caster. Name another link.")
        casters.append(link)
    return casters


def find_casters(draft: ChassisDraft, wheels: Sequence[Wheel]) -> list[str]:
    """The small links that reach the ground. A ball of a larger link that does is made a link, and counts too."""
    tree = draft.tree
    ground_z = math.inf
    for wheel in wheels:
        for link in (wheel.tyre, *wheel.rollers):
            ground_z = min(ground_z, tree.lowest_z(link, tree.bodies(link)))
    wheel_radius = centre_of(wheels)[2] - ground_z
    near_ground_z = ground_z + LARGEST_GROUND_GAP * wheel_radius
    hubs = {wheel.hub for wheel in wheels}

    casters = []
    for link in (tree.root, *tree.links_below_root):
        bodies = tree.bodies(link)
        moving = tree.moving_ancestors(link)
        is_part_of_wheel = not hubs.isdisjoint(moving)
        if is_part_of_wheel or link in draft.suspended_links or tree.lowest_z(link, bodies) > near_ground_z:
            continue
        if link != tree.root and _longest_side(bodies) <= LARGEST_CASTER * wheel_radius:
            # What slides is a bumper or a probe, unless it also rolls, or is fixed to a strut.
            on_slider = bool(moving) and tree.joint_above(moving[0]).kind == "Slider"
            on_strut = on_slider and moving[0] != link and lifts(tree, tree.joint_above(moving[0]))
            if on_strut or not on_slider:
                casters.append(link)
        elif not moving:
            for body in bodies:
                if _is_solid_ball(body) and tree.lowest_z(link, [body]) <= near_ground_z:
                    casters.append(_split_off_ball(draft, link, body))
    return casters


def _longest_side(bodies: Sequence[Body]) -> float:
    """Of the box around the bodies."""
    points = np.concatenate([body.points for body in bodies])
    return np.ptp(points, axis=0).max()


def _is_solid_ball(body: Body) -> bool:
    return isinstance(body.shape, Sphere) and body.role != "visual"


def _split_off_ball(draft: ChassisDraft, link: str, ball: Body) -> str:
    """A caster is often one more collision shape of the chassis. Make it a link without mass, and return its name."""
    owner = draft.placements[link]
    remaining = list(owner.part.bodies)
    remaining.remove(ball)
    if ball.role == "both":
        remaining.append(replace(ball, role="visual"))
    draft.placements[link] = replace(owner, part=replace(owner.part, bodies=tuple(remaining)))

    body = replace(ball, role="collision").transformed(draft.link_pose(link))
    centre = tuple(body.transform[:3, 3].tolist())
    part = Part("caster", bodies=(body,), mass=TOKEN_INERTIA.mass, com=centre, inertia=TOKEN_INERTIA.six, verbatim=True)
    name = draft.unused_name("caster")
    draft.placements[name] = Placement(name, part, owner.where)
    return name


def mount_casters(draft: ChassisDraft, links: Sequence[str]) -> None:
    for number, link in enumerate(links, start=1):
        carrier = _take_off_joints(draft, link)
        position = draft.link_pose(link)[:3, 3]
        frame = pose.frame_along(-pose.Z, position)
        socket = draft.add_mount(carrier, f"{CASTER_MOUNT}_{number}", Connector(frame))
        draft.glue_in_place(link, "Caster", socket, frame)


def _take_off_joints(draft: ChassisDraft, caster: str) -> str:
    """Remove the caster's own joint, and make any swivel above it rigid. Returns the link that it is glued on."""
    tree = draft.tree
    reason = f"'{caster}' is a caster: a ball without friction, glued in place."
    edge = tree.layout.edges.get(caster)
    if edge is not None and edge.joint is not None and edge.joint.name in draft.joints:
        del draft.joints[edge.joint.name]
        draft.omit(edge.joint.name, "the joint", reason)

    carriers = []
    for link in tree.moving_ancestors(caster):
        # An earlier step may have removed this joint, or made it rigid.
        joint = draft.joints.get(tree.joint_above(link).name)
        if joint is None or not joint.motions:
            continue
        is_sprung = joint.kind == "Slider" or bool(joint.properties.spring)
        if link in draft.suspended_links or (is_sprung and lifts(tree, joint)):
            make_suspension(draft, link)
            carriers.append(link)
        else:
            draft.make_rigid(joint, reason)
    return carriers[0] if carriers else tree.root
