"""Joints and their drives. USD's angles are in degrees, and so its gains are per degree."""

import math
from typing import NamedTuple

from ...files.markup import xyz
from ...files.output import Output
from ...geometry import pose
from ...geometry.pose import Array
from ...model.actuator import Actuator
from ...model.robot import BallJoint, LinkJoint, Robot
from ...model.world import TIMESTEP
from ..common.inertias import steady_armature
from .layers import Layers
from .usda import Prim, quaternion

DEGREES_PER_RADIAN = math.degrees(1)
_AXES = {"X": pose.X, "Y": pose.Y, "Z": pose.Z}
_FAR_LIMIT = 1e9
# By default, Newton's MuJoCo solver lets a loaded follower lag by millimetres.
_STIFF_SOLREF = [2 * TIMESTEP, 1]
_STIFF_SOLIMP = [0.999, 0.9999, 0.001, 0.5, 2]


class Anchor(NamedTuple):
    """A frame on a rigid body."""

    body: str  # its path; empty for the world
    frame: Array = pose.IDENTITY

    def moved(self, offset: Array) -> "Anchor":
        return Anchor(self.body, self.frame @ offset)


class JointWriter:
    def __init__(self, robot: Robot, layers: Layers, scope: str, output: Output) -> None:
        self._robot = robot
        self._layers = layers
        self._scope = layers.physics.prim(scope, "Scope")
        self._output = output
        self._moving = {joint.name: joint for joint in (*robot.moving_joints, *robot.loop_joints)}
        self.coupled: set[str] = set()  # the joints that follow or lead
        for joint in self._moving.values():
            if joint.mimic:
                self.coupled |= {joint.name, joint.mimic.leader}

    def add_fixed(self, name: str, parent: Anchor, child: Anchor) -> Prim:
        return self._add(name, "PhysicsFixedJoint", parent, child)

    def add_pin(self, name: str, first: Anchor, second: Anchor) -> Prim:
        return self._add(name, "PhysicsSphericalJoint", first, second)

    def add_joint(self, joint: LinkJoint, parent: Anchor, child: Anchor, actuator: Actuator | None) -> Prim:
        """The anchors are the frames of its two links."""
        if joint.motion is None:
            return self.add_fixed(joint.name, parent.moved(joint.origin), child)
        if isinstance(joint, BallJoint):
            return self._add_ball(joint, parent, child, actuator)

        token, turn = _axis_token(joint.motion.axis)
        type = "PhysicsPrismaticJoint" if joint.motion.slides else "PhysicsRevoluteJoint"
        prim = self._add(joint.name, type, parent.moved(joint.origin @ turn), child.moved(turn))
        prim.set("uniform token physics:axis", token)
        unit = _unit(joint)
        if joint.limits:
            prim.set("float physics:lowerLimit", joint.limits[0] * unit)
            prim.set("float physics:upperLimit", joint.limits[1] * unit)
        elif joint.name in self.coupled:  # PhysX ignores a mimic on a joint without limits
            far = self._layers.physx.prim(prim.path)
            far.set("float physics:lowerLimit", -_FAR_LIMIT)
            far.set("float physics:upperLimit", _FAR_LIMIT)

        axis = "linear" if joint.motion.slides else "angular"
        self._add_drive(prim, [axis], joint, actuator, joint.value)
        self._add_dynamics(prim.path, [axis], joint, actuator)
        physx = self._layers.physx.prim(prim.path).apply(f"PhysicsJointStateAPI:{axis}")
        physx.set(f"float state:{axis}:physics:position", joint.value * unit)
        newton = self._layers.newton.prim(prim.path)
        newton.set(f"float newton:{axis}:position", joint.value * unit or None)
        if joint.mimic:
            self._add_mimic(prim.path, joint, token)
        return prim

    def _add_mimic(self, path: str, joint: LinkJoint, token: str) -> None:
        mimic = joint.mimic
        assert mimic is not None
        leader = self._moving[mimic.leader]
        leader_path = f"{self._scope.path}/{leader.name}"
        newton = self._layers.newton.prim(path).apply("MjcEqualityJointAPI")
        newton.set("uniform double[] mjc:solref", _STIFF_SOLREF)
        newton.set("uniform double[] mjc:solimp", _STIFF_SOLIMP)
        if _unit(joint) == _unit(leader):  # PhysX reads this schema too
            newton.apply("NewtonMimicAPI").relate("newton:mimicJoint", [leader_path])
            newton.set("float newton:mimicCoef0", mimic.offset * _unit(joint))
            newton.set("float newton:mimicCoef1", mimic.ratio)
            return

        # Between a hinge and a slide, PhysX would take its ratio as per degree, and Newton as per radian.
        newton.relate("mjc:target", [leader_path])
        newton.set("uniform double mjc:coef0", mimic.offset)
        newton.set("uniform double mjc:coef1", mimic.ratio)
        physx = self._layers.physx.prim(path).apply(f"PhysxMimicJointAPI:rot{token}")
        physx.relate(f"physxMimicJoint:rot{token}:referenceJoint", [leader_path])
        physx.set(f"float physxMimicJoint:rot{token}:gearing", -mimic.ratio * _unit(joint) / _unit(leader))
        physx.set(f"float physxMimicJoint:rot{token}:offset", -mimic.offset * _unit(joint))

    def _add_ball(self, joint: BallJoint, parent: Anchor, child: Anchor, actuator: Actuator | None) -> Prim:
        """Its zero is the current pose, since its drives hold well only near that."""
        axes = [f"rot{token}" for token in _AXES]
        is_driven = actuator is not None or joint.properties.spring
        type = "PhysicsJoint" if is_driven else "PhysicsSphericalJoint"  # the second takes no drive
        prim = self._add(joint.name, type, parent.moved(joint.home), child)
        if joint.properties.spring and not actuator and not pose.is_identity(joint.rotation, within=1e-9):
            self._output.omit(joint.name, "its spring's rest", "A ball's spring is slack at the current pose.")
        if is_driven:
            for token in _AXES:  # limits that cross lock an axis
                prim.apply(f"PhysicsLimitAPI:trans{token}")
                prim.set(f"float limit:trans{token}:physics:low", 1)
                prim.set(f"float limit:trans{token}:physics:high", -1)
            self._add_drive(prim, axes, joint, actuator, 0.0)
        self._add_dynamics(prim.path, axes, joint, actuator)
        return prim

    def _add(self, name: str, type: str, parent: Anchor, child: Anchor) -> Prim:
        prim = self._scope.child(name, type)
        for side, anchor in enumerate((parent, child)):
            if anchor.body:
                prim.relate(f"physics:body{side}", [anchor.body])
            prim.set(f"point3f physics:localPos{side}", tuple(xyz(anchor.frame)))
            prim.set(f"quatf physics:localRot{side}", quaternion(anchor.frame))
        return prim

    def _add_drive(self, prim: Prim, axes: list[str], joint: LinkJoint, actuator: Actuator | None, home: float) -> None:
        """A passive joint's spring is a drive too, without a limit."""
        stated = joint.properties
        if actuator:
            stiffness, damping, effort = actuator.kp or 0, actuator.kv or 0, actuator.rating.effort
            if stated.spring:
                self._output.omit(joint.name, "spring", "A USD joint has one drive, which is its actuator's.")
        elif stated.spring:
            stiffness, damping, effort = stated.spring, 0, None
            if not isinstance(joint, BallJoint):
                home = stated.spring_rest
            if joint.limits and not joint.limits[0] <= home <= joint.limits[1]:
                reason = f"It drops a drive's target that is past the limits. Set it to {home:.6g} after loading."
                self._output.omit(joint.name, "its spring's preload, in Newton", reason)
        else:
            return
        unit = _unit(joint)
        for axis in axes:
            prim.apply(f"PhysicsDriveAPI:{axis}")
            prim.set(f"uniform token drive:{axis}:physics:type", "force")
            prim.set(f"float drive:{axis}:physics:stiffness", stiffness / unit)
            prim.set(f"float drive:{axis}:physics:damping", damping / unit)
            prim.set(f"float drive:{axis}:physics:maxForce", effort or None)
            prim.set(f"float drive:{axis}:physics:targetPosition", home * unit if stiffness else None)

    def _add_dynamics(self, path: str, axes: list[str], joint: LinkJoint, actuator: Actuator | None) -> None:
        """What UsdPhysics cannot say, for each engine."""
        stated = joint.properties
        unit = _unit(joint)
        damping = stated.damping
        if damping is None and actuator:
            damping = actuator.motor_damping
        damping = damping / unit if damping else None
        top_speed = actuator.rating.velocity if actuator else None
        top_speed = top_speed * unit if top_speed else None
        armature = steady_armature(self._robot, joint.name, stated.armature, self._output) or None
        friction = stated.friction or None

        newton = self._layers.newton.prim(path).apply("NewtonJointAPI")
        newton.set("float newton:armature", armature)
        newton.set("float newton:damping", damping)
        newton.set("float newton:friction", friction)
        newton.set("float newton:velocityLimit", top_speed)

        physx = self._layers.physx.prim(path).apply("PhysxJointAPI")
        physx.set("float physxJoint:armature", armature)
        physx.set("float physxJoint:maxJointVelocity", top_speed)
        for axis in axes if damping or friction else ():
            physx.apply(f"PhysxJointAxisAPI:{axis}")  # it overrules the other, so it repeats that
            physx.set(f"float physxJointAxis:{axis}:armature", armature)
            physx.set(f"float physxJointAxis:{axis}:maxJointVelocity", top_speed)
            physx.set(f"float physxJointAxis:{axis}:viscousFrictionCoefficient", damping)
            physx.set(f"float physxJointAxis:{axis}:staticFrictionEffort", friction)
            physx.set(f"float physxJointAxis:{axis}:dynamicFrictionEffort", friction)


def _unit(joint: LinkJoint) -> float:
    """USD's value of the joint, for one radian or metre."""
    assert joint.motion is not None
    return 1.0 if joint.motion.slides else DEGREES_PER_RADIAN


def _axis_token(axis: Array) -> tuple[str, Array]:
    """USD's joints move along X, Y or Z. Returns that, and the turn of both frames that puts it on the axis."""
    for token, direction in _AXES.items():
        if math.dist(axis, direction) < 1e-12:
            return token, pose.IDENTITY
    return "Z", pose.frame_along(axis)
