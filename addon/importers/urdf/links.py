"""Read a URDF's links, with their inertials."""

from ...geometry import pose
from ...geometry.inertia import MOMENT_NAMES, Inertia, tensor_from_six
from ...model.fields import NOT_NEGATIVE
from ..imported_tree import ImportedTree
from .elements import Tag
from .origins import read_origin
from .shapes import ShapeReader


def read_links(robot: Tag, shapes: ShapeReader, tree: ImportedTree) -> None:
    for link in robot.children("link"):
        name = link.required_text("name")
        if name in tree.links:
            raise link.fail(f"The link '{name}' is already stated at {tree.links[name].where}. Rename one.")
        inertia = _read_inertia(link, name, tree)
        bodies = shapes.read_bodies(link, name)
        tree.add_link(name, link.where, bodies, inertia)


def _read_inertia(link: Tag, name: str, tree: ImportedTree) -> Inertia | None:
    """In the link's frame; None if the link has no mass."""
    inertial = link.child("inertial")
    if inertial is None:
        return None
    frame = read_origin(inertial)
    mass = inertial.required_child("mass").required_value("value", NOT_NEGATIVE)
    moments = _read_moments(inertial)
    if mass > 0:
        return Inertia.from_tensor(mass, pose.ORIGIN, tensor_from_six(moments)).moved(frame)
    if any(moments):
        message = f"'{name}' states an inertia but no mass, which no body has. It gets neither; state its mass."
        tree.warn("mass.inertia_possible", name, inertial.where, message)
    return None


def _read_moments(inertial: Tag) -> list[float]:
    inertia = inertial.child("inertia")
    if inertia is None:
        return [0.0] * len(MOMENT_NAMES)
    return [inertia.value(key, default=0.0) for key in MOMENT_NAMES]
