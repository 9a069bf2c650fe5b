"""An avatar keeps what makes it one when it is rigged again, as three-vrm reads it."""

import unittest

import numpy as np
from export_test import REST, WIZARD, Bench
from gltf_model import Model, matrix_of, turn
from models import png
from readers import THREE, ask

HAIR = ["hair_1", "hair_2"]


def with_hair(file):
    """Another tool's avatar: the wizard with none of sinew's notes, and two joints that carry the top of his hat."""
    model = Model(file)
    nodes, skin = model.json["nodes"], model.json["skins"][0]
    for item in (*nodes, skin):
        item.pop("extras", None)
    bones = {
        name: bone["node"] for name, bone in model.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"].items()
    }
    height, first = model.points()[:, 1].max(), len(nodes)
    nodes[bones["head"]]["children"].append(first)
    nodes.append({"name": HAIR[0], "translation": [0, 0.1 * height, 0], "children": [first + 1]})
    nodes.append({"name": HAIR[1], "translation": [0, 0.05 * height, 0.01]})
    skin["joints"] += [first, first + 1]
    worlds = model.worlds()
    skin["inverseBindMatrices"] = model.add([np.linalg.inv(worlds[node]).T for node in skin["joints"]])
    for attributes in (part["attributes"] for mesh in model.json["meshes"] for part in mesh["primitives"]):
        points, joints, weights = (model.read(attributes[key]) for key in ("POSITION", "JOINTS_0", "WEIGHTS_0"))
        top = points[:, 1] > 0.9 * height
        joints[top], weights[top] = (len(skin["joints"]) - 2, len(skin["joints"]) - 1, 0, 0), (0.75, 0.25, 0, 0)
        attributes["JOINTS_0"], attributes["WEIGHTS_0"] = model.add(joints, 5121), model.add(weights)
    model.json["images"] = [{"mimeType": "image/png", "bufferView": model.add_view(png(2, 2))}]
    model.json["textures"] = [{"source": 0}]
    return model, bones, first


def version_0(file, output):
    model, bones, hair = with_hair(file)
    # VRM 0 faces -Z.
    scene = model.json["scenes"][0]
    model.json["nodes"].append({"children": scene["nodes"], "rotation": turn((0, 1, 0), 180)})
    scene["nodes"] = [len(model.json["nodes"]) - 1]
    material = model.json["materials"][0]["name"]
    offset = {"x": 0.02, "y": 0.06, "z": 0.03}
    spring = {"bones": [hair], "center": -1, "colliderGroups": [0], "stiffiness": 2.5, "hitRadius": 0.02}
    toon = {"_ShadeShift": -0.3, "_ShadeToony": 0.6, "_OutlineWidthMode": 1, "_OutlineWidth": 0.4}
    blush = {"materialName": material, "propertyName": "_Color", "targetValue": [1, 0, 0, 1]}
    model.json["extensionsUsed"] = ["VRM"]
    model.json["extensions"] = {
        "VRM": {
            "meta": {
                "title": "Merlin",
                "author": "A",
                "texture": 0,
                "allowedUserName": "Everyone",
                "licenseName": "CC_BY_ND",
                "violentUssageName": "Allow",
            },
            "humanoid": {
                "humanBones": [{"bone": name, "node": node} for name, node in bones.items() if "Thumb" not in name]
            },
            "firstPerson": {
                "firstPersonBone": bones["head"],
                "firstPersonBoneOffset": offset,
                "lookAtVerticalUp": {"yRange": 7},
            },
            "blendShapeMaster": {"blendShapeGroups": [{"name": "Joy", "presetName": "joy", "materialValues": [blush]}]},
            "secondaryAnimation": {
                "boneGroups": [spring | {"gravityDir": {"x": 1, "y": 0, "z": 0}}],
                "colliderGroups": [{"node": bones["leftLowerArm"], "colliders": [{"offset": offset, "radius": 0.1}]}],
            },
            "materialProperties": [
                {
                    "name": material,
                    "shader": "VRM/MToon",
                    "floatProperties": toon,
                    "vectorProperties": {"_ShadeColor": [0.5, 0.6, 0.7, 1]},
                }
            ],
        }
    }
    return model.save(output)


def hair_weight(file):
    model = Model(file)
    hair = [
        k for k, node in enumerate(model.json["skins"][0]["joints"]) if model.json["nodes"][node]["name"] == HAIR[0]
    ]
    parts = [part["attributes"] for mesh in model.json["meshes"] for part in mesh["primitives"]]
    return sum(model.read(part["WEIGHTS_0"])[model.read(part["JOINTS_0"]) == hair].sum() for part in parts)


