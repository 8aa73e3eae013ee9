"""Decide about the objects that belong to no part: set them aside, attach them, or leave them out."""

import math
from typing import Any

import bpy
from mathutils.bvhtree import BVHTree

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError
from ...model.part import Part
from ..read.body_reader import BodyReader
from ..read.evaluation import evaluated, shows_geometry
from ..read.left_out import is_default_cube
from ..read.reader import view_layer_of
from ..read.scene_index import SceneIndex
from ..storage.transforms import Transforms
from .joint_sides import keeping_joints

_AS_NEAR_WITHIN_M = 0.001
_MOST_POINTS = 200  # of one body, in measuring a gap


def set_aside(scene: Any) -> None:
    """Before a robot is added: keep what is in the scene out of it. A robot that is already there stays whole."""
    index = SceneIndex(scene, view_layer_of(scene))
    objects = index.scene_scope.owner
    if any(obj.linkwright.role != "BODY" or obj.linkwright.grounded for obj in objects):
        return
    for obj in objects:
        if shows_geometry(obj) and obj.is_editable and obj.linkwright.when_loose == "AUTO":
            _put_aside(obj)


def set_aside_default_cube(scene: Any) -> None:
    """After other meshes are imported, or made a part or jointed. The cube stays if it is all of a joint's base."""
    cubes = [obj for obj in scene.objects if is_default_cube(obj) and obj.is_editable]
    if not cubes:
        return
    scope = SceneIndex(scene, view_layer_of(scene)).scene_scope
    loose = scope.bodies[None]
    if len(loose) == 1 and any(joint.linkwright.joint.to_base for joint in scope.joints):
        return
    for cube in cubes:
        if cube in loose and not cube.children:
            _put_aside(cube)


def _put_aside(obj: Any) -> None:
    obj.linkwright.when_loose = "ASK"
    if is_default_cube(obj):  # at 2 m, it would hide the whole robot
        obj.display_type = "WIRE"


def leave_out(obj: Any) -> None:
    for member in (obj, *obj.children_recursive):
        if member.linkwright.role == "BODY" and member.is_editable:
            member.linkwright.when_loose = "LEAVE_OUT"


def attach(editor: Any, obj: Any, host: Any = None) -> Any:
    """Parent an object to a part where it stands, by default to the nearest. Returns that part.

    `editor` is a SceneEditor with bodies. In a scene without parts the object joins the base.
    """
    if host is None:
        host = _nearest_part(editor, obj)
    elif host == obj or host in obj.children_recursive:
        raise InputError(f"'{obj.name}' cannot be attached to '{host.name}', which hangs on it. Choose another part.")
    transforms = Transforms()
    if host is not None:
        with keeping_joints(editor.scene):
            world = transforms.world(obj)
            obj.parent_type = "OBJECT"
            transforms.reparent(obj, host, world)
    for member in (obj, *obj.children_recursive):
        member.linkwright.when_loose = "AUTO"
    return host


def _nearest_part(editor: Any, obj: Any) -> Any:
    """Of parts that are equally near, it takes the one nearest to the root."""
    surfaces = _surfaces(obj, editor.scene_map.top.matrix)
    origin = (editor.scene_map.top.matrix @ Transforms().world(obj))[None, :3, 3]
    below = {obj, *obj.children_recursive}
    nearest = None
    least_gap = math.inf
    for name in (editor.assembly.root.name, *editor.layout.edges):
        occurrence = editor.scene_map.placements.get(name)
        if occurrence is None or not occurrence.instance.is_scene or occurrence.obj in below:
            continue
        gap = _gap(editor.assembly.placed[name].part, occurrence.frame, surfaces, origin)
        if gap < least_gap - _AS_NEAR_WITHIN_M:
            nearest = occurrence.obj
            least_gap = gap
    return nearest


def _surfaces(obj: Any, to_robot: Array) -> list[tuple[Array, Any]]:
    """The points and the search tree of each body of an object, in the robot's frame."""
    with evaluated({obj}) as depsgraph:
        to_robot = to_robot @ Transforms(depsgraph).world(obj)
        bodies = BodyReader({obj}, depsgraph or bpy.context.evaluated_depsgraph_get()).bodies(obj)
    surfaces = []
    for body in bodies:
        points = pose.apply(to_robot, body.points)
        surfaces.append((points, BVHTree.FromPolygons(points.tolist(), body.mesh.triangles.tolist())))
    return surfaces


def _gap(part: Part, frame: Array, surfaces: list[tuple[Array, Any]], origin: Array) -> float:
    """From a placed part to some surfaces. The origin stands in for an object that has none, such as an instance."""
    gap = math.dist(frame[:3, 3], origin[0]) if not part.bodies else math.inf
    for body in part.bodies:
        part_points = pose.apply(frame, body.points)
        part_tree = BVHTree.FromPolygons(part_points.tolist(), body.mesh.triangles.tolist())
        if not surfaces:
            gap = min(gap, _distance(origin, part_tree))
        for points, tree in surfaces:
            if tree.overlap(part_tree):
                return 0.0
            gap = min(gap, _distance(points, part_tree), _distance(part_points, tree))
    return gap


def _distance(points: Array, tree: Any) -> float:
    step = max(len(points) // _MOST_POINTS, 1)
    return float(min(tree.find_nearest(point)[3] for point in points[::step]))
