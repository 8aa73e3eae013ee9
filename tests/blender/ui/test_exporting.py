"""What the export dialog offers."""

from linkwright.blender.ui.exporting import _shown_options


def test_usd_is_offered_no_option_of_mesh_files():
    hidden = set(_shown_options("urdf")) - set(_shown_options("usd"))
    assert hidden == {"mesh_format", "collision_format", "mesh_prefix"}
    assert {"collision", "max_triangles"} <= set(_shown_options("usd"))
