"""Files as such: who may read them, their text, XML, YAML and meshes, and the one writer."""
