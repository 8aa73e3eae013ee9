"""Repeat a glued part on other mounts, swap it, or free it."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...compiler.glue import MEETS_WITHIN_M, accepted_kinds
from ...geometry import pose
from ...model.assembly import Socket
from ...model.chassis import FRONT_LEFT, REAR_RIGHT
from ...model.errors import InputError
from ...model.part import Part
from ...model.part_kinds import ROOT_KINDS
from ...model.part_specs import MecanumSpec
from ...native.library import Library
from .builder import Builder
from .gluing import Opening, Workbench
from .posing import posing_paused


def _seat_of(bench: Workbench, obj: Any) -> Socket:
    bench.part_of(obj)
    seat = bench.layout.seats.get(bench.reader.first[obj])
    if seat is None:
        raise InputError(f"'{obj.name}' is on no connector. Glue it on one first.")
    return seat


def mirrored_mount(bench: Workbench, obj: Any) -> list[Opening]:
    """The free connector across the robot's middle; else the one half a turn round, as on a tracked hull."""
    frame = bench.layout.socket_frame(_seat_of(bench, obj))
    fitting = [opening for opening in bench.openings() if opening.takes(obj.linkwright.kind)]
    for signs in ((1, -1, 1), (-1, -1, 1)):
        for opening in fitting:
            apart = bench.layout.socket_frame(opening.socket)[:3, 2:] - frame[:3, 2:] * np.array(signs)[:, None]
            if np.linalg.norm(apart[:, 1]) < MEETS_WITHIN_M and np.linalg.norm(apart[:, 0]) < 0.02:
                return [opening]
    raise InputError(f"No free connector mirrors that of '{obj.name}'. If it is on a motor, mirror the motor.")


def like_mounts(bench: Workbench, obj: Any) -> list[Opening]:
    """The free connectors of the same sort: other wheel mounts, other shafts, other seats."""
    seat = _seat_of(bench, obj)
    host = bench.assembly.placed[seat.part].part
    sort = (host.kind, seat.connector.split("_")[0])
    found = [
        opening
        for opening in bench.openings()
        if (opening.host.linkwright.kind, opening.socket.connector.split("_")[0]) == sort
        and (obj.linkwright.kind in opening.kinds or opening.kinds == accepted_kinds(host, seat.connector))
        and opening.host != obj
    ]
    if not found:
        raise InputError(f"No other connector like {seat} is free.")
    return found


def repeat_on(bench: Workbench, obj: Any, openings: list[Opening], library: Library) -> list[Any]:
    """Glue copies of a part, with what is glued on it, on other connectors."""
    source, made = bench.reader.first[obj], []
    for opening in openings:
        waiting = [(source, opening.socket)]
        for name, socket in waiting:
            now = Workbench(bench.scene, bench.collection)
            target = next(each for each in now.openings() if each.socket == socket)
            mount = now.layout.seats.get(socket.part, socket).connector
            placement = bench.assembly.placed[name]
            copy = now.glue_on(with_hand_for(placement.part, mount, library), target, placement.roll)
            copy.linkwright.steering_motor = (
                bench.reader.spots[name].obj.linkwright.steering_motor if "front" in mount else None
            )
            made.append(copy)
            riders = ((rider, on) for on, rider in bench.layout.occupants.items() if on.part == name)
            waiting += [(rider, Socket(copy.name, on.connector)) for rider, on in riders]
    bench.finish()
    return made


def with_hand_for(part: Part, mount: str, library: Library) -> Part:
    """A mecanum wheel of the hand that a corner needs; any other part as it is."""
    grip = part.spec.grip_angle_rad if isinstance(part.spec, MecanumSpec) else None
    if not grip or (grip < 0) == (mount in (FRONT_LEFT, REAR_RIGHT)):
        return part
    twin = part.ref.replace("left", "right") if "left" in part.ref else part.ref.replace("right", "left")
    mirrored = replace(part.stretched(pose.scaling((-1, 1, 1))), ref=f"{part.ref}_mirrored")
    return library.part(twin) if twin in library.files and library.part(twin).spec == mirrored.spec else mirrored


def swap(bench: Workbench, obj: Any, part: Part) -> None:
    bench.part_of(obj)
    if (obj == bench.reader.root_object) != (part.kind in ROOT_KINDS):
        raise InputError("A chassis can only be swapped for a chassis.")
    frame = bench.to_world @ bench.reader.shown(bench.reader.first[obj])
    Builder(bench.scene, obj.users_collection[0]).replace_part(obj, part, frame)
    bench.finish()


def unglue(scene: Any, obj: Any) -> None:
    transforms = Builder(scene, None).transforms
    transforms.adopt(obj, None, transforms.world(obj))
    with posing_paused():
        obj.linkwright.glue.mode, obj.linkwright.glue.on = "NONE", None
    obj.lock_location = obj.lock_rotation = (False,) * 3
