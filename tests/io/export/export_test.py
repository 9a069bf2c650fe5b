"""Every format and profile, before an independent reader. Run as: export_test.py [CLASS]"""

import json
import re
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import models
import numpy as np
from gltf_model import Model, turn
from readers import BLENDER, OPENUSD, PEERS, PROJECT, THREE, ask, disagreement, run_sinew

EXACT, QUANTIZED = 1e-4, 1e-3
REST = [(None, 0)]
ARM = [*REST, ("spin", 0.1), ("spin", 0.4), ("spin", 0.9), ("hop", 0.3), ("hop", 0.5)]
CHEST = [*REST, ("open", 0.5), ("open", 1)]
WIGGLE = [*REST, ("wiggle", 0.5), ("wiggle", 1)]
OPERATE = [*REST, ("operate", 1), ("operate", 1.5), ("operate", 2.5)]
NOTICE = "© 2031 A & B <CC BY>"
WIZARD, FOX = (PROJECT / "datasets/samples" / name for name in ("wizard.glb", "fox.glb"))


class Bench(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.arm, self.chest = models.arm(self.folder / "arm.glb"), models.chest(self.folder / "chest.glb")

    def make(self, command, source, name, *options):
        outcome = run_sinew(command, source, "-o", self.folder / name, "--report", self.folder / "report", *options)
        self.assertEqual(outcome.returncode, 0, outcome.stderr)
        self.report = json.loads((self.folder / "report").read_text())
        return self.folder / name

    def agrees(self, source, samples, poses, tolerance=EXACT):
        ours = [Model(source).points(*sample) for sample in samples]
        for posed in ours[1:]:
            self.assertGreater(np.abs(posed - ours[0]).max(), 0.01, "the pose moves nothing")
        self.assertLess(disagreement(ours, poses), tolerance)

    def is_valid_gltf(self, *files):
        outcome = subprocess.run(["node", PEERS / "validate.js", *files], capture_output=True, text=True, check=False)
        self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)

    def reads_every_model(self, reader, extension):
        """Returns what the reader found in the arm."""
        wizard = models.with_wiggle(self.make("rig", WIZARD, "wizard.glb", "--profile", "film"))
        sources = [(self.arm, ARM), (self.chest, CHEST), (wizard, WIGGLE)]
        tasks = [(self.make("convert", file, file.stem + extension), samples) for file, samples in sources]
        house = self.make("convert", models.house(self.folder / "house.obj"), "house" + extension)
        *answers, quads = ask(reader, [*tasks, (house, REST)])
        for (file, samples), answer in zip(sources, answers, strict=True):
            with self.subTest(file.name):
                self.agrees(file, samples, answer["poses"])
                self.assertEqual(answer.get("complaints", []), [])
        sides = 2 if extension == ".usdz" else 1  # A package spells out the backs of two-sided faces, for Quick Look.
        self.assertEqual(quads["faces"], ([4] * 5 + [3] * 4) * sides)
        arm = answers[0]
        self.assertEqual(sorted(arm["materials"]), ["mapped", "plain"])
        np.testing.assert_allclose(arm["materials"]["plain"], (0.25, 0.5, 0.75))
        self.assertEqual((len(arm["images"]), arm["uv_sets"], arm["coloured"], arm["shapes"]), (1, 2, True, ["swell"]))
        self.assertEqual(len(arm["poses"][0]), 9 * 4 + 5 * 4, "seams are open")
        return arm

    def reads_a_mechanism(self, reader, extension):
        jointed = self.make(
            "rig", self.hinged(), "rigid.glb", "--profile", "mechanism", "--brief", self.folder / "brief"
        )
        moving = self.make("animate", jointed, "moving.glb", "--clip", "operate")
        (answer,) = ask(
            reader, [(self.make("convert", moving, "moving" + extension, "--profile", "mechanism"), OPERATE)]
        )
        self.agrees(moving, OPERATE, answer["poses"])
        self.assertEqual((answer.get("complaints", []), answer.get("bones", [])), ([], []))
        self.assertEqual([answer["nodes"][name]["parent"] for name in ("roof", "tip")], ["base", "roof"])
        self.assertEqual(json.loads(answer["nodes"]["roof"]["notes"])["joint"]["most"], 80)

    def hinged(self):
        """A house, with a brief that cuts it into a base, a hinged roof and a tip that slides on the roof."""
        cuts = [{"part": "*", "cut": {"point": [0, y, 0], "normal": [0, 1, 0]}, "pivot": [0, y, 0]} for y in (1, 1.5)]
        roof = {"name": "roof", "type": "hinge", "axis": [-1, 0, 0], "range": [0, 80]}
        tip = {"name": "tip", "type": "slider", "parent": "roof", "axis": [0, 1, 0], "range": [0, 0.01]}
        brief = {"format": "sinew-brief/1", "joints": [roof | cuts[0], tip | cuts[1]]}
        (self.folder / "brief").write_text(json.dumps(brief))
        return models.house(self.folder / "house.obj")


