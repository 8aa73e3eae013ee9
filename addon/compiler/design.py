"""Compile an assembly, keeping the steps that the rules look at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..model.assembly import Assembly
from ..model.clearance import Clearance
from ..model.findings import Finding
from ..model.layout import Layout
from ..model.options import Options
from ..model.robot import Robot
from ..model.world_body import WorldBody
from .arms.survey import Arms, measure_arms
from .clearance.clashes import find_clashes
from .clearance.placed import PlacedShapes
from .clearance.sight import find_views
from .joint_order import with_joint_order
from .joint_state import JointState, solve_joint_state
from .joints import JointMaker
from .layout import lay_out
from .links import LinkTree
from .merging import merge_fixed
from .mobile.drivetrain import Drivetrain, find_drivetrain
from .mobile.wheels import measure_base
from .names import Names
from .self_collision import no_contact_pairs
from .servos import with_shaft_joints
from .world_bodies import world_bodies


@dataclass(frozen=True, eq=False)
class Design:
    """A wrong robot compiles too, without a base if need be, so that one run reports all that is wrong."""

    layout: Layout
    joint_state: JointState
    drivetrain: Drivetrain | None  # None without a chassis
    names: Names
    robot: Robot  # as the rules see it; `finishing.py` adds what can only be worked out for a sound one
    defaulted: tuple[str, ...]  # the joints that got a default effort or velocity
    findings: tuple[Finding, ...]
    world_bodies: tuple[WorldBody, ...] = ()  # the obstacles and props, without their shapes
    joint_steps: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by joint: the robot's, one per motion

    @property
    def assembly(self) -> Assembly:
        return self.layout.assembly

    @cached_property
    def arms(self) -> Arms:
        return measure_arms(self.robot)

    @cached_property
    def clearance(self) -> Clearance:
        shapes = PlacedShapes(self.layout, self.joint_state.values)
        clashes, is_complete = find_clashes(shapes, self.robot.wheeled_base)
        return Clearance(clashes, is_complete, find_views(shapes))


def compile_design(assembly: Assembly, options: Options, progress: Callable[[float], object] | None = None) -> Design:
    """`progress` is called with the share of the convex decompositions that are done, if there are any."""
    layout = with_shaft_joints(lay_out(assembly))
    assembly = layout.assembly
    joint_state = solve_joint_state(layout)
    names = Names(assembly)
    drivetrain = find_drivetrain(layout)

    wheeled_base = None
    if drivetrain and drivetrain.is_measurable:
        wheeled_base = measure_base(layout, drivetrain, names)
    joint_maker = JointMaker(layout, joint_state, names, options)
    tree = LinkTree(layout, wheeled_base, joint_maker, names, options, progress)
    robot = tree.build()
    passthrough_findings: list[Finding] = []
    if assembly.passthrough_mjcf:
        from .passthrough_mjcf import with_passthrough_mjcf  # most designs are spared loading lxml

        robot, passthrough_findings = with_passthrough_mjcf(robot, assembly.passthrough_mjcf, names)
    if options.merge_fixed:
        robot = merge_fixed(robot, tips=[names.links.get(arm.tip, "") for arm in assembly.arms])
    robot = with_joint_order(robot, joint_maker.stated_order())
    no_contact, contact_findings = no_contact_pairs(robot)
    bodies, world_findings = world_bodies(assembly, robot, names)

    return Design(
        layout=layout,
        joint_state=joint_state,
        drivetrain=drivetrain,
        names=names,
        robot=replace(robot, no_contact=no_contact),
        defaulted=tuple(joint_maker.defaulted),
        findings=(
            *assembly.findings,
            *layout.findings,
            *joint_state.findings,
            *tree.findings,
            *contact_findings,
            *passthrough_findings,
            *world_findings,
        ),
        world_bodies=bodies,
        joint_steps=joint_maker.step_names,
    )
