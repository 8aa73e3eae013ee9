"""What a .blend file stores, and how its numbers, meshes and materials map to ours."""
