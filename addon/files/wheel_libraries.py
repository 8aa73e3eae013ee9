"""Lets Windows find the DLLs that come in the zip's wheels."""

import os
import sys
from pathlib import Path

_WHEELS_WITH_LOOSE_DLLS = ("manifold3d", "vhacdx")


def add_dll_folders() -> None:
    """pip moves a wheel's `.data/platlib` beside its modules. Blender 4.2 and 4.3 leave it where it is."""
    if not hasattr(os, "add_dll_directory"):  # only Windows has it
        return
    for entry in sys.path:
        for name in _WHEELS_WITH_LOOSE_DLLS:
            for folder in Path(entry).absolute().glob(f"{name}-*.data/platlib"):
                os.add_dll_directory(str(folder))
