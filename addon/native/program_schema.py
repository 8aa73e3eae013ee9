"""The keys of each kind of statement."""

from dataclasses import dataclass
from typing import Any

from ..files.meshes.loading import UNITS
from ..model.assembly import AXIS_KINDS, CHECK_KINDS, EXTRA_KINDS, JOINT_KINDS, STEP_KINDS, Glue, Limits
from ..model.chassis import CHASSIS_TYPES
from ..model.fields import (
    COLOR,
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
    Scale,
    Several,
    Text,
)
from ..model.part import COLLISION_MODES, ROLES
from ..model.part_kinds import ATTACHED_KINDS, BASE_KIND, KINDS
from ..model.stated import CHASSIS_SETTINGS, JOINT_PROPERTIES
from .program_syntax import Reference


class _Reference(Field):
    def read(self, node: Node, key: str) -> Reference:
        if not isinstance(node.value, Reference):
            raise node.fail(f"'{key}' must be a reference, such as @name, not {node.describe()}.")
        return node.value


class _Glue(Field):
    def read(self, node: Node, key: str) -> Glue:
        position = Several(NUMBER, (6,)).read(node, key)[:3]
        return Glue(position, Direction().read(Node(node.value[3:], node.where), key))


class _Limits(Field):
    def read(self, node: Node, key: str) -> Limits | None:
        if node.value is None:
            return None
        lower, upper = sorted(Several(LIMIT, (2,)).read(node, key))
        return lower, upper


@dataclass(frozen=True)
class _PerValue(Field):
    """One item for each value of a joint; a joint of one value takes it bare."""

    item: Field
    count: int

    def read(self, node: Node, key: str) -> tuple[Any, ...]:
        return (self.item.read(node, key),) if self.count == 1 else Several(self.item, (self.count,)).read(node, key)


_REFERENCE = _Reference()
_ANCHOR: dict[str, Field] = {"pos": VECTOR, "rpy": VECTOR, "relative_to": _REFERENCE}
_HUNG: dict[str, Field] = {
    **_ANCHOR,
    "glue": _Glue(),
    "on": _REFERENCE,
    "roll": NUMBER,
    "parent": _REFERENCE,
    "grounded": Flag(),
    "link_name": Text(),
}
_SUBSTANCE: dict[str, Field] = {
    "mass": POSITIVE,
    "density": POSITIVE,
    "com": VECTOR,
    "inertia": Several(NUMBER, (6,)),
    "collision": Choice(COLLISION_MODES),
}
MESH_KEYS: dict[str, Field] = {
    "mesh": Text(),
    "unit": Choice(tuple(UNITS)),
    "scale": Scale(),
    "color": COLOR,
    "role": Choice(ROLES),
}
# The keys that the table of part kinds gives to some kinds only.
_PLACEMENT_KEYS: dict[str, Field] = {
    "command": _REFERENCE,
    "supply": _REFERENCE,
    "joint_name": Text(),
    "steering_motor": _REFERENCE,
    "floating": Flag(),
}


def _own_keys(kind: str) -> dict[str, Field]:
    return {key: _PLACEMENT_KEYS[key] for key in KINDS[kind].placement_keys}


def _joint(kind: str) -> Record:
    count = len(JOINT_KINDS[kind])
    keys: dict[str, Field] = {**_ANCHOR, "flip": Flag(), "roll": NUMBER}
    keys |= dict.fromkeys(("a_pos", "a_rpy", "b_pos", "b_rpy"), VECTOR)
    if count:
        keys |= {"value": _PerValue(NUMBER, count), "limits": _PerValue(_Limits(), count)}
        keys |= {"motor": _REFERENCE, "follows": _REFERENCE}
        keys |= {key: declared.type for key, declared in JOINT_PROPERTIES.items()}
    if kind in AXIS_KINDS:
        keys["axis"] = Direction()
    return Record(keys, {"a": _REFERENCE, "b": _REFERENCE})


def _step(kind: str) -> Record:
    keys: dict[str, Field] = {key: POSITIVE if key in ("radius", "max") else NUMBER for key in STEP_KINDS[kind]}
    if key := step_target_key(kind):
        keys[key] = _REFERENCE
    return Record(required=keys)


def step_target_key(kind: str) -> str | None:
    return "joint" if kind == "Pose" else "part" if kind in CHECK_KINDS else None


_REF = {"ref": Text()}
_ROOT = _SUBSTANCE | {"link_name": Text()}
STATEMENTS: dict[str, Record] = {
    **{kind: Record(_HUNG | _SUBSTANCE | _own_keys(kind), _REF) for kind in ATTACHED_KINDS},
    **dict.fromkeys(
        CHASSIS_TYPES, Record(_ROOT | {key: setting.type for key, setting in CHASSIS_SETTINGS.items()}, _REF)
    ),
    "Component": Record({**_REF, **MESH_KEYS, **_HUNG, **_SUBSTANCE}),
    BASE_KIND: Record({**_REF, **MESH_KEYS, **_ROOT, **_own_keys(BASE_KIND)}),
    "Frame": Record(_HUNG),
    "Include": Record({**_HUNG, "prefix": Text(may_be_empty=True)}, {"file": Text()}),
    **{kind: _joint(kind) for kind in JOINT_KINDS},
    **{kind: _step(kind) for kind in STEP_KINDS},
    "Library": Record(required={"path": Text()}),
    "Extra": Record(dict.fromkeys((*EXTRA_KINDS, "carried"), Text())),
    "Format": Record(required={"version": Format()}),
}
UNNAMED = (*STEP_KINDS, "Library", "Extra", "Format")
# The keys of a joint that are the fields of a Joint as they stand.
PLAIN_JOINT_KEYS = ("flip", "roll", "axis")
