"""Read a scene's joints, once its components are placed."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ...geometry import pose
from ...model.assembly import AXIS_KINDS, JOINT_KINDS, Joint, Side
from ...model.errors import InputError
from ...model.findings import Finding
from ...model.stated import JOINT_PROPERTIES, JointProperties
from ..storage.numbers import angle, typed, typed_all
from ..storage.records import read_record
from .instances import Spot, Visit

if TYPE_CHECKING:
    from .reader import SceneReader


class JointReader:
    def __init__(self, scene: "SceneReader") -> None:
        self.scene = scene

    def read(self) -> tuple[Joint, ...]:
        joints: dict[str, Joint] = {}
        counts = Counter[Any]()
        for visit in self.scene.visits:
            for obj in visit.scope.joints:
                stored = obj.linkwright.joint
                counts[obj] += 1
                if counts[obj] > 1 and not all(side in visit.names for side in (stored.a, stored.b) if side):
                    continue  # it joins the first placement to something outside
                a = self._side(None if stored.to_base else stored.a, stored.snap_a, visit, stored.to_base)
                b = self._side(stored.b, stored.snap_b, visit, False)
                if a is None or b is None:
                    if counts[obj] == 1:
                        message = (
                            f"Side {'A' if a is None else 'B'} of '{obj.name}' no longer resolves: its component, its "
                            "snap point or the face it was on is gone. The joint is left out; make it again."
                        )
                        self.scene.findings.append(Finding("joint.snap_resolves", "warning", obj.name, message))
                    continue
                wanted = obj.linkwright.joint_name or obj.name
                name = self.scene.unique(wanted if counts[obj] == 1 else f"{wanted}:{counts[obj]}")
                joint = self._joint(name, obj, a, b, visit)
                leader = self.scene.first.setdefault(obj, name)
                joints[name] = joint if leader == name else self._as_copy(joint, leader, visit)
                self.scene.joint_spots[name] = Spot(obj, visit, pose.IDENTITY)
        for name, spot in self.scene.joint_spots.items():
            if (leader := spot.obj.linkwright.joint.follows) and joints[name].follows is None:
                if self.scene.first.get(leader) in joints:
                    joints[name] = replace(joints[name], follows=self.scene.first[leader])
                else:
                    message = f"The joint that '{name}' followed is gone, so it moves freely. Choose another leader."
                    self.scene.findings.append(Finding("joint.snap_resolves", "warning", name, message))
        return tuple(map(_without_unused_coupling, joints.values()))

    def _as_copy(self, joint: Joint, leader: str, visit: Visit) -> Joint:
        """A later placement's joint follows the first's; a slide goes as much further as its instance is larger."""
        slides = {motion.slides for motion in joint.motions}
        ratio = round(visit.scale / self.scene.joint_spots[leader].visit.scale, 9) if True in slides else 1.0
        if len(slides) > 1 and ratio != 1:
            raise InputError(
                f"'{leader}' both slides and turns, so its copies must be of one size. Make the instance real."
            )
        return replace(joint, follows=leader, properties=replace(joint.properties, ratio=ratio, offset=0.0))

    def _side(self, component: Any, snap: Any, visit: Visit, is_base: bool) -> Side | None:
        holder = self.scene.holder(snap, visit) if snap else None
        name = visit.root if is_base else self.scene.name_of(component, visit)
        if holder is None or holder[0] != name or (matrix := self.scene.parts.connector_matrix(snap)) is None:
            return None
        frame = pose.invert(self.scene.shown(holder[0])) @ pose.pointing_frame(holder[1].matrix @ matrix)
        return Side(holder[0], frame, self.scene.parts.connector_names.get(snap))

    def _joint(self, name: str, obj: Any, a: Side, b: Side, visit: Visit) -> Joint:
        stored = obj.linkwright.joint
        motions = JOINT_KINDS[stored.kind]
        scale, mirror = visit.scale, pose.determinant(visit.matrix) < 0

        def si(value: float, k: int) -> float:
            return round(typed(value) * scale, 12) if motions[k].slides else angle(value)

        def limits(k: int) -> tuple[float, float] | None:
            if not stored.use_limits[k]:
                return None
            lower, upper = sorted((si(stored.lower[k], k), si(stored.upper[k], k)))
            return lower, upper

        axis = typed_all(stored.axis) if stored.kind in AXIS_KINDS and stored.axis[:] != (0, 0, 1) else None
        if axis is not None and not any(axis):
            raise InputError(f"The axis of '{obj.name}' is zero. Set it to 0, 0, 1.")
        group, roll = "" if visit.level else self.scene.survey.groups.get(obj, ""), angle(stored.roll)
        joint = partial(Joint, name, stored.kind, a, b, group=group, flip=stored.flip, roll=-roll if mirror else roll)
        if not motions:
            return joint()
        properties = read_record(stored, JointProperties, lambda value: si(value, -1))
        if mirror:
            properties = replace(properties, mirrored=not properties.mirrored)
        return joint(
            values=tuple(si(stored.values[k], k) for k in range(len(motions))),
            limits=tuple(limits(k) for k in range(len(motions))),
            axis=axis,
            motor=self.scene.name_of(stored.motor, visit),
            properties=properties,
        )


def _without_unused_coupling(joint: Joint) -> Joint:
    """A ratio or an offset stays stored after the leader is cleared, and then means nothing."""
    if joint.follows:
        return joint
    resets = {}
    for name, field in JOINT_PROPERTIES.items():
        if field.needs_leader and getattr(joint.properties, name) != field.default:
            resets[name] = field.default
    if not resets:
        return joint
    return replace(joint, properties=replace(joint.properties, **resets))
