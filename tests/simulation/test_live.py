"""A live simulation, stepped as Live Drive's child process steps it."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from linkwright.compiler.design import compile_design
from linkwright.model.errors import InputError
from linkwright.model.options import DEFAULT_OPTIONS
from linkwright.pipeline.loading import read_design
from linkwright.pipeline.trials import load_in_mujoco
from linkwright.simulation.live.messages import Command, Stick
from linkwright.simulation.live.stepping import LiveSimulation
from tests.support.programs import STARTERS, cube, program
from tests.support.variations import with_parts
from tests.support.worlds import starter_with

FRAME_S = 1 / 30
STRAFING = ("mecanum", "omni_four", "omni_three", "quadruped", "hexapod", "quadruped_policy")


def simulation_of(source):
    design = compile_design(read_design(source, DEFAULT_OPTIONS), DEFAULT_OPTIONS)
    return load_in_mujoco(design, DEFAULT_OPTIONS, LiveSimulation)[1]


def hold(simulation, seconds, **command):
    """The last frame."""
    for _ in range(round(seconds / FRAME_S)):
        frame = simulation.advance(Command(FRAME_S, **command))
    return frame


def rotation_of(pose):
    return Rotation.from_quat(pose[[4, 5, 6, 3]])


def motion_under(simulation, stick):
    """Forward, left and turn in half a second, once it is under way; and the frame at the end."""
    first = hold(simulation, 1.2, stick=stick, pace=0.5)
    last = hold(simulation, 0.5, stick=stick, pace=0.5)
    into_robot = rotation_of(first.now.poses[1]).inv()
    forward, left, _ = into_robot.apply(last.now.centre - first.now.centre)
    return forward, left, (into_robot * rotation_of(last.now.poses[1])).as_rotvec()[2], last


@pytest.mark.parametrize("starter", [name for name in STARTERS if name != "arm"])
def test_every_base_goes_where_the_keys_say_and_stops(starter):
    simulation = simulation_of(STARTERS[starter])
    forward, left, turn, frame = motion_under(simulation, Stick(forward=1))
    assert forward > 0.04 and abs(left) < 0.02 and abs(turn) < 0.06
    assert frame.speed == pytest.approx(forward / 0.5, rel=0.2)

    forward, _, turn, frame = motion_under(simulation, Stick(forward=1, turn=1))
    assert forward > 0.02 and turn > 0.1
    assert frame.turn_rate == pytest.approx(turn / 0.5, rel=0.3)

    assert simulation.controls.strafes == (starter in STRAFING)
    if starter in STRAFING:
        forward, left, _, _ = motion_under(simulation, Stick(left=1))
        assert left > 0.04 and abs(forward) < 0.03

    assert abs(hold(simulation, 1.5).speed) < 0.02


@pytest.mark.parametrize("sides", [["left"], ["right"], []])
def test_a_walker_that_steps_to_either_side_strafes(sides):
    source = with_parts("quadruped", quadruped_body=lambda part: part["gait"].update(steps_aside=sides))
    assert simulation_of(source).controls.strafes == bool(sides)


def test_a_car_in_reverse_turns_as_its_steering_says():
    forward, _, turn, frame = motion_under(simulation_of(STARTERS["car"]), Stick(forward=-1, turn=1))
    assert forward < 0 and frame.speed < 0 and turn < -0.1


def lever(effort):
    """A cube of 1 kg, 0.2 m out from a level hinge."""
    hinge = f"pos = (0, 0, 0.5), rpy = (1.570796, 0, 0), limits = (-1, 1), effort = {effort}, velocity = 2"
    parts = cube("post", "grounded = true"), cube("weight", "pos = (0.2, 0, 0.5)")
    return simulation_of(program(*parts, f"Revolute hinge(a = @post, b = @weight, {hinge})"))


def test_a_servo_follows_its_slider_and_shows_the_torque_that_gravity_takes():
    simulation = lever(effort=5)
    (servo,) = simulation.controls.servos
    assert (servo.unit, servo.lower, servo.upper, servo.home) == ("rad", -1, 1, 0)
    weight = simulation.controls.bodies.index("weight")
    at_home = rotation_of(simulation.advance(Command(0)).now.poses[weight])
    frame = hold(simulation, 2.5, servo_goals=(0.8,))
    angle = (at_home.inv() * rotation_of(frame.now.poses[weight])).magnitude()
    assert angle == pytest.approx(0.8, abs=0.05)
    assert frame.effort_shares == pytest.approx([9.81 * 0.2 * math.cos(angle) / 5], rel=0.01)


def test_a_servo_that_is_too_weak_shows_that_it_stalls():
    assert hold(lever(effort=0.5), 2, servo_goals=(0.8,)).effort_shares == pytest.approx([1], abs=0.001)


def test_the_lidars_points_lie_on_the_wall_as_the_robot_turns():
    simulation = simulation_of(starter_with("Obstacle wall(box = (0.1, 2, 1), pos = (1.05, 0, 0.3))"))
    hold(simulation, 0.5, stick=Stick(turn=1), pace=0.3)
    points = simulation.advance(Command(0.1, Stick(turn=1), pace=0.3)).points
    assert points[:, 0] == pytest.approx(1, abs=1e-4)
    assert (points[:, 1].min(), points[:, 1].max()) == pytest.approx((-1, 1), abs=0.04)


def test_odd_frame_times_add_up_and_are_recorded_at_thirty_a_second():
    simulation = simulation_of(STARTERS["two_wheel"])
    seconds = np.random.default_rng(0).uniform(0, 0.02, 200)
    frames = [simulation.advance(Command(each)) for each in seconds]
    assert frames[-1].time == pytest.approx(seconds.sum(), abs=0.002)
    assert sum(len(frame.recorded) for frame in frames) == pytest.approx(30 * seconds.sum(), abs=1)


def test_an_unstable_simulation_says_so():
    simulation = lever(effort=5)
    simulation._driver.data.qvel[:] = 1e12
    with pytest.raises(InputError, match="went unstable"):
        hold(simulation, 0.1)
