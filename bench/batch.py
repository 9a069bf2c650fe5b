#!/usr/bin/python3
"""Holds `sinew batch` to its targets on a generated library, and exits with 1 if it misses one.

scale    every asset is accounted for, and memory stays flat
cores    two cores give at least 1.8 times the throughput of one
kills    kills at random moments end with the bytes of an undisturbed run, and nothing is done twice
"""

import argparse
import collections
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from batch_library import make_library, tree_of

ROUTES = {"creature": "rig", "rigged": "test", "cart": "mechanism", "object": "skipped", "broken": "error"}


def start(build: Path, library: Path, output: Path, threads: int) -> "subprocess.Popen[bytes]":
    words: list[str | Path] = [build / "sinew", "batch", library, "-o", output, "--threads", str(threads)]
    return subprocess.Popen([*words, "--backend", "cpu"], stderr=subprocess.DEVNULL)


def recorded(output: Path) -> list[str]:
    journal = output / ".sinew/journal.jsonl"
    return journal.read_text().split("\n")[1:-1] if journal.exists() else []


def family(batch: int) -> dict[int, float]:
    """The resident megabytes of a batch and of each of its workers."""
    sizes = {}
    for file in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = file.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if batch in (int(file.parent.name), int(fields[1])):
            sizes[int(file.parent.name)] = int(fields[21]) * resource.getpagesize() / 1e6
    return sizes


def core_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def scale(build: Path, scratch: Path, count: int) -> bool:
    kinds = make_library(build, scratch / "in", count)
    before, sizes = core_seconds(), []
    batch = start(build, scratch / "in", scratch / "out", 2)
    while batch.poll() is None:
        time.sleep(0.5)
        sizes.append(sum(family(batch.pid).values()))
    results = [json.loads(line) for line in (scratch / "out/results.jsonl").read_text().splitlines()]
    right = sum((row["route"] or row["status"]) == ROUTES[kinds[row["input"]]] for row in results)
    errors = sorted((row["input"], row["status"] == "error") for row in results)
    accounted = errors == sorted((name, kind == "broken") for name, kind in kinds.items())
    quarter = max(len(sizes) // 4, 1)
    early, late = statistics.median(sizes[quarter : 2 * quarter]), statistics.median(sizes[-quarter:])
    print(f"{len(results)} of {count} accounted for, {right} on the expected route, exit status {batch.returncode}")
    print(dict(collections.Counter(row["status"] for row in results)))
    print(f"resident: {early:.0f} MB in the second quarter, {late:.0f} MB in the last, at most {max(sizes):.0f} MB")
    written = sum(file.stat().st_size for file in (scratch / "out").rglob("*") if file.is_file())
    each = (core_seconds() - before) / count
    print(f"for each asset: {each:.3f} core-seconds, {written / count / 1e3:.0f} kB")
    print(f"estimate for a million: {each * 1e6 / 3600:.0f} core-hours, {written / count / 1e3:.0f} GB")
    return accounted and batch.returncode == 4 and late < 1.1 * early


def cores(build: Path, scratch: Path, count: int) -> bool:
    make_library(build, scratch / "in", count)
    allowed, seconds = sorted(os.sched_getaffinity(0)), []
    for threads in (1, 2):
        os.sched_setaffinity(0, allowed[:threads])
        before, begun = core_seconds(), time.perf_counter()
        start(build, scratch / "in", scratch / f"out{threads}", threads).wait()
        seconds.append(time.perf_counter() - begun)
        busy = (core_seconds() - before) / seconds[-1]
        print(f"on {threads}: {count / seconds[-1]:.1f} assets a second, with {busy:.2f} cores busy")
    # Two batches that share nothing show what the machine's second core is worth, whatever the batch does.
    begun, pair = time.perf_counter(), []
    for core in allowed[:2]:
        os.sched_setaffinity(0, [core])
        pair.append(start(build, scratch / "in", scratch / f"alone{core}", 1))
    os.sched_setaffinity(0, allowed)
    for batch in pair:
        batch.wait()
    print(f"a separate batch on each core gives {2 * seconds[0] / (time.perf_counter() - begun):.2f} times one")
    same = tree_of(scratch / "out1") == tree_of(scratch / "out2")
    print(f"two cores give {seconds[0] / seconds[1]:.2f} times one; the same bytes: {same}")
    return same and seconds[0] / seconds[1] >= 1.8


def kills(build: Path, scratch: Path, count: int) -> bool:
    make_library(build, scratch / "in", count)
    begun = time.perf_counter()
    start(build, scratch / "in", scratch / "calm", 2).wait()
    pace = (time.perf_counter() - begun) / count
    draws, output, landed = random.Random(2), scratch / "killed", 0
    # Waiting for progress spreads the kills over the run however busy the machine is.
    for mark in sorted(draws.randrange(count * 3 // 4) for _ in range(20)):
        batch = start(build, scratch / "in", output, 2)
        while batch.poll() is None and len(recorded(output)) < mark:
            time.sleep(0.01)
        time.sleep(draws.uniform(0, 2 * pace))
        batch.kill()
        landed += batch.wait() < 0
    start(build, scratch / "in", output, 2).wait()
    same, twice = tree_of(output) == tree_of(scratch / "calm"), len(recorded(output)) - count
    left = [file.name for file in (output / ".sinew").iterdir() if file.name != "journal.jsonl"]
    print(f"{landed} kills landed; the same bytes: {same}; recorded twice: {twice}; left behind: {left}")
    return landed == 20 and same and twice == 0 and not left


def main() -> int:
    targets = {"scale": (scale, 2000), "cores": (cores, 400), "kills": (kills, 100)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("target", choices=targets)
    parser.add_argument("--assets", type=int, help="default: 2000, 400 and 100")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build")
    arguments = parser.parse_args()
    measure, count = targets[arguments.target]
    with tempfile.TemporaryDirectory() as scratch:
        met = measure(arguments.build, Path(scratch), arguments.assets or count)
    print("met" if met else "MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
