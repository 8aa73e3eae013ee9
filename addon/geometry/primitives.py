"""Shapes that every simulator knows. Each is centred on its origin; the round ones lie along z."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from . import modelling, pose
from .inertia import Inertia
from .mesh import Mesh

_BOX_TRIANGLES = np.array(
    [[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
     [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]]
)  # fmt: skip


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    z: float


@dataclass(frozen=True)
class Cylinder:
    radius: float
    length: float


@dataclass(frozen=True)
class Sphere:
    radius: float


@dataclass(frozen=True)
class Capsule:
    radius: float
    length: float  # of the straight part


Primitive = Box | Cylinder | Sphere | Capsule
PRIMITIVES: dict[str, type[Primitive]] = {
    "box": Box,
    "cylinder": Cylinder,
    "sphere": Sphere,
    "capsule": Capsule,
}


def kind_of(shape: Primitive) -> str:
    return type(shape).__name__.lower()


@lru_cache(maxsize=1024)
def tessellate(shape: Primitive) -> Mesh:
    if isinstance(shape, Box):
        signs = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
        return Mesh(signs * (shape.x / 2, shape.y / 2, shape.z / 2), _BOX_TRIANGLES)
    radius = shape.radius
    half = 0.0 if isinstance(shape, Sphere) else shape.length / 2
    if isinstance(shape, Cylinder):
        return modelling.lathe(np.array([(0, -half), (radius, -half), (radius, half), (0, half)]))
    angles = np.linspace(0, math.pi / 2, 9)
    dome = np.column_stack([np.cos(angles), np.sin(angles)]).round(15) * radius + (0, half)
    return modelling.lathe(np.concatenate([dome[::-1] * (1, -1), dome]), 32)


def exact_inertia(shape: Primitive) -> Inertia:
    """The closed form, at unit density."""
    if isinstance(shape, Box):
        volume = shape.x * shape.y * shape.z
        return Inertia(volume, pose.ORIGIN, np.diag([shape.x**2, shape.y**2, shape.z**2]) * volume / 12)
    radius = shape.radius
    length = 0.0 if isinstance(shape, Sphere) else shape.length
    tube = math.pi * radius**2 * length
    ball = 0.0 if isinstance(shape, Cylinder) else 4 / 3 * math.pi * radius**3
    across = tube * radius**2 / 4 + ball * radius**2 / 5
    along = tube * length**2 / 12 + ball * (radius**2 / 5 + length**2 / 4 + 3 * length * radius / 8)
    return Inertia(tube + ball, pose.ORIGIN, np.diag([across, across, along]))
