"""Model in real bpy, as a user's script would."""

import os

import bpy
import numpy as np
import trimesh

from tests.support.programs import exported
from tests.support.readers import Urdf


def add_object(name, data=None, parent=None, collection=None, **settings):
    obj = bpy.data.objects.new(name, data)
    (collection or bpy.context.scene.collection).objects.link(obj)
    obj.parent = parent
    for key, value in settings.items():
        setattr(obj.linkwright if hasattr(obj.linkwright, key) else obj, key, value)
    return obj


def mesh_data(shape):
    data = bpy.data.meshes.new("mesh")
    data.from_pydata(np.asarray(shape.vertices).tolist(), [], np.asarray(shape.faces).tolist())
    return data


def add_mesh(name, shape=None, **settings):
    """A mesh object: a unit cube, unless a trimesh is given."""
    return add_object(name, mesh_data(trimesh.creation.box() if shape is None else shape), **settings)


def add_component(name, shape=None, **settings):
    return add_mesh(name, shape, **{"role": "COMPONENT", "grounded": "parent" not in settings, **settings})


def add_instance(name, of, **settings):
    return add_object(name, instance_type="COLLECTION", instance_collection=of, **settings)


def add_joint(name, a, b, kind="Revolute", **keywords):
    bpy.ops.linkwright.add_joint(name=name, kind=kind, a=a.name if a else "", b=b.name, **keywords)
    return bpy.data.objects[name].linkwright.joint


def add_material(obj, color=(0.8, 0.8, 0.8, 1), density=0):
    material = bpy.data.materials.new("material")
    material.diffuse_color, material.linkwright.density = color, density
    obj.data.materials.append(material)
    return material


def box(extents=(1, 1, 1), at=(0, 0, 0)):
    return trimesh.creation.box(extents).apply_translation(at)


def shown(obj):
    bpy.context.view_layer.update()
    return np.array(obj.matrix_world)


def shown_points(obj):
    return trimesh.transform_points([vertex.co for vertex in obj.data.vertices], shown(obj))


def export_scene(**options):
    path, report = exported(None, **options)
    return Urdf(path), report


def reopen(path="robot.blend"):
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath(path))
    bpy.ops.wm.open_mainfile(filepath=os.path.abspath(path))
