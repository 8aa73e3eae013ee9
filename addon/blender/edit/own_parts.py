"""Make parts of a user's own meshes."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...compiler.mobile.treads import measure_tread
from ...geometry import pose
from ...geometry.pose import Array, Vector
from ...model.chassis import CASTER_MOUNT, CHASSIS_TYPES, LEG_MOUNT, MOUNT_PLACES, SHAFT, SIDES, ChassisType
from ...model.errors import InputError
from ...model.leg_specs import Gait, LeggedSpec, LegSpec, Servo
from ...model.part import MATE, Connector, Part, Steering
from ...model.part_kinds import BASE_KIND, KINDS, ROOT_KINDS, WHEEL_KINDS
from ...model.part_specs import Belt, BeltRun, TrackSpec
from ...model.spec import PartSpec
from ...model.stretch import Stretch
from ..storage.specs import read_spec, write_spec
from ..storage.transforms import Transforms
from .builder import Builder
from .joint_sides import keeping_joints
from .loose_objects import set_aside_default_cube
from .own_legs import as_leg, prepare_segments, with_servo
from .scene_editor import SceneEditor

_MARKERS_PER_PART = 5  # the part's size over that of a connector's Empty
_STEERING_LIMIT_RAD = 0.6
_FIRST_OMNI_BEARING_DEG = 60  # of a three-wheel base, from straight ahead
_OMNI_SPACING_DEG = 120

# As shares of the way from the middle of a part's bounds to their faces.
_AXLE_OFFSET = 0.75
_AXLE_HEIGHT = -0.5
_MOTOR_MATE_OFFSET = 0.5

_X_SIGN_OF_END = {"front": 1, "rear": -1, None: 0}
_Y_SIGN_OF_SIDE = {"left": 1, "right": -1, None: 0}

_MEASURED_KINDS = ("Track", "Leg", "Legged")  # their specs hold lengths, and have no typical values
_UPRIGHT_COSINE = 0.99
_TROT_PHASES = {("front", "left"): 0.0, ("front", "right"): 0.5, ("rear", "left"): 0.5, ("rear", "right"): 0.0}
_TROT = Gait(
    phases={f"{LEG_MOUNT}_{end}_{side}": phase for (end, side), phase in _TROT_PHASES.items()},
    duty=0.5,
    frequency_hz=2.5,
    lift_m=0.02,
    turns=SIDES,
    steps_aside=SIDES,
)


class _Bounds(NamedTuple):
    middle: Array
    half_size: Array

    def frame(self, offset: Vector, direction: Vector) -> Array:
        """A connector's frame. An `offset` of 1 along an axis is on the face of the bounds."""
        return pose.frame_along(direction, self.middle + self.half_size * offset)


