"""Legal, distinct and stable names for links and joints."""

from typing import NamedTuple

from ..model.assembly import Assembly, Placement
from ..model.names import NamePool, legal_name
from ..model.part_kinds import BASE_KIND, ROLLING_KINDS
from ..model.robot import BASE_FOOTPRINT, BASE_LINK, FOOTPRINT_JOINT, WORLD, WORLD_JOINT

_FALLBACK_ROOT_NAME = "chassis"


class _Rename(NamedTuple):
    """A link or a joint that cannot have the name it wants."""

    kind: str  # "link" or "joint"
    wanted: str
    table: dict[str, str]  # where its new name goes
    key: str


class Names(NamePool):
    """The one set of names that a robot's links and joints share, as Gazebo demands.

    Only a link that states its name may share it with a joint, as it did in the file that it came from.
    """

    def __init__(self, assembly: Assembly) -> None:
        root = assembly.root
        root_name, reserved = _root_and_reserved_names(root)
        super().__init__(reserved)
        self.links = {root.name: root_name}  # by placement
        self.joints: dict[str, str] = {}  # by the assembly's name for the joint
        self.wheel_joints: dict[str, str] = {}  # by the placement of the wheel or track
        self.changed: list[dict[str, str]] = []  # the renamings, as the report lists them

        if not root.link_name:
            self.reserve(root_name)
        if root.link_name is not None and root.link_name != root_name:
            self._record_change("link", root.link_name, root_name)

        # Names that are legal as they stand go first, so that cleaning up one never displaces another.
        renames = self._keep_joint_names(assembly)
        renames += self._keep_link_names(assembly, unavailable={*reserved, root_name})
        self.reserve(root_name)
        self._rename(renames)
        self._name_remaining_wheel_joints(assembly)

    def derived(self, wanted: str, kind: str) -> str:
        """Take a name made from another, such as that of a chain's step. `kind` is "link" or "joint"."""
        name = self.take(wanted)
        if name != wanted:
            self._record_change(kind, wanted, name)
        return name

    def _keep_joint_names(self, assembly: Assembly) -> list[_Rename]:
        """Give each joint its own name where that is legal and free. Returns the others."""
        renames = []
        for joint in assembly.joints:
            if self.is_free(joint.name):
                self.joints[joint.name] = self.take(joint.name)
            else:
                renames.append(_Rename("joint", joint.name, self.joints, joint.name))
        for placement in assembly.placements:
            if not placement.joint_name:
                continue
            if self.is_free(placement.joint_name):
                self.wheel_joints[placement.name] = self.take(placement.joint_name)
            else:
                renames.append(_Rename("joint", placement.joint_name, self.wheel_joints, placement.name))
        return renames

    def _keep_link_names(self, assembly: Assembly, unavailable: set[str]) -> list[_Rename]:
        """Give each link its own name where it may have it. Returns the others."""
        renames = []
        for placement in assembly.placements[1:]:
            wanted = placement.link_name or placement.name
            if placement.name in assembly.bare_sensors:  # no link has this name, so it takes none away
                self.links[placement.name] = legal_name(wanted)
            elif wanted not in unavailable and self._link_may_keep(placement, wanted):
                self.links[placement.name] = wanted
                self.reserve(wanted)
                unavailable.add(wanted)
            else:
                renames.append(_Rename("link", wanted, self.links, placement.name))
        return renames

    def _link_may_keep(self, placement: Placement, wanted: str) -> bool:
        if placement.link_name:
            return wanted == legal_name(wanted)  # even if a joint has it too
        return self.is_free(wanted)

    def _rename(self, renames: list[_Rename]) -> None:
        for rename in sorted(renames, key=lambda rename: (rename.kind, rename.wanted)):
            if rename.key not in rename.table:
                name = self.take(rename.wanted)
                rename.table[rename.key] = name
                self._record_change(rename.kind, rename.wanted, name)

    def _name_remaining_wheel_joints(self, assembly: Assembly) -> None:
        for placement in assembly.placements:
            if placement.kind in ROLLING_KINDS and placement.name not in self.wheel_joints:
                link = self.links[placement.name]
                self.wheel_joints[placement.name] = self.derived(f"{link}_joint", "joint")

    def _record_change(self, kind: str, wanted: str, name: str) -> None:
        self.changed.append({"kind": kind, "from": wanted, "to": name})


def _root_and_reserved_names(root: Placement) -> tuple[str, set[str]]:
    """The root link's name, and the names kept for the links and joints that an export adds above it."""
    root_name = legal_name(root.link_name or BASE_LINK)
    reserved = {WORLD}
    # A Base that states its link's name, as an imported one does, gets no footprint and may be the world itself.
    keeps_own_frames = root.kind == BASE_KIND and bool(root.link_name)
    if not keeps_own_frames:
        reserved.update((BASE_FOOTPRINT, FOOTPRINT_JOINT))
        if root_name in reserved:
            root_name = _FALLBACK_ROOT_NAME
    if root_name != WORLD:
        reserved.add(WORLD_JOINT)
    return root_name, reserved
