# SPDX-License-Identifier: MIT-0
"""The ROS 2 node that runs the robot in MuJoCo."""

from linkwright_runtime.ros_bridge import run

if __name__ == "__main__":
    run()
