"""Read a STEP file. Open CASCADE meshes and places its solids; names and densities come from its text."""
