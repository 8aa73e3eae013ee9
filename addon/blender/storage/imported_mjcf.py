"""What a scene stores of each imported MJCF file, beside its objects."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, PointerProperty, StringProperty


class LinkwrightNamedObject(bpy.types.PropertyGroup):
    """Its `name` is the one that the stored elements know the object by, whatever that is called now."""

    target: PointerProperty(type=bpy.types.Object)


class LinkwrightImportedMjcf(bpy.types.PropertyGroup):
    xml: StringProperty(description="The elements that only an MJCF export writes")
    objects: CollectionProperty(type=LinkwrightNamedObject)


def store_imported_mjcf(scene: Any, xml: str, objects: dict[str, Any]) -> None:
    """`objects` are by the names of their placements and joints."""
    stored = scene.linkwright.imported_mjcf.add()
    stored.xml = xml
    for name, obj in objects.items():
        entry = stored.objects.add()
        entry.name = name
        entry.target = obj


def read_imported_mjcf(scene: Any, names: dict[Any, str]) -> str:
    """The stored elements, with the `names` that the objects now have."""
    if not scene.linkwright.imported_mjcf:
        return ""
    from ...files.passthrough_mjcf import merged, renamed

    texts = []
    for stored in scene.linkwright.imported_mjcf:
        if not any(entry.target in names for entry in stored.objects):
            continue  # the whole robot has been deleted
        taken = {names[entry.target] for entry in stored.objects if entry.target in names}
        taken.update(_names_of_other_files(scene, stored, names))
        new_names = {}
        for entry in stored.objects:
            if entry.target in names:
                new_names[entry.name] = names[entry.target]
            elif entry.name in taken:  # else a new object of its name takes its place
                new_names[entry.name] = f"{entry.name} (deleted)"
        texts.append(renamed(stored.xml, new_names, new_names))
    return merged(texts)


def _names_of_other_files(scene: Any, stored: Any, names: dict[Any, str]) -> set[str]:
    found: set[str] = set()
    for other in scene.linkwright.imported_mjcf:
        if other != stored:
            found.update(names[entry.target] for entry in other.objects if entry.target in names)
    return found
