"""The reported payload of other people's arms, hung on them in MuJoCo."""

import contextlib
import tempfile

from tests.support.arms import Loaded
from tests.support.programs import STARTERS
from tests.support.stripped import DATA

URDFS = ("so101", "ur5_robot", "ur10_robot", "panda", "xarm7")  # each has position servos


def main():
    sources = {"`arm` starter": (STARTERS["arm"], {})}
    for name in URDFS:
        sources[name] = (next(DATA.rglob(f"{name}.urdf")), {"base": "fixed"})

    print("| Arm | Reach | Payload | Limited by | Sinks under 90% | Under 120% |")
    print("|---|---|---|---|---|---|")
    for name, (source, options) in sources.items():
        with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
            loaded = Loaded(source, **options)
        arm = loaded.arm
        drops = f"{loaded.drop_under(0.9):.1%} | {loaded.drop_under(1.2):.0%}"
        print(f"| {name} | {arm['reach_m']:.3f} m | {arm['payload_kg']:.3g} kg | `{arm['limited_by']}` | {drops} |")
