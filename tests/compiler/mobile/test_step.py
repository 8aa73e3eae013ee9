"""The report's highest step, against closed forms and against MuJoCo."""

import math

import pytest
from scipy.optimize import brentq

from linkwright.export import check
from tests.support.generated import Rover, random_rover
from tests.support.programs import STARTERS, command, program
from tests.support.steps import climbs_step

RADIUS = 0.05
LENGTH = 0.4
MASS = 6.0


def point_mass_drive(folder, kind="Diff_drive", front_share=0.5, bumper=None, **keys):
    """All its mass is at the axles' height, which is z = 0, and only a bumper can touch a step."""
    rover = Rover(kind, LENGTH, 0.4, RADIUS, MASS, **keys)
    for part in rover.parts.values():
        part["mass_kg"] = 1e-4
    rover.parts["motor"]["armature_kg_m2"] = MASS * RADIUS**2  # so that a wheel that slips does not hop
    bodies = [{"box": [0.1, 0.1, 0.1], "pos": [0, 0, 0.3]}]
    if bumper:
        bodies.append({**bumper, "role": "collision"})
    rover.parts["base"] |= {"mass_kg": MASS, "com_m": [(front_share - 0.5) * LENGTH, 0, 0], "bodies": bodies}
    return check(rover.write(folder))["drive"]


def height_at(angle):
    """Of an edge that touches a wheel this far from its bottom."""
    return RADIUS * (1 - math.cos(angle))


def test_driven_wheels_alone_climb_to_their_angle_of_friction(tmp_path):
    drive = point_mass_drive(tmp_path, "Ackermann")
    assert drive["max_step_m"] == pytest.approx(height_at(math.atan(1)), rel=0.04)
    assert drive["step_limited_by"] == "grip"


def test_rear_wheels_push_heavy_idle_ones_up(tmp_path):
    # The edge pushes back through the front axle with tan(angle) of the load there. The rear wheels answer at the
    # floor, and that couple moves some load to them.
    def spare_grip(angle):
        front = 0.7 / (1 + math.tan(angle) * RADIUS / LENGTH)
        return (1 - front) - front * math.tan(angle)

    drive = point_mass_drive(tmp_path, "Ackermann", front_share=0.7)
    assert drive["max_step_m"] == pytest.approx(height_at(brentq(spare_grip, 0.1, 1.5)), rel=0.04)


def test_weak_motors_lift_what_their_work_allows(tmp_path):
    # Each pair pushes with F. Lifting half the weight along the tangent takes F + F cos(angle) = W / 2 sin(angle),
    # if the small shift of load is left out.
    torque = 0.1
    push = 2 * torque / RADIUS
    angle = 2 * math.atan(push / (MASS * 9.81 / 2))
    drive = point_mass_drive(tmp_path, torque=torque)
    assert (drive["max_step_m"], drive["step_limited_by"]) == (pytest.approx(height_at(angle), rel=0.1), "torque")


def test_a_bumper_meets_the_step_first(tmp_path):
    bumper = {"box": [0.02, 0.2, 0.02], "pos": [0.3, 0, -0.03]}
    drive = point_mass_drive(tmp_path, bumper=bumper)
    assert (drive["max_step_m"], drive["step_limited_by"]) == (pytest.approx(0.01, rel=0.04), "clearance")


def test_the_rover_climbs_90_percent_of_its_step_and_not_130():
    height = check(STARTERS["rover"])["drive"]["max_step_m"]
    assert climbs_step(STARTERS["rover"], 0.9 * height)
    assert not climbs_step(STARTERS["rover"], 1.3 * height)


@pytest.mark.parametrize("name", ["two_wheel", "skid_steer", "mecanum", "omni_three", "car"])
def test_so_do_other_starters(everything, name):
    height = check(STARTERS[name])["drive"]["max_step_m"]
    assert climbs_step(STARTERS[name], 0.9 * height)
    assert not climbs_step(STARTERS[name], 1.3 * height)


@pytest.mark.parametrize(("kind", "seed"), [("Ackermann", 5), ("Diff_two_caster", 7)])
def test_a_robot_with_light_rotors_climbs_all_of_its_step(tmp_path, kind, seed):
    source = random_rover(kind, seed).write(tmp_path)
    height = check(source)["drive"]["max_step_m"]
    assert climbs_step(source, height)
    assert not climbs_step(source, 1.5 * height)


def test_the_suspension_is_what_gets_the_rover_up():
    locked = program(STARTERS["rover"].read_text().replace("limits = (-0.6, 0.6)", "limits = (-0.001, 0.001)"))
    assert check(locked)["drive"]["max_step_m"] < 0.8 * check(STARTERS["rover"])["drive"]["max_step_m"]


def test_the_command_prints_it(capfd):
    height = check(STARTERS["two_wheel"])["drive"]["max_step_m"]
    assert f"highest step {height * 1000:g} mm (grip)" in command(capfd, "check", STARTERS["two_wheel"])[1]
