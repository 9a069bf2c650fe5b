"""A Blender add-on: rigs the selected mesh by calling sinew, and turns sinew's target and pole nodes into live IK.

Install this file from Edit > Preferences > Add-ons. Its panel is in the 3D view's sidebar, under Sinew.
"""

import math
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

bl_info = {
    "name": "Sinew",
    "description": "Rig the selected mesh with sinew, and give a rig IK controls",
    "blender": (3, 4, 0),
    "location": "3D view > Sidebar > Sinew",
    "category": "Rigging",
}

CONTROLS_FORMAT = 1
SLIDER = "ik"  # A property of each target bone: 0 is FK, and 1 is IK.


@dataclass
class Limb:
    """What the nodes of one limb say. Places are in the armature's space."""

    name: str
    solver: str
    joints: list[str]
    end: str
    target: Vector
    pole: Vector | None


def control_of(item: bpy.types.Object) -> bpy.types.bpy_struct:
    notes = item.get("sinew")
    control = notes.get("control") if hasattr(notes, "get") else None
    return control if hasattr(control, "get") and control.get("format") == CONTROLS_FORMAT else {}


def control_group(armature: bpy.types.Object, among: list[bpy.types.Object]) -> bpy.types.Object | None:
    """The nearest group of controls whose joints the armature has."""

    def fits(group: bpy.types.Object) -> bool:
        joints = [name for node in group.children for name in control_of(node).get("joints", [])]
        return bool(joints) and all(name in armature.data.bones for name in joints)

    groups = [item for item in among if control_of(item).get("kind") == "group" and fits(item)]
    origin = armature.matrix_world.translation
    groups.sort(key=lambda group: float((group.matrix_world.translation - origin).length))
    return groups[0] if groups else None


def read_limbs(armature: bpy.types.Object, group: bpy.types.Object) -> list[Limb]:
    to_armature = armature.matrix_world.inverted()
    nodes = [(control_of(node), to_armature @ node.matrix_world.translation) for node in group.children]
    poles = {control["limb"]: place for control, place in nodes if control.get("kind") == "pole"}
    return [
        Limb(own["limb"], own["solver"], list(own["joints"]), own.get("end", ""), place, poles.get(own["limb"]))
        for own, place in nodes
        if own.get("kind") == "target"
    ]


def add_bones(bones: bpy.types.ArmatureEditBones, limb: Limb) -> None:
    """IK moves a hidden chain, and each joint copies a hidden twin on it. So the joints' own axes do not matter."""

    def add(name: str, head: Vector, tail: Vector, parent: bpy.types.EditBone | None) -> bpy.types.EditBone:
        bone = bones.new(name)
        bone.head, bone.tail, bone.parent, bone.use_deform = head, tail, parent, False
        return bone

    def add_twin(joint: str, parent: bpy.types.EditBone) -> None:
        add(f"{joint}_twin", bones[joint].head, bones[joint].tail, parent).roll = bones[joint].roll

    places = [bones[joint].head.copy() for joint in limb.joints] + [limb.target]
    size = sum((end - start).length for start, end in pairwise(places))
    handle = Vector((0, 0.15 * size, 0))
    target = add(f"{limb.name}_target", limb.target, limb.target + handle, None)
    if limb.end:
        add_twin(limb.end, target)
    if limb.pole is not None:
        add(f"{limb.name}_pole", limb.pole, limb.pole + handle / 2, None)
        # Blender's solver bends a knee the way that it is bent already, so this one leans toward its pole.
        line = (places[2] - places[0]).normalized()
        toward = limb.pole - places[0] - (limb.pole - places[0]).project(line)
        middle = places[0] + (places[1] - places[0]).project(line)
        places[1] = middle + toward.normalized() * max((places[1] - middle).dot(toward.normalized()), 0.01 * size)
    parent = bones[limb.joints[0]].parent
    for joint, (start, end) in zip(limb.joints, pairwise(places), strict=True):
        parent = add(f"{joint}_solver", start, end, parent)
        if limb.pole is not None:
            parent.align_roll(toward.cross(line))  # X then faces the pole, for a pole angle of 0.
        add_twin(joint, parent)


