"""Add > Robot's room, ramp, step, doorway and rough ground. A size that is not given is chosen to suit the robot."""

import math
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty

from ...model.part import Part
from ..edit import course_parts
from ..edit.course import Course
from ..storage.numbers import read_angle, read_float, unit_scale
from .actions import ObjectAction, select_only

_SHORTEST = 1e-4  # in Blender units
_LONGEST = 1e6
_LANE_IN_ROBOTS = 3  # the default width of what is driven on
_ROOM_IN_ROBOTS = 8
_LEAST_ROOM_M = 3.0  # the sample task fits in it
_WALL_M = 0.1


def _length(label: str, description: str, least: float = _SHORTEST) -> Any:
    return FloatProperty(
        name=label,
        description=description,
        subtype="DISTANCE",
        min=least,
        max=_LONGEST,
        precision=3,
        step=1,
        options={"SKIP_SAVE"},
    )


class _SizedAction(ObjectAction):
    def metres(self, name: str, default: float) -> float:
        """A length property. If it was not given, it takes `default` to two digits, for the redo panel to show."""
        scale = unit_scale(bpy.context.scene)
        if not self.properties.is_property_set(name):
            setattr(self, name, float(f"{default:.2g}") / scale)
        return read_float(getattr(self, name)) * scale


class LINKWRIGHT_OT_add_room(_SizedAction):
    """Add four walls around the robot, on its floor, as an Obstacle"""

    bl_idname = "linkwright.add_room"
    bl_label = "Add Room"

    length: _length("Length", "Between the walls, along the robot's way")
    width: _length("Width", "Between the walls, across the robot's way")
    height: _length("Height", "Of the walls")
    thickness: _length("Thickness", "Of the walls")

    def run(self, context: Any) -> None:
        course = Course(context.scene, context.collection)
        robot_length, robot_width, robot_height = course.robot_size
        length = self.metres("length", max(_LEAST_ROOM_M, _ROOM_IN_ROBOTS * robot_length))
        width = self.metres("width", max(_LEAST_ROOM_M, _ROOM_IN_ROBOTS * robot_width))
        height = self.metres("height", 2 * max(robot_height, robot_width))  # a lidar sees it, and the user over it
        part = course_parts.room(length, width, height, self.metres("thickness", _WALL_M))
        select_only(context, [course.add_around(part)])


class _CourseAction(_SizedAction):
    """A subclass writes `part`."""

    distance: _length("Distance", "How far ahead of the robot's front it starts", least=-_LONGEST)

    def part(self, robot_length: float, robot_width: float, robot_height: float) -> Part:
        raise NotImplementedError

    def run(self, context: Any) -> None:
        course = Course(context.scene, context.collection)
        part = self.part(*course.robot_size)
        obj = course.add(part, self.metres("distance", course.free_distance(part)))
        select_only(context, [obj])


class LINKWRIGHT_OT_add_ramp(_CourseAction):
    """Add a ramp on the floor ahead of the robot, as an Obstacle"""

    bl_idname = "linkwright.add_ramp"
    bl_label = "Add Ramp"

    slope: FloatProperty(
        name="Slope", subtype="ANGLE", default=math.radians(10), min=math.radians(0.5), max=math.radians(80)
    )
    height: _length("Height", "How high it rises")
    width: _length("Width", "Across the robot's way")
    landing: _length("Landing", "The length of its level top", least=0)
    comes_down: BoolProperty(name="Comes Down", description="A second slope leads back to the floor", default=True)

    def part(self, robot_length: float, robot_width: float, robot_height: float) -> Part:
        return course_parts.ramp(
            read_angle(self.slope),
            self.metres("height", robot_length / 2),
            self.metres("width", _LANE_IN_ROBOTS * robot_width),
            self.metres("landing", 2 * robot_length),
            self.comes_down,
        )


class LINKWRIGHT_OT_add_floor_step(_CourseAction):
    """Add a step, or a flight of them, on the floor ahead of the robot, as an Obstacle"""

    bl_idname = "linkwright.add_floor_step"
    bl_label = "Add Floor Step"

    height: _length("Height", "The rise of one step")
    width: _length("Width", "Across the robot's way")
    length: _length("Tread", "The length of one step's top")
    count: IntProperty(name="Steps", default=1, min=1, max=100)

    def part(self, robot_length: float, robot_width: float, robot_height: float) -> Part:
        return course_parts.step(
            self.metres("height", robot_length / 20),
            self.metres("width", _LANE_IN_ROBOTS * robot_width),
            self.metres("length", 2 * robot_length),
            self.count,
        )


class LINKWRIGHT_OT_add_doorway(_CourseAction):
    """Add a wall with a doorway on the floor ahead of the robot, as an Obstacle"""

    bl_idname = "linkwright.add_doorway"
    bl_label = "Add Doorway"

    width: _length("Width", "Of the opening")
    height: _length("Height", "Of the opening")
    thickness: _length("Thickness", "Of the wall")
    wall_length: _length("Wall Length", "On each side of the opening")

    def part(self, robot_length: float, robot_width: float, robot_height: float) -> Part:
        return course_parts.doorway(
            self.metres("width", 1.5 * robot_width),
            self.metres("height", 2 * max(robot_height, robot_width)),
            self.metres("thickness", robot_length / 4),
            self.metres("wall_length", 2 * robot_width),
        )


class LINKWRIGHT_OT_add_rough_ground(_CourseAction):
    """Add a patch of random bumps on the floor ahead of the robot, as an Obstacle"""

    bl_idname = "linkwright.add_rough_ground"
    bl_label = "Add Rough Ground"

    height: _length("Height", "Of the highest bump")
    spacing: _length("Spacing", "From one bump to the next")
    width: _length("Width", "Across the robot's way")
    length: _length("Length", "Along the robot's way")
    seed: IntProperty(name="Seed", description="Another number gives other bumps", min=0)

    def part(self, robot_length: float, robot_width: float, robot_height: float) -> Part:
        return course_parts.rough_ground(
            self.metres("height", robot_length / 20),
            self.metres("spacing", robot_length / 3),
            self.metres("width", _LANE_IN_ROBOTS * robot_width),
            self.metres("length", 5 * robot_length),
            self.seed,
        )


CLASSES = (
    LINKWRIGHT_OT_add_room,
    LINKWRIGHT_OT_add_ramp,
    LINKWRIGHT_OT_add_floor_step,
    LINKWRIGHT_OT_add_doorway,
    LINKWRIGHT_OT_add_rough_ground,
)
