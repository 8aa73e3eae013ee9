"""A mobile base from its placed wheels or legs: its geometry, and what it can do."""