def control_shape(name: str, rings: int) -> bpy.types.Object:
    """A ball of three rings, each with this many corners."""
    if shape := bpy.data.objects.get(name):
        return shape
    turns = [(math.cos(math.tau * k / rings), math.sin(math.tau * k / rings), 0) for k in range(rings)]
    points = [point[axis:] + point[:axis] for axis in range(3) for point in turns]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [(k, k - k % rings + (k + 1) % rings) for k in range(len(points))], [])
    return bpy.data.objects.new(name, mesh)


def add_constraints(armature: bpy.types.Object, limb: Limb, blend: float) -> None:
    bones = armature.pose.bones
    target = bones[f"{limb.name}_target"]
    target.custom_shape = control_shape("sinew_target_shape", 24)
    target[SLIDER] = blend
    target.id_properties_ui(SLIDER).update(min=0.0, max=1.0, description="0 is FK, and 1 is IK")

    solver = bones[f"{limb.joints[-1]}_solver"].constraints.new("DAMPED_TRACK" if limb.solver == "look" else "IK")
    solver.target, solver.subtarget = armature, target.name
    if limb.solver != "look":
        solver.chain_count, solver.use_stretch = len(limb.joints), False
    if limb.pole is not None:
        solver.pole_target, solver.pole_subtarget = armature, f"{limb.name}_pole"
        bones[solver.pole_subtarget].custom_shape = control_shape("sinew_pole_shape", 4)

    for joint in limb.joints + ([limb.end] if limb.end else []):
        follow = bones[joint].constraints.new("COPY_ROTATION")
        follow.name, follow.target, follow.subtarget = "sinew IK", armature, f"{joint}_twin"
        driver = follow.driver_add("influence").driver
        driver.type = "AVERAGE"  # Unlike an expression, this runs where scripts are not trusted.
        source = driver.variables.new().targets[0]
        source.id, source.data_path = armature, f'{target.path_from_id()}["{SLIDER}"]'
        for name in (f"{joint}_twin", f"{joint}_solver"):
            if name in bones:
                bones[name].bone.hide = True


def make_controls(context: bpy.types.Context, armature: bpy.types.Object, group: bpy.types.Object) -> None:
    context.view_layer.update()
    limbs = read_limbs(armature, group)
    # A rig that plays a clip starts in FK, so that it goes on playing it.
    blend = 0.0 if armature.animation_data and armature.animation_data.action else 1.0
    context.view_layer.objects.active = armature
    bpy.ops.object.mode_set(mode="EDIT")
    for limb in limbs:
        add_bones(armature.data.edit_bones, limb)
    bpy.ops.object.mode_set(mode="OBJECT")
    for limb in limbs:
        add_constraints(armature, limb, blend)
    for node in [*filter(control_of, group.children), group]:
        bpy.data.objects.remove(node)
    armature.show_in_front = True


def active_armature(context: bpy.types.Context) -> bpy.types.Object | None:
    item = context.active_object
    return item if item is None or item.type == "ARMATURE" else item.find_armature()


def sliders(armature: bpy.types.Object | None) -> list[bpy.types.PoseBone]:
    return [bone for bone in armature.pose.bones if SLIDER in bone] if armature else []


class SinewPreferences(bpy.types.AddonPreferences):  # type: ignore[misc]
    bl_idname = __name__
    program: bpy.props.StringProperty(name="Program", subtype="FILE_PATH", default="sinew")  # type: ignore[valid-type]

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")


