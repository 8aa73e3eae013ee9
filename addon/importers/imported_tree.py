"""Collect the links and joints of a robot file into an Assembly."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..files.access import real_path
from ..geometry import pose
from ..geometry.inertia import Inertia
from ..geometry.pose import Array
from ..model.assembly import JOINT_KINDS, Anchor, Assembly, Joint, Limits, Placement, Side
from ..model.findings import Finding, Omission
from ..model.part import Body, Part
from ..model.part_kinds import BASE_KIND
from ..model.robot import TOKEN_INERTIA
from ..model.sensor_specs import SensorSpec
from ..model.stated import JointProperties

_DEFAULT_AXIS = (0, 0, 1)  # a Joint that states no axis moves about or along z
_DEFAULT_PROPERTIES = JointProperties()


class ImportedTree:
    """The links and joints that have been read so far, and what there is to report about them.

    Each joint's frame is its child's, so that every link keeps the frame that the file gave it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name.split(".")[0] or "robot"
        self.links: dict[str, Placement] = {}
        self.joints: dict[str, Joint] = {}
        self.sensors: list[Placement] = []
        self.findings: list[Finding] = []
        self.omissions: list[Omission] = []

    def warn(self, rule: str, subject: str, where: str, message: str) -> None:
        self.findings.append(Finding(rule, "warning", subject, f"{where}: {message}"))

    def warn_changed(self, subject: str, where: str, message: str) -> None:
        """Warn that something is not imported as the file states it."""
        self.warn("import.value_changed", subject, where, message)

    def omit(self, subject: str, what: str, reason: str) -> None:
        self.omissions.append(Omission(subject, what, reason))

    def omit_from_file(self, what: str, reason: str) -> None:
        """Report an omission that belongs to no one link or joint."""
        self.omit(self.path.name, what, reason)

    def unused_name(self, wanted: str) -> str:
        name = wanted
        while name in self.links or name in self.joints:
            name += "_"
        return name

    def add_link(self, name: str, where: str, bodies: Sequence[Body] = (), inertia: Inertia | None = None) -> None:
        if inertia is None and bodies:
            # In these formats such a link has no mass, so none may be computed from its bodies.
            inertia = TOKEN_INERTIA
        part = Part(name, bodies=tuple(bodies), verbatim=True)
        if inertia is not None:
            part = replace(part, mass=inertia.mass, com=tuple(inertia.centre.tolist()), inertia=inertia.six)
        self.links[name] = Placement(name, part, where)

    def add_empty_link(self, wanted_name: str, where: str) -> str:
        """Add a link that the file does not have. Returns the name that it got."""
        name = self.unused_name(wanted_name)
        self.add_link(name, where)
        return name

    def add_joint(
        self,
        name: str,
        kind: str,
        parent: str,
        child: str,
        origin: Array,
        where: str,
        *,
        axis: tuple[float, ...] | None = None,
        limits: Limits | None = None,
        value: float = 0.0,
        properties: JointProperties = _DEFAULT_PROPERTIES,
    ) -> None:
        """`origin` is the joint's frame in the parent's. `limits` and `value` apply to each of its motions."""
        if axis == _DEFAULT_AXIS:
            axis = None
        motion_count = len(JOINT_KINDS[kind])
        self.joints[name] = Joint(
            name,
            kind,
            a=Side(parent, origin),
            b=Side(child, pose.IDENTITY),
            values=(value,) * motion_count,
            limits=(limits,) * motion_count,
            where=where,
            axis=axis,
            properties=properties,
        )

    def add_sensor(self, name: str, kind: str, spec: SensorSpec, link: str, origin: Array, where: str) -> None:
        """`origin` is its pose in the link, looking along +X. It adds no link, and may share its name with one."""
        part = Part(name, kind, spec=spec, verbatim=True)
        self.sensors.append(Placement(name, part, where, anchor=Anchor(origin, link), parent=link))

    def set_properties(self, joint: str, properties: JointProperties) -> None:
        self.joints[joint] = replace(self.joints[joint], properties=properties)

    def set_mimic(self, follower: str, leader: str, ratio: float, offset: float) -> None:
        """Make the follower's value `ratio` times the leader's, plus `offset`."""
        joint = self.joints[follower]
        properties = replace(joint.properties, ratio=ratio, offset=offset)
        self.joints[follower] = replace(joint, follows=leader, properties=properties)

    def to_assembly(self, root: str, floating: bool, inputs: set[Path], passthrough_xml: str = "") -> Assembly:
        placement_names = self._placement_names()
        placements = []
        for link in self._links_from_root(root, floating):
            name = placement_names[link.name]
            if name != link.name:
                link = replace(link, name=name, link_name=link.name)
            placements.append(link)
        placements += self._placed_sensors(placement_names)

        joints = []
        for joint in self.joints.values():
            parent = replace(joint.a, part=placement_names[joint.a.part])
            child = replace(joint.b, part=placement_names[joint.b.part])
            joints.append(replace(joint, a=parent, b=child))

        return Assembly(
            self.name,
            tuple(placements),
            tuple(joints),
            findings=tuple(dict.fromkeys(self.findings)),  # each only once
            omissions=tuple(dict.fromkeys(self.omissions)),
            inputs=frozenset({real_path(self.path), *inputs}),
            passthrough_xml=passthrough_xml,
        )

    def _placement_names(self) -> dict[str, str]:
        """By link name. These formats let a link and a joint share a name, but Blender and programs do not."""
        names = {}
        for link in self.links:
            names[link] = link
            if link in self.joints:
                names[link] = self.unused_name(f"{link}_link")
        return names

    def _placed_sensors(self, placement_names: dict[str, str]) -> list[Placement]:
        taken = {*placement_names.values(), *self.joints}
        placements = []
        for sensor in self.sensors:
            assert sensor.anchor and sensor.parent
            parent = placement_names[sensor.parent]
            sensor = replace(sensor, anchor=Anchor(sensor.anchor.pose, parent), parent=parent)
            while sensor.name in taken:
                sensor = replace(sensor, name=f"{sensor.name}_sensor", link_name=sensor.part.ref)
            taken.add(sensor.name)
            placements.append(sensor)
        return placements

    def _links_from_root(self, root: str, floating: bool) -> list[Placement]:
        """The root as a Base, then the other links. One that is empty and on a fixed joint is only a frame."""
        root_link = self.links[root]
        base = replace(root_link.part, kind=BASE_KIND)
        links = [replace(root_link, part=base, link_name=root, floating=floating)]

        fixed_links = {joint.b.part for joint in self.joints.values() if not joint.motions}
        for name, link in self.links.items():
            if name == root:
                continue
            if name in fixed_links and link.part.mass is None:
                link = replace(link, part=Part(name), is_frame=True)
            links.append(link)
        return links
