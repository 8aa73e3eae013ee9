"""Linkwright's own formats, programs and part files, each reader beside its writer."""
