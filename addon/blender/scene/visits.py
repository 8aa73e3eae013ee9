"""Where the placements and joints of an assembly came from in a scene."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...geometry.pose import Array
from .survey import Scope


@dataclass(eq=False)
class Visit:
    """One placement of a scope."""

    scope: Scope
    matrix: Array  # from the scope's coordinates to the robot's frame, in metres
    root: str  # the placement that the scope's loose objects belong to
    level: int = 0
    names: dict[Any, str] = field(default_factory=dict)

    @property
    def scale(self) -> float:
        """Metres per unit of the scope."""
        return round(float(np.cbrt(abs(np.linalg.det(self.matrix)))), 12)


@dataclass(eq=False)
class Spot:
    """Where a placement or a joint came from."""

    obj: Any
    visit: Visit
    frame: Array  # as shown, in the robot's frame
