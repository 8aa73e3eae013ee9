"""Name and weigh the obstacles and props."""

from ..geometry.inertia import Inertia
from ..geometry.mesh import area_vectors
from ..model.assembly import Assembly, Placement, WorldObject
from ..model.findings import Finding, error
from ..model.names import NamePool, legal_name
from ..model.robot import BASE_FOOTPRINT, WORLD, Robot
from ..model.world_body import FLOOR, WorldBody
from .mass import mass_properties
from .names import Names


def world_bodies(assembly: Assembly, robot: Robot, names: Names) -> tuple[tuple[WorldBody, ...], list[Finding]]:
    """They never take a name from the robot, so its own files are the same in any world."""
    if not assembly.world_objects:
        return (), []
    findings: list[Finding] = []
    body_names = _body_names(assembly, robot, findings)
    bodies = []
    for stated in assembly.world_objects:
        name = body_names[stated]
        if name != stated.name:
            names.changed.append({"kind": stated.kind.lower(), "from": stated.name, "to": name})
        if not any(body.role != "visual" and area_vectors(body.mesh.corners).any() for body in stated.part.bodies):
            message = f"'{stated.name}' has no shape that collides. Give it a mesh with faces, or remove it."
            findings.append(error("world.has_shape", stated, message))
            continue
        inertia = _inertia(stated, findings) if stated.kind == "Prop" else None
        bodies.append(WorldBody(name, stated, inertia))
    return tuple(bodies), findings


def _body_names(assembly: Assembly, robot: Robot, findings: list[Finding]) -> dict[WorldObject, str]:
    """An obstacle whose name is taken gets another. A prop does not, since programs find it by its name."""

    def precedence(stated: WorldObject) -> tuple[bool, bool]:
        return stated.name != legal_name(stated.name), stated.kind != "Prop"

    pool = NamePool([WORLD, FLOOR, BASE_FOOTPRINT, *_robot_body_names(robot)])
    names = {}
    for stated in sorted(assembly.world_objects, key=precedence):
        if stated.kind == "Prop" and stated.name == legal_name(stated.name) and not pool.is_free(stated.name):
            message = (
                f"The body of a Prop has its name, but '{stated.name}' already names the floor, the world or a link. "
                "Rename the Prop."
            )
            findings.append(error("world.name_free", stated, message))
        names[stated] = pool.take(stated.name)
    return names


def _robot_body_names(robot: Robot) -> list[str]:
    names = list(robot.link)
    for loop in robot.loops:
        names += [step.child for step in loop.chain]
    if robot.passthrough_mjcf:
        from ..files.passthrough_mjcf import parse_models

        for model in parse_models(robot.passthrough_mjcf.xml):
            names += model.xpath(".//body/@name")
    return names


def _inertia(prop: WorldObject, findings: list[Finding]) -> Inertia | None:
    weighed = mass_properties(Placement(prop.name, prop.part, prop.where))
    if weighed.inertia is None:
        message = f"'{prop.name}' has no closed solid, so nothing gives it a mass. State its mass, or close its mesh."
        findings.append(error("world.has_shape", prop, message))
        return None
    findings += weighed.findings
    return weighed.inertia
