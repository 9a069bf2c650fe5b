"""The triangles, skeleton, weights and poses of a binary glTF file."""

from __future__ import annotations

import json
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
from scipy.spatial.transform import Rotation

Array = npt.NDArray[Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
COLUMNS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
KEYS_PER_CLIP = 10


@dataclass
class Model:
    """At rest, in world space. Parents come before their children. A model with no skin has no joints."""

    points: Array  # (V, 3)
    triangles: Array  # (T, 3)
    influences: Array  # (V, 4) joints
    weights: Array  # (V, 4)
    names: list[str]
    parents: Array  # (J,), -1 for a root
    joints: Array  # (J, 3)
    poses: Array  # (P, J, 3): each joint's rotation vector against its parent, in the axes of the rest pose


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if data[:4] != b"glTF":
            raise ValueError(f"{path} is not a binary glTF file. Convert it with `sinew convert`.")
        (length,) = struct.unpack_from("<I", data, 12)
        self.root = json.loads(data[20 : 20 + length])
        if self.root.get("extensionsRequired"):
            raise ValueError(f"{path} requires glTF extensions. Export it without compression.")
        self.binary = data[28 + length :]
        self.nodes = self.root["nodes"]
        self.parent = {child: k for k, node in enumerate(self.nodes) for child in node.get("children", ())}
        self.order = list(self.root["scenes"][self.root.get("scene", 0)]["nodes"])
        for node in self.order:
            self.order += self.nodes[node].get("children", [])

    def array(self, index: int) -> Array:
        accessor = self.root["accessors"][index]
        view = self.root["bufferViews"][accessor["bufferView"]]
        component, columns = np.dtype(COMPONENTS[accessor["componentType"]]), COLUMNS[accessor["type"]]
        values: Array = np.ndarray(
            (accessor["count"], columns),
            component,
            self.binary,
            view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
            (view.get("byteStride", component.itemsize * columns), component.itemsize),
        )
        return values / np.iinfo(component).max if accessor.get("normalized") else values

    def world_matrices(self, rotations: dict[int, Array]) -> Array:
        """Of every node, with `rotations` in place of the nodes' own."""
        quaternions = [rotations.get(k, node.get("rotation", (0, 0, 0, 1))) for k, node in enumerate(self.nodes)]
        scales = np.array([node.get("scale", (1, 1, 1)) for node in self.nodes])
        matrices = np.tile(np.eye(4), (len(self.nodes), 1, 1))
        matrices[:, :3, :3] = Rotation.from_quat(np.array(quaternions, float)).as_matrix() * scales[:, None]
        matrices[:, :3, 3] = [node.get("translation", (0, 0, 0)) for node in self.nodes]
        for k in self.order:
            if "matrix" in self.nodes[k]:
                matrices[k] = np.reshape(self.nodes[k]["matrix"], (4, 4)).T
            if k in self.parent:
                matrices[k] = matrices[self.parent[k]] @ matrices[k]
        return matrices

    def key_rotations(self) -> list[dict[int, Array]]:
        """The rotations of the nodes at evenly spaced keys of every clip."""
        keys = []
        for clip in self.root.get("animations", ()):
            tracks = {}
            for channel in clip["channels"]:
                sampler = clip["samplers"][channel["sampler"]]
                if channel["target"]["path"] == "rotation":
                    values = self.array(sampler["output"])
                    cubic = sampler.get("interpolation") == "CUBICSPLINE"
                    tracks[channel["target"]["node"]] = values[1::3] if cubic else values
            for key in range(KEYS_PER_CLIP):
                keys.append({node: track[key * len(track) // KEYS_PER_CLIP] for node, track in tracks.items()})
        return keys


def read_model(path: Path) -> Model:
    glb = Glb(path)
    rest, skins = glb.world_matrices({}), glb.root.get("skins", [])
    nodes = [node for node in glb.order if any(node in skin["joints"] for skin in skins)]

    def joint_above(node: int) -> int:
        return -1 if node < 0 else nodes.index(node) if node in nodes else joint_above(glb.parent.get(node, -1))

    pieces: list[tuple[Array, Array, Array, Array]] = []
    for index in glb.order:
        node = glb.nodes[index]
        for primitive in glb.root["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ():
            if primitive.get("mode", 4) != 4:
                continue
            attributes = primitive["attributes"]
            points = glb.array(attributes["POSITION"])
            corners = glb.array(primitive["indices"]) if "indices" in primitive else np.arange(len(points))
            if "skin" in node and "JOINTS_0" in attributes:
                skin = skins[node["skin"]]
                slots, weights = glb.array(attributes["JOINTS_0"]), glb.array(attributes["WEIGHTS_0"])
                matrices = rest[skin["joints"]]
                if "inverseBindMatrices" in skin:
                    matrices = matrices @ glb.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)
                placement = np.einsum("vk,vkij->vij", weights, matrices[slots])
                influences = np.array([nodes.index(joint) for joint in skin["joints"]])[slots]
            else:
                placement = rest[index][None]
                influences = np.full((len(points), 4), max(joint_above(index), 0))
                weights = np.full((len(points), 4), 0.25)
            placed = (placement[:, :3, :3] @ points[:, :, None])[:, :, 0] + placement[:, :3, 3]
            first = sum(len(piece[0]) for piece in pieces)
            pieces.append((placed, corners.reshape(-1, 3).astype(int) + first, influences, weights))
    if not pieces:
        raise ValueError(f"{path} has no triangles. Leave it out of the index.")

    parents = np.array([joint_above(glb.parent.get(node, -1)) for node in nodes], int)
    poses = []
    for rotations in glb.key_rotations() if nodes else ():
        change = glb.world_matrices(rotations)[nodes, :3, :3] @ np.linalg.inv(rest[nodes, :3, :3])
        local = np.linalg.inv(change[parents]) @ change
        local[parents < 0] = np.eye(3)
        poses.append(Rotation.from_matrix(local).as_rotvec())
    points, triangles, influences, weights = (np.concatenate(column) for column in zip(*pieces, strict=True))
    names = [glb.nodes[node].get("name", "") for node in nodes]
    return Model(points, triangles, influences, weights, names, parents, rest[nodes, :3, 3], np.array(poses))
