"""Load a URDF in Drake, and step it on a floor. It runs in that peer's environment: see peers.py.

The question has `urdf`, `root` (the link), `height` (at which it floats; None welds it), `positions` (by joint, at the
start), `servos` (by joint: `kp`, `kv`, `armature`, and the target `position` and `velocity`) and `seconds`.
The answer has what Drake made of the file, and where the robot ended. If Drake refuses the file, it has `refusal`.
"""

import json
import os
import sys

# No LCM and no viewer. Drake makes no parser without package_map, but downloads only what a package:// names.
os.environ["DRAKE_ALLOW_NETWORK"] = "package_map"

from pydrake.geometry import HalfSpace
from pydrake.math import RigidTransform
from pydrake.multibody.parsing import Parser
from pydrake.multibody.plant import AddMultibodyPlantSceneGraph, CoulombFriction
from pydrake.multibody.tree import PdControllerGains
from pydrake.systems.analysis import Simulator
from pydrake.systems.framework import DiagramBuilder

STEP_S = 0.002


def overlapping_links(plant, context):
    query = plant.get_geometry_query_input_port().Eval(context)
    pairs = set()
    for contact in query.ComputePointPairPenetration():
        frames = [query.inspector().GetFrameId(shape) for shape in (contact.id_A, contact.id_B)]
        pairs.add(tuple(sorted(plant.GetBodyFromFrameId(frame).name() for frame in frames)))
    return sorted(pair for pair in pairs if "world" not in pair)


def run(question):
    builder = DiagramBuilder()
    plant, _ = AddMultibodyPlantSceneGraph(builder, STEP_S)
    (robot,) = Parser(plant).AddModels(question["urdf"])
    root = plant.GetBodyByName(question["root"])
    floats = question["height"] is not None
    if floats:
        friction = CoulombFriction(1, 1)
        plant.RegisterCollisionGeometry(plant.world_body(), RigidTransform(), HalfSpace(), "floor", friction)
    elif question["root"] != "world":
        plant.WeldFrames(plant.world_frame(), root.body_frame())
    actuators = [plant.get_joint_actuator(index) for index in plant.GetJointActuatorIndices()]
    servos = [question["servos"][actuator.joint().name()] for actuator in actuators]
    for actuator, servo in zip(actuators, servos, strict=True):
        actuator.set_controller_gains(PdControllerGains(p=servo["kp"], d=servo["kv"]))
        actuator.set_default_rotor_inertia(servo["armature"])
    plant.Finalize()

    simulator = Simulator(builder.Build())
    context = plant.GetMyMutableContextFromRoot(simulator.get_mutable_context())
    if floats:
        plant.SetFreeBodyPose(context, root, RigidTransform([0, 0, question["height"]]))
    positions = plant.GetPositions(context)
    for name, value in question["positions"].items():
        positions[plant.GetJointByName(name).position_start()] = value
    plant.SetPositions(context, positions)
    overlaps = overlapping_links(plant, context)

    targets = [servo[key] for key in ("position", "velocity") for servo in servos]
    plant.get_desired_state_input_port(robot).FixValue(context, targets)
    simulator.AdvanceTo(question["seconds"])
    joints = [plant.get_joint(index) for index in plant.GetJointIndices()]
    return {
        "efforts": {actuator.joint().name(): actuator.effort_limit() for actuator in actuators},
        "mass": plant.CalcTotalMass(context),
        "overlaps": overlaps,
        "positions": {joint.name(): joint.GetOnePosition(context) for joint in joints if joint.num_positions() == 1},
        "root": root.EvalPoseInWorld(context).GetAsMatrix4().tolist(),
    }


if __name__ == "__main__":
    try:
        answer = run(json.load(sys.stdin))
    except RuntimeError as refusal:
        answer = {"refusal": str(refusal)}
    print(json.dumps(answer))
