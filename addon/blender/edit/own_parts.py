"""Make parts of a user's own meshes."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ...compiler.mobile.treads import measure_tread
from ...geometry import pose
from ...geometry.pose import Array
from ...model.chassis import CASTER_MOUNT, CHASSIS_TYPES, SHAFT, ChassisType
from ...model.errors import InputError
from ...model.part import MATE, Connector, Part, Steering
from ...model.part_kinds import KINDS, WHEEL_KINDS
from ...model.spec import Spec
from ..storage.numbers import Transforms
from ..storage.specs import write_spec
from .builder import Builder
from .gluing import Workbench
from .posing import parents_first


def make_part(scene: Any, main: Any, others: Sequence[Any], kind: str) -> None:
    """Make `main` a part with the others as its bodies, and give it the connectors its kind needs.

    They start at plausible places on its bounds, for the user to move or to pick again.
    """
    if kind in CHASSIS_TYPES:
        Workbench(scene, None).require_no_chassis(other_than=main)
    builder = Builder(scene, main.users_collection[0])
    worlds = {obj: builder.transforms.world(obj) for obj in (main, *others)}
    if any(main in obj.children_recursive for obj in others):
        builder.transforms.adopt(main, None, worlds[main])
    for obj in others:
        builder.transforms.adopt(obj, main, worlds[obj])
    stored = main.linkwright
    stored.role, stored.kind = "COMPONENT", kind
    write_spec(main, _typical_spec(kind))

    bench = Workbench(scene, None, with_bodies=True)
    part = bench.part_of(main)
    if not part.bodies:
        return
    frame = bench.to_world @ bench.reader.shown(bench.reader.first[main])
    points = np.concatenate([body.points for body in part.bodies])
    builder.marker_size = float(np.ptp(points, axis=0).max()) / 5
    for label, connector in _usual_connectors(part, points.min(axis=0), points.max(axis=0)).items():
        if label not in part.connectors and not (label == MATE and part.mates_by):
            builder.add_connector(main, label, frame @ connector.frame, connector, label == MATE)


def _typical_spec(kind: str) -> Spec:
    spec_type = KINDS[kind].spec_type
    return spec_type(**{name: field.typical for name, field in spec_type.fields().items()})


def _usual_connectors(part: Part, low: Array, high: Array) -> dict[str, Connector]:
    middle, half = (low + high) / 2, (high - low) / 2

    def on_face(outward: Array, pointing: Array | None = None) -> Connector:
        return Connector(pose.frame_along(outward if pointing is None else pointing, middle + outward * half))

    if part.kind in CHASSIS_TYPES:
        return _mounts(CHASSIS_TYPES[part.kind], middle, half)
    if part.kind in WHEEL_KINDS:
        # The axle is the axis about which the wheel reaches least beyond its bounds.
        def squareness(axis: Array) -> float:
            trial = replace(part, connectors={MATE: Connector(pose.frame_along(axis, middle))}, mates_by=MATE)
            return measure_tread(trial).radius / half[axis == 0].min()

        return {MATE: Connector(pose.frame_along(min((pose.Y, pose.Z, pose.X), key=squareness), middle))}
    if part.kind == "Motor":
        longest = np.eye(3)[half.argmax()]
        seat = Connector(pose.frame_along(longest, middle + longest * half * 0.5))
        return {MATE: seat, SHAFT: on_face(longest)}
    if part.kind == "Caster":
        return {MATE: on_face(pose.Z, -pose.Z)}
    return {MATE: on_face(-pose.Z, pose.Z)} if part.kind != "Component" else {}


def _mounts(kind: ChassisType, middle: Array, half: Array) -> dict[str, Connector]:
    mounts = {}
    for number, name in enumerate(kind.mounts):
        ahead, aside = ("front" in name) - ("rear" in name), ("left" in name) - ("right" in name)
        place, direction = np.array([0.75 * ahead, aside, -0.5]), np.array([0, aside or 1, 0])
        if kind.wheel_kind == "Omni_wheel":
            bearing = math.atan2(aside, ahead) if aside else math.radians(60 + 120 * number)
            direction = np.array([math.cos(bearing), math.sin(bearing), 0])
            place = direction / np.abs(direction).max() - pose.Z / 2
        steering = Steering(pose.Z, 0.6) if name in kind.steered else None
        mounts[name] = Connector(pose.frame_along(direction, middle + place * half), steering=steering)
    if kind.needs_caster:
        mounts[CASTER_MOUNT] = Connector(pose.frame_along(-pose.Z, middle + half * (-0.75, 0, -1)))
    return mounts


def orient(objects: Sequence[Any], change: Array) -> None:
    """Scale and turn objects and their children about the world's origin, inside their meshes.

    Their own axes stay the world's, which matters for a chassis: its axes are the robot's.
    """
    everything = {each for obj in objects for each in (obj, *obj.children_recursive)}
    for obj in everything:
        if obj.library or (obj.data and obj.data.library) or obj.linkwright.role != "BODY":
            raise InputError(f"'{obj.name}' is linked, or already a part. Do this before you make parts of an import.")
    before, after, undo = Transforms(), Transforms(), np.linalg.inv(change)
    wanted = {obj: change @ before.world(obj) @ undo for obj in everything}
    changed: dict[Any, Any] = {}
    for obj in everything:
        if hasattr(obj.data, "transform"):
            if obj.data not in changed:
                shared = obj.data.users > sum(other.data == obj.data for other in everything)
                changed[obj.data] = obj.data.copy() if shared else obj.data
                changed[obj.data].transform(Matrix(change.tolist()), shape_keys=True)
            obj.data = changed[obj.data]
    for obj in parents_first(everything):
        after.move(obj, wanted[obj])
