"""The MuJoCo bridge's trajectory action, with real rclpy, in a namespace."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests import tools
from tests.support.programs import STARTERS, exported, program
from tests.support.readers import Urdf

ARM, HAND = "joint_trajectory_controller", "hand_controller"
TWO_CONTROLLERS = f"""
controller_manager: {{ros__parameters: {{{HAND}: {{type: joint_trajectory_controller/JointTrajectoryController}}}}}}
{ARM}: {{ros__parameters: {{joints: [pan, elbow]}}}}
{HAND}: {{ros__parameters: {{joints: [jaw_l], constraints: {{goal_time: 0.3, jaw_l: {{goal: 0.002}}}}}}}}
"""


def pan(*points, **tolerances):
    return {"controller": ARM, "goal": {"joints": ["pan"], "points": points, **tolerances}}


def jaw(position):
    return {"controller": HAND, "goal": {"joints": ["jaw_l"], "points": [(0.5, [position])]}}


# In this order, each from where the last one left the arm.
GOALS = {
    "succeeds": pan((1.5, [1], [0]), goal_tolerance={"pan": 0.01}) | {"meanwhile": jaw(0.02)},
    "cancelled": pan((20, [-2])) | {"cancel_after": 1},
    "replaced": pan((20, [2])) | {"meanwhile": pan((0.6, [0.5]))},
    "too fast": pan((0.01, [-1])),
    "off its path": pan((0.2, [2]), path_tolerance={"pan": 0.1}),
    "past its limit": jaw(1),
    "another's joint": jaw(0) | {"controller": ARM},
    "no points": pan(),
    "backward": pan((2, [0]), (1, [0])),
    "no number": pan((1, [float("nan")])),
}


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("goals"))
        Path("two.yaml").write_text(TWO_CONTROLLERS)
        source = program(STARTERS["arm"].read_text(), 'Extra(controllers = "two.yaml")')
        return exported(source, "bot", "ros-mujoco-nav2")[0].absolute()


@pytest.fixture(scope="module")
def outcomes(everything, package):
    script = Path(tools.__file__).with_name("run_ros_goals.py")
    result = tools.run_isolated(tools.ROS, "python", script, package, "/left", json.dumps(GOALS))
    return json.loads(result.stdout.splitlines()[-1])


def test_a_goal_succeeds_with_feedback_while_another_controller_moves(outcomes):
    outcome = outcomes["succeeds"]
    assert (outcome["status"], outcome["code"], outcomes["exit"]) == ("succeeded", 0, 0)
    assert outcome["at the end"]["pan"] == pytest.approx(1, abs=0.01)
    assert [outcome["later"][name] for name in ("pan", "elbow", "jaw_l")] == pytest.approx((1, 1.1, 0.02), abs=0.005)

    times, desired, actual, error = np.transpose(outcome["feedback"])
    moving = (desired > 0.01) & (desired < 0.99)
    # From rest to rest, a cubic is at 3 s^2 - 2 s^3 after the share s of its time.
    shares = 0.5 - np.sin(np.arcsin(1 - 2 * desired[moving]) / 3)
    assert moving.sum() > 10 and np.ptp(times[moving] - 1.5 * shares) < 1e-6
    assert error == pytest.approx(desired - actual) and 0 < np.abs(error).max() < 0.1


def test_a_cancelled_goal_leaves_the_arm_where_it_was(outcomes):
    outcome = outcomes["cancelled"]
    assert outcome["status"] == "canceled" and 0.4 < outcome["at the end"]["pan"] < 0.9
    assert outcome["later"] == pytest.approx(outcome["at the end"], abs=0.01)  # it went 0.1 rad in that time before


def test_a_newer_goal_replaces_one(outcomes):
    outcome = outcomes["replaced"]
    assert (outcome["status"], outcome["code"]) == ("aborted", -1)
    assert outcome["later"]["pan"] == pytest.approx(0.5, abs=0.02)


def test_a_joint_keeps_to_its_top_speed(outcomes, package):
    top_speed = Urdf(package / "urdf/robot.urdf").urdf.joint_map["pan"].limit.velocity
    outcome = outcomes["too fast"]
    times, _, actual, _ = np.transpose(outcome["feedback"])
    assert outcome["status"] == "succeeded" and outcome["at the end"]["pan"] == pytest.approx(-1, abs=0.01)
    assert np.abs(np.diff(actual) / np.diff(times)).max() == pytest.approx(top_speed, rel=0.1)


@pytest.mark.parametrize(("name", "code", "joint"), [("off its path", -4, "pan"), ("past its limit", -5, "jaw_l")])
def test_a_goal_that_is_out_of_tolerance_is_aborted(outcomes, name, code, joint):
    assert (outcomes[name]["status"], outcomes[name]["code"]) == ("aborted", code)
    assert f"position of {joint}" in outcomes[name]["problem"]


@pytest.mark.parametrize("name", ["another's joint", "no points", "backward", "no number"])
def test_a_bad_goal_is_rejected(outcomes, name):
    assert outcomes[name] == {"status": "rejected"}
