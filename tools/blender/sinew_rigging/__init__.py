"""A Blender add-on: rigs the selected mesh by calling sinew, and gives a rig from sinew an animator's controls.

docs/animation.md says how to install it. Its panel is in the 3D view's sidebar, under Sinew.
"""

import subprocess
import tempfile
from pathlib import Path

import bpy
import numpy as np

from .body import add_body_controls, add_root, floor_height, up_axis
from .builder import Builder, notes_of
from .helpers import add_helper_drivers
from .limbs import PARTS, ROLL, SLIDER, add_limb, control_group, control_of, read_limbs, snap_to_fk, snap_to_ik

# Blender 4.2 and later read blender_manifest.toml instead.
bl_info = {
    "name": "Sinew",
    "description": "Rig a mesh with sinew, and give the rig an animator's controls",
    "blender": (3, 4, 0),
    "location": "3D view > Sidebar > Sinew",
    "category": "Rigging",
}

ROOT = "sinew_root"  # A property of an armature that has controls: the name of their root.


def make_controls(context: bpy.types.Context, armature: bpy.types.Object, group: bpy.types.Object | None) -> None:
    context.view_layer.update()
    limbs = read_limbs(armature, group) if group else []
    has_clip = bool(armature.animation_data and armature.animation_data.action)
    context.view_layer.objects.active = armature
    rig = Builder(armature)
    up = up_axis(rig)
    floor = floor_height(rig, up)
    root = armature[ROOT] = add_root(rig, up, floor)
    for limb in limbs:
        add_limb(rig, limb, root, up, floor, has_clip)
    add_body_controls(rig, up)
    add_helper_drivers(rig)
    rig.finish()
    for node in [*filter(control_of, group.children), group] if group else []:
        bpy.data.objects.remove(node)
    armature.show_in_front = True


def bake_to_fk(scene: bpy.types.Scene, armature: bpy.types.Object) -> None:
    """Helpers keep their drivers, and every other control but the root is left at rest."""
    bones = armature.pose.bones
    carriers = {above.name for bone in bones if bone.bone.use_deform for above in [bone, *bone.parent_recursive]}
    joints = [bone for bone in bones if bone.name in carriers and "drive" not in notes_of(bone.bone)]
    current, frames = scene.frame_current, range(scene.frame_start, scene.frame_end + 1)
    poses = []
    for frame in frames:
        scene.frame_set(frame)
        spaces = {"from_space": "POSE", "to_space": "LOCAL"}
        poses.append([armature.convert_space(pose_bone=joint, matrix=joint.matrix, **spaces) for joint in joints])
    if armature.animation_data and armature.animation_data.action:
        armature.animation_data.action.use_fake_user = True
        armature.animation_data.action = None
    for bone in bones:
        if SLIDER in bone:
            bone[SLIDER] = 0.0
        elif bone.custom_shape and bone.name not in carriers and not bone.name.endswith("_pole"):
            bone.matrix_basis.identity()
    for frame, pose in zip(frames, poses, strict=True):
        for joint, matrix in zip(joints, pose, strict=True):
            joint.rotation_mode = "QUATERNION"
            joint.location, rotation, joint.scale = matrix.decompose()
            rotation.make_compatible(joint.rotation_quaternion)
            joint.rotation_quaternion = rotation
            for path in ("location", "rotation_quaternion", "scale"):
                joint.keyframe_insert(path, frame=frame, group=joint.name)
    armature.update_tag()
    scene.frame_set(current)


def active_armature(context: bpy.types.Context) -> bpy.types.Object | None:
    item = context.active_object
    return item if item is None or item.type == "ARMATURE" else item.find_armature()


def sliders(armature: bpy.types.Object | None) -> list[bpy.types.PoseBone]:
    return [bone for bone in armature.pose.bones if SLIDER in bone] if armature else []


class SinewPreferences(bpy.types.AddonPreferences):  # type: ignore[misc]
    bl_idname = __name__
    program: bpy.props.StringProperty(name="Program", subtype="FILE_PATH", default="sinew")  # type: ignore[valid-type]

    helpers: bpy.props.BoolProperty(name="Twist joints, helpers and correctives")  # type: ignore[valid-type]

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "program")
        self.layout.prop(self, "helpers")


