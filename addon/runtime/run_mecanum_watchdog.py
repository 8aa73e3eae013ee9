# SPDX-License-Identifier: MIT-0
"""The ROS 2 node that stops a mecanum base after a command that its controller cannot use."""

from linkwright_runtime.ros_drive import spin
from linkwright_runtime.ros_mecanum_watchdog import MecanumWatchdog

if __name__ == "__main__":
    spin(MecanumWatchdog)
