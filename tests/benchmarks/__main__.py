import sys

import linkwright

from . import exports, interface, joints, simulation

BENCHMARKS = {
    "exports": exports.main,
    "simulation": simulation.main,
    "interface": interface.main,
    "joints": joints.main,
}

linkwright.register()
for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
