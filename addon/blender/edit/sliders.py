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
from ..storage.numbers import read_angle, read_float
from ..storage.transforms import local_matrix
from .posing import pose_scene
from .session import SESSION, posing_paused

_PLACED_WITHIN = 1e-5  # relative; an object misses by more if it would have to be sheared


def set_joint_value(joint: Any, index: int, value: float) -> None:
    """Set one value of a joint, within its limits, and pose its scene."""
    stored = joint.linkwright.joint
    if stored.use_limits[index]:
        lower, upper = sorted((stored.lower[index], stored.upper[index]))
        value = min(max(value, lower), upper)
    with posing_paused():
        stored.values[index] = value

    scene = bpy.context.scene
    with contextlib.suppress(LinkwrightError):  # the live check shows what is wrong
        SESSION.is_slider_update = slider_rig(scene).follow(joint, index)
        if not SESSION.is_slider_update:
            pose_scene(scene)


def slider_rig(scene: Any) -> "SliderRig":
    """The session's rig, which is built anew after the scene has changed."""
    if SESSION.slider_rig is None:
        SESSION.slider_rig = SliderRig(scene)
    return SESSION.slider_rig


class SliderRig:
    """A shortcut for a scene in which each part is the Blender child of the part that it hangs on.

    There, a joint has one object to move, and Blender moves everything below it.
    """

    def __init__(self, scene: Any) -> None:
        assembly, self._map = read_scene(scene, with_bodies=False)
        self._layout = lay_out(assembly)
        self._mimic_sources = find_leads(self._layout)
        self._stated_values = stated_values(self._layout)
        self._solved_values = dict(solve_joint_state(self._layout).values)  # with followers and closed loops
        self._child_of_joint = {edge.joint.name: name for name, edge in self._layout.edges.items() if edge.joint}
        has_instances = len(self._map.instances) > 1
        self._is_usable = not has_instances and all(map(self._is_parented_as_in_tree, self._layout.edges))

    def _is_parented_as_in_tree(self, name: str) -> bool:
        blender_parent = self._map.placements[name].obj.parent
        tree_parent = self._layout.edges[name].parent
        if blender_parent is None:
            return tree_parent not in self._layout.edges  # it hangs on the root, which never moves
        return tree_parent in self._map.placements and blender_parent == self._map.placements[tree_parent].obj

    def follow(self, joint: Any, index: int) -> bool:
        """Follow a joint's new value. Returns False if the whole scene must be posed instead."""
        name = self._map.first_names.get(joint)
        if not self._is_usable or name is None or name not in self._layout.frames:
            return False
        value = joint.linkwright.joint.values[index]
        if self._layout.assembly.joint_named[name].motions[index].slides:
            self._stated_values[name, index] = read_float(value) * self._map.scale
        else:
            self._stated_values[name, index] = read_angle(value)

        moved_joints = self._solve() & self._child_of_joint.keys()
        return all(self._place(self._child_of_joint[moved]) for moved in moved_joints)

    def _solve(self) -> set[str]:
        """Work out the values of all joints, and return the names of those that have moved."""
        previous = self._solved_values
        if self._layout.closing:
            self._solved_values = dict(solve_joint_state(self._layout, self._stated_values).values)
        else:
            self._solved_values = with_followers(self._stated_values, self._mimic_sources)
        return {dof[0] for dof, value in self._solved_values.items() if value != previous[dof]}

    def _place(self, name: str) -> bool:
        """Move the child of a joint. Returns whether Blender could put it there."""
        edge = self._layout.edges[name]
        assert edge.joint is not None
        offset = across(self._layout, edge.joint, self._solved_values)
        if edge.backwards:
            offset = pose.invert(offset)

        # The parent is taken where it was when the scene was read: the local matrix does not depend on where it is.
        obj = self._map.placements[name].obj
        to_robot = self._map.top.matrix
        displacement = self._map.shown(edge.parent) @ offset @ pose.invert(self._map.shown(name))
        local_frame = to_robot
        if obj.parent is not None:
            local_frame = to_robot @ self._map.parts.matrix(obj.parent) @ np.array(obj.matrix_parent_inverse)
        wanted = np.linalg.solve(local_frame, displacement @ to_robot @ self._map.parts.matrix(obj))
        obj.matrix_basis = Matrix(wanted.tolist())
        miss = np.abs(local_matrix(obj) - wanted).max()
        return bool(miss < _PLACED_WITHIN * max(1.0, np.abs(wanted).max()))
