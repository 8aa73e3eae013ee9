"""Find a joint's limits: move it each way from where it is, until two links run into each other."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..compiler.joint_state import JointState, solve_joint_state
from ..compiler.layout import lay_out
from ..compiler.loop_closure import LoopClosure
from ..compiler.posing import Values, part_poses, with_followers
from ..geometry import pose
from ..geometry.mesh import Mesh, extent
from ..geometry.pose import Array
from ..geometry.sweeping import Skin, Sweep
from ..model.assembly import Assembly, Joint, Limits
from ..model.errors import InputError, suggest
from ..model.findings import at
from ..model.layout import Layout

_STEPS_PER_SPAN = 120  # a span is a full turn, or a slide by the robot's size
_MAX_STEPS = 2400
_STUCK_WITHIN_STEPS = 2  # links that hit this soon both ways may only be screwed through a horn, or drawn overlapping
_HUB_MARGIN = 1.5  # times the radius at which they do
_MIN_RANGE_STEPS = 0.1
_LOOP_BISECTIONS = 10

_Placed = list[tuple[Mesh, Array]]  # meshes, each with its pose in the robot's frame


class _Stop(NamedTuple):
    steps: float  # from the start; infinite if nothing stops it
    cause: str


def find_limits(
    assembly: Assembly, joint_name: str, progress: Callable[[float], object] | None = None
) -> Limits | None:
    """The values at which links first collide, or None for a joint that turns freely.

    Its followers and loops move with it, and other joints stay as they are. `progress` is called with the share done.
    """
    layout = lay_out(assembly)
    joint = _joint_to_move(layout, joint_name)
    state = solve_joint_state(layout)
    meshes = _placed_meshes(layout, state.values)
    step, count = _steps(layout, joint, state, meshes)
    ways = [_Way(layout, joint, state, signed_step, count) for signed_step in (-step, step)]
    groups = _rigid_groups(layout, joint, ways, meshes)

    stops = [way.end for way in ways]
    pairs = list(itertools.combinations(groups, 2))
    for index, (first, second) in enumerate(pairs):

        def report(share: float, done: int = index) -> None:
            if progress:
                progress((done + share) / len(pairs))

        found = _Pair(layout, state.values, first, second, ways).stops(stops, report)
        stops = [min(old, new) for old, new in zip(stops, found, strict=True)]
    if progress:
        progress(1.0)
    return _as_limits(joint, state.values[joint.name, 0], step, *stops)


def _refusal(joint: Joint, problem: str) -> InputError:
    return InputError(at(joint.where, f"'{joint.name}' {problem}"))


def _joint_to_move(layout: Layout, name: str) -> Joint:
    joints = layout.assembly.joint_named
    if name not in joints:
        raise InputError(f"There is no joint '{name}'.{suggest(name, joints)}")
    joint = joints[name]
    if joint not in layout.joints:
        raise _refusal(joint, "does not join two links. Choose another part for one side.")
    if len(joint.motions) != 1:
        raise _refusal(joint, f"is a {joint.kind} joint. Limits are found for a Revolute or a Slider.")
    if joint.follows in joints:
        raise _refusal(joint, f"follows '{joint.follows}'. Find the limits of that joint.")
    return joint


def _placed_meshes(layout: Layout, values: Values) -> dict[str, _Placed]:
    """By placement. What is drawn is the true shape, so collision bodies count only where nothing is."""
    meshes = {}
    for name, frame in part_poses(layout, values).items():
        bodies = layout.assembly.placed[name].part.bodies
        drawn = [body for body in bodies if body.role != "collision"]
        if bodies:
            meshes[name] = [(body.mesh, frame @ body.transform) for body in drawn or bodies]
    return meshes


def _steps(layout: Layout, joint: Joint, state: JointState, meshes: dict[str, _Placed]) -> tuple[float, int]:
    """A step that is small for the fastest of the joint and its followers, and enough of them for the slowest."""
    corners = [mesh.bounds_under(frame) for mesh, frame in itertools.chain(*meshes.values())]
    size = extent(np.concatenate(corners)) if corners else 1.0
    ratios = {(joint.name, 0): 1.0}
    for dof, source in state.leads.items():
        if source.leader == (joint.name, 0) and source.ratio != 0:
            ratios[dof] = abs(source.ratio)

    spans = []
    for (name, index), ratio in ratios.items():
        slides = layout.assembly.joint_named[name].motions[index].slides
        spans.append((size if slides else math.tau) / ratio)
    count = math.ceil(_STEPS_PER_SPAN * max(spans) / min(spans))
    if count > _MAX_STEPS:
        raise _refusal(joint, "is geared too far from a joint that follows it to be searched. Type its limits.")
    return min(spans) / _STEPS_PER_SPAN, count


class _Way:
    """The joint's motion one way: all the values at each step, from one before the start to one past the end."""

    def __init__(self, layout: Layout, joint: Joint, state: JointState, step: float, count: int) -> None:
        self._dof = (joint.name, 0)
        self._leads = state.leads
        self._loops = LoopClosure(layout, state.values, state.leads) if layout.closing else None
        self.values: list[Values] = [self._moved(state.values, -step) or state.values, state.values]
        self.end = _Stop(math.inf, "")
        for done in range(count):
            moved = self._moved(self.values[-1], step)
            if moved is None:
                self.end = _Stop(done + self._share_until_locked(step), "its loop locks")
                break
            self.values.append(moved)
        self.values.append(self._moved(self.values[-1], step) or self.values[-1])
        self.poses = [part_poses(layout, values) for values in self.values]

    def _moved(self, values: Values, by: float) -> Values | None:
        """None if a loop cannot follow."""
        moved = with_followers({**values, self._dof: values[self._dof] + by}, self._leads)
        if self._loops is None or self._dof not in self._loops.dofs:
            return moved
        return self._loops.closed_near(moved, held=self._dof)

    def _share_until_locked(self, step: float) -> float:
        share = 0.0
        for halvings in range(1, _LOOP_BISECTIONS + 1):
            if self._moved(self.values[-1], (share + 0.5**halvings) * step):
                share += 0.5**halvings
        return share


