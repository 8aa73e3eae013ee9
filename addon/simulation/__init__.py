"""Test-drive a design in MuJoCo, which is an optional dependency. `trial.py` is the way in."""
