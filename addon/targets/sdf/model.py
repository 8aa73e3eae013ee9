"""A robot as an SDF model."""

from ...files.markup import Element, add, add_each, document, tidy
from ...files.meshes.writing import MeshWriter
from ...files.output import FileNames, Output
from ...geometry import pose
from ...geometry.pose import Array
from ...model.contact import Contact
from ...model.names import NamePool
from ...model.options import Options
from ...model.robot import WORLD, WORLD_JOINT, BallJoint, Link, LinkJoint, Loop, Robot, Sensor
from ..common import gazebo
from ..common.gazebo_sensors import SENSOR_WRITERS, Mount, add_sensor
from ..common.sdf_links import LinkFiller, add_inertial, add_pose
from .drive_systems import add_drive_systems
from .joint_systems import add_joint_systems


class SdfWriter:
    def __init__(self, robot: Robot, output: Output, names: FileNames, options: Options) -> None:
        self._robot = robot
        self._output = output
        self._names = names
        self.filler = LinkFiller(MeshWriter(output, names.asset_stem), options.mesh_prefix or "", options)
        self.sensor_systems: set[str] = set()  # that a world needs for the robot's sensors
        self._link_elements: dict[str, Element] = {}

    def describe(self) -> Element:
        robot = self._robot
        sdf = document("sdf", gazebo.NAMESPACES, version=gazebo.SDF_VERSION)
        model = add(sdf, "model", name=robot.name)
        if robot.base:
            # It is spawned with its drive centre on the floor.
            add_pose(model, pose.translation(-pose.Z * robot.base.centre[2]))

        self._add_link(model, robot.root)
        if not robot.floating:
            name = NamePool([*robot.link, *(joint.name for joint in robot.joints)]).take(WORLD_JOINT)
            add_each(add(model, "joint", name=name, type="fixed"), parent=WORLD, child=robot.root.name)
        for joint in robot.ordered_joints:
            self._add_link(model, robot.link[joint.child], joint)
            self._add_joint(model, joint, joint.child)
        for loop in robot.loops:
            self._add_loop(model, loop)

        for sensor in robot.sensors:
            if sensor.kind in SENSOR_WRITERS:
                self._add_sensor(model, sensor)
        if robot.wheeled_base:
            gazebo.add_wheel_slip(model, robot.wheeled_base)
            add_drive_systems(model, robot, robot.wheeled_base, self._names, self._output)
        add_joint_systems(model, robot, self._output)
        return sdf

    def _add_sensor(self, model: Element, sensor: Sensor) -> None:
        link = self._link_elements[sensor.link]
        mount = Mount(
            frame=lambda: self._link_elements[sensor.frame],
            link=lambda: link,
            joint=lambda: model.find(f"joint[@name='{self._robot.joint_above[sensor.link].name}']"),
            collisions=link.xpath("collision/@name"),
        )
        needs = add_sensor(mount, sensor)
        self.sensor_systems.add(needs.system)
        for topic in needs.topics:
            if topic.is_renamed:
                reason = f"Gazebo names it {topic.gazebo_name}. The ROS package's bridge renames it."
                self._output.omit(sensor.name, f"the topic {topic.name}", reason)
            if topic.frame:
                reason = f"They are in '{topic.frame}', but Gazebo names the optical frame. The ROS package mends that."
                self._output.omit(sensor.name, "the frame of its points", reason)

    def _add_loop(self, model: Element, loop: Loop) -> None:
        """The chain's last step joins the tree's link directly."""
        *inner_steps, last_step = loop.chain
        for step in inner_steps:
            self._add_link(model, Link(step.child), step)
            self._add_joint(model, step, step.child)
        add_pose(self._add_joint(model, last_step, loop.link), loop.frame)
        reason = "It is written, but Gazebo's default engine holds trees only."
        self._output.omit(loop.name, "the loop, in Gazebo", reason)

    def _add_link(self, model: Element, link: Link, joint: LinkJoint | None = None) -> None:
        element = add(model, "link", name=link.name)
        self._link_elements[link.name] = element
        if joint:
            add_pose(element, joint.origin, joint.parent)

        add_inertial(element, link.simulated_inertia)
        self.filler.add_visuals(element, link.visuals)
        for shape, collision in zip(link.collisions, self.filler.add_collisions(element, link.collisions), strict=True):
            self._add_contact(collision, shape.contact, link)

    def _add_contact(self, collision: Element, contact: Contact, link: Link) -> None:
        base = self._robot.wheeled_base
        if base and contact.kind == "wheel":
            gazebo.add_grip(collision, base.wheel_of_link[link.name], contact, base, self._robot.root.name)
        elif contact.friction not in (None, gazebo.DEFAULT_FRICTION):
            gazebo.add_friction(collision, mu=contact.friction, mu2=contact.friction)

    def _add_joint(self, model: Element, joint: LinkJoint, child: str) -> Element:
        element = add(model, "joint", name=joint.name, type=_joint_type(joint))
        add_each(element, parent=joint.parent, child=child)
        if isinstance(joint, BallJoint):
            reason = "An SDF ball joint has no axis for them."
            self._output.omit(joint.name, "effort, velocity, damping and friction", reason)
            if joint.properties.spring:
                self._output.omit(joint.name, "spring", "An SDF ball joint has no axis for it.")
        elif joint.motion:
            self._add_axis(element, joint, joint.motion.axis)
        return element

    def _add_axis(self, element: Element, joint: LinkJoint, direction: Array) -> None:
        properties = joint.properties
        axis = add_each(add(element, "axis"), xyz=tidy(direction))
        lower, upper = joint.limits or (-gazebo.UNLIMITED, gazebo.UNLIMITED)
        add_each(add(axis, "limit"), lower=lower, upper=upper, effort=properties.effort, velocity=properties.velocity)
        dynamics = {"damping": properties.damping, "friction": properties.friction}
        if properties.spring:
            dynamics |= {"spring_reference": properties.spring_rest, "spring_stiffness": properties.spring}
        if any(value is not None for value in dynamics.values()):
            add_each(add(axis, "dynamics"), **dynamics)
        if joint.mimic:
            mimic = add(axis, "mimic", joint=joint.mimic.leader)
            add_each(mimic, multiplier=joint.mimic.ratio, offset=joint.mimic.offset, reference=0)
            reason = "It is written, but Gazebo's default engine ignores it."
            self._output.omit(joint.name, "the mimic, in Gazebo", reason)


def _joint_type(joint: LinkJoint) -> str:
    if joint.motion is None:
        return "fixed"
    if isinstance(joint, BallJoint):
        return "ball"
    return "prismatic" if joint.motion.slides else "revolute"