class Fbx(Bench):
    def test_blender_poses_skins_and_rigid_hierarchies(self):
        arm = self.reads_every_model(BLENDER, ".fbx")
        self.assertEqual((arm["images"], arm["bones"]), ([[4, 2]], ["base", "middle", "target", "top"]))

    def test_blender_poses_a_game_rig(self):
        files = [self.make("convert", self.arm, "game" + end, "--profile", "game") for end in (".fbx", ".glb")]
        fbx, glb = ask(BLENDER, [(files[0], ARM[1:4]), (files[1], ARM[1:4])])
        for answer in (fbx, glb):
            self.agrees(files[1], ARM[1:4], answer["poses"])
            self.assertEqual(answer["bones"], ["base", "middle", "root", "top"])
        self.assertAlmostEqual(fbx["uv_sum"], glb["uv_sum"], 3)

    def test_blender_operates_a_mechanism(self):
        self.reads_a_mechanism(BLENDER, ".fbx")

    def test_blender_finds_an_object_for_each_part_of_an_obj(self):
        options = ("--profile", "mechanism", "--brief", self.folder / "brief")
        rigid, obj = (self.make("rig", self.hinged(), "rigid" + end, *options) for end in (".glb", ".obj"))
        (answer,) = ask(BLENDER, [(obj, REST)])
        self.agrees(rigid, REST, answer["poses"])
        pivots = json.loads((self.folder / "rigid.pivots.json").read_text())
        self.assertEqual(sorted(answer["nodes"]), [joint["object"] for joint in pivots["joints"]])

    def test_keys_never_flip_between_frames(self):
        back = Model(self.make("convert", self.make("convert", self.chest, "chest.fbx"), "back.glb"))
        self.assertLess(disagreement([Model(self.chest).points()], [back.points()]), EXACT)
        between = [("spin", (frame + 0.5) / 30) for frame in range(30)]
        (answer,) = ask(BLENDER, [(self.make("convert", self.arm, "arm.fbx"), between)])
        self.agrees(self.arm, between, answer["poses"], QUANTIZED)


class LongUsd(Bench):
    @classmethod
    def setUpClass(cls):
        subprocess.run([PROJECT / "tools/setup", "usd"], check=True)

    def test_openusd_poses_a_layer(self):
        self.reads_every_model(OPENUSD, ".usda")

    def test_openusd_operates_a_mechanism(self):
        self.reads_a_mechanism(OPENUSD, ".usdz")

    def test_scales_that_16_bits_round_do_not_add_up_along_a_limb(self):
        model = Model(self.arm)
        model.add_clip("grow", [0, 1], *((joint, "scale", [[1] * 3, [1.2504] * 3]) for joint in (2, 3, 4)))
        grown, samples = model.save(self.folder / "grown.glb"), [*REST, ("grow", 1)]
        (answer,) = ask(OPENUSD, [(self.make("convert", grown, "grown.usdz"), samples)])
        self.agrees(grown, samples, answer["poses"], 5 * EXACT)

    def test_openusd_poses_a_package(self):
        self.reads_every_model(OPENUSD, ".usdz")


