"""Behaviour trees in the robot's own distances. Nav2's suit a robot of about half a metre, which can spin."""

import math

from ....files.markup import Element, add, document
from .envelope import Envelope

PLANNING_RATE_HZ = 1.0
WAYPOINT_RATE_HZ = 5.0  # of checking whether one is passed
PATH_LIFETIME_S = 10.0  # of a base that steers: a reversal must finish before the next plan replaces it
WAYPOINT_RADIUS_M = (0.25, 0.7)  # the robot's diameter, within these
BACKUP_M = (0.1, 0.3)  # its radius, within these
BACKUP_SPEED_M_S = 0.15
SPIN_RAD = math.pi / 2
SPARE_TIME_S = 10  # of a recovery, beyond what it takes at full speed

# What a topic may choose among a server's plugins: the tree's node, our plugin, and the distributions that have both.
_EVERY_DISTRO = ("jazzy", "kilted", "lyrical")
_CHOICES = {
    "planner": ("PlannerSelector", "GridBased", _EVERY_DISTRO),
    "controller": ("ControllerSelector", "FollowPath", _EVERY_DISTRO),
    "goal_checker": ("GoalCheckerSelector", "general_goal_checker", ("kilted", "lyrical")),
    "progress_checker": ("ProgressCheckerSelector", "progress_checker", ("kilted", "lyrical")),
    "path_handler": ("PathHandlerSelector", "PathHandler", ("lyrical",)),
}


def navigate_to_pose(envelope: Envelope, distro: str) -> Element:
    return _TreeWriter(envelope, distro).tree("LinkwrightToPose", through_poses=False)


def navigate_through_poses(envelope: Envelope, distro: str) -> Element:
    return _TreeWriter(envelope, distro).tree("LinkwrightThroughPoses", through_poses=True)


