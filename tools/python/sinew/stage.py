"""The stages of `rig`, one at a time. Everything is in the mesh's own space and units, and no file is written.

Each call makes afresh what it needs of the stages before it.
"""

import warnings
from typing import Any, Unpack

import numpy as np

from . import _arrays, _engine
from . import _options as typed
from ._arrays import Floats, Indices, Joint, Mesh, Skeleton, Voxels, Weights
from ._request import encode, path_bytes
from ._types import File

__all__ = ["fit", "geodesics", "read", "read_skeleton", "voxelize", "weigh", "weld"]


def _mesh(model: File | Mesh) -> Mesh:
    # A mesh's arrays may have been replaced since it was made, so they are checked again.
    return Mesh(model.points, model.triangles) if isinstance(model, Mesh) else read(model)


def _joints(skeleton: File | Skeleton) -> list[Joint]:
    return _arrays.checked_joints(skeleton if isinstance(skeleton, Skeleton) else read_skeleton(skeleton))


def _skeleton(joints: list[tuple[Any, ...]], plan: str, said: list[str]) -> Skeleton:
    for sentence in said:
        warnings.warn(sentence, stacklevel=3)
    return Skeleton([Joint(*joint) for joint in joints], plan)


def read(input: File, **options: Unpack[typed.ReadOptions]) -> Mesh:
    """What a model's scene shows at rest. Its points are in the order of the rows that `export_weights` writes."""
    return _arrays.mesh_in(*_engine.read(path_bytes(input), *encode(options)))


def read_skeleton(input: File) -> Skeleton:
    """The skeleton of a skinned model, or that in a skeleton file."""
    return _skeleton(*_engine.read_skeleton(path_bytes(input)))


def weld(input: File | Mesh, **options: Unpack[typed.ReadOptions]) -> tuple[Mesh, Indices]:
    """The mesh with coincident points merged, and for each point that was given, its place in that."""
    points, triangles, index = _engine.weld(_mesh(input), *encode(options))
    return _arrays.mesh_in(points, triangles), np.frombuffer(index, np.uint32)


def voxelize(input: File | Mesh, **options: Unpack[typed.VoxelizeOptions]) -> Voxels:
    """The mesh as a solid. `resolution` is 8 to 400 cubes along its longest side; by default, as many as suit it."""
    return _arrays.voxels_in(*_engine.voxelize(_mesh(input), *encode(options)))


def fit(input: File | Mesh, **options: Unpack[typed.FitOptions]) -> Skeleton:
    """Recognises the body plan, and gives the skeleton that `rig` would."""
    return _skeleton(*_engine.fit(_mesh(input), *encode(options)))


def geodesics(input: File | Mesh, skeleton: File | Skeleton, **options: Unpack[typed.ReadOptions]) -> Floats:
    """Lengths through the solid from each bone, as points x joints. Infinite for a joint that takes no skin."""
    joints = _joints(skeleton)
    return _arrays.floats_in(_engine.geodesics(_mesh(input), joints, *encode(options)), len(joints))


def weigh(input: File | Mesh, skeleton: File | Skeleton, **options: Unpack[typed.WeighOptions]) -> Weights:
    """The weights that `bind` would give."""
    mesh = _mesh(input)
    joints, values, said = _engine.weigh(mesh, _joints(skeleton), *encode(options))
    for sentence in said:
        warnings.warn(sentence, stacklevel=2)
    shape = len(mesh.points), -1
    return Weights(np.frombuffer(joints, np.uint16).reshape(shape), np.frombuffer(values, np.float32).reshape(shape))
