"""Show a test drive or a live drive in a scene of its own, so that the design is not touched."""

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...compiler.design import Design
from ...geometry import pose
from ...geometry.mesh import Material
from ...geometry.pose import Array
from ...model.part import Body
from ...model.robot import Shape, Surface
from ...simulation.replay import FRAMES_PER_SECOND, Replay
from ..storage.materials import make_material
from ..storage.meshes import make_mesh

# The title of such a scene, with which the names of its objects start.
TEST_DRIVE = "Test Drive"
LIVE_DRIVE = "Live Drive"

_NAME_PREFIXES = (f"{TEST_DRIVE}: ", f"{LIVE_DRIVE}: ")
_PATH_MATERIAL = Material("path", (1.0, 0.8, 0.15, 1.0))
_PATH_RADIUS_M = 0.003

Movers = dict[str, Any]  # the objects that a simulation moves, by the names of their bodies


def build_replay(design_scene: Any, design: Design, replay: Replay) -> Any:
    start = {name: poses[0] for name, poses in replay.poses.items()}
    scene, movers = build_stage(TEST_DRIVE, design_scene, design, start)
    animate_stage(scene, movers, replay.poses)
    robot = design.robot
    if robot.base:
        add_path(TEST_DRIVE, scene, _track_of(robot.base.centre, replay.poses[robot.root.name]))
    return scene


def _track_of(point: Array, poses: Array) -> Array:
    """Where a point of a body is in each frame."""
    return np.array([row[:3] + pose.apply(pose.from_quaternion(row[3:]), point) for row in poses])


def build_stage(title: str, design_scene: Any, design: Design, start: Mapping[str, Array]) -> tuple[Any, Movers]:
    """A scene in metres, with the robot and its world. `start` holds each body's position and quaternion."""
    scene = bpy.data.scenes.new(title)
    scene.linkwright.replay_of = design_scene
    movers = {}
    for link in design.robot.links:
        bodies = [Body(link.name, shape.mesh, shape.origin, _materials(shape)) for shape in link.visuals]
        if bodies:
            movers[link.name] = _add_object(title, scene, link.name, make_mesh(link.name, bodies))
    for body in design.world_bodies:
        drawn = [each for each in body.stated.part.bodies if each.role != "collision"]
        if not drawn:
            continue
        obj = _add_object(title, scene, body.name, make_mesh(body.name, drawn))
        obj.location = start[body.name][:3]
        obj.rotation_quaternion = start[body.name][3:]
        if body.is_prop:
            movers[body.name] = obj
        else:
            obj.data.shade_flat()  # smooth shading hides the bumps that the robot meets
    return scene, movers


def animate_stage(scene: Any, movers: Movers, poses: Mapping[str, Array]) -> None:
    """`poses` is as in a Replay."""
    scene.sync_mode = "FRAME_DROP"  # it plays in real time, however slowly it draws
    scene.render.fps = FRAMES_PER_SECOND
    scene.frame_start = 0
    scene.frame_end = max(map(len, poses.values())) - 1
    scene.frame_current = 0
    for name, obj in movers.items():
        _animate(obj, poses[name])


def add_path(title: str, scene: Any, points: Array) -> None:
    _add_object(title, scene, "path", _path_curve(points))


def _add_object(title: str, scene: Any, name: str, data: Any) -> Any:
    obj = bpy.data.objects.new(f"{title}: {name}", data)
    scene.collection.objects.link(obj)
    obj.hide_select = True
    obj.rotation_mode = "QUATERNION"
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
    for x, y, z in path:
        coordinates += (x, y, z, 1)  # the fourth is the point's weight
    points = curve.splines.new("POLY").points
    points.add(len(path) - 1)  # a new spline has one
    points.foreach_set("co", coordinates)
    return curve


def _animate(obj: Any, poses: Array) -> None:
    """`poses` has a row for each frame: a position, and then a quaternion."""
    channels = {"location": poses[:, :3], "rotation_quaternion": poses[:, 3:]}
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
    objects = [obj for obj in scene.objects if len(obj.users_scene) == 1]  # not those that a design has too
    actions = []
    meshes = []
    materials = set()
    for obj in objects:
        if obj.animation_data and obj.animation_data.action:
            actions.append(obj.animation_data.action)
        if obj.name.startswith(_NAME_PREFIXES):  # the mesh of an object that the user added may be used elsewhere
            meshes.append(obj.data)
            materials.update(obj.data.materials)
    bpy.data.batch_remove([scene, *objects, *meshes, *actions])
    bpy.data.batch_remove([material for material in materials if not material.users])
