"""Meshes with round features whose axes are known."""

import numpy as np
import trimesh

from linkwright.geometry import modelling, pose
from linkwright.geometry.mesh import concatenate
from linkwright.geometry.primitives import Box, tessellate


def tube(inner, outer, bottom, top, at=(0, 0), sides=32):
    """About an upright axis. With an inner radius of 0 it is a rod."""
    profile = [(inner, bottom), (outer, bottom), (outer, top), (inner, top)]
    if inner:
        profile.append(profile[0])
    return modelling.lathe(np.array(profile, dtype=float), sides).transformed(pose.translation((*at, 0)))


def block(size, centre):
    return tessellate(Box(*size)).transformed(pose.translation(centre))


def lever(start, end, bottom, top):
    """A flat bar with an eye at each end, of 4 mm inner and 15 mm outer radius."""
    start, end = np.array(start, dtype=float), np.array(end, dtype=float)
    bar = block((np.linalg.norm(end - start) - 0.028, 0.01, top - bottom), (0, 0, (bottom + top) / 2))
    turn = pose.rotation(pose.Z, np.arctan2(*(end - start)[::-1]))
    bar = bar.transformed(pose.translation((*(start + end) / 2, 0)) @ turn)
    return concatenate([bar, tube(0.004, 0.015, bottom, top, start), tube(0.004, 0.015, bottom, top, end)])


def component(name, mesh, more=""):
    """A program's statement, with its mesh written to the working folder."""
    trimesh.Trimesh(mesh.vertices, mesh.triangles, process=False).export(f"{name}.stl")
    return f'Component {name}(mesh = "{name}.stl", mass = 0.1, {more})'
