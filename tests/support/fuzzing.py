"""The examples are seeded. LINKWRIGHT_FUZZ=N tries N times as many, at random."""

import os

from hypothesis import HealthCheck, settings

MORE = int(os.environ.get("LINKWRIGHT_FUZZ", "0"))
fuzzed = settings(
    max_examples=150 * max(MORE, 1),
    derandomize=not MORE,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
