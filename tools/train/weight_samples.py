"""Artists' rigs, measured by sinew-weight-sample as the default weighting method measures a mesh."""

from __future__ import annotations

import argparse
import json
import pickle
import re
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from .gltf import Array
from .network import write_whole

FEATURE_LIST = Path(__file__).parents[2] / "kernels/features/feature_list.hpp"
FEATURES = re.findall(r"^    feature_(\w+),", FEATURE_LIST.read_text(), re.MULTILINE)
FEATURE_COUNT, CANDIDATES, ROLE_TRAITS = 64, 6, 8  # The roles are the last features.
POSES, CLIP_POSES = 16, 10  # The rest are random.

# Each rig is measured as it is, and then with other proportions. Fewer nodes than the method's make a step cheaper.
NODE_COUNTS = (1800, 1200)


@dataclass
class Sample:
    """N nodes, in an order that keeps the matrix's factors sparse, and B bones. Lengths are in body lengths."""

    name: str
    author: str
    varied: bool
    positions: Array  # (N, 3)
    areas: Array  # (N,)
    shells: Array  # (N,)
    candidates: Array  # (N, CANDIDATES) bones, or -1
    features: Array  # (N, CANDIDATES, FEATURE_COUNT), in 16 bits
    artist: Array  # (N, B)
    poses: Array  # (POSES, B, 4, 3): the images of the axes and of the origin
    matrix: sparse.csc_array  # (N, N): the Laplacian and the springs, with every diagonal entry stored


def split_arrays(data: bytes, types: list[str]) -> list[Array]:
    arrays, at = [], 0
    for kind in types:
        size = int.from_bytes(data[at : at + 8], "little")
        arrays.append(np.frombuffer(data[at + 8 : at + 8 + size], kind))
        at += 8 + size
    return arrays


def measure(sampler: Path, file: Path, author: str, nodes: int, seed: int) -> Sample:
    done = subprocess.run([sampler, file, str(nodes), str(seed)], capture_output=True, check=False)
    if done.returncode != 0:
        raise ValueError(done.stderr.decode(errors="replace").strip() or f"{sampler} failed on {file}.")
    positions, areas, shells, candidates, features, artist, poses, starts, columns, values = split_arrays(
        done.stdout, ["f4", "f4", "i4", "i4", "f4", "f4", "f4", "i4", "i4", "f8"]
    )
    count = len(areas)
    matrix = sparse.csc_array((values, columns, starts), (count, count))
    regular = matrix + sparse.eye_array(count, format="csc")
    place = splu(regular, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True}).perm_c
    order = np.argsort(place)
    entries = matrix.tocoo()
    return Sample(
        file.stem,
        author,
        seed != 0,
        positions.reshape(count, 3)[order],
        areas[order],
        shells[order].astype(int),
        candidates.reshape(count, CANDIDATES)[order].astype(int),
        features.reshape(count, CANDIDATES, FEATURE_COUNT)[order].astype("f2"),
        artist.reshape(count, -1)[order],
        poses.reshape(POSES, -1, 4, 3).copy(),
        sparse.csc_array((entries.data, (place[entries.row], place[entries.col])), (count, count)),
    )


def load_samples(options: argparse.Namespace) -> list[Sample]:
    """Of the models that each index.json marks as `rigged`, except any whose `use` is other than "train"."""
    cache: Path = options.work / "samples.pickle"
    if not cache.exists():
        made = []
        for folder in options.folders:
            for entry in json.loads((folder / "index.json").read_text()):
                if entry.get("use", "train") != "train" or not entry.get("rigged"):
                    continue
                for variant, nodes in enumerate(NODE_COUNTS):
                    seed = variant and zlib.crc32(f"{options.seed} {variant} {entry['file']}".encode())
                    author = entry.get("author", "unknown")
                    made.append(measure(options.sampler, folder / entry["file"], author, nodes, seed))
        if not made:
            raise ValueError('no model is marked as an artist\'s rig. Give some `"rigged": true` in index.json.')
        write_whole(cache, pickle.dumps(made, protocol=5))
    loaded: list[Sample] = pickle.loads(cache.read_bytes())
    return loaded
