"""Collect the links and joints of a robot file into an Assembly."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..files.access import real_path
from ..geometry import pose
from ..geometry.inertia import Inertia
from ..geometry.pose import Array
from ..model.assembly import JOINT_KINDS, Assembly, Joint, Placement, Side
from ..model.findings import Finding, Omission
from ..model.part import Body, Part
from ..model.part_kinds import BASE_KIND
from ..model.robot import TOKEN_INERTIA
from ..model.stated import JOINT_PROPERTIES, JointProperties


class ImportedTree:
    """Each joint's frame is its child's, so that every link keeps the frame that the file gave it."""

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name.split(".")[0] or "robot"
        self.links: dict[str, Placement] = {}
        self.joints: dict[str, Joint] = {}
        self.findings: list[Finding] = []
        self.omissions: list[Omission] = []

    def warn(self, rule: str, subject: str, where: str, message: str) -> None:
        self.findings.append(Finding(rule, "warning", subject, f"{where}: {message}"))

    def omit(self, subject: str, what: str, reason: str) -> None:
        self.omissions.append(Omission(subject, what, reason))

    def spare_name(self, wanted: str) -> str:
        while wanted in self.links or wanted in self.joints:
            wanted += "_"
        return wanted

    def add_link(self, name: str, where: str, bodies: Sequence[Body] = (), inertia: Inertia | None = None) -> str:
        """A link that states no mass has none, whatever its bodies."""
        part = Part(name, bodies=tuple(bodies), verbatim=True)
        if stated := inertia or (TOKEN_INERTIA if bodies else None):
            part = replace(part, mass=stated.mass, com=tuple(stated.centre.tolist()), inertia=stated.six)
        self.links[name] = Placement(name, part, where)
        return name

    def add_joint(
        self, name: str, kind: str, parent: str, child: str, origin: Array, where: str, **settings: Any
    ) -> None:
        count = len(JOINT_KINDS[kind])
        joint = Joint(
            name, kind, Side(parent, origin), Side(child, pose.IDENTITY), (0.0,) * count, (None,) * count, where
        )
        if settings.get("axis") == (0, 0, 1):
            del settings["axis"]
        properties = {key: settings.pop(key) for key in JOINT_PROPERTIES if key in settings}
        self.joints[name] = replace(joint, properties=JointProperties(**properties), **settings)

    def assembly(self, root: str, floating: bool, inputs: set[Path], carried: str = "") -> Assembly:
        # Blender and programs have one set of names for links and joints, where these formats have two.
        keys = {name: self.spare_name(f"{name}_link") if name in self.joints else name for name in self.links}
        fixed = {joint.b.part for joint in self.joints.values() if not joint.motions}
        placements = []
        for name, link in sorted(self.links.items(), key=lambda entry: entry[0] != root):
            if name == root:
                link = replace(link, part=replace(link.part, kind=BASE_KIND), link_name=name, floating=floating)
            elif name in fixed and link.part.mass is None:
                link = replace(link, part=Part(name), is_frame=True)
            placements.append(link if keys[name] == name else replace(link, name=keys[name], link_name=name))
        joints = (
            replace(joint, a=replace(joint.a, part=keys[joint.a.part]), b=replace(joint.b, part=keys[joint.b.part]))
            for joint in self.joints.values()
        )
        return Assembly(
            self.name, tuple(placements), tuple(joints), (), tuple(dict.fromkeys(self.findings)),
            tuple(dict.fromkeys(self.omissions)), inputs=frozenset({real_path(self.path), *inputs}),
            passthrough_xml=carried,
        )  # fmt: skip
