"""Adds bones in Edit mode, and queues what can only be given to them afterwards. Places are in the armature's space."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import bpy
from mathutils import Vector

Variable = Callable[[bpy.types.DriverVariable], None]


def notes_of(item: bpy.types.bpy_struct) -> Mapping[str, Any]:
    """What sinew wrote in a node's extras."""
    notes = item.get("sinew")
    return dict(notes.to_dict()) if hasattr(notes, "to_dict") else {}


def outline(name: str, corners: int, rings: int) -> bpy.types.Object:
    """A control's shape: one ring about the bone, or a ball of three."""
    if shape := bpy.data.objects.get(name):
        return shape
    turns = [(math.cos(math.tau * k / corners), 0, math.sin(math.tau * k / corners)) for k in range(corners)]
    points = [point[axis:] + point[:axis] for axis in range(rings) for point in turns]
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [(k, k - k % corners + (k + 1) % corners) for k in range(len(points))], [])
    return bpy.data.objects.new(name, mesh)


SHAPES = {"ring": (24, 1), "square": (4, 1), "ball": (24, 3), "diamond": (4, 3)}


def hide_bone(armature: bpy.types.Armature, bone: bpy.types.Bone) -> None:
    if hasattr(armature, "collections"):
        collection = armature.collections.get("Mechanism") or armature.collections.new("Mechanism")
        collection.is_visible = False
        for other in list(bone.collections):
            other.unassign(bone)
        collection.assign(bone)
    else:  # Before Blender 4.
        bone.layers = [layer == 31 for layer in range(32)]


class Builder:
    def __init__(self, armature: bpy.types.Object) -> None:
        self.armature = armature
        self.notes = {bone.name: notes_of(bone) for bone in armature.data.bones}
        self.roles = {notes["role"]: name for name, notes in self.notes.items() if notes.get("role")}
        self.meshes = [item for item in bpy.data.objects if item.type == "MESH" and item.find_armature() == armature]
        self.queue: list[Callable[[], object]] = []
        bpy.ops.object.mode_set(mode="EDIT")
        self.bones = armature.data.edit_bones
        heads = [bone.head for bone in self.bones]
        self.size = float(max(max(values) - min(values) for values in zip(*heads, strict=True))) or 1.0

    def finish(self) -> None:
        bpy.ops.object.mode_set(mode="OBJECT")
        for step in self.queue:
            step()

    def chain(self, part: str, side: str = "") -> list[str]:
        """The joints part_1, part_2 and so on."""
        names: list[str] = []
        while name := self.roles.get(f"{part}_{len(names) + 1}{side}"):
            names.append(name)
        return names

    def parent_of(self, name: str) -> str | None:
        return self.bones[name].parent.name if self.bones[name].parent else None

    def add(
        self, name: str, head: Vector, along: Vector, parent: str | None, z_axis: Vector | None = None, shape: str = ""
    ) -> str:
        """A control if it has a shape, which is as large as `along`, and otherwise hidden. Returns its name."""
        bone = self.bones.new(name)
        bone.head, bone.tail, bone.use_deform = head, head + along, False
        bone.parent = self.bones[parent] if parent else None
        if z_axis is not None:
            bone.align_roll(z_axis)
        name = bone.name
        if shape:
            self.shape(name, shape, along.length)
        else:
            self.hide(name)
        return name

    def add_like(self, name: str, model: str, parent: str | None, shape: str = "") -> str:
        bone = self.bones[model]
        return self.add(name, bone.head.copy(), bone.vector, parent, bone.z_axis, shape)

    def hide(self, name: str) -> None:
        self.queue.append(lambda: hide_bone(self.armature.data, self.armature.data.bones[name]))

    def shape(self, name: str, shape: str, radius: float) -> None:
        self.set(
            name,
            custom_shape=outline(f"sinew_{shape}", *SHAPES[shape]),
            use_custom_shape_bone_size=False,
            custom_shape_scale_xyz=(radius,) * 3,
        )

    def set(self, name: str, **settings: object) -> None:
        def step() -> None:
            for key, value in settings.items():
                setattr(self.armature.pose.bones[name], key, value)

        self.queue.append(step)

    def slider(self, name: str, key: str, value: float, **display: object) -> Variable:
        """A keyable property of a bone."""

        def step() -> None:
            self.armature.pose.bones[name][key] = value
            self.armature.pose.bones[name].id_properties_ui(key).update(**display)

        def read(variable: bpy.types.DriverVariable) -> None:
            variable.targets[0].id = self.armature
            variable.targets[0].data_path = f'{self.armature.pose.bones[name].path_from_id()}["{key}"]'

        self.queue.append(step)
        return read

    def constrain(
        self, name: str, kind: str, target: str, influence: Variable | None = None, **settings: object
    ) -> None:
        def step() -> None:
            constraint = self.armature.pose.bones[name].constraints.new(kind)
            constraint.target, constraint.subtarget = self.armature, target
            for key, value in settings.items():
                setattr(constraint, key, value)
            if influence:
                add_driver(constraint, "influence", -1, "share", {"share": influence})

        self.queue.append(step)

    def add_turn(self, name: str, source: str, influence: Variable | None = None, share: float = 1) -> None:
        """The bone turns further by a share of the source's own turn, about the same axis of the body."""
        spaces = {"target_space": "LOCAL_OWNER_ORIENT", "owner_space": "LOCAL", "mix_mode": "BEFORE"}
        self.constrain(name, "COPY_ROTATION", source, influence, **spaces)
        self.queue.append(lambda: setattr(self.armature.pose.bones[name].constraints[-1], "influence", share))

    def drive(self, name: str, path: str, index: int, expression: str, **variables: Variable) -> None:
        self.queue.append(lambda: add_driver(self.armature.pose.bones[name], path, index, expression, variables))

    def drive_angle(self, name: str, axis: Vector, expression: str, **variables: Variable) -> None:
        """Turns the bone about an axis of the armature at rest, by the expression's radians."""
        own = self.bones[name].matrix.to_3x3().inverted() @ axis
        self.set(name, rotation_mode="AXIS_ANGLE", rotation_axis_angle=(0, *own))
        self.drive(name, "rotation_axis_angle", 0, expression, **variables)

    def swing_twist(self, name: str, channel: str) -> Variable:
        """Of the bone's own turn: Y is its twist, W the angle of its swing, and X and Z give the swing's axis."""

        def read(variable: bpy.types.DriverVariable) -> None:
            variable.type = "TRANSFORMS"
            target = variable.targets[0]
            target.id, target.bone_target, target.transform_space = self.armature, name, "LOCAL_SPACE"
            target.transform_type, target.rotation_mode = f"ROT_{channel}", "SWING_TWIST_Y"

        return read

    def distance(self, *names: str) -> Variable:
        def read(variable: bpy.types.DriverVariable) -> None:
            variable.type = "LOC_DIFF"
            for target, name in zip(variable.targets, names, strict=True):
                target.id, target.bone_target = self.armature, name

        return read


def add_driver(
    owner: bpy.types.bpy_struct, path: str, index: int, expression: str, variables: Mapping[str, Variable]
) -> bpy.types.FCurve:
    """Expressions keep to the arithmetic that Blender evaluates itself, so they run where scripts are not trusted."""
    curve = owner.driver_add(path, index)
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    while curve.keyframe_points:
        curve.keyframe_points.remove(curve.keyframe_points[0])
    for name, read in variables.items():
        variable = curve.driver.variables.new()
        variable.name = name
        read(variable)
    curve.driver.type, curve.driver.expression = "SCRIPTED", expression
    return curve
