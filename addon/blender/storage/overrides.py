"""Make the stored properties work on a library override.

Blender rebuilds an override from its library whenever the file is opened, and keeps only overridable properties.
"""

from typing import Any

import bpy
from bpy.app.handlers import persistent

from .hooks import hooks_paused

OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}


def make_overridable(group_type: Any) -> None:
    """Call it before the property group is registered.

    Blender also sets an overridden view while it loads a file, after the properties that the view shows. So a view
    must do nothing when it is given the value that it has.
    """
    for definition in group_type.__annotations__.values():
        definition.keywords["override"] = OVERRIDABLE


@persistent
def repoint_overrides(*_: Any) -> None:
    """After a load. In a file that was saved without overridable properties, pointers lead back to the library."""
    by_hierarchy: dict[Any, dict[Any, Any]] = {}
    for obj in bpy.data.objects:
        override = obj.override_library
        if override:
            by_hierarchy.setdefault(override.hierarchy_root, {})[override.reference] = obj
    with hooks_paused():
        for override_of in by_hierarchy.values():
            for obj in override_of.values():
                _repoint(obj.linkwright, override_of)


def _repoint(group: Any, override_of: dict[Any, Any]) -> None:
    for definition in group.bl_rna.properties:
        if definition.type != "POINTER" or not definition.is_runtime:
            continue
        target = getattr(group, definition.identifier)
        if isinstance(target, bpy.types.PropertyGroup):
            _repoint(target, override_of)
        elif target in override_of:
            setattr(group, definition.identifier, override_of[target])
