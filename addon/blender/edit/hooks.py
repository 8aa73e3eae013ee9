"""Make edits of stored properties pose the scene."""

from ..storage.hooks import HOOKS
from .leg_sliders import leg_angles, set_leg_angles
from .posing import pose_after_edit
from .resizing import set_parameter_from_field
from .slide_limits import suit_slide_limits
from .sliders import set_joint_value


def install_hooks() -> None:
    HOOKS.pose_scene = pose_after_edit
    HOOKS.set_joint_value = set_joint_value
    HOOKS.leg_angles = leg_angles
    HOOKS.set_leg_angles = set_leg_angles
    HOOKS.suit_slide_limits = suit_slide_limits
    HOOKS.set_parameter = set_parameter_from_field
