# SPDX-License-Identifier: MIT-0
"""The ROS 2 node that drives an omni base."""

from linkwright_runtime.ros_drive import WheelDrive, run

if __name__ == "__main__":
    run(WheelDrive, "omni_drive")
