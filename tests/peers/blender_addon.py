"""Run by Blender with a program, a bare biped and a rigged quadruped: works the add-on as a user would."""

import math
import sys
from pathlib import Path

import addon_utils
import bpy
import numpy as np
from mathutils import Vector

np.bool = bool  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.
sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "tools" / "blender"))
program, bare, rigged = sys.argv[-3:]


def place(name):
    rig.update_tag()
    bpy.context.view_layer.update()
    return rig.matrix_world @ rig.pose.bones[name].head


def move(name, to):
    bone = rig.pose.bones[name]
    bone.location = bone.bone.matrix_local.inverted() @ rig.matrix_world.inverted() @ to


def degrees_from_pole():
    line = place("foot_l") - place("thigh_l")
    knee, pole = (place(name) - place("thigh_l") for name in ("shin_l", "leg_l_pole"))
    return math.degrees((knee - knee.project(line)).angle(pole - pole.project(line)))


bpy.ops.wm.read_factory_settings(use_empty=True)
addon_utils.enable("sinew_rigging", default_set=True)
preferences = bpy.context.preferences.addons["sinew_rigging"].preferences
bpy.ops.import_scene.gltf(filepath=bare)
preferences.program = program + ".missing"
try:
    bpy.ops.sinew.rig()
    raise AssertionError("a missing program went unnoticed")
except RuntimeError as error:
    assert "preferences" in str(error)
preferences.program = program
assert bpy.ops.sinew.rig() == {"FINISHED"}
rig = bpy.context.active_object
(skin,) = [item for item in bpy.context.scene.objects if item.find_armature() == rig]
controls = [bone for bone in rig.pose.bones if bone.custom_shape and "sinew" not in bone]
assert {"root_control", "leg_l_target", "leg_l_pole", "arm_r_target", "head_target"} <= {bone.name for bone in controls}
assert not any(bone.bone.use_deform or bone.name in skin.vertex_groups for bone in controls)
for bone in rig.data.bones:
    assert (place(bone.name) - rig.matrix_world @ bone.head_local).length < 0.004, f"{bone.name} left its rest"

# The creature is one unit tall, and faces -Y in Blender.
rest = place("foot_l")
goal = rest + Vector((0.02, -0.08, 0.17))
move("leg_l_target", goal)
assert (place("foot_l") - goal).length < 0.01
assert place("shin_l").y < goal.y - 0.03
assert degrees_from_pole() < 8
move("leg_l_pole", place("thigh_l") + Vector((0.5, 0, -0.1)))
assert (place("foot_l") - goal).length < 0.01
assert degrees_from_pole() < 8

slider = rig.pose.bones["leg_l_target"]
slider["ik"] = 0.0
assert (place("foot_l") - rest).length < 1e-4
slider["ik"] = 0.5
assert min((place("foot_l") - rest).length, (place("foot_l") - goal).length) > 0.03
slider["ik"] = 1.0
solved = place("foot_l")
bpy.context.scene.frame_end = 2
assert bpy.ops.sinew.bake() == {"FINISHED"}
move("leg_l_target", rest)
bpy.context.scene.frame_set(1)
assert slider["ik"] == 0
assert (place("foot_l") - solved).length < 1e-3

bpy.ops.object.mode_set(mode="OBJECT")
bpy.ops.import_scene.gltf(filepath=rigged)
rig = bpy.context.view_layer.objects.active = next(it for it in bpy.context.selected_objects if it.type == "ARMATURE")
assert bpy.ops.sinew.make_controls() == {"FINISHED"}
last = max(bone.name for bone in rig.data.bones if bone.name.startswith("tail_") and bone.use_deform)
before = place(last)
move("tail_target", place("tail_target").lerp(place("tail_1"), 0.4) + Vector((0.12, 0, 0)))
assert place(last).x > before.x + 0.03
