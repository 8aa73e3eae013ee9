"""Compile an assembly, keeping the steps that the rules look at."""

from dataclasses import dataclass, replace

from ..drives.gear import Gear, survey_gear
from ..drives.measure import measure_drive
from ..model.assembly import Assembly
from ..model.findings import Finding
from ..model.layout import Layout
from ..model.options import Options
from ..model.robot import Robot
from .chains import Chains
from .contacts import no_contact_pairs
from .layout import lay_out
from .links import LinkTree
from .loops import Posture, settle
from .merging import merge_fixed
from .names import Names


@dataclass(frozen=True, eq=False)
class Design:
    """A wrong robot compiles too, without a drive if need be, so that one run reports all that is wrong."""

    layout: Layout
    posture: Posture
    gear: Gear | None
    names: Names
    robot: Robot
    defaulted: tuple[str, ...]  # the joints that got a default effort or velocity
    findings: tuple[Finding, ...]

    @property
    def assembly(self) -> Assembly:
        return self.layout.assembly


def compile_design(assembly: Assembly, options: Options) -> Design:
    layout = lay_out(assembly)
    posture, names, gear = settle(layout), Names(assembly), survey_gear(layout)
    drive = None
    if gear and gear.stations and gear.complete:
        drive = measure_drive(layout, gear, names.links, names.wheel_joints, lambda name: names.derived(name, "joint"))
    chains = Chains(layout, posture, names, options)
    tree = LinkTree(layout, drive, chains, names, options)
    robot = merge_fixed(tree.build()) if options.merge_fixed else tree.build()
    no_contact, crowded = no_contact_pairs(robot)
    robot = replace(robot, no_contact=no_contact)
    findings = (*assembly.findings, *layout.findings, *posture.findings, *tree.findings, *crowded)
    return Design(layout, posture, gear, names, robot, tuple(chains.defaulted), findings)
