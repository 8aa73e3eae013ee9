import gc
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests import tools
from tests.tools import peers
from tests.tools.blender import Blender

pytest.register_assert_rewrite("tests.support")


def pytest_unconfigure():
    # Hypothesis's callback would keep every module alive, and bpy hangs on exit unless it is freed.
    gc.callbacks.clear()


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("peers"):  # the peer's own timeout comes first, since that ends its process
            item.add_marker(pytest.mark.timeout(peers.PATIENCE_S + 60))


def pytest_runtest_setup(item):
    if item.get_closest_marker("peers") and not peers.ENABLED:
        pytest.skip("needs `build.py test --peers`")


def _available(present, what):
    if not present:
        if tools.EVERYTHING:
            pytest.fail(f"{what} is missing")
        pytest.skip(f"needs {what}")


def _outside_data(variable, what):
    _available(os.environ.get(variable), f"{variable} ({what}; see docs/architecture.md)")
    return Path(os.environ[variable])


@pytest.fixture(scope="session")
def corpus():
    return _outside_data("LINKWRIGHT_CORPUS", "other people's robots")


@pytest.fixture(scope="session")
def controller_parameters():
    return _outside_data("LINKWRIGHT_CONTROLLER_PARAMETERS", "the list of ros2_controllers' parameters")


@pytest.fixture(scope="session")
def urdfdom():
    _available(shutil.which("check_urdf"), "check_urdf, from liburdfdom-tools")


@pytest.fixture(scope="session")
def gnumeric():
    _available(shutil.which("ssconvert"), "ssconvert, from gnumeric")


@pytest.fixture(scope="session")
def everything():
    """For tests that are slow, or need a tool that only the full run installs."""
    _available(tools.EVERYTHING, "`build.py test --all`")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _with_its_own_runtime(monkeypatch):
    """Each export holds only the runtime modules that it needs, so no test may inherit another's."""
    monkeypatch.setattr(sys, "path", [folder for folder in sys.path if Path(folder).name != "runtime"])
    for name in list(sys.modules):
        if name.partition(".")[0] == "linkwright_runtime":
            del sys.modules[name]


@pytest.fixture
def scene():
    """An empty scene in real bpy, with the add-on enabled."""
    import bpy

    import linkwright

    if not hasattr(bpy.types, "LINKWRIGHT_OT_export"):
        linkwright.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture(scope="session")
def blender(everything, tmp_path_factory):
    return Blender(tmp_path_factory.mktemp("blender"), os.environ["LINKWRIGHT_ZIP"])
