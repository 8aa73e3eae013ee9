"""A robot's links and joints as URDF."""

from dataclasses import replace

from ...files.markup import Element, add, add_copy, add_each, document, rpy, tidy, xyz
from ...files.meshes.writing import MaterialNames, MeshWriter
from ...files.output import Output
from ...geometry import pose
from ...geometry.pose import Array
from ...geometry.primitives import Box, Capsule, Cylinder, Sphere
from ...model.findings import Finding, listed
from ...model.options import Options
from ...model.robot import WORLD, WORLD_JOINT, Link, LinkJoint, Robot, Shape, Surface
from ..common.mesh_uris import MeshUris

UNLIMITED_SLIDE_M = 1000.0
_NO_OFFSET = add(document("robot"), "origin", xyz=pose.ORIGIN, rpy=pose.ORIGIN)


class UrdfWriter:
    def __init__(self, robot: Robot, output: Output, meshes: MeshWriter, mesh_prefix: str, options: Options) -> None:
        self._robot = robot
        self._output = output
        self._uris = MeshUris(meshes, mesh_prefix, options)
        self._material_names = MaterialNames()
        self._tree_joints = {joint.name for joint in robot.joints}

    def describe(self, namespaces: dict[str, str] | None = None) -> Element:
        robot = self._robot
        root = document("robot", namespaces, name=robot.name)
        self._add_link(root, robot.root)
        for joint in robot.ordered_joints:
            self._add_joint(root, joint)
            self._add_link(root, robot.link[joint.child])
        self._add_simulator_hints(root)
        self._warn_of_loops()
        self._warn_of_unlimited_slides()
        return root

    def _add_link(self, root: Element, link: Link) -> None:
        element = add(root, "link", name=link.name)
        if link.own_inertia or link.name != WORLD:
            inertial = add(element, "inertial")
            add(inertial, "origin", xyz=tidy(link.inertia.centre), rpy="0 0 0")
            add(inertial, "mass", value=link.inertia.mass)
            add(inertial, "inertia", **link.inertia.named_six)

        visuals = tuple(map(self._uris.as_drawn, link.visuals))
        for shape in _without_capsules(visuals):
            visual = self._add_shape(add(element, "visual"), shape)
            if self._uris.needs_material(shape):
                self._add_material(visual, shape)
        for shape in _without_capsules(link.collisions):
            self._add_shape(add(element, "collision"), shape)

    def _add_material(self, visual: Element, shape: Shape) -> None:
        material = shape.material
        texture = shape.wrapped_texture
        if material.texture and not texture:  # a name stands for one look in a URDF
            material = replace(material, texture=None)
        element = add(visual, "material", name=self._material_names(material))
        add(element, "color", rgba=material.tint)
        if texture:
            add(element, "texture", filename=self._uris.texture(texture))

    def _add_shape(self, element: Element, shape: Shape) -> Element:
        _add_origin(element, shape.origin)
        geometry = add(element, "geometry")
        form = shape.geometry
        if isinstance(form, Surface):
            uri = self._uris.mesh(form, is_collision=element.tag == "collision")
            add(geometry, "mesh", filename=uri)
        elif isinstance(form, Box):
            add(geometry, "box", size=(form.x, form.y, form.z))
        elif isinstance(form, Sphere):
            add(geometry, "sphere", radius=form.radius)
        else:
            add(geometry, "cylinder", radius=form.radius, length=form.length)
        return element

    def _add_joint(self, root: Element, joint: LinkJoint) -> None:
        element = add(root, "joint", name=joint.name, type=_joint_type(joint))
        add(element, "parent", link=joint.parent)
        add(element, "child", link=joint.child)
        _add_origin(element, joint.origin)
        if joint.motion is None:
            return
        add(element, "axis", xyz=tidy(joint.motion.axis))
        self._add_limit(element, joint)
        _add_dynamics(element, joint)
        self._add_mimic(element, joint)

    def _add_limit(self, element: Element, joint: LinkJoint) -> None:
        """A <limit> needs both an effort and a velocity."""
        effort = joint.properties.effort
        velocity = joint.properties.velocity
        limits = joint.limits
        if _is_unlimited_slide(joint):
            limits = (-UNLIMITED_SLIDE_M, UNLIMITED_SLIDE_M)
        lower, upper = limits or (None, None)

        if effort and velocity:
            add(element, "limit", lower=lower, upper=upper, effort=effort, velocity=velocity)
        elif joint.role == "free" and (limits or effort or velocity):
            add(element, "limit", lower=lower, upper=upper, effort=effort or 0, velocity=velocity or 0)
            reason = "Its URDF stated none, and 0 is written again."
            self._output.omit(joint.name, "an effort or a velocity limit", reason)

    def _add_mimic(self, element: Element, joint: LinkJoint) -> None:
        mimic = joint.mimic
        if mimic is None:
            return
        if mimic.leader in self._tree_joints:
            add(element, "mimic", joint=mimic.leader, multiplier=mimic.ratio, offset=mimic.offset)
        else:
            self._output.omit(joint.name, "mimic", f"Its leader, '{mimic.leader}', closes a loop and is left out.")

    def _add_simulator_hints(self, root: Element) -> None:
        robot = self._robot
        # Otherwise MuJoCo merges the fixed links and drops the visuals.
        add(add(root, "mujoco"), "compiler", fusestatic=False, discardvisual=False)
        if not robot.floating and robot.root.name != WORLD:
            anchor = add(add(root, "gazebo"), "joint", name=WORLD_JOINT, type="fixed")
            add_each(anchor, parent=WORLD, child=robot.root.name)
        for link in robot.links:
            # Gazebo gives this friction to all of a link's shapes.
            if link.collisions and all(shape.contact.kind == "caster" for shape in link.collisions):
                contact = link.collisions[0].contact
                add_each(add(root, "gazebo", reference=link.name), mu1=contact.friction, mu2=contact.cross_friction)

    def _warn_of_loops(self) -> None:
        for loop in self._robot.loops:
            message = f"'{loop.name}' closes a loop, which URDF cannot hold, so it is left out. MJCF and SDF keep it."
            self._output.findings.append(Finding("joint.closes_loop", "warning", loop.name, message))

    def _warn_of_unlimited_slides(self) -> None:
        names = [joint.name for joint in self._robot.joints if _is_unlimited_slide(joint)]
        if names:
            message = (
                f"URDF needs limits on a sliding joint, so {listed(names)} got ±{UNLIMITED_SLIDE_M:g} m. State them."
            )
            self._output.findings.append(Finding("joint.slide_limits", "warning", names[0], message))


