"""Pose a scene while a joint's slider is dragged, without reading the whole scene again at each step."""

import contextlib
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...compiler.joint_state import solve_joint_state
from ...compiler.layout import lay_out
from ...compiler.posing import across, find_leads, stated_values, with_followers
from ...geometry import pose
from ...model.errors import LinkwrightError
from ..read.reader import read_scene
from ..storage.numbers import angle, basis_of, typed
from .posing import Generation, pose_scene, posing_paused


class Rig:
    """The shortcut for a scene in which each part is the Blender child of the part it hangs on."""

    current: "Rig | None" = None
    is_moving = False  # the next update of the depsgraph is a slider's own

    def __init__(self, scene: Any) -> None:
        self.generation, self.reader = Generation.count, read_scene(scene, with_bodies=False)
        self.layout = lay_out(self.reader.assembly)
        self.leads, self.values = find_leads(self.layout), stated_values(self.layout)
        self.posed = dict(solve_joint_state(self.layout).values)
        self.child_of = {edge.joint.name: name for name, edge in self.layout.edges.items() if edge.joint}
        self.direct = len(self.reader.visits) == 1 and all(map(self._follows_tree, self.layout.edges))

    @classmethod
    def of(cls, scene: Any) -> "Rig":
        if cls.current is None or cls.current.generation != Generation.count:
            cls.current = cls(scene)
        return cls.current

    def _follows_tree(self, name: str) -> bool:
        obj, edge = self.reader.spots[name].obj, self.layout.edges[name]
        above = self.reader.spots.get(edge.parent)
        return obj.parent == (above and above.obj) or (obj.parent is None and edge.parent not in self.layout.edges)

    def move(self, joint: Any, index: int) -> bool:
        """Follow a new value. Returns False if the whole scene must be posed instead."""
        name, layout, stored = self.reader.first.get(joint), self.layout, joint.linkwright.joint
        if not self.direct or name is None or name not in layout.frames:
            return False
        slides = layout.assembly.joint_named[name].motions[index].slides
        self.values[name, index] = (
            typed(stored.values[index]) * self.reader.scale if slides else angle(stored.values[index])
        )
        before = self.posed
        self.posed = (
            dict(solve_joint_state(layout, self.values).values)
            if layout.closing
            else with_followers(self.values, self.leads)
        )
        changed = {dof[0] for dof, value in self.posed.items() if value != before[dof]}
        return all(self._place(self.child_of[each]) for each in changed & self.child_of.keys())

    def _place(self, name: str) -> bool:
        reader, edge, obj = self.reader, self.layout.edges[name], self.reader.spots[name].obj
        assert edge.joint is not None
        offset = across(self.layout, edge.joint, self.posed)
        # All relative to where the parent was when the scene was read: the part's own basis does not depend on it.
        moves = (
            reader.shown(edge.parent)
            @ (pose.invert(offset) if edge.backwards else offset)
            @ pose.invert(reader.shown(name))
        )
        to_robot = reader.visits[0].matrix
        above = (
            to_robot
            if obj.parent is None
            else to_robot @ reader.parts.matrix(obj.parent) @ np.array(obj.matrix_parent_inverse)
        )
        basis = np.linalg.solve(above, moves @ to_robot @ reader.parts.matrix(obj))
        obj.matrix_basis = Matrix(basis.tolist())
        return bool(np.abs(basis_of(obj) - basis).max() < 1e-5 * max(1.0, np.abs(basis).max()))


def slide(joint: Any, index: int, value: float) -> None:
    """Set one value of a joint, within its limits, and pose its scene."""
    stored = joint.linkwright.joint
    if stored.use_limits[index]:
        lower, upper = sorted((stored.lower[index], stored.upper[index]))
        value = min(max(value, lower), upper)
    with posing_paused():
        stored.values[index] = value
    scene = bpy.context.scene
    with contextlib.suppress(LinkwrightError):  # the live check shows what is wrong
        Rig.is_moving = Rig.of(scene).move(joint, index)
        if not Rig.is_moving:
            pose_scene(scene)
