"""The processes that own GPUs, and the automatic backend, through the program with a stand-in for the driver."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "bench"))
from batch_library import creature  # noqa: E402
from service_client import Client, Service  # noqa: E402

BUILD = Path(os.environ["SINEW_BUILD"])


class WithStandIn(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        """The library finds its module beside itself, so it is copied."""
        cls.installed = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        for file in [BUILD / "sinew", *BUILD.glob("libsinew.so.*")]:
            shutil.copy(file, cls.installed, follow_symlinks=False)
        for name in ("libcuda.so.1", "libsinew_cuda.so"):
            (cls.installed / name).symlink_to(BUILD / "tests/libstand_in_card.so")
        cls.snake = creature(BUILD, "serpentine", cls.installed / "snake.glb")

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.log, self.trials = self.scratch / "contexts", self.scratch / "cache/sinew/backend-trials.txt"
        self.environment = {
            "LD_LIBRARY_PATH": str(self.installed),
            "XDG_CACHE_HOME": str(self.scratch / "cache"),
            "STAND_IN_LOG": str(self.log),
            "STAND_IN_CARDS": "1",
        }

    def sinew(self, *words, status=0):
        ended = subprocess.run([self.installed / "sinew", *words], capture_output=True, text=True, env=self.environment)
        self.assertEqual(ended.returncode, status, ended.stderr)
        return ended

    def batch(self, count, *words, threads="2", status=0):
        """Returns the reports, or else what was printed. The contexts are those of this batch alone."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / "in").mkdir()
        for number in range(count):
            (folder / f"in/{number:02}.glb").write_bytes(self.snake)
        self.log.unlink(missing_ok=True)
        ended = self.sinew("batch", folder / "in", "-o", folder / "out", "--threads", threads, *words, status=status)
        self.outputs = {file.read_bytes() for file in folder.glob("out/*.glb")}
        reports = [json.loads(file.read_text()) for file in sorted(folder.glob("out/*.glb.json"))]
        self.assertEqual(len(reports), 0 if status else count)
        return reports or ended.stderr

    def backends(self, count, *words, **more):
        return [report["backend"] for report in self.batch(count, *words, **more)]

    def contexts(self):
        """The device of each."""
        return sorted(line.split()[0] for line in self.log.read_text().splitlines()) if self.log.exists() else []


class SharedCards(WithStandIn):
    def test_one_process_owns_each_card_and_the_rigs_are_the_cpus(self):
        self.assertEqual(self.backends(1), ["cpu"])
        self.assertEqual(self.contexts(), [])
        expected = self.outputs
        self.environment["STAND_IN_CARDS"] = "2"
        self.assertEqual(self.backends(4, "--backend", "cuda", threads="4"), ["cuda"] * 4)
        self.assertEqual(self.contexts(), ["0", "1"])
        self.assertEqual(self.outputs, expected)
        for line in self.log.read_text().splitlines():
            self.assertFalse(Path("/proc", line.split()[1]).exists(), "an owner outlived the batch")

    def test_a_crash_costs_a_retry_and_the_owner_is_started_again(self):
        self.environment["STAND_IN_HABIT"] = "crash"
        first, second = self.batch(2, "--backend", "cuda", threads="1")
        self.assertEqual((first["backend"], second["backend"]), ("cpu", "cuda"))
        self.assertIn("the process that owns the GPU has ended", first["backend_note"])
        self.assertEqual(len(self.outputs), 1)

    def test_a_card_that_is_asked_for_and_cannot_start_stops_the_batch(self):
        self.environment["STAND_IN_HABIT"] = "dead"
        self.assertIn("the card is dead", self.batch(1, "--backend", "cuda", status=2))
        self.environment["STAND_IN_CARDS"] = "0"
        self.assertIn("no device", self.batch(1, "--backend", "cuda", status=2))

    def test_the_service_shares_its_card(self):
        service = Service(self.installed, self.scratch, "--threads", "2", backend="cuda", env=self.environment)
        self.addCleanup(service.kill)
        client = Client(service.port)
        self.addCleanup(client.connection.close)
        upload = client.call("POST", "/v1/uploads?name=snake.glb", self.snake).json()["id"]
        request = json.dumps({"command": "rig", "input": upload}).encode()
        jobs = [client.call("POST", "/v1/jobs", request).json()["id"] for _ in range(2)]
        for job in jobs:
            self.assertEqual(client.call("GET", f"/v1/jobs/{job}?wait=300").json()["report"]["backend"], "cuda")
        self.assertEqual(self.contexts(), ["0"])

    def test_a_trial_that_finds_other_rigs_keeps_the_cpu(self):
        self.environment["STAND_IN_HABIT"] = "wrong"
        service = Service(self.installed, self.scratch, backend="auto", env=self.environment)
        self.addCleanup(service.kill)
        client = Client(service.port)
        self.addCleanup(client.connection.close)
        for _ in range(2):
            self.assertEqual(client.call("POST", "/v1/run/rig?name=snake.glb", self.snake).status, 200)
        (trial,) = json.loads(self.sinew("devices", "--json").stdout)["gpus"][0]["trials"]
        self.assertEqual((trial["rigs"], trial["agreed"], trial["choice"]), (1, False, "cpu"))
        self.assertIn("rig differed", self.sinew("devices").stderr)


