"""Mesh files: one module per format, and the loader and the writer that choose between them."""