@dataclass(frozen=True)
class _Group:
    """Placements that move as one."""

    names: list[str]
    skin: Skin


def _rigid_groups(layout: Layout, joint: Joint, ways: list[_Way], meshes: dict[str, _Placed]) -> list[_Group]:
    start = ways[0].values[1]
    moving = {joint.name}
    for values in itertools.chain(*(way.values for way in ways)):
        moving.update(dof[0] for dof, value in values.items() if abs(value - start[dof]) > 1e-9)

    root = layout.assembly.root.name
    top = {root: root}
    for name, edge in layout.edges.items():
        top[name] = name if edge.joint and edge.joint.name in moving else top[edge.parent]
    members = defaultdict(list)
    for name in meshes:
        members[top[name]].append(name)
    if len(members) < 2:
        raise _refusal(joint, "has no shape on one of its sides, so nothing can collide. Type its limits.")

    groups = []
    for names in members.values():
        placed = [each for name in names for each in meshes[name]]
        groups.append(_Group(names, Skin(placed)))
    return groups


class _Pair:
    """Two groups that move against each other."""

    def __init__(self, layout: Layout, start: Values, first: _Group, second: _Group, ways: list[_Way]) -> None:
        self._cause = f"'{second.names[0]}' hits '{first.names[0]}', or what is fixed to them"
        self._skins = (first.skin, second.skin)
        self._hinge = _hinge_between(layout, start, first, second)
        self._hub_radius = 0.0  # what is nearer than this to the hinge does not collide
        self._counts = [len(way.poses) - 3 for way in ways]
        self._sweeps = []
        for way in ways:
            path = np.linalg.inv(_displacements(way, first)) @ _displacements(way, second)
            forth = Sweep(second.skin, first.skin, path)
            back = Sweep(first.skin, second.skin, np.linalg.inv(path))
            self._sweeps.append((forth, back))

    def stops(self, known: list[_Stop], report: Callable[[float], None]) -> list[_Stop]:
        """For each way. It looks no further than the stops that are known."""
        self._hub_radius = self._stuck_hub_radius()
        stops = []
        for way, stop in enumerate(known):
            count = math.ceil(min(self._counts[way], stop.steps))
            steps = math.inf
            for step in range(count):
                report((way + step / count) / len(known))
                if len(self._hits(way, step, scouts_only=True)[1]):
                    steps = self._first_hit(way, step)
                    break
            stops.append(_Stop(steps, self._cause))
        return stops

    def _first_hit(self, way: int, scouted: int) -> float:
        """Other points may have hit before the scouts did, so go back with all of them until a step is clear."""
        first = math.inf
        for step in range(scouted, -1, -1):
            _, times = self._hits(way, step, scouts_only=False)
            if len(times) == 0:
                break
            first = float(times.min())
        return first

    def _hits(self, way: int, step: int, scouts_only: bool) -> tuple[Array, Array]:
        """The radius about the hinge, and the time, of each point that hits during a step."""
        radii = []
        times = []
        for sweep in self._sweeps[way]:
            points = sweep.moving.scouts if scouts_only else sweep.moving.points
            if self._hub_radius:
                points = points[self._radii(points) > self._hub_radius]
            hit, when = sweep.hits(points, step)
            radii.append(self._radii(hit))
            times.append(when)
        return np.concatenate(radii), np.concatenate(times)

    def _radii(self, points: Array) -> Array:
        if self._hinge is None:
            return np.zeros(len(points))
        return np.linalg.norm(pose.apply(pose.invert(self._hinge), points)[:, :2], axis=1)

    def _stuck_hub_radius(self) -> float:
        """Links that are stuck both ways, and only near their hinge, are joined there. Zero for others."""
        if self._hinge is None or min(self._counts) < _STUCK_WITHIN_STEPS:
            return 0.0
        furthest = []
        for way in range(len(self._sweeps)):
            radii = [self._hits(way, step, scouts_only=False)[0] for step in range(_STUCK_WITHIN_STEPS)]
            furthest.append(np.concatenate(radii).max(initial=0))
            if furthest[-1] == 0:
                return 0.0
        radius = _HUB_MARGIN * min(furthest)  # the further one may be a real stop that it rests on
        reach = max(self._radii(skin.mesh.vertices).max() for skin in self._skins)
        return float(radius) if radius < reach / 2 else 0.0