class LongTrials(WithStandIn):
    def trial(self):
        (trial,) = json.loads(self.sinew("devices", "--json").stdout)["gpus"][0]["trials"]
        return trial

    def pretend_the_card_took_no_time(self):
        rows = [line.split(" ", 6) for line in self.trials.read_text().splitlines()]
        self.trials.write_text("".join(" ".join([*row[:4], "0", "0", row[6]]) + "\n" for row in rows))

    def test_a_batch_uses_the_card_only_if_it_was_faster(self):
        self.environment["STAND_IN_HABIT"] = "slow"
        self.assertEqual(set(self.backends(32)), {"cpu"})
        trial = self.trial()
        self.assertEqual((trial["many_jobs"], trial["agreed"], trial["choice"]), (True, True, "cpu"))
        self.assertIn(trial["rigs"], (12, 13))
        self.assertEqual((set(self.backends(32)), self.contexts()), ({"cpu"}, []))

        del self.environment["STAND_IN_HABIT"]
        self.pretend_the_card_took_no_time()
        self.assertEqual((set(self.backends(32)), self.contexts()), ({"cuda"}, ["0"]))
        self.assertEqual((self.backends(2), self.contexts()), (["cpu"] * 2, []))
        self.trials.write_text(self.trials.read_text().replace("CUDA 13.0", "CUDA 12.8"))
        self.assertEqual(json.loads(self.sinew("devices", "--json").stdout)["gpus"][0]["trials"], [])

    def test_a_large_model_is_tried_once_and_a_small_one_never(self):
        large, report = self.scratch / "large.glb", self.scratch / "report.json"
        creature(BUILD, "serpentine", large, "triangles=600000")

        def rig(model):
            self.log.unlink(missing_ok=True)
            self.sinew("rig", model, "-o", self.scratch / "out.glb", "--report", report)
            return json.loads(report.read_text())["backend"], self.contexts()

        self.environment["STAND_IN_HABIT"] = "slow"
        self.assertEqual(rig(large), ("cpu", ["0"]))
        self.assertEqual((self.trial()["many_jobs"], self.trial()["choice"]), (False, "cpu"))
        self.assertEqual(rig(large), ("cpu", []))
        del self.environment["STAND_IN_HABIT"]
        self.pretend_the_card_took_no_time()
        self.assertEqual(rig(large), ("cuda", ["0"]))
        self.assertEqual(rig(self.installed / "snake.glb"), ("cpu", []))

    def test_the_hardware_check_times_real_processes(self):
        self.environment |= {"PATH": os.environ["PATH"], "GPU_SPEED_ASSETS": "7", "GPU_SPEED_TRIANGLES": "3000"}
        results = {}
        for measure in ("batch", "cold"):
            words = [measure, self.scratch / "speed.json", BUILD / "sinew-creature", "--", self.installed / "sinew"]
            subprocess.run([HERE.parent.parent / "tools/gpu-speed", *words], check=True, env=self.environment)
            results[measure] = json.loads((self.scratch / "speed.json").read_text())
        self.assertEqual([results["batch"][backend]["on_gpu"] for backend in ("cpu", "cuda")], [0, 7])
        for result in (results["batch"], *results["cold"]):
            self.assertAlmostEqual(result["speed_up"], result["cpu"]["seconds"] / result["cuda"]["seconds"], delta=0.01)

    def test_a_hang_costs_a_retry_within_the_assets_time(self):
        self.environment["STAND_IN_HABIT"] = "hang"
        (report,) = self.batch(1, "--backend", "cuda", "--timeout", "15")
        self.assertIn("did not answer in time", report["backend_note"])


unittest.main()
