"""`python -m sinew.farm`, on a real scheduler and real workers. Every port is on loopback, and is the test's own."""

import contextlib
import http.client
import json
import os
import shutil
import signal
import socket
import sys
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil
from python_support import BUILD, Case, cart, tree_of

FARM = [sys.executable, "-B", "-m", "sinew.farm"]
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


def children(process):
    found = []
    for file in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            found += map(int, file.read_text().split())
    return found


def engine_of(worker):
    """The process that rigs, under a Dask worker's relay."""
    for relay in children(worker.pid):
        for process in children(relay):
            with contextlib.suppress(OSError):
                if Path(f"/proc/{process}/comm").read_text() == "sinew-worker\n":
                    return process


def is_gone(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] == "Z"
    except OSError:
        return True


class Cluster(Case):
    def setUp(self):
        super().setUp()
        self.source, self.out = self.scratch / "in", self.scratch / "out"
        snake = self.creature("in/snake.glb", "serpentine").read_bytes()
        self.creature("in/a/kept.glb", "serpentine", "--skinned")
        self.creature("in/a/rock.glb", "none", "kind=rock")
        (self.source / "cart.obj").write_bytes(cart())
        (self.source / os.fsdecode(b"cut \xff.glb")).write_bytes(snake[:999])
        for number in range(25):
            (self.source / f"snake-{number}.glb").write_bytes(snake)
        self.assets = 30
        self.words = [self.source, "-o", self.out, "--json", "--influences", "3"]
        # No machine has GPUs of these names, so a claim on one disturbs nothing.
        self.gpus = [f"GPU-none-{os.getpid()}-{letter}" for letter in "ab"]
        self.environment = {**os.environ, "CUDA_VISIBLE_DEVICES": ",".join(self.gpus)}
        self.environment["DASK_TEMPORARY_DIRECTORY"] = str(self.scratch)

    def start_dask(self, program, *words, **more):
        words = [sys.executable, "-m", f"distributed.cli.{program}", *words, *LOOPBACK]
        return self.start(*words, stdout=DEVNULL, stderr=DEVNULL, env=self.environment | more, cwd=self.scratch)

    def start_scheduler(self):
        file = self.scratch / "scheduler.json"
        self.scheduler = self.start_dask("dask_scheduler", "--port", "0", "--scheduler-file", file)
        self.wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.words += ["--scheduler", self.address]

    def start_worker(self, **more):
        return self.start_dask("dask_worker", self.address, "--nthreads", "1", "--no-nanny", **more)

    def start_farm(self, *words):
        return self.start(*FARM, *self.words, *words, stdout=PIPE, stderr=PIPE, env=self.environment)

    def finish(self, farm, status=4):
        out, said = farm.communicate(timeout=120)
        self.assertEqual(farm.returncode, status, said)
        self.assertNotIn("Traceback", said)
        return json.loads(out) if out else said

    def records(self):
        journal = self.out / ".sinew/journal.jsonl"
        return journal.read_bytes().count(b"\n") - 1 if journal.exists() else 0

    def batch(self, out):
        words = [BUILD / "sinew", "batch", self.source, "-o", out, "--json", "--influences", "3"]
        return json.loads(self.run_program(*words, status=4, env=self.environment).stdout)

    def check_as_a_batch(self):
        self.batch(self.scratch / "batch")
        self.assertEqual(tree_of(self.out), tree_of(self.scratch / "batch"))

    def hold_an_asset(self, worker):
        """Freezes the worker's engine, so that the farm cannot end."""
        engine = self.wait_for(lambda: engine_of(worker))
        os.kill(engine, signal.SIGSTOP)
        return engine


