"""The assembly while it is being turned into a chassis with glued parts."""

from dataclasses import replace

from ...compiler.glue import glue_of
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Assembly, Joint, Socket
from ...model.chassis import ChassisType
from ...model.findings import Omission
from ...model.part import MATE, Connector
from .link_tree import LinkTree


class ChassisDraft:
    """`placements` and `joints` are edited, while `tree` keeps the robot as it was."""

    def __init__(self, tree: LinkTree, chassis_type: ChassisType) -> None:
        self.tree = tree
        self.chassis_type = chassis_type
        self.placements = dict(tree.assembly.placed)
        self.joints = dict(tree.assembly.joint_named)
        self.suspended_links: set[str] = set()  # those whose joints the base stands on
        self._omissions = list(tree.assembly.omissions)

    def omit(self, subject: str, what: str, reason: str) -> None:
        self._omissions.append(Omission(subject, what, reason))

    def unused_name(self, wanted: str) -> str:
        name = wanted
        while name in self.placements or name in self.tree.assembly.joint_named:
            name += "_"
        return name

    def link_pose(self, link: str) -> Array:
        """In the robot's frame. A link that the draft has added lies at the origin."""
        return self.tree.layout.zero.get(link, pose.IDENTITY)

    def add_mount(self, link: str, name: str, connector: Connector) -> Socket:
        """Give the chassis, or a link of its suspension, a connector that is stated in the robot's frame."""
        to_link = pose.invert(self.link_pose(link))
        steering = connector.steering
        if steering is not None:
            steering = replace(steering, axis=to_link[:3, :3] @ steering.axis)
        placement = self.placements[link]
        connectors = {**placement.part.connectors, name: Connector(to_link @ connector.frame, steering=steering)}
        self.placements[link] = replace(placement, part=replace(placement.part, connectors=connectors))
        return Socket(link, name)

    def glue_in_place(self, link: str, kind: str, socket: Socket, socket_frame: Array) -> None:
        """Make a link a part of some kind, and glue it on a socket so that it stays where it is."""
        placement = self.placements[link]
        link_pose = self.link_pose(link)
        mate = Connector(pose.invert(link_pose) @ socket_frame)
        part = replace(placement.part, kind=kind, connectors={**placement.part.connectors, MATE: mate}, mates_by=MATE)
        _, _, roll = glue_of(part, link_pose)
        self.placements[link] = replace(
            placement, part=part, glue=socket, roll=roll, anchor=None, parent=None, grounded=False
        )

    def make_rigid(self, joint: Joint, reason: str) -> None:
        self.joints[joint.name] = Joint(
            joint.name,
            "Rigid",
            joint.a,
            joint.b,
            where=joint.where,
            anchor=joint.anchor,
            flip=joint.flip,
            roll=joint.roll,
        )
        self.omit(joint.name, "its motion", reason)

    def to_assembly(self) -> Assembly:
        root = self.placements[self.tree.root]
        chassis = replace(root.part, kind=self.chassis_type.name)
        placements = dict(self.placements)
        placements[root.name] = replace(root, part=chassis, floating=False)

        joints = []
        for joint in self.joints.values():
            if joint.follows and joint.follows not in self.joints:  # its leader was a wheel's or a caster's joint
                joint = replace(joint, follows=None)
            joints.append(joint)

        return replace(
            self.tree.assembly,
            placements=tuple(placements.values()),
            joints=tuple(joints),
            omissions=tuple(self._omissions),
            is_assumed_floating=False,
        )
