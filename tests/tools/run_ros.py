"""Talk to an exported package's nodes with real rclpy, and print what happened. Runs in the ROS environment.

run_ros.py JOB PACKAGE ARGUMENTS_AS_JSON
"""

import json
import math
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rclpy
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.duration import Duration
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, Imu, JointState, LaserScan
from std_msgs.msg import Float64MultiArray
from tf2_msgs.msg import TFMessage
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

TOPICS = {
    "/odom": Odometry, "/tf": TFMessage, "/clock": Clock, "/joint_states": JointState, "/scan": LaserScan, "/imu": Imu,
    "/camera/image_raw": Image, "/camera/camera_info": CameraInfo, "/belt_speeds": Float64MultiArray,
    "/wheel_controller/commands": Float64MultiArray, "/steering_controller/commands": Float64MultiArray,
}  # fmt: skip


class User(Node):
    def __init__(self):
        super().__init__("user")
        self.last, self.commands = {}, self.create_publisher(TwistStamped, "/cmd_vel", 1)
        for topic, kind in TOPICS.items():
            self.create_subscription(kind, topic, lambda message, topic=topic: self.last.update({topic: message}), 1)
        self.spinner = SingleThreadedExecutor()
        self.spinner.add_node(self)

    def command(self, twist):
        message = TwistStamped()
        message.twist.linear.x, message.twist.linear.y, message.twist.angular.z = map(float, twist)
        self.commands.publish(message)

    def listen(self, seconds, each_time=lambda: None, until=lambda: False):
        end = time.monotonic() + seconds
        while time.monotonic() < end and not until():
            each_time()
            self.spinner.spin_once(timeout_sec=0.005)

    def odometry(self):
        odometry, (transform,) = self.last["/odom"], self.last["/tf"].transforms
        assert (odometry.header.frame_id, odometry.child_frame_id) == ("odom", "base_footprint")
        assert (transform.header.frame_id, transform.child_frame_id) == ("odom", "base_footprint")
        place, twist = odometry.pose.pose, odometry.twist.twist
        pose = [place.position.x, place.position.y, 2 * math.atan2(place.orientation.z, place.orientation.w)]
        return {"pose": pose, "twist": [twist.linear.x, twist.linear.y, twist.angular.z]}


