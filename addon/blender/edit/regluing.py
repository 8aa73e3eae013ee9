"""Repeat a glued part on other mounts, swap it, or free it."""

from typing import Any

import numpy as np

from ...compiler.glue import MEETS_WITHIN_M, accepted_kinds
from ...model.assembly import Socket
from ...model.chassis import MOUNT_PLACES
from ...model.errors import InputError
from ...model.part import Part
from ...model.part_kinds import ROOT_KINDS
from ...native.library import Library
from .builder import Builder
from .mecanum import with_hand_for
from .scene_editor import FreeConnector, SceneEditor
from .stored_glue import clear_glue

_ACROSS_THE_MIDDLE = (1, -1, 1)
_HALF_A_TURN_ROUND = (-1, -1, 1)
_SAME_DIRECTION_WITHIN_RAD = 0.02


def mirrored_mount(editor: SceneEditor, obj: Any) -> list[FreeConnector]:
    """The free connector across the robot's middle; or else the one half a turn round, as on a tracked hull."""
    own_frame = editor.layout.socket_frame(_socket_under(editor, obj))
    fitting = [connector for connector in editor.free_connectors() if connector.takes(obj.linkwright.kind)]
    for signs in (_ACROSS_THE_MIDDLE, _HALF_A_TURN_ROUND):
        for connector in fitting:
            frame = editor.layout.socket_frame(connector.socket)
            distance = np.linalg.norm(frame[:3, 3] - own_frame[:3, 3] * signs)
            misalignment = np.linalg.norm(frame[:3, 2] - own_frame[:3, 2] * signs)
            if distance < MEETS_WITHIN_M and misalignment < _SAME_DIRECTION_WITHIN_RAD:
                return [connector]
    raise InputError(f"No free connector mirrors that of '{obj.name}'. If it is on a motor, mirror the motor.")


def like_mounts(editor: SceneEditor, obj: Any) -> list[FreeConnector]:
    """The free connectors of the same sort as the one that a part is on: other wheel mounts, or other shafts."""
    socket = _socket_under(editor, obj)
    host = editor.assembly.placed[socket.part].part
    own_kinds = accepted_kinds(host, socket.connector)
    alike = []
    for connector in editor.free_connectors():
        if connector.host == obj or connector.host.linkwright.kind != host.kind:
            continue
        if _first_word(connector.socket.connector) != _first_word(socket.connector):
            continue
        if obj.linkwright.kind in connector.kinds or connector.kinds == own_kinds:
            alike.append(connector)
    if not alike:
        raise InputError(f"No other connector like {socket} is free.")
    return alike


def _first_word(connector_name: str) -> str:
    return connector_name.split("_")[0]


def _socket_under(editor: SceneEditor, obj: Any) -> Socket:
    socket = editor.layout.seats.get(editor.name_of(obj))
    if socket is None:
        raise InputError(f"'{obj.name}' is on no connector. Glue it on one first.")
    return socket


def repeat_on(editor: SceneEditor, obj: Any, connectors: list[FreeConnector], library: Library) -> list[Any]:
    """Glue copies of a part, with what is glued on it, on other connectors. Returns the copies."""
    copies = []
    for connector in connectors:
        queue = [(editor.name_of(obj), connector.socket)]  # each placement to copy, and where its copy goes
        for name, socket in queue:
            copy = _glue_copy(editor, name, socket, library)
            copies.append(copy)
            for taken, occupant in editor.layout.occupants.items():
                if taken.part == name:
                    queue.append((occupant, Socket(copy.name, taken.connector)))
    editor.finish()
    return copies


def _glue_copy(editor: SceneEditor, name: str, socket: Socket, library: Library) -> Any:
    # The socket may be on an earlier copy, which `editor` does not know.
    current = SceneEditor(editor.scene, editor.collection)
    free_connectors = {connector.socket: connector for connector in current.free_connectors()}
    mount = current.mount_under(socket)
    original = editor.assembly.placed[name]
    copy = current.glue_on(with_hand_for(original.part, mount, library), free_connectors[socket], original.roll)
    copy.linkwright.collision = original.collision or "default"
    if mount in MOUNT_PLACES and MOUNT_PLACES[mount].end == "front":  # only front wheels steer
        copy.linkwright.steering_motor = editor.scene_map.placements[name].obj.linkwright.steering_motor
    return copy


def swap(editor: SceneEditor, obj: Any, part: Part) -> None:
    frame = editor.world_frame(editor.name_of(obj))
    is_chassis = obj == editor.scene_map.root_object
    if is_chassis != (part.kind in ROOT_KINDS):
        raise InputError("A chassis can only be swapped for a chassis.")
    seat = editor.layout.seats.get(editor.name_of(obj))
    if seat and editor.part_of(obj).mates_by:  # a motor that stands on its back is replaced by one that does
        part = editor.fitted_for(part, seat)
    Builder(editor.scene, obj.users_collection[0]).replace_part(obj, part, frame)
    editor.finish()


def unglue(scene: Any, obj: Any) -> None:
    """Free a part where it stands."""
    transforms = Builder(scene, None).transforms
    transforms.reparent(obj, None, transforms.world(obj))
    clear_glue(obj)
