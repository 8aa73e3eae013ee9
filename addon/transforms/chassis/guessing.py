"""Guess which links of an imported robot are its wheels, and which chassis type they make."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...compiler.layout import lay_out
from ...model.assembly import Assembly, Joint
from ...model.part_kinds import BASE_KIND
from .link_tree import LinkTree
from .rollers import rolling_radius
from .suspension import steers
from .wheels import Wheel, find_wheel

_LEVEL = 0.3  # the sine of the most that an axle leans
_PARALLEL = 0.95  # a cosine
_SLANTED = 0.3  # the cosine of the angle between a roller and its axle, above which it is a mecanum wheel's
_ON_GROUND_WITHIN = 0.5  # of a wheel's radius, since a suspension may hang
_CASTER_SHARE = 0.6  # of the largest wheel's radius; a smaller one is a caster's
_MECANUM_WORDS = ("mecanum", "planar_move")  # the second is Gazebo Classic's plugin for a base that moves sideways


class ChassisGuess(NamedTuple):
    kind: str
    wheels: tuple[str, ...]  # their placements


def guess_chassis(assembly: Assembly, chosen_wheels: Sequence[str] = ()) -> ChassisGuess | None:
    """None if it looks like no base on wheels. With `chosen_wheels`, only the type is guessed."""
    if assembly.root.kind != BASE_KIND:
        return None
    tree = LinkTree(lay_out(assembly))
    if chosen_wheels:
        wheels = _distinct_wheels(tree, [tree.find_link(name) for name in chosen_wheels if name != tree.root])
    else:
        wheels = _wheels_on_ground(tree)
    kind = _likeliest_type(tree, wheels)
    if kind is None:
        return None
    return ChassisGuess(kind, tuple(wheel.tyre for wheel in wheels))


def _distinct_wheels(tree: LinkTree, links: Sequence[str]) -> list[Wheel]:
    by_hub = {}
    for link in links:
        wheel = find_wheel(tree, link)
        if wheel is not None:
            by_hub[wheel.hub] = wheel
    return list(by_hub.values())


def _wheels_on_ground(tree: LinkTree) -> list[Wheel]:
    hubs: list[str] = []
    for link, edge in tree.layout.edges.items():
        if not _turns_without_end(edge.joint):
            continue
        is_roller = any(above in hubs for above in tree.moving_ancestors(link))
        if not is_roller and abs(tree.axis(tree.joint_above(link)).direction[2]) < _LEVEL:
            hubs.append(link)
    wheels = _distinct_wheels(tree, hubs)
    if not wheels:
        return []

    radii = {wheel: rolling_radius(tree, wheel.axle, (wheel.tyre, *wheel.rollers)) for wheel in wheels}
    bottoms = {wheel: wheel.axle.point[2] - radii[wheel] for wheel in wheels}
    ground = min(bottoms.values())
    wheels = [wheel for wheel in wheels if bottoms[wheel] - ground <= _ON_GROUND_WITHIN * radii[wheel]]
    largest = max(radii[wheel] for wheel in wheels)
    return [wheel for wheel in wheels if radii[wheel] >= _CASTER_SHARE * largest and not _swivels(tree, wheel)]


def _turns_without_end(joint: Joint | None) -> bool:
    if joint is None or joint.kind != "Revolute":
        return False
    limits = joint.limits[0]
    return limits is None or limits[1] - limits[0] > 2 * math.tau


def _steering_joints(tree: LinkTree, wheel: Wheel) -> list[Joint]:
    joints = [tree.joint_above(link) for link in tree.moving_ancestors(wheel.hub)[1:]]
    return [joint for joint in joints if steers(tree, joint)]


def _swivels(tree: LinkTree, wheel: Wheel) -> bool:
    """As a caster does."""
    return any(_turns_without_end(joint) and not tree.is_commanded(joint) for joint in _steering_joints(tree, wheel))


def _likeliest_type(tree: LinkTree, wheels: Sequence[Wheel]) -> str | None:
    steered_count = sum(bool(_steering_joints(tree, wheel)) for wheel in wheels)
    are_parallel = all(abs(wheel.axle.direction @ wheels[0].axle.direction) > _PARALLEL for wheel in wheels)
    if len(wheels) == 2 and are_parallel:
        return "Diff_two_caster"
    if len(wheels) == 3 and steered_count == 1:
        return "Tricycle"
    if len(wheels) == 3 and not are_parallel:
        return "Omni_three_wheel"
    if len(wheels) > 4 and len(wheels) % 2 == 0 and are_parallel:
        return "Diff_drive"
    if len(wheels) != 4:
        return None
    if steered_count:
        return "Ackermann"
    if not are_parallel:
        return "Omni_drive"
    return "Mecanum_four_wheel" if _looks_mecanum(tree, wheels[0]) else "Diff_drive"


def _looks_mecanum(tree: LinkTree, wheel: Wheel) -> bool:
    """Most files draw a plain cylinder, and then only their words tell."""
    for roller in wheel.rollers:
        joint = tree.joint_above(tree.moving_ancestors(roller)[0])
        if abs(tree.axis(joint).direction @ wheel.axle.direction) > _SLANTED:
            return True
    words = [tree.assembly.name, tree.assembly.passthrough_xml, wheel.tyre]
    words += [body.name for body in tree.bodies(wheel.tyre)]
    text = " ".join(words).lower()
    return any(word in text for word in _MECANUM_WORDS)
