"""Run by Blender with a biped that has helpers and correctives, and that rig with the pose in controls_pose.json.

It poses the first through the add-on's controls, and compares its skin with the second's.
"""

import math
import sys
from pathlib import Path

import addon_utils
import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

np.bool = bool  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.
sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[2] / "tools" / "blender"))
rigged, posed = sys.argv[-2:]


def load(file):
    bpy.ops.import_scene.gltf(filepath=file)
    return next(item for item in bpy.context.selected_objects if item.type == "ARMATURE")


def skin(armature):
    armature.update_tag()
    graph = bpy.context.evaluated_depsgraph_get()
    (mesh,) = [item.evaluated_get(graph) for item in bpy.data.objects if item.find_armature() == armature]
    return np.array([vertex.co for vertex in mesh.data.vertices])


def gap(points):
    """The creature is one unit tall."""
    return np.linalg.norm(skin(rig) - points, axis=1).max()


def move(name, to):
    bones[name].location = bones[name].bone.matrix_local.inverted() @ to


def turn(name, like, degrees, axis=(1, 0, 0)):
    """About an axis of the joint `like`."""
    to_own = bones[name].bone.matrix_local.inverted() @ bones[like].bone.matrix_local
    bones[name].rotation_quaternion = Quaternion(to_own.to_3x3() @ Vector(axis), math.radians(degrees))


bpy.ops.wm.read_factory_settings(use_empty=True)
addon_utils.enable("sinew_rigging", default_set=True)
reference = load(posed)
bpy.context.scene.frame_set(bpy.context.scene.render.fps)
wanted = skin(reference)
rig = bpy.context.view_layer.objects.active = load(rigged)
rest = skin(rig)
assert bpy.ops.sinew.make_controls() == {"FINISHED"}
bones = rig.pose.bones
assert gap(rest) < 1e-3, "the controls changed the rest pose"

for name in ("arm_l_target", "arm_r_target"):
    bones[name]["ik"] = 0.0
for name in ("upper_arm_l", "forearm_l", "hand_l"):
    bones[name].rotation_quaternion = reference.pose.bones[name].rotation_quaternion
bones["hips"].location = bones["hips"].bone.matrix_local.to_3x3().inverted() @ Vector((0, 0, -0.05))
turn("spine_control", "spine_1", 30)
turn("index_r_curl", "index_1_r", 40)
move("leg_l_target", bones["leg_l_target"].bone.head_local + Vector((0.02, -0.1, 0.15)))
move("leg_l_pole", Vector((0.4, -1, 0.4)))
move("leg_r_pole", Vector((-0.1, -1, 0.3)))
print("gap to sinew's skin:", gap(wanted))
assert gap(wanted) < 1e-3
drivers = [
    curve.driver
    for owner in (rig, *bpy.data.shape_keys)
    if owner.animation_data
    for curve in owner.animation_data.drivers
]
assert all(driver.is_valid and driver.is_simple_expression for driver in drivers)
assert max(key.value for key in rig.children[0].data.shape_keys.key_blocks) > 0.5

# Snapping moves nothing, though the other mode's controls were elsewhere.
assert bpy.ops.sinew.snap(target="leg_l_target", to_ik=False) == {"FINISHED"}
bones["leg_l_target"].matrix_basis = bones["leg_l_pole"].matrix_basis = Matrix()
assert gap(wanted) < 1e-3
for name in ("leg_l_target", "arm_l_target"):
    assert bpy.ops.sinew.snap(target=name, to_ik=True) == {"FINISHED"}
    assert bones[name]["ik"] == 1
    assert gap(wanted) < 2e-3, name  # FK may have bent it about a slightly different hinge.

# The heel rises about the ball, and the toes stay on the floor.
ankle, toes = bones["foot_r"].head.copy(), bones["toe_r"].matrix.copy()
bones["leg_r_target"]["roll"] = 0.6
rolled = skin(rig)
assert bones["foot_r"].head.z > ankle.z + 0.01
np.testing.assert_allclose(bones["toe_r"].matrix, toes, atol=1e-3)
bones["root_control"].scale = (2, 2, 2)
centre = np.array(bones["root_control"].bone.head_local)
assert gap(centre + 2 * (rolled - centre)) < 2e-3
bones["root_control"].scale = (1, 1, 1)
bpy.context.scene.frame_end = 1
rig.update_tag()
assert bpy.ops.sinew.bake() == {"FINISHED"}
assert gap(rolled) < 1e-3
