"""Whether a rig is sound: an animator could use it. The truth is the model's entry in its folder's index."""

from __future__ import annotations

from typing import Any

import numpy as np

from .gltf import Array, Model

Json = dict[str, Any]

LEAST_LIMB_SHARE = 0.002  # Of the skin, beyond each elbow and knee.
MOST_LIMB_ERROR, MISSING_JOINT_ERROR = 0.09, 0.25  # In body lengths.
PLANS_OF_KIND = {"theropod": {"avian", "biped"}, "dragon": {"quadruped", "avian", "biped"}}


def is_object(entry: Json) -> bool:
    return entry["plan"] in ("none", "prop", "mechanical")


def plan_is_right(entry: Json, plan: str) -> bool:
    if entry["plan"] != "other" or plan == "other":
        return bool(plan == entry["plan"])
    return entry.get("kind") not in PLANS_OF_KIND or plan in PLANS_OF_KIND[entry["kind"]]


def faces_right(entry: Json, report: Json) -> bool:
    sign, axis = report["forward"]
    ahead = int(sign + "1") * entry["forward"]["xyz".index(axis)] if "forward" in entry else 1
    return bool(report["up"] == "+y" and ahead > 0.5)


def skin_share(rig: Model, root: str) -> float:
    """The share of the surface that the named joint moves, with all that hangs from it."""
    moved = np.array(rig.names) == root
    for joint, parent in enumerate(rig.parents):
        moved[joint] |= parent >= 0 and moved[parent]
    a, b, c = rig.points[rig.triangles.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1)
    followed = (rig.weights * moved[rig.influences]).sum(1)[rig.triangles].mean(1)
    return float(followed @ areas / areas.sum())


def limb_error(rig: Model, landmarks: dict[str, Array]) -> float:
    size = np.ptp(rig.points, axis=0).max()
    gaps = [
        np.linalg.norm(rig.joints[rig.names.index(role)] - position) / size if role in rig.names else np.inf
        for role, position in landmarks.items()
    ]
    return float(np.minimum(gaps, MISSING_JOINT_ERROR).mean())


def fault_of(entry: Json, report: Json, rig: Model) -> str:
    """The first thing wrong with a rig whose joints are named for their roles, or nothing."""
    if is_object(entry):
        return "object"
    if not plan_is_right(entry, report["plan"]):
        return "plan"
    if not faces_right(entry, report):
        return "facing"
    outer_limbs = ("forearm_l", "forearm_r", "shin_l", "shin_r") if entry["plan"] in ("biped", "quadruped") else ()
    if any(skin_share(rig, role) < LEAST_LIMB_SHARE for role in outer_limbs):
        return "missing limb"
    return "limbs" if "landmarks" in entry and limb_error(rig, entry["landmarks"]) > MOST_LIMB_ERROR else ""