class RigSelected(bpy.types.Operator):  # type: ignore[misc]
    """Rig a copy of the selected meshes with sinew, give it controls, and hide the originals"""

    bl_idname, bl_label, bl_options = "sinew.rig", "Rig Selected", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and any(item.type == "MESH" for item in context.selected_objects)

    def execute(self, context: bpy.types.Context) -> set[str]:
        vars(np).setdefault("bool", bool)  # Blender 3.4's glTF add-on uses a name that NumPy has dropped.
        preferences = context.preferences.addons[__name__].preferences
        program = bpy.path.abspath(preferences.program)
        originals = [item for item in context.selected_objects if item.type == "MESH"]
        with tempfile.TemporaryDirectory() as folder:
            bare, rigged = str(Path(folder) / "selection.glb"), str(Path(folder) / "rigged.glb")
            bpy.ops.export_scene.gltf(
                filepath=bare, use_selection=True, export_apply=True, export_skins=False, export_animations=False
            )
            try:
                words = [program, "rig", bare, "-o", rigged, "--controls"]
                words += ["--repair", "twist,helpers,correctives"] if preferences.helpers else []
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
        make_controls(context, armature, control_group(armature, imported))
        for item in originals:
            item.hide_set(True)
            item.hide_render = True
        return {"FINISHED"}


class MakeControls(bpy.types.Operator):  # type: ignore[misc]
    """Give a rig from sinew its controls, and drivers for its helpers and correctives"""

    bl_idname, bl_label, bl_options = "sinew.make_controls", "Make Controls", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        armature = active_armature(context)
        return armature is not None and ROOT not in armature and not sliders(armature)

    def execute(self, context: bpy.types.Context) -> set[str]:
        armature = active_armature(context)
        assert armature is not None
        group = control_group(armature, list(context.scene.objects))
        if group is None and not any(notes_of(bone) for bone in armature.data.bones):
            self.report({"ERROR"}, "This armature is not from sinew. Import its glTF, or use Rig Selected.")
            return {"CANCELLED"}
        if group is None:
            self.report({"WARNING"}, 'The rig has no IK. For that, rig it with "--controls".')
        make_controls(context, armature, group)
        return {"FINISHED"}


class Snap(bpy.types.Operator):  # type: ignore[misc]
    """Switch the limb between FK and IK without moving it"""

    bl_idname, bl_label, bl_options = "sinew.snap", "Snap", {"REGISTER", "UNDO"}
    target: bpy.props.StringProperty(name="Target bone")  # type: ignore[valid-type]
    to_ik: bpy.props.BoolProperty(name="To IK")  # type: ignore[valid-type]

    def execute(self, context: bpy.types.Context) -> set[str]:
        armature = active_armature(context)
        target = armature.pose.bones.get(self.target) if armature else None
        if target is None or PARTS not in target:
            self.report({"ERROR"}, f'"{self.target}" is not the target of a limb. Use a button of the Sinew panel.')
            return {"CANCELLED"}
        (snap_to_ik if self.to_ik else snap_to_fk)(armature, target)
        return {"FINISHED"}


class BakeToFk(bpy.types.Operator):  # type: ignore[misc]
    """Key every joint as it is seen over the scene's frames, in a new action, and set each slider to FK"""

    bl_idname, bl_label, bl_options = "sinew.bake", "Bake to FK", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        armature = active_armature(context)
        return armature is not None and (ROOT in armature or bool(sliders(armature)))

    def execute(self, context: bpy.types.Context) -> set[str]:
        bake_to_fk(context.scene, active_armature(context))
        return {"FINISHED"}


class SinewPanel(bpy.types.Panel):  # type: ignore[misc]
    bl_idname, bl_label, bl_category = "SINEW_PT_panel", "Sinew", "Sinew"
    bl_space_type, bl_region_type = "VIEW_3D", "UI"

    def draw(self, context: bpy.types.Context) -> None:
        for operator in (RigSelected.bl_idname, MakeControls.bl_idname, BakeToFk.bl_idname):
            self.layout.operator(operator)
        for bone in sliders(active_armature(context)):
            limb, row = bone.name.removesuffix("_target"), self.layout.row(align=True)
            row.prop(bone, f'["{SLIDER}"]', text=f"{limb} FK/IK", slider=True)
            for label in ("FK", "IK") if PARTS in bone else ():
                button = row.operator(Snap.bl_idname, text=f"To {label}")
                button.target, button.to_ik = bone.name, label == "IK"
            if ROLL in bone:
                self.layout.prop(bone, f'["{ROLL}"]', text=f"{limb} foot roll")


register, unregister = bpy.utils.register_classes_factory(
    [SinewPreferences, RigSelected, MakeControls, Snap, BakeToFk, SinewPanel]
)