def make_part(
    scene: Any, main: Any, others: Sequence[Any], kind: str, servo: Servo, travel_per_turn: float | None = None
) -> None:
    """Make `main` a part with the others as its bodies, and give it the connectors that its kind needs.

    They start at plausible places on its bounds, for the user to move or to pick again.
    `servo` is for the joints of a Leg, and `travel_per_turn`, in metres, for a Track.
    """
    if kind == main.linkwright.kind == "Leg" and not others:  # it has its joints already
        leg = read_spec(main)
        assert isinstance(leg, LegSpec)
        write_spec(main, with_servo(leg, servo))
        return
    if kind in ROOT_KINDS:
        SceneEditor(scene, None).require_no_chassis(other_than=main)
    builder = Builder(scene, main.users_collection[0])
    if kind == "Track":
        _require_upright_shape(main, others, builder.transforms)
    segments = prepare_segments(main, others, builder.transforms) if kind == "Leg" else []

    is_measured = kind in _MEASURED_KINDS
    with keeping_joints(scene):
        _parent_in_place(main, others, builder.transforms)
        main.linkwright.role = "COMPONENT"
        main.linkwright.kind = "Component" if is_measured else kind  # it cannot be read as its kind without a spec
    set_aside_default_cube(scene)
    write_spec(main, _typical_spec(main.linkwright.kind))

    editor = SceneEditor(scene, None, with_bodies=True)
    part = editor.part_of(main)
    if not part.bodies:
        return
    frame = editor.world_frame(editor.name_of(main))
    to_part = pose.invert(frame) @ pose.scaling(builder.scale)
    bounds = _bounds_of(part)
    if kind == "Leg":
        usual = as_leg(part, segments, to_part, servo)
    elif kind == "Track":
        usual = _as_track(part, bounds, travel_per_turn)
    elif kind == "Legged":
        usual = replace(part, kind=kind, spec=LeggedSpec(gait=_TROT), connectors=_leg_mounts(bounds), mates_by=None)
    else:
        usual = replace(part, connectors=_usual_connectors(part, bounds), mates_by=None)

    builder.marker_size = float(2 * bounds.half_size.max()) / _MARKERS_PER_PART
    _add_missing_connectors(builder, main, part, usual.connectors, frame)
    if is_measured:  # a spec's lengths are stored in the object's own coordinates
        stretch = Stretch(np.linalg.inv(to_part @ Transforms().world(main)), usual.mating_frame)
        main.linkwright.kind = kind
        write_spec(main, usual.spec.stretched(stretch))


def _add_missing_connectors(
    builder: Builder, obj: Any, part: Part, usual: Mapping[str, Connector], frame: Array
) -> None:
    for label, connector in usual.items():
        is_mate = label == MATE
        if label in part.connectors or (is_mate and part.mates_by):
            continue
        builder.add_connector(obj, label, frame @ connector.frame, connector, is_mate)


def _require_upright_shape(main: Any, others: Sequence[Any], transforms: Transforms) -> None:
    """A track is measured along its own axes."""
    if not any(any(obj.dimensions) for obj in (main, *main.children_recursive, *others)):
        raise InputError(f"'{main.name}' has no shape to measure. Select the track's meshes.")
    if pose.unit(transforms.world(main)[:3, 2])[2] < _UPRIGHT_COSINE:
        raise InputError(f"The Z axis of '{main.name}' is not up. Stand the track as it runs, and apply its rotation.")


def _parent_in_place(main: Any, others: Sequence[Any], transforms: Transforms) -> None:
    worlds = {obj: transforms.world(obj) for obj in (main, *others)}
    if any(main in obj.children_recursive for obj in others):  # it cannot stay below its own child
        transforms.reparent(main, None, worlds[main])
    for obj in others:
        transforms.reparent(obj, main, worlds[obj])


def _typical_spec(kind: str) -> PartSpec:
    spec_type = KINDS[kind].spec_type
    return spec_type(**{name: field.typical for name, field in spec_type.fields().items()})


def _bounds_of(part: Part) -> _Bounds:
    points = np.concatenate([body.points for body in part.bodies])
    low = points.min(axis=0)
    high = points.max(axis=0)
    return _Bounds(middle=(low + high) / 2, half_size=(high - low) / 2)


def _as_track(part: Part, bounds: _Bounds, travel_per_turn: float | None) -> Part:
    """It runs along its longer side, between two round ends. The front one is the sprocket."""
    along = pose.X if bounds.half_size[0] >= bounds.half_size[1] else pose.Y
    axle = np.cross(pose.Z, along)
    radius = float(bounds.half_size[2])
    to_front = along * max(bounds.half_size @ along - radius, 0)
    underside = bounds.middle - pose.Z * radius
    belt = Belt(
        travel_per_turn_m=travel_per_turn or math.tau * radius,
        width_m=2 * abs(float(bounds.half_size @ axle)),
        run=BeltRun(start=tuple((underside - to_front).tolist()), end=tuple((underside + to_front).tolist())),
    )
    mate = Connector(pose.frame_along(axle, bounds.middle + to_front))
    return replace(part, kind="Track", spec=TrackSpec(belt=belt), connectors={MATE: mate}, mates_by=MATE)


