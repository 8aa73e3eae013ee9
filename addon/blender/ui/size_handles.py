"""Arrows in the viewport that are dragged to change the active part's parameters."""

from typing import Any, NamedTuple

import bpy
import numpy as np
from bpy.props import StringProperty
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from mathutils import Matrix

from ...geometry import pose
from ...geometry.pose import Array
from ...model.errors import InputError, LinkwrightError
from ...native.parameters import handle_position
from ...native.part_reader import declarations_of
from ..edit.resizing import resize, resized_together, why_not_resizable
from ..storage.numbers import unit_scale
from ..storage.sizes import read_parameters, read_template
from .actions import ObjectAction
from .mouse_tools import CANCEL_EVENTS
from .resizing import label_of, parameters_of_object, require_parameter
from .viewport import is_in_viewport

_NUDGE = 1e-4  # of a parameter, to find which way its handle moves
_DECIMALS = 3  # a drag goes by millimetres, or with Ctrl by centimetres
_LEAST_SINE = 0.05  # between the line of sight and a handle's line; below it, a pixel would be a leap
_COLOR = (1.0, 0.55, 0.1)
_HIGHLIGHT_COLOR = (1.0, 0.9, 0.6)
_ARROW_LENGTH = 0.5  # of Blender's own arrows


class Handle(NamedTuple):
    """In the world, in Blender units."""

    position: Array
    velocity: Array  # how far it moves for each unit of its parameter


def handles_of(scene: Any, obj: Any) -> dict[str, Handle]:
    template = read_template(obj)
    declarations = declarations_of(obj.linkwright.ref, template)
    to_world = np.array(obj.matrix_world) @ pose.scaling(1 / unit_scale(scene))
    handles = {}
    for name, value in read_parameters(obj).items():
        if "handle" not in declarations[name]:
            continue
        here, nudged = (
            pose.apply(to_world, handle_position(declarations, {**template.stated, name: at}, name))
            for at in (value, value + _NUDGE)
        )
        if (here != nudged).any():
            handles[name] = Handle(here, (nudged - here) / _NUDGE)
    return handles


class LINKWRIGHT_OT_drag_parameter(ObjectAction):
    """Drag to change a parameter of the active part"""

    bl_idname = "linkwright.drag_parameter"
    bl_label = "Drag Parameter"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty(name="Parameter")

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return f"Drag to change {label_of(properties.name)}"

    def run(self, context: Any) -> None:
        raise InputError("This tool needs the mouse in a 3D viewport. Scripts call linkwright.set_parameter.")

    def invoke(self, context: Any, event: Any) -> set[str]:
        if not is_in_viewport(context):
            return self.execute(context)
        try:
            obj = require_parameter(context, self.name)
            self._parameter = parameters_of_object(obj)[self.name]
            handles = handles_of(context.scene, obj)
        except LinkwrightError as problem:
            return self.refuse(problem)
        if self.name not in handles:
            return self.refuse(InputError(f"'{self.name}' has no handle. Type it in the sidebar."))
        self._handle = handles[self.name]
        self._grabbed_at = self._travel(context, event)
        if self._grabbed_at is None:
            return self.refuse(InputError("This handle points at you. Turn the view."))
        self._objects = resized_together(context.scene, obj)
        self._stated_before = read_template(obj).stated.get(self.name)
        self._value = self._parameter.value
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "MOUSEMOVE":
            self._follow(context, event)
            return {"RUNNING_MODAL"}
        is_released = event.type == "LEFTMOUSE" and event.value == "RELEASE"
        if not is_released and event.type not in CANCEL_EVENTS:
            return {"RUNNING_MODAL"}
        context.area.header_text_set(None)
        if is_released and self._value != self._parameter.value:
            return {"FINISHED"}
        resize(context.scene, self._objects, {self.name: self._stated_before})
        return {"CANCELLED"}

    def _travel(self, context: Any, event: Any) -> float | None:
        """The change of the parameter that brings its handle nearest to the mouse's line of sight."""
        mouse = (event.mouse_region_x, event.mouse_region_y)
        eye = np.array(region_2d_to_origin_3d(context.region, context.region_data, mouse))
        sight = np.array(region_2d_to_vector_3d(context.region, context.region_data, mouse))
        velocity = self._handle.velocity
        across = velocity - sight * (sight @ velocity)
        if np.linalg.norm(across) < _LEAST_SINE * np.linalg.norm(velocity):
            return None
        return float((eye - self._handle.position) @ across / (across @ across))

    def _follow(self, context: Any, event: Any) -> None:
        travel = self._travel(context, event)
        if travel is None or self._grabbed_at is None:
            return
        parameter = self._parameter
        decimals = 0 if parameter.is_whole else _DECIMALS - event.ctrl
        value = round(parameter.value + travel - self._grabbed_at, decimals)
        if parameter.least is not None:
            value = max(value, parameter.least)
        if parameter.most is not None:
            value = min(value, parameter.most)
        header = f"{label_of(self.name)}: {value:g} {parameter.unit}    Ctrl: coarser steps    Esc: cancel"
        if value != self._value:
            try:
                resize(context.scene, self._objects, {self.name: value})
                self._value = value
            except LinkwrightError as problem:  # it stays at the last size that could be built
                header = str(problem)
        context.area.header_text_set(header)


class LINKWRIGHT_GGT_size(bpy.types.GizmoGroup):
    bl_label = "Part Size"
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options = {"3D", "PERSISTENT"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        obj = context.object
        if context.mode != "OBJECT" or obj is None or not obj.select_get():
            return False
        return obj.linkwright.role == "COMPONENT" and bool(obj.linkwright.size.parameters)

    def setup(self, context: Any) -> None:
        self._arrows: dict[str, Any] = {}  # by parameter. They are hidden and never removed, as one may be in use

    def draw_prepare(self, context: Any) -> None:
        handles = {}
        if not why_not_resizable(context.scene, context.object):
            try:
                handles = handles_of(context.scene, context.object)
            except LinkwrightError:  # the sidebar says why
                handles = {}
        for name, handle in handles.items():
            if name not in self._arrows:
                self._arrows[name] = self._new_arrow(name)
            self._arrows[name].matrix_basis = Matrix(pose.frame_along(handle.velocity, handle.position).tolist())
        for name, arrow in self._arrows.items():
            arrow.hide = name not in handles

    def _new_arrow(self, name: str) -> Any:
        arrow = self.gizmos.new("GIZMO_GT_arrow_3d")
        arrow.target_set_operator(LINKWRIGHT_OT_drag_parameter.bl_idname).name = name
        arrow.length = _ARROW_LENGTH
        arrow.line_width = 2
        arrow.color = _COLOR
        arrow.color_highlight = _HIGHLIGHT_COLOR
        arrow.alpha = arrow.alpha_highlight = 1
        return arrow


CLASSES = (LINKWRIGHT_OT_drag_parameter, LINKWRIGHT_GGT_size)
