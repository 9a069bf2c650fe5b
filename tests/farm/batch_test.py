"""`sinew batch`, through the program alone."""

import csv
import fcntl
import json
import os
import resource
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "bench"))
from batch_library import cart, creature, tree_of  # noqa: E402

BUILD = Path(os.environ["SINEW_BUILD"])


class Batch(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch) / "model.glb"
            cls.snake = creature(BUILD, "serpentine", file)
            cls.rigged = creature(BUILD, "serpentine", file, "--skinned")
            cls.rock = creature(BUILD, "none", file, "kind=rock")

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source, self.out = self.scratch / "in", self.scratch / "out"
        self.journal = self.out / ".sinew/journal.jsonl"

    def put(self, files):
        for name, content in files.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())

    def batch(self, *words, status=0, source=None, out=None, **more):
        words = [BUILD / "sinew", "batch", source or self.source, "-o", out or self.out, "--json", *words]
        ended = subprocess.run([*words, "--threads", "2"], capture_output=True, text=True, **more)
        self.assertEqual(ended.returncode, status, ended.stderr)
        return json.loads(ended.stdout) if ended.stdout else ended.stderr

    def results(self):
        return [json.loads(line) for line in (self.out / "results.jsonl").read_text().splitlines()]

    def influences(self, output):
        return json.loads((self.out / f"{output}.json").read_text())["influences"]

    def test_routes_each_asset_and_mirrors_the_tree(self):
        self.put({"a/snake.glb": self.snake, "kept.glb": self.rigged, "rock.glb": self.rock, "cart.obj": cart()})
        self.put({"cut.glb": self.snake[:999], "notes.txt": b"not a model", "lost+found/1.glb": b""})
        before = tree_of(self.source)
        cost = self.batch("--dry-run")
        self.assertEqual(cost["routes"], {"rig": 1, "test": 1, "mechanism": 1, "skip": 1, "error": 1})
        self.assertGreater(cost["core_seconds"], 0)
        self.assertFalse(self.out.exists())

        self.batch("--max-joints", "99", status=4)
        self.assertEqual(
            [(row["input"], row["route"] or row["status"], row["output"]) for row in self.results()],
            [
                ("a/snake.glb", "rig", "a/snake.glb"),
                ("cart.obj", "mechanism", "cart.glb"),
                ("cut.glb", "error", ""),
                ("kept.glb", "test", "kept.glb"),
                ("rock.glb", "skipped", ""),
            ],
        )
        named = {row[key] for row in self.results() for key in ("output", "report", "thumbnail")} - {""}
        self.assertEqual(set(tree_of(self.out)), named | {"results.jsonl", "results.csv", "index.html"})
        self.assertEqual((self.out / "kept.glb").read_bytes(), self.rigged)
        alone = self.scratch / "snake.glb"
        words = [BUILD / "sinew", "rig", self.source / "a/snake.glb", "-o", alone, "--max-joints", "99"]
        subprocess.run(words, check=True, capture_output=True)
        self.assertEqual((self.out / "a/snake.glb").read_bytes(), alone.read_bytes())
        self.assertIn("cut<wbr>.glb", (self.out / "index.html").read_text().split("<article")[1])
        confidence = json.loads((self.out / "a/snake.glb.json").read_text())["confidence"]
        self.assertEqual([row["confidence"] for row in self.results()[:3]], [confidence, None, None])
        rows = list(csv.DictReader((self.out / "results.csv").read_text().splitlines()))
        self.assertEqual([row["confidence"] for row in rows[:2]], [str(confidence), ""])
        self.assertIn(f"confidence {confidence:.2f}", (self.out / "index.html").read_text())
        self.assertEqual(tree_of(self.source), before)
        self.assertEqual(self.batch("--max-joints", "99", status=4)["done_now"], 0)

    def test_converts_a_kept_rig(self):
        self.put({"kept.glb": self.rigged})
        self.batch("--format", ".gltf")
        self.assertEqual(len(json.loads((self.out / "kept.gltf").read_text())["skins"]), 1)

    def test_does_again_only_what_changed(self):
        size = struct.unpack_from("<I", self.snake, 12)[0]
        document, buffer = json.loads(self.snake[20 : 20 + size]), self.snake[28 + size :]
        document["buffers"][0]["uri"] = "snake.bin"
        self.put({"snake.gltf": document, "rock.glb": self.rock})
        self.assertEqual(self.batch(status=4)["error"], 1)
        steps = [
            (1, lambda: self.put({"snake.bin": buffer})),
            (0, lambda: self.put({"snake.bin": buffer, "rock.glb": self.rock})),
            (1, lambda: self.put({"snake.bin": buffer + b"more"})),
            (1, lambda: (self.out / "snake.glb").unlink()),
            (1, lambda: self.put({"snake.brief.json": {"format": "sinew-brief/1", "influences": 3}})),
            (1, lambda: self.put({"snake.brief.json": {"format": "sinew-brief/1", "influences": 2}})),
        ]
        for number, (again, change) in enumerate(steps):
            change()
            self.assertEqual(self.batch()["done_now"], again, number)
        self.assertEqual(self.batch("--dry-run")["to_do"], 0)
        self.assertEqual(self.batch("--influences", "1")["done_now"], 1)  # The rock has no brief to say otherwise.
        self.assertEqual(self.influences("snake.glb"), 2)

    def test_keeps_an_output_while_its_input_is_half_copied(self):
        self.put({"snake.glb": self.snake})
        self.batch()
        finished = tree_of(self.out)
        for content, status in ((self.snake[:999], 4), (b"", 4), (self.rock, 0)):
            self.put({"snake.glb": content})
            self.batch(status=status)
            self.assertEqual(tree_of(self.out)["snake.glb"], finished["snake.glb"])
        self.put({"snake.glb": self.snake})
        self.batch("--influences", "2")
        self.assertEqual(self.influences("snake.glb"), 2)

    def test_spares_files_that_it_did_not_write(self):
        self.put({"snake.glb": self.snake})
        self.out.mkdir()
        for name in ("index.html", "results.csv", "results.jsonl", "snake.glb", "snake.glb.json", "snake.glb.png"):
            (self.out / name).write_bytes(b"mine")
            if name.startswith("snake"):
                self.batch(status=4)
                self.assertIn(f"{name} was not written by this batch", self.results()[0]["reason"])
            else:
                self.assertIn(name, self.batch(status=2))
            self.assertEqual((self.out / name).read_bytes(), b"mine")
            (self.out / name).unlink()
        self.batch()
        finished = tree_of(self.out)
        shutil.rmtree(self.out / ".sinew")
        self.batch()
        self.assertEqual(tree_of(self.out), finished)

    def test_spares_outputs_that_were_edited(self):
        self.put({"snake.glb": self.snake})
        self.batch()
        model, table = self.out / "snake.glb", self.out / "results.csv"
        model.write_bytes(b"edited")
        self.assertEqual(self.batch()["warn"], 1)
        self.assertIn("snake.glb has been edited", self.results()[0]["reason"])
        self.assertEqual(self.batch()["done_now"], 0)
        for _ in range(2):
            self.batch("--influences", "2", status=4)
        self.assertEqual((model.read_bytes(), self.influences("snake.glb")), (b"edited", 4))
        model.unlink()
        self.batch("--influences", "2")
        self.assertEqual(self.influences("snake.glb"), 2)
        table.write_text(table.read_text() + "my notes\n")
        for words in ([], ["--merge"]):
            self.assertIn("results.csv: it has been edited", self.batch(*words, status=2))
        self.assertIn("my notes", table.read_text())

    def test_gives_a_result_to_formats_that_it_does_not_read(self):
        self.put({"a.usdz": b"PK", "b.ZIP": b"PK", "cart.blend": b"BLENDER", "cart.obj": cart()})
        self.batch(status=4)
        self.assertEqual(
            [(row["input"], row["output"] or row["status"]) for row in self.results()],
            [("a.usdz", "error"), ("b.ZIP", "error"), ("cart.blend", "skipped"), ("cart.obj", "cart.glb")],
        )

    def test_sees_a_clip_that_is_added_to_a_folder(self):
        self.put({"snake.glb": self.snake})
        self.batch("--clip", "idle", out=self.scratch / "moving")
        clips = self.scratch / "clips"
        clips.mkdir()
        for name in ("a", "b"):
            shutil.copy(self.scratch / "moving/snake.glb", clips / f"{name}.glb")
            self.batch("--clip", clips)
        self.assertEqual(json.loads((self.out / "snake.glb.json").read_text())["clips"], ["a", "b"])
        self.assertEqual(self.batch("--clip", clips)["done_now"], 0)

    def test_gives_clips_to_an_asset_that_keeps_its_skin(self):
        self.put({"kept.glb": self.rigged})
        self.batch("--clip", "idle")
        report = json.loads((self.out / "kept.glb.json").read_text())
        self.assertEqual((report["command"], report["clips"]), ("test", ["idle"]))
        self.assertIn(b'"animations"', (self.out / "kept.glb").read_bytes())

    def test_takes_a_list_with_options(self):
        lines = ["\ufeff# heroes", "", "snake.glb", '{"input": "snake.glb", "output": "low/s.glb", "influences": 1}']
        self.put({"snake.glb": self.snake, "list.txt": "\r\n".join([*lines, "lost.glb"]).encode()})
        self.assertEqual(self.batch("--influences", "2", source=self.source / "list.txt", status=4)["error"], 1)
        self.assertEqual((self.influences("snake.glb"), self.influences("low/s.glb")), (2, 1))
        (self.scratch / "lists").mkdir()
        (self.scratch / "lists/far.txt").write_text(str(self.source / "snake.glb"))
        self.assertEqual(self.batch("--influences", "2", source=self.scratch / "lists/far.txt")["done_now"], 0)
        for key, value in {"plugin": "x.so", "report": "r.json", "output": "../s.glb", "influences": 9}.items():
            self.put({"list.txt": {"input": "snake.glb", key: value}})
            self.assertRegex(self.batch(source=self.source / "list.txt", status=2), f"line 1: .*{key}")

    def test_takes_a_list_as_windows_saves_it(self):
        self.put({"my maps/é.GLB": self.snake})
        self.put({"my maps/é.brief.json": '{"format": "sinew-brief/1", "influences": 1}'.encode("utf-16")})
        lines = ['# é\r\n"my maps\\é.GLB"\r\n', "# é\rmy maps/é.GLB\r", '{"input": "my maps\\\\é.GLB"}']
        for line in lines:
            for encoding in ("utf-8-sig", "utf-16"):
                self.put({"LIST.TXT": line.encode(encoding)})
                self.batch("--influences", "2", source=self.source / "LIST.TXT")
                self.assertEqual([result["input"] for result in self.results()], ["my maps/é.GLB"])
            self.put({"LIST.TXT": line.encode("cp1252")})
            self.assertIn("not UTF-8", self.batch(source=self.source / "LIST.TXT", status=2))
        self.assertEqual(self.influences("my maps/é.glb"), 1)
        self.put({"deep.txt": b'{"input": "a.glb", "plan": ' + b"[" * 200_000 + b"]" * 200_000 + b"}"})
        self.assertIn("line 1: it is nested too deeply", self.batch(source=self.source / "deep.txt", status=2))

    def test_gives_each_input_its_own_name_and_keeps_names_text(self):
        odd = '=<b>"#,\udcff.glb'
        self.put(dict.fromkeys(["a.glb", "a.vrm", "A.GLB", "a.vrm.glb", odd], self.snake))
        self.batch()
        self.assertEqual(len({row["output"].lower() for row in self.results()}), 5)
        self.assertTrue((self.out / odd).exists())
        page = (self.out / "index.html").read_text()
        self.assertIn('src="./%3D%3Cb%3E%22%23%2C%FF.glb.png"', page)
        self.assertNotIn("=<b>", page)
        rows = list(csv.DictReader((self.out / "results.csv").read_text().splitlines()))
        self.assertEqual(rows[0]["input"], "'=<b>\"#,\\xff.glb")
        self.assertEqual(self.batch()["done_now"], 0)

    def test_gives_each_output_its_own_side_files(self):
        self.put(dict.fromkeys(["a b.obj", "a_b.obj", "汽车.obj", "马车.obj"], cart()))
        self.batch("--format", "obj")
        materials = {(self.out / row["output"]).read_text().split("\n")[0] for row in self.results()}
        self.assertEqual(materials, {f"mtllib {file.name}" for file in self.out.glob("*.mtl")})
        self.assertEqual(len(materials), 4)
        self.assertTrue((self.out / "马车.obj").exists())

    def test_records_a_limit_until_it_changes(self):
        self.put({"snake.glb": self.snake})
        for limit, unit in ((["--timeout", "0.001"], " s."), (["--memory", "1"], " MB.")):
            self.assertEqual(self.batch(*limit, status=4)["done_now"], 1)
            self.assertIn(f"limit of {limit[1]}{unit}", self.results()[0]["reason"])
        self.assertEqual(self.batch()["error"], 0)
        finished = tree_of(self.out)
        for limit in (["--timeout", "0.001"], ["--memory", "1"]):
            self.assertEqual(self.batch(*limit)["done_now"], 0)
        self.assertEqual(tree_of(self.out), finished)

    def test_resumes_after_a_full_disk_and_a_kill(self):
        self.put({"rock.glb": self.rock, "snake.glb": self.snake})
        self.batch(out=self.scratch / "calm")
        full = self.batch(status=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)))
        self.assertIn("snake.glb: it cannot be written", full)
        self.assertFalse((self.out / "snake.glb").exists())
        self.batch()
        self.assertEqual(tree_of(self.out), tree_of(self.scratch / "calm"))

        # As a kill leaves things: one asset recorded but not moved, one begun, and half a line.
        records = [json.loads(line) for line in self.journal.read_text().splitlines()[1:]]
        staging = self.out / ".sinew/work" / next(it["staging"] for it in records if it["output"] == "snake.glb")
        staging.mkdir(parents=True)
        (self.out / "snake.glb").rename(staging / "snake.glb")
        shutil.copytree(self.source, staging.with_suffix(".1"))
        with self.journal.open("a") as journal:
            journal.write('{"key":"')
        self.assertEqual(self.batch()["done_now"], 0)
        self.assertEqual(tree_of(self.out), tree_of(self.scratch / "calm"))
        self.assertFalse((self.out / ".sinew/work").exists())
        self.assertTrue(self.journal.read_text().endswith("}\n"))

    def test_merges_shards_into_the_report_of_one_run(self):
        self.put({f"{k}.glb": b"broken" for k in range(8)} | {"rock.glb": self.rock})
        self.batch(out=self.scratch / "whole", status=4)
        first = self.batch("--shard", "1/2", status=4)
        self.assertIn("no result for", self.batch("--merge", status=2))
        self.assertEqual(first["assets"] + self.batch("--shard", "0/2", status=4)["assets"], 9)
        self.batch("--merge", status=4)
        self.assertLess(tree_of(self.scratch / "whole").items(), tree_of(self.out).items())
        self.assertEqual(self.batch(status=4)["done_now"], 0)

    def test_merges_no_record_of_an_earlier_run(self):
        self.put({f"{k}.glb": b"broken" for k in range(8)})
        self.batch(status=4)
        self.batch("--shard", "1/2", "--influences", "2", status=4)
        self.assertIn("no result for", self.batch("--merge", status=2))
        self.batch("--shard", "2/2", "--influences", "2", status=4)
        self.assertEqual(self.batch("--merge", status=4)["error"], 8)
        self.put({"3.glb": b"changed"})
        self.assertRegex(self.batch("--merge", status=2), "no result for 1 asset .* 3.glb")

    def test_reads_the_first_journal_format(self):
        self.put({"rock.glb": b"rock"})
        self.journal.parent.mkdir(parents=True)
        shutil.copy(HERE / "journal-1.jsonl", self.journal)
        (self.out / "rock.glb.png").write_bytes(b"thumbnail")
        self.assertEqual(self.batch("--merge")["skipped"], 1)
        self.put({"rock.glb": self.rock})
        self.assertEqual(self.batch()["skipped"], 1)
        self.assertEqual((self.out / "rock.glb.png").read_bytes()[1:4], b"PNG")
        self.journal.write_text('{"format":"sinew-journal/2"}\n')
        self.assertIn("not a journal that this version reads", self.batch(status=2))

    def test_refuses_before_any_work(self):
        self.put({"rock.glb": self.rock})
        for words in (["--method", "none"], ["--format", "doc"], ["--shard", "3/2"], ["--plugin", "x.so"]):
            self.assertIn(words[1], self.batch(*words, status=2))
        self.assertIn("lies in the output folder", self.batch(out=self.source, status=2))
        self.assertEqual(list(tree_of(self.scratch)), ["in/rock.glb"])
        self.journal.parent.mkdir(parents=True)
        with self.journal.open("w") as journal:
            fcntl.flock(journal, fcntl.LOCK_EX)
            self.assertIn("another batch", self.batch(status=2))


if __name__ == "__main__":
    unittest.main()
