"""Operators, panels, menus and the command that Blender's own command line runs."""

import sys
from typing import Any

import bpy

from ...model.errors import InputError
from ..edit.hooks import install_hooks
from ..storage import registration
from . import (
    adding,
    browser,
    cad,
    cad_panel,
    catalogue,
    checks,
    connectors,
    course,
    datasheet,
    drive_panel,
    driving,
    exporting,
    extra_files,
    find_joints,
    glue_tool,
    goals,
    grouping,
    import_panel,
    importing,
    joint_panel,
    joint_settings,
    joints,
    link_tree,
    live,
    live_drive,
    menus,
    mounting,
    object_panel,
    overlays,
    own_parts,
    pick_joint,
    planning,
    preferences,
    regluing,
    remedies,
    resizing,
    settings,
    size_handles,
    solids,
    spec_dialog,
    start_panel,
    task,
    worlds,
)

# Each lists what it registers in CLASSES.
_MODULES = (
    settings,
    preferences,
    adding,
    importing,
    mounting,
    cad,
    grouping,
    solids,
    link_tree,
    glue_tool,
    regluing,
    remedies,
    worlds,
    course,
    own_parts,
    datasheet,
    spec_dialog,
    resizing,
    size_handles,
    joints,
    pick_joint,
    find_joints,
    joint_settings,
    connectors,
    exporting,
    menus,
    driving,
    # The sidebar shows the panels in this order.
    start_panel,
    drive_panel,
    live_drive,
    import_panel,
    cad_panel,
    object_panel,
    joint_panel,
    browser,
    checks,
    goals,
    task,
    planning,
    overlays,
    extra_files,
)
_SERVICES = (settings, link_tree, catalogue, live, live_drive, overlays)  # each has a `start` and a `stop`
_COMMANDS_ON_THE_OPEN_FILE = ("export", "check", "drive")

_command_handles: list[Any] = []  # empty while the add-on is not registered


def _needs_open_file(argv: list[str]) -> bool:
    if not argv or "-h" in argv or "--help" in argv:
        return False
    return argv[0] in _COMMANDS_ON_THE_OPEN_FILE


def _run_command(argv: list[str]) -> int:
    from ...commands import cli

    # Blender goes on with its default scene when the file it was given is missing.
    if _needs_open_file(argv) and not bpy.data.filepath:
        message = "No file is open. Name one that exists: blender --background FILE.blend --command ..."
        print(f"error: {message}", file=sys.stderr)
        return InputError.exit_status
    return cli.main(argv, in_blender=True, more_libraries=preferences.library_folders())


def _classes() -> list[Any]:
    classes: list[Any] = []
    for module in _MODULES:
        classes += module.CLASSES
    return classes


def register() -> None:
    registration.register()
    install_hooks()
    for blender_class in _classes():
        bpy.utils.register_class(blender_class)
    for service in _SERVICES:
        service.start()
    for menu, draw in menus.ENTRIES:
        menu.append(draw)
    _command_handles.append(bpy.utils.register_cli_command("linkwright", _run_command))
    registration.unregister_at_exit(unregister)


def unregister() -> None:
    if not _command_handles:
        return
    bpy.utils.unregister_cli_command(_command_handles.pop())
    for menu, draw in menus.ENTRIES:
        menu.remove(draw)
    for service in reversed(_SERVICES):
        service.stop()
    for blender_class in reversed(_classes()):
        bpy.utils.unregister_class(blender_class)
    registration.unregister()
