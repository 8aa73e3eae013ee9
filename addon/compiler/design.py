"""Compile an assembly, keeping the steps that the rules look at."""

from dataclasses import dataclass, replace

from ..model.assembly import Assembly
from ..model.findings import Finding
from ..model.layout import Layout
from ..model.options import Options
from ..model.robot import Robot
from .chains import Chains
from .contacts import no_contact_pairs
from .joint_state import JointState, solve_joint_state
from .layout import lay_out
from .links import LinkTree
from .merging import merge_fixed
from .mobile.drivetrain import Drivetrain, find_drivetrain
from .mobile.wheels import measure_drive
from .names import Names


@dataclass(frozen=True, eq=False)
class Design:
    """A wrong robot compiles too, without a drive if need be, so that one run reports all that is wrong."""

    layout: Layout
    joint_state: JointState
    drivetrain: Drivetrain | None
    names: Names
    robot: Robot
    defaulted: tuple[str, ...]  # the joints that got a default effort or velocity
    findings: tuple[Finding, ...]

    @property
    def assembly(self) -> Assembly:
        return self.layout.assembly


def compile_design(assembly: Assembly, options: Options) -> Design:
    layout = lay_out(assembly)
    joint_state, names, gear = solve_joint_state(layout), Names(assembly), find_drivetrain(layout)
    drive = None
    if gear and gear.stations and gear.complete:
        drive = measure_drive(layout, gear, names.links, names.wheel_joints, lambda name: names.derived(name, "joint"))
    chains = Chains(layout, joint_state, names, options)
    tree = LinkTree(layout, drive, chains, names, options)
    robot = merge_fixed(tree.build()) if options.merge_fixed else tree.build()
    no_contact, crowded = no_contact_pairs(robot)
    robot = replace(robot, no_contact=no_contact)
    findings = (*assembly.findings, *layout.findings, *joint_state.findings, *tree.findings, *crowded)
    return Design(layout, joint_state, gear, names, robot, tuple(chains.defaulted), findings)
