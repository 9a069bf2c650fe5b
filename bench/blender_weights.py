"""Run by Blender for against_blender.py: times automatic weights on a skinned model's own skeleton.

Its arguments are the model, a JSON file for the answer, and the number of runs.
"""

import json
import sys
import time
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector

setattr(np, "bool", bool)  # noqa: B010  Blender 3.4's glTF add-on uses a name that NumPy has dropped.

# Bone heat often fails on small models and across open seams, so it gets the help that an artist would give it.
COMFORTABLE_SIZE = 10
SEAM_DIGITS = 4


def welded_copy() -> tuple[bpy.types.Object, float]:
    """All the scene's meshes as one, with nothing but faces, and the scale that it was given."""
    points: list[Vector] = []
    faces: list[list[int]] = []
    for item in [item for item in bpy.context.scene.objects if item.type == "MESH"]:
        faces += [[len(points) + corner for corner in face.vertices] for face in item.data.polygons]
        points += [item.matrix_world @ vertex.co for vertex in item.data.vertices]
        bpy.data.objects.remove(item)
    scale = float(COMFORTABLE_SIZE / np.ptp(np.array(points), axis=0).max())
    welded, place = np.unique((np.array(points) * scale).round(SEAM_DIGITS), axis=0, return_inverse=True)
    mesh = bpy.data.meshes.new("body")
    mesh.from_pydata(welded.tolist(), [], [face for face in place[faces].tolist() if len(set(face)) == 3])
    body = bpy.data.objects.new("body", mesh)
    bpy.context.collection.objects.link(body)
    return body, scale


def time_solve(body: bpy.types.Object, armature: bpy.types.Object) -> float:
    body.vertex_groups.clear()
    body.modifiers.clear()
    bpy.ops.object.select_all(action="DESELECT")
    body.select_set(True)
    armature.select_set(True)
    bpy.context.view_layer.objects.active = armature
    start = time.perf_counter()
    bpy.ops.object.parent_set(type="ARMATURE_AUTO")
    return time.perf_counter() - start


def main(model: str, answer: str, runs: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model, bone_heuristic="BLENDER")
    armature = next(item for item in bpy.context.scene.objects if item.type == "ARMATURE")
    body, scale = welded_copy()
    armature.data.transform(Matrix.Scale(scale, 4) @ armature.matrix_world)
    armature.matrix_world = Matrix()
    seconds = min(time_solve(body, armature) for _ in range(int(runs)))
    missed = sum(not any(share.weight > 0 for share in vertex.groups) for vertex in body.data.vertices)
    Path(answer).write_text(json.dumps({"seconds": seconds, "missed": missed / len(body.data.vertices)}))


main(*sys.argv[-3:])
