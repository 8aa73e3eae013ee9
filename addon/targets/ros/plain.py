"""The `ros` target: the description and its controllers, on mock hardware or the user's own."""

from ...files.output import FileNames, Output
from ...model.features import Claims
from ...model.options import Options
from ...model.robot import Robot
from ...model.world import World
from .builder import PACKAGE_FEATURES, PACKAGE_REASONS, PackageBuilder

CLAIMS = Claims(
    features=(*PACKAGE_FEATURES, "track_multiplier"), reasons=PACKAGE_REASONS, needs_limits=True, refuses_legs=True
)


def render(robot: Robot, world: World, names: FileNames, options: Options) -> Output:
    package = PackageBuilder(robot, names.stem, options, options.hardware_plugin)
    base = robot.wheeled_base
    if base and base.skid and not base.settings.track_multiplier:
        reason = (
            f"It is estimated at {base.skid.real_track_multiplier:g}, from the wheels' and the weight's places. "
            "Spin the real base, multiply that by the commanded rate over the true one, and state track_multiplier."
        )
        package.output.omit(robot.name, "a measured track multiplier", reason)
    return package.finish()
