# SPDX-License-Identifier: MIT-0
"""The ROS 2 node that takes the robot's own parts out of its lidar's scans."""

from linkwright_runtime.ros_scan_filter import run

if __name__ == "__main__":
    run()
