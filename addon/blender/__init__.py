"""Everything that needs Blender: `scene` reads and builds scenes, and `ui` is the interface."""
