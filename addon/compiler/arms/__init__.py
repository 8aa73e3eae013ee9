"""A robot's arms: which joints make one, how far it reaches, and what it holds there."""
