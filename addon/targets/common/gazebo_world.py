"""A world file for Gazebo: the floor, the room, and the user's obstacles and props."""

from collections.abc import Collection
from dataclasses import replace

from ...files.markup import Element, add, add_each, document
from ...files.output import Output
from ...geometry.backing import two_sided
from ...geometry.pose import Array
from ...model.names import NamePool
from ...model.robot import Shape, Surface
from ...model.world import WALL_COLOR, Block, World
from ...model.world_body import WorldBody
from . import gazebo
from .sdf_links import LinkFiller, add_inertial, add_pose

FLOOR_COLOR = (0.55, 0.57, 0.6, 1)


def world_file(
    world: World,
    robot_frame: Array,
    robot_name: str,
    filler: LinkFiller,
    sensor_systems: Collection[str],
    output: Output,
) -> Element:
    """`robot_frame` is the pose at which Gazebo starts the robot's root link. The robot is not in the file."""
    root = document("sdf", gazebo.NAMESPACES, version=gazebo.SDF_VERSION)
    element = add(root, "world", name="room")
    _add_systems(element, sensor_systems)

    # The models and lights of a world share one set of names.
    names = NamePool([robot_name, *(body.name for body in world.bodies)])
    model_names = [names.take(body.name) if body.name == robot_name else body.name for body in world.bodies]
    light = add(element, "light", name=names.take("sun"), type="directional")
    add_each(light, direction=(-0.3, 0.2, -1), diffuse=(0.9, 0.9, 0.9, 1))
    _add_room(add(element, "model", name=names.take("room")), world)
    for body, name in zip(world.bodies, model_names, strict=True):
        if name != body.name:
            output.omit(body.name, "its name, in Gazebo", f"The robot's model has it, so this model is '{name}'.")
        _add_body(add(element, "model", name=name), body, robot_frame, filler)
    return root


def _add_systems(world: Element, sensor_systems: Collection[str]) -> None:
    add_each(add(world, "physics", name="default", type="ignored"), max_step_size=gazebo.STEP_S, real_time_factor=1)
    for system in ("Physics", "UserCommands", "SceneBroadcaster", *sorted(sensor_systems)):
        # The system named Sensors runs all those that render.
        gazebo.add_system(world, system, render_engine="ogre2" if system == "Sensors" else None)
    if "NavSat" in sensor_systems:  # the middle of the room is at latitude 0 and longitude 0, with x east and y north
        place = add_each(
            add(world, "spherical_coordinates"), surface_model="EARTH_WGS84", world_frame_orientation="ENU"
        )
        add_each(place, latitude_deg=0, longitude_deg=0, elevation=0, heading_deg=0)


def _add_room(model: Element, world: World) -> None:
    add_each(model, static=True)
    link = add(model, "link", name="room")
    for tag in ("collision", "visual"):
        floor = _add_floor(add(link, tag, name=f"floor_{tag}"), world)
        blocks = [_add_block(add(link, tag, name=f"{block.name}_{tag}"), block) for block in world.room.blocks]
    add_each(add(floor, "material"), ambient=FLOOR_COLOR, diffuse=FLOOR_COLOR)
    for visual in blocks:
        add_each(add(visual, "material"), ambient=WALL_COLOR, diffuse=WALL_COLOR)


def _add_floor(shape: Element, world: World) -> Element:
    if world.floor_height:
        add(shape, "pose", (0, 0, world.floor_height, 0, 0, 0))
    width = world.room.floor_width
    add_each(add(add(shape, "geometry"), "plane"), normal=(0, 0, 1), size=(width, width))
    return shape


def _add_block(shape: Element, block: Block) -> Element:
    add(shape, "pose", (*block.centre, 0, 0, 0))
    add(add(add(shape, "geometry"), "box"), "size", block.size)
    return shape


def _add_body(model: Element, body: WorldBody, robot_frame: Array, filler: LinkFiller) -> None:
    add_each(model, static=not body.is_prop)
    add_pose(model, robot_frame @ body.pose)
    link = add(model, "link", name=body.name)
    if body.inertia:
        add_inertial(link, body.inertia)
    filler.add_visuals(link, body.visuals)
    for collision in filler.add_collisions(link, [_solid_from_both_sides(shape) for shape in body.collisions]):
        if body.friction is not None:
            gazebo.add_friction(collision, mu=body.friction, mu2=body.friction)


def _solid_from_both_sides(shape: Shape) -> Shape:
    """Gazebo collides a mesh by its triangles, but lets things through them from behind."""
    form = shape.geometry
    if not isinstance(form, Surface):
        return shape
    return replace(shape, geometry=replace(form, mesh=two_sided(form.mesh)))
