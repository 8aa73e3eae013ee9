"""Join two meshes with a hinge and pose it, with the mouse."""

import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

sys.path.insert(0, str(Path(__file__).parent))
from hands import WORK, perform


def add_box(name, size, middle, origin):
    bpy.ops.mesh.primitive_cube_add(size=1, location=origin)
    obj = bpy.context.object
    obj.name = name
    obj.data.transform(Matrix.Translation(middle) @ Matrix.Diagonal((*size, 1)))
    return obj


def script(hands):
    add_box("post", (0.06, 0.06, 0.3), (0, 0, 0.15), (0, 0, 0))
    gate = add_box("gate", (0.35, 0.02, 0.2), (0.21, 0, 0), (0, 0, 0.18))
    view = hands.region().data
    view.view_location, view.view_distance = (0.15, 0, 0.15), 1.1
    yield from hands.open_sidebar()

    yield from hands.point_at((0, 0, 0.03))
    yield from hands.click()
    yield from hands.point_at((0.3, 0, 0.18))
    yield from hands.click(shift=True)
    yield from hands.press("add_joint")
    joint = bpy.data.objects["gate_joint"].linkwright.joint
    joint.use_limits[0] = True
    joint.id_data.update_tag()
    bpy.ops.ed.undo_push()
    yield from hands.wait()

    sidebar = hands.region("UI")
    yield from hands.find("0°", sidebar.x + sidebar.width * 0.6, sidebar.y + sidebar.height - 60, sidebar.y)
    yield from hands.drag(35)
    yield from hands.wait()
    yield from hands.look("hinge")
    value, tip = joint.values[0], np.array(gate.matrix_world) @ (0.385, 0, 0, 1)
    assert 0.2 < value < 1.5 and np.allclose(tip[:3], (0.385 * np.cos(value), 0.385 * np.sin(value), 0.18), atol=1e-5)
    bpy.ops.linkwright.export(filepath=str(WORK / "gate.urdf"))

    yield from hands.point_at((0.3, 0.3, 0))
    yield from hands.key("Z", ctrl=True)
    yield from hands.wait()
    assert bpy.data.objects["gate_joint"].linkwright.joint.values[0] == 0
    assert np.allclose(bpy.data.objects["gate"].matrix_world.to_3x3(), np.eye(3), atol=1e-6)
    return {"value": value, "tip": tip[:3].tolist()}


perform(script)
