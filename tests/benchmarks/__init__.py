"""Measurements of speed, which `build.py bench` prints. They are not tests: a busy machine would fail them."""
