"""Controls, gains and springs, in real MuJoCo and against closed forms."""

import math
from pathlib import Path

import mujoco
import pytest

from tests.support.programs import cube, errors, exported, omissions, program, warnings
from tests.support.urdfs import inertial, joint, link, urdf_file

GRAVITY = 9.81
CUBE_INERTIA = 0.1**2 / 6  # of 1 kg, about its centre
LEVER = 0.2
ARM_INERTIA = CUBE_INERTIA + LEVER**2


def arm(keys, *lines, kind="Revolute", axis="(0, 0, 1)", mass=1):
    """A cube on a lever along x."""
    return program(
        cube("arm", f"pos = ({LEVER}, 0, 1)", mass),
        cube("post", "grounded = true"),
        f"{kind} j(a = @post, b = @arm, pos = (0, 0, 1), {f'axis = {axis}, ' if axis else ''}{keys})",
        *lines,
    )


class Simulation:
    def __init__(self, source, **options):
        out, self.report = exported(source, "out/robot.xml", **options)
        self.model = mujoco.MjModel.from_xml_path(str(out.with_name("robot-scene.xml")))
        self.data = mujoco.MjData(self.model)
        mujoco.mj_resetDataKeyframe(self.model, self.data, 0)

    def run(self, seconds, ctrl=0):
        self.data.ctrl[:] = ctrl
        mujoco.mj_step(self.model, self.data, round(seconds / self.model.opt.timestep))
        assert not any(warning.number for warning in self.data.warning)
        return self.data


@pytest.mark.parametrize(("command", "torque"), [(0.1, 0.1), (-5, -0.3)])
def test_a_torque_accelerates_the_link_up_to_its_effort(command, torque):
    data = Simulation(arm('control = "torque", effort = 0.3')).run(1, command)
    assert data.qvel[0] == pytest.approx(torque / ARM_INERTIA, rel=1e-4)


def test_a_force_holds_a_weight_on_a_slide():
    data = Simulation(arm('control = "torque", effort = 50', kind="Slider")).run(1, GRAVITY + 0.5)
    assert data.qvel[0] == pytest.approx(0.5, rel=1e-4)


def test_a_spring_swings_about_its_rest():
    simulation = Simulation(arm("passive = true, spring = 2, spring_rest = 0.3"))
    half_period = math.pi * math.sqrt(ARM_INERTIA / 2)
    assert simulation.run(half_period).qpos[0] == pytest.approx(0.6, abs=1e-3)


def test_a_weight_hangs_on_a_spring():
    keys = 'control = "torque", spring = 200, spring_rest = 0.1, damping = 30'
    assert Simulation(arm(keys, kind="Slider")).run(3).qpos[0] == pytest.approx(0.1 - GRAVITY / 200, abs=1e-5)


def test_a_spring_rests_at_the_same_value_when_the_tree_runs_backward():
    source = program(
        cube("post", "grounded = true"),
        cube("arm", "pos = (0, 0, 1)"),
        "Cylindrical j(a = @arm, b = @post, passive = true, spring = 200, spring_rest = 0.1, damping = 30)",
    )
    data = Simulation(source).run(3)
    assert data.joint("j").qpos[0] == pytest.approx(0.1 + GRAVITY / 200, abs=1e-4)
    assert data.joint("j_dof1").qpos[0] == pytest.approx(0, abs=1e-6)


def test_stated_gains_give_their_own_response():
    """Critically damped, a step is 1 - 2/e done after one time constant."""
    kv = 2 * math.sqrt(1 * ARM_INERTIA)
    data = Simulation(arm(f"kp = 1, kv = {kv}")).run(math.sqrt(ARM_INERTIA), 1)
    assert data.qpos[0] == pytest.approx(1 - 2 / math.e, abs=0.005)


def test_a_stated_kv_of_zero_damps_nothing():
    data = Simulation(arm("kp = 2, kv = 0")).run(math.pi * math.sqrt(ARM_INERTIA / 2), 0.3)
    assert data.qpos[0] == pytest.approx(0.6, abs=1e-3)


def test_a_stated_kp_alone_settles_where_it_balances_the_weight():
    data = Simulation(arm("kp = 100", kind="Slider")).run(1.5)
    assert data.qpos[0] == pytest.approx(-GRAVITY / 100, abs=1e-5)


def test_gains_too_stiff_for_a_light_link_do_not_blow_up():
    simulation = Simulation(arm("kp = 5000, kv = 0.5", mass=0.001))
    assert simulation.run(1, 0.1).qpos[0] == pytest.approx(0.1, abs=1e-4)
    assert ("j", "armature") in omissions(simulation.report)


def test_a_stated_kv_sets_how_fast_the_speed_rises():
    data = Simulation(arm(f'control = "velocity", kv = {ARM_INERTIA}')).run(1, 2)
    assert data.qvel[0] == pytest.approx(2 * (1 - 1 / math.e), rel=0.002)


