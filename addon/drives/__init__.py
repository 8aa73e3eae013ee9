"""A mobile base from its placed wheels: what is on each mount, its geometry, and what it can do."""
