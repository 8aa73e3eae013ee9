"""Scenes to assemblies and back."""
