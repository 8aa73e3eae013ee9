# SPDX-License-Identifier: MIT-0
"""Republish a lidar's scans without the points that are within the robot's outline."""

import json
import math

import numpy as np
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

from .ros_drive import PACKAGE


class ScanFilter(Node):
    def __init__(self) -> None:
        super().__init__("scan_filter")
        settings = json.loads((PACKAGE / "config" / "scan_filter.json").read_text(encoding="utf-8"))
        # A point (x, y) of the scan is within the outline if a x + b y <= c for each of its edges.
        self._edges = np.array(settings["edges"])
        self._publisher = self.create_publisher(LaserScan, settings["filtered_topic"].lstrip("/"), 5)
        self.create_subscription(LaserScan, settings["topic"].lstrip("/"), self._on_scan, qos_profile_sensor_data)

    def _on_scan(self, scan: LaserScan) -> None:
        ranges = np.array(scan.ranges)
        rays = np.flatnonzero(np.isfinite(ranges))
        bearings = scan.angle_min + scan.angle_increment * rays
        points = ranges[rays] * np.array([np.cos(bearings), np.sin(bearings)])
        is_own = (self._edges[:, :2] @ points <= self._edges[:, 2:]).all(axis=0)
        ranges[rays[is_own]] = math.nan  # infinity would say that the way is clear behind the part
        scan.ranges = ranges.tolist()
        self._publisher.publish(scan)
