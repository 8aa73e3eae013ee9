"""Send one scan through the filter, in a namespace, and print what comes back. Runs in the ROS environment.

run_scan_filter.py SCRIPT RANGES, where the ranges are a JSON list over a full turn from straight behind.
"""

import json
import math
import subprocess
import sys
import time

import rclpy
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import LaserScan

PATIENCE_S = 30

if __name__ == "__main__":
    ranges = json.loads(sys.argv[2])
    process = subprocess.Popen([sys.executable, sys.argv[1], "--ros-args", "-r", "__ns:=/a"])
    rclpy.init()
    user = Node("user")
    heard = []
    user.create_subscription(LaserScan, "/a/scan_filtered", heard.append, 1)
    lidar = user.create_publisher(LaserScan, "/a/scan", qos_profile_sensor_data)
    deadline = time.monotonic() + PATIENCE_S
    while not heard and time.monotonic() < deadline:
        lidar.publish(LaserScan(angle_min=-math.pi, angle_increment=math.tau / len(ranges), ranges=ranges))
        rclpy.spin_once(user, timeout_sec=0.1)
    process.terminate()
    status = process.wait(PATIENCE_S)
    print(json.dumps({"status": status, "ranges": list(heard[0].ranges)}))
