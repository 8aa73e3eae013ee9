"""A test drive as a scene of its own, so that the design is not touched."""

from collections.abc import Mapping, Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.mesh import Material
from ...geometry.pose import Array
from ...model.part import Body
from ...model.robot import Robot, Shape, Surface
from ..storage.materials import make_material
from ..storage.meshes import make_mesh


def build_replay(
    design: Any, robot: Robot, motion: Mapping[str, Array], path: Sequence[Sequence[float]], fps: int
) -> Any:
    """`motion` holds each link's position and quaternion at every frame; `path` the drive centre's (x, y)."""
    scene = bpy.data.scenes.new("Test Drive")
    scene.linkwright.replay_of, scene.sync_mode = design, "FRAME_DROP"
    scene.render.fps, scene.frame_start, scene.frame_end = fps, 0, len(motion[robot.links[0].name]) - 1
    scene.frame_current = 0

    def add(name: str, data: Any) -> Any:
        obj = bpy.data.objects.new(f"Test Drive: {name}", data)
        scene.collection.objects.link(obj)
        obj.hide_select = True
        return obj

    for link in robot.links:
        if bodies := [Body(link.name, shape.mesh, shape.origin, _materials(shape)) for shape in link.visuals]:
            _animate(add(link.name, make_mesh(link.name, bodies)), motion[link.name])
    if len(path):
        trail = bpy.data.curves.new("path", "CURVE")
        trail.dimensions, trail.bevel_depth = "3D", 0.003
        trail.materials.append(make_material(Material("path", (1.0, 0.8, 0.15, 1.0))))
        points = trail.splines.new("POLY").points
        points.add(len(path) - 1)
        points.foreach_set("co", [number for x, y, *_ in path for number in (x, y, 0, 1)])
        add("path", trail)
    return scene


def _materials(shape: Shape) -> tuple[Material, ...]:
    form = shape.geometry
    return form.materials if isinstance(form, Surface) and len(form.materials) > 1 else (shape.material,)


def _animate(obj: Any, rows: Array) -> None:
    obj.rotation_mode = "QUATERNION"
    obj.location, obj.rotation_quaternion = rows[0, :3], rows[0, 3:]
    for data_path in ("location", "rotation_quaternion"):
        obj.keyframe_insert(data_path, frame=0)
    action = obj.animation_data.action
    layered = getattr(action, "layers", None)  # from Blender 4.4
    for curve in layered[0].strips[0].channelbags[0].fcurves if layered else action.fcurves:
        values = rows[:, curve.array_index + (0 if curve.data_path == "location" else 3)]
        curve.keyframe_points.add(len(rows) - 1)
        curve.keyframe_points.foreach_set("co", np.column_stack([np.arange(len(rows)), values]).ravel())
        curve.update()


def remove_replay(scene: Any) -> None:
    objects = list(scene.objects)
    actions = [obj.animation_data.action for obj in objects if obj.animation_data]
    meshes = [obj.data for obj in objects if obj.name.startswith("Test Drive: ")]
    materials = {material for mesh in meshes for material in mesh.materials}
    bpy.data.batch_remove([scene, *objects, *meshes, *filter(None, actions)])
    bpy.data.batch_remove([material for material in materials if not material.users])
