"""The keys of each kind of statement.

Part kinds, joint properties and chassis settings come from their declarations in model/.
"""

from dataclasses import dataclass
from typing import Any, get_args

from ..model.assembly import AXIS_KINDS, CHECK_KINDS, EXTRA_KINDS, JOINT_KINDS, STEP_KINDS, Glue, Limits, WorldKind
from ..model.chassis import CHASSIS_TYPES
from ..model.fields import (
    LIMIT,
    NUMBER,
    POSITIVE,
    VECTOR,
    Choice,
    Direction,
    Field,
    Flag,
    Format,
    Node,
    Record,
    Several,
    Text,
    positive,
)
from ..model.goals import GOALS_RECORD
from ..model.part import COLLISION_MODES
from ..model.part_kinds import BASE_KIND, KINDS, PartKind
from ..model.spec import PartSpec
from ..model.stated import CHASSIS_SETTINGS, JOINT_PROPERTIES
from .part_schema import BODY, DENSITY, FRICTION, INERTIA, INFILL, MASS, POSITION, WALL
from .program_syntax import Reference


class _ReferenceField(Field):
    def read(self, node: Node, key: str) -> Reference:
        if not isinstance(node.value, Reference):
            raise node.fail(f"'{key}' must be a reference, such as @name, not {node.describe()}.")
        return node.value


class _GlueField(Field):
    """Six numbers: a position, then a direction."""

    def read(self, node: Node, key: str) -> Glue:
        numbers = Several(NUMBER, (6,)).read(node, key)
        direction = Direction().read(Node(node.value[3:], node.where), key)
        return Glue(numbers[:3], direction)


class _LimitsField(Field):
    """Two numbers in either order, or `none`."""

    def read(self, node: Node, key: str) -> Limits | None:
        if node.value is None:
            return None
        lower, upper = sorted(Several(LIMIT, (2,)).read(node, key))
        return lower, upper


@dataclass(frozen=True)
class _PerMotion(Field):
    """One item for each motion of a joint. A joint with one motion takes it without brackets."""

    item: Field
    count: int

    def read(self, node: Node, key: str) -> tuple[Any, ...]:
        if self.count == 1:
            return (self.item.read(node, key),)
        return Several(self.item, (self.count,)).read(node, key)


class _JointValuesField(Field):
    """A joint, then its values."""

    def read(self, node: Node, key: str) -> tuple[Reference, tuple[float, ...]]:
        if not isinstance(node.value, list) or len(node.value) < 2:
            raise node.fail(f"'{key}' lists each joint with its value, such as ((@pan, 0.5), (@elbow, 1.2)).")
        joint, *numbers = node.value
        return _REFERENCE.read(joint, key), tuple(NUMBER.read(number, key) for number in numbers)


_REFERENCE = _ReferenceField()

PASSTHROUGH_MJCF_KEY = "carried_mjcf"  # in Extra, the file of MJCF elements that Linkwright does not model
PASSTHROUGH_KEY = "carried"  # in Extra, the file of URDF elements that Linkwright does not model
WORLD_KINDS = get_args(WorldKind)
KINDS_WITHOUT_REF = ("Component", BASE_KIND)  # these may state a mesh, or have no bodies
UNNAMED_STATEMENTS = (*STEP_KINDS, "Goals", "Arm", "Saved_pose", "Library", "Extra", "Format")
PLAIN_JOINT_KEYS = ("flip", "roll", "axis")  # each is the field of a Joint as it stands

# A part that is one mesh file states these as the body of a part file would.
MESH_KEYS = {key: BODY.fields[key] for key in ("mesh", "unit", "scale", "color", "role")}
# These replace the fields of the Part that have their names.
MASS_KEYS: dict[str, Field] = {
    "mass": MASS,
    "density": DENSITY,
    "infill": INFILL,
    "wall": WALL,
    "com": POSITION,
    "inertia": INERTIA,
}
PART_KEYS: dict[str, Field] = {**MASS_KEYS, "friction": FRICTION}
# These replace the fields of the Part's spec.
SPEC_KEYS = PartSpec.record().fields
ANCHOR_KEYS: dict[str, Field] = {"pos": POSITION, "rpy": VECTOR, "relative_to": _REFERENCE}

# The fields of a Placement that the table of part kinds gives to some kinds only.
PLACEMENT_REFERENCE_KEYS = ("command", "supply", "steering_motor")
PLAIN_PLACEMENT_KEYS: dict[str, Field] = {"joint_name": Text(), "floating": Flag()}
_KIND_SPECIFIC_KEYS = dict.fromkeys(PLACEMENT_REFERENCE_KEYS, _REFERENCE) | PLAIN_PLACEMENT_KEYS

