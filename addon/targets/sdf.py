"""The `sdf` target."""

from ..files.markup import Element, add, add_each, document, encode_xml, rpy, tidy, xyz
from ..files.meshes.writing import MeshWriter
from ..files.output import Output
from ..geometry import pose
from ..geometry.pose import Array
from ..geometry.primitives import Box, Sphere, kind_of
from ..model.names import NamePool
from ..model.options import Options
from ..model.robot import WORLD, WORLD_JOINT, Link, LinkJoint, Robot, Shape, Surface
from . import gazebo
from .balls import BallJoint, with_ball_joints
from .gazebo_systems import add_drive_systems, add_joint_servos
from .imported import omit_carried, with_possible_inertias
from .omissions import omit_belts, omit_unstated_wheel_limits, omit_walking

UNLIMITED = 1e16  # SDFormat's word for no limit


def render(robot: Robot, stem: str, options: Options) -> Output:
    output = Output()
    robot = with_possible_inertias(with_ball_joints(robot), output)
    root = _SdfWriter(robot, output, MeshWriter(output, stem), options).describe()
    _rename_clashing_links(root, robot, output)
    omit_carried(robot, output)
    output.add(f"{stem}.sdf", encode_xml(root))
    return output


def _rename_clashing_links(root: Element, robot: Robot, output: Output) -> None:
    """An imported link may be named world, or as a joint is, and SDF allows neither."""
    joints = {WORLD, *(joint.name for joint in robot.joints)}
    pool = NamePool([*joints, *robot.link])
    names = {link: pool.take(f"{link}_link") for link in robot.link if link in joints}
    anchor = None if robot.floating else root.find("model/joint/parent")
    for element in root.iter("link", "pose", "parent", "child", "wheel") if names else ():
        for key in {"name", "relative_to", "link_name"}.intersection(element.attrib):
            element.set(key, names.get(element.get(key), element.get(key)))
        if element is not anchor:
            element.text = names.get(element.text, element.text)
    for old, new in names.items():
        output.omit(old, "its name", f"In SDF a link is not named world, or as a joint is, so this one is '{new}'.")


class _SdfWriter:
    def __init__(self, robot: Robot, output: Output, meshes: MeshWriter, options: Options) -> None:
        self.robot, self.output, self.meshes, self.options = robot, output, meshes, options

    def describe(self) -> Element:
        robot, output = self.robot, self.output
        root = document("sdf", gazebo.NAMESPACES, version="1.11")
        model = add(root, "model", name=robot.name)
        if robot.centre is not None:
            _pose(model, pose.translation(-pose.Z * robot.centre[2]))
        self._link(model, robot.links[0])
        if not robot.floating:
            name = NamePool([*robot.link, *(joint.name for joint in robot.joints)]).take(WORLD_JOINT)
            add_each(add(model, "joint", name=name, type="fixed"), parent=WORLD, child=robot.links[0].name)
        for joint in robot.joints:
            self._link(model, robot.link[joint.child], joint)
            self._joint(model, joint, joint.child)
        for loop in robot.loops:
            *steps, last = loop.chain
            for step in steps:
                self._link(model, Link(step.child), step)
                self._joint(model, step, step.child)
            _pose(self._joint(model, last, loop.link), loop.frame)
            output.omit(
                loop.name, "the loop, in Gazebo", "It is written, but Gazebo's default engine holds trees only."
            )
        if any(joint.value for joint in robot.moving_joints):
            output.omit(
                robot.name, "current joint values", "SDF stores none, so the joints start at zero and move there."
            )
        for sensor in robot.sensors:
            gazebo.add_sensor(model.find(f"link[@name='{sensor.frame}']"), sensor)
        if robot.drive:
            gazebo.add_slip(model, robot, robot.drive)
            add_drive_systems(model, robot, robot.drive, output)
        add_joint_servos(model, robot)
        omit_unstated_wheel_limits(robot, output)
        omit_belts(robot, output)
        omit_walking(robot, output)
        return root

    def _link(self, model: Element, link: Link, joint: LinkJoint | None = None) -> None:
        element = add(model, "link", name=link.name)
        if joint:
            _pose(element, joint.origin, joint.parent)
        inertial = add(element, "inertial")
        _pose(inertial, pose.translation(link.inertia.centre))
        add(inertial, "mass", link.inertia.mass)
        add_each(add(inertial, "inertia"), **link.inertia.named_six)
        for number, shape in enumerate(link.visuals, 1):
            visual = self._shape(add(element, "visual", name=f"visual_{number}"), shape, self.options.mesh_format)
            if self.options.mesh_format == "stl" or not isinstance(shape.geometry, Surface):
                add_each(add(visual, "material"), ambient=shape.material.color, diffuse=shape.material.color)
        for number, shape in enumerate(link.collisions, 1):
            collision = self._shape(add(element, "collision", name=f"collision_{number}"), shape, "stl")
            if shape.contact == "caster":
                add_each(add(add(add(collision, "surface"), "friction"), "ode"), mu=0, mu2=0)
            elif shape.contact == "wheel":
                gazebo.add_grip(collision, self.robot, link.name, self.robot.links[0].name)

    def _shape(self, element: Element, shape: Shape, mesh_format: str) -> Element:
        _pose(element, shape.origin)
        geometry, form = add(element, "geometry"), shape.geometry
        if isinstance(form, Surface):
            add(add(geometry, "mesh"), "uri", (self.options.mesh_prefix or "") + self.meshes.file(form, mesh_format))
        elif isinstance(form, Box):
            add(add(geometry, "box"), "size", (form.x, form.y, form.z))
        else:
            length = None if isinstance(form, Sphere) else form.length
            add_each(add(geometry, kind_of(form)), radius=form.radius, length=length)
        return element

    def _joint(self, model: Element, joint: LinkJoint, child: str) -> Element:
        motion, is_ball = joint.motion, isinstance(joint, BallJoint)
        kind = "fixed" if not motion else "ball" if is_ball else "prismatic" if motion.slides else "revolute"
        element = add_each(add(model, "joint", name=joint.name, type=kind), parent=joint.parent, child=child)
        if joint.armature:
            self.output.omit(joint.name, "armature", "SDF has no such figure.")
        if is_ball:
            self.output.omit(
                joint.name, "effort, velocity, damping and friction", "An SDF ball joint has no axis for them."
            )
        if motion is None or is_ball:
            return element
        axis = add_each(add(element, "axis"), xyz=tidy(motion.axis))
        lower, upper = joint.limits or (-UNLIMITED, UNLIMITED)
        add_each(add(axis, "limit"), lower=lower, upper=upper, effort=joint.effort, velocity=joint.velocity)
        if joint.damping is not None or joint.friction is not None:
            add_each(add(axis, "dynamics"), damping=joint.damping, friction=joint.friction)
        if mimic := joint.mimic:
            add_each(add(axis, "mimic", joint=mimic.leader), multiplier=mimic.ratio, offset=mimic.offset, reference=0)
            self.output.omit(
                joint.name, "the mimic, in Gazebo", "It is written, but Gazebo's default engine ignores it."
            )
        return element


def _pose(parent: Element, frame: Array, relative_to: str | None = None) -> None:
    add(parent, "pose", [*xyz(frame), *rpy(frame)], relative_to=relative_to)
