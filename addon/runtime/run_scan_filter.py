# SPDX-License-Identifier: MIT-0
"""The ROS 2 node that takes the robot's own parts out of its lidar's scans."""

from linkwright_runtime.ros_drive import spin
from linkwright_runtime.ros_scan_filter import ScanFilter

if __name__ == "__main__":
    spin(ScanFilter)
