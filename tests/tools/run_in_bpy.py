"""Install a zip in the bpy module, and run pytest there. The arguments are the zip and then pytest's."""

import os
import sys

import bpy
import hide_packages
import pytest

hide_packages.register()
bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default", enable_on_install=True)
status = pytest.main(sys.argv[2:])
sys.stdout.flush()
os._exit(status)  # bpy can hang or crash as Python exits