class RigSelected(bpy.types.Operator):  # type: ignore[misc]
    """Rig a copy of the selected meshes with sinew, give it controls, and hide the originals"""

    bl_idname, bl_label, bl_options = "sinew.rig", "Rig Selected", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and any(item.type == "MESH" for item in context.selected_objects)

    def execute(self, context: bpy.types.Context) -> set[str]:
        vars(np).setdefault("bool", bool)  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.
        program = bpy.path.abspath(context.preferences.addons[__name__].preferences.program)
        originals = [item for item in context.selected_objects if item.type == "MESH"]
        with tempfile.TemporaryDirectory() as folder:
            bare, rigged = str(Path(folder) / "selection.glb"), str(Path(folder) / "rigged.glb")
            bpy.ops.export_scene.gltf(
                filepath=bare, use_selection=True, export_apply=True, export_skins=False, export_animations=False
            )
            try:
                words = [program, "rig", bare, "-o", rigged, "--controls"]
                done = subprocess.run(words, capture_output=True, encoding="utf-8", errors="replace", check=False)
            except OSError as error:
                self.report({"ERROR"}, f"{program}: {error.strerror}. Set its path in the add-on's preferences.")
                return {"CANCELLED"}
            if done.returncode != 0:
                self.report({"ERROR"}, done.stderr.replace(bare, "the selection").strip())
                return {"CANCELLED"}
            bpy.ops.import_scene.gltf(filepath=rigged)
        imported = list(context.selected_objects)
        armature = next(item for item in imported if item.type == "ARMATURE")
        if group := control_group(armature, imported):
            make_controls(context, armature, group)
        for item in originals:
            item.hide_set(True)
            item.hide_render = True
        return {"FINISHED"}


class MakeControls(bpy.types.Operator):  # type: ignore[misc]
    """Turn the target and pole nodes of "sinew rig --controls" into IK controls"""

    bl_idname, bl_label, bl_options = "sinew.make_controls", "Make Controls", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        armature = active_armature(context)
        return armature is not None and not sliders(armature)

    def execute(self, context: bpy.types.Context) -> set[str]:
        armature = active_armature(context)
        group = control_group(armature, list(context.scene.objects))
        if group is None:
            self.report({"ERROR"}, 'The scene has no controls for this armature. Rig it with "--controls".')
            return {"CANCELLED"}
        make_controls(context, armature, group)
        return {"FINISHED"}


class BakeToFk(bpy.types.Operator):  # type: ignore[misc]
    """Key every joint as it is seen over the scene's frames, in a new action, and set each slider to FK"""

    bl_idname, bl_label, bl_options = "sinew.bake", "Bake to FK", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(sliders(active_armature(context)))

    def execute(self, context: bpy.types.Context) -> set[str]:
        armature = context.view_layer.objects.active = active_armature(context)
        assert armature is not None
        if armature.animation_data and armature.animation_data.action:
            armature.animation_data.action.use_fake_user = True
        bpy.ops.object.mode_set(mode="POSE")
        for bone in armature.data.bones:
            bone.select = bone.use_deform
        first, last = context.scene.frame_start, context.scene.frame_end
        bpy.ops.nla.bake(frame_start=first, frame_end=last, only_selected=True, visual_keying=True, bake_types={"POSE"})
        for bone in sliders(armature):
            bone[SLIDER] = 0.0
        armature.update_tag()
        return {"FINISHED"}


class SinewPanel(bpy.types.Panel):  # type: ignore[misc]
    bl_idname, bl_label, bl_category = "SINEW_PT_panel", "Sinew", "Sinew"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: bpy.types.Context) -> None:
        for operator in (RigSelected.bl_idname, MakeControls.bl_idname, BakeToFk.bl_idname):
            self.layout.operator(operator)
        for bone in sliders(active_armature(context)):
            self.layout.prop(bone, f'["{SLIDER}"]', text=f"{bone.name.removesuffix('_target')} FK/IK", slider=True)


register, unregister = bpy.utils.register_classes_factory(
    [SinewPreferences, RigSelected, MakeControls, BakeToFk, SinewPanel]
)
