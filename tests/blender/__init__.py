import bpy  # noqa: F401  (bmesh and mathutils exist only once bpy is imported)