def bridge(package, twists, trajectory=None, forwarded=None):
    """The bridge runs in this process, so that MuJoCo's true state can be read."""
    sys.path.insert(0, str(package / "runtime"))
    from linkwright_runtime.ros_bridge import Bridge

    user, node = User(), Bridge()
    user.spinner.add_node(node)
    user.listen(5, until=user.commands.get_subscription_count)

    def run(seconds, twist=None):
        poses = []
        for _ in range(round(seconds / 0.02)):
            if twist:
                user.command(twist)
            for _ in range(6):
                user.spinner.spin_once(timeout_sec=0)
            node.tick()
            node.tick()
            if node.driver.base.wheels:
                site = node.data.site("drive:centre")
                poses.append([*site.xpos, math.atan2(site.xmat[3], site.xmat[0])])
        user.listen(0.1)
        return poses

    result = {"start": run(0.5)}
    if scan := user.last.get("/scan"):
        result["scan"] = {
            "ranges": list(scan.ranges),
            "first": scan.angle_min,
            "step": scan.angle_increment,
            "frame": scan.header.frame_id,
        }
    if image := user.last.get("/camera/image_raw"):
        column = [list(image.data[row * image.step + 3 * (image.width // 2) :][:3]) for row in range(image.height)]
        result["camera"] = {
            "column": column,
            "focal": user.last["/camera/camera_info"].k[0],
            "frame": image.header.frame_id,
        }
    result["runs"] = [run(3, twist) for twist in twists]
    if imu := user.last.get("/imu"):
        result["imu"] = [imu.linear_acceleration.z, imu.angular_velocity.z]
    if trajectory:
        publisher = user.create_publisher(JointTrajectory, "/joint_trajectory_controller/joint_trajectory", 1)
        point = JointTrajectoryPoint(positions=list(trajectory.values()), time_from_start=Duration(seconds=1).to_msg())
        user.listen(5, until=publisher.get_subscription_count)
        publisher.publish(JointTrajectory(joint_names=list(trajectory), points=[point]))
    for controller, lists in (forwarded or {}).items():
        publisher = user.create_publisher(Float64MultiArray, f"/{controller}/commands", 5)
        user.listen(5, until=publisher.get_subscription_count)
        for commands in lists:
            publisher.publish(Float64MultiArray(data=commands))
            user.listen(0.2)
    result["after"] = run(2)
    state, clock = user.last["/joint_states"], user.last["/clock"].clock
    result |= {"joints": dict(zip(state.name, state.position, strict=True)), "clock": clock.sec + clock.nanosec / 1e9}
    result["speeds"] = dict(zip(state.name, state.velocity, strict=True))
    return {**result, **(user.odometry() if twists else {})}


def plain(message):
    kind = type(message).__name__
    heard = {"frame": message.header.frame_id}
    if kind == "LaserScan":
        heard |= {"ranges": list(message.ranges), "first": message.angle_min, "step": message.angle_increment}
    elif kind == "PointCloud2":
        points = np.frombuffer(message.data, "<f4").reshape(message.height, message.width, 3)
        heard |= {"rows": message.height, "column": points[:, message.width // 2].tolist()}
    elif kind == "Image":
        heard["size"] = [message.width, message.height]
        if message.encoding == "32FC1":
            heard["column"] = np.frombuffer(message.data, "<f4")[message.width // 2 :: message.width].tolist()
    elif kind == "CameraInfo":
        heard["focal"] = message.k[0]
    elif kind == "Imu":
        heard["up"] = message.linear_acceleration.z
    elif kind == "NavSatFix":
        heard["place"] = [message.latitude, message.longitude, message.altitude]
    elif kind == "WrenchStamped":
        heard |= {key: [getattr(getattr(message.wrench, key), axis) for axis in "xyz"] for key in ("force", "torque")}
    return heard


def sensors(package):
    """What the bridge's sensors say once the robot has settled."""
    sys.path.insert(0, str(package / "runtime"))
    from linkwright_runtime.ros_bridge import Bridge

    user, node, last = User(), Bridge(), {}
    for subscription in list(user.subscriptions):
        user.destroy_subscription(subscription)
    while node.data.time < 1:
        node.tick()
    others = ("/clock", "/odom", "/tf", "/joint_states", "/rosout", "/parameter_events")
    types = {each.topic_name: each.msg_type for each in node.publishers if each.topic_name not in others}
    for topic, kind in types.items():
        user.create_subscription(kind, topic, lambda message, topic=topic: last.update({topic: message}), 1)
    while last.keys() != types.keys() and node.data.time < 5:
        node.tick()
        user.listen(0.05)
    return {topic: plain(message) for topic, message in last.items()}


def script(package, name, twist, speeds):
    """An entry script as a process of its own; `speeds` are what the wheels report."""
    user = User()
    states = user.create_publisher(JointState, "/joint_states", 1)
    commands = [topic for topic in TOPICS if topic.endswith(("commands", "speeds"))]

    def drive():
        user.command(twist)
        if speeds:
            states.publish(JointState(name=list(speeds), velocity=list(speeds.values())))

    def heard():
        return {topic: list(user.last[topic].data) for topic in commands if topic in user.last}

    with subprocess.Popen([sys.executable, package / "runtime" / name], cwd="/") as node:
        user.listen(60, drive, until=lambda: "/odom" in user.last and "/tf" in user.last)
        user.listen(2, drive)
        result = {"driving": heard(), **user.odometry()}
        user.listen(1.5)
        result["timed out"] = heard()
        user.listen(1, drive)
        node.send_signal(signal.SIGINT)
        user.listen(20, until=lambda: node.poll() is not None)  # as a controller does, it goes on listening
        result["status"] = node.wait(1)
        user.listen(0.5)
    return {**result, "ended": heard()}


def parameters(package, files):
    """What rcl's own parser makes of each node's block."""
    found = {}
    for file, names in files.items():
        for name in names:
            namespace, _, short = f"/{name}".rpartition("/")
            arguments = ["--ros-args", "--params-file", str(package / file)]
            node = Node(
                short, namespace=namespace, cli_args=arguments, automatically_declare_parameters_from_overrides=True
            )
            found[f"{file}:{name}"] = {key: each.value for key, each in node.get_parameters_by_prefix("").items()}
            node.destroy_node()
    return found


rclpy.init()
job = {"bridge": bridge, "sensors": sensors, "script": script, "parameters": parameters}[sys.argv[1]]
print(json.dumps(job(Path(sys.argv[2]), **json.loads(sys.argv[3])), default=list), flush=True)
