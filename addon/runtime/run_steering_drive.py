# SPDX-License-Identifier: MIT-0
"""The ROS 2 node that drives a car, with two or four driven wheels."""

from linkwright_runtime.ros_drive import WheelDrive, run

if __name__ == "__main__":
    run(WheelDrive, "steering_drive")
