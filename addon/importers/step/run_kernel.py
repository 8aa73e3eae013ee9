"""A script that meshes a STEP file with Open CASCADE. Its arguments: the file, the GLB to write, and sys.path."""

import sys
from pathlib import Path

CHORD_ERROR_MM = 0.1
ANGLE_STEP = 0.25  # rad. The kernel's default of 0.5 would leave a thin shaft 1% short of its volume


def main() -> None:
    source, result, *search_path = sys.argv[1:]
    sys.path[:] = search_path
    sys.modules["trimesh"] = None  # type: ignore[assignment]  # cascadio would take a second to load it
    import cascadio

    glb = cascadio.load(
        Path(source).read_bytes(),
        tol_linear=CHORD_ERROR_MM,
        tol_angular=ANGLE_STEP,
        include_brep=True,
        brep_types={"cylinder"},
    )
    Path(result).write_bytes(glb)


if __name__ == "__main__":
    main()
