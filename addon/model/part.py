"""A part: bodies, connectors and figures in a frame of its own, wherever it is placed."""

import math
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace
from typing import Any

import numpy as np

from ..geometry import pose
from ..geometry.mesh import Material, Mesh
from ..geometry.pose import Array, Vector
from ..geometry.primitives import Primitive, exact_inertia, tessellate
from ..geometry.solids import Solid, find_solids

WHEEL_KINDS = ("Standard", "Omni_wheel", "Mecanum")
ROLLING_KINDS = (*WHEEL_KINDS, "Track")
_MATED_ALONG_Y = (*ROLLING_KINDS, "Motor", "Caster")
SEATED_KINDS = (*_MATED_ALONG_Y, "Leg")  # these must meet a connector
SENSOR_KINDS = ("Lidar", "Imu", "Camera")
PART_KINDS = (*SEATED_KINDS, "Battery", "MotorDriver", "Component", *SENSOR_KINDS)
BASE_KIND = "Base"  # the root of a design that has no chassis
MATE = "mate"  # the mating connector of a part that is made from meshes or from an import
ROLES = ("both", "visual", "collision")
COLLISION_MODES = ("mesh", "hull", "convex", "box", "cylinder", "sphere", "capsule", "fit")


@dataclass(frozen=True, eq=False)
class Body:
    name: str
    shape: Mesh | Primitive
    transform: Array = field(default_factory=lambda: pose.IDENTITY)  # rigid for a primitive, else affine
    materials: tuple[Material, ...] = (Material(),)
    role: str = "both"
    mass: float | None = None
    added: bool = False  # it weighs on top of what the part states
    moves_with: str | None = None  # the leg joint that carries it

    @property
    def mesh(self) -> Mesh:
        return self.shape if isinstance(self.shape, Mesh) else tessellate(self.shape)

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
        return sum(solid.inertia.mass for solid in self.solids) * abs(pose.determinant(self.transform))

    def transformed(self, transform: Array) -> "Body":
        """The body under an affine transform. A primitive stays one unless it is stretched unevenly."""
        if transform is pose.IDENTITY:
            return self
        total = transform @ self.transform
        if not isinstance(self.shape, Mesh):
            factor = math.cbrt(abs(pose.determinant(total)))
            turned = pose.affine(total[:3, :3] / factor, total[:3, 3])
            if np.abs(turned[:3, :3].T @ turned[:3, :3] - np.eye(3)).max() < 1e-6:
                sizes = (float(f"{size * factor:.12g}") for size in astuple(self.shape))
                return replace(self, shape=type(self.shape)(*sizes), transform=pose.rigid_part(turned))
        return replace(self, shape=self.mesh, transform=total)


@dataclass(frozen=True, eq=False)
class Steering:
    axis: Array  # in the part's frame
    max_angle: float


@dataclass(frozen=True)
class Driveline:
    turns: tuple[str, ...]
    reduction: float | None = None


@dataclass(frozen=True, eq=False)
class Connector:
    frame: Array  # its z is the connector's direction
    accepts: tuple[str, ...] = ()
    steering: Steering | None = None
    driveline: Driveline | None = None


