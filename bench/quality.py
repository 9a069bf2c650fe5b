#!/usr/bin/python3
"""Rigs and binds the held-out creatures of a folder at each --quality, and measures both against their artists' rigs.

The folder is as for skeletons.py.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from skeletons import OBJECTS, Row, held_out, limb_error

QUALITIES = ("default", "best")
MEASURES = ("passed", "limbs", "j2j", "b2b", "motion", "deform", "stretch", "seconds")
POSES = "10"
MOST_ARTIST_MOTION = 15  # Beyond it the artist slid bones, which no rotation can follow.


def measure(program: Path, model: Path, labels: dict[str, Any], quality: str, scratch: Path) -> Row:
    def run(*words: str | Path) -> str:
        done = subprocess.run([program, *words], capture_output=True, check=False, text=True, errors="replace")
        if done.returncode not in (0, 3):
            sys.exit(done.stderr)
        return done.stdout

    output, report_file = scratch / "rigged.glb", scratch / "report.json"
    run("rig", model, "-o", output, "--report", report_file, "--replace", "--force", "--quality", quality)
    report = json.loads(report_file.read_text())
    row: Row = {"passed": 100 * (report["verdict"] == "pass"), "seconds": report["seconds"]}
    if "landmarks" in labels:
        row["limbs"] = limb_error(report, labels["landmarks"], max(json.loads(run("check", model, "--json"))["size"]))
    if not labels.get("rigged"):
        return row
    scores = json.loads(run("eval", output, "--against", model, "--poses", POSES, "--json"))
    follows = labels.get("artist_motion", 0) < MOST_ARTIST_MOTION
    row |= {key: scores.get(key) for key in ("j2j", "b2b", "motion") if key != "motion" or follows}
    run("bind", model, "-o", output, "--quality", quality)
    scores = json.loads(run("eval", output, "--against", model, "--poses", POSES, "--json"))
    row |= {key: scores.get(key) for key in ("deform", "stretch")}
    return {key: value for key, value in row.items() if value is not None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="models, in it or one level down")
    parser.add_argument("--sinew", type=Path, default=Path(__file__).resolve().parents[1] / "build" / "sinew")
    options = parser.parse_args()
    creatures = [labels for labels in held_out(options.folder) if labels["plan"] not in OBJECTS]
    if not creatures:
        sys.exit(f"{options.folder} holds out no creature. Give a folder of rigged .glb files, or see --help.")
    with tempfile.TemporaryDirectory() as scratch:
        pairs = [
            [
                measure(options.sinew, (options.folder / labels["file"]).resolve(), labels, quality, Path(scratch))
                for quality in QUALITIES
            ]
            for labels in creatures
        ]
    print(*(f"{title:>9}" for title in ("", "models", *QUALITIES, "lower", "higher")))
    for name in MEASURES:
        values = [(usual[name], best[name]) for usual, best in pairs if name in usual and name in best]
        if not values:
            continue
        means = [f"{statistics.mean(column):.3f}" for column in zip(*values, strict=True)]
        changes = [best - usual for usual, best in values if not math.isclose(usual, best)]
        counts = sum(change < 0 for change in changes), sum(change > 0 for change in changes)
        print(*(f"{cell:>9}" for cell in (name, len(values), *means, *counts)))


if __name__ == "__main__":
    main()
