"""Sensors in Gazebo. The `sdf` target and the ROS package claim each kind in this table."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...files.markup import Element, add, add_each, rpy, xyz
from ...model.robot import WORLD, Robot, Sensor
from ...model.sensor_specs import CameraSpec, DepthCameraSpec, LidarSpec, Sweep

_FARTHEST_SEEN_M = 100
_IMAGE = ("sensor_msgs/msg/Image", "gz.msgs.Image")
_CAMERA_INFO = ("sensor_msgs/msg/CameraInfo", "gz.msgs.CameraInfo")
_POINTS = ("sensor_msgs/msg/PointCloud2", "gz.msgs.PointCloudPacked")


class Topic(NamedTuple):
    name: str  # in ROS
    ros_type: str
    gazebo_type: str
    gazebo_name: str = ""  # where Gazebo chooses the name itself
    frame: str = ""  # where the frame that Gazebo names is wrong

    @property
    def is_renamed(self) -> bool:
        return self.gazebo_name not in ("", self.name)


class GazeboSensor(NamedTuple):
    """What a sensor needs besides its own element."""

    system: str  # the world's system that runs it
    topics: list[Topic]


class Mount(NamedTuple):
    """The elements that a sensor may go into."""

    frame: Callable[[], Element]  # of the link that it measures from
    link: Callable[[], Element]  # of the link that carries it
    joint: Callable[[], Element]  # of the joint above that
    collisions: Sequence[str]  # the names of that link's collisions


def add_sensor(mount: Mount, sensor: Sensor) -> GazeboSensor:
    return SENSOR_WRITERS[sensor.kind](mount, sensor)


def add_to_urdf(urdf: Element, robot: Robot, sensor: Sensor) -> GazeboSensor:
    """In <gazebo> blocks. Gazebo merges fixed links, and names their collisions itself."""
    joint = robot.joint_above.get(sensor.link)
    if sensor.spec.feels_its_link and joint and not joint.motion:
        add_each(add(urdf, "gazebo", reference=joint.name), preserveFixedJoint=True)

    stem = f"{sensor.link}_collision"
    added_root = urdf.find(f"joint/child[@link='{sensor.link}']/../parent") if joint is None else None
    if added_root is not None and added_root.get("link") != WORLD:
        stem = f"{added_root.get('link')}_fixed_joint_lump__{stem}"
    collisions = [f"{stem}_{number}" if number else stem for number in range(len(robot.link[sensor.link].collisions))]
    mount = Mount(
        frame=lambda: add(urdf, "gazebo", reference=sensor.frame),
        link=lambda: add(urdf, "gazebo", reference=sensor.link),
        joint=lambda: add(urdf, "gazebo", reference=robot.joint_above[sensor.link].name),
        collisions=collisions,
    )
    return add_sensor(mount, sensor)


def _add_element(parent: Element, sensor: Sensor, sensor_type: str, topic: str = "") -> Element:
    return add_each(
        add(parent, "sensor", name=sensor.name, type=sensor_type),
        topic=topic or sensor.topic,
        update_rate=sensor.spec.rate_hz,
        always_on=True,
        gz_frame_id=sensor.message_frame,
    )


def _add_lidar(mount: Mount, sensor: Sensor) -> GazeboSensor:
    spec = sensor.spec
    assert isinstance(spec, LidarSpec)
    lidar = add(_add_element(mount.frame(), sensor, "gpu_lidar"), "lidar")
    scan = add(lidar, "scan")
    _add_sweep(scan, "horizontal", spec.bearings)
    if spec.elevations.rays > 1:
        _add_sweep(scan, "vertical", spec.elevations)
    add_each(add(lidar, "range"), min=min(spec.range_m), max=max(spec.range_m))

    topics = [Topic(sensor.topic, "sensor_msgs/msg/LaserScan", "gz.msgs.LaserScan")]
    if "points_topic" in sensor.side_topics:
        topics.append(Topic(sensor.side_topics["points_topic"], *_POINTS, f"{sensor.topic}/points"))
    return GazeboSensor("Sensors", topics)


def _add_sweep(scan: Element, tag: str, sweep: Sweep) -> None:
    add_each(add(scan, tag), samples=sweep.rays, min_angle=sweep.first, max_angle=sweep.last)


def _add_imu(mount: Mount, sensor: Sensor) -> GazeboSensor:
    _add_element(mount.frame(), sensor, "imu")
    return GazeboSensor("Imu", [Topic(sensor.topic, "sensor_msgs/msg/Imu", "gz.msgs.IMU")])


def _add_lens(element: Element, sensor: Sensor, near: float, far: float) -> Element:
    spec = sensor.spec
    assert isinstance(spec, CameraSpec)
    width, height = spec.pixels
    camera = add_each(add(element, "camera"), horizontal_fov=spec.fov_rad, optical_frame_id=sensor.message_frame)
    add_each(add(camera, "image"), width=width, height=height, format="R8G8B8")
    add_each(add(camera, "clip"), near=near, far=far)
    return camera


def _add_camera(mount: Mount, sensor: Sensor) -> GazeboSensor:
    camera = _add_lens(_add_element(mount.frame(), sensor, "camera"), sensor, 0.02, _FARTHEST_SEEN_M)
    info_topic = sensor.side_topics["info_topic"]
    if info_topic != sensor.spec.side_topics(sensor.topic)["info_topic"]:  # Gazebo too puts it beside the image
        add(camera, "camera_info_topic", info_topic)
    return GazeboSensor("Sensors", [Topic(sensor.topic, *_IMAGE), Topic(info_topic, *_CAMERA_INFO)])


def _add_depth_camera(mount: Mount, sensor: Sensor) -> GazeboSensor:
    spec = sensor.spec
    assert isinstance(spec, DepthCameraSpec)
    near, far = sorted(spec.range_m)
    stem = sensor.topic.removesuffix("/depth_image") or sensor.topic  # Gazebo puts four topics under it
    element = _add_element(mount.frame(), sensor, "rgbd_camera", stem)
    camera = _add_lens(element, sensor, near, max(far, _FARTHEST_SEEN_M))
    add_each(add(add(camera, "depth_camera"), "clip"), near=near, far=far)

    sides = sensor.side_topics
    # Its points have x forward, although Gazebo gives them the images' frame.
    points_frame = sensor.frame if sensor.frame != sensor.message_frame else ""
    topics = [
        Topic(sensor.topic, *_IMAGE, f"{stem}/depth_image"),
        Topic(sides["color_topic"], *_IMAGE, f"{stem}/image"),
        Topic(sides["points_topic"], *_POINTS, f"{stem}/points", points_frame),
    ]
    for key in ("info_topic", "depth_info_topic"):
        if key in sides:
            topics.append(Topic(sides[key], *_CAMERA_INFO, f"{stem}/camera_info"))
    return GazeboSensor("Sensors", topics)


def _add_gps(mount: Mount, sensor: Sensor) -> GazeboSensor:
    _add_element(mount.frame(), sensor, "navsat")
    return GazeboSensor("NavSat", [Topic(sensor.topic, "sensor_msgs/msg/NavSatFix", "gz.msgs.NavSat")])


def _add_force_torque(mount: Mount, sensor: Sensor) -> GazeboSensor:
    element = _add_element(mount.joint(), sensor, "force_torque")
    add(element, "pose", [*xyz(sensor.origin), *rpy(sensor.origin)])
    add_each(add(element, "force_torque"), frame="sensor", measure_direction="child_to_parent")
    return GazeboSensor("ForceTorque", [Topic(sensor.topic, "geometry_msgs/msg/WrenchStamped", "gz.msgs.Wrench")])


def _add_contact(mount: Mount, sensor: Sensor) -> GazeboSensor:
    contact = add(_add_element(mount.link(), sensor, "contact"), "contact")
    for name in mount.collisions:
        add(contact, "collision", name)
    add(contact, "topic", sensor.topic)  # Gazebo reads this one, and not the sensor's
    return GazeboSensor("Contact", [Topic(sensor.topic, "ros_gz_interfaces/msg/Contacts", "gz.msgs.Contacts")])


SENSOR_WRITERS: dict[str, Callable[[Mount, Sensor], GazeboSensor]] = {
    "Lidar": _add_lidar,
    "Imu": _add_imu,
    "Camera": _add_camera,
    "Depth_camera": _add_depth_camera,
    "Gps": _add_gps,
    "Force_torque": _add_force_torque,
    "Contact": _add_contact,
}
