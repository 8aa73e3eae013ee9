"""The layers of a robot's asset. REP-0158 keeps plain UsdPhysics apart from what only one program reads."""

from typing import NamedTuple

from .usda import Layer


class Layers(NamedTuple):
    """Each is a file of its name. The strongest comes first."""

    isaac: Layer  # the tags by which Isaac Sim's tools find a robot
    ros: Layer
    physx: Layer
    newton: Layer  # with the attributes of its MuJoCo solver
    physics: Layer  # plain UsdPhysics
    materials: Layer
    base: Layer  # links and shapes, without physics

    @classmethod
    def under(cls, root: str) -> "Layers":
        return cls(*(Layer(root) for _ in cls._fields))

    @classmethod
    def all_in(cls, layer: Layer) -> "Layers":
        """For a scene, which is one file."""
        return cls(*(layer for _ in cls._fields))
