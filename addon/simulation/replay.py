"""What a trial leaves, as plain data that needs no MuJoCo and can pass between processes."""

from dataclasses import dataclass

from ..geometry.pose import Array
from .outcome import Outcome

FRAMES_PER_SECOND = 30


@dataclass(frozen=True, eq=False)
class Replay:
    outcome: Outcome
    poses: dict[str, Array]  # of each link and prop, by its name. A row for each frame: a position and a quaternion

    # These have a row for each physics step.
    timestep: float
    path: Array  # the drive centre's x, y and heading; empty without a base
    odometry: Array  # where the wheels say that it is; empty without wheels
    efforts: dict[str, Array]  # by the joint's name
