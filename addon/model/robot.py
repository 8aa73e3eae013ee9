"""A robot: what every target writes, with each name, frame, mass, limit, gain and friction decided."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from ..geometry import pose
from ..geometry.inertia import Inertia, combine, combine_moved
from ..geometry.mesh import Material, Mesh, Texture, bounds
from ..geometry.pose import Array
from ..geometry.primitives import Primitive, tessellate
from .actuator import Actuator, Control
from .assembly import Extra, Limits, Motion
from .contact import SOLID, Contact
from .legged_base import LeggedBase
from .planning import Planning
from .sensor_specs import SensorSpec
from .stated import JointProperties
from .wheeled_base import Wheel, WheeledBase

BASE_LINK = "base_link"
BASE_FOOTPRINT = "base_footprint"
FOOTPRINT_JOINT = "base_footprint_joint"
WORLD = "world"
WORLD_JOINT = "world_to_base"  # it fixes a robot without a chassis, or frees one with a chassis
# What a massless link is written with. Gazebo drops a link without mass, and the chain breaks there.
TOKEN_INERTIA = Inertia.from_tensor(1e-6, pose.ORIGIN, 1e-12 * np.eye(3))
OPTICAL_FRAME = pose.frame_along(pose.X, x=-pose.Y)  # in a camera's own: z looks ahead, and x to the right

Role = Literal["free", "wheel", "steer", "leg"]  # what a joint is for; a free one is the user's own
Item = TypeVar("Item")


def in_rank_order(items: Sequence[Item], rank_of: Callable[[Item], int | None]) -> tuple[Item, ...]:
    """The items that have a rank, sorted among their own places. The others stay where they are."""
    ranked = []
    for place, item in enumerate(items):
        rank = rank_of(item)
        if rank is not None:
            ranked.append((rank, place))
    ordered = list(items)
    for (_, place), (_, source) in zip(ranked, sorted(ranked), strict=True):
        ordered[place] = items[source]
    return tuple(ordered)


@dataclass(frozen=True, eq=False)
class Surface:
    """The content of one mesh file. `name` is its own part of the file's name, legal and distinct."""

    name: str
    mesh: Mesh
    materials: tuple[Material, ...] = (Material(),)


@dataclass(frozen=True, eq=False)
class Shape:
    """One visual or collision shape of a link."""

    geometry: Surface | Primitive
    origin: Array
    material: Material = field(default_factory=Material)  # of a visual
    contact: Contact = SOLID  # of a collision shape
    source: tuple[str, str] | None = None  # in an imported part: the placement and the body that it is made from

    @property
    def mesh(self) -> Mesh:
        if isinstance(self.geometry, Surface):
            return self.geometry.mesh
        return tessellate(self.geometry)

    @property
    def wrapped_texture(self) -> Texture | None:
        """The texture of a primitive, if it is simply wrapped around that, as URDF and SDF can say."""
        texture = self.material.texture
        if isinstance(self.geometry, Surface) or texture is None or texture.projection:
            return None
        return texture

    def moved(self, offset: Array) -> "Shape":
        if offset is pose.IDENTITY:  # the usual case, in which the product is not worth its time
            return self
        return Shape(self.geometry, pose.compose(offset, self.origin), self.material, self.contact, self.source)


@dataclass(frozen=True, eq=False)
class Link:
    name: str
    own_inertia: Inertia | None = None  # None for a massless link
    visuals: tuple[Shape, ...] = ()
    collisions: tuple[Shape, ...] = ()
    is_frame: bool = False  # it is only a named pose
    # An imported link may state an inertia that no body has. Simulators then get the nearest possible one.
    mended_inertia: Inertia | None = None

    @property
    def inertia(self) -> Inertia:
        return self.own_inertia or TOKEN_INERTIA

    @property
    def simulated_inertia(self) -> Inertia:
        return self.mended_inertia or self.inertia


@dataclass(frozen=True)
class Mimic:
    """A joint's value is `ratio` times its leader's, plus `offset`."""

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
    motion: Motion | None = None  # None for a fixed joint
    role: Role = "free"
    value: float = 0.0  # at home
    limits: Limits | None = None
    properties: JointProperties = JointProperties()  # as stated, filled in from its motor and the defaults
    mimic: Mimic | None = None
    ball: str | None = None  # the Ball that this is a step of, where a target may write that as one joint

    @property
    def is_posed(self) -> bool:
        """Whether its value is part of the robot's pose, as a wheel's is not."""
        return self.motion is not None and self.role in ("free", "leg")

    @property
    def home(self) -> Array:
        """The pose of its child in its parent, at its current value."""
        if self.motion is None or not self.value:
            return self.origin
        return self.origin @ self.motion.pose(self.value)


