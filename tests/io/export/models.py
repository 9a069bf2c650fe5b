"""Small models with everything that a writer can get wrong."""

import struct
import zlib

import numpy as np
from gltf_model import Model, matrix_of, turn

SIXTHS = np.linspace(0, 1, 7)
# Four by two pixels of (200, 100, 50), without loss.
WEBP = bytes.fromhex("524946461e000000574542505650384c110000002f034000000750b22257a6ff8188e87f0000")
ODD_NAME = 'a "lid" / 2 @é'


def png(width, height):
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes((width + 1) * height))) + chunk(b"IEND", b"")
    )


def first_pixels(content):
    """Of each 8-bit RGB PNG that lies in `content`. No filter changes the first pixel."""
    return {tuple(zlib.decompressobj().decompress(part)[1:4]) for part in content.split(b"IDAT")[1:]}


def tube(model, bottom, material, skinned=False):
    """Five rings of five points, half a unit tall, with a seam. Its morph target swells it."""
    ring, step = np.divmod(np.arange(25), 5)
    normals = np.c_[np.cos(step % 4 * np.pi / 2), 0 * ring, np.sin(step % 4 * np.pi / 2)]
    points = normals * (0.1, 0, 0.15) + np.c_[0 * ring, bottom + ring / 8, 0 * ring]
    corners = [k + offset for k in range(20) if k % 5 < 4 for offset in (0, 5, 1, 1, 5, 6)]
    attributes = {
        "POSITION": model.add(points),
        "NORMAL": model.add(normals),
        "TEXCOORD_0": model.add(np.c_[step, ring] / 4),
        "TEXCOORD_1": model.add(np.c_[ring, step] / 8),
        "COLOR_0": model.add(np.c_[ring, step, ring] / 4),
    }
    if skinned:
        height = points[:, 1]
        weights = np.c_[(1 - height) ** 2, 2 * height * (1 - height), height**2, 0 * height]
        attributes["JOINTS_0"] = model.add((weights > 0) * (0, 1, 2, 0), 5121)
        attributes["WEIGHTS_0"] = model.add(weights)
    targets = [{"POSITION": model.add(normals * points[:, [1]] * 0.1)}]
    return {"attributes": attributes, "indices": model.add(corners, 5123), "material": material, "targets": targets}


def painted():
    model = Model()
    model.json["images"] = [{"name": "../skin.png", "mimeType": "image/png", "bufferView": model.add_view(png(4, 2))}]
    model.json["textures"] = [{"source": 0}]
    model.json["materials"] = [
        {"name": "plain", "pbrMetallicRoughness": {"baseColorFactor": [0.25, 0.5, 0.75, 1]}},
        {"name": "mapped", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 0}},
    ]
    return model


def arm(file):
    """A skin that is saved away from its bind pose, under a scaled node, with a prop on a bone and a bone for IK. One
    clip turns a joint twice round, through gimbal lock."""
    model = painted()
    swells = {"weights": [0.25], "extras": {"targetNames": ["swell"]}}
    model.json["meshes"] = [
        {"primitives": [tube(model, 0, 0, True), tube(model, 0.5, 1, True)], **swells},
        {"primitives": [{key: part for key, part in tube(model, 0, 0).items() if key != "targets"}]},
    ]
    model.json["scenes"] = [{"nodes": [0, 7]}]
    model.json["nodes"] = nodes = [
        {"name": "skin", "mesh": 0, "skin": 0},
        {"name": "stand", "children": [2], "scale": [0.01] * 3, "rotation": turn((1, 0, 0), -90)},
        {"name": "base", "children": [3, 6], "rotation": turn((1, 0, 0), 90), "translation": [1, 2, 3]},
        {"name": "middle", "children": [4], "translation": [3, 40, 0], "rotation": turn((0, 1, 0), 90)},
        {"name": "top", "children": [5], "translation": [0, 40, 0]},
        {"name": "prop", "mesh": 1, "translation": [20, 10, 0], "scale": [30] * 3},
        {"name": "target", "translation": [0, 90, 20]},
        {"name": "floor", "children": [1], "rotation": turn((0, 1, 0), 30)},
    ]
    joints, worlds = [2, 3, 4, 6], model.worlds()
    model.json["skins"] = [
        {"joints": joints, "inverseBindMatrices": model.add([np.linalg.inv(worlds[k]).T.round(6) for k in joints])}
    ]
    nodes[4]["rotation"] = turn((0, 0, 1), 20)
    spin = [turn((0.02, 1, 0), 90 + 720 * t) for t in SIXTHS]
    model.add_clip("spin", SIXTHS, (3, "rotation", spin), (0, "weights", SIXTHS))
    hop = [(2, "translation", [[1, 2, 3], [9, 2, 30]]), (4, "rotation", [turn((1, 0, 0), 0), turn((1, 1, 0), 100)])]
    model.add_clip(
        "hop", [0, 0.5], *hop, (4, "translation", [[0, 40, 0], [9, 50, 0]]), (4, "scale", [[1] * 3, [1.5] * 3])
    )
    return model.save(file)


def chest(file):
    """A rigid hierarchy with no skin, with a mirror, an instance and a morph target."""
    model = painted()
    model.json["meshes"] = [{"primitives": [tube(model, 0, k)], "weights": [0]} for k in (0, 1)]
    model.json["scenes"] = [{"nodes": [0]}]
    model.json["nodes"] = [
        {"name": "box", "mesh": 0, "children": [1, 3], "scale": [2] * 3, "rotation": turn((1, 2, 3), 40)},
        {"name": ODD_NAME, "children": [2], "translation": [0, 0.5, 0.1], "extras": {"note": 'say "hi"\n\\'}},
        {"name": "plank", "mesh": 1, "matrix": matrix_of((0.1, 0, 0), turn((0, 0, 1), 90)).T.ravel().tolist()},
        {"name": "mirrored", "mesh": 0, "translation": [0.4, 0, 0], "scale": [-1, 1, 0.5]},
    ]
    lid = [turn((1, 0, 0), 200 * t) for t in SIXTHS]
    model.add_clip("open", SIXTHS, (1, "rotation", lid), (2, "weights", SIXTHS))
    return model.save(file)


def with_wiggle(file):
    """Adds a clip that turns every joint."""
    model = Model(file)
    channels = []
    for k in model.json["skins"][0]["joints"]:
        rest = np.array(model.json["nodes"][k].get("rotation", [0, 0, 0, 1]))
        bent = rest + 0.15 * np.sin(k * np.arange(1, 5))
        channels.append((k, "rotation", [rest, bent / np.linalg.norm(bent)]))
    model.add_clip("wiggle", [0, 1], *channels)
    return model.save(file)


def house(file):
    """Five quads under four triangles that share their first corner."""
    points = [(x, y, z) for y in (0, 1) for x, z in ((0, 0), (0, 1), (1, 1), (1, 0))] + [(0.5, 2, 0.5)]
    faces = ["1 4 3 2", "1 2 6 5", "2 3 7 6", "3 4 8 7", "4 1 5 8", "9 5 6", "9 6 7", "9 7 8", "9 8 5"]
    file.write_text("".join([f"v {x} {y} {z}\n" for x, y, z in points] + [f"f {face}\n" for face in faces]))
    return file
