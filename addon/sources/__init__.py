"""Readers of part files and programs."""
