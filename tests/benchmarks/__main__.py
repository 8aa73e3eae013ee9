import sys

from . import interface, simulation

BENCHMARKS = {"simulation": simulation.main, "interface": interface.main}

for name in sys.argv[1:] or BENCHMARKS:
    BENCHMARKS[name]()
