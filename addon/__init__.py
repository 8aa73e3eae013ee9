"""Linkwright: assemble a robot in Blender; export URDF, MJCF, SDF, USD and ROS 2 packages."""


def register() -> None:
    from .blender import ui
    from .files.wheel_libraries import add_dll_folders

    add_dll_folders()
    ui.register()


def unregister() -> None:
    from .blender import ui

    ui.unregister()
