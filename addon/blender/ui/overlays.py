"""What the viewport shows of a robot besides its meshes. It draws the result of the last live check."""

from typing import Any

import bpy
import numpy as np

from ...compiler.design import Design
from ...geometry import pose
from ...geometry.pose import Array
from ...model.robot import Robot
from ..storage.numbers import unit_scale
from ..storage.transforms import rigid_frame
from . import drawing, live
from .drawing import BLACK, BLUE, GREEN, ORANGE, PINK, WHITE, YELLOW
from .overlay_lines import collision_lines, joined, joint_lines, support_lines, turning_lines
from .sensor_lines import sensor_lines
from .settings import OVERLAY_SWITCHES
from .viewport import is_mid_gesture
from .widgets import DesignPanel, draw_properties
from .workspace import workspace_of

_MOST_JOINTS_DRAWN = 30  # among more, only the selected ones are worth the clutter and the time
_JOINT_SYMBOL_SIZE = 1.5  # times the size of the joint's Empty

_draw_handles: list[Any] = []


def _draw_overlays() -> None:
    context = bpy.context
    scene = context.scene
    if not scene.linkwright.format or not context.space_data.overlay.show_overlays:
        return
    state = live.state_of(scene)
    if state is None or state.design is None:
        return

    objects = live.objects_by_uid(scene)
    switches = context.window_manager.linkwright
    if switches.connectors and not is_mid_gesture(context):
        _draw_free_connectors(objects, state)
    if switches.joints:
        _draw_joints(scene, objects, state, state.design)

    robot = state.design.robot
    to_world = _robot_to_world(scene, objects.get(state.objects.get(state.design.assembly.root.name)))
    if switches.collision:
        drawing.lines(pose.apply(to_world, collision_lines(state.design)), PINK.faded(0.5), width=1)
    if switches.sensors:
        drawing.lines(pose.apply(to_world, sensor_lines(state.design)), BLUE.faded(0.5), width=1)
    if switches.support and robot.base:
        drawing.lines(pose.apply(to_world, support_lines(robot.base)), BLUE)
    if switches.turning and robot.wheeled_base:
        drawing.lines(pose.apply(to_world, turning_lines(robot.wheeled_base)), GREEN)
    if switches.workspace:
        _draw_workspace(state.design, to_world)
    if switches.centre:
        _draw_centre_of_mass(robot, to_world)


def _robot_to_world(scene: Any, root: Any) -> Array:
    """From the robot's frame in metres to the world in Blender units. It follows the root while that is dragged."""
    root_frame = pose.IDENTITY
    if root:
        root_frame = rigid_frame(root, np.array(root.matrix_world))
    return root_frame @ pose.scaling(1 / unit_scale(scene))


def _draw_free_connectors(objects: dict[int | None, Any], state: live.State) -> None:
    positions = []
    for uid in state.free_connectors:
        marker = objects.get(uid)
        if marker:
            positions.append(marker.matrix_world.translation)
    drawing.dots(np.array(positions).reshape(-1, 3), GREEN.faded(0.6), radius=3)


def _draw_joints(scene: Any, objects: dict[int | None, Any], state: live.State, design: Design) -> None:
    scale = unit_scale(scene)
    only_selected = len(design.layout.joints) > _MOST_JOINTS_DRAWN
    pieces = []
    for joint in design.layout.joints:
        obj = objects.get(state.objects[joint.name])
        if obj is None or not obj.visible_get():
            continue
        if only_selected and not obj.select_get():
            continue
        values = [design.joint_state.values[joint.name, index] for index in range(len(joint.motions))]
        lines = joint_lines(joint, values, size=_JOINT_SYMBOL_SIZE * obj.empty_display_size * scale)
        pieces.append(pose.apply(np.array(obj.matrix_world), lines / scale))
    drawing.lines(joined(pieces), YELLOW)


def _draw_workspace(design: Design, to_world: Array) -> None:
    workspace = workspace_of(design)
    drawing.specks(pose.apply(to_world, workspace.points), ORANGE.faded(0.35), size=2)
    drawing.lines(pose.apply(to_world, workspace.lines), ORANGE)


def _draw_centre_of_mass(robot: Robot, to_world: Array) -> None:
    """A ringed dot. A mobile base also gets a plumb line down to the ground."""
    centre = robot.inertia.centre
    x, y, plumb_height = centre
    if robot.base:
        plumb_height = robot.base.centre[2]
    plumb_line = pose.apply(to_world, np.array([centre, (x, y, plumb_height)]))
    drawing.lines(plumb_line, WHITE.faded(0.8), width=1)
    drawing.dots(plumb_line[:1], WHITE, radius=6)
    drawing.dots(plumb_line[:1], BLACK, radius=3.5)


class LINKWRIGHT_PT_overlays(DesignPanel):
    bl_label = "Overlays"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        draw_properties(self.layout.column(align=True), context.window_manager.linkwright, *OVERLAY_SWITCHES)


def start() -> None:
    _draw_handles.append(bpy.types.SpaceView3D.draw_handler_add(_draw_overlays, (), "WINDOW", "POST_VIEW"))


def stop() -> None:
    bpy.types.SpaceView3D.draw_handler_remove(_draw_handles.pop(), "WINDOW")
    collision_lines.cache_clear()
    sensor_lines.cache_clear()
    workspace_of.cache_clear()


CLASSES = (LINKWRIGHT_PT_overlays,)
