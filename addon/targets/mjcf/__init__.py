"""The `mjcf` target."""

from ...files.markup import encode_xml
from ...files.meshes.writing import MeshWriter
from ...files.output import Output
from ...model.names import legal_file_name
from ...model.options import Options
from ...model.robot import Robot
from ..balls import with_ball_joints
from .model import ModelWriter
from .scene import scene_around

DRIVER_FILES = tuple(
    f"linkwright_runtime/{name}.py" for name in ("legs", "onnx_policy", "mujoco_legs", "mujoco_wheels", "mujoco_driver")
)


def render(robot: Robot, stem: str, options: Options) -> Output:
    output = Output()
    policy_file = f"{legal_file_name(stem)}-policy.onnx"
    model = ModelWriter(with_ball_joints(robot), output, MeshWriter(output, stem), options).describe(policy_file)
    if robot.centre is not None:
        output.add_runtime(*DRIVER_FILES, "mujoco_drive.py")
    if robot.stance and robot.stance.chassis.policy:
        output.add(policy_file, robot.stance.chassis.policy)
    output.add(f"{stem}.xml", encode_xml(model))
    output.add(f"{stem}-scene.xml", encode_xml(scene_around(robot, f"{stem}.xml")))
    return output
