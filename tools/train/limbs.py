"""Keypoints and part labels from an artist's rig: by roles where they are known, and otherwise by its structure."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from .bodies import ARM, HEAD, LEG, OTHER_LIMB, TRUNK, UNKNOWN, WING, Body, Rig, first_keypoint, first_part
from .gltf import Array

ROLES = {LEG: ("thigh", "shin", "foot"), ARM: ("upper_arm", "forearm", "hand")}
BIPED_SHARES = {LEG: (0.41, 0.80), ARM: (0.40, 0.76)}  # Of a limb's length, at its second and third joints.
ANIMAL_SHARES = (0.36, 0.68)  # So an animal's keypoints identify a limb, but are not its anatomical joints.
MOST_MISMATCH = 0.2  # In body lengths, between a limb's tip and the mirror image of its partner's.


@dataclass
class Branch:
    """A joint whose skin, with that of all below it, lies on one side of the body."""

    side: int
    chain: list[int]  # From that joint toward the tip.
    tip: Array
    skin: Array

    def length(self, rig: Rig) -> float:
        return float(arc_lengths(np.vstack([rig.joints[self.chain], self.tip]))[-1])


def arc_lengths(line: Array) -> Array:
    return np.concatenate([[0], np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()])


def branch_from(body: Body, rig: Rig, below: Array, root: int, side: int) -> Branch | None:
    owners = rig.influences[:, 0]
    mine = below[root][owners]
    if mine.sum() < 4:
        return None
    reach = np.zeros(len(rig.parents))
    for joint in np.flatnonzero(below[root])[1:]:
        reach[joint] = reach[rig.parents[joint]] + np.linalg.norm(rig.joints[joint] - rig.joints[rig.parents[joint]])
    skin = body.points[mine]
    far = reach[owners[mine]] + np.linalg.norm(skin - rig.joints[owners[mine]], axis=1)
    farthest = np.argsort(-far)[: max(2, len(far) // 40)]
    chain = [int(owners[mine][farthest[0]])]
    while chain[0] != root:
        chain.insert(0, int(rig.parents[chain[0]]))
    near_tip = np.linalg.norm(skin[farthest] - skin[farthest[0]], axis=1) < 0.06
    return Branch(side, chain, skin[farthest[near_tip]].mean(0), skin)


def side_branches(body: Body, rig: Rig, below: Array) -> list[Branch]:
    middle = np.median(body.points[:, 0])
    branches, taken = [], np.zeros(len(rig.parents), bool)
    for joint in range(len(rig.parents)):
        across = body.points[below[joint][rig.influences[:, 0]], 0] - middle
        if taken[joint] or len(across) == 0 or 0.12 < (across > 0).mean() < 0.88:
            continue
        if branch := branch_from(body, rig, below, joint, int(across.mean() < 0)):
            branches.append(branch)
            taken |= below[joint]
    return branches


def name_branches(body: Body, rig: Rig, branches: list[Branch]) -> dict[int, Branch]:
    """Which of one side's branches are its leg, arm (or foreleg) and wing."""
    floor, height = body.points[:, 1].min(), np.ptp(body.points[:, 1])
    rest = sorted(branches, key=lambda branch: -len(branch.skin) * branch.length(rig))
    named = {}
    if body.kind in ("avian", "dragon") and rest:
        wing = max(rest, key=lambda branch: abs(float(branch.tip[0])) * len(branch.skin))
        if wing.tip[1] > floor + 0.1 * height or abs(wing.tip[0]) > 0.3:
            named[WING] = wing
            rest = [branch for branch in rest if branch is not wing]
    standing = [branch for branch in rest if branch.skin[:, 1].min() < floor + 0.15 * height]
    if body.kind == "quadruped" or (body.kind == "dragon" and len(standing) > 1):
        legs = sorted(standing[:2], key=lambda branch: float(rig.joints[branch.chain[0], 2] + branch.tip[2]))
        return named | {LEG: legs[0], ARM: legs[1]} if len(legs) == 2 else named
    if standing:
        named[LEG] = standing[0]
        arms = [branch for branch in rest if branch is not standing[0] and branch.length(rig) > 0.08]
        if arms and body.kind in ("biped", "theropod"):
            named[ARM] = arms[0]
    return named


