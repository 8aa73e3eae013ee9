# SPDX-License-Identifier: MIT-0
"""The ROS 2 node that drives a tracked base."""

from linkwright_runtime.ros_drive import TrackDrive, run

if __name__ == "__main__":
    run(TrackDrive, "track_drive")
