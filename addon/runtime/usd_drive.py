# SPDX-License-Identifier: MIT-0
"""Turn a twist into joint targets for the exported USD robot, in any simulator. Needs only numpy.

    drive = Drive("rover-drive.json")
    targets = drive.step((vx, vy, wz), seconds)     # before each step of the simulator
    targets.velocities                              # rad/s by joint: the velocity targets of the wheels
    targets.positions                               # rad by joint: the position targets of the steering

A base that skids turns far too slowly unless you also pass `measured`: its true twist, in its own frame.

To print the steady targets for one twist, in m/s and rad/s:

    python runtime/usd_drive.py rover-drive.json VX VY WZ
"""

import json
import math
import sys
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent))

from linkwright_runtime.kinematics import STILL, Base, Twist, clamp

TRIM_LAG_S = 0.1  # the time constant of the loop on the measured twist
MAX_TRIM_M_S = 0.5  # the most that it adds to a wheel's speed, so that it does not wind up against a wall


class Targets(NamedTuple):
    """In radians, as the simulators' own APIs take them. A USD drive's attributes are in degrees."""

    velocities: dict[str, float]
    positions: dict[str, float]


class Drive:
    def __init__(self, file: str | Path) -> None:
        data = json.loads(Path(file).read_text(encoding="utf-8"))
        self.base = Base.from_data(data["base"])
        self.centre = data["centre"]  # the point that the twist is of, in the root link's frame
        self._road_wheels = data["road_wheels"]  # the joints that stand in for each track
        self.reset()

    def reset(self) -> None:
        """Forget all motion, as after a reset of the simulation."""
        self.twist = STILL  # what the wheels are asked for now, on the way to the command
        self._trim = STILL  # added to that, to make up for slip
        self._angles = {wheel.kingpin.joint: 0.0 for wheel in self.base.wheels if wheel.kingpin}

    def step(self, twist: Twist, seconds: float, measured: Twist | None = None) -> Targets:
        """The targets for the next `seconds`, within the base's limits of speed and acceleration."""
        self.twist = self.base.ramp(self.twist, self.base.limited(twist), seconds)
        command = self.base.command(self.twist)
        self._angles |= command.angles
        self._update_trim(measured, seconds)
        speeds = command.speeds + self.base.rates @ self._trim
        velocities: dict[str, float] = {}
        for wheel, speed in zip(self.base.wheels, speeds.tolist(), strict=True):
            if wheel.driven:
                velocities |= dict.fromkeys(self._road_wheels.get(wheel.joint, [wheel.joint]), speed)
        return Targets(velocities, dict(self._angles))

    def _update_trim(self, measured: Twist | None, seconds: float) -> None:
        skids = self.base.track_multiplier != 1
        if measured is None or self.twist == STILL or not skids:
            self._trim = STILL
            return
        vx, _, wz = (
            trim + (wanted - true) * seconds / TRIM_LAG_S
            for trim, wanted, true in zip(self._trim, self.twist, measured, strict=True)
        )
        half_track = max(abs(wheel.y) for wheel in self.base.wheels)
        self._trim = (clamp(vx, MAX_TRIM_M_S), 0.0, clamp(wz, MAX_TRIM_M_S / half_track))


def main() -> None:
    try:
        file, *speeds = sys.argv[1:]
        vx, vy, wz = map(float, speeds)
        drive = Drive(file)
    except (ValueError, OSError) as problem:
        sys.exit(f"{problem}\n\n{__doc__}")
    drive.twist = drive.base.limited((vx, vy, wz))
    print(json.dumps(drive.step((vx, vy, wz), math.inf)._asdict(), indent=2))


if __name__ == "__main__":
    main()