@dataclass(frozen=True, eq=False)
class BallJoint(LinkJoint):
    """A Ball as one joint. Only a target that claims ball joints gets any."""

    rotation: Array = field(default_factory=lambda: pose.IDENTITY)  # at home

    @property
    def home(self) -> Array:
        return self.origin @ self.rotation

    @property
    def actuator_names(self) -> tuple[str, ...]:
        """Its actuator takes one command for each axis."""
        return tuple(f"{self.name}:{letter}" for letter in "xyz")


@dataclass(frozen=True, eq=False)
class Loop:
    """A joint that the tree cannot hold: a chain off one link of the tree, whose tip is tied to another."""

    name: str
    chain: tuple[LinkJoint, ...]
    link: str  # the other link
    frame: Array  # where the chain's tip belongs, in that link


@dataclass(frozen=True, eq=False)
class Sensor:
    kind: str  # a name in the table of part kinds
    name: str
    frame: str  # the link that it measures from: x forward, z up
    message_frame: str  # the link that its messages name; for a camera, the optical one
    topic: str
    spec: SensorSpec
    link: str  # the link that carries it
    origin: Array  # its pose in that link
    side_topics: Mapping[str, str]  # by the keys of the spec's `side_topics`


@dataclass(frozen=True)
class JointGroup:
    """Actuated joints that one controller commands together."""

    role: Role
    control: Control
    joints: tuple[str, ...]
    name: str = ""  # of the arm or the gripper that they are, for a motion planner


@dataclass(frozen=True)
class Passthrough:
    """The elements of imported URDFs that Linkwright does not model, with the robot's own names in them."""

    xml: str
    contents: Mapping[str, int]  # how many it holds of each element and attribute, such as "<transmission>"


@dataclass(frozen=True)
class ImportedActuator:
    name: str
    control: str  # a Control, or "general" for a muscle, a filter and the like
    joint: str | None  # the joint whose Actuator it is; None if it only passes through
    scale: float = 1.0  # its control for one unit of the joint's command


EQUALITIES = "equality constraints"  # a key of its contents


@dataclass(frozen=True)
class MjcfPassthrough(Passthrough):
    """The same for imported MJCF files. `files/passthrough_mjcf.py` describes the XML."""

    actuators: tuple[ImportedActuator, ...]  # they come first among MJCF's controls
    named_links: frozenset[str]  # those that its elements need


