"""The `urdf` target."""

from collections.abc import Iterator

from ..files.markup import Element, add, add_each, document, encode_xml, rpy, tidy, xyz
from ..files.meshes.writing import MaterialNames, MeshWriter
from ..files.output import Output
from ..geometry import pose
from ..geometry.pose import Array
from ..geometry.primitives import Box, Capsule, Cylinder, Sphere
from ..model.findings import Finding, listed
from ..model.options import Options
from ..model.robot import TOKEN_INERTIA, WORLD, WORLD_JOINT, Link, LinkJoint, Robot, Shape, Surface
from .extras import merge_xml
from .imported import add_carried
from .omissions import omit_belts, omit_rollers, omit_unstated_wheel_limits, omit_walking

UNLIMITED_SLIDE_M = 1000.0


def render(robot: Robot, stem: str, options: Options) -> Output:
    output = Output()
    root = UrdfWriter(robot, output, MeshWriter(output, stem), options.mesh_prefix or "", options).describe()
    omit_rollers(robot, output)
    add_carried(root, robot, output)
    add_srdf(robot, output, f"{stem}.srdf")
    output.add(f"{stem}.urdf", encode_xml(merge_xml(root, robot.extras.get("urdf"), output)))
    return output


def add_srdf(robot: Robot, output: Output, path: str) -> None:
    """For MoveIt: the pairs of links whose contact is no collision."""
    if robot.no_contact and any(joint.is_posed for joint in robot.joints):
        root = document("robot", name=robot.name)
        for (first, second), reason in robot.no_contact.items():
            add(root, "disable_collisions", link1=first, link2=second, reason=reason)
        output.add(path, encode_xml(root))


