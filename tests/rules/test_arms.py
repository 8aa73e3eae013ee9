"""Arms that cannot lift themselves, or that tip what they stand on."""

import trimesh

from linkwright.export import check
from tests.support.arms import OWN_AT_ELBOW, OWN_AT_SHOULDER, Loaded, on_a_post, on_a_rover, two_links
from tests.support.programs import findings, omissions, program

LIFTS = "power.arm_lifts_itself"
BALANCE = "kinematics.arm_keeps_balance"


def test_an_arm_that_cannot_lift_itself_is_warned_of():
    assert LIFTS not in findings(check(on_a_post(*two_links(f"effort = {1.01 * OWN_AT_SHOULDER}")), "mjcf"))
    report = check(on_a_post(*two_links(f"effort = {0.99 * OWN_AT_SHOULDER}")), "mjcf")
    assert f"'shoulder' gives 4.61 N m, and needs {OWN_AT_SHOULDER:.3g}" in findings(report)[LIFTS]
    assert report["arms"][0]["payload_kg"] == 0


def test_the_hardest_pose_need_not_be_that_of_the_reach():
    # At full reach the forearm slopes, since the elbow cannot straighten. It is level in another pose.
    elbow = f"effort = {0.95 * OWN_AT_ELBOW}, limits = (1.5, 2), value = 1.5"
    report = check(on_a_post(*two_links(elbow=elbow)), "mjcf")
    assert f"needs {OWN_AT_ELBOW:.3g}" in findings(report)[LIFTS]
    assert report["arms"][0]["payload_kg"] > 0


def free_standing(slab_mass):
    """The arm, folded up, on the middle of a slab of 0.4 by 0.4 m."""
    trimesh.creation.box((0.4, 0.4, 0.02)).export("slab.stl")
    slab = f'Base post(mesh = "slab.stl", mass = {slab_mass}, floating = true)'
    return check(program(slab, *two_links("effort = 20, value = -1.5")), "mjcf")


def test_an_arm_that_tips_its_stand_is_warned_of():
    # About an edge: 0.5 kg is 0.35 m outside it, 1 kg is on it, and the slab and the turret are 0.2 m inside.
    balancing = 0.5 * 0.35 / 0.2 - 0.2
    assert "tips the robot over" in findings(free_standing(0.98 * balancing))[BALANCE]
    assert BALANCE not in findings(free_standing(1.02 * balancing))
    tips_at = (3.2 * 0.2 - 0.5 * 0.35) / 0.5
    assert f"tips at {tips_at:.3g} kg" in omissions(free_standing(3))["tool", "tipping"]


def rover_with_arm(**masses):
    upright = "effort = 20, value = -1.57, limits = (-1.6, 0.5)"
    return on_a_rover(*two_links(upright, on="chassis", at=(0, 0, 0.3), **masses))


def test_a_rover_holds_what_does_not_tip_it():
    assert "tips the robot over" in findings(check(rover_with_arm(), "mjcf"))[BALANCE]
    loaded = Loaded(rover_with_arm(upper_mass=0.1, lower_mass=0.05))
    assert loaded.arm["limited_by"] == "tipping" and BALANCE not in findings(loaded.report)
    assert loaded.drop_under(0.9) < 0.05
    assert loaded.drop_under(1.2) > 0.3