class LongSlicer(Bench):
    @classmethod
    def setUpClass(cls):
        subprocess.run([PROJECT / "tools/setup", "slicer"], check=True)

    def test_prusaslicer_keeps_an_articulated_print_in_one_piece(self):
        file = self.make("rig", WIZARD, "doll.3mf", "--profile", "print-articulated", "--size", "120")
        self.assertGreater(self.report["print"]["solids"], 3)
        options = (
            "--export-gcode",
            "--gcode-label-objects",
            "--skirts",
            "0",
            "--fill-density",
            "0%",
            "--layer-height",
            "0.3",
        )
        command = ["prusa-slicer", "--datadir", self.folder, *options, "-o", self.folder / "doll.gcode", file]
        subprocess.run(command, check=True, capture_output=True)
        gcode = (self.folder / "doll.gcode").read_text()
        self.assertEqual(len(set(re.findall(r"^; printing object (.*)", gcode, re.MULTILINE))), 1)
        path = np.array(re.findall(r"^G1 X(\S+) Y(\S+) E", gcode, re.MULTILINE), float)
        top = max(map(float, re.findall(r"^;Z:(\S+)", gcode, re.MULTILINE)))
        np.testing.assert_allclose([*np.ptp(path, axis=0), top], self.report["print"]["size"], atol=2)


