"""Split a part that has legs into what stays on the body and what each leg joint carries."""

from dataclasses import dataclass, replace

from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Motion, Placement
from ..model.errors import InputError
from ..model.findings import at
from ..model.leg_specs import LegJoint, legs_of, segment_name
from ..model.part import Body, Part
from ..model.robot import LinkJoint
from .mass import DEFAULT_DENSITY, mass_properties

SATURATES_AT_RAD = 0.1  # a servo that states no stiffness gives all its torque this far from its target


@dataclass(frozen=True, eq=False)
class Segment:
    """What one leg joint carries, in the frame of the whole part."""

    joint: str
    figures: LegJoint
    placement: Placement

    def link_joint(self, name: str, parent: str, child: str, part_in_parent: Array) -> LinkJoint:
        """The joint, whose child is parallel to the part when it stands."""
        motion, servo = Motion(False, pose.unit(self.figures.axis)), self.figures.servo
        stand, torque = self.figures.standing_angle, servo.stall_torque_nm
        origin = part_in_parent @ pose.translation(self.figures.pos) @ motion.pose(-stand)
        return LinkJoint(
            name, parent, child, origin, motion, "leg", driven=True, value=stand,
            limits=self.figures.range_rad, effort=torque, velocity=servo.no_load_speed_rad_s,
            has_motor=True, damping=servo.damping_nm_s_rad, armature=servo.armature_kg_m2,
            stiffness=servo.stiffness_nm_rad or torque / SATURATES_AT_RAD,
        )  # fmt: skip


def split_legs(placement: Placement) -> tuple[Placement, dict[str, list[Segment]]]:
    """The placement without what moves, and each leg's segments from the body outward."""
    part, legs = placement.part, legs_of(placement.part.spec)
    if not legs:
        return placement, {}
    if part.com or part.inertia:
        message = f"'{placement.name}' has moving legs, so no one centre of mass or inertia fits it."
        raise InputError(at(placement.where, f"{message} Remove them, and state the mass of its bodies."))
    bodies = _with_masses(placement)
    known = {segment_name(leg, joint) for leg in legs for joint in legs[leg].joints}
    segments: dict[str, list[Segment]] = {}
    for leg, figures in legs.items():
        for count, (joint, stated) in enumerate(figures.joints.items(), 1):
            name = segment_name(leg, joint)
            own = [body for body in bodies if body.moves_with == name]
            if count == len(figures.joints):  # the foot's ball stands in for it, or both would touch the ground
                own = [replace(body, role="visual") if body.role == "both" else body for body in own]
            carried = Part(f"{part.ref}_{joint}", bodies=tuple(own))
            piece = Placement(f"{placement.name} {name}", carried, collision=placement.collision)
            segments.setdefault(leg, []).append(Segment(joint, stated, piece))
    fixed = tuple(body for body in bodies if body.moves_with not in known)
    return replace(placement, part=replace(part, bodies=fixed, mass=None if bodies else part.mass)), segments


def _with_masses(placement: Placement) -> list[Body]:
    """The bodies, each with its share of the whole part's mass."""
    part = placement.part

    def by_density(body: Body) -> float:
        alone = Part(part.ref, bodies=(replace(body, added=False),), density=part.density or DEFAULT_DENSITY)
        return mass_properties(replace(placement, part=alone)).inertia.mass

    masses = {body: by_density(body) for body in part.bodies if body.role != "collision" and body.solids}
    own = [body for body in masses if not body.added]
    if part.mass is not None and own:
        shared = [body for body in own if body.mass is None] or own
        left = part.mass - sum(masses[body] for body in own if body not in shared)
        factor = max(left, 1e-9) / sum(masses[body] for body in shared)
        masses |= {body: masses[body] * factor for body in shared}
    return [replace(body, mass=masses.get(body), added=False) for body in part.bodies]
