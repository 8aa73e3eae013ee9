"""Move a scene's objects to where their glue and joints put them."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...compiler.glue import glue_of
from ...compiler.joint_state import solve_joint_state
from ...compiler.layout import lay_out
from ...compiler.posing import is_displaced, part_poses
from ...geometry import pose
from ...geometry.pose import Array
from ...model.assembly import Assembly, Glue
from ...model.errors import LinkwrightError
from ...model.layout import Layout
from ..read.reader import read_scene
from ..read.scene_map import CollectionInstance, SceneMap
from ..read.stretched_parts import has_size_of_its_own
from ..storage.numbers import read_float
from ..storage.transforms import Transforms, moves_by_itself, parents_first
from .session import SESSION, posing_paused
from .stored_glue import store_position_glue


def pose_after_edit(scene: Any) -> None:
    if SESSION.is_posing_paused:
        return
    # A half-made edit is no fault yet. The next check or export reports what is still wrong.
    with contextlib.suppress(LinkwrightError):
        pose_scene(scene)


def pose_scene(scene: Any) -> None:
    SESSION.scene_changed()
    assembly, scene_map = read_scene(scene, with_bodies=False)
    matrices = _PosedMatrices(scene_map, lay_out(assembly)).by_object()
    transforms = Transforms()
    for obj in parents_first(matrices):
        # A constraint, a bone or an animation has the last word; writing its result back would apply it twice.
        if obj.library is None and not moves_by_itself(obj):
            transforms.move(obj, matrices[obj])
    _hold_sizes(scene_map, transforms)


def _hold_sizes(scene_map: SceneMap, transforms: Transforms) -> None:
    """From now on, a part keeps its size when the one that it is on is scaled. One that is already stretched stays."""
    for obj in scene_map.top.names:
        if obj.linkwright.keeps_size or obj.library or not has_size_of_its_own(obj):
            continue
        if pose.is_rigid(transforms.inherited(obj)):
            obj.linkwright.keeps_size = True


def settle_hand_moves(scene: Any) -> None:
    """Settle what was moved by hand: a part on a surface takes its glue along, and any other goes back."""
    assembly, scene_map = read_scene(scene, with_bodies=False)
    _restate_ratios(assembly, scene_map)
    layout = lay_out(assembly)
    poses = _current_poses(layout)
    transforms = scene_map.parts.transforms
    _hold_sizes(scene_map, transforms)
    is_any_displaced = bool(transforms.shown_stretched)
    for name, occurrence in scene_map.placements.items():
        if not is_displaced(occurrence.frame, poses[name]):
            continue
        is_any_displaced = True
        placement = assembly.placed[name]
        if isinstance(placement.glue, Glue) and name not in layout.seats:
            at_zero = pose_at_zero(scene_map, layout, layout.edges[name].parent, scene_map.shown(name))
            store_position_glue(occurrence.obj, *glue_of(placement.part, at_zero), scene_map.scale)
    if is_any_displaced:
        pose_scene(scene)


def _restate_ratios(assembly: Assembly, scene_map: SceneMap) -> None:
    """After the unit scale has changed, store the ratios as they now are, so that the panel shows what is exported."""
    for joint in assembly.joints:
        if not joint.follows:
            continue
        occurrence = scene_map.joints[joint.name]
        in_scene = occurrence.instance.is_scene and scene_map.joints[joint.follows].instance.is_scene
        stored = occurrence.obj.linkwright.joint
        is_current = read_float(stored.ratio_unit_scale) == scene_map.scale
        if in_scene and not is_current and not stored.is_property_readonly("ratio"):
            with posing_paused():
                stored.ratio = joint.properties.ratio


def pose_at_zero(scene_map: SceneMap, layout: Layout, host: str, shown: Array) -> Array:
    """Where a frame that is fixed to the placement `host` is with every joint at zero, given where it is shown."""
    return layout.zero[host] @ pose.invert(scene_map.shown(host)) @ shown


def _current_poses(layout: Layout) -> Mapping[str, Array]:
    return part_poses(layout, solve_joint_state(layout).values)


class _PosedMatrices:
    """Works out the matrix, in its own scope, that each object has at the joints' current values."""

    def __init__(self, scene_map: SceneMap, layout: Layout) -> None:
        self._map = scene_map
        self._layout = layout
        self._poses = _current_poses(layout)
        self._matrices: dict[Any, Array] = {}

    def by_object(self) -> dict[Any, Array]:
        """An object that occurs in several instances is posed by the first."""
        self._add_components()
        self._add_joints()
        for instance in self._map.instances:
            self._add_anchored_connectors(instance)
        return self._matrices

    def _add_components(self) -> None:
        for name, occurrence in self._map.placements.items():
            shown = occurrence.instance.matrix @ self._map.parts.matrix(occurrence.obj)
            self._matrices.setdefault(occurrence.obj, self._moved_with(name, shown, occurrence.instance))

    def _add_joints(self) -> None:
        for joint in self._layout.joints:
            occurrence = self._map.joints[joint.name]
            frame_on_a, _ = self._layout.frames[joint.name]
            shown = self._map.shown(joint.a.part) @ frame_on_a
            matrix = self._moved_with(joint.a.part, shown, occurrence.instance)
            self._matrices.setdefault(occurrence.obj, pose.rigid_part(matrix))

    def _add_anchored_connectors(self, instance: CollectionInstance) -> None:
        """Other connectors need nothing: they move with their parents."""
        for owner, connectors in instance.scope.connectors.items():
            host = instance.names.get(owner, instance.root)
            for connector in connectors:
                if not connector.linkwright.connector.tie:
                    continue
                matrix = self._map.parts.connector_matrix(connector)
                if matrix is not None:
                    self._matrices.setdefault(connector, self._moved_with(host, instance.matrix @ matrix, instance))

    def _moved_with(self, name: str, shown: Array, instance: CollectionInstance) -> Array:
        """Move a matrix in the robot's frame as a placement moves, and give it in the instance, which moves too."""
        moved_instance = self._displacement(instance.root) @ instance.matrix
        return np.linalg.solve(moved_instance, self._displacement(name) @ shown)

    def _displacement(self, name: str) -> Array:
        """From where a placement is shown to where it belongs."""
        return self._poses[name] @ pose.invert(self._map.shown(name))
