"""Run by Blender with a rig that has Mixamo's names: keys a clip on a skeleton laid out as Mixamo's is, and plays that
action on the rig by bone name alone. Then writes the bare skeleton and its clip as FBX and BVH, for retargeting."""

import math
import sys

import bpy
import numpy as np
from mathutils import Euler, Vector

np.bool = bool  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.
rigged, fbx, bvh = sys.argv[-3:]

# Blender's axes: X is the figure's left, -Y its front and Z up. Each row: parent, head, tail, and where Z points.
FRONT, DOWN, UP = (0, -1, 0), (0, 0, -1), (0, 0, 1)
TRUNK = {
    "Hips": ("", (0, 0, 1), (0, 0, 1.1), FRONT),
    "Spine": ("Hips", (0, 0, 1.1), (0, 0, 1.22), FRONT),
    "Spine1": ("Spine", (0, 0, 1.22), (0, 0, 1.35), FRONT),
    "Spine2": ("Spine1", (0, 0, 1.35), (0, 0, 1.5), FRONT),
    "Neck": ("Spine2", (0, 0, 1.5), (0, 0, 1.6), FRONT),
    "Head": ("Neck", (0, 0, 1.6), (0, 0, 1.8), FRONT),
}
SIDE = {
    "Shoulder": ("Spine2", (0.06, 0, 1.44), (0.19, 0, 1.44), DOWN),
    "Arm": ("Shoulder", (0.19, 0, 1.44), (0.46, 0, 1.44), DOWN),
    "ForeArm": ("Arm", (0.46, 0, 1.44), (0.73, 0, 1.44), DOWN),
    "Hand": ("ForeArm", (0.73, 0, 1.44), (0.85, 0, 1.44), DOWN),
    "UpLeg": ("Hips", (0.09, 0, 0.94), (0.09, 0, 0.53), FRONT),
    "Leg": ("UpLeg", (0.09, 0, 0.53), (0.09, 0, 0.1), FRONT),
    "Foot": ("Leg", (0.09, 0, 0.1), (0.09, -0.13, 0), UP),
}
LIMB_BONES = [("Arm", "ForeArm"), ("ForeArm", "Hand"), ("UpLeg", "Leg"), ("Leg", "Foot")]


def direction(armature, start, end):
    first, second = (armature.matrix_world @ armature.pose.bones["mixamorig:" + name].head for name in (start, end))
    return second - first


bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.object.armature_add(enter_editmode=True)
model = bpy.context.object
bones = model.data.edit_bones
bones.remove(bones[0])
for side, sign, rows in (("", 1, TRUNK), ("Left", 1, SIDE), ("Right", -1, SIDE)):
    for name, (parent, head, tail, z_axis) in rows.items():
        bone = bones.new(f"mixamorig:{side}{name}")
        bone.head, bone.tail = (Vector((sign * x, y, z)) for x, y, z in (head, tail))
        bone.align_roll(Vector(z_axis))
        bone.parent = bones.get(f"mixamorig:{side if parent in SIDE else ''}{parent}")
bpy.ops.object.mode_set(mode="OBJECT")
bpy.context.scene.frame_end = 3
for frame in (1, 2, 3):
    for k, bone in enumerate(model.pose.bones):
        reach = 0.8 if bone.name.endswith(("Arm", "Leg")) else 0.15
        turns = [reach * math.sin(k * axis + frame) * (frame > 1) for axis in (1, 2, 3)]
        bone.rotation_quaternion = Euler(turns).to_quaternion()
        bone.keyframe_insert("rotation_quaternion", frame=frame)
bpy.context.scene.frame_set(1)
bpy.ops.export_scene.fbx(filepath=fbx, bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False)
bpy.ops.export_anim.bvh(filepath=bvh, frame_start=1, frame_end=3)

bpy.ops.import_scene.gltf(filepath=rigged, bone_heuristic="BLENDER")
rig = next(item for item in bpy.context.selected_objects if item.type == "ARMATURE")
rig.animation_data_create().action = model.animation_data.action
worst = 0
for frame in (1, 2, 3):
    bpy.context.scene.frame_set(frame)
    for side in ("Left", "Right"):
        for start, end in LIMB_BONES:
            ours, theirs = (direction(each, side + start, side + end) for each in (rig, model))
            worst = max(worst, math.degrees(ours.angle(theirs)))
print(f"The worst limb is {worst:.1f} degrees off")
assert worst < 5
x, y, z = direction(model, "LeftForeArm", "LeftHand").normalized()
print(f"forearm: {x} {z} {-y}")
