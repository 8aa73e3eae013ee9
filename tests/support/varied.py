"""Seeded robots that are awkward in the ways that real ones are, and how well each does what its report says."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkwright.export import export
from tests.support.driving import achieved_twist, load_driver, twist_error
from tests.support.generated import TYPES, Rover
from tests.support.rovers import SIDES

FOLLOWS_WITHIN = 0.03
SHARES = (0.2, 0.5)  # of the reported limits: slow, and brisk
SKIDDING_TYPES = ("Diff_drive", "Tracked")
FASTEST_ARC = 0.7  # m/s for a skidding base of 1 m, and as the root of its size


@dataclass
class ManyWheeled(Rover):
    """A skid-steer base with evenly spaced axles."""

    axles: int = 3

    def _stations(self):
        names = ("front", *(f"mid{index}" for index in range(self.axles - 2)), "rear")
        places = np.linspace(self.length / 2, -self.length / 2, self.axles)
        return [
            (f"{name}_{side}", (x, sign * self.track / 2), (0, sign), True)
            for name, x in zip(names, places, strict=True)
            for side, sign in SIDES
        ]


def loaded(rover, ahead=0.0, left=0.0, up=0.0):
    """Half of the chassis's mass becomes a load, placed so that it moves the centre of mass by about that much."""
    share = 0.4  # of the whole robot's mass
    x, y = rover.origin
    position = [x + ahead / share, y + left / share, rover.radius / 4 + up / share]
    rover.parts["base"]["mass_kg"] = rover.mass * share
    rover.parts["load"] = {
        "kind": "Component",
        "mass_kg": rover.mass * share,
        "bodies": [{"box": [rover.length / 3, rover.track / 3, rover.radius]}],
    }
    rover.connectors["load_mount"] = {"pos": [float(each) for each in position], "dir": [0, 0, 1]}
    rover.lines["load"] = 'Component load(ref = "load", on = @chassis.load_mount)'
    return rover


def varied_rover(seed):
    """The types take turns. A third have weak motors. Half have the weight toward an end, half aside, half high."""
    random = np.random.RandomState(seed)

    def between(low, high):
        return float(low * (high / low) ** random.uniform())

    def in_half(low, high):
        return between(low, high) * random.randint(2)

    def to_either_side(low, high):
        return in_half(low, high) * int(random.choice([-1, 1]))

    size = between(0.15, 1.0)
    aspect = between(0.5, 1.8)
    length = size * min(aspect, 1)
    track = size / max(aspect, 1)
    kind = TYPES[seed % len(TYPES)]
    axles = int(random.choice([2, 2, 3, 4])) if kind == "Diff_drive" else 2
    radius = round(min(size * random.uniform(0.08, 0.2), 0.4 * length / (axles - 1)), 4)
    mass = size**2 * between(15, 100)
    torque = mass * 9.81 * radius * (between(0.03, 0.3) if random.randint(3) == 0 else between(0.3, 1.5))
    speed = math.sqrt(size) * between(0.6, 2.5) / radius
    figures = (kind, length, track, radius, mass, torque, speed)
    rover = ManyWheeled(*figures, axles=axles) if axles > 2 else Rover(*figures, front_drive=seed % 16 > 7)
    ahead, left, up = to_either_side(0.005, 0.2) * length, to_either_side(0.02, 0.15) * track, in_half(0.1, 0.8) * track
    return loaded(rover, ahead, left, up)


class Verdict(NamedTuple):
    error: float  # the worst, over the twists
    twist: tuple  # where that was
    warnings: dict  # the messages of the kinematics rules

    @property
    def follows(self):
        return self.error <= FOLLOWS_WITHIN


def exported_driver(rover, folder):
    report = export(rover.write(folder), folder / "out" / "robot.xml")
    return load_driver(folder / "out" / "robot-scene.xml"), report


def kinematics_warnings(report):
    return {each["rule"]: each["message"] for each in report["findings"] if each["rule"].startswith("kinematics.")}


def reported_twists(driver, drive, size, fastest_arc=FASTEST_ARC):
    """Straights, arcs each way on twice the size, and spins and strafes where it can, at shares of its limits."""
    speed = drive["top_speed_m_s"]
    radius = max(2 * size, 1.3 * drive.get("min_turning_radius_m", 0))
    arc_speed, _, _ = driver.kinematics.limited((speed, 0, speed / radius))
    if drive["type"] in SKIDDING_TYPES:
        arc_speed = min(arc_speed, fastest_arc * math.sqrt(size) / max(SHARES))
    arc_rate = arc_speed / radius
    fastest = [(speed, 0, 0), (arc_speed, 0, arc_rate), (arc_speed, 0, -arc_rate), (-arc_speed, 0, arc_rate)]
    if "min_turning_radius_m" not in drive:
        # One that reports that it cannot spin is asked to all the same.
        fastest.append((0, 0, drive["top_turn_rate_rad_s"] or speed / size))
    if "top_sideways_speed_m_s" in drive:
        fastest.append((0, drive["top_sideways_speed_m_s"], 0))
    return [tuple(share * each for each in twist) for share in SHARES for twist in fastest]


def settled_twist(driver, drive, twist, seconds=2):
    """The mean twist, once the driver's ramp has ended and the base has had time to settle."""
    wheel_speed = max(abs(speed) * wheel.radius for speed, wheel in _wheel_speeds(driver, twist))
    settle = 1.5 + wheel_speed / driver.base.max_accel
    return achieved_twist(driver, twist, drive["centre_m"], settle=settle, seconds=seconds)


def _wheel_speeds(driver, twist):
    return zip(driver.base.command(twist).speeds, driver.base.wheels, strict=True)


def judge(rover, folder, fastest_arc=FASTEST_ARC):
    driver, report = exported_driver(rover, folder)
    drive = report["drive"]
    size = max(rover.length, rover.track)
    errors = {}
    for twist in reported_twists(driver, drive, size, fastest_arc):
        errors[twist] = twist_error(settled_twist(driver, drive, twist), twist, size / 2)
    worst = max(errors, key=errors.get)
    return Verdict(errors[worst], worst, kinematics_warnings(report))
