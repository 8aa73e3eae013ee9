"""The `mjcf` target."""

from ...model.options import Options
from ...model.robot import Robot
from ..balls import with_ball_joints
from ..markup import encode_xml
from ..meshes import MeshFiles
from ..output import Output
from .model import ModelWriter
from .scene import scene_around


def render(robot: Robot, stem: str, options: Options) -> Output:
    output = Output()
    model = ModelWriter(with_ball_joints(robot), output, MeshFiles(output, stem), options).describe()
    if robot.drive:
        output.add_runtime("linkwright_runtime/mujoco_driver.py", "mujoco_drive.py")
    output.add(f"{stem}.xml", encode_xml(model))
    output.add(f"{stem}-scene.xml", encode_xml(scene_around(robot, f"{stem}.xml")))
    return output
