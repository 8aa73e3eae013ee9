"""Robots on the library's plates, with its wheels of any size."""

import random

from linkwright.model.chassis import CHASSIS_TYPES, MOUNT_PLACES
from tests.support.driving import achieved_twist, trial_twists, twist_error

PLATES = {
    "Diff_drive": "plate_base", "Diff_two_caster": "plate_two_wheel", "Tracked": "plate_tracked",
    "Mecanum_four_wheel": "plate_mecanum", "Omni_drive": "plate_omni_four", "Omni_three_wheel": "plate_omni_three",
    "Tricycle": "plate_tricycle", "Ackermann": "plate_car", "Legged": "plate_quadruped",
}  # fmt: skip
WHEELS = {"Standard": "standard_wheel", "Omni_wheel": "omni_wheel", "Track": "rubber_track"}
CORNERS = ("front_left", "front_right", "rear_left", "rear_right")


def keys(values):
    return "".join(f", {name} = {value:.4f}" for name, value in values.items())


def plate_robot(kind, plate, wheel):
    """The lines of a program. `plate` and `wheel` are their parameters."""
    chassis_type = CHASSIS_TYPES[kind]
    # Big tracks are heavy, and hard to skid.
    motor, battery = ("planetary_42", "lipo_6s") if kind == "Tracked" else ("gearmotor_37d", "lipo_3s")
    lines = [
        f'{kind} chassis(ref = "{PLATES[kind]}"{keys(plate)})',
        f'Battery battery(ref = "{battery}", on = @chassis.battery_tray)',
    ]
    if chassis_type.walks:
        return lines + [f'Leg {corner}(ref = "leg_180", on = @chassis.leg_mount_{corner})' for corner in CORNERS]

    def add_motor(name, ref, seat):
        lines.append(f'Motor {name}(ref = "{ref}", on = @chassis.{seat}, command = @driver)')

    lines.append('MotorDriver driver(ref = "quad_hbridge", on = @chassis.driver_tray, supply = @battery)')
    if kind == "Ackermann":
        add_motor("motor", motor, "motor_seat_rear")
    if chassis_type.steered:
        add_motor("servo", "servo_standard", "servo_seat")
    if chassis_type.needs_caster:
        height = keys({"height": wheel["diameter"] / 2})
        lines.append(f'Caster caster(ref = "ball_caster", on = @chassis.caster_mount{height})')
    for mount in chassis_type.mounts:
        place = mount.removeprefix("wheel_mount_")
        on = f"chassis.{mount}"
        if mount in chassis_type.driven and kind != "Ackermann":
            add_motor(f"motor_{place}", motor, mount)
            on = f"motor_{place}.shaft"
        if mount in chassis_type.steered:
            on += ", steering_motor = @servo"
        hand = "left" if MOUNT_PLACES[mount].mecanum_hand < 0 else "right"
        ref = WHEELS.get(chassis_type.wheel_kind, f"mecanum_wheel_{hand}")
        lines.append(f'{chassis_type.wheel_kind} wheel_{place}(ref = "{ref}", on = @{on}{keys(wheel)})')
    return lines


def random_size(kind, seed):
    """The parameters of the plate and of its wheels."""
    draw = random.Random(f"{kind} {seed}").uniform
    length = round(draw(0.3, 0.42 if kind == "Legged" else 0.6), 3)
    plate = {"length": length, "width": round(length * draw(0.68, 0.9), 3), "thickness": round(draw(0.002, 0.004), 4)}
    diameter = 2 * round(draw(0.035, 0.25 * length), 3)
    share = draw(0.4, 0.5) if CHASSIS_TYPES[kind].holonomic else draw(0.2, 0.4)
    wheel = {"diameter": diameter, "width": round(share * diameter, 4)}
    if kind == "Omni_three_wheel":
        plate = {"diameter": length, "axle_drop": draw(0.025, 0.06)}
    elif kind == "Tracked":
        plate["wheelbase"] = wheel["length"] = round(length * draw(0.6, 0.8), 3)
    elif kind in ("Diff_drive", "Mecanum_four_wheel"):
        plate["wheelbase"] = round(length * draw(0.6, 0.8), 3)
    elif kind == "Tricycle":
        plate["axle_drop"] = diameter / 2 + 0.01
    return plate, wheel


def worst_twist_error(driver, drive, plate):
    """By the methods of docs/performance.md."""
    size = plate.get("length") or plate["diameter"]
    twists, seconds = trial_twists(drive, size), 3
    if drive["type"] == "Legged":
        twists, seconds = [(0.2, 0, 0), (0.15, 0, 0.4)], 29
    achieved = {twist: achieved_twist(driver, twist, drive["centre_m"], seconds=seconds) for twist in twists}
    return max(twist_error(achieved[twist], twist, size / 2) for twist in twists)