class Losses(Bench):
    """What a format can hold is written, and the rest is in `dropped`."""

    def generated(self):
        """The chest as a generator delivers it: in WebP, with a packed map, a notice, and a coat that only glTF has."""
        model = Model(self.chest)
        model.json["asset"]["copyright"] = NOTICE
        model.json["images"] = [{"name": "skin", "mimeType": "image/webp", "bufferView": model.add_view(models.WEBP)}]
        model.json["textures"] = [{"extensions": {"EXT_texture_webp": {"source": 0}}}]
        model.json["materials"][1]["pbrMetallicRoughness"] |= {
            "metallicRoughnessTexture": {"index": 0},
            "metallicFactor": 0.5,
        }
        model.json["materials"][0]["extensions"] = {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}
        model.json["extensionsUsed"] = ["EXT_texture_webp", "KHR_materials_clearcoat"]
        model.json["extensionsRequired"] = ["EXT_texture_webp"]
        return model.save(self.folder / "generated.glb")

    def test_a_hidden_mesh_stays_hidden(self):
        model = Model(self.generated())
        node = next(node for node in model.json["nodes"] if "mesh" in node)
        node["extras"] = {"visible": False}
        source = model.save(self.folder / "hidden.glb")
        self.assertIn('visibility = "invisible"', self.make("convert", source, "out.usda").read_text())
        back = Model(self.make("convert", self.make("convert", source, "out.fbx"), "back.glb"))
        self.assertIn(False, [node.get("extras", {}).get("visible") for node in back.json["nodes"]])

    def test_webp_textures_and_the_copyright_reach_every_format(self):
        source, coat = self.generated(), "the glTF extension KHR_materials_clearcoat"
        colour, roughness, metalness = (200, 100, 50), (100,) * 3, (25,) * 3
        fbx = self.make("convert", source, "out.fbx").read_bytes()
        self.assertEqual(self.report["dropped"], [coat])
        self.assertEqual(models.first_pixels(fbx), {colour, roughness, metalness})
        self.assertIn(NOTICE.encode(), fbx)
        usdz = self.make("convert", source, "out.usdz").read_bytes()
        self.assertEqual((self.report["dropped"], models.first_pixels(usdz)), ([coat], {colour}))
        self.assertIn(f'string copyright = "{NOTICE}"'.encode(), usdz)
        obj = self.make("rig", source, "out.obj").read_text()
        self.assertLessEqual({coat, "the morph targets", "the UV sets after the first"}, set(self.report["dropped"]))
        maps = dict(re.findall(r"^(map_\w+) (\S+)$", (self.folder / "out.mtl").read_text(), re.MULTILINE))
        for key, pixel in (("map_Kd", colour), ("map_Pr", roughness), ("map_Pm", metalness)):
            self.assertEqual(models.first_pixels((self.folder / maps[key]).read_bytes()), {pixel})
        self.assertIn(NOTICE, obj)
        with zipfile.ZipFile(self.make("convert", source, "out.3mf", "--size", "20")) as package:
            self.assertEqual(ElementTree.fromstring(package.read("3D/3dmodel.model"))[0].text, NOTICE)

    def test_an_image_that_cannot_be_decoded_is_reported(self):
        model = Model(self.generated())
        model.json["images"][0]["bufferView"] = model.add_view(models.WEBP[:24])
        self.make("convert", model.save(self.folder / "cut.glb"), "out.fbx")
        self.assertTrue(any('texture of "mapped"' in line for line in self.report["dropped"]))

    def test_an_fbx_part_lists_only_the_joints_that_move_it(self):
        model = Model(self.arm)
        model.json["nodes"] += [{"name": f"part{k}", "mesh": 0, "skin": 0} for k in range(9)]
        model.json["scenes"][0]["nodes"] += range(8, 17)
        fbx = self.make("convert", model.save(self.folder / "parts.glb"), "parts.fbx")
        self.assertEqual(fbx.read_bytes().count(b"TransformLink"), 4 + 9 * 3)

    def test_a_print_takes_its_clips_morph_targets_and_reads_back_at_its_size(self):
        model = Model(self.arm)
        del model.json["nodes"][4]["rotation"]
        model.add_clip("swell", [0, 1], (0, "weights", [0, 4]))
        file = self.make(
            "convert", model.save(self.folder / "swell.glb"), "out.3mf", "--size", "20", "--pose", "swell@1"
        )
        posed, printed = (
            np.ptp(model.points("swell", 1), axis=0),
            np.ptp(Model(self.make("convert", file, "back.glb")).points(), axis=0),
        )
        np.testing.assert_allclose(printed, posed * 0.02 / posed.max(), atol=0.001)

    def test_steps_stay_steps(self):
        model = Model(self.arm)
        del model.json["nodes"][4]["rotation"]
        held = (3, "rotation", [turn((0, 0, 1), angle) for angle in (0, 60, -40)])
        for name, channels in (
            ("held", [held]),
            ("mixed", [held, (2, "translation", [[1, 2, 3], [5, 2, 3], [1, 9, 3]])]),
        ):
            model.add_clip(name, [0, 0.31, 0.7], *channels)
            model.json["animations"][-1]["samplers"][0]["interpolation"] = "STEP"
        source = model.save(self.folder / "steps.glb")
        samples = [*REST, *((name, time) for name in ("held", "mixed") for time in (0.32, 0.69, 0.71))]
        game = Model(self.make("convert", source, "game.glb", "--profile", "game"))
        self.agrees(source, samples, [game.points(*sample) for sample in samples])
        self.assertEqual({sampler["interpolation"] for sampler in game.json["animations"][2]["samplers"]}, {"STEP"})
        (answer,) = ask(BLENDER, [(self.make("convert", source, "steps.fbx"), samples)])
        self.agrees(source, samples, answer["poses"])

    def test_motion_under_an_uneven_scale_is_kept_or_refused(self):
        model = Model(self.arm)
        model.json["nodes"][7]["scale"] = [1.3, 1, 0.8]
        source = model.save(self.folder / "squashed.glb")
        outcome = run_sinew("convert", source, "-o", self.folder / "game.glb", "--profile", "game")
        self.assertEqual((outcome.returncode, "uneven scale" in outcome.stderr), (2, True), outcome.stderr)
        web = Model(self.make("convert", self.make("convert", source, "web.glb", "--profile", "web"), "plain.glb"))
        self.agrees(source, ARM, [web.points(*sample) for sample in ARM], QUANTIZED)


