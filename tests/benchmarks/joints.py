"""How many joints of real robots are found from their geometry alone."""

import time
from collections import Counter

from tests.support.stripped import REPORTED, TUNING, propose_joints, score, strip, urdf_of


def _row(name, counts, seconds):
    shares = [f"{counts[key]} ({counts[key] / counts['hinges']:.0%})" for key in ("pairs", "axes")]
    sure = f"{counts['sure_right']} of {counts['sure']}"
    print(f"| {name} | {counts['hinges']} | {' | '.join(shares)} | {sure} | {seconds:.1f} s |", flush=True)


def main():
    for title, names in (("Robots not tuned on", REPORTED), ("Robots tuned on", TUNING)):
        print(f"\n| {title} | Hinges | Pairs | Axes | `sure`, and right | CPU time |\n|---|---|---|---|---|---|")
        total = Counter()
        times = []
        for name in names:
            stripped = strip(urdf_of(name))
            began = time.process_time()
            proposals = propose_joints(stripped.assembly())
            times.append(time.process_time() - began)
            counts = score(stripped, proposals)
            total.update(counts)
            _row(name, counts, times[-1])
        _row(f"all {len(names)}, and the slowest", total, max(times))
