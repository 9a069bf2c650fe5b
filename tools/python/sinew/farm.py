"""`python -m sinew.farm`: `sinew batch` on a Dask cluster. docs/batch.md describes it.

The program runs here, and keeps the journal and the report. This carries its tasks to Dask's workers and their answers
back, as tools/farm/remote_pool.hpp describes.
"""

import argparse
import contextlib
import json
import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import uuid
from collections.abc import Iterator
from typing import TYPE_CHECKING, BinaryIO

from ._farm_worker import Message
from ._program import PROGRAM

if TYPE_CHECKING:
    from distributed import Client, Future, SpecCluster

__all__: list[str] = []

SECONDS_BETWEEN_COUNTS = 1
STOPPING_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
GO_ON = "Then run the same command again to go on."


class _StopError(Exception):
    """Ends the batch, which prints this cause and remedy as it does its own."""


class _Interrupt(BaseException):
    """Holds the number of a signal."""


class _Batch:
    """Our end of the socket. Any thread may speak."""

    def __init__(self, link: socket.socket) -> None:
        self._link, self._speaking = link, threading.Lock()

    def say(self, message: Message) -> None:
        with self._speaking, contextlib.suppress(OSError):  # If it has ended, its exit status says why.
            self._link.sendall(json.dumps(message).encode() + b"\n")

    def stop(self, cause: str, remedy: str) -> None:
        logging.disable()  # Dask would say it again, in tracebacks.
        self.say({"error": {"kind": "bad_input", "file": "", "cause": cause, "remedy": remedy}})


def _local_cluster(threads: int) -> "SpecCluster":
    """Dask runs whatever it is sent, so this cluster talks only within this process, where no other user can reach it.

    One worker is enough, since its engine has a process for each thread. Dask always opens its HTTP ports, so they are
    on loopback and have no routes.
    """
    import dask
    from dask.system import CPU_COUNT
    from distributed import Scheduler, SpecCluster, Worker

    dask.config.set({"distributed.scheduler.http.routes": [], "distributed.worker.http.routes": []})
    private = {"protocol": "inproc://", "dashboard": False, "dashboard_address": "127.0.0.1:0"}
    return SpecCluster(
        scheduler={"cls": Scheduler, "options": private},
        workers={0: {"cls": Worker, "options": {**private, "nthreads": threads or CPU_COUNT, "memory_limit": 0}}},
        silence_logs=logging.ERROR,
    )


@contextlib.contextmanager
def _connected(scheduler: str | None, threads: int) -> Iterator["Client"]:
    try:
        from distributed import Client
    except ImportError as error:
        raise _StopError(f"Dask cannot be loaded ({error})", "Install distributed, or python3-distributed.") from None
    with contextlib.ExitStack() as stack:
        try:
            cluster = stack.enter_context(_local_cluster(threads)) if scheduler is None else scheduler
            client = stack.enter_context(Client(cluster))
        except (OSError, ValueError, RuntimeError) as error:
            if scheduler is None:
                raise _StopError(f"no local cluster would start ({error})", 'Use "sinew batch" instead.') from None
            cause = f'the scheduler "{scheduler}" cannot be reached ({error})'
            raise _StopError(cause, "Check that it runs, and give its address as tcp://HOST:PORT.") from None
        yield client


def _answer(batch: _Batch, ticket: int, future: "Future") -> None:
    from distributed import KilledWorker

    try:
        batch.say({**future.result(), "ticket": ticket})
    except KilledWorker:
        batch.say({"ticket": ticket, "lost": "every Dask worker that took it was lost"})
    except BaseException as error:
        if future.cancelled() or future.client.status != "running":
            batch.stop("the scheduler was lost, or cancelled a task", f"Check that it runs. {GO_ON}")
        else:
            batch.stop(f"a Dask worker could not run a task ({error!r})", f"Install sinew on every worker. {GO_ON}")


