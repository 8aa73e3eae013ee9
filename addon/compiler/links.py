"""Build the link tree from a layout."""

from collections.abc import Callable
from dataclasses import replace

from ..geometry import pose
from ..geometry.pose import Array
from ..geometry.primitives import Sphere
from ..model.assembly import Joint, Placement, Socket
from ..model.findings import Finding
from ..model.layout import Edge, Layout
from ..model.leg_specs import legs_of
from ..model.legged_base import Leg
from ..model.names import legal_name
from ..model.options import Options
from ..model.part import Part
from ..model.part_kinds import BASE_KIND
from ..model.robot import WORLD, Link, LinkJoint, Loop, Passthrough, Robot, Sensor, Shape
from ..model.sensor_specs import SensorSpec
from ..model.wheeled_base import Wheel, WheeledBase
from .joints import JointMaker
from .legs import Segment, SplitPart, piece_inertia, split_legs
from .mass import MassProperties, mass_properties
from .mobile.contact import FOOT, ground_shapes
from .mobile.walking import with_legged_base
from .mobile.wheels import wheel_actuators
from .names import Names
from .sensors import SensorMaker
from .shapes import make_shapes


class LinkTree:
    """Each placement becomes a link. Legs, steering, sensors and joints of several values add links of their own."""

    def __init__(
        self,
        layout: Layout,
        base: WheeledBase | None,
        joint_maker: JointMaker,
        names: Names,
        options: Options,
        progress: Callable[[float], object] | None = None,
    ) -> None:
        self.findings: list[Finding] = []
        self._layout = layout
        self._assembly = layout.assembly
        self._base = base
        self._joint_maker = joint_maker
        self._names = names

        self._links: list[Link] = []
        self._joints: list[LinkJoint] = []
        self._legs: list[Leg] = []
        self._part_in_link: dict[str, Array] = {}  # by placement: the pose of its part in its link
        self._mass_properties: dict[Part, MassProperties] = {}

        self._turning_wheels: dict[str, Wheel] = {}  # by placement; a track does not turn
        self._steered_wheels: dict[Socket, Wheel] = {}  # by mount
        self._ground_shapes: dict[str, Shape] = {}  # by placement
        if base:
            self._turning_wheels = {wheel.part: wheel for wheel in base.wheels if not wheel.is_track}
            self._steered_wheels = {layout.wheel_mount(wheel.mount): wheel for wheel in base.wheels if wheel.kingpin}
            self._ground_shapes = ground_shapes(base)

        self._split_parts: dict[str, SplitPart] = {}  # by placement, for those with legs
        for placement in self._assembly.placements:
            if legs_of(placement.part.spec):
                self._split_parts[placement.name] = split_legs(placement)
        self._shapes = make_shapes(self._rigid_pieces(), options, self._ground_shapes, progress)

    def build(self) -> Robot:
        root = self._assembly.root
        self._add_placement(root, pose.IDENTITY)
        for name, edge in self._layout.edges.items():
            if name not in self._assembly.bare_sensors:
                self._hang(self._assembly.placed[name], edge)
        sensors = self._add_sensors()
        loops = tuple(self._loop(joint) for joint in self._layout.closing)

        is_world = self._links[0].name == WORLD
        robot = Robot(
            name=legal_name(self._assembly.name),
            links=tuple(self._links),
            joints=tuple(self._joints),
            floating=root.kind != BASE_KIND or (root.floating and not is_world),
            loops=loops,
            actuators=(*self._joint_maker.actuators, *wheel_actuators(self._base)),
            sensors=sensors,
            base=self._base,
            extras=self._assembly.extras,
            passthrough=self._passthrough(),
        )
        return with_legged_base(robot, root, self._legs)

    def _rigid_pieces(self) -> list[Placement]:
        """The placements, with each leg segment as one of its own after the rest."""
        pieces = []
        segments = []
        for placement in self._assembly.placements:
            split = self._split_parts.get(placement.name)
            if split is None:
                pieces.append(placement)
                continue
            pieces.append(split.fixed)
            for leg in split.legs.values():
                segments += [segment.placement for segment in leg]
        return pieces + segments

    def _hang(self, placement: Placement, edge: Edge) -> None:
        """Add a placement's link, and the joints from its parent to it."""
        parent = self._names.links[edge.parent]
        seat = self._layout.seats.get(placement.name)
        if edge.joint and edge.joint.motions:
            link = self._names.links[placement.name]
            if placement.name not in self._turning_wheels and seat not in self._steered_wheels:
                self._add_placement(placement, self._add_chain(edge, edge.joint, link))
                return
            # It turns or steers as well, so the joint moves a link of its own.
            parent = self._names.derived(f"{link}_carrier", "link")
            part_in_parent = self._add_chain(edge, edge.joint, parent)
            robot_in_parent = part_in_parent @ pose.invert(self._layout.zero[placement.name])
            self._links.append(Link(parent))
        else:
            robot_in_parent = self._part_in_link[edge.parent] @ pose.invert(self._layout.zero[edge.parent])

        if seat in self._steered_wheels:
            steering = self._add_knuckle(self._steered_wheels[seat], parent, robot_in_parent)
            parent = steering.child
            robot_in_parent = pose.invert(steering.origin) @ robot_in_parent

        part_in_robot = self._layout.zero[placement.name]
        wheel = self._turning_wheels.get(placement.name)
        if wheel:
            hub = pose.translation(wheel.centre)
            self._joints.append(self._joint_maker.wheel_joint(wheel, parent, robot_in_parent @ hub))
            self._add_placement(placement, pose.invert(hub) @ part_in_robot)
        else:
            name = self._fixed_joint_name(placement, edge)
            link = self._names.links[placement.name]
            self._joints.append(LinkJoint(name, parent, link, robot_in_parent @ part_in_robot))
            self._add_placement(placement, pose.IDENTITY)

    def _add_chain(self, edge: Edge, joint: Joint, child: str) -> Array:
        """Add a joint's steps. The frame of the link `child` is the joint's; returns the part's pose in it."""
        frames = self._layout.frames[joint.name]
        in_parent, in_child = frames[::-1] if edge.backwards else frames
        steps = self._joint_maker.chain(
            joint,
            parent=self._names.links[edge.parent],
            child=child,
            origin=pose.compose(self._part_in_link[edge.parent], in_parent),
            backwards=edge.backwards,
        )
        self._links += [Link(step.child) for step in steps[:-1]]
        self._joints += steps
        return pose.invert(in_child)

    def _fixed_joint_name(self, placement: Placement, edge: Edge) -> str:
        if edge.joint and not edge.joint.motions:
            return self._names.joints[edge.joint.name]
        link = self._names.links[placement.name]
        if placement.name in self._names.wheel_joints:  # a track's hub has the usual name
            return self._names.derived(f"{link}_fixed", "joint")
        return self._names.derived(f"{link}_joint", "joint")

    def _add_knuckle(self, wheel: Wheel, parent: str, robot_in_parent: Array) -> LinkJoint:
        """Add the link that a steered wheel turns on. Returns the steering joint."""
        knuckle = self._names.derived(f"{wheel.link}_knuckle", "link")
        joint = self._joint_maker.steering_joint(wheel, parent, knuckle, robot_in_parent)
        self._links.append(Link(knuckle))
        self._joints.append(joint)
        return joint

    def _add_placement(self, placement: Placement, part_in_link: Array) -> None:
        self._part_in_link[placement.name] = part_in_link
        if placement.part not in self._mass_properties:
            self._mass_properties[placement.part] = mass_properties(placement)
            self.findings += self._mass_properties[placement.part].findings

        link = self._names.links[placement.name]
        split = self._split_parts.get(placement.name)
        if split is None:
            self._add_link(link, placement, part_in_link)
            return
        self._add_link(link, split.fixed, part_in_link)
        for leg, segments in split.legs.items():
            self._add_leg(placement, leg, segments)

    def _add_link(self, name: str, piece: Placement, part_in_link: Array) -> None:
        # A piece of a legged part is weighed here. The findings of the whole part are already reported.
        whole = self._mass_properties.get(piece.part)
        inertia = whole.inertia if whole else piece_inertia(piece)
        shapes = self._shapes[piece.name]
        collisions = shapes.collisions
        if piece.name in self._ground_shapes:
            robot_in_part = pose.invert(self._layout.zero[piece.name])
            collisions = (self._ground_shapes[piece.name].moved(robot_in_part),)
        link = Link(
            name=name,
            own_inertia=inertia.moved(part_in_link) if inertia else None,
            visuals=tuple(shape.moved(part_in_link) for shape in shapes.visuals),
            collisions=tuple(shape.moved(part_in_link) for shape in collisions),
            is_frame=piece.is_frame,
        )
        self._links.append(link)

    def _add_leg(self, placement: Placement, leg: str, segments: list[Segment]) -> None:
        """`leg` is its name in a Legged part; a Leg part's one leg has none."""
        parent = self._names.links[placement.name]
        part_in_parent = self._part_in_link[placement.name]
        stem = legal_name(leg) if leg else parent
        joint_names = []
        for segment in segments:
            joint = self._names.derived(f"{stem}_{segment.joint_name}", "joint")
            link = self._names.derived(f"{joint}_link", "link")
            joint_names.append(joint)
            self._joints.append(self._joint_maker.leg_joint(joint, segment.joint, parent, link, part_in_parent))
            parent = link
            part_in_parent = pose.invert(pose.translation(segment.joint.pos))
            self._add_link(link, segment.placement, part_in_parent)

        foot = legs_of(placement.part.spec)[leg].foot
        ball = Shape(Sphere(foot.radius_m), part_in_parent @ pose.translation(foot.pos), contact=FOOT)
        last_link = self._links.pop()
        self._links.append(replace(last_link, collisions=(*last_link.collisions, ball)))
        self._add_frame(f"{stem}_foot", parent, ball.origin)

        seat = self._layout.seats.get(placement.name)
        name = leg or (seat.connector if seat else placement.name)
        foot_in_robot = pose.apply(self._layout.zero[placement.name], foot.pos)
        self._legs.append(Leg(name, placement.name, tuple(joint_names), foot_in_robot, foot.radius_m))

    def _add_sensors(self) -> tuple[Sensor, ...]:
        maker = SensorMaker(self._links, self._joints, self._add_frame)
        for placement in self._assembly.placements:
            spec = placement.part.spec
            if not isinstance(spec, SensorSpec):
                continue
            origin = pose.translation(spec.origin_m or pose.ORIGIN)
            carrier = placement.name
            is_bare = placement.name in self._assembly.bare_sensors
            if is_bare:
                carrier = self._layout.edges[placement.name].parent
                origin = self._layout.fixed_offset(placement.name) @ origin
            name = self._names.links[placement.name]
            link = self._names.links[carrier]
            maker.add(placement.kind, name, spec, link, self._part_in_link[carrier] @ origin, is_bare)
        self.findings += maker.findings
        return tuple(maker.sensors)

    def _add_frame(self, wanted_name: str, parent: str, origin: Array) -> str:
        name = self._names.derived(wanted_name, "link")
        self._links.append(Link(name, is_frame=True))
        self._joints.append(LinkJoint(self._names.derived(f"{name}_joint", "joint"), parent, name, origin))
        return name

    def _loop(self, joint: Joint) -> Loop:
        name = self._names.joints[joint.name]
        in_a, in_b = self._layout.frames[joint.name]
        chain = self._joint_maker.chain(
            joint,
            parent=self._names.links[joint.a.part],
            child=self._names.derived(f"{name}_tip", "link"),
            origin=self._part_in_link[joint.a.part] @ in_a,
            backwards=False,
        )
        return Loop(name, tuple(chain), self._names.links[joint.b.part], self._part_in_link[joint.b.part] @ in_b)

    def _passthrough(self) -> Passthrough | None:
        if not self._assembly.passthrough_xml:
            return None
        from ..files.passthrough_xml import count_contents, renamed

        links = {}
        for placement in self._assembly.placements:
            if placement.name not in self._assembly.bare_sensors:
                links[placement.link_name or placement.name] = self._names.links[placement.name]
        xml = renamed(self._assembly.passthrough_xml, links, self._names.joints)
        return Passthrough(xml, count_contents(xml))