class UrdfWriter:
    def __init__(self, robot: Robot, output: Output, meshes: MeshWriter, prefix: str, options: Options) -> None:
        self.robot, self.output, self.meshes, self.prefix = robot, output, meshes, prefix
        self.mesh_format = options.mesh_format
        self.materials = MaterialNames()
        self.written = {joint.name for joint in robot.joints}

    def describe(self, namespaces: dict[str, str] | None = None) -> Element:
        robot = self.robot
        root = document("robot", namespaces, name=robot.name)
        self._link(root, robot.links[0])
        for joint in robot.joints:
            self._joint(root, joint)
            self._link(root, robot.link[joint.child])
        self._simulator_hints(root)
        self._report()
        return root

    def _link(self, root: Element, link: Link) -> None:
        element = add(root, "link", name=link.name)
        if link.name != WORLD or link.inertia is not TOKEN_INERTIA:
            inertial = add(element, "inertial")
            _origin(inertial, pose.translation(link.inertia.centre))
            add(inertial, "mass", value=link.inertia.mass)
            add(inertial, "inertia", **link.inertia.named_six)
        for shape in (piece for whole in link.visuals for piece in _without_capsules(whole)):
            visual = self._shape(element, "visual", shape, self.mesh_format)
            # A material here would paint over those of the other mesh formats.
            if self.mesh_format == "stl" or not isinstance(shape.geometry, Surface):
                add(add(visual, "material", name=self.materials(shape.material)), "color", rgba=shape.material.color)
        for shape in link.collisions:
            for piece in _without_capsules(shape):
                self._shape(element, "collision", piece, "stl")

    def _shape(self, link: Element, tag: str, shape: Shape, mesh_format: str) -> Element:
        element = add(link, tag)
        _origin(element, shape.origin)
        geometry, form = add(element, "geometry"), shape.geometry
        if isinstance(form, Surface):
            add(geometry, "mesh", filename=self.prefix + self.meshes.file(form, mesh_format))
        elif isinstance(form, Box):
            add(geometry, "box", size=(form.x, form.y, form.z))
        elif isinstance(form, Sphere):
            add(geometry, "sphere", radius=form.radius)
        else:
            add(geometry, "cylinder", radius=form.radius, length=form.length)
        return element

    def _joint(self, root: Element, joint: LinkJoint) -> None:
        motion = joint.motion
        kind = "fixed" if not motion else "prismatic" if motion.slides else "revolute" if joint.limits else "continuous"
        element = add(root, "joint", name=joint.name, type=kind)
        add(element, "parent", link=joint.parent)
        add(element, "child", link=joint.child)
        _origin(element, joint.origin)
        if motion is None:
            return
        add(element, "axis", xyz=tidy(motion.axis))
        lower, upper = joint.limits or ((-UNLIMITED_SLIDE_M, UNLIMITED_SLIDE_M) if motion.slides else (None, None))
        if joint.effort and joint.velocity:
            add(element, "limit", lower=lower, upper=upper, effort=joint.effort, velocity=joint.velocity)
        elif joint.role == "free" and (lower is not None or joint.effort or joint.velocity):
            add(element, "limit", lower=lower, upper=upper, effort=joint.effort or 0, velocity=joint.velocity or 0)
            self.output.omit(
                joint.name, "an effort or a velocity limit", "Its URDF stated none, and 0 is written again."
            )
        if joint.damping is not None or joint.friction is not None:
            add(element, "dynamics", damping=joint.damping or 0, friction=joint.friction or 0)
        if joint.mimic and joint.mimic.leader in self.written:
            add(element, "mimic", joint=joint.mimic.leader, multiplier=joint.mimic.ratio, offset=joint.mimic.offset)
        elif joint.mimic:
            self.output.omit(joint.name, "mimic", f"Its leader, '{joint.mimic.leader}', closes a loop and is left out.")
        if joint.armature:
            self.output.omit(joint.name, "armature", "URDF has no such figure.")

    def _simulator_hints(self, root: Element) -> None:
        # Otherwise MuJoCo merges the fixed links and drops the visuals.
        add(add(root, "mujoco"), "compiler", fusestatic=False, discardvisual=False)
        if not self.robot.floating and self.robot.links[0].name != WORLD:
            anchor = add(add(root, "gazebo"), "joint", name=WORLD_JOINT, type="fixed")
            add_each(anchor, parent="world", child=self.robot.links[0].name)
        for link in self.robot.links:
            if link.collisions and all(shape.contact == "caster" for shape in link.collisions):
                add_each(add(root, "gazebo", reference=link.name), mu1=0, mu2=0)

    def _report(self) -> None:
        robot, output = self.robot, self.output
        for loop in robot.loops:
            message = f"'{loop.name}' closes a loop, which URDF cannot hold, so it is left out. MJCF and SDF keep it."
            output.findings.append(Finding("joint.closes_loop", "warning", loop.name, message))
        if free := [j.name for j in robot.joints if j.motion and j.motion.slides and not j.limits]:
            message = (
                f"URDF needs limits on a sliding joint, so {listed(free)} got ±{UNLIMITED_SLIDE_M:g} m. State them."
            )
            output.findings.append(Finding("joint.slide_limits", "warning", free[0], message))
        omit_unstated_wheel_limits(robot, output)
        omit_belts(robot, output)
        omit_walking(robot, output)


def _origin(parent: Element, frame: Array) -> None:
    if pose.is_identity(frame):
        add(parent, "origin", xyz="0 0 0", rpy="0 0 0")
    else:
        add(parent, "origin", xyz=xyz(frame), rpy=rpy(frame))


def _without_capsules(shape: Shape) -> Iterator[Shape]:
    """URDF has no capsule; a cylinder and two spheres fill the same space."""
    form = shape.geometry
    if not isinstance(form, Capsule):
        yield shape
        return
    yield Shape(Cylinder(form.radius, form.length), shape.origin, shape.material)
    for end in (-0.5, 0.5):
        yield Shape(Sphere(form.radius), shape.origin @ pose.translation(pose.Z * end * form.length), shape.material)