class Vrm(Bench):
    def setUp(self):
        super().setUp()
        self.old = version_0(self.make("rig", WIZARD, "plain.vrm", "--no-face"), self.folder / "old.vrm")

    def rigged_again(self, source, name):
        """Under the extension that three-vrm opens."""
        return self.make("rig", source, name, "--replace", "--no-face").rename(self.folder / f"{name}.vrm")

    def same_avatar(self, before, after, matrix, tolerance):
        """`matrix` is what was done to the whole model."""
        scale = np.linalg.norm(matrix[0, :3])
        springs = [{spring["name"]: spring for spring in avatar["springs"]} for avatar in (before, after)]
        for old, new in ((springs[0][name], springs[1][name]) for name in HAIR):
            places = [(old["place"], new["place"]), (old["colliders"][0][:3], new["colliders"][0][:3])]
            for first, second in (*places, (before["eye"][0], after["eye"][0])):
                np.testing.assert_allclose(matrix[:3] @ [*first, 1], second, atol=tolerance)
            np.testing.assert_allclose(matrix[:3, :3] @ old["gravity"] / scale, new["gravity"], atol=1e-5)
            np.testing.assert_allclose(
                [new["stiffness"], new["colliders"][0][3]], [2.5, scale * old["colliders"][0][3]], 1e-5
            )
        np.testing.assert_allclose(np.array(before["toon"]) * (1, 1, scale, 1, 1, 1), after["toon"], rtol=0.03)
        self.assertEqual((after["binds"], after["eye"][1]), ({"happy": True}, 7))

    def test_version_0_becomes_1_and_both_survive_a_new_rig(self):
        upgraded = self.make("convert", self.old, "upgraded.vrm", "--profile", "avatar")
        self.assertEqual(self.report["dropped"], [])
        files = [self.old, upgraded]
        for source in (self.old, upgraded):
            files += [self.rigged_again(source, source.stem + extension) for extension in ("2.glb", "2.vrm")]
            self.assertLessEqual(set(HAIR), {joint["name"] for joint in self.report["joints"]})
        old, new, *again = (answer["avatar"] for answer in ask(THREE, [(file, REST) for file in files]))
        about_turn, still = matrix_of(rotation=turn((0, 1, 0), 180)), np.eye(4)
        self.same_avatar(old, new, about_turn, 1e-3)
        # As .vrm, the arms of the new skeleton are levelled, and its hips go above the origin.
        for before, after, matrix, tolerance in zip(
            (old, old, new, new), again, (still, about_turn, still, still), (1e-4, 0.1) * 2, strict=True
        ):
            self.same_avatar(before, after, matrix, tolerance)
        for file in files[1:]:
            self.assertAlmostEqual(hair_weight(file) / hair_weight(self.old), 1, 3)
        meta = Model(files[3]).json["extensions"]["VRMC_vrm"]["meta"]
        keys = (
            "thumbnailImage",
            "avatarPermission",
            "allowRedistribution",
            "modification",
            "allowExcessivelyViolentUsage",
            "commercialUsage",
        )
        self.assertEqual([meta[key] for key in keys], [0, "everyone", True, "prohibited", True, "personalNonProfit"])
        self.is_valid_gltf(*files[1:])

    def test_height_scales_colliders_and_outlines(self):
        model = Model(self.make("convert", self.old, "new.vrm", "--profile", "avatar"))
        plane = {"VRMC_springBone_extended_collider": {"shape": {"plane": {"offset": [0, 1, 0], "normal": [0, 1, 0]}}}}
        colliders = model.json["extensions"]["VRMC_springBone"]["colliders"]
        colliders.append(colliders[0] | {"extensions": plane})
        height = np.ptp(model.points()[:, 1])
        files = [self.old, model.save(self.folder / "new.vrm")]
        files += [self.make("convert", file, "tall" + file.name, "--height", 2 * height) for file in files]
        avatars = [answer["avatar"] for answer in ask(THREE, [(file, REST) for file in files])]
        for before, after in zip(avatars[:2], avatars[2:], strict=True):
            self.same_avatar(before, after, matrix_of(scale=(2, 2, 2)), 1e-4)
        extended = Model(files[3]).json["extensions"]["VRMC_springBone"]["colliders"][1]["extensions"]
        shape = extended["VRMC_springBone_extended_collider"]["shape"]["plane"]
        np.testing.assert_allclose([shape["offset"], shape["normal"]], [[0, 2, 0], [0, 1, 0]], atol=1e-5)


if __name__ == "__main__":
    unittest.main()
