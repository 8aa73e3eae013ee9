"""A layout: where each placed part is, and what it hangs on."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..geometry import pose
from ..geometry.pose import Array
from .assembly import Assembly, Joint, Placement, Socket
from .findings import Finding
from .part import Connector


@dataclass(frozen=True, eq=False)
class Edge:
    """How a placement hangs in the tree."""

    parent: str
    joint: Joint | None = None  # None for a part that is glued, grounded or fixed where it is

    @property
    def backwards(self) -> bool:
        """Whether the tree reaches the joint from its B side."""
        return self.joint is not None and self.joint.b.part == self.parent


@dataclass(frozen=True, eq=False)
class Layout:
    assembly: Assembly
    edges: Mapping[str, Edge]  # by child, parents first
    zero: Mapping[str, Array]  # each part's pose in the robot's frame, with every joint at zero
    frames: Mapping[str, tuple[Array, Array]]  # each joint's frame in its A side's own and its B side's
    closing: tuple[Joint, ...]  # the joints that close loops
    seats: Mapping[str, Socket]  # the connector that each glued part meets, even if another has taken it
    occupants: Mapping[Socket, str]  # the placement that has taken each connector
    findings: tuple[Finding, ...]

    @cached_property
    def joints(self) -> tuple[Joint, ...]:
        """The assembly's joints, less those that a finding refuses."""
        return tuple(joint for joint in self.assembly.joints if joint.name in self.frames)

    def connector(self, socket: Socket) -> Connector:
        return self.assembly.placed[socket.part].part.connectors[socket.connector]

    def wheel_mount(self, name: str) -> Socket:
        """The chassis's connector of that name; or, if it has none, that of a part such as a suspension arm."""
        for placement in self.assembly.placements:
            if name in placement.part.connectors:
                return Socket(placement.name, name)
        return Socket(self.assembly.root.name, name)

    def socket_frame(self, socket: Socket) -> Array:
        """A connector's pose in the robot's frame, at zero."""
        return self.zero[socket.part] @ self.connector(socket).frame

    def joint_frame(self, joint: Joint) -> Array:
        """A joint's pose in the robot's frame, at zero, as its A side holds it."""
        return self.zero[joint.a.part] @ self.frames[joint.name][0]

    def occupant(self, socket: Socket) -> Placement | None:
        if socket not in self.occupants:
            return None
        return self.assembly.placed[self.occupants[socket]]

    def fixed_offset(self, child: str) -> Array:
        """A part's pose in its parent's frame, at zero."""
        return pose.invert(self.zero[self.edges[child].parent]) @ self.zero[child]
