"""Look up links and joints in the robot as it was imported. Poses are in its frame, with every joint at zero."""

import math
from collections.abc import Sequence

from ...files.passthrough_xml import passthrough_elements
from ...files.urdf_interfaces import commanded_joints
from ...geometry import pose
from ...geometry.rounds.axes import Axis
from ...model.assembly import Joint
from ...model.errors import InputError, suggest
from ...model.layout import Layout
from ...model.part import Body


class LinkTree:
    """Links are known by the names of their placements."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.assembly = layout.assembly
        self.root = layout.assembly.root.name
        self.links_below_root = list(layout.edges)  # parents first
        self.commanded_joints = commanded_joints(passthrough_elements(layout.assembly.passthrough_xml))

    def is_commanded(self, joint: Joint) -> bool:
        """Whether the design says that something drives a joint. An effort does not: URDF demands one of most."""
        stated = joint.properties
        has_actuator = joint.motor is not None or stated.kp is not None or stated.control != "position"
        return not stated.passive and (has_actuator or joint.name in self.commanded_joints)

    def find_link(self, name: str) -> str:
        """The link that a user means by its name in the file, its joint's name or its placement's name."""
        links = {}
        for placement in self.assembly.placements[1:]:
            links[placement.link_name or placement.name] = placement.name
        for link, edge in self.layout.edges.items():
            if edge.joint is not None:
                links.setdefault(edge.joint.name, link)
        for link in self.links_below_root:
            links.setdefault(link, link)
        if name not in links:
            raise InputError(f"'{self.assembly.name}' has no link '{name}' below its root.{suggest(name, links)}")
        return links[name]

    def bodies(self, link: str) -> tuple[Body, ...]:
        return self.assembly.placed[link].part.bodies

    def moving_ancestors(self, link: str) -> list[str]:
        """The links that hang on a moving joint, from this one up to the root."""
        moving = []
        while link in self.layout.edges:
            edge = self.layout.edges[link]
            if edge.joint is not None and edge.joint.motions:
                moving.append(link)
            link = edge.parent
        return moving

    def joint_above(self, link: str) -> Joint:
        """The joint that a link is known to hang on."""
        joint = self.layout.edges[link].joint
        assert joint is not None
        return joint

    def axis(self, joint: Joint) -> Axis:
        frame = self.layout.joint_frame(joint)
        return Axis(frame[:3, 3], frame[:3, :3] @ joint.motions[0].axis)

    def lowest_z(self, link: str, bodies: Sequence[Body]) -> float:
        """How low some bodies of a link reach; infinite if there are none."""
        lowest = math.inf
        for body in bodies:
            points = pose.apply(self.layout.zero[link], body.points)
            lowest = min(lowest, points[:, 2].min())
        return lowest
