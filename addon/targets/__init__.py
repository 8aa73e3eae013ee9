"""Targets: pure functions from a compiled robot to files and omissions."""
