"""Rules that catch a number in the wrong unit: millimetres, grams per cm3 or degrees.

An import's numbers are taken on trust, but for the size of its meshes.
"""

import math
from collections.abc import Iterator

import numpy as np

from ..compiler.design import Design
from ..files.meshes.loading import MESH_SUFFIXES
from ..geometry import pose
from ..geometry.mesh import Mesh, bounds, extent
from ..geometry.pose import Array
from ..model.assembly import Assembly, Joint, Placement
from ..model.findings import Finding, warning
from ..model.part import Part

PLAUSIBLE_FIGURES = "assembly.plausible_figures"

# Any part from 5 mm to 2 m leaves this range when it is a thousand times too big or too small.
MIN_SIZE_M = 0.002
MAX_SIZE_M = 5.0
# A part's mass over the cube of its longest side, in kg/m3: from a long wire to a block of osmium.
MIN_BULK_DENSITY = 5e-5
MAX_BULK_DENSITY = 25_000

MIN_DENSITY = 12  # kg/m3; lead is 11.3 g/cm3
UNIT_DENSITY = 1  # people state it to get a mass that equals the volume
# These three are multiples of a part's size.
MAX_CENTRE_OF_MASS_OFFSET = 10
MAX_RADIUS_OF_GYRATION = 30
MAX_DISTANCE_TO_PARENT = 50
ROUND_DEGREES = range(15, 361, 5)  # limits that people type in degrees


def check_plausible_size(design: Design) -> Iterator[Finding]:
    for placement in _one_placement_per_part(design.assembly):
        for subject, corners in _measured_pieces(placement):
            size = max(max(column) - min(column) for column in corners.T.tolist())
            if not _is_plausible_size(size, placement.part.mass):
                message = (
                    f"{subject} is {size:.3g} m across, so check its units. If its mesh is not in metres, "
                    'state the unit (unit = "mm") or a scale, or set the scene\'s unit scale.'
                )
                yield warning("assembly.plausible_size", placement, message)
                break


def _one_placement_per_part(assembly: Assembly) -> list[Placement]:
    by_part = {placement.part: placement for placement in assembly.placements}
    return list(by_part.values())


def _measured_pieces(placement: Placement) -> Iterator[tuple[str, Array]]:
    """The whole part, then each mesh file in it: how a message names it, and corners that bound it."""
    bodies = placement.part.bodies
    if placement.part.verbatim:  # an import's primitives are often tiny on purpose
        bodies = tuple(body for body in bodies if isinstance(body.shape, Mesh))
    if not bodies:
        return
    boxes = [body.mesh.bounds_under(body.transform) for body in bodies]
    yield f"'{placement.name}'", np.concatenate(boxes)
    if len(bodies) == 1:
        return
    for body, box in zip(bodies, boxes, strict=True):
        if body.name.lower().endswith(MESH_SUFFIXES):
            yield f"{body.name} in '{placement.name}'", box


def _is_plausible_size(size: float, mass: float | None) -> bool:
    if MIN_SIZE_M <= size <= MAX_SIZE_M:
        return True
    return mass is not None and MIN_BULK_DENSITY * size**3 < mass < MAX_BULK_DENSITY * size**3


def check_plausible_mass_properties(design: Design) -> Iterator[Finding]:
    for placement in _one_placement_per_part(design.assembly):
        if _can_be_judged(placement.part):
            yield from _density_warnings(placement)
            yield from _inertia_warnings(placement)


def _density_warnings(placement: Placement) -> Iterator[Finding]:
    part = placement.part
    if part.mass is not None:  # then no density is used
        return
    densities = {part.density}
    for body in part.bodies:
        densities.update(material.density for material in body.materials)
    for density in densities - {None, UNIT_DENSITY}:
        if density and density < MIN_DENSITY:
            message = (
                f"'{placement.name}' has a density of {density:g} kg/m3, less than foam. "
                f"For g/cm3, write {1000 * density:g}."
            )
            yield warning(PLAUSIBLE_FIGURES, placement, message)


def _inertia_warnings(placement: Placement) -> Iterator[Finding]:
    """A stated centre of mass and inertia must fit the part's size."""
    part = placement.part
    if not part.com and not part.inertia:
        return
    low, high = _bounds(part)
    size = math.dist(low, high)
    opening = f"'{placement.name}' is {size:.3g} m across"

    if part.com:
        offset = math.dist(part.com, (low + high) / 2)
        if offset > MAX_CENTRE_OF_MASS_OFFSET * size:
            message = f"{opening}, with its centre of mass {offset:.3g} m away. State that in metres."
            yield warning(PLAUSIBLE_FIGURES, placement, message)
    if part.inertia and part.mass and max(part.inertia) > part.mass * (MAX_RADIUS_OF_GYRATION * size) ** 2:
        yield warning(PLAUSIBLE_FIGURES, placement, f"{opening}, far too small for its inertia. State that in kg m2.")


def check_plausible_positions(design: Design) -> Iterator[Finding]:
    zero = design.layout.zero
    for name, edge in design.layout.edges.items():
        child = design.assembly.placed[name]
        parent = design.assembly.placed[edge.parent]
        if not _can_be_judged(child.part) or not _can_be_judged(parent.part):
            continue
        origin_distance, _ = pose.gap(zero[name], zero[parent.name])
        if origin_distance <= MAX_SIZE_M:
            continue

        # A part's origin may be far from its bodies, so it is the bodies that count.
        child_box = _bounds(child.part)
        parent_box = _bounds(parent.part)
        child_centre = pose.apply(zero[name], child_box.mean(axis=0))
        parent_centre = pose.apply(zero[parent.name], parent_box.mean(axis=0))
        distance = math.dist(child_centre, parent_centre)
        if distance > MAX_DISTANCE_TO_PARENT * max(extent(child_box), extent(parent_box)):
            message = f"'{name}' is {distance:.3g} m from '{parent.name}', which holds it. State positions in metres."
            yield warning(PLAUSIBLE_FIGURES, child, message)


def check_plausible_angles(design: Design) -> Iterator[Finding]:
    for joint in design.assembly.joints:
        angles = _limit_angles(joint)
        looks_like_degrees = bool(angles) and all(angle in ROUND_DEGREES for angle in angles)
        if looks_like_degrees and not design.assembly.placed[joint.b.part].part.verbatim:
            message = f"'{joint.name}' turns as far as {max(angles):g} rad. State angles in radians."
            yield warning(PLAUSIBLE_FIGURES, joint, message)


def _limit_angles(joint: Joint) -> list[float]:
    """The sizes of a joint's turning limits, but for those that are zero in any unit."""
    angles = []
    for motion, limits in zip(joint.motions, joint.limits, strict=True):
        if limits and not motion.slides:
            angles += [abs(limit) for limit in limits if limit]
    return angles


def _can_be_judged(part: Part) -> bool:
    """Whether it has bodies to measure, and is not imported."""
    return bool(part.bodies) and not part.verbatim


def _bounds(part: Part) -> Array:
    boxes = [body.mesh.bounds_under(body.transform) for body in part.bodies]
    return bounds(np.concatenate(boxes))
