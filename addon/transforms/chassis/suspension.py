"""Keep the joints that a wheel or a caster hangs on: slides, swing arms, rockers and axles."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.assembly import Joint
from .draft import ChassisDraft
from .link_tree import LinkTree

_UPRIGHT = 0.5  # the cosine of the most that a strut or a kingpin leans


def steers(tree: LinkTree, joint: Joint) -> bool:
    return joint.kind == "Revolute" and abs(tree.axis(joint).direction[2]) > _UPRIGHT


def lifts(tree: LinkTree, joint: Joint) -> bool:
    """Whether a joint moves what it holds up and down, rather than over the floor."""
    if joint.kind == "Slider":
        return bool(abs(tree.axis(joint).direction[2]) > _UPRIGHT)
    return joint.kind == "Revolute" and not steers(tree, joint)


def keep_suspension(draft: ChassisDraft, moving_links: Sequence[str], wheel: str) -> str:
    """`moving_links` are those between a wheel and the chassis, nearest first. Returns the one that gets its mount."""
    carriers = []
    for link in moving_links:
        joint = draft.joints[draft.tree.joint_above(link).name]
        if not joint.motions:  # for another wheel
            continue
        if lifts(draft.tree, joint):
            make_suspension(draft, link)
            carriers.append(link)
        else:
            reason = f"A {draft.chassis_type.name} base does not steer or shift '{wheel}', so this joint is fixed."
            draft.make_rigid(joint, reason)
    return carriers[0] if carriers else draft.tree.root


def make_suspension(draft: ChassisDraft, link: str) -> None:
    """The joint that a link hangs on gets no actuator, unless the file commands it."""
    draft.suspended_links.add(link)
    joint = draft.joints[draft.tree.joint_above(link).name]
    if joint.properties.passive or joint.follows or draft.tree.is_commanded(joint):
        return
    draft.joints[joint.name] = replace(joint, properties=replace(joint.properties, passive=True))
    reason = "The base stands on it, and the file commands it nowhere, so it is a passive suspension."
    if not joint.properties.spring:
        reason += " It has no spring: state one, or it gives until something stops it."
    draft.omit(joint.name, "an actuator", reason)
