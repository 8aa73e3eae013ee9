"""Shapes that every simulator knows. Each is centred on its origin; the round ones lie along z."""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from . import modelling, pose
from .inertia import Inertia
from .mesh import Mesh

_CAP_POINTS = 9  # from the equator to the pole of a sphere or a capsule
_CAP_SEGMENTS = 32
_BOX_CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
_BOX_TRIANGLES = np.array(
    [[0, 1, 3], [0, 3, 2], [4, 6, 7], [4, 7, 5], [0, 4, 5], [0, 5, 1],
     [2, 3, 7], [2, 7, 6], [0, 2, 6], [0, 6, 4], [1, 5, 7], [1, 7, 3]]
)  # fmt: skip


@dataclass(frozen=True)
class Box:
    """Its full lengths along each axis."""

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
_KINDS = {shape_type: kind for kind, shape_type in PRIMITIVES.items()}


def kind_of(shape: Primitive) -> str:
    """The shape's key in `PRIMITIVES`."""
    return _KINDS[type(shape)]


@lru_cache(maxsize=1024)
def tessellate(shape: Primitive) -> Mesh:
    if isinstance(shape, Box):
        return Mesh(_BOX_CORNERS * (shape.x / 2, shape.y / 2, shape.z / 2), _BOX_TRIANGLES)
    if isinstance(shape, Sphere):
        return _tessellate_capsule(shape.radius, length=0.0)
    if isinstance(shape, Capsule):
        return _tessellate_capsule(shape.radius, shape.length)
    top = shape.length / 2
    return modelling.lathe(np.array([(0, -top), (shape.radius, -top), (shape.radius, top), (0, top)]))


def _tessellate_capsule(radius: float, length: float) -> Mesh:
    quarter_circle = modelling.on_unit_circle(np.linspace(0, math.pi / 2, _CAP_POINTS))
    upper_cap = quarter_circle * radius + (0, length / 2)
    lower_cap = upper_cap[::-1] * (1, -1)
    return modelling.lathe(np.concatenate([lower_cap, upper_cap]), _CAP_SEGMENTS)


def exact_inertia(shape: Primitive) -> Inertia:
    """The shape's inertia at unit density, in closed form."""
    if isinstance(shape, Box):
        volume = shape.x * shape.y * shape.z
        return Inertia(volume, pose.ORIGIN, np.diag([shape.x**2, shape.y**2, shape.z**2]) * volume / 12)

    # A round shape is a cylinder with half a ball on each end. Either may have no volume.
    radius = shape.radius
    length = 0.0
    if not isinstance(shape, Sphere):
        length = shape.length
    cylinder_volume = math.pi * radius**2 * length
    ball_volume = 0.0
    if not isinstance(shape, Cylinder):
        ball_volume = 4 / 3 * math.pi * radius**3

    radial_spread = cylinder_volume * radius**2 / 4 + ball_volume * radius**2 / 5
    ball_axial_spread = ball_volume * (radius**2 / 5 + length**2 / 4 + 3 * length * radius / 8)
    axial_spread = cylinder_volume * length**2 / 12 + ball_axial_spread
    return Inertia(cylinder_volume + ball_volume, pose.ORIGIN, np.diag([radial_spread, radial_spread, axial_spread]))
