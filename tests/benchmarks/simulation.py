"""How closely each type follows its commands in MuJoCo, and how fast it simulates."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from linkwright.export import check, export
from tests.support.driving import achieved_twist, load_driver, trial_twists, twist_error
from tests.support.generated import random_rover
from tests.support.plates import PLATES, plate_robot, random_size, worst_twist_error
from tests.support.programs import LEGGED_STARTERS, MOBILE_STARTERS, STARTERS

from .releases import FIRST_RELEASE, release
from .timing import heading, medians, on_one_core, row


def _load(source, folder):
    drive = export(source, folder / "robot.xml")["drive"]
    return load_driver(folder / "robot-scene.xml"), drive


def _worst_error(driver, drive, size):
    return max(
        twist_error(achieved_twist(driver, t, drive["centre_m"]), t, size / 2) for t in trial_twists(drive, size)
    )


def _real_time_factor(driver, steps=5000):
    began = time.perf_counter()
    for _ in range(steps):
        driver.step(0.3, 0, 0.3)
    return steps * driver.model.opt.timestep / (time.perf_counter() - began)


def against_first_release():
    heading()
    with on_one_core(), release() as now, release(FIRST_RELEASE) as first:
        for name in MOBILE_STARTERS:
            if name != "rover":  # it is newer
                times = medians(*(partial(each, "drive_starter", name) for each in (now, first)), repeats=41)
                row(f"a simulated second of `{name}`; against {FIRST_RELEASE}", *times, 1)


def plates():
    print("\n| Plate | Worst twist error over ten sizes | Findings |\n|---|---|---|")
    for kind, ref in PLATES.items():
        errors = []
        finding_count = 0
        for seed in range(10):
            plate, wheel = random_size(kind, seed)
            with tempfile.TemporaryDirectory() as scratch:
                source = Path(scratch, "robot.assembly")
                source.write_text("\n".join(plate_robot(kind, plate, wheel)))
                finding_count += len(check(source, "mjcf")["findings"])
                errors.append(worst_twist_error(*_load(source, source.parent), plate))
        print(f"| `{ref}` | {max(errors):.1%} | {finding_count} |", flush=True)


def main():
    print("| Starter | Worst twist error | Over ten generated robots | Times real time |\n|---|---|---|---|")
    for name in MOBILE_STARTERS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            driver, drive = _load(STARTERS[name], folder)
            factor = max(_real_time_factor(driver) for _ in range(3))
            rovers = [random_rover(drive["type"], seed) for seed in range(10)]
            generated = max(_worst_error(*_load(r.write(folder), folder), max(r.length, r.track)) for r in rovers)
            print(f"| `{name}` | {_worst_error(driver, drive, 0.3):.1%} | {generated:.1%} | {factor:.0f} |", flush=True)

    print(
        "\n| Starter | Worst twist error at 25% of its top speeds | At 60% | At 100% | Times real time |"
        "\n|---|---|---|---|---|"
    )
    for name in LEGGED_STARTERS:
        with tempfile.TemporaryDirectory() as scratch:
            driver, drive = _load(STARTERS[name], Path(scratch))
            tops = np.diag([drive[key] for key in ("top_speed_m_s", "top_sideways_speed_m_s", "top_turn_rate_rad_s")])
            worst = [
                max(
                    twist_error(achieved_twist(driver, twist, drive["centre_m"], seconds=29), twist, 0.15)
                    for twist in map(tuple, share * np.concatenate([tops, -tops]))
                )
                for share in (0.25, 0.6, 1)
            ]
            print(f"| `{name}` | {' | '.join(f'{error:.1%}' for error in worst)} | {_real_time_factor(driver):.0f} |")
    plates()
