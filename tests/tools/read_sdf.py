"""Print what libsdformat makes of a model, as JSON. Runs in the sdformat environment's Python."""

import json
import sys

import gz.math7
import sdformat14


def matrix(pose):
    turn = gz.math7.Matrix3d(pose.rot())
    return [*([*(turn(row, k) for k in range(3)), pose.pos()[row]] for row in range(3)), [0, 0, 0, 1]]


root = sdformat14.Root()
root.load(sys.argv[1])
model = root.model()
links, joints = {}, {}
for link in map(model.link_by_index, range(model.link_count())):
    links[link.name()] = {
        "pose": matrix(link.semantic_pose().resolve("__model__")),
        "mass": link.inertial().mass_matrix().mass(),
    }
for joint in map(model.joint_by_index, range(model.joint_count())):
    axis = joint.axis(0)
    joints[joint.name()] = {
        "type": joint.type().name.lower(),
        "parent": joint.parent_name(),
        "child": joint.child_name(),
        "pose": matrix(joint.semantic_pose().resolve("__model__")),
        "axis": axis and [axis.xyz()[k] for k in range(3)],
        "limits": axis and [axis.lower(), axis.upper()],
    }
print(json.dumps({"links": links, "joints": joints}))
