"""Big designs, for the benchmarks and for the tests of what is done in bulk."""

import math
from pathlib import Path

import bpy
import numpy as np
import trimesh

from linkwright.blender.edit.builder import Builder
from tests.support.oracle import frame


def torus(around, across, size=0.1):
    """The vertices and quads of a ring, which are 2 * around * across triangles."""
    u, v = np.meshgrid(*(np.arange(count) * math.tau / count for count in (around, across)), indexing="ij")
    reach = size * (1 + 0.3 * np.cos(v))
    vertices = np.stack([reach * np.cos(u), reach * np.sin(u), 0.3 * size * np.sin(v)], axis=2).reshape(-1, 3)
    here = np.arange(around * across).reshape(around, across)
    ahead = np.roll(here, -1, axis=0)
    return vertices, np.stack([here, ahead, np.roll(ahead, -1, axis=1), np.roll(here, -1, axis=1)], 2).reshape(-1, 4)


def halved(quads):
    return quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def write_torus(path, around, across):
    vertices, quads = torus(around, across)
    trimesh.Trimesh(vertices, halved(quads), process=False).export(path)


def add_faces(name, vertices, faces):
    """A component of aluminium."""
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(vertices))
    data.vertices.foreach_set("co", vertices.astype(np.float32).ravel())
    data.loops.add(faces.size)
    data.loops.foreach_set("vertex_index", faces.astype(np.int32).ravel())
    data.polygons.add(len(faces))
    data.polygons.foreach_set("loop_start", np.arange(0, faces.size, faces.shape[1], dtype=np.int32))
    data.update(calc_edges=True)
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    obj.linkwright.role, obj.linkwright.density = "COMPONENT", 2700
    return obj


def one_big_component(triangles, as_quads=False):
    vertices, quads = torus(triangles // 1000, 500)
    add_faces("ring", vertices, quads if as_quads else halved(quads)).linkwright.grounded = True


def jointed_components(count):
    """A chain of rings of 500 triangles, each a mesh of its own."""
    builder, above = Builder(bpy.context.scene, bpy.context.scene.collection), None
    for k in range(count):
        vertices, quads = torus(25, 10, 0.1 + 1e-6 * k)
        ring = add_faces(f"ring{k}", vertices, halved(quads))
        ring.location = at = (0.3 * (k % 32), 0.3 * (k // 32), 0)
        joint = builder.add_joint(f"hinge{k}", "Revolute", above, ring, frame(at)).linkwright.joint
        joint.effort, joint.velocity, above = 1, 1, ring


def dirty_components(triangles, count=100):
    """Rings as CAD gives them: a third are loose triangles, and a third have one face in ten flipped."""
    random = np.random.default_rng(0)
    for k in range(count):
        vertices, quads = torus(triangles // count // 100, 50, 0.1 + 1e-6 * k)
        faces = halved(quads)
        if k % 3 == 1:
            vertices = vertices[faces.ravel()]
            faces = np.arange(len(vertices)).reshape(-1, 3)
        elif k % 3 == 2:
            flipped = random.random(len(faces)) < 0.1
            faces[flipped] = faces[flipped, ::-1]
        ring = add_faces(f"ring{k}", vertices, faces)
        ring.location = (0.3 * (k % 32), 0.3 * (k // 32), 0)
        ring.linkwright.grounded = True


def instances(*counts):
    """One box, placed as many times as the product of the counts, through nested collections."""
    inner = bpy.data.collections.new("box")
    box = trimesh.creation.box((0.01,) * 3)
    obj = add_faces("box", box.vertices, box.faces)
    obj.linkwright.role, obj.linkwright.density = "BODY", 1000
    bpy.context.scene.collection.objects.unlink(obj)
    inner.objects.link(obj)
    for axis, count in enumerate(counts):
        outermost = axis == len(counts) - 1
        outer = bpy.context.scene.collection if outermost else bpy.data.collections.new(f"level{axis}")
        for k in range(count):
            copy = bpy.data.objects.new(f"copy{axis}_{k}", None)
            copy.instance_type, copy.instance_collection, copy.linkwright.grounded = "COLLECTION", inner, True
            copy.location[axis] = 0.02 * k
            outer.objects.link(copy)
        inner = outer


def chain_program(path, count):
    lines = ['Component link0(ref = "deck_riser", grounded = true)']
    for k in range(1, count):
        at = f"pos = (0, 0, {0.06 * k:.2f})"
        lines.append(f'Component link{k}(ref = "deck_riser", {at})')
        lines.append(f"Revolute hinge{k}(a = @link{k - 1}, b = @link{k}, {at}, effort = 1, velocity = 1)")
    Path(path).write_text("\n".join(lines))
    return path
