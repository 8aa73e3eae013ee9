"""Split a part that has legs into what stays on the body and what moves with each leg joint."""

from dataclasses import replace
from typing import NamedTuple

from ..geometry.inertia import Inertia, enclosed_by
from ..model.assembly import Placement
from ..model.errors import InputError
from ..model.findings import at
from ..model.leg_specs import LegJoint, legs_of, segment_name, segment_names
from ..model.part import Body, Part
from .mass import DEFAULT_DENSITY, hull_around, mass_properties, weighed_bodies, weighs_by_hull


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

    bodies = _bodies_with_masses(part)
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
    is_shared_out = any(body.mass is not None and not body.added for body in bodies)
    fixed_part = replace(part, bodies=fixed_bodies, mass=None if is_shared_out else part.mass)
    return SplitPart(replace(placement, part=fixed_part), legs)


def _without_collision(body: Body) -> Body:
    return replace(body, role="visual") if body.role == "both" else body


def piece_inertia(piece: Placement) -> Inertia | None:
    """That of a segment, or of what is fixed. A body that got no share of the part's mass weighs nothing."""
    bodies = tuple(body for body in piece.part.bodies if body.added or body.mass is not None)
    return mass_properties(replace(piece, part=replace(piece.part, bodies=bodies))).inertia


def _bodies_with_masses(part: Part) -> list[Body]:
    """The bodies, each of which states its share of the part's mass. An added one stays as it is."""
    own = replace(part, bodies=tuple(body for body in part.bodies if not body.added))
    masses = _masses_alone(own)
    if part.mass is not None and masses:
        # The bodies that state no mass share what the others leave of the total.
        sharing = [body for body in masses if body.mass is None] or list(masses)
        left = part.mass - sum(masses[body] for body in masses if body not in sharing)
        factor = max(left, 1e-9) / sum(masses[body] for body in sharing)
        for body in sharing:
            masses[body] *= factor
    return [body if body.added else replace(body, mass=masses.get(body)) for body in part.bodies]


def _masses_alone(part: Part) -> dict[Body, float]:
    """Of the bodies that give the part its mass, as if it stated no total."""
    masses = {}
    if weighs_by_hull(part):
        for body in part.bodies:
            if body.mass is not None:
                masses[body] = body.mass
            elif part.mass is not None:
                masses[body] = enclosed_by(hull_around([body])).mass * DEFAULT_DENSITY
        return masses
    for body in weighed_bodies(part):
        alone = Placement(part.ref, replace(part, bodies=(body,), mass=None))
        inertia = mass_properties(alone).inertia
        assert inertia is not None, "The body has a closed solid."
        masses[body] = inertia.mass
    return masses
