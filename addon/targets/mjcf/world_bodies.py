"""Obstacles and props in the scene file."""

import itertools
from collections.abc import Iterator

from ...files.markup import Element, add, encode_xml
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...geometry import pose
from ...geometry.backing import backed_pieces
from ...geometry.pose import Array
from ...model.findings import error
from ...model.options import Options
from ...model.robot import Robot, Shape, Surface
from ...model.world import World
from ...model.world_body import WorldBody
from .geoms import primitive_attributes
from .grasping import FIRM, can_grasp
from .looks import Looks
from .sections import CASTER_PRIORITY, LEAST_FRICTION, add_inertial, placed, softness

ALL_CONTACT_BITS = 2**31 - 1  # so that it meets every shape that meets anything, whatever an imported robot's masks
VISUAL = {"group": 1, "contype": 0, "conaffinity": 0}  # a lidar sees this group
SOLID: dict[str, object] = {"group": 3, "contype": ALL_CONTACT_BITS, "conaffinity": ALL_CONTACT_BITS}
MAX_PIECES = 50_000  # of one scene
GROUND_DEPTH_M = 0.02  # below open terrain, so that nothing falls through it
_LEAST_PRIORITY = 2  # above a tyre's
_VERTEX_DECIMALS = 7


class WorldBodyWriter:
    def __init__(self, scene: Element, output: Output, meshes: MeshWriter, options: Options) -> None:
        self._scene = scene
        self._worldbody = scene.find("worldbody")
        self._asset = scene.find("asset")
        self._output = output
        self._meshes = meshes
        self._mesh_prefix = options.mesh_prefix or ""
        self._looks = Looks(self._asset, output, meshes, options, name_prefix="scene:look:")
        self._mesh_assets: set[str] = set()
        self._unfinished: list[tuple[Element, WorldBody, dict[str, object]]] = []  # each with its contact

    def add(self, world: World, robot: Robot) -> None:
        if any(body.is_prop for body in world.bodies):
            # The robot's keyframes do not hold the props. MuJoCo 3.3 fills those in only after a replicate.
            add(self._worldbody, "replicate", count=1)
        frictions = sorted({body.friction for body in world.bodies if body.friction is not None}, reverse=True)
        for body in world.bodies:
            self._add_body(body, world.home @ body.pose, _contact(body, frictions, robot))
        self._check_size(world.bodies)

    def encoded_scene(self) -> bytes:
        """Only now are the collision geoms added. They may be thousands, and a check needs none."""
        numbers = itertools.count(1)
        for element, body, contact in self._unfinished:
            for shape in body.collisions:
                for form in self._solid_forms(body, shape, numbers):
                    add(element, "geom", **form, **placed(shape.origin), **contact)
        self._unfinished.clear()
        return encode_xml(self._scene)

    def _check_size(self, bodies: tuple[WorldBody, ...]) -> None:
        shapes = [(body, shape.geometry) for body in bodies for shape in body.collisions]
        surfaces = [(body, form) for body, form in shapes if isinstance(form, Surface)]
        if sum(len(surface.mesh.triangles) for _, surface in surfaces) <= MAX_PIECES:
            return  # each piece takes at least one triangle
        pieces = (body for body, surface in surfaces for _ in backed_pieces(surface.mesh))
        if next(itertools.islice(pieces, MAX_PIECES, None), None):
            largest, _ = max(surfaces, key=lambda each: len(each[1].mesh.triangles))
            message = (
                f"The world has over {MAX_PIECES:,} flat pieces to collide with, which is too many for MuJoCo. "
                f"Decimate its finest meshes, first '{largest.stated.name}'."
            )
            self._output.findings.append(error("world.size", largest.stated, message))

    def _add_body(self, body: WorldBody, frame: Array, contact: dict[str, object]) -> None:
        element = add(self._worldbody, "body", name=body.name, **placed(frame))
        if body.inertia:
            add(element, "freejoint", name=f"{body.name}:free")
            add_inertial(element, body.inertia)
        for shape in body.visuals:
            self._add_visual(element, shape)
        self._unfinished.append((element, body, contact))

    def _add_visual(self, body: Element, shape: Shape) -> None:
        for piece in self._looks.pieces(shape):
            if isinstance(piece.form, Surface):
                file = self._mesh_prefix + self._meshes.file(piece.form, piece.mesh_format)
                form = self._mesh(piece.form.name, file=file)
            else:
                form = primitive_attributes(piece.form)
            material = self._looks.material_name(piece.material)
            add(body, "geom", **form, material=material, **placed(shape.origin), **VISUAL)

    def _solid_forms(self, body: WorldBody, shape: Shape, numbers: Iterator[int]) -> Iterator[dict[str, object]]:
        """MuJoCo would collide a mesh as its hull, so it gets convex pieces."""
        form = shape.geometry
        if not isinstance(form, Surface):
            yield primitive_attributes(form)
            return
        below_ground = None if body.is_prop else -GROUND_DEPTH_M * pose.Z @ body.pose[:3, :3]
        for points in backed_pieces(form.mesh, below_ground):
            # A piece has few corners and there may be thousands, so it gets no file. MuJoCo finds its faces.
            yield self._mesh(f"piece:{next(numbers)}", vertex=points.round(_VERTEX_DECIMALS).ravel().tolist())

    def _mesh(self, name: str, **content: object) -> dict[str, object]:
        """The attributes of a geom of that mesh. Its asset is added if it is new."""
        name = f"scene:{name}"
        if name not in self._mesh_assets:
            self._mesh_assets.add(name)
            add(self._asset, "mesh", name=name, **content, inertia="shell")
        return {"type": "mesh", "mesh": name}


def _contact(body: WorldBody, frictions: list[float], robot: Robot) -> dict[str, object]:
    """Of two geoms, the one of higher priority sets the contact. `frictions` are all that are stated, highest first."""
    solid = SOLID | FIRM if body.is_prop and can_grasp(robot) else SOLID
    if body.friction is None:
        return solid
    # The more slippery has its way, as in Gazebo.
    priority = min(_LEAST_PRIORITY + frictions.index(body.friction), CASTER_PRIORITY - 1)
    attributes = solid | {"priority": priority, "friction": body.friction or (LEAST_FRICTION, 0, 0)}
    base = robot.wheeled_base
    if base and not body.is_prop:
        # It overrules the tyres, which must be as soft on it as on the floor.
        attributes |= softness(robot.tread_contact(base.wheels[0]))
    return attributes
