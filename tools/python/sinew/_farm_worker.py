"""What a Dask worker does for the farm: it keeps a warm engine, with a GPU if one is asked for, and hands it each task.

The engine is the program's relay (tools/farm/relay.hpp) with a worker process for each of Dask's threads. So an asset
that crashes, hangs or hogs memory costs neither the Dask worker nor any other asset.
"""

import contextlib
import errno
import functools
import hashlib
import itertools
import json
import os
import socket
import subprocess
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from typing import Any, NamedTuple

from ._program import PROGRAM

Message = dict[str, Any]

# As in `sinew batch`.
SHARE_OF_MEMORY = 0.8


def visible_gpus() -> list[str]:
    """As CUDA_VISIBLE_DEVICES names them."""
    if (named := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        names = (name.strip() for name in named.split(","))
        return list(itertools.takewhile(lambda name: name and not name.startswith("-"), names))
    return subprocess.run(
        [PROGRAM, "--worker", "cards", "list"], capture_output=True, check=True, text=True
    ).stdout.split()


def card_address(gpu: str) -> str:
    """Where this user's engines meet to share one owner of the GPU. They must be of one build."""
    program = PROGRAM.stat()
    identity = f"{os.geteuid()} {program.st_dev} {program.st_ino} {program.st_mtime_ns} {gpu}"
    return f"sinew-card/{hashlib.sha256(os.fsencode(identity)).hexdigest()}"


class Claim(NamedTuple):
    gpu: str
    held: socket.socket


@functools.cache
def claim_gpu() -> Claim | None:
    """A GPU that as few other workers on this machine hold as can be, until this process ends.

    A claim is a name among Linux's abstract sockets. Only one process can hold it, the kernel frees it however that
    process ends, and it leaves no file. Nothing listens on it.
    """
    gpus = visible_gpus()
    for turn in itertools.count() if gpus else ():
        for gpu in gpus:
            claim = socket.socket(socket.AF_UNIX)
            try:
                claim.bind(f"\0sinew-gpu/{turn}/{gpu}")
                return Claim(gpu, claim)
            except OSError as error:
                claim.close()
                if error.errno != errno.EADDRINUSE:
                    raise
    return None


class Engine:
    """A relay, which ends with this process: its input closes."""

    def __init__(self, settings: Message) -> None:
        claim = claim_gpu() if settings["claims_gpu"] else None
        environment = {**os.environ, "CUDA_VISIBLE_DEVICES": claim.gpu} if claim else None
        address = card_address(claim.gpu) if claim else ""
        self.settings = settings
        self.users = 0
        self._waiting: dict[int, Future[Message]] | None = {}
        self._tickets = itertools.count()
        self._lock = threading.Lock()
        self._socket, theirs = socket.socketpair()
        with theirs:
            words = [str(PROGRAM), "--worker", "relay", json.dumps({**settings, "card_address": address})]
            self._process = subprocess.Popen(
                words, stdin=theirs.fileno(), stdout=theirs.fileno(), env=environment, process_group=0
            )
        threading.Thread(target=self._listen, name="sinew-engine", daemon=True).start()

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def run(self, task: str) -> Message:
        answer: Future[Message] = Future()
        with self._lock:
            if self._waiting is None:
                return self._lost()
            ticket = next(self._tickets)
            self._waiting[ticket] = answer
            with contextlib.suppress(OSError):  # `_listen` finds out that it has died.
                self._socket.sendall(json.dumps({"ticket": ticket, "task": task}).encode() + b"\n")
        return answer.result()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def _lost(self) -> Message:
        return {"lost": f"the engine on {socket.gethostname()} ended with status {self._process.wait()}"}

    def _listen(self) -> None:
        assert self._waiting is not None
        with contextlib.suppress(OSError, ValueError), self._socket.makefile("rb") as lines:
            for line in lines:
                answer = json.loads(line)
                self._waiting.pop(answer["ticket"]).set_result(answer)
        self._process.kill()
        lost = self._lost()
        with self._lock:
            for waiting in self._waiting.values():
                waiting.set_result(lost)
            self._waiting = None
            self._socket.close()


_engines: list[Engine] = []
_choosing = threading.Lock()


@contextlib.contextmanager
def _engine_for(settings: Message) -> Iterator[Engine]:
    """Limits are fixed when an engine starts, so a batch with other limits gets another, and idle ones make way."""
    with _choosing:
        engine = next((it for it in _engines if it.settings == settings and it.alive), None)
        if engine is None:
            for idle in [it for it in _engines if not it.users]:
                idle.close()
                _engines.remove(idle)
            _engines.append(engine := Engine(settings))
        engine.users += 1
    try:
        yield engine
    finally:
        with _choosing:
            engine.users -= 1


def do_asset(settings_text: str, task: str) -> Message:
    """Dask's task. Its arguments are the batch's first line, and one of its tasks."""
    from distributed import get_worker

    worker = get_worker()
    settings = json.loads(settings_text)
    # The local cluster's one worker shares out all the GPUs itself.
    settings["claims_gpu"] = settings["backend"] != "cpu" and not worker.address.startswith("inproc:")
    settings["workers"] = worker.state.nthreads
    settings["megabytes"] = settings["megabytes"] or int(
        (worker.memory_manager.memory_limit or 0) * SHARE_OF_MEMORY / 1e6
    )
    with _engine_for(settings) as engine:
        return engine.run(task)
