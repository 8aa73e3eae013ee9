"""The visual and collision shapes of every placement. Parts that are alike share their meshes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..geometry import pose
from ..geometry.mesh import Material, Mesh
from ..geometry.primitives import Primitive
from ..geometry.solids import analyse_together
from ..model.assembly import Placement
from ..model.contact import Contact
from ..model.names import NamePool
from ..model.options import Options
from ..model.part import Part
from ..model.robot import Shape
from .mass import weighs_by_hull
from .part_shapes import Shapes, VerbatimShapes, joined_shapes, materials_in_file
from .surfaces import SurfaceMaker

_ROOT_FILE_STEM = "base"


class _BodyKey(NamedTuple):
    """All of a body that decides its part's mesh files."""

    shape: Mesh | Primitive
    role: str
    transform: bytes
    materials: tuple[Material, ...]  # empty where the files hold none


class _SharingKey(NamedTuple):
    """Placements with equal keys share their mesh files."""

    bodies: tuple[_BodyKey, ...]
    collides_as_hull: bool
    collision_mode: str | None
    is_root: bool


def make_shapes(
    placements: Sequence[Placement],
    options: Options,
    rolling: Collection[str],
    progress: Callable[[float], object] | None = None,
) -> dict[str, Shapes]:
    """Each placement's shapes, by its name. The first placement is the root.

    Those named in `rolling` get no collision shapes here, since their drive decides them.
    `progress` is called with the share of the convex decompositions that are done, since only those are slow.
    """
    analyse_together(_meshes_to_join(placements))
    file_names = NamePool(for_files=True)
    shapes: dict[str, Shapes] = {}
    convex = {each.name for each in placements if _collision_mode(each, options, rolling) == "convex"}

    def report(mode: str | None) -> None:
        if progress and mode == "convex":
            progress(len(convex & shapes.keys()) / len(convex))

    verbatim_shapes = VerbatimShapes()
    for placement in placements:
        if placement.part.verbatim:
            maker = SurfaceMaker(placement.name, file_names, options)
            mode = _collision_mode(placement, options, rolling)
            shapes[placement.name] = verbatim_shapes.of_part(placement.name, placement.part, mode, maker)
            report(mode)

    for key, group in _group_alike(placements, options, rolling).items():
        maker = SurfaceMaker(_file_stem(group, key.is_root), file_names, options)
        shared = joined_shapes(group[0].part, key.collision_mode, maker)
        coloured: dict[Part, Shapes] = {}
        for placement in group:
            if placement.part not in coloured:
                coloured[placement.part] = _with_material(shared, _first_material(placement.part))
            shapes[placement.name] = coloured[placement.part]
        report(key.collision_mode)

    for placement in placements:
        if placement.part.friction is not None:
            shapes[placement.name] = _with_friction(shapes[placement.name], placement.part.friction)
    return shapes


def _with_friction(shapes: Shapes, friction: float) -> Shapes:
    contact = Contact(friction=friction)
    return Shapes(shapes.visuals, tuple(replace(shape, contact=contact) for shape in shapes.collisions))


def _meshes_to_join(placements: Sequence[Placement]) -> Iterator[Mesh]:
    distinct_parts = dict.fromkeys(placement.part for placement in placements)
    for part in distinct_parts:
        if part.verbatim:
            continue
        for body in part.bodies:
            if isinstance(body.shape, Mesh):
                yield body.shape


def _collision_mode(placement: Placement, options: Options, rolling: Collection[str]) -> str | None:
    if placement.name in rolling:
        return None
    return placement.collision or options.collision


def _group_alike(
    placements: Sequence[Placement], options: Options, rolling: Collection[str]
) -> dict[_SharingKey, list[Placement]]:
    """The placements that can share mesh files, leaving out those of verbatim parts."""
    groups: dict[_SharingKey, list[Placement]] = defaultdict(list)
    # A key is slow to make and to hash, and one part may be placed thousands of times.
    group_of_part: dict[tuple[Part, str | None], list[Placement]] = {}
    for placement in placements:
        part = placement.part
        if part.verbatim:
            continue
        mode = _collision_mode(placement, options, rolling)
        if placement is placements[0]:
            groups[_sharing_key(part, mode, options, is_root=True)].append(placement)
            continue
        if (part, mode) not in group_of_part:
            group_of_part[part, mode] = groups[_sharing_key(part, mode, options, is_root=False)]
        group_of_part[part, mode].append(placement)
    return groups


def _sharing_key(part: Part, mode: str | None, options: Options, is_root: bool) -> _SharingKey:
    bodies = []
    for body in part.bodies:
        file_materials = materials_in_file(body, options.mesh_format == "stl")
        bodies.append(_BodyKey(body.shape, body.role, pose.fingerprint(body.transform), file_materials))
    return _SharingKey(tuple(bodies), weighs_by_hull(part), mode, is_root)


def _file_stem(group: list[Placement], is_root: bool) -> str:
    """Shared files are named after the part, and others after their one placement."""
    if is_root:
        return _ROOT_FILE_STEM
    if len(group) > 1:
        return group[0].part.ref
    return group[0].name


def _first_material(part: Part) -> Material:
    """The first material in use on the part's first visible body."""
    for body in part.drawn_bodies:
        slots = body.mesh.slots
        if slots is None:
            return body.materials[0]
        return body.materials[slots.min()]
    return Material()


def _with_material(shapes: Shapes, material: Material) -> Shapes:
    visuals = tuple(Shape(visual.geometry, visual.origin, material) for visual in shapes.visuals)
    return Shapes(visuals, shapes.collisions)