# Where anything but the root goes, and what holds it.
_ATTACHMENT_KEYS: dict[str, Field] = {
    **ANCHOR_KEYS,
    "glue": _GlueField(),
    "on": _REFERENCE,
    "roll": NUMBER,
    "parent": _REFERENCE,
    "grounded": Flag(),
    "link_name": Text(),
}
# An Obstacle or a Prop states one of these. The round ones lie along z, and take a radius and a length.
WORLD_SHAPE_KEYS: dict[str, Field] = {
    "box": Several(positive("m"), (3,)),
    "cylinder": Several(positive("m"), (2,)),
    "capsule": Several(positive("m"), (2,)),
    "sphere": positive("m"),
    "mesh": MESH_KEYS["mesh"],
    "ref": Text(),
}
_POSITIVE_STEP_KEYS = ("radius", "max")


def step_target_key(kind: str) -> str | None:
    """The key with which a step names what it acts on. A step that drives the base has none."""
    if kind == "Pose":
        return "joint"
    if kind in CHECK_KINDS:
        return "part"
    return None


def _part_record(kind: PartKind) -> Record:
    keys: dict[str, Field] = {}
    if not kind.is_root:
        keys.update(_ATTACHMENT_KEYS)
    keys.update(PART_KEYS)
    keys.update(SPEC_KEYS)
    keys["collision"] = Choice(COLLISION_MODES)
    if kind.is_root:
        keys["link_name"] = Text()
    for key in kind.placement_keys:
        keys[key] = _KIND_SPECIFIC_KEYS[key]
    if kind.name in CHASSIS_TYPES:
        for key, setting in CHASSIS_SETTINGS.items():
            keys[key] = setting.type

    if kind.name in KINDS_WITHOUT_REF:
        return Record(optional={"ref": Text(), **MESH_KEYS, **keys})
    return Record(required={"ref": Text()}, optional=keys)


def _joint_record(kind: str) -> Record:
    keys: dict[str, Field] = {
        **ANCHOR_KEYS,
        "flip": Flag(),
        "roll": NUMBER,
        "a_pos": POSITION,
        "a_rpy": VECTOR,
        "b_pos": POSITION,
        "b_rpy": VECTOR,
    }
    motion_count = len(JOINT_KINDS[kind])
    if motion_count:
        keys["value"] = _PerMotion(NUMBER, motion_count)
        keys["limits"] = _PerMotion(_LimitsField(), motion_count)
        keys["motor"] = _REFERENCE
        keys["follows"] = _REFERENCE
        for key, joint_property in JOINT_PROPERTIES.items():
            keys[key] = joint_property.type
    if kind in AXIS_KINDS:
        keys["axis"] = Direction()
    return Record(required={"a": _REFERENCE, "b": _REFERENCE}, optional=keys)


def _world_record(kind: str) -> Record:
    keys = {**WORLD_SHAPE_KEYS, **MESH_KEYS, "pos": POSITION, "rpy": VECTOR, "friction": FRICTION}
    del keys["role"]  # it is both seen and felt
    if kind == "Prop":
        keys.update(MASS_KEYS)
    return Record(optional=keys)


def _step_record(kind: str) -> Record:
    keys: dict[str, Field] = {}
    for key in STEP_KINDS[kind]:
        keys[key] = POSITIVE if key in _POSITIVE_STEP_KEYS else NUMBER
    target_key = step_target_key(kind)
    if target_key:
        keys[target_key] = _REFERENCE
    return Record(required=keys)


def _statement_records() -> dict[str, Record]:
    records = {}
    for name, part_kind in KINDS.items():
        records[name] = _part_record(part_kind)
    records["Frame"] = Record(optional=_ATTACHMENT_KEYS)
    records["Include"] = Record(
        required={"file": Text()},
        optional={**_ATTACHMENT_KEYS, "prefix": Text(may_be_empty=True)},
    )
    for name in JOINT_KINDS:
        records[name] = _joint_record(name)
    for name in WORLD_KINDS:
        records[name] = _world_record(name)
    for name in STEP_KINDS:
        records[name] = _step_record(name)
    records["Goals"] = GOALS_RECORD
    records["Arm"] = Record(
        required={"tip": _REFERENCE}, optional={"name": Text(), "first": _REFERENCE, "gripper": Several(_REFERENCE)}
    )
    records["Saved_pose"] = Record(required={"name": Text(), "values": Several(_JointValuesField())})
    records["Library"] = Record(required={"path": Text()})
    records["Extra"] = Record(optional=dict.fromkeys((*EXTRA_KINDS, PASSTHROUGH_KEY, PASSTHROUGH_MJCF_KEY), Text()))
    records["Format"] = Record(required={"version": Format()})
    return records


STATEMENTS = _statement_records()
