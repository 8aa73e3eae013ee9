"""For the formats whose simulators refuse an inertia that no body has."""

from ...files.output import Output
from ...model.robot import Robot


def report_mended_inertias(robot: Robot, output: Output) -> None:
    for link in robot.links:
        if link.mended_inertia:
            output.omit(link.name, "its stated inertia", "No body has it, so the nearest possible one is written.")
