"""Poses, meshes, solids and mass properties, on numpy alone."""
