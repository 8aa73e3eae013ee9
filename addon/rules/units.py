"""Rules that catch the wrong unit."""

import math
from collections.abc import Iterator

import numpy as np

from ..compiler.design import Design
from ..files.meshes.loading import MESH_SUFFIXES
from ..geometry import pose
from ..geometry.mesh import Mesh, bounds, extent
from ..geometry.pose import Array
from ..model.findings import Finding, warning
from ..model.part import Part

# Any part from 5 mm to 2 m leaves this range when it is a thousand times too big or too small.
PLAUSIBLE_SIZES_M = (0.002, 5.0)
PLAUSIBLE_FILLS = (5e-5, 25_000)  # kg/m3 of the cube on its longest side: from a long wire to a solid of osmium
LEAST_DENSITY = 12  # kg/m3; lead is 11.3 g/cm3
DEGREES = range(15, 361, 5)


def plausible_size(design: Design) -> Iterator[Finding]:
    for part, placement in {placement.part: placement for placement in design.assembly.placements}.items():
        for label, size in _implausible(part):
            message = (
                f"{label}'{placement.name}' is {size:.3g} m across, so check its units. If its mesh is not in metres, "
                'state the unit (unit = "mm") or a scale, or set the scene\'s unit scale.'
            )
            yield warning("assembly.plausible_size", placement, message)
            break


def _implausible(part: Part) -> Iterator[tuple[str, float]]:
    """The whole part, and each mesh file in it. An import's primitives are often tiny on purpose."""
    bodies = [body for body in part.bodies if isinstance(body.shape, Mesh) or not part.verbatim]
    boxes = [body.mesh.bounds_under(body.transform) for body in bodies]
    pieces = [("", np.concatenate(boxes))] if boxes else []
    if len(bodies) > 1:
        named = zip((body.name for body in bodies), boxes, strict=True)
        pieces += [(f"{name} in ", box) for name, box in named if name.lower().endswith(MESH_SUFFIXES)]
    for label, corners in pieces:
        size = max(max(column) - min(column) for column in corners.T.tolist())
        fits_its_mass = part.mass and PLAUSIBLE_FILLS[0] * size**3 < part.mass < PLAUSIBLE_FILLS[1] * size**3
        if not (PLAUSIBLE_SIZES_M[0] <= size <= PLAUSIBLE_SIZES_M[1] or fits_its_mass):
            yield label, size


def plausible_figures(design: Design) -> Iterator[Finding]:
    """Figures that were typed in millimetres, grams per cm3 or degrees. An import's are taken on trust."""
    rule, assembly = "assembly.plausible_figures", design.assembly
    for part, placement in {p.part: p for p in assembly.placements if p.part.bodies and not p.part.verbatim}.items():
        for fault in _odd_weights(part):
            yield warning(rule, placement, f"'{placement.name}' {fault}.")
    for name, edge in design.layout.edges.items():
        if gap := _gap(design, name, edge.parent):
            message = f"'{name}' is {gap:.3g} m from '{edge.parent}', which holds it. State positions in metres."
            yield warning(rule, assembly.placed[name], message)
    for joint in assembly.joints:
        turns = (limits for motion, limits in zip(joint.motions, joint.limits, strict=True) if not motion.slides)
        ends = [abs(end) for limits in turns for end in limits or () if end]
        if ends and all(end in DEGREES for end in ends) and not assembly.placed[joint.b.part].part.verbatim:
            yield warning(rule, joint, f"'{joint.name}' turns as far as {max(ends):g} rad. State angles in radians.")


def _bounds(part: Part) -> Array:
    return bounds(np.concatenate([body.mesh.bounds_under(body.transform) for body in part.bodies]))


def _odd_weights(part: Part) -> Iterator[str]:
    densities = {part.density, *(material.density for body in part.bodies for material in body.materials)}
    for density in densities - {None, 1}:  # a density of 1 asks for the volume
        if part.mass is None and density and density < LEAST_DENSITY:
            yield f"has a density of {density:g} kg/m3, less than foam. For g/cm3, write {1000 * density:g}"
    if part.com or part.inertia:
        low, high = _bounds(part)
        size = math.dist(low, high)
        if part.com and (away := math.dist(part.com, (low + high) / 2)) > 10 * size:
            yield f"is {size:.3g} m across, with its centre of mass {away:.3g} m away. State that in metres"
        if part.inertia and part.mass and max(part.inertia) > part.mass * (30 * size) ** 2:
            yield f"is {size:.3g} m across, far too small for its inertia. State that in kg m2"


def _gap(design: Design, *names: str) -> float:
    """The distance between two parts, if it is out of all proportion to them; else 0."""
    frames, parts = [design.layout.zero[name] for name in names], [design.assembly.placed[name].part for name in names]
    if not all(part.bodies and not part.verbatim for part in parts) or pose.gap(*frames)[0] <= PLAUSIBLE_SIZES_M[1]:
        return 0
    boxes = [_bounds(part) for part in parts]
    gap = math.dist(*(pose.apply(frame, box.mean(axis=0)) for frame, box in zip(frames, boxes, strict=True)))
    return gap if gap > 50 * max(map(extent, boxes)) else 0
