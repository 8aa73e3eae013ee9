"""The scene file: the robot on a floor, with a light, and the user's obstacles and props."""

from dataclasses import replace

import numpy as np

from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...geometry import pose
from ...geometry.mesh import Material, extent
from ...geometry.primitives import Box
from ...model.contact import Contact
from ...model.names import NamePool
from ...model.robot import Robot, Shape, Surface
from ...model.world import GRAVITY, TIMESTEP, World
from ...model.world_body import FLOOR, WorldBody
from .bodies import BodyWriter
from .geometries import Geometries
from .layers import Layers
from .usda import Layer, Prim, array, asset

_ROOT = "World"
_FLOOR_LOOK = Material("floor", (0.3, 0.32, 0.35, 1.0))
_FLOOR_WIDTH = 40  # as it is drawn, in sizes of the robot; it collides without end
_FLOOR_THICKNESS_M = 0.01
# What is free starts this far up. PhysX warms up with a step of almost no time, in which the least overlap flings it.
_CLEARANCE = pose.translation((0, 0, 0.0005))


def scene_around(
    robot: Robot, world: World, robot_file: str, output: Output, geometries: Geometries, meshes: MeshWriter
) -> Layer:
    layer = Layer(_ROOT)
    root = layer.prim(f"/{_ROOT}", "Xform")
    root.describe("kind", "assembly")
    names = NamePool([FLOOR, *(body.name for body in world.bodies)])

    placed = root.child(names.take(robot.name), "Xform")
    placed.describe("prepend references", asset(robot_file))
    placed.place(_CLEARANCE @ world.home if robot.floating else world.home)
    _describe_physics(root.child(names.take("physics"), "PhysicsScene"))
    root.child(names.take("sky"), "DomeLight").set("float inputs:intensity", 1000)

    bodies = BodyWriter(Layers.all_in(layer), f"{root.path}/{names.take('materials')}", geometries, meshes)
    _add_floor(root.child(FLOOR, "Xform"), bodies, world.floor_height, _FLOOR_WIDTH * max(extent(robot.bounds), 0.1))
    for body in world.bodies:
        prim = root.child(body.name, "Xform")
        frame = world.home @ body.pose
        prim.place(_CLEARANCE @ frame if body.is_prop else frame)
        _fill_body(prim.path, body, bodies, output)
    return layer


def _describe_physics(scene: Prim) -> None:
    scene.apply("PhysxSceneAPI", "NewtonSceneAPI")
    scene.set("vector3f physics:gravityDirection", (0, 0, -1))
    scene.set("float physics:gravityMagnitude", GRAVITY)
    scene.set("uint physxScene:timeStepsPerSecond", round(1 / TIMESTEP))
    scene.set("uniform int newton:timeStepsPerSecond", round(1 / TIMESTEP))


def _add_floor(floor: Prim, bodies: BodyWriter, height: float, width: float) -> None:
    floor.place(pose.translation(pose.Z * height))
    slab = Shape(Box(width, width, _FLOOR_THICKNESS_M), pose.translation(-pose.Z * _FLOOR_THICKNESS_M / 2), _FLOOR_LOOK)
    bodies.add_visuals(floor.path, [slab])
    plane = floor.child("plane", "Plane").apply("PhysicsCollisionAPI")
    plane.set("uniform token axis", "Z")
    plane.set("uniform token purpose", "guide")
    plane.set("float3[] extent", array(np.array([(-1.0, -1.0, 0.0), (1.0, 1.0, 0.0)])))
    bodies.materials.bind_friction(plane, None)


def _fill_body(path: str, body: WorldBody, bodies: BodyWriter, output: Output) -> None:
    if body.inertia:
        bodies.add_mass(path, body.inertia)
    bodies.add_visuals(path, body.visuals)
    # Only what stands still can collide as its triangles.
    approximation = "convexDecomposition" if body.is_prop else "none"
    for shape in body.collisions:
        bodies.add_collider(path, replace(shape, contact=Contact(friction=body.friction)), approximation)
    if any(isinstance(shape.geometry, Surface) for shape in body.collisions):
        reason = "With its own contacts, Newton's MuJoCo solver collides a mesh as its hull. PhysX keeps them."
        output.omit(body.name, "its hollows, in Newton", reason)