class Profiles(Bench):
    def test_game_keeps_the_motion_on_a_lean_skeleton(self):
        game = Model(self.make("convert", self.arm, "game.glb", "--profile", "game"))
        self.assertEqual([joint["name"] for joint in self.report["joints"]], ["root", "base", "middle", "top"])
        self.assertEqual(len(self.report["changes"]), 3)
        self.assertFalse([node for node in game.json["nodes"] if "scale" in node])
        del (bound := Model(self.arm)).json["nodes"][4]["rotation"]
        unposed = bound.save(self.folder / "bound.glb")
        lean = Model(self.make("convert", unposed, "lean.glb", "--profile", "game"))
        self.agrees(unposed, ARM, [lean.points(*sample) for sample in ARM])
        self.is_valid_gltf(self.folder / "game.glb")

    def test_game_cuts_influences_and_keeps_the_bones_of_a_standard(self):
        wide = self.make("rig", WIZARD, "wide.glb", "--influences", "8", "--names", "unreal")
        names = [joint["name"] for joint in self.report["joints"]]
        game = Model(self.make("convert", wide, "game.glb", "--profile", "game"))
        self.assertIn("ik_hand_gun", names)
        self.assertEqual([joint["name"] for joint in self.report["joints"]], names)
        self.assertNotIn("JOINTS_1", json.dumps(game.json))

    def test_a_rig_that_was_saved_in_a_pose_is_rebound_and_posed_from_its_bind_pose(self):
        standing = models.with_wiggle(self.make("rig", WIZARD, "standing.glb"))
        model = Model(standing)
        bent = [k for k, node in enumerate(model.json["nodes"]) if node.get("name", "").startswith("forearm")]
        for k in bent:
            model.json["nodes"][k]["rotation"] = turn((1, 1, 1), 100)
        channels = model.json["animations"][0]["channels"]
        channels[:] = [channel for channel in channels if channel["target"]["node"] != bent[0]]
        saved = model.save(self.folder / "saved.glb")
        plain = Model(self.make("convert", saved, "plain.glb"))
        game = Model(self.make("convert", saved, "game.glb", "--profile", "game"))
        self.agrees(saved, REST, [plain.points()])
        self.agrees(standing, REST, [game.points()])
        self.agrees(saved, WIGGLE[1:], [game.points(*sample) for sample in WIGGLE[1:]])
        (still := self.folder / "still.json").write_text(json.dumps({"format": "sinew-pose/1", "keys": [{"time": 0}]}))
        posed = Model(self.make("pose", saved, "posed.glb", still))
        self.agrees(standing, REST, [posed.points("still", 0)])

    def test_an_avatar_takes_its_author_and_licence(self):
        def meta(file):
            return Model(file).json["extensions"]["VRMC_vrm"]["meta"]

        free = self.make("rig", WIZARD, "free.vrm", "--author", 'A "B"', "--license", "cc-by")
        closed = self.make("convert", free, "closed.vrm", "--license", "https://example.com/terms")
        keys = ("authors", "allowRedistribution", "creditNotation")
        self.assertEqual([meta(free)[key] for key in keys], [['A "B"'], True, "required"])
        self.assertEqual([meta(closed)[key] for key in keys], [['A "B"'], False, "required"])
        self.assertEqual(meta(closed)["otherLicenseUrl"], "https://example.com/terms")

    def test_film_has_wide_weights_helpers_and_controls(self):
        film = Model(self.make("rig", WIZARD, "film.glb", "--profile", "film"))
        self.assertEqual((self.report["profile"], self.report["influences"]), ("film", 8))
        for mark in ("JOINTS_1", '"drive"', '"control"'):
            self.assertIn(mark, json.dumps(film.json))

    def test_a_stated_option_beats_the_profile(self):
        film = Model(
            self.make("rig", WIZARD, "film.glb", "--profile", "film", "--influences", "4", "--repair", "twist")
        )
        self.assertEqual((self.report["influences"], "JOINTS_1" in json.dumps(film.json)), (4, False))

    def test_twist_joints_leave_a_rigid_part_on_its_joint(self):
        self.make("rig", WIZARD, "plain.glb")
        place = {joint["role"]: np.array(joint["position"]) for joint in self.report["joints"]}
        middle, radius = (
            (place["forearm_l"] + place["hand_l"]) / 2,
            np.linalg.norm(place["forearm_l"] - place["hand_l"]),
        )
        part = "sphere:{},{},{},{}=forearm_l".format(*middle, radius / 2)
        film = Model(self.make("rig", WIZARD, "film.glb", "--repair", "loops,twist", "--rigid", part))
        names, held = [film.json["nodes"][node]["name"] for node in film.json["skins"][0]["joints"]], set()
        for primitive in (primitive for mesh in film.json["meshes"] for primitive in mesh["primitives"]):
            points, joints, weights = (
                film.read(primitive["attributes"][k]) for k in ("POSITION", "JOINTS_0", "WEIGHTS_0")
            )
            inside = np.linalg.norm(points - middle, axis=1, keepdims=True) < 0.4 * radius
            held |= {names[int(joint)] for joint in joints[inside & (weights > 0)]}
        self.assertIn("forearm_l_twist_1", names)
        self.assertEqual(held, {"forearm_l"})

    def test_three_poses_the_web_profile(self):
        wizard = models.with_wiggle(self.make("rig", WIZARD, "wizard.glb", "--max-joints", "48"))
        sources = [(self.chest, CHEST), (wizard, WIGGLE)]
        tasks = [(self.make("convert", file, "web" + file.name, "--profile", "web"), at) for file, at in sources]
        for (file, samples), answer in zip(sources, ask(THREE, tasks), strict=True):
            self.agrees(file, samples, answer["poses"], QUANTIZED)
            self.assertEqual(len(answer["materials"]), len(Model(file).json["materials"]))
        self.assertLess(tasks[1][0].stat().st_size, wizard.stat().st_size / 3)
        self.is_valid_gltf(*(self.make("convert", file, "un" + file.name) for file, _ in tasks))
        self.make("rig", WIZARD, "light.usdz", "--profile", "web", "--fingers", "5")
        self.assertLessEqual(len(self.report["joints"]), 48)

    def test_three_vrm_poses_an_avatar(self):
        lying = Model(WIZARD)
        scene = lying.json["scenes"][0]
        lying.json["nodes"].append(
            {"children": scene["nodes"], "rotation": turn((0, 1, 0), 90), "translation": [3, 1, 0]}
        )
        scene["nodes"] = [len(lying.json["nodes"]) - 1]
        source = lying.save(self.folder / "turned.glb")
        animated = models.with_wiggle(self.make("rig", source, "mixamo.glb", "--names", "mixamo"))
        files = [self.make("rig", source, "Merlin.vrm"), self.make("convert", animated, "other.vrm", "--height", "1.5")]
        samples = [*REST, ({"leftUpperArm": turn((0, 0, 1), -60), "rightLowerLeg": turn((1, 0, 0), 70)}, 0)]
        for file, answer in zip(files, ask(THREE, [(file, samples) for file in files]), strict=True):
            self.agrees(file, samples, answer["poses"])
            self.assertEqual((answer["version"], answer["title"]), ("1", file.stem))
            self.assertEqual(len(answer["materials"]), len(lying.json["materials"]))
            place = {name: np.array(point) for name, point in answer["places"].items()}
            for side, sign in (("left", 1), ("right", -1)):
                arm = place[side + "Hand"] - place[side + "UpperArm"]
                np.testing.assert_allclose(arm / np.linalg.norm(arm), (sign, 0, 0), atol=1e-3)
                self.assertGreater(place[side + "Toes"][2], place[side + "Foot"][2])
            np.testing.assert_allclose([np.min(answer["poses"][0], 0)[1], *place["hips"][::2]], 0, atol=1e-5)
        self.is_valid_gltf(*files)
        # The clip still begins in the old rest pose, with the arms down.
        before, after = (np.ptp(Model(file).points("wiggle", 0), axis=0) for file in (animated, files[1]))
        self.assertAlmostEqual(before[2] / before[1], after[0] / after[1], 2)

    def test_height_and_ground_carry_the_clips(self):
        for file, samples in ((self.arm, ARM), (self.chest, CHEST)):
            model = Model(self.make("convert", file, "placed.glb", "--height", "3", "--ground"))
            rest = Model(file).points()
            low, high = rest.min(0), rest.max(0)
            foot = ((low[0] + high[0]) / 2, low[1], (low[2] + high[2]) / 2)
            for sample in samples:
                expected = (Model(file).points(*sample) - foot) * 3 / (high[1] - low[1])
                np.testing.assert_allclose(model.points(*sample), expected, atol=1e-4)
            self.is_valid_gltf(self.folder / "placed.glb")

    def test_ground_stands_a_creature_up(self):
        lying = Model(FOX)
        scene = lying.json["scenes"][0]
        lying.json["nodes"].append({"children": scene["nodes"], "rotation": turn((1, 0, 0), 90)})
        scene["nodes"] = [len(lying.json["nodes"]) - 1]
        options = ("--up", "+z", "--forward", "-y", "--ground")
        stood = Model(self.make("rig", lying.save(self.folder / "lying.glb"), "stood.glb", *options))
        np.testing.assert_allclose(np.ptp(stood.points(), axis=0), np.ptp(Model(FOX).points(), axis=0), atol=1e-5)
        places = [stood.worlds()[node][:3, 3] for node in stood.json["skins"][0]["joints"]]
        np.testing.assert_allclose([joint["position"] for joint in self.report["joints"]], places, atol=1e-5)

    def test_usdz_is_stored_and_aligned(self):
        with zipfile.ZipFile(file := self.make("convert", self.arm, "arm.usdz")) as package:
            self.assertIsNone(package.testzip())
            self.assertEqual(package.namelist(), ["model.usda", "textures/___skin.png"])
            for name in package.namelist():
                self.assertEqual(file.read_bytes().index(package.read(name)) % 64, 0)

    def test_refusals_name_the_cause_and_write_nothing(self):
        fox = self.make("rig", FOX, "fox.glb")
        before = sorted(self.folder.iterdir())
        for command, source, name, options, cause in (
            ("convert", self.arm, "out.xyz", [], ".fbx"),
            ("convert", self.arm, "out.glb", ["--profile", "arcade"], "game"),
            ("convert", self.arm, "out.fbx", ["--profile", "web"], ".usdz"),
            ("convert", self.arm, "out.glb", ["--height", "-1"], "--height"),
            ("convert", self.arm, "arm.glb", [], "input"),
            ("convert", self.chest, "out.fbx", ["--profile", "game"], "no skin"),
            ("convert", fox, "out.vrm", [], "biped"),
            ("convert", fox, "out.glb", ["--author", "me"], ".vrm"),
            ("convert", fox, "out.vrm", ["--license", "gpl"], "cc-by"),
            ("rig", FOX, "out.glb", ["--profile", "game", "--influences", "8"], "--influences"),
            ("rig", WIZARD, "out.vrm", ["--rest-pose", "a"], "T pose"),
        ):
            outcome = run_sinew(command, source, "-o", self.folder / name, *options)
            self.assertEqual((outcome.returncode, cause in outcome.stderr), (2, True), outcome.stderr)
        self.assertEqual(sorted(self.folder.iterdir()), before)


if __name__ == "__main__":
    unittest.main()
