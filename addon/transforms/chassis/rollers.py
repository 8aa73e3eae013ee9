"""The rollers of an omni or mecanum wheel that a file models one by one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...geometry import pose
from ...geometry.primitives import Sphere
from ...geometry.rounds.axes import Axis
from .draft import ChassisDraft
from .link_tree import LinkTree

RADIUS_DECIMALS = 4  # in metres, since files round the places of rollers and tyres


def find_rollers(tree: LinkTree, hub: str) -> tuple[str, ...]:
    """The links that turn on a wheel, with those that are fixed to them."""
    rollers = []
    for link in tree.links_below_root:
        moving = tree.moving_ancestors(link)
        if hub in moving[1:] and tree.joint_above(moving[0]).kind in ("Revolute", "Ball"):
            rollers.append(link)
    return tuple(rollers)


def rolling_radius(tree: LinkTree, axle: Axis, links: Sequence[str]) -> float:
    """How far some links reach from an axle. Their collision shapes decide, where they have any."""
    to_axle = pose.invert(pose.frame_along(axle.direction, axle.point))
    radius = 0.0
    for link in links:
        colliding = [body for body in tree.bodies(link) if body.role != "visual"]
        for body in colliding or tree.bodies(link):
            placed = body.transformed(to_axle @ tree.layout.zero[link])
            if isinstance(placed.shape, Sphere):
                reach = np.hypot(*placed.transform[:2, 3]) + placed.shape.radius
            else:
                reach = np.hypot(placed.points[:, 0], placed.points[:, 1]).max()
            radius = max(radius, float(reach))
    return round(radius, RADIUS_DECIMALS)


def free_rollers(draft: ChassisDraft, wheel: str, rollers: Sequence[str]) -> None:
    """They turn freely, and stay out of the way of the contact that each target gives the wheel."""
    for link in rollers:
        placement = draft.placements[link]
        drawn = [replace(body, role="visual") for body in placement.part.bodies if body.role != "collision"]
        if any(body.role != "visual" for body in placement.part.bodies):
            draft.placements[link] = replace(placement, part=replace(placement.part, bodies=tuple(drawn)))
        joint = draft.tree.layout.edges[link].joint
        if joint is not None and joint.motions:
            draft.joints[joint.name] = replace(joint, properties=replace(joint.properties, passive=True))
    reason = "They turn freely, and give the wheel its radius. Each simulator gets the contact that suits it."
    draft.omit(wheel, "its rollers' collision shapes and actuators", reason)
