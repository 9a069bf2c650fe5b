"""A GLB file, posed exactly as the glTF specification says: what every other format is held against."""

import json
import struct
from pathlib import Path

import numpy as np

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def matrix_of(translation=(0, 0, 0), rotation=(0, 0, 0, 1), scale=(1, 1, 1)):
    x, y, z, w = np.array(rotation) / np.linalg.norm(rotation)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


def turn(axis, degrees):
    half = np.radians(degrees) / 2
    return [*(np.sin(half) * np.array(axis) / np.linalg.norm(axis)), np.cos(half)]


class Model:
    def __init__(self, file=None):
        self.json, self.data = {"asset": {"version": "2.0"}, "bufferViews": [], "accessors": []}, b""
        if file:
            content = Path(file).read_bytes()
            end = 20 + struct.unpack_from("<I", content, 12)[0]
            self.json, self.data = json.loads(content[20:end]), content[end + 8 :]

    def save(self, file):
        self.json["buffers"] = [{"byteLength": len(self.data)}]
        text = json.dumps(self.json).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN")
        Path(file).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks + self.data)) + chunks + self.data)
        return file

    def add_view(self, content):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content)})
        self.data += content + bytes(-len(content) % 4)
        return len(self.json["bufferViews"]) - 1

    def add(self, rows, component=5126):
        values = np.array(rows, COMPONENTS[component]).reshape(len(rows), -1)
        shape = next(name for name, width in WIDTHS.items() if width == values.shape[1])
        bounds = {"min": values.min(0).tolist(), "max": values.max(0).tolist()}
        view = self.add_view(values.tobytes())
        self.json["accessors"].append(
            {"bufferView": view, "componentType": component, "count": len(rows), "type": shape, **bounds}
        )
        return len(self.json["accessors"]) - 1

    def add_clip(self, name, times, *channels):
        """Each channel is a node, a path and its values."""
        clip = {"name": name, "channels": [], "samplers": []}
        for node, path, values in channels:
            clip["channels"].append({"sampler": len(clip["samplers"]), "target": {"node": node, "path": path}})
            clip["samplers"].append({"input": self.add(times), "output": self.add(values)})
        self.json.setdefault("animations", []).append(clip)

    def _rows(self, part, component, count, width):
        if "bufferView" not in part:
            return np.zeros((count, width))
        view, kind = self.json["bufferViews"][part["bufferView"]], np.dtype(COMPONENTS[component])
        strides = (view.get("byteStride", kind.itemsize * width), kind.itemsize)
        offset = view.get("byteOffset", 0) + part.get("byteOffset", 0)
        return np.ndarray((count, width), kind, self.data, offset, strides).astype(float)

    def read(self, index):
        accessor = self.json["accessors"][index]
        component, width = accessor["componentType"], WIDTHS[accessor["type"]]
        values = self._rows(accessor, component, accessor["count"], width)
        if sparse := accessor.get("sparse"):
            rows = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[rows.ravel().astype(int)] = self._rows(sparse["values"], component, sparse["count"], width)
        return values / np.iinfo(COMPONENTS[component]).max if accessor.get("normalized") else values

    def _value(self, sampler, path, seconds):
        times, curve = self.read(sampler["input"]).ravel(), sampler.get("interpolation")
        keys = self.read(sampler["output"]).reshape(len(times), 3 if curve == "CUBICSPLINE" else 1, -1)
        values, after = keys[:, keys.shape[1] // 2], np.searchsorted(times, seconds, "right")
        if after in (0, len(times)) or curve == "STEP":
            return values[max(after - 1, 0)]
        span = times[after] - times[after - 1]
        t, (a, b) = (seconds - times[after - 1]) / span, values[after - 1 : after + 1]
        if curve == "CUBICSPLINE":
            tangents = span * t * (1 - t) * ((1 - t) * keys[after - 1, 2] - t * keys[after, 0])
            return a + (b - a) * t * t * (3 - 2 * t) + tangents
        if path == "rotation" and (angle := np.arccos(min(abs(a @ b), 1))) > 1e-4:
            return np.sin((1 - t) * angle) * a + np.copysign(1, a @ b) * np.sin(t * angle) * b
        return a + ((-b if path == "rotation" and a @ b < 0 else b) - a) * t

    def worlds(self, nodes=None):
        """The matrix of each node that the scene shows."""
        nodes, worlds = nodes or self.json["nodes"], {}
        waiting = [(root, np.eye(4)) for root in self.json["scenes"][self.json.get("scene", 0)]["nodes"]]
        for index, above in waiting:
            node = nodes[index]
            parts = {key: node[key] for key in ("translation", "rotation", "scale") if key in node}
            worlds[index] = above @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else matrix_of(**parts))
            waiting += [(child, worlds[index]) for child in node.get("children", [])]
        return worlds

    def _turned(self, turns):
        """Each turn is about a VRM bone, in the world's axes at rest."""
        nodes, worlds = [dict(node) for node in self.json["nodes"]], self.worlds()
        for bone, rotation in turns.items():
            index = self.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][bone]["node"]
            above = next(worlds[k] for k, node in enumerate(nodes) if index in node.get("children", []))
            about = matrix_of(worlds[index][:3, 3], rotation) @ matrix_of(-worlds[index][:3, 3])
            nodes[index]["matrix"] = (np.linalg.inv(above) @ about @ worlds[index]).T
        return nodes

    def _skinning(self, skin, attributes, worlds):
        binds = self.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        joints = np.array([worlds[node] @ bind for node, bind in zip(skin["joints"], binds, strict=True)])
        sets = [name[-1] for name in attributes if name.startswith("JOINTS_")]
        slots, weights = (
            np.hstack([self.read(attributes[name + k]) for k in sets]) for name in ("JOINTS_", "WEIGHTS_")
        )
        return np.einsum("vs,vsij->vij", weights / weights.sum(1, keepdims=True), joints[slots.astype(int)])

    def points(self, clip=None, seconds=0):
        """The corners of every triangle: at rest, in the clip of that name, or with a dictionary of turns."""
        nodes = self._turned(clip if isinstance(clip, dict) else {})
        if isinstance(clip, str):
            animation = next(item for item in self.json["animations"] if item.get("name", "clip") == clip)
            for channel in animation["channels"]:
                node, path = channel["target"]["node"], channel["target"]["path"]
                nodes[node][path] = self._value(animation["samplers"][channel["sampler"]], path, seconds)
        worlds, parts = self.worlds(nodes), []
        for index, world in worlds.items():
            node = nodes[index]
            mesh = self.json["meshes"][node["mesh"]] if "mesh" in node else {"primitives": []}
            for primitive in mesh["primitives"]:
                attributes = primitive["attributes"]
                points = self.read(attributes["POSITION"])
                for k, weight in enumerate(node.get("weights", mesh.get("weights", []))):
                    points += weight * self.read(primitive["targets"][k]["POSITION"])
                maps = self._skinning(self.json["skins"][node["skin"]], attributes, worlds) if "skin" in node else world
                points = (maps @ np.c_[points, np.ones(len(points))][..., None])[:, :3, 0]
                used = np.unique(self.read(primitive["indices"])).astype(int) if "indices" in primitive else slice(None)
                parts.append(points[used])
        return np.vstack(parts)
