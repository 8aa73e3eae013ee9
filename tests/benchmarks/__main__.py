import sys

from . import simulation

BENCHMARKS = {"simulation": simulation.main}

for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
