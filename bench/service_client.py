"""Starts `sinew serve` on a port of its own and talks to it, for the service's tests and benchmark."""

import http.client
import json
import subprocess
import time
import urllib.parse
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self) -> Any:  # noqa: ANN401
        return json.loads(self.body)


class Client:
    """One connection, kept alive."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)

    def call(self, method: str, path: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> Reply:
        self.connection.request(method, path, body, headers or {})
        response = self.connection.getresponse()
        return Reply(response.status, response.headers, response.read())


class Service:
    """Its data and its log go in `folder`."""

    def __init__(self, build: Path, folder: Path, *words: str, backend: str = "cpu", **more: Any) -> None:  # noqa: ANN401
        self.data, self.log = folder / "data", folder / "log.jsonl"
        command: list[str | Path] = [build / "sinew", "serve", "--port", "0", "--backend", backend, "--data", self.data]
        with self.log.open("w") as log:
            self.process = subprocess.Popen([*command, *words], stderr=log, **more)
        while not (listening := self.events("listening")):
            if self.process.poll() is not None:
                raise RuntimeError(self.log.read_text())
            time.sleep(0.005)
        self.port = urllib.parse.urlsplit(listening[0]["url"]).port or 0

    def events(self, kind: str) -> list[dict[str, Any]]:
        lines = [json.loads(line) for line in self.log.read_text().split("\n")[:-1] if line.startswith("{")]
        return [line for line in lines if line["event"] == kind]

    def workers(self) -> list[int]:
        tasks = Path(f"/proc/{self.process.pid}/task")
        found = []
        for task in tasks.iterdir():
            try:
                found += [int(word) for word in (task / "children").read_text().split()]
            except OSError:
                continue  # The thread has ended.
        return found

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
