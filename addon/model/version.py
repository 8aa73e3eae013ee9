"""The version of Linkwright. pyproject.toml and build.py read it here."""

VERSION = "0.1.0"
