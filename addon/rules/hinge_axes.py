"""The rule that a hinge turns about something round."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator

import numpy as np

from ..compiler.design import Design
from ..geometry import pose
from ..geometry.pose import Array
from ..geometry.primitives import Box, Sphere
from ..geometry.rounds.about_axis import has_ring, has_round_outline
from ..model.assembly import Joint
from ..model.findings import Finding, warning
from ..model.layout import Layout
from ..model.part import Body

HINGE_KINDS = ("Revolute", "Cylindrical")
NEAR_DISTANCE = 0.001  # m, or
NEAR_SHARE = 0.02  # of the feature's radius, if that is more
NEAR_ANGLE = math.radians(2)
_FEWEST_VERTICES = 9  # a mesh with fewer has nothing round


def check_hinges_on_round_features(design: Design) -> Iterator[Finding]:
    layout = design.layout
    fixed_together: dict[str, list[str]] = {}
    misses: dict[Hashable, tuple[float, float] | None] = {}
    for joint in layout.joints:
        if not _is_placed_by_hand(joint, layout) or _has_round_outline(joint, layout):
            continue
        fixed_together = fixed_together or _fixed_together(layout)
        frame = _axis_frame(joint, layout.joint_frame(joint))
        # Big designs repeat one arrangement of parts many times, so each is judged once.
        axis_in_part = {}
        for name in (*fixed_together[joint.b.part], *fixed_together[joint.a.part]):
            axis_in_part[name] = pose.invert(layout.zero[name]) @ frame
        arrangement = _arrangement(joint, layout, axis_in_part)
        if arrangement not in misses:
            misses[arrangement] = _miss(joint, layout, axis_in_part)
        if miss := misses[arrangement]:
            distance, angle = miss
            millimetres = round(distance * 1000, 1)
            message = (
                f"The axis of '{joint.name}' runs through no bore, shaft or round edge of '{joint.a.part}' or "
                f"'{joint.b.part}'. The nearest is {millimetres:g} mm and {math.degrees(angle):.0f}° off. "
                "If they turn about one of those, put the joint on it."
            )
            yield warning("joint.on_round_feature", joint, message)


def _arrangement(joint: Joint, layout: Layout, axis_in_part: dict[str, Array]) -> Hashable:
    """The same for joints that have the same bodies in the same places about their axes."""
    arrangement = []
    for name, frame in axis_in_part.items():
        is_a_side = name in (joint.a.part, joint.b.part)
        arrangement.append((layout.assembly.placed[name].part.bodies, pose.fingerprint(frame), is_a_side))
    return tuple(arrangement)


def _miss(joint: Joint, layout: Layout, axis_in_part: dict[str, Array]) -> tuple[float, float] | None:
    """The distance and the angle by which the axis misses the nearest round feature, if it should be on one."""
    bodies = []  # each with the axis's frame in its part
    for name, frame in axis_in_part.items():
        bodies += [(body, frame) for body in _shaped_bodies(layout, name)]
    if any(has_ring(body.mesh, body.transform, frame) for body, frame in bodies):
        return None
    # What is fixed to the two parts may hold the bearing. But it is no sign that their own joint should be round.
    if not _has_round_features(joint, layout):
        return None
    return _nearest_miss(bodies)


def _is_placed_by_hand(joint: Joint, layout: Layout) -> bool:
    """A hinge that neither a part's connector nor an imported file has placed."""
    if joint.kind not in HINGE_KINDS or joint.a.connector or joint.b.connector:
        return False
    return not layout.assembly.placed[joint.b.part].part.verbatim


def _axis_frame(joint: Joint, frame: Array) -> Array:
    """The joint's frame, turned so that z is its axis."""
    if joint.axis is None:
        return frame
    return frame @ pose.frame_along(joint.motions[0].axis)


def _has_round_outline(joint: Joint, layout: Layout) -> bool:
    frame = _axis_frame(joint, layout.frames[joint.name][1])
    for body in layout.assembly.placed[joint.b.part].part.bodies:
        if _may_be_round(body) and has_round_outline(body.mesh, body.transform, frame):
            return True
    return False


def _has_round_features(joint: Joint, layout: Layout) -> bool:
    for body in (*_shaped_bodies(layout, joint.b.part), *_shaped_bodies(layout, joint.a.part)):
        _, _, radii = _features(body, body.transform)
        if len(radii):
            return True
    return False


def _may_be_round(body: Body) -> bool:
    """A sphere has no axis of its own, and a collision shape is no feature."""
    if body.role == "collision" or isinstance(body.shape, Box | Sphere):
        return False
    return len(body.mesh.vertices) >= _FEWEST_VERTICES


def _shaped_bodies(layout: Layout, name: str) -> list[Body]:
    return [body for body in layout.assembly.placed[name].part.bodies if _may_be_round(body)]


def _fixed_together(layout: Layout) -> dict[str, list[str]]:
    """For each placement, all that move as one with it. A bearing may be any of those."""
    root = layout.assembly.root.name
    members = defaultdict(list, {root: [root]})
    for name, edge in layout.edges.items():
        if edge.joint is None or not edge.joint.motions:
            members[name] = members[edge.parent]
        members[name].append(name)
    return members


def _nearest_miss(bodies: list[tuple[Body, Array]]) -> tuple[float, float] | None:
    """The distance and the angle from the axis to the nearest round feature. None if one is near, or there is none."""
    features = [_features(body, pose.invert(in_part) @ body.transform) for body, in_part in bodies]
    if not any(len(radii) for _, _, radii in features):
        return None
    centres, directions, radii = (np.concatenate(column) for column in zip(*features, strict=True))
    distances = np.hypot(centres[:, 0], centres[:, 1])
    angles = np.arccos(np.minimum(np.abs(directions[:, 2]), 1))
    misses = np.maximum(distances / np.maximum(NEAR_DISTANCE, NEAR_SHARE * radii), angles / NEAR_ANGLE)
    nearest = misses.argmin()
    if misses[nearest] <= 1:
        return None
    return float(distances[nearest]), float(angles[nearest])


def _features(body: Body, transform: Array) -> tuple[Array, Array, Array]:
    """The centres, directions and radii of a body's circles and exact cylinders, after a transform of its mesh."""
    from ..geometry.rounds.circles import circles_under

    circles = circles_under(body.mesh, transform)
    centres, directions, radii = list(circles.centres), list(circles.normals), list(circles.radii)
    for cylinder in body.cylinders:
        start, end = pose.apply(transform, np.array([cylinder.start, cylinder.end]))
        if (start != end).any():
            centres.append((start + end) / 2)
            directions.append(pose.unit(end - start))
            radii.append(0.0)  # it is exact, so its size earns it no more leeway
    return np.reshape(centres, (-1, 3)), np.reshape(directions, (-1, 3)), np.array(radii)
