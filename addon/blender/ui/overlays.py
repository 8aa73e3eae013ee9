"""What the viewport shows of a robot besides its meshes."""

import math
from functools import lru_cache
from typing import Any

import bpy
import numpy as np

from ...compiler.design import Design
from ...geometry import pose
from ...geometry.planar import convex_outline
from ...geometry.pose import Array
from ...model.assembly import Joint
from ...model.wheeled_base import WheeledBase
from ..storage.numbers import unit_scale
from ..storage.transforms import rigid_frame
from . import drawing, live
from .base import is_mid_gesture
from .settings import OVERLAYS, DesignPanel
from .thumbnails import outline

_handles: list[Any] = []


@lru_cache(maxsize=1)
def _collision_lines(design: Design) -> Array:
    robot, edges = design.robot, lru_cache(maxsize=None)(outline)
    shapes = [(robot.home[link.name] @ shape.origin, shape.mesh) for link in robot.links for shape in link.collisions]
    return np.concatenate([np.zeros((0, 3)), *(pose.apply(frame, edges(mesh)) for frame, mesh in shapes)])


def _support_lines(points: Array, ground: float) -> Array:
    corners = np.column_stack([points, np.full(len(points), ground)])[convex_outline(points)]
    return np.roll(corners.repeat(2, axis=0), -1, axis=0)


def _turning_lines(drive: WheeledBase) -> Array:
    """The drive centre's tightest circles; for a base that spins, the circle that its wheels sweep."""
    if radius := drive.kinematics.min_turning_radius:
        return np.concatenate(
            [drawing.arc(radius, 0, math.tau, 96) + drive.centre + side * radius * pose.Y for side in (1, -1)]
        )
    reach = np.linalg.norm(drive.support_points - drive.centre[:2], axis=1).max()
    return drawing.arc(reach, 0, math.tau, 96) + drive.centre


def _joint_lines(joint: Joint, values: list[float], size: float) -> Array:
    """Each axis, with the arc or the rail between its limits and a hand at its value."""
    frame, pieces = pose.IDENTITY, [np.zeros((0, 3))]
    for motion, limits, value in zip(joint.motions, joint.limits, values, strict=True):
        if motion.slides:
            lower, upper = limits or (-2 * size, 2 * size)
            ticks = [((-size / 4, 0, z), (size / 4, 0, z)) for z in (*(limits or ()), value)]
            lines = np.array([((0, 0, lower), (0, 0, upper)), *ticks]).reshape(-1, 3)
        else:
            spokes = [(size, at) for at in limits or ()] + [(1.4 * size, value)]
            straight = [((0, 0, 0), (r * math.cos(at), r * math.sin(at), 0)) for r, at in spokes]
            axis = ((0, 0, -1.5 * size), (0, 0, 1.5 * size))
            lines = np.concatenate(
                [np.array([axis, *straight]).reshape(-1, 3), drawing.arc(size, *(limits or (0, math.tau)))]
            )
        pieces.append(pose.apply(frame @ pose.frame_along(motion.axis), lines))
        frame = frame @ motion.pose(value)
    return np.concatenate(pieces)


def _draw_joints(scene: Any, state: live.State, design: Design, scale: float) -> None:
    pieces = [np.zeros((0, 3))]
    for joint in design.layout.joints:
        obj = scene.objects.get(state.objects[joint.name])
        # Among many joints, only the selected ones are worth the clutter and the time.
        if obj and obj.visible_get() and (len(design.layout.joints) <= 30 or obj.select_get()):
            values = [design.joint_state.values[joint.name, k] for k in range(len(joint.motions))]
            lines = _joint_lines(joint, values, 1.5 * obj.empty_display_size * scale)
            pieces.append(pose.apply(np.array(obj.matrix_world), lines / scale))
    drawing.lines(np.concatenate(pieces), drawing.YELLOW)


def _draw() -> None:
    context = bpy.context
    scene, shown = context.scene, context.window_manager.linkwright
    state = live.state_of(scene) if scene.linkwright.format and context.space_data.overlay.show_overlays else None
    if state is None or state.design is None:
        return
    design, drive, scale = state.design, state.design.robot.wheeled_base, unit_scale(scene)
    if shown.connectors and not is_mid_gesture(context):
        markers = filter(None, map(scene.objects.get, state.free_connectors))
        drawing.dots(
            np.array([m.matrix_world.translation for m in markers]).reshape(-1, 3), (*drawing.GREEN[:3], 0.6), 3
        )
    if shown.joints:
        _draw_joints(scene, state, design, scale)
    root = scene.objects.get(state.objects.get(design.assembly.root.name, ""))
    to_world = (rigid_frame(root, np.array(root.matrix_world)) if root else pose.IDENTITY) @ pose.scaling(1 / scale)
    if shown.collision:
        drawing.lines(pose.apply(to_world, _collision_lines(design)), (*drawing.PINK[:3], 0.5), 1)
    stance, ground = design.robot.legged_base, design.robot.base.centre if design.robot.base else None
    points = drive.support_points if drive else stance.support_points if stance else None
    if shown.support and points is not None and ground is not None:
        drawing.lines(pose.apply(to_world, _support_lines(points, ground[2])), drawing.BLUE)
    if drive and shown.turning:
        drawing.lines(pose.apply(to_world, _turning_lines(drive)), drawing.GREEN)
    if shown.centre:
        centre = design.robot.inertia.centre
        plumb = pose.apply(to_world, np.array([centre, (*centre[:2], (centre if ground is None else ground)[2])]))
        drawing.lines(plumb, (1, 1, 1, 0.8), 1)
        drawing.dots(plumb[:1], (1, 1, 1, 1), 6)
        drawing.dots(plumb[:1], (0, 0, 0, 1), 3.5)


class LINKWRIGHT_PT_overlays(DesignPanel):
    bl_label = "Overlays"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        column = self.layout.column(align=True)
        for name in OVERLAYS:
            column.prop(context.window_manager.linkwright, name)


def start() -> None:
    _handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw, (), "WINDOW", "POST_VIEW"))


def stop() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
    _collision_lines.cache_clear()


CLASSES = (LINKWRIGHT_PT_overlays,)