def _displacements(way: _Way, group: _Group) -> Array:
    """At each step, what takes a group from where it starts to where it is."""
    poses = np.array([poses[group.names[0]] for poses in way.poses])
    return poses @ pose.invert(poses[1])


def _hinge_between(layout: Layout, values: Values, first: _Group, second: _Group) -> Array | None:
    """A frame whose z is the axis of a Revolute that joins two groups."""
    for joint in layout.joints:
        sides = {joint.a.part, joint.b.part}
        if joint.kind == "Revolute" and sides.intersection(first.names) and sides.intersection(second.names):
            in_a, _ = layout.frames[joint.name]
            return part_poses(layout, values)[joint.a.part] @ in_a @ pose.frame_along(joint.motions[0].axis)
    return None


def _as_limits(joint: Joint, start: float, step: float, down: _Stop, up: _Stop) -> Limits | None:
    slides = joint.motions[0].slides
    found = [limit for limit in (start - down.steps * step, start + up.steps * step) if math.isfinite(limit)]
    if not found and not slides:
        return None
    if not found:
        raise _refusal(joint, "slides both ways without hitting anything. Type its limits.")
    if len(found) == 1:
        where = f"{found[0]:.4g} {'m' if slides else 'rad'}"
        raise _refusal(joint, f"stops at {where}, but nothing stops it the other way. Type its limits.")
    if down.steps + up.steps < _MIN_RANGE_STEPS:
        raise _refusal(joint, f"cannot move: {up.cause}. Check its axis and that they are clear, or type its limits.")
    return found[0], found[1]
