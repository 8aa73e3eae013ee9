"""Give the imported robot of a scene a chassis type, on the objects that it has."""

from collections.abc import Sequence
from typing import Any

import bpy

from ...compiler.layout import lay_out
from ...geometry import pose
from ...model.assembly import Assembly, Placement, Socket
from ...model.errors import InputError
from ...transforms.assign_chassis import assign_chassis
from ..storage.specs import write_spec
from .builder import Builder, store_socket
from .gluing import Workbench
from .posing import posing_paused


def adopt_chassis(bench: Workbench, kind: str, wheels: Sequence[str], casters: Sequence[str]) -> Assembly:
    """`wheels` and `casters` name objects. Returns the new design, with what it had to leave out."""
    if bench.reader.root_object is None:
        raise InputError("This scene has no imported robot. For meshes of your own, use Make Part.")
    old, new = bench.assembly, assign_chassis(bench.assembly, kind, wheels, casters)
    layout, objects = lay_out(new), {name: spot.obj for name, spot in bench.reader.spots.items()}
    builder = Builder(bench.scene, objects[new.root.name].users_collection[0])
    chassis = bench.to_world @ bench.reader.shown(new.root.name)
    with posing_paused():
        _remove_joints(bench, new)
        builder.transforms.adopt(objects[new.root.name], None, builder.in_units(chassis))
        for name in (new.root.name, *layout.edges):
            placement = new.placed[name]
            if name not in old.placed:
                objects[name] = builder.add_part(
                    name, placement.part, objects[layout.edges[name].parent], chassis @ layout.zero[name]
                )
            elif placement.part is not old.placed[name].part:
                _restate(builder, objects[name], placement, old.placed[name], bench.to_world @ bench.reader.shown(name))
            if (
                isinstance(glue := placement.glue, Socket)
                and (host := objects[glue.part], glue.connector) in builder.connectors
            ):
                builder.transforms.adopt(objects[name], host, builder.in_units(chassis @ layout.zero[name]))
                store_socket(objects[name], builder.connectors[host, glue.connector], placement.roll)
        for placement in new.placements:
            objects[placement.name].linkwright.steering_motor = objects.get(placement.steering_motor or "")
    bpy.data.batch_remove([objects[name] for name in old.placed if name not in new.placed])
    bench.finish()
    return new


def _remove_joints(bench: Workbench, new: Assembly) -> None:
    for name, spot in bench.reader.joint_spots.items():
        stored = spot.obj.linkwright.joint
        if name in new.joint_named:
            stored.kind = new.joint_named[name].kind
            stored.follows = stored.follows if new.joint_named[name].follows else None
        else:
            snaps = [snap for snap in (stored.snap_a, stored.snap_b) if snap.linkwright.connector.of_joint]
            bpy.data.batch_remove([spot.obj, *snaps])


def _restate(builder: Builder, obj: Any, new: Placement, old: Placement, frame: Any) -> None:
    stored, part = obj.linkwright, new.part
    stored.role, stored.kind, stored.floating, stored.grounded = "COMPONENT", part.kind, False, False
    stored.link_name, stored.joint_name = new.link_name or "", new.joint_name or ""
    write_spec(obj, part.stretched(pose.scaling(1 / builder.scale)).spec)
    for label in (label for label in part.connectors if label not in old.part.connectors):
        connector = part.connectors[label]
        builder.add_connector(obj, label, frame @ connector.frame, connector, label == part.mates_by)
    if part.bodies != old.part.bodies:  # a ball has left it, to be the caster
        bpy.data.batch_remove([child for child in obj.children if child.linkwright.body_role == "collision"])
        builder.add_shell(obj, part, frame)
        if any(body not in old.part.bodies for body in part.bodies):
            obj.data = builder.mesh(part, drawn=True)
            obj.modifiers.clear()  # the new mesh holds their result
