"""How a collision shape behaves where it touches something."""

import math
from dataclasses import dataclass, replace
from typing import Literal

GROUND_FRICTION = 1.0  # between a tyre or a foot and the floor


@dataclass(frozen=True)
class Contact:
    """A value of None leaves the simulator's default."""

    kind: Literal["solid", "wheel", "caster", "foot"] = "solid"  # a track is a wheel here
    friction: float | None = None  # of a wheel: along the way that it grips
    cross_friction: float | None = None  # across that way
    settling_time: float | None = None  # s: how quickly the contact pushes back what has sunk in
    give: float | None = None  # m: the depth over which a soft contact firms up
    is_firm: bool = False  # it gives as little as the simulator allows, so that what is gripped stays

    def softened(self, factor: float) -> "Contact":
        """A soft contact that gives `factor` times as far, and still rests at the same share of that."""
        if self.give is None or self.settling_time is None:
            return self
        return replace(self, give=self.give * factor, settling_time=round(self.settling_time * math.sqrt(factor), 4))


SOLID = Contact()
