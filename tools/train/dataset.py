"""The bodies to train on: a folder's models, the generator's creatures, and assembled objects."""

from __future__ import annotations

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from .bodies import CLASSES, Body, sample_body
from .gltf import read_model
from .limbs import ROLES, label_rig
from .objects import make_object

GENERATED = {
    "biped": 60,
    "quadruped": 50,
    "hexapod": 40,
    "octopod": 40,
    "avian": 50,
    "serpentine": 40,
    "aquatic": 40,
    "none": 40,
}
ASSEMBLED_OBJECTS = 400
LIMB_ROLES = [role + side for roles in ROLES.values() for role in roles for side in ("_l", "_r")]


def read_body(file: Path, entry: dict[str, Any], random: np.random.Generator) -> Body:
    kind = {"prop": "none", "mechanical": "none"}.get(entry["plan"], entry["plan"])
    kind = entry["kind"] if kind == "other" and entry.get("kind") in CLASSES else kind
    if kind not in CLASSES:
        raise ValueError(f'{file} has the plan "{kind}". Give it one of {", ".join(CLASSES)} in the index.')
    model = read_model(file)
    if not entry.get("artist_poses", True):
        model.poses = model.poses[:0]
    points, normals, rig = sample_body(model, np.array(entry.get("forward", [0, 0, 1])), random)
    body = Body(file.stem, kind, entry.get("author", "unknown"), "forward" in entry and kind != "none", points, normals)
    if rig and body.faces_forward:
        body.rig = rig
        roles = {role: model.names.index(role) for role in LIMB_ROLES if role in model.names}
        for role, position in entry.get("landmarks", {}).items():
            roles[role] = int(np.linalg.norm(model.joints - position, axis=1).argmin())
        complete = kind == "biped" and len(roles) == len(LIMB_ROLES)
        label_rig(body, rig, roles if complete else {}, by_artist="peer_rig" not in entry)
    return body


def read_folder(folder: Path, random: np.random.Generator) -> list[Body]:
    """The models that index.json lists, except any whose `use` is other than "train"."""
    entries = json.loads((folder / "index.json").read_text())
    return [
        read_body(folder / entry["file"], entry, random) for entry in entries if entry.get("use", "train") == "train"
    ]


def generate(generator: Path, random: np.random.Generator) -> list[Body]:
    made = [make_object(random) for _ in range(ASSEMBLED_OBJECTS)]
    with tempfile.TemporaryDirectory() as folder:
        for plan, count in GENERATED.items():
            for seed in range(1000, 1000 + count):  # The tests use low seeds.
                file = Path(folder) / f"{plan}_{seed}.glb"
                command = [str(generator), plan, str(file), f"seed={seed}", "triangles=4000", "damage=none"]
                command += [] if plan == "none" else ["--skinned"]
                command += ["fused=yes"] if plan == "biped" and seed % 8 == 0 else []
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
                made.append(read_body(file, {"plan": plan, "author": "", "forward": [0, 0, 1]}, random))
    return made
