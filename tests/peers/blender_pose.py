"""Run by Blender: imports skinned models, poses them, and writes each vertex at rest and posed, in glTF's axes.

Its argument is a JSON list of {"model": path, "answer": path, "turns": {joint: quaternion}}. A turn is about the
joint, in the world's axes at rest.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Quaternion

np.bool = bool  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.


def shown_vertices():
    graph = bpy.context.evaluated_depsgraph_get()
    shown = [item.evaluated_get(graph) for item in bpy.context.scene.objects if item.type == "MESH"]
    points = np.array([item.matrix_world @ vertex.co for item in shown for vertex in item.data.vertices])
    return points[:, [0, 2, 1]] * (1, 1, -1)


for task in json.loads(Path(sys.argv[-1]).read_text()):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=task["model"])
    (armature,) = [item for item in bpy.context.scene.objects if item.type == "ARMATURE"]
    rest = shown_vertices()
    for name, (x, y, z, w) in task["turns"].items():
        bone = armature.pose.bones[name]
        axes = (armature.matrix_world @ bone.bone.matrix_local).to_quaternion()
        bone.rotation_mode = "QUATERNION"
        bone.rotation_quaternion = axes.inverted() @ Quaternion((w, x, -z, y)) @ axes
    np.hstack([rest, shown_vertices()]).astype(np.float32).tofile(task["answer"])
