"""IK from sinew's target and pole nodes, with foot roll and snapping.

A hidden chain reaches for the target, and each joint copies a hidden twin on it. So the joints' own axes do not matter.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import bpy
from mathutils import Matrix, Vector

from .builder import Builder, Variable, notes_of

CONTROLS_FORMAT = 1
SLIDER = "ik"  # A property of each target bone: 0 is FK, and 1 is IK.
ROLL = "roll"  # A property of a leg's target: above 0 lifts the heel, and below 0 the toes.
PARTS = "sinew_limb"  # A property of each target bone: the names of the limb's bones.
START_IN_FK = ("head", "neck", "hair", "cape", "skirt", "belt")  # They should go along when the trunk is posed.


@dataclass
class Limb:
    """What the nodes of one limb say. Places are in the armature's space."""

    name: str
    solver: str
    joints: list[str]
    end: str
    target: Vector
    pole: Vector | None


def control_of(item: bpy.types.Object) -> Mapping[str, Any]:
    control = notes_of(item).get("control")
    return control if isinstance(control, dict) and control.get("format") == CONTROLS_FORMAT else {}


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


def add_foot_roll(rig: Builder, limb: Limb, target: str, ik: Variable, up: Vector, floor: float) -> str:
    """The foot hangs from its ball, and that from its heel. Returns the bone that carries the ankle."""
    toe = rig.roles.get("toe" + limb.name.removeprefix("leg"))
    ball = rig.bones[toe].head.copy() if toe else rig.bones[limb.end].tail.copy()
    forward = ball - limb.target - (ball - limb.target).project(up)
    if forward.length < 1e-3 * rig.size:
        return target
    drop = min(limb.target.dot(up) - floor, 2 * (ball - limb.target).length)
    across = up.cross(forward).normalized()
    roll = rig.slider(target, ROLL, 0.0, min=-1.0, max=1.6, subtype="ANGLE", description="From the heel to the toes")
    heel = rig.add(f"{limb.name}_heel", limb.target - up * drop - forward * 0.4, forward, target)
    rig.drive_angle(heel, across, "min(roll,0)", roll=roll)
    pivot = rig.add(f"{limb.name}_ball", ball, forward, heel)
    rig.drive_angle(pivot, across, "max(roll,0)", roll=roll)
    if toe:
        flat = rig.add(f"{limb.name}_toes", ball, forward, heel)
        rig.drive_angle(flat, across, "-max(roll,0)", roll=roll)
        rig.add_turn(toe, flat, ik)
    return rig.add(f"{limb.name}_ankle", limb.target, forward, pivot)


def add_two_bones(rig: Builder, limb: Limb, goal: str, pole: str) -> list[str]:
    """The law of cosines, as sinew solves it. Blender's own solver would not bend a straight limb the same way."""
    hip, knee = (rig.bones[joint].head.copy() for joint in limb.joints)
    line, out = limb.target - hip, rig.bones[pole].head - hip
    toward = (out - out.project(line)).normalized()
    hinge = toward.cross(line).normalized()
    aim = rig.add(f"{limb.name}_aim", hip, line, rig.parent_of(limb.joints[0]), hinge)
    rig.constrain(aim, "DAMPED_TRACK", goal)
    rig.constrain(aim, "LOCKED_TRACK", pole, lock_axis="LOCK_Y", track_axis="TRACK_X")
    # Lengths are in the plane of the hinge, over the limb's reach at rest, so that scaling the rig changes nothing.
    reach = rig.add(f"{limb.name}_reach", limb.target, line / 4, aim)
    lengths = {"now": rig.distance(aim, goal), "rest": rig.distance(aim, reach)}
    down, ahead = (knee - hip).dot(line) / line.length_squared, (knee - hip).dot(toward) / line.length
    a, b = math.hypot(down, ahead), math.hypot(1 - down, ahead)
    lean, span = math.atan2(ahead, down), "max(now/rest,1e-4)"
    bend = lean + math.atan2(ahead, 1 - down)
    upper = rig.add(f"{limb.joints[0]}_solver", hip, knee - hip, aim)
    cosine = f"({a * a - b * b:.8f}/{span}+{span})/{2 * a:.8f}"
    rig.drive_angle(upper, hinge, f"{lean:.8f}-acos(clamp({cosine},-1,1))", **lengths)
    lower = rig.add(f"{limb.joints[1]}_solver", knee, limb.target - knee, upper)
    cosine = f"(pow({span},2)-{a * a + b * b:.8f})/{2 * a * b:.8f}"
    rig.drive_angle(lower, hinge, f"acos(clamp({cosine},-1,1))+{-bend:.8f}", **lengths)
    return [upper, lower]


