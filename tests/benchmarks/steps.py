"""How the report's highest step compares with the highest that is climbed in MuJoCo."""

import contextlib
import math
import tempfile
from pathlib import Path

from linkwright.export import check
from tests.support.generated import random_rover
from tests.support.programs import MOBILE_STARTERS, STARTERS
from tests.support.rovers import EIGHT, SIX, many_wheeled
from tests.support.steps import climbs_step

GENERATED = 5


def _climbed_share(source):
    """Of the reported height, by bisection between a half and four times that, to within 3%."""
    reported = check(source)["drive"]["max_step_m"]
    low, high = 0.5, 4.0
    for _ in range(6):
        share = math.sqrt(low * high)
        low, high = (share, high) if climbs_step(source, share * reported) else (low, share)
    return low


def _row(name, source, generated=()):
    drive = check(source)["drive"]
    share = _climbed_share(source)
    shares = [_climbed_share(rover.write(Path("generated").absolute())) for rover in generated]
    others = f"{min(shares):.0%} to {max(shares):.0%}" if shares else ""
    reported = f"{drive['max_step_m'] * 1000:g} mm ({drive['step_limited_by']})"
    print(f"| {name} | {reported} | {share:.0%} | {others} |", flush=True)


def main():
    print("| Robot | `max_step_m` | Climbed | Climbed by five generated robots of its type |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in MOBILE_STARTERS:
            kind = check(STARTERS[name])["drive"]["type"]
            seeds = range(4, 4 + GENERATED) if name != "rover" else ()  # its type's are in skid_steer's row
            _row(f"`{name}`", STARTERS[name], [random_rover(kind, seed) for seed in seeds])
        _row("six rigid wheels", many_wheeled(SIX))
        _row("eight rigid wheels", many_wheeled(EIGHT))
