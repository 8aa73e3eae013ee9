"""What several targets cannot state about a base."""

from ..files.output import Output
from ..model.robot import Robot


def omit_unstated_wheel_limits(robot: Robot, output: Output) -> None:
    for wheel in robot.drive.driven if robot.drive else ():
        if wheel.rating.effort is None or wheel.rating.velocity is None:
            output.omit(wheel.joint, "effort and velocity limits", wheel.rating.unknown_because)


def omit_rollers(robot: Robot, output: Output) -> None:
    for wheel in robot.drive.wheels if robot.drive else ():
        if wheel.grip_angle is not None:
            output.omit(wheel.link, "rollers", "Plain URDF cannot state a wheel that grips one way only.")


def omit_belts(robot: Robot, output: Output) -> None:
    """For the targets in which a track is one box."""
    for track in robot.drive.wheels if robot.drive else ():
        if track.run is not None:
            for what, reason in (
                ("sideways scrub", "A part states no pressure or grip along its run, so the base turns as commanded."),
                ("torque limit", "A belt takes a speed, not a force: only the floor's grip bounds its pull."),
                ("hub joint", "The belt is one box on its run, so no hub turns and no Check step can watch it."),
            ):
                output.omit(track.link, what, reason)


def omit_walking(robot: Robot, output: Output) -> None:
    if robot.stance:
        output.omit(robot.name, "the walking controller", "This format describes the legs only. It walks in mjcf.")
