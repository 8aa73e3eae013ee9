"""Give an imported robot a chassis type: its root becomes the chassis, and the chosen links its glued wheels."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..compiler.glue import MEETS_WITHIN_M, glue_of
from ..compiler.layout import lay_out
from ..geometry import pose
from ..geometry.pose import Array
from ..geometry.primitives import Cylinder, Sphere
from ..model.assembly import Assembly, Joint, Placement, Socket
from ..model.chassis import CASTER_MOUNT, CHASSIS_TYPES, MOUNT_PLACES, SHAFT, ChassisType
from ..model.errors import InputError, suggest
from ..model.findings import Omission
from ..model.part import MATE, Body, Connector, Part, Steering
from ..model.part_kinds import BASE_KIND, WHEEL_KINDS
from ..model.part_specs import MECANUM_GRIP_ANGLE, MecanumSpec, MotorSpec, WheelSpec
from ..model.robot import BASE_FOOTPRINT, TOKEN_INERTIA, WORLD

ADOPTABLE = tuple(name for name, kind in CHASSIS_TYPES.items() if kind.wheel_kind in WHEEL_KINDS)
LARGEST_CASTER = 2.5  # in wheel radii
CASTER_WITHIN = 0.15  # of the wheels' height above the ground: how near to it an unnamed caster must reach


def assign_chassis(assembly: Assembly, kind: str, wheels: Sequence[str], casters: Sequence[str] = ()) -> Assembly:
    """`wheels` are links, or the joints that they turn on. Without `casters`, those are found on the ground."""
    if kind not in ADOPTABLE:
        raise InputError(f"'{kind}' is no chassis type that wheels can be pointed out for.{suggest(kind, ADOPTABLE)}")
    if assembly.root.kind != BASE_KIND:
        raise InputError(f"'{assembly.name}' already is a {assembly.root.kind}. Swap its parts instead.")
    return _Adoption(_without_frames_above(assembly), CHASSIS_TYPES[kind]).adopt(wheels, casters)


def _without_frames_above(assembly: Assembly) -> Assembly:
    """The ROS targets put a base_footprint of their own at the drive centre, and a base on wheels is not fixed."""
    root = assembly.root
    held = [joint for joint in assembly.joints if root.name in (joint.a.part, joint.b.part)]
    if root.link_name not in (WORLD, BASE_FOOTPRINT) or len(held) != 1 or held[0].motions:
        return assembly
    layout, child = lay_out(assembly), assembly.placed[held[0].b.part]
    weighs = (root.part.mass or 0) > 1e-3
    alone = all(p is child or p.parent != root.name for p in assembly.placements)
    if weighs or not alone or child is root or pose.gap(layout.zero[child.name], pose.IDENTITY)[1] > 1e-6:
        return assembly
    new_root = replace(
        child,
        part=replace(child.part, kind=BASE_KIND),
        link_name=child.link_name or child.name,
        is_frame=False,
        parent=None,
    )
    omission = Omission(root.name, "the link", f"'{child.name}' is the chassis, and the root.")
    return _without_frames_above(
        replace(
            assembly,
            placements=(new_root, *(p for p in assembly.placements[1:] if p is not child)),
            joints=tuple(joint for joint in assembly.joints if joint is not held[0]),
            omissions=(*assembly.omissions, omission),
        )
    )


class _Adoption:
    def __init__(self, assembly: Assembly, kind: ChassisType) -> None:
        self.assembly, self.kind, self.layout = assembly, kind, lay_out(assembly)
        self.placed, self.joints = dict(assembly.placed), dict(assembly.joint_named)
        self.mounts: dict[str, Connector] = {}
        self.omissions = list(assembly.omissions)

    def adopt(self, wheels: Sequence[str], casters: Sequence[str]) -> Assembly:
        names, root = list(dict.fromkeys(map(self._wheel_named, wheels))), self.assembly.root.name
        if len(names) != len(self.kind.mounts):
            raise InputError(
                f"A {self.kind.name} base has {len(self.kind.mounts)} wheels, not {len(names)}. Name each once."
            )
        hubs = {name: self._axis(name)[0] for name in names}
        middle = np.mean(list(hubs.values()), axis=0)
        for mount, name in zip(self.kind.mounts, self._in_mount_order(hubs, middle), strict=True):
            self._wheel(name, mount, middle)
        ground = min(self._lowest(tyre, self.placed[tyre].part.bodies) for tyre in map(self._tyre, names))
        found = [self._link_named(name) for name in casters]
        if self.kind.needs_caster and not found:
            found = self._casters_on(ground, middle[2] - ground, names)
        for number, name in enumerate(found, 1):
            self._free_caster(name)
            frame = pose.frame_along(-pose.Z, self.layout.zero.get(name, pose.IDENTITY)[:3, 3])
            self.mounts[f"{CASTER_MOUNT}_{number}"] = Connector(frame)
            self._glue(name, "Caster", frame, Socket(root, f"{CASTER_MOUNT}_{number}"))
        chassis = self.placed[root]
        part = replace(chassis.part, kind=self.kind.name, connectors={**chassis.part.connectors, **self.mounts})
        self.placed[root] = replace(chassis, part=part, floating=False)
        joints = (
            joint if (joint.follows or joint.name) in self.joints else replace(joint, follows=None)
            for joint in self.joints.values()
        )
        return replace(
            self.assembly,
            placements=tuple(self.placed.values()),
            joints=tuple(joints),
            omissions=tuple(self.omissions),
            is_assumed_floating=False,
        )

    def _link_named(self, name: str) -> str:
        known = {p.link_name or p.name: p.name for p in self.assembly.placements[1:]}
        known |= {
            edge.joint.name: child
            for child, edge in self.layout.edges.items()
            if edge.joint and edge.joint.name not in known
        }
        known |= {child: child for child in self.layout.edges if child not in known}
        if name not in known:
            raise InputError(f"'{self.assembly.name}' has no link '{name}' below its root.{suggest(name, known)}")
        return known[name]

    def _moving_above(self, name: str) -> list[str]:
        """The links from this one up that hang on a moving joint."""
        found = []
        while edge := self.layout.edges.get(name):
            found += [name] if edge.joint and edge.joint.motions else []
            name = edge.parent
        return found

    def _wheel_named(self, wanted: str) -> str:
        """The link on the turning joint; `wanted` may be one that is fixed to it."""
        hub = next(iter(self._moving_above(self._link_named(wanted))), None)
        if hub is None or self._joint(hub).kind != "Revolute" or not self.placed[self._tyre(hub)].part.bodies:
            raise InputError(f"'{wanted}' is no wheel: that is a link with a body, on a turning joint. Name one.")
        return hub

    def _tyre(self, hub: str) -> str:
        """Of the links that turn as one, that which reaches furthest from the axle."""
        to_axle = pose.invert(pose.frame_along(*self._axis(hub)[::-1]))

        def reach(name: str) -> float:
            clouds = (
                pose.apply(to_axle @ self.layout.zero[name], b.points) for b in self.assembly.placed[name].part.bodies
            )
            return round(max((np.hypot(*cloud.T[:2]).max() for cloud in clouds), default=0.0), 4)

        return max((name for name in self.layout.edges if self._moving_above(name)[:1] == [hub]), key=reach)

    def _joint(self, name: str) -> Joint:
        joint = self.layout.edges[name].joint
        assert joint is not None
        return joint

    def _axis(self, name: str) -> tuple[Array, Array]:
        """A point on the axis of a link's joint, and its direction."""
        joint = self._joint(name)
        frame = self.layout.zero[joint.a.part] @ self.layout.frames[joint.name][0]
        return frame[:3, 3], frame[:3, :3] @ joint.motions[0].axis

    def _in_mount_order(self, hubs: dict[str, Array], middle: Array) -> list[str]:
        if self.kind.mounts[0].endswith("_1"):
            return sorted(hubs, key=lambda name: math.atan2(*(hubs[name] - middle)[1::-1]) % math.tau)
        from_the_front = sorted(hubs, key=lambda name: -hubs[name][0])
        rows = (from_the_front[:-2], from_the_front[-2:])
        return [name for row in rows for name in sorted(row, key=lambda name: -hubs[name][1])]

    def _wheel(self, name: str, mount: str, middle: Array) -> None:
        joint, (hub, axle), above = self._joint(name), self._axis(name), self._moving_above(name)[1:]
        steering, servo = None, None
        if mount in self.kind.steered:
            if not above or self._joint(above[0]).kind != "Revolute":
                raise InputError(f"'{name}' is at the front, but no joint steers it. Choose another chassis type.")
            hub, steering, servo = self._kingpin(above.pop(0), hub, axle)
        outward = (hub - middle) @ axle if abs((hub - middle) @ axle) > MEETS_WITHIN_M else axle[1]
        frame, socket = pose.frame_along(axle * math.copysign(1, outward), hub), Socket(self.assembly.root.name, mount)
        self.mounts[mount] = Connector(frame, steering=steering)
        if mount in self.kind.driven and (motor := self._motor(joint, f"{name}_motor")):
            self.placed[motor], socket = replace(self.placed[motor], glue=socket), Socket(motor, SHAFT)
        del self.joints[joint.name]
        name = self._tyre(name)
        self._glue(name, self.kind.wheel_kind, frame, socket)
        part = self.placed[name].part
        spec = WheelSpec()
        tyres = [b.shape.radius for b in part.bodies if b.role != "visual" and isinstance(b.shape, Cylinder | Sphere)]
        if len(tyres) == 1:  # that is what the robot has rolled on so far
            spec = WheelSpec(radius_m=tyres[0])
        if self.kind.wheel_kind == "Mecanum":
            spec = MecanumSpec(
                radius_m=spec.radius_m, grip_angle_rad=MOUNT_PLACES[mount].mecanum_hand * MECANUM_GRIP_ANGLE
            )
        self.placed[name] = replace(
            self.placed[name], part=replace(part, spec=spec), joint_name=joint.name, steering_motor=servo
        )
        reason = "A wheel's frame is parallel to the chassis, a positive speed rolls it forward, and it turns freely."
        self.omissions.append(Omission(joint.name, "its frame, sign, damping, friction and range", reason))
        self.omissions += [
            Omission(self._joint(each).name, f"its hold on '{name}'", "A wheel is mounted on the chassis itself.")
            for each in above
        ]

    def _kingpin(self, knuckle: str, hub: Array, axle: Array) -> tuple[Array, Steering, str | None]:
        """Where the kingpin meets the axle, its steering, and its servo."""
        joint, (point, axis) = self._joint(knuckle), self._axis(knuckle)
        along = np.linalg.lstsq(np.column_stack([axle, -axis]), point - hub, rcond=None)[0]
        if math.dist(hub + along[0] * axle, point + along[1] * axis) > MEETS_WITHIN_M:
            raise InputError(
                f"The axis of '{joint.name}' passes beside its wheel's axle. Build this base from a part file."
            )
        lower, upper = joint.limits[0] or (-math.pi / 2, math.pi / 2)
        if (lock := min(-lower, upper)) < 1e-3:
            raise InputError(f"'{joint.name}' does not steer to both sides of zero. Widen its limits.")
        self._fix(joint, "The wheel steers on a knuckle and a joint of its own, so this one is fixed.")
        servo = self._motor(joint, f"{knuckle}_servo")
        return hub + along[0] * axle, Steering(axis, min(lock, math.pi / 2)), servo

    def _motor(self, joint: Joint, name: str) -> str | None:
        """A weightless motor that keeps a joint's limits."""
        stated = {
            "stall_torque_nm": joint.properties.effort,
            "no_load_speed_rad_s": joint.properties.velocity,
            "armature_kg_m2": joint.properties.armature,
        }
        if not (joint.properties.effort or joint.properties.velocity):
            return None
        shaft = {SHAFT: Connector(pose.frame_along(pose.Y))}
        name = self._spare(name)
        self.placed[name] = Placement(
            name,
            Part(name, "Motor", connectors=shaft, spec=MotorSpec(**{k: v for k, v in stated.items() if v})),
            joint.where,
        )
        return name

    def _spare(self, name: str) -> str:
        while name in self.placed or name in self.assembly.joint_named:
            name += "_"
        return name

    def _fix(self, joint: Joint, reason: str) -> None:
        placing: dict[str, Any] = {key: getattr(joint, key) for key in ("where", "anchor", "flip", "roll")}
        self.joints[joint.name] = Joint(joint.name, "Rigid", joint.a, joint.b, **placing)
        self.omissions.append(Omission(joint.name, "its motion", reason))

    def _free_caster(self, name: str) -> None:
        """Take a caster off its joint, and fix a swivel that carried it."""
        reason = f"'{name}' is a caster: a ball without friction, glued on the chassis."
        if (edge := self.layout.edges.get(name)) and edge.joint and self.joints.pop(edge.joint.name, None):
            self.omissions.append(Omission(edge.joint.name, "the joint", reason))
        for joint in map(self._joint, self._moving_above(name)):
            if joint.kind != "Slider" and self.joints.get(joint.name) is joint:
                self._fix(joint, reason)

    def _glue(self, name: str, kind: str, frame: Array, socket: Socket) -> None:
        """Glue a part where it already is."""
        old, zero = self.placed[name], self.layout.zero.get(name, pose.IDENTITY)
        connectors = {**old.part.connectors, MATE: Connector(pose.invert(zero) @ frame)}
        part = replace(old.part, kind=kind, connectors=connectors, mates_by=MATE)
        self.placed[name] = replace(
            old, part=part, glue=socket, roll=glue_of(part, zero)[2], anchor=None, parent=None, grounded=False
        )

    def _lowest(self, name: str, bodies: Sequence[Body]) -> float:
        return min((pose.apply(self.layout.zero[name], body.points)[:, 2].min() for body in bodies), default=math.inf)

    def _casters_on(self, ground: float, radius: float, wheels: list[str]) -> list[str]:
        """The small links that reach the ground, and the balls of larger ones that do."""
        found, level = [], ground + CASTER_WITHIN * radius
        for name in (self.assembly.root.name, *self.layout.edges):
            bodies, above = self.placed[name].part.bodies, self._moving_above(name)
            if set(above) & set(wheels) or self._lowest(name, bodies) > level:
                continue
            size = np.ptp(np.concatenate([body.points for body in bodies]), axis=0).max()
            if name in self.layout.edges and size <= LARGEST_CASTER * radius:
                # What slides is a bumper or a probe, unless it also rolls.
                found += [name] * (not above or self._joint(above[0]).kind != "Slider")
            elif not above:
                solid = [body for body in bodies if isinstance(body.shape, Sphere) and body.role != "visual"]
                found += [self._ball_apart(name, ball) for ball in solid if self._lowest(name, [ball]) <= level]
        return found

    def _ball_apart(self, owner: str, ball: Body) -> str:
        """A caster is often one more collision shape of the chassis. It becomes a weightless link."""
        name, old = self._spare("caster"), self.placed[owner]
        body = replace(ball, role="collision").transformed(self.layout.zero[owner])
        com = tuple(body.transform[:3, 3].tolist())
        part = Part(
            "caster", bodies=(body,), mass=TOKEN_INERTIA.mass, com=com, inertia=TOKEN_INERTIA.six, verbatim=True
        )
        kept = [each for each in old.part.bodies if each is not ball]
        kept += [replace(ball, role="visual")] * (ball.role == "both")
        self.placed[name] = Placement(name, part, old.where)
        self.placed[owner] = replace(old, part=replace(old.part, bodies=tuple(kept)))
        return name
