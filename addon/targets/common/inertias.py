"""Where a simulator needs another inertia than the stated one. Each change is reported."""

from ...files.output import Output
from ...model.robot import Robot


def report_mended_inertias(robot: Robot, output: Output) -> None:
    for link in robot.links:
        if link.mended_inertia:
            output.omit(link.name, "its stated inertia", "No body has it, so the nearest possible one is written.")


def steady_armature(robot: Robot, joint: str, stated: float | None, output: Output) -> float | None:
    """The stated one, unless the joint needs more to be steady."""
    steadying = robot.steadying_armature.get(joint)
    if steadying is None:
        return stated
    output.omit(joint, "armature", f"Less is stated than keeps the joint steady, so {steadying:.3g} is used.")
    return steadying
