"""The files that a copy of a part file with parameters needs, laid out so that its text can stay as it is."""

import os
from pathlib import Path

from ..files.meshes.loading import MeshLoader
from ..files.text import read_bytes
from ..model.part import Template


def is_portable(template: Template, meshes: MeshLoader) -> bool:
    """Whether it names each file by a relative path. `meshes` has built this part, and no other that names files."""
    if not template.path:
        return True
    folder = Path(template.path).parent
    is_named_in_full = f"{folder.as_posix()}/" in template.text.replace("\\", "/")
    return not is_named_in_full and all(path.is_relative_to(folder) for path in meshes.named_paths)


def files_of_copy(ref: str, template: Template, meshes: MeshLoader) -> dict[str, bytes]:
    """By their paths in a library."""
    if not template.path:
        return {f"{ref}.yaml": template.text.encode()}
    folder = Path(template.path).parent
    contents = {Path(os.path.normpath(path)): read_bytes(path, template.path) for path in sorted(meshes.named_paths)}
    contents[Path(os.path.normpath(folder / f"{ref}.yaml"))] = template.text.encode()
    top = os.path.commonpath([path.parent for path in contents])
    return {f"{ref}/{path.relative_to(top).as_posix()}": content for path, content in contents.items()}