class Farm(Cluster):
    def test_a_worker_is_killed_midway(self):
        self.start_scheduler()
        doomed, survivor = self.start_worker(), self.start_worker()
        farm = self.start_farm()
        # Whichever starts first must not finish the batch alone.
        held = {}
        while len(held) < 2:
            worker = self.wait_for(lambda: next((it for it in {doomed, survivor} - set(held) if engine_of(it)), None))
            held[worker] = self.hold_an_asset(worker)
        os.kill(held[survivor], signal.SIGCONT)
        self.wait_for(lambda: self.records() >= self.assets // 3)
        self.assertIsNone(farm.poll())
        doomed.kill()

        self.assertEqual(self.finish(farm)["done_now"], self.assets)
        self.assertEqual(self.records(), self.assets)
        self.check_as_a_batch()
        self.wait_for(lambda: is_gone(held[doomed]))

        (self.out / "snake.glb").unlink()
        self.assertEqual(self.finish(self.start_farm())["done_now"], 1)
        self.assertEqual(engine_of(survivor), held[survivor], "the engine did not stay warm")
        self.assertEqual(self.batch(self.out)["done_now"], 0)

    def test_each_worker_claims_another_gpu(self):
        script = "from sinew._farm_worker import claim_gpu; print(claim_gpu()[0], flush=True); input()"
        workers = [
            self.start(sys.executable, "-Bc", script, stdin=PIPE, stdout=PIPE, env=self.environment) for _ in "ab"
        ]
        self.assertCountEqual([worker.stdout.readline().strip() for worker in workers], self.gpus)

    def test_bad_usage_starts_no_cluster(self):
        self.assertIn("--influences", self.finish(self.start_farm("--influences", "9"), status=2))
        self.assertFalse(self.out.exists())


class Faults(Cluster):
    def test_a_local_cluster_goes_on_after_an_interrupt(self):
        farm = self.start_farm("--threads", "2")
        self.wait_for(lambda: self.records() > 0)
        started = children(farm.pid)
        sockets = [it for process in [farm.pid, *started] for it in psutil.Process(process).connections()]
        # Dask's own protocol has no port, and its HTTP servers have no routes.
        for address in [it.laddr for it in sockets if it.status == psutil.CONN_LISTEN]:
            self.assertEqual(address.ip, "127.0.0.1")
            for path in ("/health", "/json/identity.json", "/info/main/workers.html", "/metrics"):
                with contextlib.closing(http.client.HTTPConnection(*address, timeout=60)) as connection:
                    connection.request("GET", path)
                    self.assertEqual(connection.getresponse().status, 404)
        farm.terminate()
        self.assertIn("Run the same command again", self.finish(farm, status=-signal.SIGTERM))
        self.wait_for(lambda: all(map(is_gone, started)))
        left = self.assets - self.records()
        self.assertEqual(self.finish(self.start_farm("--threads", "2"))["done_now"], left)
        self.check_as_a_batch()

    def test_two_workers_on_one_gpu_share_its_owner(self):
        # The library finds its module beside itself, so the package is copied, and a stand-in put there.
        package, contexts = self.scratch / "python/sinew", self.scratch / "contexts"
        shutil.copytree(BUILD / "python/sinew", package, ignore=shutil.ignore_patterns("libsinew_cuda.so"))
        for name in ("libcuda.so.1", "libsinew_cuda.so"):
            (package / "_lib" / name).symlink_to(BUILD / "tests/libstand_in_card.so")
        del self.environment["CUDA_VISIBLE_DEVICES"]
        machine = {"PYTHONPATH": str(package.parent), "LD_LIBRARY_PATH": str(package / "_lib")}
        machine |= {"STAND_IN_CARDS": "1", "STAND_IN_LOG": str(contexts)}
        self.start_scheduler()
        first = self.start_worker(**machine)
        farm = self.start_farm("--backend", "cuda")
        held = self.hold_an_asset(first)
        self.wait_for(contexts.exists)
        self.start_worker(**machine)
        done = self.records()
        self.wait_for(lambda: self.records() > done + 3)
        os.kill(held, signal.SIGCONT)
        self.finish(farm)
        self.assertEqual(len(contexts.read_text().splitlines()), 1)
        reports = [json.loads(file.read_text()) for file in self.out.glob("snake*.glb.json")]
        self.assertEqual({report["backend"] for report in reports}, {"cuda"})

        # The second worker starts an owner of its own once the first has gone.
        first.kill()
        self.wait_for(lambda: is_gone(contexts.read_text().split()[1]))
        (self.out / "snake.glb").unlink()
        self.finish(self.start_farm("--backend", "cuda"))
        self.assertEqual(json.loads((self.out / "snake.glb.json").read_text())["backend"], "cuda")
        self.assertEqual(len(contexts.read_text().splitlines()), 2)

    def test_a_hang_costs_one_asset_and_a_crash_none(self):
        self.start_scheduler()
        worker = self.start_worker()
        self.assertEqual(self.finish(self.start_farm("--dry-run", "--timeout", "8"), status=0)["to_do"], self.assets)
        farm = self.start_farm("--timeout", "8")
        hung = self.hold_an_asset(worker)
        self.wait_for(lambda: is_gone(hung) and self.records() > 3)
        os.kill(children(worker.pid)[0], signal.SIGKILL)
        self.assertEqual(self.finish(farm)["error"], 2)
        self.assertEqual((self.out / "results.jsonl").read_text().count("more than the limit of 8 s"), 1)
        self.finish(self.start_farm("--retry"))
        self.check_as_a_batch()

    def test_says_that_the_scheduler_was_lost(self):
        self.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "3s"
        self.start_scheduler()
        worker, farm = self.start_worker(), self.start_farm()
        self.hold_an_asset(worker)
        self.scheduler.kill()
        self.assertRegex(self.finish(farm, status=2), "sinew: the scheduler")

    def test_says_that_there_is_no_scheduler(self):
        self.environment["DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"] = "1s"
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            farm = self.start_farm("--scheduler", f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
            self.assertIn("cannot be reached", self.finish(farm, status=2))

    def test_says_that_a_worker_has_no_sinew(self):
        self.start_scheduler()
        self.start_worker(PYTHONPATH="")
        self.assertIn("Install sinew on every worker", self.finish(self.start_farm(), status=2))

    def test_a_worker_refuses_another_version_or_a_folder_that_it_cannot_see(self):
        version = self.run_program(BUILD / "sinew", "--version").stdout.split()[1]
        task = json.dumps({"ticket": 1, "task": json.dumps({"root": str(self.scratch / "unmounted")})})
        for engine, said in [("0.0.0", "same version"), (version, "cannot see it")]:
            settings = json.dumps({"engine": engine, "workers": 1, "seconds": 9, "megabytes": 0})
            self.assertIn(said, self.run_program(BUILD / "sinew", "--worker", "relay", settings, input=task).stdout)
