"""A startup script for Blender, which hides the packages that a user's Blender may lack.

A distribution's Blender sees the system's packages, and these would cover up for a wheel that the zip lacks.
"""

import os
import sys
from importlib.machinery import PathFinder
from pathlib import Path

# Every Blender has numpy. The rest is pytest.
VISIBLE = {"numpy", "pytest", "_pytest", "py", "pluggy", "iniconfig", "pygments"}


def is_of_the_system(location):
    path = Path(location)
    if path.is_relative_to(os.environ["BLENDER_USER_RESOURCES"]):  # the zip's wheels are installed there
        return False
    if "bpy" in path.parts:  # as a module, Blender itself is a package
        return False
    return "site-packages" in path.parts or "dist-packages" in path.parts


class BareFinder(PathFinder):
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        if path is None and name not in VISIBLE:
            path = [folder for folder in sys.path if not is_of_the_system(folder)]
        return super().find_spec(name, path, target)


def register():
    if PathFinder in sys.meta_path:
        sys.meta_path[sys.meta_path.index(PathFinder)] = BareFinder
