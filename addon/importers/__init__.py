"""Readers of other programs' robot files, one folder per format."""