def _joint_type(joint: LinkJoint) -> str:
    if joint.motion is None:
        return "fixed"
    if joint.motion.slides:
        return "prismatic"
    return "revolute" if joint.limits else "continuous"


def _is_unlimited_slide(joint: LinkJoint) -> bool:
    return joint.motion is not None and joint.motion.slides and joint.limits is None


def _add_dynamics(element: Element, joint: LinkJoint) -> None:
    damping = joint.properties.damping
    friction = joint.properties.friction
    if damping is not None or friction is not None:
        add(element, "dynamics", damping=damping or 0, friction=friction or 0)


def _add_origin(parent: Element, frame: Array) -> None:
    if pose.is_identity(frame):  # the usual case, which need not be worked out
        add_copy(parent, _NO_OFFSET)
    else:
        add(parent, "origin", xyz=xyz(frame), rpy=rpy(frame))


def _without_capsules(shapes: tuple[Shape, ...]) -> list[Shape]:
    """URDF has no capsule. A cylinder and two spheres fill the same space."""
    pieces = []
    for shape in shapes:
        form = shape.geometry
        if not isinstance(form, Capsule):
            pieces.append(shape)
            continue
        pieces.append(Shape(Cylinder(form.radius, form.length), shape.origin, shape.material))
        for end in (-0.5, 0.5):
            centre = shape.origin @ pose.translation(pose.Z * end * form.length)
            pieces.append(Shape(Sphere(form.radius), centre, shape.material))
    return pieces
