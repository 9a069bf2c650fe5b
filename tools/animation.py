"""Films the README's animation: the samples, rigged and set walking by sinew.

Usage: tools/build sinew && blender --background --factory-startup --python tools/animation.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix, Vector
from PIL import Image

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parent))
from picture import ROOT, SAMPLES, VIEW, add_material, prepare_render  # noqa: E402

CELL_PIXELS, FRAMES, FRAME_MILLISECONDS, COLOURS = 190, 20, 50, 48


def add_walker(file: Path, column: int) -> None:
    """Stretches its loop to the film's length."""
    bpy.ops.import_scene.gltf(filepath=str(file))
    imported = list(bpy.context.selected_objects)
    body = next(item for item in imported if item.type == "MESH")
    action = body.find_armature().animation_data.action
    stretch = FRAMES / action.frame_range[1]
    for curve in action.fcurves:
        for key in curve.keyframe_points:
            key.co.x *= stretch
    bpy.context.scene.frame_set(0)
    posed = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
    seen = np.array([VIEW @ posed.matrix_world @ vertex.co for vertex in posed.data.vertices])
    low, high = seen.min(0), seen.max(0)
    fit = Matrix.Scale(0.86 / (high - low)[[0, 2]].max(), 4) @ Matrix.Translation(Vector(-(low + high) / 2)) @ VIEW
    for item in imported:
        if item.parent is None:
            item.matrix_world = Matrix.Translation((column, 0, 0)) @ fit @ item.matrix_world
    add_material(body, glows=False)


bpy.ops.wm.read_factory_settings(use_empty=True)
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    for place, sample in enumerate(SAMPLES):
        bare, walking = ROOT / "datasets" / "samples" / f"{sample}.glb", folder / f"{sample}.glb"
        subprocess.run([ROOT / "build" / "sinew", "rig", bare, "-o", walking, "--clips", "walk"], check=True)
        add_walker(walking, place)
    prepare_render(rows=1, cell_pixels=CELL_PIXELS, samples=8)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end, scene.render.filepath = 0, FRAMES - 1, f"{folder}/"
    bpy.ops.render.render(animation=True)
    stills = [Image.open(file).convert("RGB") for file in sorted(folder.glob("*.png"))]
palette = stills[0].quantize(COLOURS, method=1, kmeans=4)  # Maximum coverage, which keeps small bright parts.
first, *rest = (still.quantize(palette=palette, dither=Image.Dither.NONE) for still in stills)
first.save(ROOT / "docs" / "walking.gif", save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
