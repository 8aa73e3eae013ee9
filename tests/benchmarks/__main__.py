import sys

import linkwright

from . import arms, bases, clashes, exports, growth, interface, joints, live, simulation, steps

BENCHMARKS = {
    "exports": exports.main,
    "growth": growth.main,
    "simulation": simulation.main,
    "stepping": simulation.against_first_release,
    "bases": bases.main,
    "steps": steps.main,
    "interface": interface.main,
    "joints": joints.main,
    "clashes": clashes.main,
    "arms": arms.main,
    "live": live.main,
}

linkwright.register()
for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
