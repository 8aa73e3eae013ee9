"""Materials: how a visual looks, and how a collider grips."""

from ...files.meshes.writing import MaterialNames, MeshWriter
from ...geometry.mesh import Material, Texture
from ...model.contact import GROUND_FRICTION
from ...model.names import legal_name
from .layers import Layers
from .usda import Prim, asset, target


class Materials:
    """Each is added below `scope` when it is first bound."""

    def __init__(self, layers: Layers, scope: str, textures: MeshWriter) -> None:
        self._layers = layers
        self._textures = textures
        self._names = MaterialNames()
        layers.materials.prim(scope, "Scope")
        self._looks = layers.materials.prim(f"{scope}/looks", "Scope")
        self._frictions = layers.physics.prim(f"{scope}/frictions", "Scope")

    def bind_look(self, prim: Prim, material: Material) -> None:
        name = self._names(material)
        if name not in self._looks.children:
            self._add_look(self._looks.child(name, "Material"), material)
        prim.apply("MaterialBindingAPI").relate("material:binding", [self._looks.child(name).path])

    def bind_friction(self, collider: Prim, friction: float | None) -> None:
        """Where none is stated, it is that of the other targets' simulators. PhysX's own is half of it."""
        name = "usual" if friction is None else legal_name(f"friction_{friction:.12g}")
        if name not in self._frictions.children:
            self._add_friction(self._frictions.child(name, "Material"), friction)
        collider.apply("MaterialBindingAPI").relate("material:binding:physics", [self._frictions.child(name).path])

    def _add_friction(self, prim: Prim, stated: float | None) -> None:
        friction = GROUND_FRICTION if stated is None else stated
        prim.apply("PhysicsMaterialAPI")
        prim.set("float physics:staticFriction", friction)
        prim.set("float physics:dynamicFriction", friction)
        prim.set("float physics:restitution", 0)
        if stated is not None:
            # PhysX would average it with the floor's, and a caster would drag. Either mode keeps it against the usual.
            mode = "min" if stated <= GROUND_FRICTION else "multiply"
            physx = self._layers.physx.prim(prim.path).apply("PhysxMaterialAPI")
            physx.set("uniform token physxMaterial:frictionCombineMode", mode)

    def _add_look(self, prim: Prim, material: Material) -> None:
        surface = _add_shader(prim, "surface", "UsdPreviewSurface")
        surface.set("color3f inputs:diffuseColor", tuple(material.color[:3]))
        if material.texture:
            surface.set("color3f inputs:diffuseColor.connect", target(self._add_image(prim, material.texture)))
        if material.color[3] < 1:
            surface.set("float inputs:opacity", material.color[3])
        surface.declare("token outputs:surface")
        prim.set("token outputs:surface.connect", target(f"{surface.path}.outputs:surface"))

    def _add_image(self, material: Prim, texture: Texture) -> str:
        """Returns the path of its colour."""
        coordinates = _add_shader(material, "coordinates", "UsdPrimvarReader_float2")
        coordinates.set("string inputs:varname", "st")
        coordinates.declare("float2 outputs:result")
        image = _add_shader(material, "image", "UsdUVTexture")
        image.set("asset inputs:file", asset(self._textures.texture(texture)))
        image.set("token inputs:sourceColorSpace", "sRGB")
        image.set("float2 inputs:st.connect", target(f"{coordinates.path}.outputs:result"))
        image.set("token inputs:wrapS", "repeat")
        image.set("token inputs:wrapT", "repeat")
        image.declare("float3 outputs:rgb")
        return f"{image.path}.outputs:rgb"


def _add_shader(material: Prim, name: str, kind: str) -> Prim:
    shader = material.child(name, "Shader")
    shader.set("uniform token info:id", kind)
    return shader
