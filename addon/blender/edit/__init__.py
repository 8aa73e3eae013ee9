"""Everything that changes a scene."""
