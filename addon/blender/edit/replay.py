"""Show a test drive in a scene of its own, so that the design is not touched."""

from typing import Any

import bpy
import numpy as np

from ...geometry.mesh import Material
from ...geometry.pose import Array
from ...model.part import Body
from ...model.robot import Robot, Shape, Surface
from ...simulation.replay import FRAMES_PER_SECOND, Replay
from ..storage.materials import make_material
from ..storage.meshes import make_mesh

_NAME_PREFIX = "Test Drive: "  # of the objects that a replay makes
_PATH_MATERIAL = Material("path", (1.0, 0.8, 0.15, 1.0))
_PATH_RADIUS_M = 0.003
_PHYSICS_STEPS_PER_PATH_POINT = 25


def build_replay(design_scene: Any, robot: Robot, replay: Replay) -> Any:
    scene = bpy.data.scenes.new("Test Drive")
    scene.linkwright.replay_of = design_scene
    scene.sync_mode = "FRAME_DROP"  # it plays in real time, however slowly it draws
    scene.render.fps = FRAMES_PER_SECOND
    scene.frame_start = 0
    scene.frame_end = len(replay.poses[robot.links[0].name]) - 1
    scene.frame_current = 0

    for link in robot.links:
        bodies = [Body(link.name, shape.mesh, shape.origin, _materials(shape)) for shape in link.visuals]
        if bodies:
            obj = _add_object(scene, link.name, make_mesh(link.name, bodies))
            _animate(obj, replay.poses[link.name])
    if len(replay.path):
        _add_object(scene, "path", _path_curve(replay.path[::_PHYSICS_STEPS_PER_PATH_POINT]))
    return scene


def _add_object(scene: Any, name: str, data: Any) -> Any:
    obj = bpy.data.objects.new(_NAME_PREFIX + name, data)
    scene.collection.objects.link(obj)
    obj.hide_select = True
    return obj


def _materials(shape: Shape) -> tuple[Material, ...]:
    if isinstance(shape.geometry, Surface) and len(shape.geometry.materials) > 1:
        return shape.geometry.materials
    return (shape.material,)


def _path_curve(path: Array) -> Any:
    curve = bpy.data.curves.new("path", "CURVE")
    curve.dimensions = "3D"
    curve.bevel_depth = _PATH_RADIUS_M
    curve.materials.append(make_material(_PATH_MATERIAL))
    coordinates: list[float] = []
    for x, y, *_ in path:
        coordinates += (x, y, 0, 1)  # the fourth is the point's weight
    points = curve.splines.new("POLY").points
    points.add(len(path) - 1)  # a new spline has one
    points.foreach_set("co", coordinates)
    return curve


def _animate(obj: Any, poses: Array) -> None:
    """`poses` has a row for each frame: a position, and then a quaternion."""
    channels = {"location": poses[:, :3], "rotation_quaternion": poses[:, 3:]}
    obj.rotation_mode = "QUATERNION"
    # Blender makes the curves for the first frame, and the other frames are set in bulk.
    for data_path, values in channels.items():
        setattr(obj, data_path, values[0])
        obj.keyframe_insert(data_path, frame=0)
    frames = np.arange(len(poses))
    for curve in _curves_of(obj.animation_data.action):
        values = channels[curve.data_path][:, curve.array_index]
        curve.keyframe_points.add(len(frames) - 1)
        curve.keyframe_points.foreach_set("co", np.column_stack([frames, values]).ravel())
        curve.update()


def _curves_of(action: Any) -> Any:
    layers = getattr(action, "layers", None)  # from Blender 4.4
    if layers:
        return layers[0].strips[0].channelbags[0].fcurves
    return action.fcurves


def remove_replay(scene: Any) -> None:
    objects = list(scene.objects)
    actions = []
    meshes = []
    materials = set()
    for obj in objects:
        if obj.animation_data and obj.animation_data.action:
            actions.append(obj.animation_data.action)
        if obj.name.startswith(_NAME_PREFIX):  # the mesh of an object that the user added may be used elsewhere
            meshes.append(obj.data)
            materials.update(obj.data.materials)
    bpy.data.batch_remove([scene, *objects, *meshes, *actions])
    bpy.data.batch_remove([material for material in materials if not material.users])