def _usual_connectors(part: Part, bounds: _Bounds) -> dict[str, Connector]:
    """A mating connector points into its own part."""
    if part.kind in CHASSIS_TYPES:
        return _chassis_mounts(CHASSIS_TYPES[part.kind], bounds)
    if part.kind in WHEEL_KINDS:
        return {MATE: Connector(pose.frame_along(_guess_axle(part, bounds), bounds.middle))}
    if part.kind == "Motor":
        longest_axis = np.eye(3)[bounds.half_size.argmax()]
        return {
            MATE: Connector(bounds.frame(longest_axis * _MOTOR_MATE_OFFSET, longest_axis)),
            SHAFT: Connector(bounds.frame(longest_axis, longest_axis)),
        }
    if part.kind == "Caster":
        return {MATE: Connector(bounds.frame(offset=pose.Z, direction=-pose.Z))}
    if part.kind in ("Component", BASE_KIND):
        return {}
    return {MATE: Connector(bounds.frame(offset=-pose.Z, direction=pose.Z))}


def _guess_axle(wheel: Part, bounds: _Bounds) -> Array:
    """The axis about which the wheel is roundest: about any other, its corners reach beyond its bounds."""

    def overreach(axis: Array) -> float:
        mate = Connector(pose.frame_along(axis, bounds.middle))
        radius = measure_tread(replace(wheel, connectors={MATE: mate}, mates_by=MATE)).radius
        return radius / bounds.half_size[axis == 0].min()

    return min((pose.Y, pose.Z, pose.X), key=overreach)


def _chassis_mounts(chassis: ChassisType, bounds: _Bounds) -> dict[str, Connector]:
    mounts = {}
    for number, name in enumerate(chassis.mounts):
        x_sign = _X_SIGN_OF_END[MOUNT_PLACES[name].end]
        y_sign = _Y_SIGN_OF_SIDE[MOUNT_PLACES[name].side]
        if chassis.wheel_kind == "Omni_wheel":
            frame = _omni_mount_frame(bounds, number, x_sign, y_sign)
        else:
            offset = (_AXLE_OFFSET * x_sign, y_sign, _AXLE_HEIGHT)
            frame = bounds.frame(offset, direction=(0, y_sign or 1, 0))
        steering = None
        if name in chassis.steered:
            steering = Steering(pose.Z, _STEERING_LIMIT_RAD)
        mounts[name] = Connector(frame, steering=steering)
    if chassis.needs_caster:
        mounts[CASTER_MOUNT] = Connector(bounds.frame(offset=(-_AXLE_OFFSET, 0, -1), direction=-pose.Z))
    return mounts


def _leg_mounts(bounds: _Bounds) -> dict[str, Connector]:
    mounts = {}
    for end, side in _TROT_PHASES:
        offset = (_AXLE_OFFSET * _X_SIGN_OF_END[end], _AXLE_OFFSET * _Y_SIGN_OF_SIDE[side], -1)
        mounts[f"{LEG_MOUNT}_{end}_{side}"] = Connector(bounds.frame(offset, direction=-pose.Z))
    return mounts


def _omni_mount_frame(bounds: _Bounds, number: int, x_sign: int, y_sign: int) -> Array:
    """It points away from the middle: at a corner, or evenly spaced for the mounts that have no side."""
    if y_sign:
        bearing = math.atan2(y_sign, x_sign)
    else:
        bearing = math.radians(_FIRST_OMNI_BEARING_DEG + _OMNI_SPACING_DEG * number)
    direction = np.array([math.cos(bearing), math.sin(bearing), 0])
    on_the_bounds = direction / np.abs(direction).max()
    return bounds.frame(on_the_bounds + pose.Z * _AXLE_HEIGHT, direction)
