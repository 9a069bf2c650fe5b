"""What the service's tests share. Every reply that they get is held to the OpenAPI document."""

import fnmatch
import functools
import io
import json
import os
import re
import signal
import sys
import tempfile
import time
import unittest
import urllib.parse
import zipfile
from pathlib import Path

import jsonschema

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent / "bench"))
from batch_library import cart, creature  # noqa: E402, F401
from service_client import Client, Service  # noqa: E402

BUILD = Path(os.environ["SINEW_BUILD"])


@functools.cache
def model(plan="serpentine", *words):
    with tempfile.TemporaryDirectory() as scratch:
        return creature(BUILD, plan, Path(scratch) / "model.glb", *words)


def zipped(entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items() if isinstance(entries, dict) else entries:
            archive.writestr(name, content)
    return packed.getvalue()


def closed(schema):
    """Clients must expect new fields, but the service may send none that the document lacks."""
    if "required" in schema and "properties" in schema:
        schema["additionalProperties"] = False
    return schema


class Contract:
    def __init__(self, text):
        self.document = json.loads(text, object_hook=closed)
        self.succeeded = set()

    def follow(self, item):
        if "$ref" not in item:
            return item
        return functools.reduce(lambda at, key: at[key], item["$ref"].split("/")[1:], self.document)

    def validate(self, value, schema):
        jsonschema.Draft202012Validator({**schema, "components": self.document["components"]}).validate(value)

    def check(self, method, target, reply):
        path, _, query = target.partition("?")
        for template, operations in self.document["paths"].items():
            pattern = re.sub(r"{\w+}", "[^/]+", template.replace("{name}", ".+"))
            if re.fullmatch(pattern, path) and (operation := operations.get(method.lower())):
                break
        else:
            assert reply.status in (401, 403, 404, 405), f"{method} {path} is answered, and not described"
            return self.validate(reply.json(), {"$ref": "#/components/schemas/Problem"})
        described = self.follow(operation["responses"][str(reply.status)])
        for header, facts in described.get("headers", {}).items():
            assert header in reply.headers or not self.follow(facts).get("required"), header
        if reply.status < 300:
            self.succeeded.add((method, template))
            names = {self.follow(parameter)["name"] for parameter in operation.get("parameters", [])}
            assert "options" in names or set(urllib.parse.parse_qs(query)) <= names
        if "content" not in described:
            assert not reply.body
            return
        ((pattern, content),) = described["content"].items()
        assert fnmatch.fnmatch(reply.headers.get_content_type(), pattern), reply.headers
        if "schema" in content:
            self.validate(reply.json(), content["schema"])
        if reply.status >= 400:
            assert reply.json()["status"] == reply.status


class ServiceCase(unittest.TestCase):
    contract = None

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.headers = {}

    def start(self, *words, **more):
        self.service = Service(BUILD, self.scratch, "--threads", "1", *words, **more)
        self.addCleanup(self.service.kill)
        self.client = Client(self.service.port)
        self.addCleanup(self.client.connection.close)
        ServiceCase.contract = self.contract or Contract(self.client.call("GET", "/openapi.json").body)

    def call(self, method, path, body=None, status=200, **headers):
        body = json.dumps(body).encode() if isinstance(body, dict) else body
        headers = {name.replace("_", "-"): value for name, value in {**self.headers, **headers}.items()}
        reply = self.client.call(method, path, body, headers)
        self.assertIn(reply.status, status if isinstance(status, tuple) else [status], reply.body[:999])
        self.contract.check(method, path, reply)
        return reply

    def upload(self, name, content, status=201, **headers):
        """The version's id, or the problem."""
        reply = self.call("POST", "/v1/uploads?name=" + urllib.parse.quote(name), content, status, **headers).json()
        return reply.get("id", reply)

    def submit(self, command, status=(200, 202), headers=None, **options):
        return self.call("POST", "/v1/jobs", {"command": command, **options}, status, **headers or {}).json()

    def finish(self, job, state="done"):
        job = self.call("GET", f"/v1/jobs/{job['id']}?wait=300").json()
        self.assertEqual(job["state"], state, job["error"])
        return job

    def work(self, command, state="done", **options):
        return self.finish(self.submit(command, **options), state)

    def content(self, job):
        return self.call("GET", f"/v1/versions/{job['result']['id']}/content").body

    def state(self, job):
        return self.call("GET", f"/v1/jobs/{job['id']}").json()["state"]

    def stored(self):
        return {folder.name for folder in (self.service.data / "versions").iterdir()}

    def eventually(self, holds):
        deadline = time.monotonic() + 60
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def stuck_job(self, version):
        """Suspends the one worker and gives it a job. Returns that, and the worker's process."""
        self.work("check", input=version)
        (worker,) = self.service.workers()
        os.kill(worker, signal.SIGSTOP)
        job = self.submit("rig", input=version)
        self.eventually(lambda: self.state(job) == "running")
        return job, worker
