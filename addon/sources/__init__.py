"""Readers of part files, programs, meshes and other robot formats."""
