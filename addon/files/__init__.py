"""Reading and writing files: access, text, XML, YAML and meshes, and the writer that every export goes through."""
