"""The MoveIt panel: the arms with their grippers, and the saved poses."""

from typing import Any

from bpy.props import BoolProperty, IntProperty, StringProperty

from ...compiler.planning.groups import Groups, find_groups
from ...model.errors import InputError, suggest
from ...model.names import NamePool
from ...model.planning import ArmGroup
from ..edit.planning import go_to_pose, save_pose, state_found_arms
from . import live
from .actions import ObjectAction, require_active
from .widgets import DesignPanel, draw_properties, put_labels_left, wrapped_label


def _require_arm(context: Any, index: int) -> Any:
    arms = context.scene.linkwright.arms
    if not 0 <= index < len(arms):
        raise InputError(f"The scene states {len(arms)} arm(s), so it has none of index {index}.")
    return arms[index]


def _pose_index(context: Any, name: str) -> int:
    poses = context.scene.linkwright.saved_poses
    if name not in poses:
        raise InputError(f"No pose is saved as '{name}'.{suggest(name, poses.keys())}")
    return int(poses.find(name))


class LINKWRIGHT_OT_find_arms(ObjectAction):
    """List the arms that the robot's tree shows, to correct them. They replace those that are listed"""

    bl_idname = "linkwright.find_arms"
    bl_label = "Find Arms"
    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        state_found_arms(context.scene)
        context.scene.update_tag()


class LINKWRIGHT_OT_add_arm(ObjectAction):
    """Add an arm whose tip is the active object. Once any is listed, no others are looked for"""

    bl_idname = "linkwright.add_arm"
    bl_label = "Add Arm"
    bl_options = {"UNDO"}

    def run(self, context: Any) -> None:
        tip = require_active(context)
        if tip.linkwright.role in ("JOINT", "CONNECTOR"):
            raise InputError(f"'{tip.name}' cannot be a tip. Select the part or the Frame at the end of the arm.")
        arms = context.scene.linkwright.arms
        name = NamePool(arms.keys()).take("arm")
        arm = arms.add()
        arm.name = name
        arm.tip = tip
        context.scene.update_tag()


class LINKWRIGHT_OT_remove_arm(ObjectAction):
    """Take this arm off the list. With none listed, they are found from the tree"""

    bl_idname = "linkwright.remove_arm"
    bl_label = "Remove Arm"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty()

    def run(self, context: Any) -> None:
        _require_arm(context, self.index)
        context.scene.linkwright.arms.remove(self.index)
        context.scene.update_tag()


class LINKWRIGHT_OT_set_gripper(ObjectAction):
    """Make the selected joints this arm's gripper. With no joint selected, it has none"""

    bl_idname = "linkwright.set_gripper"
    bl_label = "Use Selected Joints"
    bl_options = {"UNDO", "INTERNAL"}

    index: IntProperty()

    def run(self, context: Any) -> None:
        arm = _require_arm(context, self.index)
        arm.finds_gripper = False
        arm.gripper.clear()
        for obj in context.selected_objects:
            if obj.linkwright.role == "JOINT":
                arm.gripper.add().joint = obj
        context.scene.update_tag()


class LINKWRIGHT_OT_save_pose(ObjectAction):
    """Save the joints' sliders as a pose that MoveIt can move to by name"""

    bl_idname = "linkwright.save_pose"
    bl_label = "Save Pose"

    name: StringProperty(name="Name", description="It replaces a pose of the same name", default="ready")
    selected_only: BoolProperty(
        name="Only Selected Joints", description="For a pose of the gripper alone, say", options={"SKIP_SAVE"}
    )

    def invoke(self, context: Any, event: Any) -> set[str]:
        return self.open_dialog(context)

    def run(self, context: Any) -> None:
        save_pose(context.scene, self.name, context.selected_objects if self.selected_only else None)
        context.scene.update_tag()


class LINKWRIGHT_OT_go_to_pose(ObjectAction):
    """Set the joints' sliders to this pose"""

    bl_idname = "linkwright.go_to_pose"
    bl_label = "Go to Pose"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty()

    def run(self, context: Any) -> None:
        go_to_pose(context.scene, _pose_index(context, self.name))
        context.scene.update_tag()


class LINKWRIGHT_OT_remove_pose(ObjectAction):
    """Forget this pose"""

    bl_idname = "linkwright.remove_pose"
    bl_label = "Remove Pose"
    bl_options = {"UNDO", "INTERNAL"}

    name: StringProperty()

    def run(self, context: Any) -> None:
        context.scene.linkwright.saved_poses.remove(_pose_index(context, self.name))
        context.scene.update_tag()


class LINKWRIGHT_PT_planning(DesignPanel):
    bl_label = "MoveIt"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        stored = context.scene.linkwright
        design = live.design_of(context.scene)
        is_of_use = stored.arms or stored.saved_poses or (design and design.assembly.joints)
        return DesignPanel.poll(context) and bool(is_of_use)

    def draw(self, context: Any) -> None:
        stored = context.scene.linkwright
        design = live.design_of(context.scene)
        groups = find_groups(design) if design else Groups((), None, [], [])
        for index, arm in enumerate(stored.arms):
            _draw_stated_arm(self.layout.box(), arm, index)
        for group in groups.arms:
            _draw_group(self.layout, context, group)
        for finding in groups.findings:
            wrapped_label(self.layout, context, finding.message, "ERROR" if stored.arms else "INFO")
        buttons = self.layout.row(align=True)
        buttons.operator("linkwright.find_arms", text="Find Again" if stored.arms else "Correct Arms", icon="VIEWZOOM")
        buttons.operator("linkwright.add_arm", icon="ADD")

        self.layout.separator()
        poses = self.layout.column(align=True)
        for saved in stored.saved_poses:
            row = poses.row(align=True)
            row.prop(saved, "name", text="")
            row.operator("linkwright.go_to_pose", text="", icon="PLAY").name = saved.name
            row.operator("linkwright.remove_pose", text="", icon="X").name = saved.name
        self.layout.operator("linkwright.save_pose", icon="ARMATURE_DATA")


def _draw_stated_arm(layout: Any, arm: Any, index: int) -> None:
    heading = layout.row(align=True)
    heading.prop(arm, "name", text="")
    heading.operator("linkwright.remove_arm", text="", icon="X").index = index
    form = layout.column()
    put_labels_left(form)
    draw_properties(form, arm, "tip", "first", "finds_gripper")
    if not arm.finds_gripper:
        layout.operator("linkwright.set_gripper").index = index


def _draw_group(layout: Any, context: Any, arm: ArmGroup) -> None:
    wrapped_label(layout, context, f"{arm.name}: {', '.join(arm.joints)}, to {arm.tip}", "CON_KINEMATIC")
    if arm.gripper:
        wrapped_label(layout, context, f"{arm.gripper.name}: {', '.join(arm.gripper.joints)}", "VIEW_PAN")


CLASSES = (
    LINKWRIGHT_OT_find_arms,
    LINKWRIGHT_OT_add_arm,
    LINKWRIGHT_OT_remove_arm,
    LINKWRIGHT_OT_set_gripper,
    LINKWRIGHT_OT_save_pose,
    LINKWRIGHT_OT_go_to_pose,
    LINKWRIGHT_OT_remove_pose,
    LINKWRIGHT_PT_planning,
)
