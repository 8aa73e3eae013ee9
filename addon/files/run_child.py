"""The script that a ChildProcess starts. It loads the add-on under the name that it has in the parent."""

import importlib
import importlib.util
import os
import pickle
import sys
import types
from pathlib import Path
from typing import IO


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off the standard streams, so that what a library prints goes to the log."""
    reading = os.fdopen(os.dup(0), "rb")
    writing = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return reading, writing


def _load_package(name: str) -> None:
    """In Blender the name is `bl_ext.<repository>.linkwright`, and only Blender can find its parents."""
    parent = name.rpartition(".")[0]
    while parent:
        sys.modules[parent] = types.ModuleType(parent)
        parent = parent.rpartition(".")[0]
    spec = importlib.util.spec_from_file_location(name, Path(__file__).parents[1] / "__init__.py")
    assert spec and spec.loader
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])


def main() -> None:
    reading, writing = _take_pipes()
    start = pickle.loads(Path(sys.argv[1]).read_bytes())
    sys.path[:] = start["search_path"]
    sys.modules["bpy"] = None  # type: ignore[assignment]  # it is what the child is here to be away from
    _load_package(start["package"])
    importlib.import_module(f"{start['package']}.files.child_process").serve_parent(start, reading, writing)


if __name__ == "__main__":
    main()
