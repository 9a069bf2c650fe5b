"""Makes tetrahedron.fbx: `blender -b --python make_fbx.py`, in this folder.

The tetrahedron is on two joints and has a shape key and an embedded texture. One clip moves the knee and the shape. It
is saved with Z up, at the clip's last frame, away from its bind pose.
"""

import tempfile

import bpy

bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
mesh = bpy.data.meshes.new("shape")
mesh.from_pydata([(0, 0, 0), (1, 0, 0), (0, 0, 2), (0, -3, 0)], [], [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)])
mesh.uv_layers.new()
body = bpy.data.objects.new("body", mesh)
rig = bpy.data.objects.new("rig", bpy.data.armatures.new("rig"))
scene.collection.objects.link(body)
scene.collection.objects.link(rig)

bpy.context.view_layer.objects.active = rig
bpy.ops.object.mode_set(mode="EDIT")
hip, knee = rig.data.edit_bones.new("hip"), rig.data.edit_bones.new("knee")
hip.tail, knee.head, knee.tail, knee.parent = (0, 0, 1), (0, 0, 1), (0, 0, 2), hip
bpy.ops.object.mode_set(mode="OBJECT")
for name, shares in {"hip": {0: 1, 1: 1, 3: 0.75}, "knee": {2: 1, 3: 0.25}}.items():
    group = body.vertex_groups.new(name=name)
    for vertex, share in shares.items():
        group.add([vertex], share, "REPLACE")
body.parent = rig
body.modifiers.new("skin", "ARMATURE").object = rig

body.shape_key_add(name="rest")
swell = body.shape_key_add(name="swell")
swell.data[1].co.x = 2
for frame, amount in ((0, 0), (4, 1)):
    swell.value, rig.pose.bones["knee"].location.x = amount, 2 * amount
    swell.keyframe_insert("value", frame=frame)
    rig.pose.bones["knee"].keyframe_insert("location", frame=frame)

image = bpy.data.images.new("hide", 2, 2)
image.filepath_raw, image.file_format = tempfile.mkdtemp() + "/hide.png", "PNG"
image.save()
material = bpy.data.materials.new("hide")
material.use_nodes = True
texture = material.node_tree.nodes.new("ShaderNodeTexImage")
texture.image = image
material.node_tree.links.new(texture.outputs["Color"], material.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
mesh.materials.append(material)

scene.frame_start, scene.frame_end, scene.render.fps = 0, 4, 4
scene.frame_set(4)
bpy.ops.export_scene.fbx(
    filepath="tetrahedron.fbx",
    axis_forward="Y",
    axis_up="Z",
    path_mode="COPY",
    embed_textures=True,
    bake_anim_use_all_actions=False,
    bake_anim_use_nla_strips=False,
)
