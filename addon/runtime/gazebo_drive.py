# SPDX-License-Identifier: MIT-0
"""Drive a base that no Gazebo system fits, without ROS. It needs the `gz` command.

    python runtime/gazebo_drive.py VX VY WZ [BASE.json]

The twist holds until another is sent; 0 0 0 stops. Where several robots share this folder, the report of an export
names its robot's BASE.json.
"""

import json
import subprocess
import sys
from pathlib import Path

from linkwright_runtime.kinematics import ACTUATOR_TOPIC, Base

REPEATS = 10  # `gz topic` loses about half of its messages


def main() -> None:
    try:
        vx, vy, wz = map(float, sys.argv[1:4])
    except ValueError:
        sys.exit(__doc__)
    drive_file = Path(__file__).with_suffix(".json")
    if len(sys.argv) > 4:
        drive_file = Path(sys.argv[4])
    base = Base.from_data(json.loads(drive_file.read_text(encoding="utf-8")))
    command = base.command((vx, vy, wz))
    angles = []
    for wheel in base.wheels:
        if wheel.kingpin:
            angles.append(command.angles.get(wheel.kingpin.joint, 0.0))
    message = f"velocity: {list(command.speeds)} position: {angles}"
    for _ in range(REPEATS):
        subprocess.run(["gz", "topic", "-t", ACTUATOR_TOPIC, "-m", "gz.msgs.Actuators", "-p", message], check=True)


if __name__ == "__main__":
    main()