def label_limb(rig: Rig, below: Array, limb: int, branch: Branch, stops: Array, trust: float) -> None:
    """`stops` are the arc lengths of the limb's three joints along the branch."""
    line = np.vstack([rig.joints[branch.chain], branch.tip])
    along = arc_lengths(line)
    stops = np.append(stops, along[-1])
    slots = slice(first_keypoint(limb, branch.side), first_keypoint(limb, branch.side) + 4)
    rig.keypoints[slots] = np.transpose([np.interp(stops, along, column) for column in line.T])
    rig.carriers[slots] = np.array(branch.chain)[np.searchsorted(along[:-1], stops + 1e-6) - 1]
    rig.trust[slots] = trust * np.array([1, 1, 1, 0.5])
    for joint, middle in zip(branch.chain, (along[:-1] + along[1:]) / 2, strict=True):
        segment = int(np.searchsorted(stops[:3], middle)) - 1
        rig.parts[below[joint]] = TRUNK if segment < 0 else first_part(limb, branch.side) + segment


def guess_stops(body: Body, rig: Rig, limb: int, branch: Branch) -> Array:
    line = np.vstack([rig.joints[branch.chain], branch.tip])
    along = arc_lengths(line)
    if body.kind == "biped" and len(branch.chain) >= 3:
        options = np.array(list(combinations(along[:-1], 3)))
        shares = (options[:, 1:] - options[:, :1]) / (along[-1] - options[:, :1] + 1e-9)
        misfit = np.abs(shares - BIPED_SHARES[limb]).sum(1) + 0.5 * options[:, 0] / along[-1]
        if misfit.min() < 0.3:
            return np.array(options[misfit.argmin()])
    # A clavicle or a side of the pelvis begins near the middle, and is no part of the limb.
    across = np.abs(line[:, 0] - np.median(body.points[:, 0]))
    clear = 0.45 * min(float(np.interp(0.5 * along[-1], along, across)), 0.06)
    top = min(along[np.argmax(across >= clear)], 0.3 * along[-1])
    stops: Array = top + (along[-1] - top) * np.array(
        [0, *(BIPED_SHARES[limb] if body.kind == "biped" else ANIMAL_SHARES)]
    )
    return stops


def label_head(body: Body, rig: Rig, below: Array, trust: float) -> None:
    heads = [joint for joint, name in enumerate(rig.names) if "head" in name.lower()]
    skin = body.points[below[heads[0]][rig.influences[:, 0]]] if heads else body.points[:0]
    if 0.01 < len(skin) / len(body.points) < 0.7:
        rig.parts[below[heads[0]]] = HEAD
        rig.keypoints[:2] = rig.joints[heads[0]], np.median(skin, axis=0)
        rig.carriers[:2], rig.trust[:2] = heads[0], trust
    else:
        rig.parts[rig.parts == TRUNK] = UNKNOWN


def label_rig(body: Body, rig: Rig, roles: dict[str, int], by_artist: bool) -> None:
    """Fills the rig's parts and keypoints. `roles` gives a biped's twelve limb joints, or is empty."""
    below = rig.descendants()
    branches = side_branches(body, rig, below)
    trust = 1.0 if roles else 0.6 if by_artist else 0.3
    rig.parts[:] = TRUNK
    for branch in branches:
        rig.parts[below[branch.chain[0]]] = OTHER_LIMB
    if roles:
        for limb, names in ROLES.items():
            for side, suffix in enumerate(("_l", "_r")):
                chain = [roles[name + suffix] for name in names]
                end = branch_from(body, rig, below, chain[2], side)
                wrist, forearm = rig.joints[chain[2]], rig.joints[chain[2]] - rig.joints[chain[1]]
                # A sword is skinned to the hand that holds it, but is not its tip.
                plain = end and np.linalg.norm(end.tip - wrist) < 1.3 * np.linalg.norm(forearm)
                tip = end.tip if end and plain else wrist + 0.5 * forearm
                rig.parts[rig.parents[chain[0]]] = TRUNK
                label_limb(rig, below, limb, Branch(side, chain, tip, tip), arc_lengths(rig.joints[chain]), trust)
    elif body.kind in ("biped", "quadruped", "avian", "theropod", "dragon"):
        left, right = (name_branches(body, rig, [b for b in branches if b.side == side]) for side in (0, 1))
        rig.parts[rig.parts == OTHER_LIMB] = UNKNOWN
        for limb in sorted(left.keys() & right.keys()):
            if np.linalg.norm(left[limb].tip * [-1, 1, 1] - right[limb].tip) < MOST_MISMATCH:
                for branch in (left[limb], right[limb]):
                    label_limb(rig, below, limb, branch, guess_stops(body, rig, limb, branch), trust)
    label_head(body, rig, below, trust if by_artist or roles else 0)
    if not by_artist and not roles:
        rig.parts[rig.parts <= OTHER_LIMB] = UNKNOWN
