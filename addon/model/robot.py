"""A robot: the link tree that every target writes, with each name, frame, mass and limit decided."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from ..geometry import pose
from ..geometry.inertia import Inertia, combine
from ..geometry.mesh import Material, Mesh, bounds
from ..geometry.pose import Array
from ..geometry.primitives import Primitive, tessellate
from .assembly import Extra, Limits, Motion
from .drive import Drive
from .sensor_specs import SensorSpec
from .stance import Stance

BASE_LINK = "base_link"
BASE_FOOTPRINT = "base_footprint"
FOOTPRINT_JOINT = "base_footprint_joint"
WORLD_JOINT = "world_to_base"  # fixes a robot without a chassis, or frees one with it
WORLD = "world"
# Gazebo drops a link without mass, and the chain breaks there.
TOKEN_INERTIA = Inertia.from_tensor(1e-6, pose.ORIGIN, 1e-12 * np.eye(3))


@dataclass(frozen=True, eq=False)
class Surface:
    """The content of one mesh file; `name` is its legal, distinct part of the file's name."""

    name: str
    mesh: Mesh
    materials: tuple[Material, ...] = (Material(),)


@dataclass(frozen=True, eq=False)
class Shape:
    geometry: Surface | Primitive
    origin: Array
    material: Material = field(default_factory=Material)
    contact: Literal["solid", "wheel", "caster", "foot"] = "solid"

    @property
    def mesh(self) -> Mesh:
        return self.geometry.mesh if isinstance(self.geometry, Surface) else tessellate(self.geometry)

    def moved(self, offset: Array) -> "Shape":
        if offset is pose.IDENTITY:
            return self
        return Shape(self.geometry, offset @ self.origin, self.material, self.contact)


@dataclass(frozen=True, eq=False)
class Link:
    name: str
    inertia: Inertia = TOKEN_INERTIA
    visuals: tuple[Shape, ...] = ()
    collisions: tuple[Shape, ...] = ()
    is_frame: bool = False


@dataclass(frozen=True)
class Mimic:
    leader: str
    ratio: float
    offset: float


@dataclass(frozen=True, eq=False)
class LinkJoint:
    """A joint of at most one value, whose frame is its child link's."""

    name: str
    parent: str
    child: str
    origin: Array
    motion: Motion | None = None
    role: Literal["free", "wheel", "steer", "leg"] = "free"
    driven: bool = False
    value: float = 0.0
    limits: Limits | None = None
    effort: float | None = None
    velocity: float | None = None
    has_motor: bool = False
    mimic: Mimic | None = None
    damping: float | None = None
    friction: float | None = None
    armature: float | None = None
    stiffness: float | None = None  # of a leg's servo
    ball: str | None = None  # the Ball this is a step of, where a target may write that as one joint

    @property
    def is_posed(self) -> bool:
        """Whether its value is part of the robot's pose, as a wheel's is not."""
        return self.motion is not None and self.role in ("free", "leg")

    def pose(self, value: float) -> Array:
        return self.origin @ self.motion.pose(value) if self.motion and value else self.origin


@dataclass(frozen=True, eq=False)
class Loop:
    """A joint that the tree cannot hold: a chain off a tree link, whose tip is tied to another."""

    name: str
    chain: tuple[LinkJoint, ...]
    link: str
    frame: Array  # where the chain's last link belongs, in `link`


@dataclass(frozen=True, eq=False)
class Sensor:
    kind: str
    name: str
    frame: str  # the link it measures from: x forward, z up
    message_frame: str  # the link its messages name; for a camera, the optical one
    topic: str
    spec: SensorSpec


@dataclass(frozen=True, eq=False)
class Robot:
    name: str
    links: tuple[Link, ...]  # parents first
    joints: tuple[LinkJoint, ...]  # parents first
    loops: tuple[Loop, ...] = ()
    drive: Drive | None = None
    floating: bool = False
    sensors: tuple[Sensor, ...] = ()
    extras: Mapping[str, Extra] = field(default_factory=dict)
    no_contact: Mapping[tuple[str, str], str] = field(default_factory=dict)  # link pairs, with SRDF's reason
    stance: Stance | None = None  # in place of a drive
    passthrough_xml: str = ""

    @property
    def centre(self) -> Array | None:
        """The drive centre of a base on wheels or on legs."""
        base = self.drive or self.stance
        return base.centre if base else None

    @cached_property
    def link(self) -> dict[str, Link]:
        return {link.name: link for link in self.links}

    @cached_property
    def moving_joints(self) -> tuple[LinkJoint, ...]:
        return tuple(joint for joint in self.joints if joint.motion)

    @cached_property
    def home(self) -> dict[str, Array]:
        """Each link's pose in the root's frame, at the current values."""
        poses = {self.links[0].name: pose.IDENTITY}
        for joint in self.joints:
            poses[joint.child] = poses[joint.parent] @ joint.pose(joint.value)
        return poses

    @cached_property
    def inertia(self) -> Inertia:
        """The whole robot's, at home."""
        return combine(link.inertia.moved(self.home[link.name]) for link in self.links)

    def placed_meshes(self) -> list[tuple[Mesh, Array]]:
        """Every mesh that is drawn or solid, with its pose at home."""
        shapes = [(link, s) for link in self.links for s in (*link.visuals, *link.collisions) if s.contact == "solid"]
        return [(shape.mesh, self.home[link.name] @ shape.origin) for link, shape in shapes]

    @cached_property
    def bounds(self) -> Array:
        """Of those meshes and the root's origin."""
        return bounds(np.concatenate([np.zeros((1, 3)), *(mesh.bounds_under(at) for mesh, at in self.placed_meshes())]))

    @cached_property
    def rigid_group(self) -> dict[str, str]:
        """For each link, the topmost link that it is fixed to."""
        groups = {self.links[0].name: self.links[0].name}
        for joint in self.joints:
            groups[joint.child] = joint.child if joint.motion else groups[joint.parent]
        return groups
