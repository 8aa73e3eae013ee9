"""Behaviour trees for a base that steers. Nav2's own trees recover by spinning, which such a base cannot do."""

from typing import NamedTuple

from ....files.markup import Element, add, document

REPLANNING_RATE_HZ = 0.2  # low, so that a manoeuvre with a reversal can finish before the next plan replaces it


class _Tree(NamedTuple):
    root: Element
    planning: Element  # an empty sequence, for the steps that compute the path


def navigate_to_pose() -> Element:
    tree = _tree_without_spin()
    add(tree.planning, "ComputePathToPose", goal="{goal}", path="{path}", planner_id="GridBased")
    return tree.root


def navigate_through_poses() -> Element:
    tree = _tree_without_spin()
    add(tree.planning, "RemovePassedGoals", input_goals="{goals}", output_goals="{goals}", radius=0.7)
    add(tree.planning, "ComputePathThroughPoses", goals="{goals}", path="{path}", planner_id="GridBased")
    return tree.root


def _tree_without_spin() -> _Tree:
    """Plan a path and follow it. After a failure, recover and try again."""
    root = document("root", BTCPP_format="4", main_tree_to_execute="MainTree")
    main_tree = add(root, "BehaviorTree", ID="MainTree")
    attempts = add(main_tree, "RecoveryNode", number_of_retries=6)
    pipeline = add(attempts, "PipelineSequence")
    replanning = add(pipeline, "RateController", hz=REPLANNING_RATE_HZ)
    planning = add(replanning, "Sequence")
    add(pipeline, "FollowPath", path="{path}", controller_id="FollowPath")
    _add_recoveries(attempts)
    return _Tree(root, planning)


def _add_recoveries(attempts: Element) -> None:
    """Each failure takes the next of these: clear the costmaps, back up, wait."""
    recoveries = add(attempts, "RoundRobin")
    clearing = add(recoveries, "Sequence")
    for costmap in ("local_costmap", "global_costmap"):
        add(clearing, "ClearEntireCostmap", service_name=f"{costmap}/clear_entirely_{costmap}")
    add(recoveries, "BackUp", backup_dist=0.3, backup_speed=0.1)
    add(recoveries, "Wait", wait_duration="3.0")
