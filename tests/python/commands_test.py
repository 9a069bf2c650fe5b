"""The commands, with their options, errors, progress and threads."""

import json
import os
import pickle
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import sinew
from python_support import BUILD, FOX, ROOT, Case, cart


class Commands(Case):
    def test_gives_the_programs_bytes_and_report(self):
        ours, theirs = self.scratch / os.fsdecode(b'a "fox" \xff\xc3\xa9.glb'), self.scratch / "theirs.glb"
        options = {"influences": np.int64(3), "leave_out": ("tail",), "method": "heat", "param": {"heat": 1.5}}
        report = sinew.rig(FOX, ours, **options, threshold={"collapse": (0.3, float("inf"))}, ground=True, plan=None)
        words = "--influences 3 --leave-out tail --method heat --param heat=1.5 --threshold collapse=0.3:inf --ground"
        self.run_program(BUILD / "sinew", "rig", FOX, "-o", theirs, "--report", self.scratch / "r.json", *words.split())
        self.assertEqual(ours.read_bytes(), theirs.read_bytes())
        unlike = dict.fromkeys(["seconds", "stages", "output"])
        self.assertEqual(report | unlike, json.loads((self.scratch / "r.json").read_text()) | unlike)

    def test_runs_every_command(self):
        rigged, out = self.creature("rigged.glb", "biped", "--skinned"), self.scratch / "out.glb"
        self.assertEqual(sinew.check(FOX)["plan"], "quadruped")
        self.assertEqual(sinew.bind(rigged, out, influences=2)["influences"], 2)
        self.assertGreater(sinew.evaluate(out, rigged, poses=2)["l1"], 0)
        self.assertEqual(sinew.test(out, threshold={"collapse": (1e-4, 2e-4)})["verdict"], "fail")
        self.assertIn("walk", sinew.list_clips(rigged))
        self.assertEqual(sinew.animate(rigged, out, clip=["idle", "walk"])["clips"], ["idle", "walk"])
        self.assertEqual(sinew.pose(rigged, ROOT / "tests/commands/samples/pose-1.json", out)["clips"], ["kick"])
        self.assertEqual(sinew.transfer(rigged, sinew.stage.read(rigged), out)["command"], "transfer")
        sinew.convert(out, self.scratch / "out.fbx")
        self.assertTrue((self.scratch / "out.fbx").read_bytes().startswith(b"Kaydara"))
        self.assertEqual(sinew.devices()["format"], "sinew-devices/1")
        (self.scratch / "cart.obj").write_bytes(cart())  # Through the importer, which is a second program.
        self.assertEqual(sinew.check(self.scratch / "cart.obj")["plan"], "mechanical")

    def test_errors_have_a_type_a_file_a_cause_and_a_remedy(self):
        rock, out = self.creature("rock.glb", "none", "kind=rock"), self.scratch / "out.glb"
        gone = str(self.scratch / os.fsdecode(b"gone \xff.glb"))
        with self.assertRaises(sinew.BadInputError) as caught:
            sinew.rig(gone, out)
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((type(error), error.file), (sinew.BadInputError, gone))
        self.assertEqual(str(error), f"{gone}: {error.cause}. {error.remedy}")
        self.assertTrue(error.cause and error.remedy)
        self.assertRaises(sinew.NothingToRigError, sinew.rig, rock, out)
        self.assertEqual(sinew.check(rock)["plan"], "none")
        self.assertRaises(sinew.BackendError, sinew.rig, FOX, out, backend="cuda", device=999)
        for options, said in [
            ({"influence": 2}, 'no option "influence".*influences'),
            ({"influences": 9}, "from 1 to 8"),
            ({"force": 1}, "is a switch"),
            ({"height": float("nan")}, "--height"),
            ({"plan": object()}, "cannot take this object"),
            ({"names": "a\0b"}, "null character"),
        ]:
            self.assertRaisesRegex(sinew.BadInputError, said, sinew.rig, FOX, out, **options)
        self.assertFalse(out.exists())

    def test_progress_can_cancel_or_raise(self):
        out, told = self.scratch / "out.glb", []

        def until_weights(stage, fraction):
            told.append((fraction, stage))
            return stage != "weights"

        self.assertRaises(sinew.CancelledError, sinew.rig, FOX, out, progress=until_weights)
        self.assertEqual((told[0], told[-1][1]), ((0, "read"), "weights"))
        self.assertRaises(ZeroDivisionError, sinew.rig, FOX, out, progress=lambda stage, fraction: 1 / 0)
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_ctrl_c_stops_a_job_that_has_no_callback(self):
        # The other thread can run only once the job has released the GIL, and so is under way.
        code = """if True:
            import os, signal, sinew, sys, threading
            signal.signal(signal.SIGINT, signal.default_int_handler)
            sys.setswitchinterval(100)
            go = threading.Event()
            threading.Thread(target=lambda: go.wait() and os.kill(os.getpid(), signal.SIGINT)).start()
            go.set()
            sinew.rig(sys.argv[1], sys.argv[2])"""
        ended = self.run_program(sys.executable, "-B", "-c", code, FOX, self.scratch / "out.glb", status=-signal.SIGINT)
        self.assertRegex(ended.stderr, r"_engine\.run.*\n.*\nKeyboardInterrupt\n$")
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_jobs_run_at_once_on_threads(self):
        together = threading.Barrier(2, timeout=100)

        def rig(name):
            sinew.rig(FOX, self.scratch / name, progress=lambda stage, _: stage != "weld" or together.wait() >= 0)
            return (self.scratch / name).read_bytes()

        with ThreadPoolExecutor(2) as pool:
            self.assertEqual(*pool.map(rig, ["a.glb", "b.glb"]))

    def test_example(self):
        said = self.run_program(sys.executable, "-B", ROOT / "examples/python/rig.py", FOX, self.scratch / "out.glb")
        self.assertRegex(said.stdout, r"(?s)weights\n.*A quadruped with \d+ joints.*follows \w+")
