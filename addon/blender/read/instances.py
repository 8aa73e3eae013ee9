"""Where the placements and joints of an assembly came from in a scene."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...geometry import pose
from ...geometry.pose import Array
from .scene_index import Scope


@dataclass(eq=False)
class Visit:
    """One placement of a scope."""

    scope: Scope
    matrix: Array  # from the scope's coordinates to the robot's frame, in metres
    root: str  # the placement that the scope's loose objects belong to
    level: int = 0
    names: dict[Any, str] = field(default_factory=dict)

    @cached_property
    def scale(self) -> float:
        """Metres per unit of the scope."""
        return round(math.cbrt(abs(pose.determinant(self.matrix))), 12)


@dataclass(eq=False)
class Spot:
    """Where a placement or a joint came from."""

    obj: Any
    visit: Visit
    frame: Array  # as shown, in the robot's frame
