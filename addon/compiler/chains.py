"""A design's joints as chains of one-value joints."""

from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Joint, Motion
from ..model.drive import Rating
from ..model.layout import Layout
from ..model.options import DEFAULT_EFFORT, DEFAULT_VELOCITY, Options
from ..model.robot import LinkJoint, Mimic
from .joint_state import JointState
from .mobile.drivetrain import motor_rating
from .names import Names


class Chains:
    def __init__(self, layout: Layout, joint_state: JointState, names: Names, options: Options) -> None:
        self.layout, self.joint_state, self.names, self.options = layout, joint_state, names, options
        self.defaulted: list[str] = []  # the joints that got a default effort or velocity
        self._leaders = {lead.leader[0] for lead in joint_state.leads.values()}
        # Names go with values, so they do not depend on the way the tree runs through the joint.
        self._steps: dict[str, list[str]] = {}
        self._between: dict[str, list[str]] = {}
        for joint in layout.joints:
            name, inner = names.joints[joint.name], range(1, len(joint.motions))
            self._steps[joint.name] = [*(names.derived(f"{name}_dof{k}", "joint") for k in inner), name]
            self._between[joint.name] = [names.derived(f"{name}_link{k}", "link") for k in inner]

    def ratings(self, name: str, *sources: Rating, unrated: bool = False) -> tuple[float | None, float | None]:
        """The first effort and velocity that the sources or the options state, else the defaults."""
        effort = next((source.effort for source in sources if source.effort), self.options.effort)
        velocity = next((source.velocity for source in sources if source.velocity), self.options.velocity)
        if unrated:
            return effort, velocity
        if effort is None or velocity is None:
            self.defaulted.append(name)
        return effort or DEFAULT_EFFORT, velocity or DEFAULT_VELOCITY

    def chain(self, joint: Joint, parent: str, child: str, origin: Array, backwards: bool) -> list[LinkJoint]:
        """The steps from `parent` to `child`; `origin` is the joint's frame in the parent link."""
        name = self.names.joints[joint.name]
        if not joint.motions:
            return [LinkJoint(name, parent, child, origin)]
        servo = motor_rating(self.layout.assembly.placed[joint.motor]) if joint.motor else Rating()
        effort, velocity = self.ratings(
            name, Rating(joint.properties.effort, joint.properties.velocity), servo, unrated=joint.properties.unrated
        )
        whole_ball = joint.kind == "Ball" and not (any(joint.limits) or joint.follows or joint.name in self._leaders)
        way = -1 if backwards else 1
        links = [parent, *self._between[joint.name][::way], child]
        steps = []
        for position, k in enumerate(range(len(joint.motions))[::way]):
            dof, motion = (joint.name, k), joint.motions[k]
            lead = self.joint_state.leads.get(dof)
            steps.append(
                LinkJoint(
                    self._steps[joint.name][k],
                    links[position],
                    links[position + 1],
                    pose.IDENTITY if position else origin,
                    Motion(motion.slides, motion.axis * way),
                    driven=not (joint.properties.passive or lead or dof in self.joint_state.dependent_dofs),
                    value=self.joint_state.values[dof],
                    limits=joint.limits[k],
                    effort=effort,
                    velocity=velocity,
                    has_motor=joint.motor is not None,
                    mimic=Mimic(self._steps[lead.leader[0]][lead.leader[1]], lead.ratio, lead.offset) if lead else None,
                    damping=joint.properties.damping,
                    friction=joint.properties.friction,
                    armature=servo.armature if joint.properties.armature is None else joint.properties.armature,
                    ball=name if whole_ball else None,
                )
            )
        return steps
