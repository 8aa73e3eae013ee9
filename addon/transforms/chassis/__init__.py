"""The steps of `assign_chassis`."""
