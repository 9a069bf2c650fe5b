"""Python's values as the engine's JSON requests. A mesh or skeleton in memory goes by way of a file."""

import json
import os
import struct
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

import numpy as np

from . import _engine
from ._arrays import MESH, SKELETON, Mesh, Skeleton, checked_joints
from ._errors import BadInputError, Error
from ._types import File, Progress

Report = dict[str, Any]
"""The JSON that the command's --report or --json gives."""


def path_bytes(file: File) -> bytes:
    name = os.fsencode(file)
    if not name or b"\0" in name:
        raise BadInputError("", "a file's name is empty, or holds a null character", "Correct it.")
    return name


def _word(key: str, value: object) -> str:
    if isinstance(value, str | bytes | os.PathLike):
        return _engine.text_from_bytes(os.fsencode(value))
    if isinstance(value, int | float | np.number):
        return str(value)
    if isinstance(value, tuple):
        return ":".join(_word(key, item) for item in value)
    raise BadInputError("", f'"{key}" cannot take this {type(value).__name__}', "Give it a text, a path or a number.")


def _value(key: str, value: object) -> object:
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Mapping):
        # As words, since JSON's objects have no order, and of two rigid parts the later wins.
        return [f"{_word(key, name)}={_word(key, item)}" for name, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_word(key, item) for item in value]
    return _word(key, value)


def encode(options: Mapping[str, object]) -> tuple[str, Progress | None]:
    """The options as JSON, and the callback that was among them."""
    rest = {key: value for key, value in options.items() if value is not None}
    progress = cast(Progress | None, rest.pop("progress", None))
    return json.dumps({key: _value(key, value) for key, value in rest.items()}), progress


def _glb(given: Mesh) -> bytes:
    mesh = Mesh(given.points, given.triangles)  # Its arrays may have been changed since it was made.
    points, corners = mesh.points.astype("<f4").tobytes(), mesh.triangles.astype("<u4").tobytes()
    bounds = {"min": mesh.points.min(axis=0).tolist(), "max": mesh.points.max(axis=0).tolist()}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "mesh", "mesh": 0}],
        "meshes": [{"name": "mesh", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(mesh.points), "type": "VEC3", **bounds},
            {"bufferView": 1, "componentType": 5125, "count": mesh.triangles.size, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": len(points), "target": 34962},
            {"buffer": 0, "byteOffset": len(points), "byteLength": len(corners), "target": 34963},
        ],
        "buffers": [{"byteLength": len(points) + len(corners)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    size = len(points) + len(corners)
    head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON")
    return b"".join((head, text, struct.pack("<I4s", size, b"BIN\0"), points, corners))


def _skeleton_file(skeleton: Skeleton) -> bytes:
    joints = checked_joints(skeleton)
    listed = [asdict(it) | {"parent": None if it.parent is None else joints[it.parent].name} for it in joints]
    listed = [{key: value for key, value in joint.items() if value is not None} for joint in listed]
    return json.dumps({"format": "sinew-skeleton/1", "plan": skeleton.plan, "joints": listed}).encode()


def run(command: str, options: Mapping[str, object], **arguments: object) -> Report:
    request: dict[str, object] = {**options, **arguments, "command": command}
    in_memory = {key: value for key, value in request.items() if isinstance(value, Mesh | Skeleton)}
    if not in_memory:
        return cast(Report, json.loads(_engine.run(*encode(request))))

    with tempfile.TemporaryDirectory(prefix="sinew-") as folder:
        labels = {}
        for key, value in in_memory.items():
            is_mesh = isinstance(value, Mesh)
            request[key] = file = Path(folder, key + (".glb" if is_mesh else ".json"))
            file.write_bytes(_glb(value) if isinstance(value, Mesh) else _skeleton_file(value))
            labels[str(file)] = MESH if is_mesh else SKELETON
        try:
            report = run(command, request)
        except Error as error:
            if error.file not in labels:
                raise
            raise type(error)(labels[error.file], error.cause, error.remedy) from None
    if report and report.get("input") in labels:
        report["input"] = MESH
    return report
