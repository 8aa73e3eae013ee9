"""Edits that take an Assembly and return another."""
