"""Mount a robot from a file on the robot of a scene."""

from dataclasses import replace
from typing import Any

from ...compiler.design import Design, compile_design
from ...geometry.pose import Array
from ...model.assembly import Assembly
from ...model.errors import InputError
from ...model.findings import listed
from ...model.names import legal_name
from ...model.options import DEFAULT_OPTIONS
from ...model.robot import BASE_LINK
from ...transforms.subassembly import as_subassembly
from .design_builder import DesignBuilder
from .scene_editor import FreeConnector, SceneEditor


def design_to_mount(editor: SceneEditor, guest: Assembly, prefix: str | None, where: str) -> Design:
    """The guest with a prefix before its names: by default its own name, numbered if the scene needs that."""
    if not editor.scene_map.placements:
        raise InputError("This scene has no robot to mount one on. Import the base first, or add a chassis.")
    taken = _names_in(editor.assembly)
    if prefix is None:
        prefix = _free_prefix(legal_name(guest.name), taken)
    omissions = tuple(omission for omission in guest.omissions if omission != guest.assumed_floating)
    root_name = prefix + (guest.root.link_name or BASE_LINK)
    piece = as_subassembly(replace(guest, omissions=omissions), root_name, prefix, where)

    clashes = sorted(_names_in(piece) & taken)
    if clashes:
        raise InputError(f"The scene's robot already has {listed(clashes)}. Give another prefix.")
    for finding in piece.findings:
        if finding.is_error:
            raise InputError(finding.message)
    return compile_design(piece, DEFAULT_OPTIONS)


def _names_in(assembly: Assembly) -> set[str]:
    names = {placement.link_name or placement.name for placement in assembly.placements}
    return names | {*assembly.placed, *assembly.joint_named}


def _free_prefix(stem: str, taken: set[str]) -> str:
    prefix = f"{stem}_"
    number = 1
    while any(name.startswith(prefix) for name in taken):
        number += 1
        prefix = f"{stem}{number}_"
    return prefix


def mount_on_connector(editor: SceneEditor, guest: Design, connector: FreeConnector, roll: float) -> Any:
    """Returns the object of the guest's root."""
    root = editor.glue_on(guest.assembly.root.part, connector, roll, obj=_build(editor, guest))
    editor.finish()
    return root


def mount_on_part(editor: SceneEditor, guest: Design, host: Any, frame: Array) -> Any:
    """`frame` is the pose of the guest's root, in the robot's frame as it is shown now."""
    root = editor.glue_on_surface(guest.assembly.root.part, host, frame, obj=_build(editor, guest))
    editor.finish()
    return root


def _build(editor: SceneEditor, guest: Design) -> Any:
    objects = DesignBuilder(editor.scene, editor.collection, guest).build()
    return objects[guest.assembly.root.name]