class _TreeWriter:
    def __init__(self, envelope: Envelope, distro: str) -> None:
        self._envelope = envelope
        self._distro = distro

    def tree(self, name: str, through_poses: bool) -> Element:
        """Plan a path and follow it. After a failure, recover and try again. Lyrical needs each name to be unique."""
        root = document("root", BTCPP_format="4", main_tree_to_execute=name)
        attempts = add(add(root, "BehaviorTree", ID=name), "RecoveryNode", number_of_retries=6)
        pipeline = add(attempts, "PipelineSequence")
        chosen = self._add_selectors(pipeline)
        if through_poses:
            self._add_passing_of_waypoints(pipeline)
        self._add_planning(pipeline, chosen.pop("planner_id"), through_poses)
        self._add_following(pipeline, chosen)
        self._add_recoveries(attempts)
        return root

    def _add_selectors(self, pipeline: Element) -> dict[str, str]:
        """Returns the ports by which the planning and the following take what is chosen."""
        ports = {}
        for kind, (selector, plugin, distros) in _CHOICES.items():
            if self._distro in distros:
                chosen = f"{{selected_{kind}}}"
                choice = {f"selected_{kind}": chosen, f"default_{kind}": plugin, "topic_name": f"{kind}_selector"}
                add(pipeline, selector, **choice)
                ports[f"{kind}_id"] = chosen
        return ports

    def _add_passing_of_waypoints(self, pipeline: Element) -> None:
        """More often than the planning, or a robot could pass one unnoticed and be sent back to it."""
        ports = {"input_goals": "{goals}", "output_goals": "{goals}"}
        if self._distro != "jazzy":
            ports |= dict.fromkeys(("input_waypoint_statuses", "output_waypoint_statuses"), "{waypoint_statuses}")
        radius = _within(2 * self._envelope.circumscribed_radius, WAYPOINT_RADIUS_M)
        add(add(pipeline, "RateController", hz=WAYPOINT_RATE_HZ), "RemovePassedGoals", **ports, radius=radius)

    def _add_planning(self, pipeline: Element, planner: str, through_poses: bool) -> None:
        attempts = add(add(pipeline, "RateController", hz=PLANNING_RATE_HZ), "RecoveryNode", number_of_retries=1)
        planning = attempts
        if self._envelope.steers:
            planning = add(attempts, "Fallback")
            self._add_keeping_of_path(planning)
        ports = {"path": "{path}", "planner_id": planner, **self._error_ports("compute_path")}
        if through_poses:
            add(planning, "ComputePathThroughPoses", goals="{goals}", **ports)
        else:
            add(planning, "ComputePathToPose", goal="{goal}", **ports)
        retry = add(attempts, "Sequence")
        _add_planner_may_recover(retry)
        _add_clearing(retry, "global_costmap")

    def _add_keeping_of_path(self, parent: Element) -> None:
        """It succeeds unless the goal is new, or the path is old or blocked."""
        checks = add(parent, "ReactiveSequence")
        add(add(checks, "Inverter"), "GlobalUpdatedGoal")
        add(add(checks, "Inverter"), "PathExpiringTimer", seconds=PATH_LIFETIME_S, path="{path}")
        add(checks, "ValidatePath" if self._distro == "lyrical" else "IsPathValid", path="{path}")

    def _add_following(self, pipeline: Element, chosen: dict[str, str]) -> None:
        attempts = add(pipeline, "RecoveryNode", number_of_retries=1)
        ports = chosen | self._error_ports("follow_path")
        if self._distro == "lyrical":
            ports["tracking_feedback"] = "{tracking_feedback}"
        add(attempts, "FollowPath", path="{path}", **ports)
        retry = add(attempts, "Sequence")
        _add_controller_may_recover(retry)
        _add_clearing(retry, "local_costmap")

    def _add_recoveries(self, attempts: Element) -> None:
        """Each failure takes the next of these: clear the costmaps, spin, back up, wait. A new goal ends them."""
        recovering = add(attempts, "Sequence")
        may_recover = add(recovering, "Fallback")
        _add_controller_may_recover(may_recover)
        _add_planner_may_recover(may_recover)
        until_new_goal = add(recovering, "ReactiveFallback")
        add(until_new_goal, "GoalUpdated")
        recoveries = add(until_new_goal, "RoundRobin")
        if self._distro == "lyrical":
            recoveries.set("wrap_around", "true")

        clearing = add(recoveries, "Sequence")
        _add_clearing(clearing, "local_costmap")
        _add_clearing(clearing, "global_costmap")
        envelope = self._envelope
        if not envelope.steers:
            allowance = _time_allowance(SPIN_RAD, envelope.speed.turning)
            add(recoveries, "Spin", spin_dist=round(SPIN_RAD, 3), time_allowance=allowance, **self._error_ports("spin"))
        distance = _within(envelope.circumscribed_radius, BACKUP_M)
        speed = min(BACKUP_SPEED_M_S, envelope.reverse_speed)
        backup = {"backup_dist": distance, "backup_speed": speed, "time_allowance": _time_allowance(distance, speed)}
        add(recoveries, "BackUp", **backup, **self._error_ports("backup"))
        wait_errors = {} if self._distro == "jazzy" else self._error_ports("wait")
        add(recoveries, "Wait", wait_duration="3.0", **wait_errors)

    def _error_ports(self, prefix: str) -> dict[str, str]:
        """bt_navigator looks for these entries, to say why a goal failed."""
        ports = {"error_code_id": f"{{{prefix}_error_code}}"}
        if self._distro != "jazzy":
            ports["error_msg"] = f"{{{prefix}_error_msg}}"
        return ports


def _add_planner_may_recover(parent: Element) -> None:
    add(parent, "WouldAPlannerRecoveryHelp", error_code="{compute_path_error_code}")


def _add_controller_may_recover(parent: Element) -> None:
    add(parent, "WouldAControllerRecoveryHelp", error_code="{follow_path_error_code}")


def _add_clearing(parent: Element, costmap: str) -> None:
    add(parent, "ClearEntireCostmap", service_name=f"{costmap}/clear_entirely_{costmap}")


def _time_allowance(distance: float, speed: float) -> int:
    return math.ceil(distance / speed) + SPARE_TIME_S


def _within(length: float, limits: tuple[float, float]) -> float:
    return round(min(max(length, limits[0]), limits[1]), 3)