@dataclass(frozen=True, eq=False)
class Part:
    ref: str
    kind: str = "Component"
    bodies: tuple[Body, ...] = ()
    connectors: Mapping[str, Connector] = field(default_factory=dict)
    mates_by: str | None = None
    mass: float | None = None
    density: float | None = None
    com: tuple[float, ...] | None = None
    inertia: tuple[float, ...] | None = None  # ixx, iyy, izz, ixy, ixz, iyz about the centre of mass
    figures: Mapping[str, Any] = field(default_factory=dict)  # what its kind states: plain data, by part-file key
    description: str = ""
    verbatim: bool = False  # as imported: each body is written as it is, and a stated inertia is never refused
    policy: bytes | None = None  # the ONNX file of a Legged chassis

    @property
    def mating_frame(self) -> Array:
        if self.mates_by is not None:
            return self.connectors[self.mates_by].frame
        return _ALONG_Y if self.kind in _MATED_ALONG_Y else pose.IDENTITY

    def stretched(self, stretch: Array) -> "Part":
        """The part under a scale about its origin. What it states to weigh stays."""
        if pose.is_identity(stretch, within=1e-12):
            return self

        def moved(point: Vector) -> list[float]:
            return list(pose.apply(stretch, point).round(12).tolist())

        def size(length: float, axis: int) -> float:
            return round(length * float(np.linalg.norm(stretch[:3, :3] @ self.mating_frame[:3, axis])), 12)

        figures = dict(self.figures)
        if "radius_m" in figures:
            figures["radius_m"] = size(figures["radius_m"], 0)
        if "origin_m" in figures:
            figures["origin_m"] = moved(figures["origin_m"])
        if "grip_angle_rad" in figures and pose.determinant(stretch) < 0:
            figures["grip_angle_rad"] *= -1
        if belt := figures.get("belt"):
            run = {end: moved(point) for end, point in belt["run"].items()}
            figures["belt"] = {
                "travel_per_turn_m": size(belt["travel_per_turn_m"], 0),
                "width_m": size(belt["width_m"], 2),
                "run": run,
            }
        if "foot" in figures:
            figures |= _stretched_leg(figures, stretch)
        if "legs" in figures:
            figures["legs"] = {name: _stretched_leg(leg, stretch) for name, leg in figures["legs"].items()}
        if "gait" in figures:
            figures["gait"] = {**figures["gait"], "lift_m": size(figures["gait"]["lift_m"], 2)}
        connectors = {
            name: replace(
                each,
                frame=pose.pointing_frame(stretch @ each.frame),
                steering=each.steering and replace(each.steering, axis=pose.unit(stretch[:3, :3] @ each.steering.axis)),
            )
            for name, each in self.connectors.items()
        }
        bodies = tuple(body.transformed(stretch) for body in self.bodies)
        return replace(
            self, bodies=bodies, connectors=connectors, com=self.com and tuple(moved(self.com)), figures=figures
        )

    def is_like(self, other: "Part") -> bool:
        """Whether the two are the same but for what they weigh, within what a scene's float32 can tell."""
        return (
            (self.kind, self.mates_by, self.figures) == (other.kind, other.mates_by, other.figures)
            and (self.policy, self.verbatim) == (other.policy, other.verbatim)
            and self.connectors.keys() == other.connectors.keys()
            and all(_same_connector(each, other.connectors[name]) for name, each in self.connectors.items())
            and len(self.bodies) == len(other.bodies)
            and all(map(_same_body, self.bodies, other.bodies))
        )


def _stretched_leg(leg: Mapping[str, Any], stretch: Array) -> dict[str, Any]:
    def tidy(vector: Array) -> list[float]:
        return list((vector.round(12) + 0.0).tolist())

    linear, foot = stretch[:3, :3], leg["foot"]
    size = float(np.cbrt(np.linalg.det(linear)))  # negative in a mirror, where an axis points the other way
    joints = {
        name: {**joint, "pos": tidy(pose.apply(stretch, joint["pos"])), "axis": tidy(linear @ joint["axis"] / size)}
        for name, joint in leg["joints"].items()
    }
    radius = round(foot["radius_m"] * abs(size), 12)
    return {"joints": joints, "foot": {"pos": tidy(pose.apply(stretch, foot["pos"])), "radius_m": radius}}


def _near(a: Array, b: Array) -> bool:
    return a.shape == b.shape and bool(np.abs(a - b).max() < 1e-6)


def _same_connector(a: Connector, b: Connector) -> bool:
    kingpins = [np.append(c.steering.axis, c.steering.max_angle) if c.steering else np.zeros(1) for c in (a, b)]
    return (a.accepts, a.driveline) == (b.accepts, b.driveline) and _near(a.frame, b.frame) and _near(*kingpins)


def _same_body(a: Body, b: Body) -> bool:
    looks = [
        np.array([(*material.color, material.density or 0) for material in body.materials])[body.mesh.triangle_slots]
        for body in (a, b)
    ]
    corners = [np.sort(body.points[body.mesh.triangles], axis=1) for body in (a, b)]
    stated = {(body.role, body.mass, body.added, body.moves_with) for body in (a, b)}
    return len(stated) == 1 and _near(*looks) and _near(*corners)


_ALONG_Y = pose.frame_along(pose.Y)