def _count_workers(client: "Client", batch: _Batch, ended: threading.Event) -> None:
    """Workers come and go, and the batch keeps enough tasks under way for those that there are."""
    told = None
    while not ended.is_set():
        try:
            threads = sum(client.nthreads().values())
        except Exception:  # Dask has many ways to say so.
            return batch.stop("the scheduler was lost", f"Check that it runs. {GO_ON}")
        if threads != told:
            batch.say({"workers": (told := threads)})
        ended.wait(SECONDS_BETWEEN_COUNTS)


def _carry(client: "Client", batch: _Batch, settings: str, lines: BinaryIO) -> None:
    ended = threading.Event()
    threading.Thread(target=_count_workers, args=(client, batch, ended), daemon=True).start()
    run = uuid.uuid4().hex
    under_way: dict[int, Future] = {}  # Dask forgets a task when its future is dropped.

    def do_asset(settings: str, task: str) -> Message:
        # Dask sends a local function by value. So a worker without sinew fails the task, rather than dying of it.
        from sinew._farm_worker import do_asset

        return do_asset(settings, task)

    def send_out(ticket: int, task: str) -> None:
        def on_end(future: "Future") -> None:
            if not ended.is_set():
                _answer(batch, ticket, future)
            del under_way[ticket]

        under_way[ticket] = future = client.submit(do_asset, settings, task, key=f"sinew-{run}-{ticket}")
        future.add_done_callback(on_end)

    try:
        for line in lines:
            message = json.loads(line)
            send_out(message["ticket"], message["task"])
    except (ConnectionError, json.JSONDecodeError):
        pass  # The batch has ended, with answers unread or half a line written.
    except Exception as error:
        raise _StopError(f"the scheduler takes no more tasks ({error})", f"Check that it runs. {GO_ON}") from None
    finally:
        ended.set()
        logging.disable()  # Dask would log the tasks that are dropped.


def _serve(batch: _Batch, lines: BinaryIO, scheduler: str | None, threads: int) -> None:
    # The batch asks for workers only once its options and its input have passed.
    if settings := lines.readline().decode():
        try:
            with _connected(scheduler, threads) as client:
                _carry(client, batch, settings, lines)
        except _StopError as stop:
            batch.stop(*stop.args)


def _interrupt(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_DFL)  # A second one stops us at once.
    raise _Interrupt(number)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m sinew.farm",
        usage="%(prog)s INPUT -o OUTPUT [--scheduler ADDRESS] [OPTION...]",
        description="Rig or test a whole folder or list on a Dask cluster.",
        epilog='All else is as in "sinew batch --help", but --memory is for each Dask worker.',
        allow_abbrev=False,
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="As in tcp://HOST:8786 (default: a local cluster)")
    parser.add_argument("--threads", metavar="N", type=int, default=0, help="Cores of a local cluster (default: all)")
    return parser


def _main() -> int:
    parser = _parser()
    ours, rest = parser.parse_known_args()
    if ours.threads and ours.scheduler is not None:
        parser.error("--threads is for a local cluster. Start each Dask worker with --nthreads instead.")
    link, theirs = socket.socketpair()
    with theirs:
        theirs.set_inheritable(True)
        process = subprocess.Popen(
            [str(PROGRAM), "batch", "--threads", str(ours.threads), *rest],
            env={**os.environ, "SINEW_FARM_SOCKET": str(theirs.fileno())},
            close_fds=False,  # The list of assets may be a pipe from the shell.
        )

    for number in STOPPING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # nohup and background jobs start so, and must stay so.
            signal.signal(number, _interrupt)
    try:
        with link, link.makefile("rb") as lines:  # The batch stops when this closes.
            _serve(_Batch(link), lines, ours.scheduler, ours.threads)
        status = process.wait()
    except _Interrupt as interrupt:
        process.wait()
        signal.raise_signal(interrupt.args[0])  # As shells and schedulers expect.
        raise
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    sys.exit(_main())
