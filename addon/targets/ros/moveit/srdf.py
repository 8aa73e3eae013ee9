"""The whole SRDF: groups, poses, end effectors, and the pairs of links that are not checked."""

from ....files.markup import Element, add, document
from ....model.names import NamePool
from ....model.planning import Planning
from ....model.robot import BASE_FOOTPRINT, Robot

ODOMETRY_FRAME = "odom"


def semantic_description(robot: Robot, planning: Planning) -> Element:
    root = document("robot", name=robot.name)
    if robot.wheeled_base:  # so that what is in the planning scene stays where it is when the base drives
        name = NamePool(joint.name for joint in robot.joints).take("base_in_odom")
        add(root, "virtual_joint", name=name, type="planar", parent_frame=ODOMETRY_FRAME, child_link=BASE_FOOTPRINT)
    _add_groups(root, planning)
    _add_poses(root, robot, planning)
    _add_end_effectors(root, planning)
    for joint in robot.moving_joints:
        if joint.name not in robot.actuator and not joint.mimic:
            add(root, "passive_joint", name=joint.name)
    for (first, second), reason in planning.unchecked_pairs.items():
        add(root, "disable_collisions", link1=first, link2=second, reason=reason)
    return root


def _add_groups(root: Element, planning: Planning) -> None:
    for arm in planning.arms:
        add(add(root, "group", name=arm.name), "chain", base_link=arm.base, tip_link=arm.tip)
    for gripper in planning.grippers:
        group = add(root, "group", name=gripper.name)
        for joint in (*gripper.joints, *gripper.followers):
            add(group, "joint", name=joint)
    if planning.all_arms:
        group = add(root, "group", name=planning.all_arms.name)
        for arm in planning.arms:
            add(group, "group", name=arm.name)


def _add_poses(root: Element, robot: Robot, planning: Planning) -> None:
    """A pose is a state of each group that it sets a joint of."""
    home = {joint.name: joint.value for joint in robot.moving_joints}
    for group in planning.groups:
        for name, values in planning.poses.items():
            if values.keys().isdisjoint(group.joints):
                continue
            state = add(root, "group_state", name=name, group=group.name)
            for joint in group.joints:
                add(state, "joint", name=joint, value=values.get(joint, home[joint]))


def _add_end_effectors(root: Element, planning: Planning) -> None:
    """MoveIt gives an end effector one parent, so a gripper that arms share goes with the first."""
    for gripper in planning.grippers:
        arm = next(arm for arm in planning.arms if arm.gripper == gripper)
        add(root, "end_effector", name=gripper.name, parent_link=arm.tip, group=gripper.name, parent_group=arm.name)
