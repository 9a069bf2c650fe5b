"""What engines and viewers need of a file. Run as: handover_test.py Handover"""

import json
import re
import struct
import unittest
import zipfile
import zlib

import models
import numpy as np
from export_test import WIZARD, Bench
from gltf_model import Model, turn
from readers import disagreement


def fbx_integers(content, name):
    """The first array of 32-bit integers in a record of this name."""
    at = content.index(bytes([len(name)]) + name + b"i") + len(name) + 2
    _, deflated, size = struct.unpack_from("<III", content, at)
    data = content[at + 12 : at + 12 + size]
    return np.frombuffer(zlib.decompress(data) if deflated else data, "<i4")


class Handover(Bench):
    def sideways_wizard(self):
        model = Model(WIZARD)
        scene = model.json["scenes"][0]
        model.json["nodes"].append({"children": scene["nodes"], "rotation": turn((0, 1, 0), 90)})
        scene["nodes"] = [len(model.json["nodes"]) - 1]
        return model.save(self.folder / "sideways.glb")

    def test_engine_profiles_turn_a_figure_to_the_front_and_say_so(self):
        rigged = models.with_wiggle(self.make("rig", self.sideways_wizard(), "rigged.glb", "--forward", "+x"))
        self.make("convert", rigged, "web.glb", "--profile", "web")
        self.assertIn("+Z", " ".join(self.report["changes"]))
        game = self.make("convert", rigged, "game.glb", "--profile", "game")
        self.assertIn("+Z", " ".join(self.report["changes"]))
        for sample in ((None, 0), ("wiggle", 0.5)):
            turned_back = Model(rigged).points(*sample)[:, [2, 1, 0]] * (-1, 1, 1)
            self.assertLess(disagreement([turned_back], [Model(game).points(*sample)]), 1e-4)
        place = {joint["role"]: joint["position"] for joint in self.report["joints"] if joint.get("role")}
        self.assertGreater(place["hand_l"][0], place["hand_r"][0])
        self.make("convert", game, "again.glb", "--profile", "game")
        self.assertEqual(self.report["changes"], [])

    def test_an_fbx_has_no_armature_above_its_root(self):
        rigged = self.make("rig", WIZARD, "rigged.glb", "--names", "unreal5", "--fingers", "5")
        parents = {joint["name"]: joint["parent"] for joint in self.report["joints"]}
        self.assertLessEqual({"spine_05", "neck_02", "pinky_metacarpal_r", "center_of_mass"}, set(parents))
        placed = self.make("convert", models.with_wiggle(rigged), "placed.glb", "--ground", "--height", "2")
        fbx = self.make("convert", placed, "placed.fbx")
        self.assertIn(b"root\0\1Model", fbx.read_bytes())
        self.assertNotIn(b"Armature\0\1Model", fbx.read_bytes())
        back = Model(self.make("convert", fbx, "back.glb"))
        self.assertLess(disagreement([Model(placed).points()], [back.points()]), 1e-4)

    def test_smoothing_groups_part_at_hard_edges(self):
        # Two squares in one plane, and a third at right angles to them.
        model = Model(self.chest)
        squares = [[(x, 0, 0), (x + 1, 0, 0), (x + 1, 1, 0), (x, 1, 0)] for x in (0, 1)]
        squares.append([(2, 0, 0), (2, 0, -1), (2, 1, -1), (2, 1, 0)])
        attributes = {
            "POSITION": model.add(np.reshape(squares, (-1, 3))),
            "NORMAL": model.add(np.repeat([(0, 0, 1), (0, 0, 1), (1, 0, 0)], 4, axis=0)),
        }
        corners = model.add([4 * k + corner for k in range(3) for corner in (0, 1, 2, 0, 2, 3)], 5123)
        model.json |= {"meshes": [{"primitives": [{"attributes": attributes, "indices": corners}]}]}
        model.json |= {"nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}
        del model.json["animations"]
        fbx = self.make("convert", model.save(self.folder / "fold.glb"), "fold.fbx")
        self.assertEqual(fbx_integers(fbx.read_bytes(), b"Smoothing").tolist(), [1, 1, 1, 1, 2, 2])

    def test_alpha_reaches_unity_and_two_sided_faces_reach_quick_look(self):
        model = Model(self.arm)
        for material in model.json["materials"]:
            material |= {"alphaMode": "BLEND", "doubleSided": True}
        source = model.save(self.folder / "sheer.glb")
        # A connection names the property last, where a property's own record goes on to its type.
        connection = rb"OPL.{8}L.{8}S.{4}TransparentColor"
        self.assertTrue(re.search(connection, self.make("convert", source, "sheer.fbx").read_bytes(), re.DOTALL))

        def faces(*options):
            layer = zipfile.ZipFile(self.make("convert", source, "sheer.usdz", *options)).read("model.usda").decode()
            corners = json.loads(re.search(r"faceVertexIndices = (.*)", layer)[1])
            return np.reshape(corners, (-1, 3)), "doubleSided" in layer

        (fronts, flagged), (both, still_flagged) = faces("--profile", "film"), faces()
        self.assertEqual((flagged, still_flagged), (True, False))
        np.testing.assert_array_equal(both, np.vstack([fronts, fronts[:, [0, 2, 1]]]))

    def test_an_avatar_is_of_human_size(self):
        tiny = self.make("rig", WIZARD, "tiny.glb", "--height", "0.3")
        for options, height in (((), 1.7), (("--height", "0.5"), 0.5)):
            avatar = Model(self.make("convert", tiny, "avatar.vrm", *options))
            self.assertAlmostEqual(np.ptp(avatar.points()[:, 1]), height, delta=0.05 * height)


if __name__ == "__main__":
    unittest.main()