@dataclass(frozen=True, eq=False)
class Robot:
    name: str
    links: tuple[Link, ...]  # parents first
    joints: tuple[LinkJoint, ...]  # parents first
    floating: bool = False  # its root is not fixed to the world
    loops: tuple[Loop, ...] = ()
    joint_order: tuple[str, ...] = ()  # the names of the joints that the design states, in its order
    actuators: tuple[Actuator, ...] = ()  # in the order of MJCF's controls
    sensors: tuple[Sensor, ...] = ()
    base: WheeledBase | LeggedBase | None = None
    no_contact: Mapping[tuple[str, str], str] = field(default_factory=dict)  # link pairs, with SRDF's reason
    extras: Mapping[str, Extra] = field(default_factory=dict)  # the user's own files, by kind
    passthrough: Passthrough | None = None
    passthrough_mjcf: MjcfPassthrough | None = None
    # These two are worked out when the robot is finished.
    joint_groups: tuple[JointGroup, ...] = ()
    steadying_armature: Mapping[str, float] = field(default_factory=dict)  # by joint, where less is stated
    planning: Planning | None = None  # only if an export asks for it

    @property
    def root(self) -> Link:
        return self.links[0]

    @property
    def wheeled_base(self) -> WheeledBase | None:
        return self.base if isinstance(self.base, WheeledBase) else None

    @property
    def legged_base(self) -> LeggedBase | None:
        return self.base if isinstance(self.base, LeggedBase) else None

    @cached_property
    def link(self) -> dict[str, Link]:
        """The links by name."""
        return {link.name: link for link in self.links}

    @cached_property
    def actuator(self) -> dict[str, Actuator]:
        """The actuators by the name of their joint."""
        return {actuator.joint: actuator for actuator in self.actuators}

    @cached_property
    def joint_above(self) -> dict[str, LinkJoint]:
        """By link; the root has none."""
        return {joint.child: joint for joint in self.joints}

    @cached_property
    def moving_joints(self) -> tuple[LinkJoint, ...]:
        """Those of the tree, parents first."""
        return tuple(joint for joint in self.joints if joint.motion)

    @cached_property
    def ordered_moving_joints(self) -> tuple[LinkJoint, ...]:
        return tuple(joint for joint in self.ordered_joints if joint.motion)

    @cached_property
    def ordered_joints(self) -> tuple[LinkJoint, ...]:
        """The tree's joints as the design orders them, which may be a child before its parent."""
        ranks = {name: rank for rank, name in enumerate(self.joint_order)}
        return in_rank_order(self.joints, lambda joint: ranks.get(joint.name))

    @cached_property
    def loop_joints(self) -> tuple[LinkJoint, ...]:
        """The moving joints of the loops' chains."""
        joints: list[LinkJoint] = []
        for loop in self.loops:
            joints += [step for step in loop.chain if step.motion]
        return tuple(joints)

    @cached_property
    def all_moving_joints(self) -> tuple[LinkJoint, ...]:
        """Those of the tree, and then those of the loops' chains."""
        return (*self.moving_joints, *self.loop_joints)

    @cached_property
    def home(self) -> dict[str, Array]:
        """Each link's pose in the root's frame, at the current values."""
        poses = {self.root.name: pose.IDENTITY}
        for joint in self.joints:
            poses[joint.child] = pose.compose(poses[joint.parent], joint.home)
        return poses

    @cached_property
    def inertia(self) -> Inertia:
        """The whole robot's, at home."""
        return combine_moved([link.inertia for link in self.links], [self.home[link.name] for link in self.links])

    def subtree_inertias(self) -> dict[str, Inertia]:
        """For each link, that of itself and all that hangs on it, at home in the root's frame."""
        inertias = {link.name: link.inertia.moved(self.home[link.name]) for link in self.links}
        for joint in reversed(self.joints):
            inertias[joint.parent] = combine([inertias[joint.parent], inertias[joint.child]])
        return inertias

    def joints_of(self, role: Role) -> tuple[str, ...]:
        """The joints of the groups with this role."""
        joints: tuple[str, ...] = ()
        for group in self.joint_groups:
            if group.role == role:
                joints += group.joints
        return joints

    def joints_in(self, loop: Loop) -> set[LinkJoint]:
        """The tree's joints that lie in a loop: those above one of its ends, but not above both."""
        joints: set[LinkJoint] = set()
        for link in (loop.chain[0].parent, loop.link):
            while link in self.joint_above:
                joints ^= {self.joint_above[link]}
                link = self.joint_above[link].parent
        return joints

    @cached_property
    def looped_joints(self) -> frozenset[str]:
        """The tree's joints that lie in any loop."""
        return frozenset(joint.name for loop in self.loops for joint in self.joints_in(loop))

    def tread_contact(self, wheel: Wheel) -> Contact:
        for shape in self.link[wheel.link].collisions:
            if shape.contact.kind == "wheel":
                return shape.contact
        raise LookupError(f"'{wheel.link}' has no tread.")

    def placed_meshes(self) -> list[tuple[Mesh, Array]]:
        """Every mesh that is drawn or solid, with its pose at home. The balls of wheels and feet are not among them."""
        meshes = []
        for link in self.links:
            for shape in dict.fromkeys((*link.visuals, *link.collisions)):  # one shape is often both
                if shape.contact.kind == "solid":
                    meshes.append((shape.mesh, pose.compose(self.home[link.name], shape.origin)))
        return meshes

    @cached_property
    def bounds(self) -> Array:
        """Of those meshes and the root's origin: the lowest corner, and the highest."""
        corners = [mesh.bounds_under(frame) for mesh, frame in self.placed_meshes()]
        return bounds(np.concatenate([np.zeros((1, 3)), *corners]))

    @cached_property
    def suspension_joints(self) -> frozenset[str]:
        """The free-form joints between the chassis and its wheels and casters."""
        if self.wheeled_base is None:
            return frozenset()
        bearing = set(self.wheeled_base.wheel_of_link)
        for link in self.links:
            if any(shape.contact.kind == "caster" for shape in link.collisions):
                bearing.add(link.name)
        names = set()
        for joint in reversed(self.joints):
            if joint.child in bearing:
                bearing.add(joint.parent)
                if joint.motion and joint.role == "free":
                    names.add(joint.name)
        return frozenset(names)

    @cached_property
    def rigid_group(self) -> dict[str, str]:
        """For each link, the topmost link that it is fixed to."""
        groups = {self.root.name: self.root.name}
        for joint in self.joints:
            groups[joint.child] = joint.child if joint.motion else groups[joint.parent]
        return groups
