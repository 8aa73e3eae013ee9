"""Poses, meshes, mass properties and mesh files, on numpy alone."""
