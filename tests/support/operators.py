"""Call the add-on's operators as a user does."""

import bpy

from linkwright.blender.ui import live

ops = bpy.ops.linkwright


def select(*objects):
    objects = [bpy.data.objects[obj] if isinstance(obj, str) else obj for obj in objects]
    bpy.context.view_layer.update()
    for obj in bpy.context.scene.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def checked():
    ops.check()
    return live.state_of(bpy.context.scene)
