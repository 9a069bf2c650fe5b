"""Run by Blender: opens FBX, GLB and OBJ files and plays their clips. tests/io/export/readers.py has the tasks."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

np.bool = bool  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.


def load(model, clips):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if model.endswith(".fbx"):
        bpy.ops.import_scene.fbx(filepath=model, use_anim=clips, anim_offset=0)
    elif model.endswith(".obj"):
        bpy.ops.wm.obj_import(filepath=model)
    else:
        bpy.ops.import_scene.gltf(filepath=model)


def meshes():
    return sorted((item for item in bpy.context.scene.objects if item.type == "MESH"), key=lambda item: item.name)


def shown_points():
    graph = bpy.context.evaluated_depsgraph_get()
    parts = []
    for item in (mesh.evaluated_get(graph) for mesh in meshes()):
        points = np.empty(3 * len(item.data.vertices))
        item.data.vertices.foreach_get("co", points)
        matrix = np.array(item.matrix_world)
        parts.append(points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3])
    return (np.vstack(parts)[:, [0, 2, 1]] * (1, 1, -1)).tolist()


def play(model, clip, seconds):
    for owner in [*bpy.data.objects, *bpy.data.shape_keys]:
        if not (data := owner.animation_data):
            continue
        if model.endswith(".fbx"):
            data.action = bpy.data.actions[f"{owner.name}|{clip}"[:63]]
        else:
            data.use_nla = False
            data.action = next((track.strips[0].action for track in data.nla_tracks if track.name == clip), None)
    frame = seconds * bpy.context.scene.render.fps
    bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
    return shown_points()


def facts():
    materials = {slot.material for item in meshes() for slot in item.material_slots}
    images = {node.image for item in materials for node in item.node_tree.nodes if node.type == "TEX_IMAGE"}
    colours = {item.name: item.node_tree.nodes["Principled BSDF"].inputs["Base Color"] for item in materials}
    return {
        "materials": {name: list(socket.default_value)[:3] for name, socket in colours.items()},
        "images": sorted({image.filepath: list(image.size) for image in images}.values()),
        "faces": [len(face.vertices) for item in meshes() for face in item.data.polygons],
        "uv_sets": max(len(item.data.uv_layers) for item in meshes()),
        "uv_sum": sum(np.sum([loop.uv for loop in layer.data]) for item in meshes() for layer in item.data.uv_layers),
        "coloured": any(item.data.color_attributes for item in meshes()),
        "shapes": sorted(key.name for keys in bpy.data.shape_keys for key in keys.key_blocks[1:]),
        "nodes": {
            item.name: {"parent": item.parent and item.parent.name, "notes": item.get("sinew")}
            for item in bpy.context.scene.objects
        },
        "bones": sorted(bone.name for armature in bpy.data.armatures for bone in armature.bones),
    }


for task in json.loads(Path(sys.argv[-1]).read_text()):
    model, poses = task["model"], []
    for clips in (False, True):
        if samples := [sample for sample in task["samples"] if (sample[0] is not None) == clips]:
            load(model, clips)
            poses += [play(model, *sample) if clips else shown_points() for sample in samples]
    Path(task["answer"]).write_text(json.dumps({"poses": poses, **facts()}))