@pytest.mark.parametrize(
    ("kind", "axis", "keys", "command", "speed"),
    [
        ("Revolute", "(0, 0, 1)", "effort = 1, velocity = 3", 9, 3),
        ("Revolute", "(0, 0, 1)", "effort = 5, damping = 1, friction = 0.5", 2, 2),
        ("Revolute", "(0, 1, 0)", "effort = 4, velocity = 3", -2, -2),
        ("Slider", "(0, 0, 1)", "effort = 30, velocity = 0.1", 0.1, 0.1),
    ],
)
def test_a_velocity_joint_keeps_its_speed_under_load(kind, axis, keys, command, speed):
    simulation = Simulation(arm(f'control = "velocity", {keys}', kind=kind, axis=axis))
    simulation.run(1, command)
    for _ in range(25):
        assert simulation.run(0.086, command).qvel[0] == pytest.approx(speed, rel=0.015)


def test_a_turntable_speeds_up_as_its_effort_allows():
    data = Simulation(arm('control = "velocity", effort = 0.1, velocity = 10')).run(1, 10)
    assert data.qvel[0] == pytest.approx(0.1 / ARM_INERTIA, rel=0.01)


def servo_arm(keys):
    Path("big.yaml").write_text(
        "kind: Motor\nmass_kg: 0.05\nstall_torque_nm: 2.94\nno_load_speed_rad_s: 4.7\n"
        "connectors: {shaft: {pos: [0, 0, 0], dir: [0, 0, 1]}}\nbodies: [{box: [0.02, 0.02, 0.02]}]"
    )
    return arm(keys, 'Library(path = ".")', 'Motor servo(ref = "big", pos = (0, 0, 0.5), grounded = true)', mass=0.002)


@pytest.mark.parametrize("rating", ["motor = @servo", "effort = 2.94, velocity = 4.7"])
def test_a_light_gripper_squeezes_with_its_stall_torque(rating):
    simulation = Simulation(servo_arm(rating) if "motor" in rating else arm(rating, mass=0.002))
    simulation.model.jnt_range[0] = (-1, 0.5)  # stands in for what it holds
    simulation.model.jnt_limited[0] = True
    simulation.model.jnt_solref[0] = (0.004, 1)
    assert simulation.run(1, 0.7).qfrc_actuator[0] == pytest.approx(2.94)


def test_a_light_servo_runs_at_its_no_load_speed():
    simulation = Simulation(servo_arm("motor = @servo"))
    assert simulation.run(0.15, 1).qvel[0] == pytest.approx(4.7, rel=0.01)
    assert simulation.run(0.15, 1).qpos[0] == pytest.approx(1, abs=0.01)


def test_a_motor_under_velocity_control_reaches_its_no_load_speed():
    data = Simulation(servo_arm('motor = @servo, control = "velocity"')).run(0.5, 20)
    assert data.qvel[0] == pytest.approx(4.7, rel=1e-3)


def test_a_servo_holds_against_its_spring():
    data = Simulation(arm("spring = 50, limits = (-1, 1)", mass=0.01)).run(1, 0.9)
    assert data.qpos[0] == pytest.approx(0.9, abs=0.002)


@pytest.mark.parametrize("effort", [100, 0])
def test_an_ankle_holds_a_floating_robot_up(effort):
    """It topples with a stiffness under m g h, which is 265 N m/rad."""

    def solid(name, mass, moment, size, centre="0 0 0"):
        moments = f'ixx="{moment}" iyy="{moment}" izz="{moment}" ixy="0" ixz="0" iyz="0"'
        shape = f'<collision><geometry><box size="{size}"/></geometry></collision>'
        return link(name, inertial(mass, moments, f'<origin xyz="{centre}"/>') + shape)

    ankle = f'<origin xyz="0 0 -0.9"/><axis xyz="0 1 0"/><limit lower="-1.5" upper="1.5" effort="{effort}"/>'
    source = urdf_file(
        solid("body", 30, 1, ".2 .2 .3", centre="0.02 0 0"),
        solid("foot", 0.5, 0.002, ".3 .3 .04"),
        joint("ankle", "revolute", "body", "foot", ankle),
    )
    assert Simulation(source).run(5).body("body").xpos == pytest.approx((0, 0, 0), abs=0.01)


@pytest.mark.parametrize(("control", "speed"), [("torque", 0.5 / CUBE_INERTIA), ("velocity", 0.5)])
def test_a_ball_takes_a_command_about_each_axis(control, speed):
    ball = f'Ball j(a = @post, b = @globe, pos = (0, 0, 1), control = "{control}")'
    simulation = Simulation(program(cube("post", "grounded = true"), cube("globe", "pos = (0, 0, 1)"), ball))
    assert simulation.run(1, (0, 0.5, 0)).qvel == pytest.approx((0, speed, 0), rel=1e-3, abs=1e-6)
    assert simulation.report["actuators"] == [{"name": f"j:{axis}", "control": control} for axis in "xyz"]


@pytest.mark.parametrize("control", ["velocity", "torque"])
def test_a_pose_needs_position_control(control):
    found = errors(arm(f'control = "{control}"', "Pose(joint = @j, value = 1)"))
    assert f"takes a {control}" in found["task.pose_possible"]


def test_the_effort_of_a_torque_joint_is_not_checked():
    check = "Check_effort(part = @j, max = 1)"
    assert "its command" in errors(arm('control = "torque"', check))["task.check_needs_a_joint"]
    assert not errors(arm('control = "velocity"', check))


def test_a_gain_that_the_control_lacks_is_reported():
    assert "has no kp" in warnings(arm('control = "velocity", kp = 3, kv = 1'))["joint.gain_used"]
    assert "joint.gain_used" not in warnings(arm("kp = 3, kv = 1"))
