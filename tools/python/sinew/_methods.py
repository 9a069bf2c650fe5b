"""Weighting methods that are written in Python. They get what sinew/method.hpp gives those in C++."""

import threading
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _engine
from ._arrays import Floats, Indices, Joint, Mesh, Skeleton, Voxels, floats_in, indices, mesh_in, numbers, voxels_in
from ._request import path_bytes
from ._types import File


@dataclass(frozen=True)
class Parameter:
    """A number that tunes a method."""

    name: str
    """Lower-case letters, digits and hyphens."""
    preset: float
    least: float
    most: float
    meaning: str = ""


class MethodContext:
    """One model, scaled to a longest side of 1. Its calls run on the job's backend, until the method returns."""

    mesh: Mesh
    """With coincident points merged."""
    skeleton: Skeleton

    def __init__(self, context: _engine.Context, mesh: Mesh, skeleton: Skeleton) -> None:
        self._context, self.mesh, self.skeleton = context, mesh, skeleton
        self._joints = len(skeleton.joints)

    def parameter(self, name: str) -> float:
        return self._context.parameter(name)

    def voxelize(self, resolution: int = 0) -> Voxels:
        """Fills the mesh with 8 to 400 cubes along its longest side, or with 0 as many as suit it.

        The next two calls use the solid that was made last, and that of resolution 0 until one is.
        """
        return voxels_in(*self._context.voxelize(resolution))

    def nearest_voxels(self, places: ArrayLike) -> Indices:
        flat = numbers(places, "places", "", (None, 3), "fiu").astype(np.float32).ravel()
        return np.frombuffer(self._context.nearest_voxels(flat), np.uint32)

    def geodesics(self, voxels: ArrayLike) -> Floats:
        """Lengths through the solid from each bone, as voxels x joints. Infinite for a joint that takes no skin."""
        return floats_in(self._context.geodesics(indices(voxels, "voxels", "", (None,))), self._joints)

    def solve(
        self, rows: ArrayLike, columns: ArrayLike, values: ArrayLike, right_sides: ArrayLike, *, bounded: bool = False
    ) -> Floats:
        """X, where A X = B, and B is `right_sides`.

        A is symmetric and positive definite. It is given as entries of both its triangles, and those in one place are
        added. If `bounded`, each column x is instead the least of x.Ax / 2 - b.x with every entry from 0 to 1.
        """
        sides = numbers(right_sides, "right sides", "", (None, None), "fiub").astype(np.float64)
        amounts = numbers(values, "values", "", (None,), "fiu")
        entries = np.empty(len(amounts), [("row", np.uint32), ("column", np.uint32), ("value", np.float64)])
        entries["row"] = indices(rows, "rows", "", amounts.shape, len(sides))
        entries["column"] = indices(columns, "columns", "", amounts.shape, len(sides))
        entries["value"] = amounts
        width = sides.shape[1]
        return floats_in(self._context.solve(entries.view(np.uint8), sides.ravel(), width, bounded), width)


Weigh = Callable[[MethodContext], ArrayLike]

_added: dict[str, tuple[Weigh, list[Parameter]]] = {}
_adding = threading.Lock()


def _described(error: Exception) -> str:
    """One line, with the last place in the method's own code."""
    here = Path(__file__).parent
    places = [it for it in traceback.extract_tb(error.__traceback__) if Path(it.filename).parent != here]
    where = f" ({Path(places[-1].filename).name}, line {places[-1].lineno})" if places else ""
    text = f"{type(error).__name__}: {str(error).removesuffix('.')}{where}"
    return text.encode(errors="replace").decode()


def add_method(name: str, weigh: Weigh, *, summary: str = "", parameters: Sequence[Parameter] = ()) -> None:
    """Makes a method known to `compare`, `rig`, `bind` and `stage.weigh`, for the life of the process.

    `weigh` returns weights as points x joints, with some above zero in each row. sinew keeps the strongest and
    normalises them. What it raises fails that one model. Adding a name again, with the same parameters, replaces it.
    """

    def call(context: _engine.Context, points: bytearray, triangles: bytearray, joints: list[Any]) -> Floats:
        try:
            body = MethodContext(context, mesh_in(points, triangles), Skeleton([Joint(*it) for it in joints]))
            shape = len(body.mesh.points), len(joints)
            return numbers(_added[name][0](body), "weights", "", shape, "fiub").astype(np.float32).ravel()
        except Exception as error:
            raise RuntimeError(_described(error)) from error

    with _adding:
        if name not in _added or _added[name][1] != list(parameters):
            _engine.add_method(name, summary, list(parameters), call)
        _added[name] = weigh, list(parameters)


def load_methods(library: File) -> None:
    """Loads the methods of a shared library, as --plugin does. Its code runs with all your rights."""
    _engine.load_methods(path_bytes(library))
