"""Find the casters of an imported robot, and glue them on its chassis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry import pose
from ...geometry.primitives import Sphere
from ...model.assembly import Placement
from ...model.chassis import CASTER_MOUNT
from ...model.part import Body, Connector, Part
from ...model.robot import TOKEN_INERTIA
from .draft import ChassisDraft
from .wheels import Wheel, centre_of

# Both are in wheel radii.
LARGEST_CASTER = 2.5
LARGEST_GROUND_GAP = 0.15  # below a caster that the user has not named


def find_casters(draft: ChassisDraft, wheels: Sequence[Wheel]) -> list[str]:
    """The small links that reach the ground. A ball of a larger link that does is made a link, and counts too."""
    tree = draft.tree
    ground_z = min(tree.lowest_z(wheel.tyre, tree.bodies(wheel.tyre)) for wheel in wheels)
    wheel_radius = centre_of(wheels)[2] - ground_z
    near_ground_z = ground_z + LARGEST_GROUND_GAP * wheel_radius
    hubs = {wheel.hub for wheel in wheels}

    casters = []
    for link in (tree.root, *tree.links_below_root):
        bodies = tree.bodies(link)
        moving = tree.moving_ancestors(link)
        is_part_of_wheel = not hubs.isdisjoint(moving)
        if is_part_of_wheel or tree.lowest_z(link, bodies) > near_ground_z:
            continue
        if link != tree.root and _longest_side(bodies) <= LARGEST_CASTER * wheel_radius:
            # What slides is a bumper or a probe, unless it also rolls.
            on_slider = bool(moving) and tree.joint_above(moving[0]).kind == "Slider"
            if not on_slider:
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
        _take_off_joints(draft, link)
        position = draft.link_pose(link)[:3, 3]
        frame = pose.frame_along(-pose.Z, position)
        socket = draft.add_mount(f"{CASTER_MOUNT}_{number}", Connector(frame))
        draft.glue_in_place(link, "Caster", socket, frame)


def _take_off_joints(draft: ChassisDraft, caster: str) -> None:
    """Remove the caster's own joint, and make any swivel above it rigid."""
    tree = draft.tree
    reason = f"'{caster}' is a caster: a ball without friction, glued on the chassis."
    edge = tree.layout.edges.get(caster)
    if edge is not None and edge.joint is not None and edge.joint.name in draft.joints:
        del draft.joints[edge.joint.name]
        draft.omit(edge.joint.name, "the joint", reason)

    for link in tree.moving_ancestors(caster):
        # An earlier step may have removed this joint, or made it rigid.
        joint = draft.joints.get(tree.joint_above(link).name)
        if joint is not None and joint.kind not in ("Rigid", "Slider"):
            draft.make_rigid(joint, reason)
