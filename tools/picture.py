"""Draws the README's picture: each sample as it comes and, below, rigged, coloured by weight and posed.

Usage: tools/demo && blender --background --factory-startup --python tools/picture.py
"""

import colorsys
import math
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

setattr(np, "bool", bool)  # noqa: B010  Blender 3.4's glTF add-on uses a name that NumPy has dropped.

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ["wizard", "fox", "goose", "scorpion"]
CELL_PIXELS = 380
VIEW = Euler((math.radians(16), 0, math.radians(42)), "ZYX").to_matrix().to_4x4()

# Degrees about each joint's hinge, by the start of its name.
POSE = {
    "thigh_l": -38, "shin_l": 50, "thigh_r": 18, "shin_r": 15, "upper_arm_l": -22, "forearm_l": 25,
    "upper_arm_r": 35, "forearm_r": 55, "neck": -6, "tail": -9, "wing": -14, "claw": 14, "leg": 5,
}  # fmt: skip


def add_material(item: bpy.types.Object, glows: bool) -> None:
    """Shows the mesh's one layer of colours, or plain dark ink."""
    material = bpy.data.materials.new("look")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader = nodes.new("ShaderNodeEmission" if glows else "ShaderNodeBsdfDiffuse")
    links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    if glows:
        shader.inputs["Color"].default_value = (0.012, 0.014, 0.025, 1)
        item.visible_shadow = item.visible_diffuse = False
    else:
        colours = nodes.new("ShaderNodeVertexColor")
        colours.layer_name = item.data.color_attributes[0].name
        links.new(colours.outputs["Color"], shader.inputs["Color"])
    item.data.materials.clear()
    item.data.materials.append(material)


def colour_by_weight(item: bpy.types.Object) -> None:
    golden_turn = 0.381966  # Neighbours in the list get hues far apart.
    hues = [np.array([*colorsys.hsv_to_rgb(k * golden_turn % 1, 0.88, 0.9), 1]) for k in range(len(item.vertex_groups))]
    item.data.color_attributes.remove(item.data.color_attributes[0])
    layer = item.data.color_attributes.new("weights", "FLOAT_COLOR", "POINT")
    for vertex in item.data.vertices:
        layer.data[vertex.index].color = sum(hues[share.group] * share.weight for share in vertex.groups)


def draw_skeleton(armature: bpy.types.Object) -> None:
    """The camera has no perspective, so lines drawn nearer to it cover the same pixels."""
    curve = bpy.data.curves.new("bones", "CURVE")
    curve.dimensions, curve.bevel_depth, curve.use_fill_caps = "3D", 0.0028, True
    heads = {bone.name: armature.matrix_world @ bone.head for bone in armature.pose.bones}
    lines = [(heads[bone.parent.name], heads[bone.name]) for bone in armature.pose.bones if bone.parent]
    lines += [(heads[tip.parent_bone], tip.matrix_world.translation) for tip in armature.children if tip.parent_bone]
    for start, end in lines:
        points = curve.splines.new("POLY").points
        points.add(1)
        points[0].co, points[1].co = start.to_4d(), end.to_4d()
    drawn = [bpy.data.objects.new("bones", curve)]
    bpy.context.collection.objects.link(drawn[0])
    for head in heads.values():
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=2, radius=0.009, location=head)
        drawn.append(bpy.context.object)
    for item in drawn:
        item.location.y -= 3
        add_material(item, glows=True)


def show(file: Path, column: int, row: int) -> None:
    bpy.ops.import_scene.gltf(filepath=str(file), bone_heuristic="BLENDER")
    imported = list(bpy.context.selected_objects)
    body = next(item for item in imported if item.type == "MESH")
    seen = np.array([VIEW @ body.matrix_world @ vertex.co for vertex in body.data.vertices])
    low, high = seen.min(0), seen.max(0)
    fit = Matrix.Scale(0.88 / (high - low)[[0, 2]].max(), 4) @ Matrix.Translation(Vector(-(low + high) / 2)) @ VIEW
    for item in imported:
        if item.parent is None:
            item.matrix_world = Matrix.Translation((column, 0, -row)) @ fit @ item.matrix_world
    if armature := body.find_armature():
        for bone in armature.pose.bones:
            degrees = next((turn for start, turn in POSE.items() if bone.name.startswith(start)), 0)
            bone.rotation_mode, bone.rotation_euler = "XYZ", (math.radians(degrees), 0, 0)
        bpy.context.view_layer.update()
        colour_by_weight(body)
        draw_skeleton(armature)
    add_material(body, glows=False)


def prepare_render(rows: int, cell_pixels: int, samples: int) -> None:
    scene = bpy.context.scene
    bpy.ops.object.camera_add(location=((len(SAMPLES) - 1) / 2, -10, (1 - rows) / 2), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type, scene.camera.data.ortho_scale = "ORTHO", len(SAMPLES)
    # Suns with no size and no bounced light leave no noise, so a few samples are enough.
    for strength, tilt, turn in ((2.3, 50, -35), (1.0, 85, 50), (0.7, 90, 0), (0.4, 140, 0)):
        bpy.ops.object.light_add(type="SUN", rotation=(math.radians(tilt), 0, math.radians(turn)))
        light = bpy.context.object.data
        light.energy, light.angle, light.cycles.cast_shadow = strength, 0, False
    scene.world = bpy.data.worlds.new("paper")
    scene.world.color = (0.93, 0.93, 0.92)
    scene.world.cycles_visibility.diffuse = False
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.use_denoising = samples, 0, False
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = cell_pixels * len(SAMPLES), cell_pixels * rows
    scene.render.image_settings.color_mode, scene.render.image_settings.compression = "RGB", 100
    scene.render.dither_intensity, scene.render.use_stamp_filename = 0, False


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for place, name in enumerate(SAMPLES):
        show(ROOT / "datasets" / "samples" / f"{name}.glb", place, 0)
        show(ROOT / "out" / f"{name}.rigged.glb", place, 1)
    prepare_render(rows=2, cell_pixels=CELL_PIXELS, samples=48)
    bpy.context.scene.render.filepath = str(ROOT / "docs" / "picture.png")
    bpy.ops.render.render(write_still=True)
