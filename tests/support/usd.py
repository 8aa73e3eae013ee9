"""Read a USD export back with OpenUSD itself."""

import math

import numpy as np
from pxr import Usd, UsdGeom, UsdPhysics, UsdShade, UsdValidation
from scipy.spatial.transform import Rotation


def rigid(position, quaternion):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_quat([*quaternion.imaginary, quaternion.real]).as_matrix()
    matrix[:3, 3] = position
    return matrix


def schemas(prim):
    """Those that this build of USD does not know too."""
    stated = prim.GetMetadata("apiSchemas")
    return list(stated.GetAddedOrExplicitItems()) if stated else []


def world_pose(prim):
    return np.array(UsdGeom.Xformable(prim).ComputeLocalToWorldTransform(Usd.TimeCode.Default())).T


def value(prim, name):
    return prim.GetAttribute(name).Get()


def friction_of(collider):
    material, _ = UsdShade.MaterialBindingAPI(collider).ComputeBoundMaterial("physics")
    return value(material.GetPrim(), "physics:dynamicFriction")


class UsdJoint:
    def __init__(self, prim):
        self.prim = prim
        self.slides = prim.IsA(UsdPhysics.PrismaticJoint)
        self.moves = self.slides or prim.IsA(UsdPhysics.RevoluteJoint)
        self.axis_name = "linear" if self.slides else "angular"
        self.unit = 1 if self.slides else math.radians(1)  # of its values, in metres or radians

    def body(self, side):
        targets = self.prim.GetRelationship(f"physics:body{side}").GetTargets()
        return self.prim.GetStage().GetPrimAtPath(targets[0]) if targets else None

    def frame(self, side):
        local = rigid(value(self.prim, f"physics:localPos{side}"), value(self.prim, f"physics:localRot{side}"))
        return world_pose(self.body(side)) @ local if self.body(side) else local

    @property
    def local_axis(self):
        return np.eye(3)["XYZ".index(value(self.prim, "physics:axis"))]

    @property
    def axis(self):
        return self.frame(0)[:3, :3] @ self.local_axis

    @property
    def position(self):
        return value(self.prim, f"state:{self.axis_name}:physics:position") * self.unit

    @property
    def limits(self):
        return [value(self.prim, f"physics:{end}Limit") * self.unit for end in ("lower", "upper")]

    def drive(self, name):
        return value(self.prim, f"drive:{self.axis_name}:physics:{name}")

    def mismatch(self):
        """How far its two frames are from coinciding, after its own motion. A ball may turn."""
        motion = np.eye(4)
        if self.slides:
            motion[:3, 3] = self.local_axis * self.position
        elif self.moves:
            motion[:3, :3] = Rotation.from_rotvec(self.local_axis * self.position).as_matrix()
        difference = np.abs(self.frame(0) @ motion - self.frame(1))
        return difference[:, 3].max() if self.prim.IsA(UsdPhysics.SphericalJoint) else difference.max()


class UsdRobot:
    def __init__(self, path):
        self.stage = Usd.Stage.Open(str(path))
        self.stage.Reload()  # USD keeps layers by their path
        self.prims = list(self.stage.Traverse())
        self.joints = {prim.GetName(): UsdJoint(prim) for prim in self.prims if prim.IsA(UsdPhysics.Joint)}
        self.bodies = {prim.GetName(): prim for prim in self.having("PhysicsRigidBodyAPI")}
        self.links = self.bodies | {prim.GetName(): prim for prim in self.having("RosFrameAPI")}

    def having(self, schema):
        return [prim for prim in self.prims if schema in schemas(prim)]

    def pose(self, link):
        return world_pose(self.links[link])

    def inertia(self, link):
        axes = rigid((0, 0, 0), value(self.links[link], "physics:principalAxes"))[:3, :3]
        return axes @ np.diag(value(self.links[link], "physics:diagonalInertia")) @ axes.T

    def shapes(self, link, scope):
        return self.links[link].GetChild(scope).GetChildren()

    def points(self, link):
        """The vertices of the link's visual meshes, in the world."""
        clouds = []
        for mesh in self.shapes(link, "visual"):
            pose = world_pose(mesh)
            clouds.append(np.array(value(mesh, "points")) @ pose[:3, :3].T + pose[:3, 3])
        return np.concatenate(clouds)

    def complaints(self):
        validators = UsdValidation.ValidationRegistry().GetOrLoadAllValidators()
        assert any("RigidBody" in validator.GetMetadata().name for validator in validators)
        return [error.GetMessage() for error in UsdValidation.ValidationContext(validators).Validate(self.stage)]
