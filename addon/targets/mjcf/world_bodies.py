"""Obstacles and props in the scene file."""

from ...files.markup import Element, add
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...geometry.pose import Array
from ...model.options import Options
from ...model.robot import Shape, Surface
from ...model.world_body import WorldBody
from .geoms import primitive_attributes
from .looks import Looks
from .sections import add_inertial, placed

ALL_CONTACT_BITS = 2**31 - 1  # so that it meets every shape that meets anything, whatever an imported robot's masks
VISUAL = {"group": 1, "contype": 0, "conaffinity": 0}  # a lidar sees this group, and not the robot's
SOLID = {"group": 3, "contype": ALL_CONTACT_BITS, "conaffinity": ALL_CONTACT_BITS}
STATED_FRICTION_PRIORITY = 2  # above a tyre's, and below a caster's
_VERTEX_DECIMALS = 7


class WorldBodyWriter:
    def __init__(self, scene: Element, output: Output, meshes: MeshWriter, options: Options) -> None:
        self._worldbody = scene.find("worldbody")
        self._asset = scene.find("asset")
        self._meshes = meshes
        self._mesh_prefix = options.mesh_prefix or ""
        self._looks = Looks(self._asset, output, meshes, options, name_prefix="scene:look:")
        self._mesh_assets: set[str] = set()

    def add(self, bodies: tuple[WorldBody, ...], robot_start: Array) -> None:
        if any(body.is_prop for body in bodies):
            # The robot's keyframes do not hold the props. MuJoCo 3.3 fills those in only after a replicate.
            add(self._worldbody, "replicate", count=1)
        for body in bodies:
            self._add_body(body, robot_start @ body.pose)

    def _add_body(self, body: WorldBody, frame: Array) -> None:
        element = add(self._worldbody, "body", name=body.name, **placed(frame))
        if body.inertia:
            add(element, "freejoint", name=f"{body.name}:free")
            add_inertial(element, body.inertia)
        for shape in body.visuals:
            self._add_visual(element, shape)
        for shape in body.collisions:
            add(element, "geom", **self._solid_form(shape), **placed(shape.origin), **SOLID, **_friction(body))

    def _add_visual(self, body: Element, shape: Shape) -> None:
        for piece in self._looks.pieces(shape):
            if isinstance(piece.form, Surface):
                file = self._mesh_prefix + self._meshes.file(piece.form, piece.mesh_format)
                form = self._mesh(piece.form, file=file)
            else:
                form = primitive_attributes(piece.form)
            material = self._looks.material_name(piece.material)
            add(body, "geom", **form, material=material, **placed(shape.origin), **VISUAL)

    def _solid_form(self, shape: Shape) -> dict[str, object]:
        form = shape.geometry
        if isinstance(form, Surface):
            # A piece has few corners and there may be thousands, so it gets no file. MuJoCo finds its faces.
            return self._mesh(form, vertex=form.mesh.vertices.round(_VERTEX_DECIMALS).ravel().tolist())
        return primitive_attributes(form)

    def _mesh(self, surface: Surface, **content: object) -> dict[str, object]:
        """The attributes of a geom of that surface. Its asset is added if it is new."""
        name = f"scene:{surface.name}"
        if name not in self._mesh_assets:
            self._mesh_assets.add(name)
            add(self._asset, "mesh", name=name, **content, inertia="shell")
        return {"type": "mesh", "mesh": name}


def _friction(body: WorldBody) -> dict[str, object]:
    if body.friction is None:
        return {}
    if body.friction == 0:
        return {"priority": STATED_FRICTION_PRIORITY, "condim": 1}
    return {"priority": STATED_FRICTION_PRIORITY, "friction": body.friction}
