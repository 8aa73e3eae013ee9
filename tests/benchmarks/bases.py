"""Whether awkward robots of every wheeled and tracked type follow their commands, or are warned of."""

import math
import tempfile
from collections import Counter
from pathlib import Path

from tests.support.generated import TYPES
from tests.support.varied import SKIDDING_TYPES, judge, varied_rover

SEEDS = range(20_000, 20_200)  # the model's constants were chosen on lower ones
COLUMNS = {
    (True, False): "Follows",
    (True, True): "Follows, and warned",
    (False, True): "Off, and warned",
    (False, False): "Off, not warned",
}


def _verdict(rover, **options):
    with tempfile.TemporaryDirectory() as scratch:
        return judge(rover, Path(scratch), **options)


def _row(name, verdicts):
    counts = Counter((verdict.follows, bool(verdict.warnings)) for verdict in verdicts)
    worst = max((verdict.error for verdict in verdicts if not verdict.warnings), default=0)
    return f"| {name} | {' | '.join(str(counts[key]) for key in COLUMNS)} | {worst:.1%} |"


def main():
    print(f"| Type | {' | '.join(COLUMNS.values())} | Worst error without a warning |\n|---|---|---|---|---|---|")
    rovers = [varied_rover(seed) for seed in SEEDS]
    everyone = []
    for kind in TYPES:
        verdicts = [_verdict(rover) for rover in rovers if rover.kind == kind]
        everyone += verdicts
        print(_row(f"`{kind}`", verdicts), flush=True)
    print(_row("all", everyone))
    unbounded = [_verdict(rover, fastest_arc=math.inf) for rover in rovers if rover.kind in SKIDDING_TYPES]
    print(_row("the skidding ones, with no bound on an arc's speed", unbounded))
