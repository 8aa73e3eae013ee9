"""Put the parts that are glued on servos' shafts on joints, which have a slider and limits."""

from typing import Any

import bpy

from ...compiler.servos import shaft_joints
from ...model.chassis import SHAFT
from ..read.part_reader import is_snap_point
from .builder import Builder
from .stored_glue import clear_glue


def add_shaft_joints(editor: Any) -> None:
    """`editor` is a SceneEditor of the scene as it is now."""
    scene_map = editor.scene_map
    for joint in shaft_joints(editor.layout):
        servo = scene_map.placements[joint.a.part].obj
        turned = scene_map.placements[joint.b.part].obj
        if servo not in scene_map.top.names or turned not in scene_map.top.names:
            continue  # in an instance it keeps its glue, and the compiler adds the joint
        connectors = scene_map.top.scope.connectors[servo]
        shaft = next((obj for obj in connectors if scene_map.parts.connector_names.get(obj) == SHAFT), None)
        builder = Builder(editor.scene, turned.users_collection[0])
        clear_glue(turned)
        builder.transforms.reparent(turned, servo, builder.transforms.world(turned))
        on_servo = editor.world_frame(joint.a.part) @ joint.a.frame
        on_turned = editor.world_frame(joint.b.part) @ joint.b.frame
        snap_points = (shaft, builder.add_snap_point(joint.name, "b", turned, on_turned))
        added = builder.add_joint(joint.name, joint.kind, servo, turned, on_servo, snap_points)
        added.linkwright.joint.motor = servo


def take_off_shaft(scene: Any, obj: Any) -> None:
    """Remove the joint that holds a part on a servo's shaft, before the part is glued elsewhere."""
    for other in list(scene.objects):
        stored = other.linkwright.joint
        if other.linkwright.role != "JOINT" or stored.b != obj or stored.a is None or stored.motor != stored.a:
            continue
        snap_points = [snap for snap in (stored.snap_a, stored.snap_b) if snap and is_snap_point(snap)]
        bpy.data.batch_remove([other, *snap_points])
        return
