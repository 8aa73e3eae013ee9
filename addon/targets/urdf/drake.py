"""What Drake needs to move a robot as the other simulators do. It reads neither the SRDF nor <gazebo>."""

from collections import defaultdict
from collections.abc import Iterable

from ...files.drake_tags import GROUP_PREFIX, drake
from ...files.markup import Element, add
from ...model.robot import Robot

# No link's name has a hyphen.
_ALL_LINKS = "all-links"
_RUNNING_GEAR = "running-gear"


def add_drake_hints(urdf: Element, robot: Robot) -> None:
    _add_caster_friction(urdf, robot)
    _add_running_gear_filter(urdf, robot)
    _add_pair_filters(urdf, robot)


def _add_caster_friction(urdf: Element, robot: Robot) -> None:
    for element in urdf.iterchildren("link"):
        shapes = robot.link[element.get("name", "")].collisions
        if not shapes or any(shape.contact.kind != "caster" for shape in shapes):
            continue
        friction = shapes[0].contact.friction
        for collision in element.iterchildren("collision"):
            properties = add(collision, drake("proximity_properties"))
            add(properties, drake("mu_static"), value=friction)
            add(properties, drake("mu_dynamic"), value=friction)


def _add_running_gear_filter(urdf: Element, robot: Robot) -> None:
    """What a base stands on meets the world only. A steered wheel may well be inside the hull of its chassis."""
    colliding = [link for link in robot.links if link.collisions]
    gear = [link.name for link in colliding if all(shape.contact.kind != "solid" for shape in link.collisions)]
    if gear:
        _add_group(urdf, _ALL_LINKS, [link.name for link in colliding])
        _add_group(urdf, _RUNNING_GEAR, gear, ignored=[_ALL_LINKS])


def _add_pair_filters(urdf: Element, robot: Robot) -> None:
    """Drake filters only the two links of a joint, so a servo that is fixed to one of them would jam the other."""
    partners: dict[str, list[str]] = defaultdict(list)
    for first, second in robot.no_contact:
        if robot.rigid_group[first] != robot.rigid_group[second]:  # links that are fixed together never collide
            partners[first].append(second)
            partners.setdefault(second, [])
    for link, ignored in partners.items():
        _add_group(urdf, link, [link], ignored)


def _add_group(urdf: Element, name: str, links: Iterable[str], ignored: Iterable[str] = ()) -> None:
    group = add(urdf, drake("collision_filter_group"), name=GROUP_PREFIX + name)
    for link in links:
        add(group, drake("member"), link=link)
    for other in ignored:
        add(group, drake("ignored_collision_filter_group"), name=GROUP_PREFIX + other)
