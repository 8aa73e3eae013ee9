"""The version of what users store: scenes, programs and part files."""

FORMAT = 1
