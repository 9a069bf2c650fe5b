"""Drivers that pose helper joints and correctives by the rules in docs/testing.md."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import bpy
from mathutils import Vector

from .builder import Builder, Variable, add_driver

NEXT_PARTS = ("forearm", "hand", "paw", "shin", "foot", "toe", "upper_arm")
HALF_SWING = "sin(a/2+1e-6)"  # The small term gives the ratios below their limits where there is no swing.


class Gauges:
    """Hidden bones that turn as a joint does, with Y along a bone, whatever the joint's own axes are."""

    def __init__(self, rig: Builder) -> None:
        self.rig = rig
        self.made: dict[tuple[str, str], str] = {}

    def next_joint(self, joint: str) -> str | None:
        notes = self.rig.notes

        def rank(child: bpy.types.EditBone) -> tuple[bool, int]:
            return notes[child.name].get("role", "").startswith(NEXT_PARTS), len(child.children_recursive)

        children = self.rig.bones[joint].children
        true_joints = [child for child in children if child.name in notes and "drive" not in notes[child.name]]
        return max(true_joints, key=rank).name if true_joints else None

    def along(self, joint: str) -> Vector:
        bone, following = self.rig.bones[joint], self.next_joint(joint)
        reach = self.rig.bones[following].head - bone.head if following else Vector()
        return reach.normalized() if reach.length > 0 else bone.y_axis.copy()

    def of(self, joint: str, about: str) -> str:
        if (joint, about) not in self.made:
            rig = self.rig
            along = self.along(about) * 0.05 * rig.size
            self.made[joint, about] = rig.add(
                f"{joint}_gauge", rig.bones[joint].head.copy(), along, rig.parent_of(joint)
            )
            rig.add_turn(self.made[joint, about], joint)
        return self.made[joint, about]

    def swing(self, joint: str) -> dict[str, Variable]:
        gauge = self.of(joint, joint)
        return {name: self.rig.swing_twist(gauge, channel) for name, channel in zip("axz", "WXZ", strict=True)}


def drive_helper(gauges: Gauges, helper: str, joint: str, rule: Mapping[str, float]) -> None:
    rig = gauges.rig
    gauge, following = gauges.of(joint, joint), gauges.next_joint(joint)
    twists = {"own": rig.swing_twist(gauge, "Y")}
    further = ""
    if rule["next_twist"] and following:
        twists["next"] = rig.swing_twist(gauges.of(following, joint), "Y")
        further = f"+{rule['next_twist']:.6f}*next"
    rig.hide(helper)
    if rule["swing"] == 1:
        rig.drive_angle(helper, gauges.along(joint), f"{rule['twist'] - 1:.6f}*own{further}", **twists)
        return
    swung, angle = rig.add_like(f"{helper}_swing", gauge, rig.parent_of(joint)), f"{rule['swing']:.6f}*(a/2+1e-6)"
    for index, part in ((0, f"cos({angle})"), (1, "sin(x/2)"), (3, "sin(z/2)")):
        expression = f"{part}*sin({angle})/{HALF_SWING}" if index else part
        rig.drive(swung, "rotation_quaternion", index, expression, **gauges.swing(joint))
    twin = rig.add_like(f"{helper}_twin", helper, swung)
    rig.drive_angle(twin, gauges.along(joint), f"{rule['twist']:.6f}*own{further}", **twists)
    rig.constrain(helper, "COPY_ROTATION", twin)


def drive_corrective(gauges: Gauges, joint: str, rule: Mapping[str, Any]) -> None:
    rig = gauges.rig
    if "skeleton_axis" in rule:
        x, y, z = rule["skeleton_axis"]
        axis = Vector((x, -z, y))  # The importer turns glTF's +Y up to +Z.
    else:
        axis = rig.bones[joint].matrix.to_3x3() @ Vector(rule["axis"])
    own = rig.bones[gauges.of(joint, joint)].matrix.to_3x3().inverted() @ axis
    expression = f"degrees(({own.x:.6f}*sin(x/2)+{own.z:.6f}*sin(z/2))*(a+2e-6)/{HALF_SWING})"
    ramp = [(rule["from"], 0), (rule["peak"], 1)] + [(rule["to"], 0)] * (rule["to"] > rule["peak"])

    def step(shape: bpy.types.ShapeKey, variables: Mapping[str, Variable]) -> None:
        curve = add_driver(shape, "value", -1, expression, variables)
        curve.extrapolation = "CONSTANT"
        for degrees, weight in ramp:
            curve.keyframe_points.insert(degrees, weight).interpolation = "LINEAR"

    for keys in {item.data.shape_keys for item in rig.meshes if item.data.shape_keys}:
        if shape := keys.key_blocks.get(rule["target"]):
            rig.queue.append(partial(step, shape, gauges.swing(joint)))


def add_helper_drivers(rig: Builder) -> None:
    gauges = Gauges(rig)
    for name, notes in rig.notes.items():
        if "drive" in notes and (joint := rig.parent_of(name)):
            drive_helper(gauges, name, joint, notes["drive"])
        for rule in notes.get("correctives", []):
            drive_corrective(gauges, name, rule)
