"""The routes of `sinew serve`, as a client uses them."""

import gzip
import io
import json
import os
import re
import signal
import socket
import subprocess
import unittest
import urllib.parse
import zipfile

import jsonschema
from service_case import BUILD, HERE, Client, ServiceCase, cart, model, zipped


class Api(ServiceCase):
    def test_every_route_is_described_and_answers_as_described(self):
        self.start()
        self.contract.succeeded.clear()
        for path in ("/", "/health", "/openapi.json", "/v1/capabilities"):
            self.call("GET", path)
        upload = self.upload("snake.glb", model())
        job = self.work("rig", input=upload)
        self.assertEqual(self.call("POST", f"/v1/jobs/{job['id']}/cancel").json(), job)
        self.call("GET", f"/v1/jobs/{job['id']}/events")
        self.call("GET", "/v1/jobs?state=done&limit=1")
        self.call("POST", "/v1/run/check?name=snake.glb", model())
        for tail in ("", "/content", "/files/snake.glb", "/archive"):
            self.call("GET", f"/v1/versions/{upload}{tail}")
        self.call("DELETE", f"/v1/versions/{upload}", status=204)
        self.call("GET", f"/v1/versions/{upload}", status=404)
        self.assertNotIn(upload, self.stored())
        metrics = self.call("GET", "/metrics").body.decode()

        paths = self.contract.document["paths"]
        described = {(method.upper(), path) for path in paths for method in paths[path]}
        table = re.findall(r'{"([A-Z]+)", "(/[^"]*)"', (HERE.parent.parent / "tools/server/routes.cpp").read_text())
        self.assertEqual(set(table), described)
        self.assertEqual(self.contract.succeeded, described)
        for schema in self.contract.document["components"]["schemas"].values():
            jsonschema.Draft202012Validator.check_schema(schema)

        for line in metrics.splitlines():
            self.assertRegex(line, r'^(# (HELP|TYPE) \w+ .+|\w+({(\w+="[^"]+",?)+})? [\d.e+-]+)$')
        self.assertIn('sinew_jobs_total{command="rig",state="done"} 1\n', metrics)
        self.assertIn('sinew_job_seconds_bucket{command="rig",le="600"} 1\n', metrics)
        self.assertIn('sinew_requests_total{method="GET",route="/v1/versions/{id}",status="404"} 1\n', metrics)
        self.assertIn("sinew_versions 2\n", metrics)
        self.assertEqual([line["command"] for line in self.service.events("job")], ["rig", "check"])

    def test_a_rig_is_the_command_lines_and_a_new_version(self):
        self.start()
        name, brief = 'snäke <b>"%1".glb', json.dumps({"format": "sinew-brief/1", "max_joints": 9}).encode()
        (self.scratch / name).write_bytes(model())
        (self.scratch / "brief.json").write_bytes(brief)
        words = [BUILD / "sinew", "rig", name, "-o", "out.glb", "--brief", "brief.json", "--influences", "2"]
        subprocess.run(words, cwd=self.scratch, check=True, capture_output=True)

        upload = self.upload(name, model())
        options = {"influences": 2, "save_skeleton": "bones.json", "preview": "sheet.png"}
        job = self.work("rig", input=upload, brief=self.upload("brief.json", brief), **options)
        result = job["result"]
        self.assertEqual(self.content(job), (self.scratch / "out.glb").read_bytes())
        self.assertEqual((result["main"], result["parent"], result["job"]), (name, upload, job["id"]))
        self.assertEqual([file["name"] for file in result["files"]], ["bones.json", "sheet.png", name])
        self.assertEqual(len(job["report"]["joints"]), 9)
        self.assertNotIn(str(self.scratch), json.dumps(job))
        original = self.call("GET", f"/v1/versions/{upload}/files/{urllib.parse.quote(name)}")
        self.assertEqual(original.body, model())
        self.assertTrue(original.headers["Content-Disposition"].endswith("''" + urllib.parse.quote(name)))

    def test_each_command_takes_an_earlier_result(self):
        self.start()
        upload = self.upload("snake.glb", model())
        self.assertEqual(self.work("check", input=upload)["report"]["plan"], "serpentine")
        rig = self.work("rig", input=upload, save_skeleton="bones.json")
        rigged, joints = rig["result"]["id"], rig["report"]["joints"]
        bound = self.work("bind", input=upload, skeleton=rigged + "/bones.json", method="heat")
        self.assertEqual((bound["report"]["method"], len(bound["report"]["joints"])), ("heat", len(joints)))
        self.assertIsNone(self.work("test", rigged=rigged)["result"])
        self.assertEqual(self.work("test", rigged=rigged, test_clip=True)["result"]["main"], "snake.glb")
        moving = self.work("animate", rigged=rigged, clip="idle,slither")
        self.assertEqual(moving["report"]["clips"], ["idle", "slither"])
        clips = self.upload("clips.zip", zipped({"set/a.glb": self.content(moving)}))
        self.assertIn("slither", self.work("animate", rigged=rigged, clip=[clips + "/set"])["report"]["clips"])
        pose = {"format": "sinew-pose/1", "keys": [{"time": 0, "shift": [0, 0.1, 0]}]}
        self.work("pose", rigged=rigged, pose=self.upload("bent.json", pose))
        self.assertEqual(self.work("transfer", rigged=rigged, input=upload)["result"]["parent"], upload)
        self.assertTrue(self.content(self.work("convert", input=rigged, output="a.fbx")).startswith(b"Kaydara"))

        listed = self.call("GET", "/v1/jobs?limit=2").json()["jobs"]
        self.assertEqual([job["command"] for job in listed], ["convert", "transfer"])
        listed = self.call("GET", f"/v1/jobs?before={bound['id']}").json()["jobs"]
        self.assertEqual([job["command"] for job in listed], ["rig", "check"])

    def test_a_zip_brings_side_files_and_takes_them_away(self):
        self.start()
        material = b"newmtl red\nKd 1 0 0\n"
        files = {"a/cart.obj": b"mtllib paint.mtl\nusemtl red\n" + cart(), "a/paint.mtl": material}
        upload = self.upload("cart.ZIP", zipped({**files, "__MACOSX/._cart.obj": b"x", "a/old/cart.obj": b"v"}))
        self.assertEqual(self.call("GET", f"/v1/versions/{upload}").json()["main"], "a/cart.obj")
        self.assertEqual(self.call("GET", f"/v1/versions/{upload}/files/a/paint.mtl").body, material)
        result = self.work("rig", input=upload, plan="mechanical", output="cart.obj")["result"]
        archive = zipfile.ZipFile(io.BytesIO(self.call("GET", f"/v1/versions/{result['id']}/archive").body))
        self.assertEqual(archive.namelist(), [file["name"] for file in result["files"]])
        self.assertIn(b"Kd 1 0 0", archive.read("cart.mtl"))
        run = "/v1/run/rig?name=cart.zip&plan=mechanical&output=cart.obj"
        self.assertEqual(self.call("POST", run, zipped(files)).headers["Sinew-Files"], str(len(result["files"])))
        archive = zipfile.ZipFile(io.BytesIO(self.call("POST", run + "&archive=true", zipped(files)).body))
        self.assertIn(b"Kd 1 0 0", archive.read("cart.mtl"))

        two = zipped({"a.glb": model(), "b.glb": model()})
        self.assertIn("no main one", self.submit("check", 422, input=self.upload("two.zip", two))["detail"])
        self.assertEqual(self.call("POST", "/v1/uploads?name=two.zip&main=b.glb", two, 201).json()["main"], "b.glb")
        self.call("POST", "/v1/uploads?name=two.zip&main=c.glb", two, 422)

    def test_one_call_serves_a_small_job(self):
        self.start()
        run = "/v1/run/rig?name=a.glb&max_joints=7&force&clip=idle&clip=slither"
        reply = self.call("POST", run, model(), Idempotency_Key="k")
        job = self.finish({"id": reply.headers["Sinew-Job"]})
        self.assertEqual((len(job["report"]["joints"]), job["report"]["clips"]), (7, ["idle", "slither"]))
        self.assertEqual(reply.body, self.content(job))
        self.assertEqual(reply.headers["Sinew-Verdict"], job["report"]["verdict"])
        self.assertEqual(float(reply.headers["Sinew-Confidence"]), job["report"]["confidence"])
        self.call("DELETE", f"/v1/versions/{job['result']['id']}", status=204)
        self.call("POST", run, model(), 404, Idempotency_Key="k")
        self.assertIn("verdict", self.call("POST", "/v1/run/test?name=a.glb", reply.body).json())
        rock = self.call("POST", "/v1/run/rig?name=rock.glb", model("none", "kind=rock"), 422)
        self.assertEqual(rock.json()["code"], "nothing_to_rig")
        self.assertEqual(self.finish({"id": rock.headers["Sinew-Job"]}, "failed")["status"], 3)

        _, worker = self.stuck_job(self.upload("a.glb", model()))
        late = self.call("POST", "/v1/run/rig?name=a.glb&wait=0.01", model(), 202).json()
        os.kill(worker, signal.SIGCONT)
        self.assertEqual(self.call("GET", f"/v1/jobs/{late['id']}?wait=inf").json()["state"], "done")

    def test_one_call_never_gives_a_job_for_a_model(self):
        self.start("--drain", "0")
        self.stuck_job(self.upload("a.glb", model()))
        waiting = Client(self.service.port).connection
        self.addCleanup(waiting.close)
        waiting.request("POST", "/v1/run/rig?name=a.glb", model())
        self.eventually(lambda: self.call("GET", "/v1/jobs?state=queued").json()["jobs"])
        self.service.process.terminate()
        self.assertEqual(waiting.getresponse().status, 503)

    def test_a_gzip_body_is_decoded_within_the_limit(self):
        self.start("--max-upload", "1")
        content = model() + bytes(300_000)
        packed = gzip.compress(content[:999]) + gzip.compress(content[999:])
        upload = self.upload("a.glb", iter([packed[:5], packed[5:]]), Content_Encoding="GZIP")
        self.assertEqual(self.call("GET", f"/v1/versions/{upload}/content").body, content)
        request = gzip.compress(json.dumps({"command": "check", "input": "none"}).encode())
        self.call("POST", "/v1/jobs", request, 422, Content_Encoding="gzip")
        self.upload("a.glb", gzip.compress(bytes(1_000_001)), 413, Content_Encoding="gzip")
        for broken in (packed[:-1], packed + b"more", content):
            self.upload("a.glb", broken, 400, Content_Encoding="gzip")
        self.upload("a.glb", packed, 415, Content_Encoding="br")
        self.upload("a.glb", b"0\r\n\r\n", 400, Transfer_Encoding="gzip, chunked")
        self.assertEqual(self.stored(), {upload})

    def test_progress_is_streamed(self):
        self.start()
        job, worker = self.stuck_job(self.upload("biped.glb", model("biped")))
        self.client.connection.request("GET", f"/v1/jobs/{job['id']}/events")
        stream = self.client.connection.getresponse()
        first = stream.readline()
        os.kill(worker, signal.SIGCONT)
        events = [json.loads(event.removeprefix(b"data: ")) for event in (first + stream.read()).split(b"\n\n")[:-1]]
        for event in events:
            self.contract.validate(event, {"$ref": "#/components/schemas/Job"})
        self.assertEqual([event["state"] for event in events], ["running"] * (len(events) - 1) + ["done"])
        fractions = [event["progress"]["fraction"] for event in events if event["progress"]]
        self.assertTrue(fractions and fractions == sorted(fractions), fractions)

    def test_a_retry_with_a_key_does_nothing_twice(self):
        self.start()
        key = {"Idempotency_Key": "one"}
        upload = self.upload("a.glb", model(), **key)
        job = self.finish(self.submit("rig", headers=key, input=upload))
        ran = self.call("POST", "/v1/run/check?name=a.glb", model(), **key)
        self.service.kill()
        self.start()
        before = self.stored()
        self.assertEqual(self.upload("a.glb", model(), **key), upload)
        self.assertEqual(self.submit("rig", 200, key, input=upload), job)
        again = self.call("POST", "/v1/run/check?name=a.glb", model(), **key)
        self.assertEqual((again.headers["Sinew-Job"], again.body), (ran.headers["Sinew-Job"], ran.body))
        self.assertEqual(self.upload("a.glb", b"other", 422, **key)["code"], "key_reused")
        self.assertEqual(self.submit("rig", 422, key, input=upload, force=True)["code"], "key_reused")
        self.assertEqual((self.stored(), self.service.events("job")), (before, []))

    def test_mistakes_are_explained_and_store_nothing(self):
        self.start("--max-upload", "0.1")
        upload = self.upload("cut.glb", model()[:999])
        for words, options in {
            "no option": {"colour": 1},
            "1 to 8": {"influences": 9},
            "a switch": {"force": "yes"},
            "Give it a text": {"landmarks": {"a": 1}},
            "nested too deeply": {"rigid": [[[]]]},
            "no file": {"skeleton": upload + "/other.json"},
            "no version": {"skeleton": "v_" + "0" * 24},
            'needs "input"': {"input": None},
        }.items():
            self.assertIn(words, self.submit("rig", 422, **{"input": upload, **options})["detail"])
        self.assertIn("not a job", self.submit("batch", 422)["detail"])
        self.call("POST", "/v1/jobs", b"{", 400)
        self.call("POST", "/v1/jobs", b"[" * 99_999, 422)
        self.call("POST", "/v1/run/rig?name=a.glb&influences=9", model(), 422)
        for query in ("", "?name=a/b.glb", "?name=..", "?name=a%0A.glb", "?name=a%", "?name=a.glb&nmae=b"):
            self.call("POST", "/v1/uploads" + query, b"x", 400)
        self.call("POST", "/v1/uploads?name=a.glb", b"", 400)
        self.call("POST", "/v1/uploads?name=a.glb", b"x", 415, Content_Type="multipart/form-data; boundary=x")
        self.upload("big.glb", bytes(5_000_000), 413)
        self.upload("chunked.glb", iter([bytes(60_000)] * 2), 413)
        self.call("GET", "/v1/jobs?limit=nan", status=400)
        self.call("GET", "/v1/jobs/none", status=404)
        self.call("GET", "/v2", status=404)
        self.assertEqual(self.call("PUT", "/v1/jobs", status=405).headers["Allow"], "POST, GET")
        self.assertEqual(self.call("GET", "/v1/jobs").json()["jobs"], [])

        job = self.work("rig", "failed", input=upload)
        self.assertEqual((job["status"], job["error"]["file"], job["result"]), (2, upload + "/cut.glb", None))
        self.eventually(lambda: self.stored() == {upload})

    def talk(self, *pieces):
        """Sends each piece once the last has an answer, and returns all that comes back."""
        with socket.create_connection(("127.0.0.1", self.service.port), timeout=60) as line:
            heard = b""
            for piece in pieces[:-1]:
                line.sendall(piece)
                heard += line.recv(999)
            line.sendall(pieces[-1])
            line.shutdown(socket.SHUT_WR)
            return heard + line.makefile("rb").read()

    def test_http_as_other_clients_speak_it(self):
        self.start()
        get, post = (
            b"GET /health HTTP/1.1\r\nHost: localhost\r\n",
            b"POST /v1/uploads?name=a HTTP/1.1\r\nHost: [::1]\r\n",
        )
        for statuses, pieces in [
            ("200 200", [2 * (get + b"\r\n")]),
            ("100 201", [post + b"Content-Length: 1\r\nExpect: 100-continue\r\n\r\n", b"x"]),
            ("201 200", [post + b"Transfer-Encoding: chunked\r\n\r\n1\r\nx\r\n2\r\nyz\r\n0\r\n\r\n" + get + b"\r\n"]),
            ("400", [post + b"Content-Length: 9\r\n\r\nshort"]),
            ("400", [post + b"Transfer-Encoding: gzip\r\n\r\n" + get + b"\r\n"]),
            ("400", [b"\x16\x03\x01 not HTTP\r\n\r\n"]),
            ("431", [get + b"Long: " + b"x" * 20_000 + b"\r\n\r\n"]),
        ]:
            heard = re.findall(r"HTTP/1.1 (\d+) \w[\w ]+\r\n", self.talk(*pieces).decode())
            self.assertEqual(" ".join(heard), statuses, pieces[0][:99])
        self.assertEqual(sorted(file.read_bytes() for file in self.service.data.glob("versions/*/a")), [b"x", b"xyz"])
        job, _ = self.stuck_job(self.upload("a.glb", model()))
        self.assertIn(b"running", self.talk(f"GET /v1/jobs/{job['id']}?wait=600".encode() + get[11:] + b"\r\n"))
        head = self.talk(b"HEAD" + get[3:] + b"\r\n")
        self.assertTrue(b"Content-Length: 15" in head and head.endswith(b"\r\n\r\n"), head)


if __name__ == "__main__":
    unittest.main()
