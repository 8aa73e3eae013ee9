"""An obstacle or a prop, as the compiler finishes it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..geometry.inertia import Inertia
from ..geometry.mesh import Mesh, bounds
from ..geometry.pose import Array
from ..geometry.sweeping import Skin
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
    collisions: tuple[Shape, ...] = ()  # a mesh is as it looks: it may be hollow or open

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

    @cached_property
    def skin(self) -> Skin:
        """What collides, in the same frame as `pose`."""
        return Skin(self._placed_meshes())

    @cached_property
    def bounds(self) -> Array:
        """Of the skin."""
        return bounds(np.concatenate([mesh.bounds_under(frame) for mesh, frame in self._placed_meshes()]))

    def _placed_meshes(self) -> list[tuple[Mesh, Array]]:
        return [(body.mesh, self.pose @ body.transform) for body in self.stated.part.bodies if body.role != "visual"]
