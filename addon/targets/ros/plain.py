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
    return PackageBuilder(robot, names.stem, options, options.hardware_plugin).finish()
