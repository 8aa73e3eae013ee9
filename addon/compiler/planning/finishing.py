"""Give a finished robot its Planning, and a group of joints for each controller."""

from dataclasses import replace
from typing import NamedTuple

from ...model.findings import Finding, Omission, listed
from ...model.planning import Planning, PlanningGroup
from ...model.robot import JointGroup, Robot
from ..design import Design
from .contacts import MOST_LINKS, Contacts
from .groups import find_groups
from .limits import motion_limits
from .poses import named_poses


class Planned(NamedTuple):
    robot: Robot  # without a Planning, if a finding is an error
    findings: list[Finding]
    omissions: list[Omission]


def with_planning(design: Design, finished: Robot) -> Planned:
    if findings := _too_large(finished):
        return Planned(finished, findings, [])
    arms, all_arms, findings, omissions = find_groups(design)
    poses, pose_findings = named_poses(design)
    findings += pose_findings
    if findings:
        return Planned(finished, findings, omissions)

    planning = Planning(arms, all_arms, poses, limits={}, unchecked_pairs={})
    planned = {joint for group in planning.groups for joint in group.joints}
    # Finishing has given defaults to the efforts that are not stated.
    limits, limit_findings, assumptions = motion_limits(design.robot, planned)
    pairs, contact_findings = Contacts(finished).unchecked_pairs(planning.grippers, poses)
    planning = replace(planning, limits=limits, unchecked_pairs=pairs)
    return Planned(
        replace(finished, planning=planning, joint_groups=_split(finished.joint_groups, planning)),
        [*_not_executable(finished, planning), *limit_findings, *contact_findings],
        [*omissions, *_unplanned(finished, planned), *assumptions],
    )


def _too_large(robot: Robot) -> list[Finding]:
    count = len({link.name for link in robot.links if link.collisions} | {each.child for each in robot.moving_joints})
    if count <= MOST_LINKS:
        return []
    message = f"It has {count} links, and MoveIt's pairs are worked out for at most {MOST_LINKS}. Merge the fixed ones."
    return [Finding("moveit.size", "error", robot.name, message)]


def _split(joint_groups: tuple[JointGroup, ...], planning: Planning) -> tuple[JointGroup, ...]:
    """Take each arm and each gripper out of the free-form joints under position control."""
    groups = []
    for group in joint_groups:
        if (group.role, group.control) != ("free", "position"):
            groups.append(group)
            continue
        owners = {joint: _owner(joint, planning) for joint in group.joints}
        for owner in (*planning.arms, *planning.grippers):
            joints = tuple(joint for joint in owner.joints if owners.get(joint) is owner)
            groups.append(replace(group, joints=joints, name=owner.name))
        groups.append(replace(group, joints=tuple(joint for joint in group.joints if owners[joint] is None)))
    return tuple(group for group in groups if group.joints)


def _owner(joint: str, planning: Planning) -> PlanningGroup | None:
    """A joint can have only one controller. That of a torso, which two arms share, is neither's."""
    holders = [group for group in (*planning.arms, *planning.grippers) if joint in group.joints]
    for group in holders:
        if all(set(group.joints) <= set(other.joints) for other in holders):
            return group
    return None


def _not_executable(robot: Robot, planning: Planning) -> list[Finding]:
    findings = []
    for group in (*planning.arms, *planning.grippers):
        if names := [joint for joint in group.joints if robot.actuator[joint].control != "position"]:
            message = (
                f"MoveIt can plan for '{group.name}' but not move it: it sends positions, which {listed(names)} "
                "cannot take. Set the control to position."
            )
            findings.append(Finding("moveit.executes", "warning", names[0], message))
    return findings


def _unplanned(robot: Robot, planned: set[str]) -> list[Omission]:
    reason = "It is part of no arm or gripper. To plan for it, state an arm whose tip it moves."
    return [Omission(joint, "a planning group", reason) for joint in robot.joints_of("free") if joint not in planned]
