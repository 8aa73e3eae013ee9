"""What is in the way of what. Parts are named as they are placed."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..geometry.mesh import bounds, extent
from ..geometry.pose import Array

When = Literal["rest", "turning", "steering"]


@dataclass(frozen=True, eq=False)
class Clash:
    part: str  # the one that moves, or else the one that is further from the root
    other: str
    when: When
    point: Array  # a place where they meet, in the robot's frame
    width: float  # across all those places
    steering_rad: float | None = None  # the least steering at which they do; to the left is positive

    @classmethod
    def near(cls, points: Array, part: str, other: str, when: When, steering_rad: float | None = None) -> "Clash":
        """Its point is the most central of those at which they meet."""
        distances = np.linalg.norm(points - bounds(points).mean(axis=0), axis=1)
        return cls(part, other, when, points[distances.round(6).argmin()], extent(points), steering_rad)


@dataclass(frozen=True)
class View:
    """What its own robot hides from a lidar or a camera."""

    sensor: str
    blocked_rad: float  # the bearings at which any channel, or any row of pixels, is blocked
    blocked_share: float  # of all its rays, or of its image
    sectors: tuple[tuple[float, float], ...]  # those bearings, each range from right to left; 0 is straight ahead
    blocked_by: tuple[str, ...]  # the part that hides most comes first


@dataclass(frozen=True)
class Clearance:
    clashes: tuple[Clash, ...]  # one for each pair of parts, the widest first
    is_complete: bool  # or the search for them stopped at a limit
    views: tuple[View, ...]  # of each lidar and camera, in the order in which they are placed
