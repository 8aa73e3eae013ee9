"""URDF and xacro. `reader` gives the order of the steps, and each concept of the format has a module."""
