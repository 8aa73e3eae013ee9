"""Rules about obstacles and props."""

from collections.abc import Iterator

import numpy as np

from ..compiler.design import Design
from ..compiler.world import floor_under
from ..geometry.overlap import bounds_overlap, sinks_into
from ..geometry.sweeping import Skin
from ..model.findings import Finding, listed, warning
from ..model.robot import Robot, Shape
from ..model.world_body import WorldBody

SUNK_M = 0.002  # a shape that is less deep in another only rests against it
_SUNK_SHARE = 0.1  # of a small prop's thickness
_FLUSH_M = 1e-4


def check_robot_starts_clear(design: Design) -> Iterator[Finding]:
    for body in design.world_bodies:
        links = _links_inside(design.robot, body)
        if links:
            remedy = "Move one of them."
            if _is_around(body, design.robot) and not body.skin.is_open.all():
                remedy += " A closed mesh is solid throughout: give a room's walls a thickness, or delete its ceiling."
            message = f"The robot starts inside '{body.stated.name}', with {listed(links)}. {remedy}"
            yield warning("world.starts_clear", body.stated, message)


def check_props_start_clear(design: Design) -> Iterator[Finding]:
    bodies = design.world_bodies
    props = [body for body in bodies if body.is_prop]
    if not props:
        return
    floor = floor_under(design.robot, bodies)
    all_bounds = np.array([body.bounds for body in bodies])
    checked = set()
    for prop in props:
        checked.add(prop)
        depth = min(SUNK_M, _SUNK_SHARE * np.ptp(prop.bounds, axis=0).min())
        near = [bodies[index] for index in np.flatnonzero(bounds_overlap(prop.bounds, all_bounds, depth))]
        inside = [each.stated.name for each in near if each not in checked and sinks_into(prop.skin, each.skin, depth)]
        if inside:
            message = f"'{prop.stated.name}' starts inside {listed(inside)}, and may be thrown out. Move it clear."
            yield warning("world.starts_clear", prop.stated, message)
        below = -floor.heights_of(prop)[0]
        if below > SUNK_M:
            message = (
                f"'{prop.stated.name}' starts {below * 1000:.0f} mm into the floor, which is at "
                f"z = {floor.height:.4g} m, and will be thrown out. Raise it."
            )
            yield warning("world.starts_clear", prop.stated, message)


def check_above_floor(design: Design) -> Iterator[Finding]:
    obstacles = [body for body in design.world_bodies if not body.is_prop]
    if not obstacles:
        return
    floor = floor_under(design.robot, design.world_bodies)
    for body in obstacles:
        if floor.heights_of(body)[1] < _FLUSH_M:
            message = (
                f"No part of '{body.stated.name}' is above the floor, which is at z = {floor.height:.4g} m, so the "
                "floor hides it. Raise it, or start the robot on an obstacle."
            )
            yield warning("world.above_floor", body.stated, message)


def _is_around(body: WorldBody, robot: Robot) -> bool:
    return bool((body.bounds[0, :2] < robot.bounds[0, :2]).all() and (body.bounds[1] > robot.bounds[1]).all())


def _links_inside(robot: Robot, body: WorldBody) -> list[str]:
    names = []
    for link in robot.links:
        # A wheel's ball is wider than the wheel.
        is_wheel = any(shape.contact.kind == "wheel" for shape in link.collisions)
        shapes = link.visuals if is_wheel else link.collisions
        is_fixed = not robot.floating and robot.rigid_group[link.name] == robot.rigid_group[robot.root.name]
        if is_fixed and not body.is_prop:
            continue  # neither can move, so they do not collide
        if any(_is_inside(shape.moved(robot.home[link.name]), body) for shape in shapes):
            names.append(link.name)
    return names


def _is_inside(shape: Shape, body: WorldBody) -> bool:
    if not bounds_overlap(shape.mesh.bounds_under(shape.origin), body.bounds, SUNK_M / 2):
        return False
    return sinks_into(Skin([(shape.mesh, shape.origin)]), body.skin, SUNK_M)
