"""Operators, panels, menus and the command that Blender's own command line runs."""

import sys
from typing import Any

import bpy

from ..edit.hooks import install_hooks
from ..storage import registration
from . import (
    adding,
    browser,
    catalogue,
    checks,
    driving,
    exporting,
    glue_tool,
    importing,
    joining,
    live,
    menus,
    overlays,
    own_parts,
    panels,
    preferences,
    regluing,
    settings,
    spec_dialog,
    task,
)

# The sidebar shows the panels in this order.
_MODULES = (
    settings,
    preferences,
    adding,
    importing,
    glue_tool,
    regluing,
    own_parts,
    spec_dialog,
    joining,
    exporting,
    menus,
    driving,
    panels,
    browser,
    checks,
    task,
    overlays,
)
_CLASSES = [each for module in _MODULES for each in module.CLASSES]
_SERVICES = (settings, catalogue, live, overlays)
_commands: list[Any] = []


def _run_command(argv: list[str]) -> int:
    from ...commands import cli

    # Blender goes on with its default scene when the file it was given is missing.
    if not bpy.data.filepath and argv[:1] in (["export"], ["check"], ["drive"]) and not {"-h", "--help"} & set(argv):
        print(
            "error: No file is open. Name one that exists: blender --background FILE.blend --command ...",
            file=sys.stderr,
        )
        return 2
    return cli.main(argv, in_blender=True, more_libraries=preferences.library_folders())


def register() -> None:
    registration.register()
    install_hooks()
    for each in _CLASSES:
        bpy.utils.register_class(each)
    for service in _SERVICES:
        service.start()
    for menu, draw in menus.ENTRIES:
        menu.append(draw)
    _commands.append(bpy.utils.register_cli_command("linkwright", _run_command))
    registration.unregister_at_exit(unregister)


def unregister() -> None:
    if not _commands:
        return
    bpy.utils.unregister_cli_command(_commands.pop())
    for menu, draw in menus.ENTRIES:
        menu.remove(draw)
    for service in reversed(_SERVICES):
        service.stop()
    for each in reversed(_CLASSES):
        bpy.utils.unregister_class(each)
    registration.unregister()
