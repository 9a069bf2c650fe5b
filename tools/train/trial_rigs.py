"""Rigs a folder's models with the built program, at rest and in their artists' poses, and labels each rig."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from .gltf import Array, Model, read_model
from .soundness import Json, fault_of

NOTHING_TO_RIG = 3


@dataclass
class TrialRig:
    name: str
    posed: bool
    fault: str  # Empty if it is sound.
    verdict: str
    confidence: float
    doubts: dict[str, float]


def in_pose(model: Model, turns: Array) -> tuple[Array, Array]:
    """The points and the joints, with each joint turned by a rotation vector."""
    rotations, joints = Rotation.from_rotvec(turns).as_matrix(), model.joints.copy()
    for joint, parent in enumerate(model.parents):
        if parent >= 0:
            joints[joint] = joints[parent] + rotations[parent] @ (model.joints[joint] - model.joints[parent])
            rotations[joint] = rotations[parent] @ rotations[joint]
    offsets = model.points[:, None] - model.joints[model.influences]
    moved = np.einsum("vkij,vkj->vki", rotations[model.influences], offsets) + joints[model.influences]
    return np.einsum("vk,vki->vi", model.weights, moved), joints


def variants(folder: Path, entry: Json, poses: int) -> Iterator[tuple[Json, Array, Array]]:
    """The entry, points and triangles at rest; and then of a biped with landmarks in its strongest poses."""
    model = read_model(folder / entry["file"])
    yield entry, model.points, model.triangles
    if "landmarks" not in entry or not entry.get("artist_poses", True) or len(model.poses) == 0:
        return
    nearest = {role: np.linalg.norm(model.joints - at, axis=1).argmin() for role, at in entry["landmarks"].items()}
    strengths = np.linalg.norm(model.poses[:, list(nearest.values())], axis=2).sum(1)
    for pose in np.argsort(-strengths, kind="stable")[: 2 * poses : 2]:
        points, joints = in_pose(model, model.poses[pose])
        # A pose may turn the chest or the hips, so it has no one front.
        posed = {key: value for key, value in entry.items() if key != "forward"}
        yield posed | {"landmarks": {role: joints[k] for role, k in nearest.items()}}, points, model.triangles


def write_ply(file: Path, points: Array, triangles: Array) -> None:
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"element face {len(triangles)}", "property list int int vertex_indices", "end_header\n"]
    faces = np.column_stack([np.full(len(triangles), 3), triangles]).astype("<i4")
    file.write_bytes("\n".join(header).encode() + points.astype("<f4").tobytes() + faces.tobytes())


def trial_rigs(folder: Path, entry: Json, poses: int, program: Path, options: list[str]) -> Iterator[TrialRig]:
    """There is none for a thing that the program does not take for a creature."""
    for index, (truth, points, triangles) in enumerate(variants(folder, entry, poses)):
        with tempfile.TemporaryDirectory() as scratch:
            bare, output, report_file = (Path(scratch) / name for name in ("bare.ply", "rig.glb", "report.json"))
            write_ply(bare, points, triangles)
            command = [program, "rig", bare, "-o", output, "--report", report_file, *options]
            done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
            if done.returncode not in (0, NOTHING_TO_RIG):
                raise ValueError(f"{entry['file']} could not be rigged: {done.stderr.strip()}")
            report = json.loads(report_file.read_text()) if done.returncode == 0 else {}
            if "confidence" in report:
                fault = fault_of(truth, report, read_model(output))
                yield TrialRig(
                    entry["file"], index > 0, fault, report["verdict"], report["confidence"], report["anatomy"]
                )
