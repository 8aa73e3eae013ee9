"""Copied into exports as it is. The add-on imports `linkwright_runtime`, never the entry scripts."""
