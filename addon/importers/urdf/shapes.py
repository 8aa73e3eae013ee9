"""A URDF link's visuals and collisions as bodies."""

from dataclasses import astuple, replace

from ...files.meshes.loading import MeshLoader
from ...geometry import pose
from ...geometry.mesh import Material
from ...geometry.pose import Array
from ...geometry.primitives import PRIMITIVES
from ...model.errors import MeshError
from ...model.fields import COLOR, NUMBER, VECTOR, Several
from ...model.part import Body
from ..imported_tree import ImportedTree
from .elements import Tag
from .packages import Packages

_SIZES = {"sphere": ("radius",), "cylinder": ("radius", "length"), "capsule": ("radius", "length")}


def origin_of(tag: Tag) -> Array:
    if (origin := tag.first("origin")) is None:
        return pose.IDENTITY
    frame = pose.from_xyz_rpy(origin.value("xyz", VECTOR, pose.ORIGIN), origin.value("rpy", VECTOR, pose.ORIGIN))
    if quaternion := origin.value("quat_xyzw", Several(NUMBER, (4,))):
        if not any(quaternion):
            raise origin.fail("'quat_xyzw' is zero. Write 0 0 0 1 for no turn.")
        return frame @ pose.from_quaternion((quaternion[3], *quaternion[:3]))
    return frame


class UrdfShapes:
    def __init__(self, robot: Tag, tree: ImportedTree, packages: Packages, meshes: MeshLoader) -> None:
        self.tree, self.packages, self.meshes = tree, packages, meshes
        self.named: dict[str, Material] = {}
        inline = (visual.first("material") for link in robot.all("link") for visual in link.all("visual"))
        for tag in (*robot.all("material"), *filter(None, inline)):
            if material := self._own_material(tag):
                self.named.setdefault(material.name, material)

    def bodies(self, link: Tag, name: str) -> list[Body]:
        found = (self._body(tag, name) for role in ("visual", "collision") for tag in link.all(role))
        return [body for body in found if body]

    def _own_material(self, tag: Tag) -> Material | None:
        name, color, texture = tag.text("name") or "material", tag.first("color"), tag.first("texture")
        if texture and (file := texture.text("filename")):
            self.tree.omit(name, f"the texture {file}", "Only the textures that a mesh file names are imported.")
        if color is None or (rgba := color.value("rgba", Several(NUMBER, COLOR.counts))) is None:
            return None
        if not 0 <= min(rgba) <= max(rgba) <= 1:
            self.tree.warn(
                "import.value_changed", name, color.where, "A colour runs from 0 to 1, so this one is clipped."
            )
        return Material(name, tuple(min(max(channel, 0.0), 1.0) for channel in (*rgba, 1.0)[:4]))

    def _body(self, tag: Tag, link: str) -> Body | None:
        geometry, frame, material, label = tag.needed("geometry"), origin_of(tag), None, tag.text("name")
        if paint := tag.first("material"):
            material = self._own_material(paint) or self.named.get(paint.text("name") or "")
        shape = next(filter(None, map(geometry.first, ("mesh", *PRIMITIVES))), None)
        if shape is None:
            raise geometry.fail(f"This <geometry> has no shape. Give it one of: mesh, {', '.join(PRIMITIVES)}.")
        if shape.name == "mesh":
            body = self._mesh(shape, link)
        else:
            sizes = (
                shape.value("size", VECTOR, ...)
                if shape.name == "box"
                else [shape.value(key, NUMBER, ...) for key in _SIZES[shape.name]]
            )
            form = PRIMITIVES[shape.name](*sizes)
            body = Body(shape.name, form) if min(astuple(form)) > 0 else None
            if body is None:
                self.tree.warn(
                    "import.body_read",
                    link,
                    shape.where,
                    f"This {shape.name} of '{link}' has no size, so it is left out.",
                )
        if body is None:
            return None
        # As in RViz, a mesh that has looks of its own keeps them.
        if material and len(body.materials) == 1 and not body.materials[0].texture:
            body = replace(body, materials=(material,))
        return replace(body, name=label or body.name, transform=frame @ body.transform, role=tag.name)

    def _mesh(self, tag: Tag, link: str) -> Body | None:
        name, scale = tag.required("filename"), tag.value("scale", Several(NUMBER, (3, 1)), (1,))
        if not all(scale):
            raise tag.fail("A scale of zero leaves no body. Use 1 to keep a size.")
        if (path := self.packages.locate(name, tag.where)) is None:
            remedy = (
                "Name its package's folder with --package NAME=DIR" if "package:" in name else "Put it beside the file"
            )
            message = f"The mesh {name} of '{link}' is missing, so it is left out. {remedy}."
            self.tree.warn("import.body_read", link, tag.where, message)
            return None
        try:
            mesh, materials = self.meshes.load(path, tag.where)
        except MeshError as problem:
            self.tree.findings.append(problem.as_warning("import.body_read", link))
            return None
        if len(materials) > 1 or materials[0].texture:
            reason = "An STL export has neither. --mesh-format obj or glb keeps them, as a scene does."
            self.tree.omit(self.tree.path.name, "textures, and a mesh's second colours, in STL", reason)
        return Body(path.name, mesh, pose.scaling(scale), materials)
