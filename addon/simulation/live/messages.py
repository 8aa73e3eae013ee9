"""What Blender and a live simulation tell each other. Each Command is answered by one Frame."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...geometry.pose import Array

ServoUnit = Literal["rad", "m", "rad/s", "m/s", "N m", "N", ""]


class Stick(NamedTuple):
    """Where the keys ask the base to go. Each is -1, 0 or 1."""

    forward: int = 0
    left: int = 0
    turn: int = 0  # to the left


@dataclass(frozen=True)
class Servo:
    """An actuator that a slider commands."""

    name: str
    unit: ServoUnit  # none for an imported actuator that has a scale of its own
    lower: float
    upper: float
    home: float


@dataclass(frozen=True)
class Controls:
    """What a simulation has to command and to show."""

    bodies: tuple[str, ...]  # in the order of a frame's poses
    servos: tuple[Servo, ...]
    motors: tuple[str, ...]  # the actuators whose effort has a limit
    drives: bool  # it has a base
    strafes: bool
    steers: bool  # it turns only while it rolls


@dataclass(frozen=True)
class Command:
    seconds: float  # how far to advance
    stick: Stick = Stick()
    pace: float = 1.0  # the share of the top speeds that the stick asks for
    servo_goals: tuple[float, ...] = ()  # one for each servo


class Snapshot(NamedTuple):
    poses: Array  # by body: a position and a quaternion
    centre: Array  # where the robot is: its drive centre, or else its root


@dataclass(frozen=True, eq=False)
class Frame:
    time: float  # simulated seconds
    now: Snapshot
    recorded: list[Snapshot]  # the frames of a replay that have passed since the last answer
    speed: float  # m/s; negative in reverse
    turn_rate: float  # rad/s
    tilt: float  # rad
    effort_shares: Array  # by motor, from 0 to 1
    points: Array | None  # what the lidars see, in the world; None if that is as in the last frame
