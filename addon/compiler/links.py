"""Build the link tree from a layout."""

from dataclasses import replace

import numpy as np

from ..geometry import pose
from ..geometry.pose import Array
from ..geometry.primitives import Sphere
from ..model.assembly import Motion, Placement
from ..model.drive import Drive, Rating, Wheel
from ..model.findings import Finding
from ..model.layout import Edge, Layout
from ..model.leg_specs import legs_of
from ..model.names import legal_name
from ..model.options import Options
from ..model.part import Part
from ..model.part_kinds import BASE_KIND
from ..model.robot import TOKEN_INERTIA, WORLD, Link, LinkJoint, Loop, Robot, Sensor, Shape
from ..model.sensor_specs import SensorSpec
from ..model.stance import Leg, Stance
from .chains import Chains
from .legs import Segment, split_legs
from .mass import Weight, mass_properties
from .mobile.contact import contact_shapes
from .mobile.drivetrain import motor_rating
from .names import Names
from .shapes import make_shapes

_TOPICS = {"Lidar": "/scan", "Imu": "/imu", "Camera": "/camera/image_raw"}
_OPTICAL = pose.frame_along(pose.X, x=-pose.Y)  # z looks ahead, and x to the right


class LinkTree:
    def __init__(self, layout: Layout, drive: Drive | None, chains: Chains, names: Names, options: Options) -> None:
        self.layout, self.drive, self.chains, self.names = layout, drive, chains, names
        self.findings: list[Finding] = []
        self._links: list[Link] = []
        self._joints: list[LinkJoint] = []
        self._weights: dict[Part, Weight] = {}
        self._part_in_link: dict[str, Array] = {}
        self._contact = contact_shapes(drive) if drive else {}
        self._legs: list[Leg] = []
        self._split = {p.name: split_legs(p) for p in layout.assembly.placements if p.kind in ("Leg", "Legged")}
        pieces = [self._split[p.name][0] if p.name in self._split else p for p in layout.assembly.placements]
        pieces += [s.placement for _, legs in self._split.values() for segments in legs.values() for s in segments]
        self._shapes = make_shapes(pieces, options, self._contact)
        wheels = drive.wheels if drive else ()
        self._wheels = {wheel.part: wheel for wheel in wheels if wheel.run is None}
        self._steered = {wheel.mount: wheel for wheel in wheels if wheel.kingpin}

    def build(self) -> Robot:
        assembly = self.layout.assembly
        self._add_link(assembly.root, pose.IDENTITY)
        for name, edge in self.layout.edges.items():
            self._hang(assembly.placed[name], edge)
        sensors = self._add_sensors()
        loops = []
        for joint in self.layout.closing:
            name, (frame_a, frame_b) = self.names.joints[joint.name], self.layout.frames[joint.name]
            tip, origin = self.names.derived(f"{name}_tip", "link"), self._part_in_link[joint.a.part] @ frame_a
            chain = self.chains.chain(joint, self.names.links[joint.a.part], tip, origin, backwards=False)
            frame = self._part_in_link[joint.b.part] @ frame_b
            loops.append(Loop(name, tuple(chain), self.names.links[joint.b.part], frame))
        links, joints = tuple(self._links), tuple(self._joints)
        return Robot(
            legal_name(assembly.name),
            links,
            joints,
            tuple(loops),
            self.drive,
            assembly.root.kind != BASE_KIND or (assembly.root.floating and links[0].name != WORLD),
            sensors,
            assembly.extras,
            stance=self._stance(),
            passthrough_xml=self._carried(),
        )

    def _carried(self) -> str:
        assembly = self.layout.assembly
        if not assembly.passthrough_xml:
            return ""
        from ..files.passthrough_xml import renamed

        links = {p.link_name or p.name: self.names.links[p.name] for p in assembly.placements}
        return renamed(assembly.passthrough_xml, links, self.names.joints)

    def _stance(self) -> Stance | None:
        chassis = self.layout.assembly.root
        if chassis.kind != "Legged" or not self._legs:
            return None
        # The chassis's part decides the order, which is that of a policy's joints, and the statements do not.
        order = [*legs_of(chassis.part.spec), *chassis.part.connectors]
        legs = sorted(self._legs, key=lambda leg: order.index(leg.name) if leg.name in order else len(order))
        x, y, _ = np.mean([leg.foot for leg in legs], axis=0)
        return Stance(tuple(legs), np.array([x, y, min(leg.ground for leg in legs)]), chassis.part, chassis.settings)

    def _hang(self, placement: Placement, edge: Edge) -> None:
        name, link, zero = placement.name, self.names.links[placement.name], self.layout.zero[placement.name]
        parent, parent_part = self.names.links[edge.parent], self._part_in_link[edge.parent]
        if edge.joint and edge.joint.motions:
            near, far = self.layout.frames[edge.joint.name][:: -1 if edge.backwards else 1]
            steps = self.chains.chain(edge.joint, parent, link, parent_part @ near, edge.backwards)
            self._links += [Link(step.child) for step in steps[:-1]]
            self._joints += steps
            self._add_link(placement, pose.invert(far))
            return

        robot_in_parent = parent_part @ pose.invert(self.layout.zero[edge.parent])
        seat = self.layout.seats.get(name)
        if seat and parent == self._links[0].name and seat.connector in self._steered:
            parent, robot_in_parent = self._add_knuckle(self._steered[seat.connector])
        if wheel := self._wheels.get(name):
            hub, rating = pose.translation(wheel.centre), wheel.rating
            self._joints.append(
                LinkJoint(
                    wheel.joint, parent, link, robot_in_parent @ hub, Motion(False, wheel.axis), "wheel", wheel.driven,
                    effort=rating.effort, velocity=rating.velocity, armature=rating.armature,
                )
            )  # fmt: skip
            self._add_link(placement, pose.invert(hub) @ zero)
            return
        if edge.joint:
            joint = self.names.joints[edge.joint.name]
        else:
            joint = self.names.derived(f"{link}_fixed" if name in self.names.wheel_joints else f"{link}_joint", "joint")
        self._joints.append(LinkJoint(joint, parent, link, robot_in_parent @ zero))
        self._add_link(placement, pose.IDENTITY)

    def _add_sensors(self) -> tuple[Sensor, ...]:
        """Give each sensor its frames. The first of a kind gets the usual topic, and others one under their name."""
        sensors: list[Sensor] = []
        for placement in self.layout.assembly.placements:
            if not isinstance(placement.part.spec, SensorSpec):
                continue
            kind, link, figures = placement.kind, self.names.links[placement.name], placement.part.spec
            origin = self._part_in_link[placement.name] @ pose.translation(figures.origin_m or pose.ORIGIN)
            frame = self._add_frame(f"{link}_frame", link, origin)
            named = self._add_frame(f"{link}_optical_frame", frame, _OPTICAL) if kind == "Camera" else frame
            topic = _TOPICS[kind] if all(other.kind != kind for other in sensors) else f"/{link}{_TOPICS[kind]}"
            sensors.append(Sensor(kind, link, frame, named, topic, figures))
        return tuple(sensors)

    def _add_frame(self, wanted: str, parent: str, origin: Array) -> str:
        name = self.names.derived(wanted, "link")
        self._links.append(Link(name, is_frame=True))
        self._joints.append(LinkJoint(self.names.derived(f"{name}_joint", "joint"), parent, name, origin))
        return name

    def _add_knuckle(self, wheel: Wheel) -> tuple[str, Array]:
        """Add a steered wheel's knuckle; return its name, and the robot's frame in it."""
        kingpin, placed = wheel.kingpin, self.layout.assembly.placed
        assert kingpin is not None
        servo_name = placed[wheel.part].steering_motor
        servo = motor_rating(placed[servo_name]) if servo_name else Rating()
        effort, velocity = self.chains.ratings(kingpin.joint, servo)
        link, origin = self.names.derived(f"{wheel.link}_knuckle", "link"), pose.translation(kingpin.position)
        self._links.append(Link(link))
        self._joints.append(
            LinkJoint(
                kingpin.joint, self._links[0].name, link, origin, Motion(False, kingpin.axis), "steer", driven=True,
                limits=(-kingpin.max_angle, kingpin.max_angle), effort=effort, velocity=velocity,
                has_motor=servo_name is not None, armature=servo.armature,
            )
        )  # fmt: skip
        return link, pose.invert(origin)

    def _add_link(self, placement: Placement, part_in_link: Array) -> None:
        name = placement.name
        self._part_in_link[name] = part_in_link
        if placement.part not in self._weights:
            self._weights[placement.part] = mass_properties(placement)
            self.findings += self._weights[placement.part].findings
        fixed, legs = self._split.get(name, (placement, {}))
        self._links.append(self._link(self.names.links[name], fixed, part_in_link))
        for leg, segments in legs.items():
            self._add_leg(placement, leg, segments)

    def _link(self, link: str, placement: Placement, part_in_link: Array) -> Link:
        name = placement.name
        inertia, shapes = (self._weights.get(placement.part) or mass_properties(placement)).inertia, self._shapes[name]
        if name in self._contact:
            shapes = replace(shapes, collisions=(self._contact[name].moved(pose.invert(self.layout.zero[name])),))
        return Link(
            link,
            inertia if inertia is TOKEN_INERTIA else inertia.moved(part_in_link),
            tuple(shape.moved(part_in_link) for shape in shapes.visuals),
            tuple(shape.moved(part_in_link) for shape in shapes.collisions),
            placement.is_frame,
        )

    def _add_leg(self, placement: Placement, leg: str, segments: list[Segment]) -> None:
        parent, part_in_link = self.names.links[placement.name], self._part_in_link[placement.name]
        stem, joints = legal_name(leg) if leg else parent, []
        for segment in segments:
            joints.append(self.names.derived(f"{stem}_{segment.joint}", "joint"))
            link = self.names.derived(f"{joints[-1]}_link", "link")
            self._joints.append(segment.link_joint(joints[-1], parent, link, part_in_link))
            parent, part_in_link = link, pose.invert(pose.translation(segment.figures.pos))
            self._links.append(self._link(link, segment.placement, part_in_link))
        foot = legs_of(placement.part.spec)[leg].foot
        ball = Shape(Sphere(foot.radius_m), part_in_link @ pose.translation(foot.pos), contact="foot")
        self._links[-1] = replace(self._links[-1], collisions=(*self._links[-1].collisions, ball))
        self._add_frame(f"{stem}_foot", parent, ball.origin)
        seat, centre = self.layout.seats.get(placement.name), pose.apply(self.layout.zero[placement.name], foot.pos)
        name = leg or (seat.connector if seat else placement.name)
        self._legs.append(Leg(name, placement.name, tuple(joints), centre, foot.radius_m))
