"""Run by Blender: plays the one clip of each model, and prints what the left forearm and elbow keep, as JSON.

Its arguments are a file for the answer, then the models. At second 1 the clip must twist the left hand, and at second
2 bend the left elbow. The mesh must be closed.
"""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

np.bool = bool  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.


def triangles_at(second):
    bpy.context.scene.frame_set(second * bpy.context.scene.render.fps)
    graph = bpy.context.evaluated_depsgraph_get()
    (shown,) = [item.evaluated_get(graph) for item in bpy.context.scene.objects if item.type == "MESH"]
    points = np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])
    return points[np.array([face.vertices for face in shown.data.polygons])]


def section(triangles, origin, axis, reach):
    """The area of the cut through the triangles within `reach` of `origin`."""
    corners = triangles[np.linalg.norm(triangles.mean(1) - origin, axis=1) < reach] - origin
    heights, area = corners @ axis, 0.0
    for corner, height in zip(corners, heights, strict=True):
        ends = {}
        for a, b in ((0, 1), (1, 2), (2, 0)):
            if (height[a] < 0) != (height[b] < 0):
                ends[height[a] < 0] = corner[a] + (corner[b] - corner[a]) * height[a] / (height[a] - height[b])
        if ends:
            area += np.cross(ends[False], ends[True]) @ axis / 2
    return area


def volume(triangles):
    return np.einsum("ij,ij->", triangles[:, 0], np.cross(triangles[:, 1], triangles[:, 2])) / 6


def measure(model):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)
    (armature,) = [item for item in bpy.context.scene.objects if item.type == "ARMATURE"]
    bones = armature.data.bones
    elbow, wrist = (np.array(armature.matrix_world @ bones[name].head_local) for name in ("forearm_l", "hand_l"))
    length = np.linalg.norm(wrist - elbow)
    axis, reach = (wrist - elbow) / length, 0.5 * length
    rest, twisted, bent = (triangles_at(second) for second in range(3))
    places = [elbow + axis * length * t for t in np.linspace(0, 1, 41)]
    kept = min(section(twisted, at, axis, reach) / section(rest, at, axis, reach) for at in places)
    # The elbow is the arm within one diameter of the joint. Whatever the whole body loses, it lost there.
    diameter = 2 * np.sqrt(section(rest, elbow, axis, reach) / np.pi)
    areas = [section(rest, elbow + axis * diameter * t, axis, reach) for t in np.linspace(-1, 1, 21)]
    return {"section": kept, "volume": 1 + (volume(bent) - volume(rest)) / (2 * diameter * np.mean(areas))}


answer, *models = sys.argv[sys.argv.index("--") + 1 :]
Path(answer).write_text(json.dumps([measure(model) for model in models]))
