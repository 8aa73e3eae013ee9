"""The panel that shows what an object stores."""

from typing import Any

import bpy

from ...model.assembly import CHASSIS_SETTINGS, JOINT_KINDS
from ...model.chassis import CHASSIS_TYPES
from ...model.part import WHEEL_KINDS

_BY_KIND = {
    "Motor": ("command",),
    "MotorDriver": ("supply",),
    **dict.fromkeys(WHEEL_KINDS, ("joint_name", "steering_motor")),
    **dict.fromkeys(CHASSIS_TYPES, CHASSIS_SETTINGS),
}


def _props(layout: Any, data: Any, *names: str) -> None:
    for name in names:
        layout.prop(data, name)


class LINKWRIGHT_PT_object(bpy.types.Panel):
    bl_label = "Object"
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "Robot"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.object is not None

    def draw(self, context: Any) -> None:
        layout, stored = self.layout, context.object.linkwright
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(stored, "role")
        if stored.role == "JOINT":
            joint = stored.joint
            _props(layout, joint, "kind", "flip", "roll")
            for k in range(len(JOINT_KINDS[joint.kind])):
                for name in ("values", "use_limits", *(("lower", "upper") if joint.use_limits[k] else ())):
                    layout.prop(joint, name, index=k)
            _props(layout, joint, "motor", "effort", "velocity", "passive", "follows", "ratio", "offset")
            _props(layout, joint, "damping", "friction", "armature")
        elif stored.role == "CONNECTOR":
            _props(layout, stored.connector, "label", "mates", "accepts", "steering_angle", "turns", "reduction")
        else:
            _props(
                layout, stored, "grounded", "body_role", "collision", "mass", "density", *_BY_KIND.get(stored.kind, ())
            )
            _props(
                layout,
                stored.glue,
                "mode",
                *{"CONNECTOR": ("on", "roll"), "POSE": ("position", "direction", "roll")}.get(stored.glue.mode, ()),
            )
            if material := context.object.active_material:
                _props(layout, material.linkwright, "preset", "density")


CLASSES = (LINKWRIGHT_PT_object,)
