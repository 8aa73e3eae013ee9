"""The Start panel: the ways to a first robot. It is shown until the scene has one."""

from typing import Any

from ..read.world_index import has_robot_role
from .widgets import RobotPanel


def has_robot(scene: Any) -> bool:
    """The solids of a STEP file count, though they are no links yet."""
    return any(has_robot_role(obj) or obj.linkwright.cad_id for obj in scene.objects)


class LINKWRIGHT_PT_start(RobotPanel):
    bl_label = "Start"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return RobotPanel.poll(context) and not has_robot(context.scene)

    def draw(self, context: Any) -> None:
        self.layout.operator_context = "INVOKE_REGION_WIN"
        buttons = self.layout.column()
        buttons.scale_y = 1.3
        buttons.menu("LINKWRIGHT_MT_starters", icon="AUTO")
        buttons.operator("linkwright.import_cad", text="Import STEP", icon="IMPORT")
        buttons.operator("linkwright.import_robot", text="Import URDF or MJCF", icon="IMPORT")
        self.layout.label(text="Or click a chassis under Parts.")


CLASSES = (LINKWRIGHT_PT_start,)
