"""The arms and their grippers: those that the design states, or else those that its tree shows."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ...model.findings import Finding, Omission, error, listed
from ...model.names import NamePool
from ...model.planning import ArmGroup, PlanningGroup, StatedArm
from ...model.robot import LinkJoint, Robot
from ..arms.survey import arm_chains
from ..design import Design

LEAST_JOINTS = 2  # of an arm that is found: one joint alone is a lid or a turntable


class Groups(NamedTuple):
    arms: tuple[ArmGroup, ...]
    all_arms: PlanningGroup | None
    findings: list[Finding]
    omissions: list[Omission]


class _Draft(NamedTuple):
    name: str
    chain: Sequence[LinkJoint]  # its moving joints, from the body outward
    tip: str
    gripper: Sequence[str]


class _NoArmError(Exception):
    """Its text says why, and what to do."""


def find_groups(design: Design) -> Groups:
    robot = design.robot
    findings = []
    omissions: list[Omission] = []
    drafts = []
    for stated in design.assembly.arms:
        try:
            drafts.append(_as_stated(design, stated))
        except _NoArmError as problem:
            findings.append(error("moveit.arm", stated, f"The arm '{stated.name}' cannot be planned for. {problem}"))
    if not design.assembly.arms:
        drafts, omissions = _as_found(robot)
    if not drafts and not findings:
        reasons = [f"At '{omission.subject}': {omission.reason}" for omission in omissions]
        message = (
            f"MoveIt needs an arm, and no chain of {LEAST_JOINTS} or more driven joints was found. "
            "State one, with an Arm statement or in the MoveIt panel, or export without MoveIt."
        )
        findings.append(Finding("moveit.arm", "error", robot.name, " ".join([message, *reasons])))
    return Groups(*_named(robot, drafts), findings, omissions)


def path_to(robot: Robot, link: str) -> list[LinkJoint]:
    """The moving joints from the root to a link."""
    joints = []
    while joint := robot.joint_above.get(link):
        if joint.motion:
            joints.append(joint)
        link = joint.parent
    return joints[::-1]


def _as_found(robot: Robot) -> tuple[list[_Draft], list[Omission]]:
    chains = []
    omissions = []
    for chain in arm_chains(robot):
        if len(chain.joints) < LEAST_JOINTS:
            continue
        try:
            _require_driven(robot, chain.joints)
            chains.append(chain)
        except _NoArmError as problem:
            omissions.append(Omission(chain.tip, "a planning group", str(problem)))

    drafts = []
    for chain in chains:
        others = {joint.name for other in chains if other is not chain for joint in other.joints}
        name = _name_after([joint.name for joint in chain.joints if joint.name not in others], chain.tip)
        gripper = _driven_past(robot, chain.joints[-1])
        drafts.append(_Draft(name if others else "arm", chain.joints, chain.tip, gripper))
    return drafts, omissions


def _name_after(joints: list[str], tip: str) -> str:
    """One of several arms is named after the words that its joints start with, as `left_arm`, or else its tip."""
    stem = os.path.commonprefix(joints).rpartition("_")[0] or tip
    return stem if "arm" in stem.split("_") else f"{stem}_arm"


def _as_stated(design: Design, stated: StatedArm) -> _Draft:
    robot = design.robot
    tip = design.names.links.get(stated.tip)
    if tip is None or tip not in robot.link:
        raise _NoArmError(f"Its tip, '{stated.tip}', is no link. Choose a part or a Frame.")
    chain = [joint for joint in path_to(robot, tip) if joint.role == "free"]
    if stated.first is None:
        chain = [joint for joint in chain if joint.name not in robot.suspension_joints]
    else:
        steps = design.joint_steps.get(stated.first, ())
        places = [place for place, joint in enumerate(chain) if joint.name in steps]
        if not places:
            raise _NoArmError(f"'{stated.first}' does not move its tip, '{stated.tip}'. Choose a joint that does.")
        chain = chain[places[0] :]
    if not chain:
        raise _NoArmError(f"No joint moves its tip, '{stated.tip}'. Choose a part or a Frame at the end of the arm.")
    _require_driven(robot, chain)

    past_tip = _driven_past(robot, chain[-1])
    if stated.gripper is None:
        return _Draft(stated.name, chain, tip, past_tip)
    leaders = {joint.name: joint.mimic.leader for joint in robot.moving_joints if joint.mimic}
    gripper = set()
    for name in stated.gripper:
        steps = [leaders.get(step, step) for step in design.joint_steps.get(name, [name])]
        if not set(steps) <= set(past_tip):
            raise _NoArmError(
                f"'{name}' is no driven joint past its last one, '{chain[-1].name}'. "
                "Take it out of the gripper, or choose a tip before it."
            )
        gripper.update(steps)
    return _Draft(stated.name, chain, tip, [name for name in past_tip if name in gripper])


def _require_driven(robot: Robot, chain: Sequence[LinkJoint]) -> None:
    if looped := [joint.name for joint in chain if joint.name in robot.looped_joints]:
        raise _NoArmError(
            f"URDF cannot hold the closed loop through {listed(looped)}. Open it, and let its joints follow each other."
        )
    driven = {joint.name for joint in chain if joint.name in robot.actuator}
    for joint in chain:
        if joint.mimic and joint.mimic.leader not in driven:
            raise _NoArmError(
                f"'{joint.name}' follows '{joint.mimic.leader}', which is no driven joint of this arm. "
                "Give it an actuator of its own."
            )
        if not joint.mimic and joint.name not in driven:
            raise _NoArmError(f"'{joint.name}' is passive. Give it an actuator, or choose a tip before it.")


def _driven_past(robot: Robot, last: LinkJoint) -> list[str]:
    links = {last.child}
    names = []
    for joint in robot.joints:
        if joint.parent in links:
            links.add(joint.child)
            if joint.name in robot.actuator:
                names.append(joint.name)
    return names


def _named(robot: Robot, drafts: list[_Draft]) -> tuple[tuple[ArmGroup, ...], PlanningGroup | None]:
    """The arms, and the group of them all."""
    pool = NamePool()
    names = [pool.take(draft.name) for draft in drafts]
    in_arms = {joint.name for draft in drafts for joint in draft.chain}
    grippers: dict[tuple[str, ...], PlanningGroup] = {}  # two arms that end alike share theirs
    arms = []
    for name, draft in zip(names, drafts, strict=True):
        fingers = tuple(joint for joint in draft.gripper if joint not in in_arms)
        if fingers and fingers not in grippers:
            followers = [joint.name for joint in robot.moving_joints if joint.mimic and joint.mimic.leader in fingers]
            grippers[fingers] = PlanningGroup(pool.take(_gripper_name(name)), fingers, tuple(followers))
        arms.append(
            ArmGroup(
                name=name,
                joints=tuple(joint.name for joint in draft.chain if not joint.mimic),
                followers=tuple(joint.name for joint in draft.chain if joint.mimic),
                base=draft.chain[0].parent,
                tip=draft.tip,
                gripper=grippers.get(fingers),
            )
        )
    if len(arms) < 2:
        return tuple(arms), None
    joints = dict.fromkeys(joint for arm in arms for joint in arm.joints)
    return tuple(arms), PlanningGroup(pool.take("all_arms"), tuple(joints), ())


def _gripper_name(arm: str) -> str:
    words = arm.split("_")
    if "arm" not in words:
        return f"{arm}_gripper"
    return "_".join("gripper" if word == "arm" else word for word in words)
