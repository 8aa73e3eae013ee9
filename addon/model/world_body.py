"""An obstacle or a prop, as the compiler finishes it."""

from dataclasses import dataclass

from ..geometry.inertia import Inertia
from ..geometry.pose import Array
from .assembly import WorldObject
from .robot import Shape

FLOOR = "floor"  # the name of the built-in one


@dataclass(frozen=True, eq=False)
class WorldBody:
    name: str  # of its body in a simulator
    stated: WorldObject
    inertia: Inertia | None  # None for an obstacle
    # These two are worked out for a World only, since they are slow for a large mesh. They are in its own frame.
    visuals: tuple[Shape, ...] = ()
    collisions: tuple[Shape, ...] = ()  # each is convex

    @property
    def is_prop(self) -> bool:
        return self.stated.kind == "Prop"

    @property
    def pose(self) -> Array:
        """In the frame that the robot's root has at the start."""
        return self.stated.pose

    @property
    def friction(self) -> float | None:
        return self.stated.part.friction
