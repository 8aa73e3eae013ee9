"""Readers of other programs' robot files: URDF, xacro and MJCF."""
