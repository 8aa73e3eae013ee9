"""A TurtleBot3 Burger as a user's own part library, from its makers' meshes and figures."""

import shutil

# No radius and no separation: only where the mounts are, in millimetres for the meshes.
PARTS = {
    "burger": """
kind: Diff_two_caster
mass_kg: 0.826
bodies: [{box: [0.140, 0.140, 0.143], pos: [-0.032, 0, 0.070]}]
connectors:
  wheel_mount_left: {pos: [0, 0.08, 0.023], dir: [0, 1, 0]}
  wheel_mount_right: {pos: [0, -0.08, 0.023], dir: [0, -1, 0]}
  caster_mount: {pos: [-0.081, 0, -0.005], dir: [0, 0, -1]}
""",
    "tyre": "{kind: Standard, mass_kg: 0.0285, bodies: [{mesh: left_tire.stl, unit: mm}]}",
    "ball": "{kind: Caster, mass_kg: 0.005, bodies: [{sphere: {radius_m: 0.005}}]}",
    "lds": "{kind: Component, mass_kg: 0.114, bodies: [{mesh: lds.stl, unit: mm}]}",
}
MASSES = {"base_link": 0.826, "wheel_left": 0.0285, "wheel_right": 0.0285, "caster": 0.005, "lds": 0.114}


def write_library(folder, corpus):
    folder.mkdir()
    for mesh in ("left_tire.stl", "lds.stl"):
        shutil.copyfile(corpus / "turtlebot3_burger" / mesh, folder / mesh)
    for ref, text in PARTS.items():
        (folder / f"{ref}.yaml").write_text(text)
    return folder
