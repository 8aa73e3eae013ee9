"""MJCF, as MuJoCo compiles it."""
