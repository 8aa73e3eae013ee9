"""A small robot to fill an output folder with, and all that the folder then holds."""

from pathlib import Path

from .programs import cube, program


def arm(lever="lever", length=2, jointed=True):
    lines = [cube("post", "grounded = true"), cube(lever, f"scale = ({length}, 1, 1), pos = (0, 0, 0.1)")]
    kind, limits = ("Revolute", ", effort = 5, velocity = 1") if jointed else ("Rigid", "")
    return program(*lines, f"{kind} hinge(a = @post, b = @{lever}, pos = (0, 0, 0.05){limits})", name="arm")


def tree(folder):
    """Every file's bytes, and every folder, hidden ones too."""
    found = sorted(Path(folder).rglob("*"))
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in found}
