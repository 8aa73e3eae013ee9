"""From a scene to an Assembly."""
