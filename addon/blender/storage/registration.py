"""Give Blender's objects, scenes and materials their `linkwright` property groups."""

import atexit
import sys
from collections.abc import Callable
from typing import Any

import bpy
from bpy.props import PointerProperty

from .goals import LinkwrightGoals
from .imported_mjcf import LinkwrightImportedMjcf, LinkwrightNamedObject
from .object_properties import LinkwrightConnector, LinkwrightGlue, LinkwrightJoint, LinkwrightObject
from .overrides import OVERRIDABLE, make_overridable, repoint_overrides
from .planning import LinkwrightArm, LinkwrightJointValues, LinkwrightSavedPose
from .scene_properties import (
    LinkwrightCadFile,
    LinkwrightImportOmission,
    LinkwrightImportWarning,
    LinkwrightLastExport,
    LinkwrightMaterial,
    LinkwrightScene,
    LinkwrightStep,
    stamp_format,
)
from .sizes import LinkwrightParameter, LinkwrightSize

_IS_PYTHON_MODULE = not bpy.app.binary_path

# A group comes after those that it points to.
_GROUPS = (
    LinkwrightGlue,
    LinkwrightConnector,
    LinkwrightJoint,
    LinkwrightParameter,
    LinkwrightSize,
    LinkwrightObject,
    LinkwrightStep,
    LinkwrightGoals,
    LinkwrightJointValues,
    LinkwrightArm,
    LinkwrightSavedPose,
    LinkwrightLastExport,
    LinkwrightCadFile,
    LinkwrightImportWarning,
    LinkwrightImportOmission,
    LinkwrightNamedObject,
    LinkwrightImportedMjcf,
    LinkwrightScene,
    LinkwrightMaterial,
)
_GROUP_OF_OWNER: dict[Any, Any] = {
    bpy.types.Object: LinkwrightObject,
    bpy.types.Scene: LinkwrightScene,
    bpy.types.Material: LinkwrightMaterial,
}


def register() -> None:
    """Also called before a file is read without the interface, so it may be called twice."""
    if hasattr(bpy.types.Object, "linkwright"):
        return
    for group in _GROUPS:
        make_overridable(group)
        bpy.utils.register_class(group)
    for owner, group in _GROUP_OF_OWNER.items():
        owner.linkwright = PointerProperty(type=group, override=OVERRIDABLE)
    bpy.app.handlers.load_post.append(repoint_overrides)
    bpy.app.handlers.save_pre.append(stamp_format)
    unregister_at_exit(unregister)


def unregister() -> None:
    if not LinkwrightObject.is_registered:
        return
    bpy.app.handlers.load_post.remove(repoint_overrides)
    bpy.app.handlers.save_pre.remove(stamp_format)
    for owner in _GROUP_OF_OWNER:
        del owner.linkwright
    for group in reversed(_GROUPS):
        bpy.utils.unregister_class(group)


def unregister_at_exit(unregister_classes: Callable[[], None]) -> None:
    """As a Python module, bpy hangs on exit while any class is still registered."""
    if _IS_PYTHON_MODULE:
        atexit.register(unregister_classes)


def _let_go_of_bpy() -> None:
    """bpy 4.2 crashes on exit unless it is freed. It leaks the properties' callbacks, and their modules hold it."""
    package = __name__.removesuffix("storage.registration")
    for name, module in list(sys.modules.items()):
        if name.startswith(package):
            vars(module).pop("bpy", None)


if _IS_PYTHON_MODULE and bpy.app.version < (4, 5):
    atexit.register(_let_go_of_bpy)  # the first to be registered runs last
