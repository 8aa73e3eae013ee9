import sys

import linkwright

from . import exports, interface, joints, simulation, steps

BENCHMARKS = {
    "exports": exports.main,
    "simulation": simulation.main,
    "steps": steps.main,
    "interface": interface.main,
    "joints": joints.main,
}

linkwright.register()
for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
