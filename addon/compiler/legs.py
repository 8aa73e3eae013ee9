"""Split a part that has legs into what stays on the body and what moves with each leg joint."""

from dataclasses import replace
from typing import NamedTuple

from ..model.assembly import Placement
from ..model.errors import InputError
from ..model.findings import at
from ..model.leg_specs import LegJoint, legs_of, segment_name, segment_names
from ..model.part import Body, Part
from .mass import DEFAULT_DENSITY, mass_properties


class Segment(NamedTuple):
    """What moves with one leg joint, in the frame of the whole part."""

    joint_name: str
    joint: LegJoint
    placement: Placement


class SplitPart(NamedTuple):
    fixed: Placement  # the placement without what moves
    legs: dict[str, list[Segment]]  # each from the body outward


def split_legs(placement: Placement) -> SplitPart:
    part = placement.part
    if part.com or part.inertia:
        message = (
            f"'{placement.name}' has moving legs, so no one centre of mass or inertia fits it. "
            "Remove them, and state the mass of its bodies."
        )
        raise InputError(at(placement.where, message))

    bodies = _bodies_with_masses(placement)
    legs: dict[str, list[Segment]] = {}
    for leg_name, leg in legs_of(part.spec).items():
        legs[leg_name] = []
        last_joint = list(leg.joints)[-1]
        for joint_name, joint in leg.joints.items():
            name = segment_name(leg_name, joint_name)
            moving = [body for body in bodies if body.moves_with == name]
            if joint_name == last_joint:
                # The foot's ball collides in their place. Otherwise both would touch the ground.
                moving = [_without_collision(body) for body in moving]
            segment_part = Part(f"{part.ref}_{joint_name}", bodies=tuple(moving), friction=part.friction)
            piece = Placement(f"{placement.name} {name}", segment_part, collision=placement.collision)
            legs[leg_name].append(Segment(joint_name, joint, piece))

    segments = segment_names(part.spec)
    fixed_bodies = tuple(body for body in bodies if body.moves_with not in segments)
    fixed_part = replace(part, bodies=fixed_bodies, mass=None if bodies else part.mass)
    return SplitPart(replace(placement, part=fixed_part), legs)


def _without_collision(body: Body) -> Body:
    return replace(body, role="visual") if body.role == "both" else body


def _bodies_with_masses(placement: Placement) -> list[Body]:
    """The bodies, each of which states its share of the whole part's mass."""
    part = placement.part
    masses = {}
    for body in part.bodies:
        if body.role != "collision" and body.solids:
            masses[body] = _mass_alone(body, placement)

    counted = [body for body in masses if not body.added]
    if part.mass is not None and counted:
        # The bodies that state no mass share what the others leave of the total.
        sharing = [body for body in counted if body.mass is None] or counted
        left = part.mass - sum(masses[body] for body in counted if body not in sharing)
        factor = max(left, 1e-9) / sum(masses[body] for body in sharing)
        for body in sharing:
            masses[body] *= factor
    return [replace(body, mass=masses.get(body), added=False) for body in part.bodies]


def _mass_alone(body: Body, placement: Placement) -> float:
    density = placement.part.density or DEFAULT_DENSITY
    part = Part(placement.part.ref, bodies=(replace(body, added=False),), density=density)
    if not body.added:
        part = replace(part, wall=placement.part.wall, infill=placement.part.infill)
    inertia = mass_properties(replace(placement, part=part)).inertia
    assert inertia is not None, "The body has a closed solid."
    return inertia.mass
