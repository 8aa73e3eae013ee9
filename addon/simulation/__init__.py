"""Run a design in MuJoCo, which is an optional dependency."""
