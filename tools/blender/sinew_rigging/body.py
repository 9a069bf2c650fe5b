"""The controls of the root, hips, spine, head and fingers. Every joint is its own FK control too."""

from mathutils import Vector

from .builder import Builder

FINGERS = ("thumb", "index", "middle", "ring", "little")
RINGS = {"head": 0.09, "neck": 0.05, "spine": 0.08, "clavicle": 0.04, "upper_arm": 0.05, "forearm": 0.04}
RINGS |= {"hand": 0.035, "thigh": 0.06, "shin": 0.05, "foot": 0.04, "toe": 0.03}  # Radii, of the skeleton's size.


def up_axis(rig: Builder) -> Vector:
    """The axis that the legs hang along, or else Blender's."""
    if "thigh_l" not in rig.roles or "shin_l" not in rig.roles:
        return Vector((0, 0, 1))
    leg = rig.bones[rig.roles["thigh_l"]].head - rig.bones[rig.roles.get("foot_l", rig.roles["shin_l"])].head
    axis = max(range(3), key=lambda k: abs(float(leg[k])) * (2 if k == 2 else 1))
    return Vector([(1 if leg[k] > 0 else -1) * (k == axis) for k in range(3)])


def floor_height(rig: Builder, up: Vector) -> float:
    to_armature = rig.armature.matrix_world.inverted()
    places = [to_armature @ item.matrix_world @ Vector(corner) for item in rig.meshes for corner in item.bound_box]
    return float(min(place.dot(up) for place in places or [bone.head for bone in rig.bones]))


def add_root(rig: Builder, up: Vector, floor: float) -> str:
    """It carries the joints and the IK targets."""
    tops = [bone for bone in rig.bones if bone.parent is None]
    below = tops[0].head + up * (floor - tops[0].head.dot(up))
    root = rig.add("root_control", below, up * 0.35 * rig.size, None, shape="ring")
    for bone in tops:
        bone.parent = rig.bones[root]
    return root


def add_body_controls(rig: Builder, up: Vector) -> None:
    for role, name in rig.roles.items():
        if radius := RINGS.get(role.removesuffix("_l").removesuffix("_r").rstrip("_0123456789")):
            rig.shape(name, "ring", radius * rig.size)
    if "hips" in rig.roles:
        rig.shape(rig.roles["hips"], "square", 0.2 * rig.size)
    if spine := rig.chain("spine"):
        middle = rig.bones[spine[len(spine) // 2]].head.copy()
        along = (rig.bones[spine[-1]].head - rig.bones[spine[0]].head).normalized() if len(spine) > 1 else up
        control = rig.add("spine_control", middle, along * 0.14 * rig.size, rig.parent_of(spine[0]), shape="ring")
        rig.set(control, lock_location=(True,) * 3)
        for name in spine:
            rig.add_turn(name, control, share=1 / len(spine))
    for side in ("_l", "_r"):
        add_curls(rig, side)


def add_curls(rig: Builder, side: str) -> None:
    """A control for each finger, whose turn every joint of the finger takes, and one for all but the thumb."""
    fingers = {finger: joints for finger in FINGERS if (joints := rig.chain(finger, side))}

    def add(name: str, first: str, radius: float, joints: list[str]) -> None:
        control = rig.add_like(f"{name}{side}_curl", first, rig.parent_of(first), shape="diamond")
        rig.shape(control, "diamond", radius * rig.size)
        rig.set(control, lock_location=(True,) * 3)
        for joint in joints:
            rig.add_turn(joint, control)

    for finger, joints in fingers.items():
        add(finger, joints[0], 0.01, joints)
    fist = [joints for finger, joints in fingers.items() if finger != "thumb"]
    if len(fist) > 1:
        add("fingers", fist[len(fist) // 2][0], 0.025, [joint for joints in fist for joint in joints])
