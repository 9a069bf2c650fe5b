"""`sinew serve` when it is full, killed, stopped or left running."""

import contextlib
import ctypes
import http.client
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
import unittest
from pathlib import Path

from service_case import BUILD, HERE, Client, ServiceCase, model


def mount_small_disk(folder):
    """For this process alone."""
    libc, user, group = ctypes.CDLL(None), os.getuid(), os.getgid()
    own_users, own_mounts = 0x10000000, 0x20000
    assert libc.unshare(own_users | own_mounts) == 0
    for name, content in {"setgroups": "deny", "uid_map": f"0 {user} 1", "gid_map": f"0 {group} 1"}.items():
        Path("/proc/self", name).write_text(content)
    assert libc.mount(b"none", bytes(folder), b"tmpfs", 0, b"size=20m") == 0


class Lifecycle(ServiceCase):
    def test_jobs_survive_a_kill(self):
        self.start()
        upload = self.upload("a.glb", model())
        done = self.work("rig", input=upload)
        running, _ = self.stuck_job(upload)
        queued, cancelled = self.submit("rig", input=upload), self.submit("rig", input=upload)
        self.call("POST", f"/v1/jobs/{cancelled['id']}/cancel")
        self.service.kill()
        (self.service.data / "versions" / ("v_" + "1" * 24)).mkdir()  # As a half-made result would be.
        self.start()
        jobs = [self.finish(job) for job in (done, running, queued)]
        self.assertEqual(jobs[0], done)
        self.assertEqual(len({self.content(job) for job in jobs}), 1)
        self.assertEqual(self.state(cancelled), "cancelled")
        self.assertEqual([line["job"] for line in self.service.events("job")], [running["id"], queued["id"]])
        self.assertEqual(self.stored(), {upload, *(job["result"]["id"] for job in jobs)})

    def test_a_job_that_keeps_dying_with_the_service_fails(self):
        self.start()
        job, _ = self.stuck_job(self.upload("a.glb", model()))
        self.service.kill()
        with contextlib.closing(sqlite3.connect(self.service.data / "service.sqlite")) as database, database:
            database.execute("UPDATE jobs SET interruptions = 4")
        self.start()
        self.assertIn("died five times", self.finish(job, "failed")["error"]["cause"])

    def test_a_full_queue_says_when_to_come_back_and_cancelling_makes_room(self):
        self.start("--queue", "1")
        upload = self.upload("a.glb", model())
        running, worker = self.stuck_job(upload)
        queued = self.submit("rig", 202, {"Idempotency_Key": "k"}, input=upload)
        full = self.call("POST", "/v1/jobs", {"command": "rig", "input": upload}, 429)
        self.assertGreaterEqual(int(full.headers["Retry-After"]), 1)
        self.call("POST", "/v1/run/rig?name=a.glb", model(), 429)
        self.assertEqual(self.submit("rig", 202, {"Idempotency_Key": "k"}, input=upload)["id"], queued["id"])
        self.assertIn(b"\nsinew_jobs_queued 1\n", self.call("GET", "/metrics").body)
        self.call("DELETE", f"/v1/versions/{upload}", status=409)

        for job in (queued, running):
            self.assertEqual(self.call("POST", f"/v1/jobs/{job['id']}/cancel").json()["state"], "cancelled")
        result = self.work("rig", input=upload)["result"]["id"]
        self.assertNotIn(worker, self.service.workers())
        self.assertEqual((self.state(running), self.stored()), ("cancelled", {upload, result}))

    def test_a_lost_worker_costs_at_most_its_job(self):
        self.start()
        upload = self.upload("a.glb", model())
        job, worker = self.stuck_job(upload)
        os.kill(worker, signal.SIGKILL)
        self.finish(job)
        for words, code in [(["--timeout", "0.001"], "out_of_time"), (["--memory", "1"], "out_of_memory")]:
            self.service.kill()
            self.start(*words)
            self.assertEqual(self.work("rig", "failed", input=upload)["error"]["code"], code)
            self.call("GET", "/health")

    def test_sigterm_lets_running_jobs_end_and_keeps_the_rest(self):
        self.start("--drain", "300")
        upload = self.upload("a.glb", model())
        running, worker = self.stuck_job(upload)
        queued = self.submit("rig", input=upload)
        self.service.process.terminate()
        self.assertEqual(self.call("GET", f"/v1/jobs/{queued['id']}?wait=300").json()["state"], "queued")
        self.call("GET", "/health", status=503)
        self.assertEqual(self.submit("rig", 503, input=upload)["code"], "draining")
        os.kill(worker, signal.SIGCONT)
        self.assertEqual(self.service.process.wait(), 0)
        self.assertEqual([line["job"] for line in self.service.events("job")][1:], [running["id"]])

        self.start("--drain", "0")
        self.finish(queued)
        overdue, _ = self.stuck_job(upload)
        self.service.process.terminate()
        self.assertEqual(self.service.process.wait(), 0)
        self.start()
        self.finish(overdue)

    def test_old_results_expire_but_not_what_a_job_needs(self):
        self.start()
        upload = self.upload("a.glb", model())
        done = self.work("rig", input=upload)
        self.assertGreater(done["result"]["expires"], done["ended"])
        self.service.kill()
        with contextlib.closing(sqlite3.connect(self.service.data / "service.sqlite")) as database, database:
            database.execute("UPDATE versions SET used = used - 7200 WHERE id = ?", [done["result"]["id"]])
            database.execute("UPDATE jobs SET ended = ended - 7200")
        self.start("--keep", "0")
        self.assertIsNone(self.finish(done)["result"]["expires"])
        self.service.kill()
        self.start("--keep", "1")
        self.eventually(lambda: self.stored() == {upload})
        self.call("GET", f"/v1/jobs/{done['id']}", status=404)

        self.service.kill()
        self.start("--keep", "0.0005")
        needed = self.upload("needed.glb", model())
        job, worker = self.stuck_job(needed)
        unused = self.upload("unused.glb", b"x")
        self.eventually(lambda: unused not in self.stored())
        self.call("GET", f"/v1/versions/{needed}")
        os.kill(worker, signal.SIGCONT)
        self.finish(job)

    def test_a_full_disk_refuses_an_upload_and_keeps_nothing_of_it(self):
        self.start(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000)))
        self.assertEqual(self.upload("a.glb", bytes(2_000_000), 507)["code"], "storage")
        self.assertEqual(self.stored(), set())
        self.work("check", input=self.upload("a.glb", model()))

    def test_deleting_makes_room_on_a_full_disk(self):
        (self.scratch / "data").mkdir()
        try:
            self.start(preexec_fn=lambda: mount_small_disk(self.scratch / "data"))
        except subprocess.SubprocessError:
            self.skipTest("this system lets no process mount a disk of its own")
        uploads = []
        for size in (2_000_000, 200_000, 20_000, 1):
            while isinstance(upload := self.upload("a.glb", bytes(size), (201, 507)), str):
                uploads.append(upload)
        self.call("DELETE", f"/v1/versions/{uploads.pop()}", status=204)
        # That may have freed just enough for a job. The disk is mounted only for the service.
        with open(f"/proc/{self.service.process.pid}/root{self.service.data}/filler", "wb") as filler:
            filler.write(bytes(300_000))
        self.submit("check", 507, input=uploads[0])
        self.call("DELETE", f"/v1/versions/{uploads[0]}", status=204)
        self.work("check", input=self.upload("a.glb", model()))

    def refusal(self, *words):
        ended = subprocess.run([BUILD / "sinew", "serve", *words], capture_output=True, text=True, timeout=60)
        self.assertEqual(ended.returncode, 2)
        return ended.stderr

    def test_a_port_or_a_folder_serves_one_service(self):
        self.start()
        self.assertIn("another service", self.refusal("--port", "0", "--data", self.service.data))
        self.assertIn(
            "cannot be used", self.refusal("--port", str(self.service.port), "--data", self.scratch / "other")
        )
        self.assertFalse((self.scratch / "other").exists())

    def test_a_folder_of_format_1_is_read_and_a_later_one_refused(self):
        data = shutil.copytree(HERE / "service-1", self.scratch / "data")
        self.start("--keep", "0")
        interrupted, done = self.call("GET", "/v1/jobs").json()["jobs"]
        self.assertEqual(self.finish(done)["report"]["triangles"], 4)
        self.assertEqual(self.content(self.finish(interrupted)), self.content(self.work(**interrupted["request"])))
        self.assertTrue(self.content(done).startswith(b"{"))
        self.assertEqual(self.submit(headers={"Idempotency_Key": "first"}, **done["request"])["id"], done["id"])

        self.service.kill()
        with contextlib.closing(sqlite3.connect(data / "service.sqlite")) as database:
            database.execute("PRAGMA user_version = 2")
        self.assertIn("format 2", self.refusal("--port", "0", "--data", data))
        (data / "service.sqlite").write_text("not a database" * 99)
        self.assertIn("not a database", self.refusal("--port", "0", "--data", data))
        self.assertTrue(self.stored())


class LongClients(ServiceCase):
    def test_a_slow_download_is_finished_and_a_stalled_one_cut_off(self):
        self.start()
        size = 30_000_000
        path = f"/v1/versions/{self.upload('a.bin', bytes(size))}/content"

        def begin():
            connection = self.enterContext(contextlib.closing(Client(self.service.port).connection))
            connection.request("GET", path)
            return connection.getresponse()

        slow, stalled = begin(), begin()
        taken = 0
        for _ in range(700):  # 20 kB a second.
            taken += len(slow.read(2000))
            time.sleep(0.1)
        self.assertEqual(taken + len(slow.read()), size)
        self.assertRaises(http.client.IncompleteRead, stalled.read)


if __name__ == "__main__":
    unittest.main(defaultTest="Lifecycle")
