"""A part: bodies, connectors and a spec in a frame of its own, wherever it is placed."""

import math
import weakref
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import TypeVar

import numpy as np

from ..geometry import pose
from ..geometry.exact_faces import ExactCylinder
from ..geometry.mesh import Material, Mesh
from ..geometry.pose import Array
from ..geometry.primitives import Primitive, exact_inertia, tessellate
from ..geometry.solids import Solid, find_solids
from ..geometry.texturing import textured_primitive
from .part_kinds import KINDS
from .spec import NO_SPEC, PartSpec
from .stretch import Stretch

SomeSpec = TypeVar("SomeSpec", bound=PartSpec)

MATE = "mate"  # the mating connector of a part that is made from meshes or from an import
ROLES = ("both", "visual", "collision")  # what a body is used for
COLLISION_MODES = ("mesh", "hull", "convex", "box", "cylinder", "sphere", "capsule", "fit")
MAX_WALL_M = 0.1  # a thicker one is surely in millimetres
_ALONG_Y = pose.frame_along(pose.Y)


@dataclass(frozen=True, eq=False)
class Body:
    """One shape of a part."""

    name: str
    shape: Mesh | Primitive
    transform: Array = field(default_factory=lambda: pose.IDENTITY)  # rigid for a primitive, else affine
    materials: tuple[Material, ...] = (Material(),)
    role: str = "both"
    mass: float | None = None
    added: bool = False  # its mass is added to the mass that the part states
    moves_with: str | None = None  # the leg joint that carries it
    cylinders: tuple[ExactCylinder, ...] = ()  # of a mesh from CAD, before the transform

    @property
    def mesh(self) -> Mesh:
        if isinstance(self.shape, Mesh):
            return self.shape
        texture = self.materials[0].texture
        if texture:
            return textured_primitive(self.shape, texture.projection)
        return tessellate(self.shape)

    @property
    def is_primitive(self) -> bool:
        return not isinstance(self.shape, Mesh)

    @property
    def points(self) -> Array:
        """The vertices, in the part's frame."""
        return pose.apply(self.transform, self.mesh.vertices)

    @property
    def solids(self) -> tuple[Solid, ...]:
        """The closed solids, before the transform."""
        if isinstance(self.shape, Mesh):
            return find_solids(self.shape).solids
        return (Solid(exact_inertia(self.shape), (0,)),)

    @property
    def volume(self) -> float:
        # A solid's inertia is that of unit density, so its mass is its volume.
        unscaled = sum(solid.inertia.mass for solid in self.solids)
        return unscaled * abs(pose.determinant(self.transform))

    def with_default_density(self, density: float | None) -> "Body":
        """The body with that density in each of its materials that states none."""
        materials = tuple(replace(material, density=material.density or density) for material in self.materials)
        return replace(self, materials=materials)

    def transformed(self, transform: Array) -> "Body":
        """The body under an affine transform. A primitive stays one unless it is stretched unevenly."""
        if transform is pose.IDENTITY:
            return self
        total = transform @ self.transform
        if isinstance(self.shape, Mesh):
            return replace(self, transform=total)

        factor = math.cbrt(abs(pose.determinant(total)))
        rotation = total[:3, :3] / factor
        is_even = np.abs(rotation.T @ rotation - np.eye(3)).max() < 1e-6
        if not is_even:
            return replace(self, shape=self.mesh, transform=total)
        sizes = [float(f"{size * factor:.12g}") for size in astuple(self.shape)]
        frame = pose.rigid_part(pose.affine(rotation, total[:3, 3]))
        return replace(self, shape=type(self.shape)(*sizes), transform=frame)


def bodies_key(bodies: Sequence[Body]) -> Hashable:
    """Equal for the same meshes in the same places. It keeps none of them alive."""
    return tuple((weakref.ref(body.mesh), body.transform.tobytes()) for body in bodies)


@dataclass(frozen=True, eq=False)
class Steering:
    """The kingpin of a steered wheel mount."""

    axis: Array  # in the part's frame
    max_angle: float


@dataclass(frozen=True)
class Driveline:
    """What a motor on a connector turns, through belts or shafts that are not modelled."""

    turns: tuple[str, ...]  # the wheel mounts
    reduction: float | None = None  # motor turns per wheel turn


@dataclass(frozen=True, eq=False)
class Connector:
    """A place on a part where another is glued or jointed."""

    frame: Array  # its z is the connector's direction
    accepts: tuple[str, ...] = ()  # part kinds
    steering: Steering | None = None
    driveline: Driveline | None = None

    def stretched(self, matrix: Array) -> "Connector":
        steering = self.steering
        if steering is not None:
            steering = replace(steering, axis=pose.unit(matrix[:3, :3] @ steering.axis))
        return replace(self, frame=pose.pointing_frame(matrix @ self.frame), steering=steering)


@dataclass(frozen=True)
class Template:
    """The part file of a part with parameters, from which it can be built at another size."""

    text: str
    path: str  # empty if the text names no other file, so that it can be built anywhere
    stated: Mapping[str, float]  # the parameters that were set; the others have their defaults


@dataclass(frozen=True, eq=False)
class Part:
    ref: str  # its name in a library
    kind: str = "Component"  # a name in the table of part kinds
    bodies: tuple[Body, ...] = ()
    connectors: Mapping[str, Connector] = field(default_factory=dict)
    mates_by: str | None = None  # the connector that it is glued by; by default its origin
    mass: float | None = None
    density: float | None = None
    wall: float | None = None  # of a printed part: the thickness of its solid skin
    infill: float | None = None  # the share of the rest that is filled; with a wall, None is hollow
    com: tuple[float, ...] | None = None
    inertia: tuple[float, ...] | None = None  # ixx, iyy, izz, ixy, ixz, iyz about the centre of mass
    spec: PartSpec = NO_SPEC  # of its kind's spec type
    description: str = ""
    verbatim: bool = False  # as imported: each body is written as it is, and a stated inertia is never refused
    policy: bytes | None = None  # the ONNX file of a Legged chassis
    friction: float | None = None  # of its surface; None leaves the simulator's default
    parameters: Mapping[str, float] = field(default_factory=dict)  # the values that its part file was read with
    template: Template | None = None

    def spec_as(self, spec_type: type[SomeSpec]) -> SomeSpec:
        """The spec, where the caller knows the part's kind."""
        assert isinstance(self.spec, spec_type), f"A {self.kind} has no {spec_type.__name__}."
        return self.spec

    @property
    def drawn_bodies(self) -> list[Body]:
        return [body for body in self.bodies if body.role != "collision"]

    @property
    def outer_bodies(self) -> list[Body]:
        """Its true shape. Collision bodies are mostly rough, so they count only in a part that draws nothing."""
        return self.drawn_bodies or list(self.bodies)

    @property
    def mating_frame(self) -> Array:
        """The frame that glue puts on a connector; its z is the mating direction."""
        if self.mates_by is not None:
            return self.connectors[self.mates_by].frame
        if KINDS[self.kind].mates_along_y:
            return _ALONG_Y
        return pose.IDENTITY

    def stretched(self, matrix: Array) -> "Part":
        """The part under a scale about its origin. A stated mass or inertia stays as it is."""
        if pose.is_identity(matrix, within=1e-12):
            return self
        stretch = Stretch(matrix, self.mating_frame)
        return replace(
            self,
            bodies=tuple(body.transformed(matrix) for body in self.bodies),
            connectors={name: connector.stretched(matrix) for name, connector in self.connectors.items()},
            com=None if self.com is None else stretch.point(self.com),
            spec=self.spec.stretched(stretch),
        )