def add_chain(rig: Builder, limb: Limb, goal: str) -> list[str]:
    places = [rig.bones[joint].head.copy() for joint in limb.joints] + [limb.target]
    solvers: list[str] = []
    for joint, (start, end) in zip(limb.joints, pairwise(places), strict=True):
        solvers.append(rig.add(f"{joint}_solver", start, end - start, solvers[-1] if solvers else rig.parent_of(joint)))
    if limb.solver == "look":
        rig.constrain(solvers[-1], "DAMPED_TRACK", goal)
    else:
        rig.constrain(solvers[-1], "IK", goal, chain_count=len(solvers), use_stretch=False)
    return solvers


def add_limb(rig: Builder, limb: Limb, root: str, up: Vector, floor: float, has_clip: bool) -> None:
    places = [rig.bones[joint].head for joint in limb.joints] + [limb.target]
    lengths = [(end - start).length for start, end in pairwise(places)]
    if min(lengths) < 1e-4 * rig.size:  # Blender deletes a bone with no length.
        return
    handle = Vector((0, 0.15 * sum(lengths), 0))
    goal = target = rig.add(f"{limb.name}_target", limb.target, handle, root, shape="ball")
    # A rig that plays a clip starts in FK, so that it goes on playing it.
    blend = 0.0 if has_clip or limb.name.startswith(START_IN_FK) else 1.0
    ik = rig.slider(target, SLIDER, blend, min=0.0, max=1.0, description="0 is FK, and 1 is IK")
    parts = {"joints": limb.joints + [limb.end] * bool(limb.end)}
    if limb.pole is None:
        solvers = add_chain(rig, limb, goal)
    else:
        if limb.end and limb.name.startswith("leg"):
            goal = add_foot_roll(rig, limb, target, ik, up, floor)
        pole = rig.add(f"{limb.name}_pole", limb.pole, handle / 2, root, shape="diamond")
        solvers = add_two_bones(rig, limb, goal, pole)
        parts["plane"] = [pole, str(rig.parent_of(solvers[0]))]
    for joint, carrier in zip(parts["joints"], [*solvers, goal], strict=False):
        rig.constrain(joint, "COPY_ROTATION", rig.add_like(f"{joint}_twin", joint, carrier), ik)
    rig.queue.append(lambda: rig.armature.pose.bones[target].__setitem__(PARTS, parts))


def refresh(armature: bpy.types.Object) -> None:
    armature.update_tag()
    bpy.context.view_layer.update()


def motion_of(bone: bpy.types.PoseBone) -> Matrix:
    """From rest to posed."""
    return bone.matrix @ bone.bone.matrix_local.inverted()


def snap_to_fk(armature: bpy.types.Object, target: bpy.types.PoseBone) -> None:
    """Turns the joints to where they are seen, and hands the limb to them."""
    refresh(armature)
    joints = [armature.pose.bones[name] for name in target[PARTS]["joints"]]
    if ROLL in target:  # The toes were held flat.
        joints += [child for child in joints[-1].children if notes_of(child.bone).get("role", "").startswith("toe")]
    seen = [
        armature.convert_space(pose_bone=joint, matrix=joint.matrix, from_space="POSE", to_space="LOCAL")
        for joint in joints
    ]
    for joint, matrix in zip(joints, seen, strict=True):
        joint.matrix_basis = matrix
    target[SLIDER] = 0.0
    refresh(armature)


def snap_to_ik(armature: bpy.types.Object, target: bpy.types.PoseBone) -> None:
    """Moves the target and the pole to where the limb is seen, and hands the limb to them."""
    snap_to_fk(armature, target)
    bones = armature.pose.bones
    joints = [bones[name] for name in target[PARTS]["joints"]]
    goal = motion_of(joints[-1]) @ target.bone.matrix_local
    if "plane" in target[PARTS]:
        pole, aim = (bones[name] for name in target[PARTS]["plane"])
        hinge = motion_of(joints[0]).to_3x3() @ aim.bone.matrix_local.col[2].xyz
        toward = (goal.translation - joints[0].head).cross(hinge).normalized()
        place = joints[0].head.lerp(goal.translation, 0.5) + toward * 2 * (joints[1].head - joints[0].head).length
        pole.matrix = Matrix.Translation(place - pole.head) @ pole.matrix
    target.matrix = goal
    if ROLL in target:
        target[ROLL] = 0.0
    target[SLIDER] = 1.0
    refresh(armature)
