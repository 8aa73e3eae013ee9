"""The round features of meshes, and the axes that they suggest."""
