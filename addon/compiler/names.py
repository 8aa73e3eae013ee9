"""Legal, distinct and stable names for links, joints and files."""

from ..model.assembly import Assembly
from ..model.names import NamePool, legal_name
from ..model.part_kinds import BASE_KIND, ROLLING_KINDS
from ..model.robot import BASE_FOOTPRINT, BASE_LINK, FOOTPRINT_JOINT, WORLD, WORLD_JOINT


class Names(NamePool):
    """The one set of names that a robot's links and joints share, as Gazebo demands.

    Only a link that states its name may share it with a joint, as it did in the file that it came from.
    """

    def __init__(self, assembly: Assembly) -> None:
        root = assembly.root
        keeps_frames = root.kind == BASE_KIND and root.link_name
        reserved = {WORLD, *(() if keeps_frames else (BASE_FOOTPRINT, FOOTPRINT_JOINT))}
        root_name = legal_name(root.link_name or BASE_LINK)
        if root_name in reserved and not keeps_frames:
            root_name = "chassis"
        reserved |= set() if root_name == WORLD else {WORLD_JOINT}
        super().__init__(reserved if root.link_name else {*reserved, root_name})
        self.changed: list[dict[str, str]] = []
        if root.link_name not in (None, root_name):
            self.changed.append({"kind": "link", "from": str(root.link_name), "to": root_name})
        self.joints: dict[str, str] = {}
        self.wheel_joints: dict[str, str] = {}
        self.links = {root.name: root_name}
        requests = [
            *((self.joints, joint.name, joint.name, "joint") for joint in assembly.joints),
            *((self.wheel_joints, p.name, p.joint_name, "joint") for p in assembly.placements if p.joint_name),
            *((self.links, p.name, p.link_name or p.name, "link") for p in assembly.placements[1:]),
        ]
        # Names that are legal as they stand go first, so that cleaning up one never displaces another.
        taken_by_links = {*reserved, root_name}
        for table, key, wanted, kind in requests:
            if kind == "link" and wanted in taken_by_links:
                continue
            if self.is_free(wanted):
                table[key] = self.take(wanted)
            elif kind == "link" and assembly.placed[key].link_name and wanted == legal_name(wanted):
                table[key] = wanted
            if kind == "link" and key in table:
                taken_by_links.add(wanted)
        self.reserve(root_name)
        for table, key, wanted, kind in sorted(requests, key=lambda request: (request[3], request[2])):
            if key not in table:
                table[key] = self.take(wanted)
                self.changed.append({"kind": kind, "from": wanted, "to": table[key]})
        for placement in assembly.placements:
            if placement.kind in ROLLING_KINDS and placement.name not in self.wheel_joints:
                self.wheel_joints[placement.name] = self.derived(f"{self.links[placement.name]}_joint", "joint")

    def derived(self, wanted: str, kind: str) -> str:
        """A name made from another, such as a chain's step."""
        name = self.take(wanted)
        if name != wanted:
            self.changed.append({"kind": kind, "from": wanted, "to": name})
        return name
