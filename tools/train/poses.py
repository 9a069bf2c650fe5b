"""New poses and proportions for a rig, many at a time."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from .bodies import ARM, HEAD, LEG, WING, Body, Rig, first_keypoint, first_part, unit
from .gltf import Array

X, Y, Z = np.eye(3)


def mirrored_field(positions: Array, count: int, columns: int, random: np.random.Generator) -> Array:
    """(count, J, columns) of smooth noise of unit variance, the same on both sides of the body."""
    folded = np.column_stack([np.abs(positions[:, 0]), positions[:, 1:]])
    waves = folded @ random.normal(0, 6, (count, 3, columns)) + random.uniform(0, 7, (count, 1, columns))
    field: Array = np.sqrt(2) * np.sin(waves)
    return field


def rotation_between(start: Array, ends: Array) -> Array:
    vectors: Array = unit(np.cross(start, ends)) * np.arccos(np.clip(ends @ start, -1, 1))[:, None]
    return vectors


def pose_limbs(body: Body, rig: Rig, turns: Array, active: Array, random: np.random.Generator) -> None:
    """Adds to `turns` what a biped does with its limbs and a bird with its wings. `active` poses are asymmetric."""
    count = len(turns)

    def draw(low: float, high: float, chance: float) -> Array:
        """(2, count) radians, for each side."""
        angles = np.radians(random.uniform(low, high, (2, count))) * (random.random((2, count)) < chance)
        return np.where(active, angles, angles[0])

    droop, swing, elbow = draw(15, 88, 0.85) - draw(0, 130, 0.12), draw(-35, 80, 0.45), draw(0, 115, 0.5)
    stride, spread, knee, flap = draw(-40, 80, 0.7), draw(-6, 22, 0.6), draw(0, 90, 0.6), draw(-45, 60, 0.6)
    aimed = random.random((count, 1)) < 0.55
    arms, legs = np.where(active, 1, 0.5), np.where(active | (random.random(count) < 0.08), 1, 0.1)
    for side, sign in enumerate((1, -1)):
        arm, leg, wing = (first_keypoint(limb, side) for limb in (ARM, LEG, WING))
        if rig.trust[wing] > 0:
            turns[:, rig.carriers[wing]] += np.outer(sign * flap[side], Z)
        if body.kind != "biped":
            continue
        if rig.trust[arm] > 0 and rig.carriers[arm] != rig.carriers[arm + 1]:
            rest = unit(rig.keypoints[arm + 1] - rig.keypoints[arm])
            ahead = arms * swing[side]
            aim = np.outer(sign * np.cos(droop[side]), X) - np.outer(np.sin(droop[side]), Y)
            aim = aim * np.cos(ahead)[:, None] + np.outer(np.sin(ahead), Z)
            hinge = unit(np.cross(rest, Z + np.outer(random.normal(0, 0.5, count), Y)))
            for joint, turn in ((arm, rotation_between(rest, aim)), (arm + 1, hinge * (arms * elbow[side])[:, None])):
                turns[:, rig.carriers[joint]] = np.where(aimed, turn, turns[:, rig.carriers[joint]])
        if rig.trust[leg] > 0:
            turns[:, rig.carriers[leg]] += aimed * (
                np.outer(-legs * stride[side], X) + np.outer(sign * spread[side], Z)
            )
            turns[:, rig.carriers[leg + 1]] += aimed * np.outer(legs * knee[side], X)


def draw_poses(body: Body, rig: Rig, count: int, random: np.random.Generator) -> Array:
    """(count, J, 3, 4): skinning matrices from the rest pose."""
    joints, parents = rig.joints, rig.parents
    owners = rig.influences[:, 0]
    skin = np.bincount(owners, minlength=len(joints))[:, None]
    centroids = np.stack([np.bincount(owners, column, len(joints)) for column in body.points.T], 1) / np.maximum(
        skin, 1
    )
    bones = np.where(skin > 3, 2 * (centroids - joints), 0)
    sizes = rig.descendants().sum(1)
    for joint in np.argsort(sizes, kind="stable"):  # A bone runs to the child that has the most descendants.
        if parents[joint] >= 0:
            bones[parents[joint]] = joints[joint] - joints[parents[joint]]
    freedom = np.sqrt(np.minimum(np.linalg.norm(bones, axis=1), 0.2) / 0.1)[:, None] * (parents >= 0)[:, None]

    active = random.random(count) < (0.45 if body.kind == "biped" else 0.3)
    sides = np.sign(joints[:, :1]) * (np.abs(joints[:, :1]) > 0.015)
    turns = mirrored_field(joints, count, 3, random) * np.column_stack([np.ones(len(joints)), 0.5 * sides, 0.5 * sides])
    turns += active[:, None, None] * random.normal(size=turns.shape)
    sway = {"biped": 0.1, "serpentine": 0.4, "aquatic": 0.12}.get(body.kind, 0.2)
    turns *= freedom * random.uniform(0, sway, (count, 1, 1))
    if len(rig.poses):
        amounts = (active * random.uniform(0, 1.3, count)).clip(0, 1)
        turns += rig.poses[random.integers(len(rig.poses), size=count)] * amounts[:, None, None]
    pose_limbs(body, rig, turns, active, random)

    strength = random.uniform(0, 0.25, (count, 1, 1))
    scales = np.exp(strength * mirrored_field(joints, count, 2, random))
    scales[:, :, 0] *= np.exp(random.normal(0.03, 0.15, (count, 1)))
    scales[:, rig.parts >= first_part(LEG, 0)] *= np.exp(random.normal(-0.03, 0.15, (count, 1, 2)))
    heads = np.exp(random.normal(0, 0.12, count) + (random.random(count) < 0.2) * random.uniform(0, 0.8, count))
    small_head = (rig.parts[owners] == HEAD).mean() < 0.2
    scales[:, rig.parts == HEAD] = (heads if small_head else heads**-0.5)[:, None, None]
    along = unit(bones)[:, :, None] * unit(bones)[:, None, :]
    stretch = scales[:, :, :1, None] * (np.eye(3) - along) + scales[:, :, 1:, None] * along

    rotations = Rotation.from_rotvec(turns.reshape(-1, 3)).as_matrix().reshape(count, -1, 3, 3)
    matrices = np.zeros((count, len(joints), 3, 4))
    for joint, parent in enumerate(parents):
        position = joints[joint]
        if parent >= 0:
            rotations[:, joint] = rotations[:, parent] @ rotations[:, joint]
            position = matrices[:, parent] @ np.append(position, 1)
        matrices[:, joint, :, :3] = rotations[:, joint] @ stretch[:, joint]
        matrices[:, joint, :, 3] = position - matrices[:, joint, :, :3] @ joints[joint]
    return matrices.astype("f4")
