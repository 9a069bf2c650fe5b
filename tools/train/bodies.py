"""A model as training sees it: points spread evenly over its surface, facing +Z, with the longest side 1."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial.transform import Rotation

from .gltf import Array, Model

# The orders of the network's outputs, which host/skeleton/label/labels.hpp repeats.
CLASSES = [
    "biped",
    "quadruped",
    "hexapod",
    "octopod",
    "avian",
    "serpentine",
    "aquatic",
    "theropod",
    "dragon",
    "other",
    "none",
]
LEG, ARM, WING = 0, 1, 2
KEYPOINTS = 2 + 3 * 2 * 4  # The head's joint and its centre; then four along each limb, left before right.
TRUNK, HEAD, OTHER_LIMB, ATTACHMENT, PARTS = 0, 1, 2, 3, 4 + 3 * 2 * 3  # Then three segments of each limb.
UNKNOWN = -100  # The label that PyTorch's cross entropy ignores.

LATTICE = 48  # Cells along the longest side. Each gives one point, so that layered skin counts once.
DENSE_SAMPLES = 16000


def first_keypoint(limb: int, side: int) -> int:
    return 2 + 4 * (2 * limb + side)


def first_part(limb: int, side: int) -> int:
    return 4 + 3 * (2 * limb + side)


@dataclass
class Rig:
    influences: Array  # (N, 2): the two joints that move each point most
    blend: Array  # (N,): the weight of the second
    names: list[str]
    parents: Array  # (J,)
    joints: Array  # (J, 3)
    poses: Array  # (P, J, 3)
    parts: Array = field(init=False)  # (J,)
    keypoints: Array = field(default_factory=lambda: np.zeros((KEYPOINTS, 3)))
    carriers: Array = field(default_factory=lambda: np.zeros(KEYPOINTS, int))  # The joint that moves each keypoint.
    trust: Array = field(default_factory=lambda: np.zeros(KEYPOINTS))  # Its weight in the loss: 0 if it is unknown.

    def __post_init__(self) -> None:
        self.parts = np.full(len(self.parents), UNKNOWN)

    def descendants(self) -> Array:
        """(J, J): whether the column's joint is the row's or hangs from it."""
        below = np.eye(len(self.parents), dtype=bool)
        for joint in reversed(range(len(self.parents))):
            if self.parents[joint] >= 0:
                below[self.parents[joint]] |= below[joint]
        return below


@dataclass
class Body:
    name: str
    kind: str  # One of CLASSES.
    author: str  # Empty for a generated body.
    faces_forward: bool  # False where the front is unknown.
    points: Array  # (N, 3), in random order
    normals: Array  # (N, 3), of either sign
    rig: Rig | None = None


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.sqrt((vectors * vectors).sum(-1, keepdims=True) + 1e-30)
    return scaled


def one_per_cell(points: Array, random: np.random.Generator) -> Array:
    """The indices, shuffled, of one point in each occupied cell of the lattice."""
    order = random.permutation(len(points))
    cells = ((points[order] - points.min(0)) * (LATTICE / np.ptp(points, axis=0).max())).astype(int)
    first = np.unique(cells @ [1, 64, 4096], return_index=True)[1]
    chosen: Array = order[np.sort(first)]
    return chosen


def sample_body(model: Model, forward: Array, random: np.random.Generator) -> tuple[Array, Array, Rig | None]:
    """Points, normals and the rig, turned about Y so that `forward` is +Z."""
    turn = Rotation.from_rotvec([0, -np.arctan2(forward[0], forward[2]), 0]).as_matrix()
    corners = (model.points @ turn.T)[model.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    triangles = random.choice(len(areas), DENSE_SAMPLES, p=areas / areas.sum())
    barycentric = random.dirichlet(np.ones(3), DENSE_SAMPLES)
    points = np.einsum("nk,nki->ni", barycentric, corners[triangles])
    centre, size = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max()
    kept = one_per_cell(points, random)
    triangles, rig = triangles[kept], None
    if model.names:
        vertices = model.triangles[triangles]
        weights = np.zeros((len(kept), len(model.names) + 1))
        rows = np.arange(len(kept))[:, None, None]
        np.add.at(weights, (rows, model.influences[vertices]), model.weights[vertices] * barycentric[kept, :, None])
        influences = np.argsort(-weights, axis=1, kind="stable")[:, :2]
        top = np.take_along_axis(weights, influences, 1)
        rig = Rig(
            np.minimum(influences, len(model.names) - 1),
            (top[:, 1] / (top.sum(1) + 1e-9)).astype("f4"),
            model.names,
            model.parents,
            (model.joints @ turn.T - centre) / size,
            model.poses @ turn.T if len(model.poses) else model.poses,
        )
    return ((points[kept] - centre) / size).astype("f4"), unit(normals[triangles]).astype("f4"), rig
