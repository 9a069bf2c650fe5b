#!/usr/bin/python3
"""Recognises and rigs each model of a labelled folder afresh, and measures the result against its labels and its rig.

The labels are the entries of an index.json (see docs/model.md) that training leaves out. Without one, the models are
taken to be artists' rigs, in subfolders that are named for their plans.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

OBJECTS = ("none", "mechanical", "prop")
COLUMNS = ("plan", "facing", "limbs", "j2j", "b2b")
Row = dict[str, float]


def limb_error(report: dict[str, Any], landmarks: dict[str, list[float]], side: float) -> float:
    """The mean distance to the landmarks, in percent of the longest side. A missing joint counts 25."""
    joints = {joint.get("role"): joint["position"] for joint in report["joints"]}
    misses = [math.dist(joints[role], at) / side if role in joints else 0.25 for role, at in landmarks.items()]
    return 100 * statistics.mean(misses)


def measure(program: Path, model: Path, labels: dict[str, Any], scratch: Path) -> Row:
    def run(*words: str | Path, statuses: tuple[int, ...] = (0,)) -> str:
        done = subprocess.run([program, *words], capture_output=True, check=False, text=True, errors="replace")
        if done.returncode not in statuses:
            sys.exit(done.stderr)
        return done.stdout

    seen = json.loads(run("check", model, "--json", statuses=(0, 3)))
    if labels["plan"] in OBJECTS:
        return {"plan": seen["plan"] in OBJECTS}
    # Dinosaurs and dragons, which are labelled "other", take the plan that is nearest.
    row: Row = {"plan": seen["plan"] == labels["plan"] or (labels["plan"] == "other" and seen["plan"] not in OBJECTS)}
    if "forward" in labels:
        ahead = sum(a * b for a, b in zip(seen["forward"], labels["forward"], strict=True))
        row["facing"] = min(seen["up"][1], ahead) > math.sqrt(0.5)

    rigged, report = scratch / "rigged.glb", scratch / "report.json"
    run("rig", model, "-o", rigged, "--report", report, "--replace", "--force")
    if landmarks := labels.get("landmarks"):
        row["limbs"] = limb_error(json.loads(report.read_text()), landmarks, max(seen["size"]))
    if labels.get("rigged"):
        scores = json.loads(run("eval", rigged, "--against", model, "--json"))
        row |= {key: scores[key] for key in ("j2j", "b2b")}
    return row


def trains(entry: dict[str, Any]) -> bool:
    return bool(entry.get("use", "train") == "train")


def held_out(folder: Path) -> list[dict[str, Any]]:
    if (folder / "index.json").is_file():
        return [entry for entry in json.loads((folder / "index.json").read_text()) if not trains(entry)]
    files = sorted(file.relative_to(folder) for pattern in ("*.glb", "*/*.glb") for file in folder.glob(pattern))
    return [{"file": file, "plan": file.parent.name or "other", "rigged": True} for file in files]


def summary(rows: list[Row], column: str) -> str:
    values = [row[column] for row in rows if column in row]
    if not values:
        return "-"
    if column in ("plan", "facing"):
        return f"{sum(values):.0f} of {len(values)}"
    return f"{statistics.mean(values):.1f} ({len(values)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="models, in it or one level down")
    parser.add_argument("--sinew", type=Path, default=Path(__file__).resolve().parents[1] / "build" / "sinew")
    options = parser.parse_args()
    groups: dict[str, list[Row]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for labels in held_out(options.folder):
            row = measure(options.sinew, (options.folder / labels["file"]).resolve(), labels, Path(scratch))
            for group in ["objects"] if labels["plan"] in OBJECTS else [labels["plan"], "creatures"]:
                groups[group].append(row)
    if not groups:
        sys.exit(f"{options.folder} holds out no model. Give a folder of rigged .glb files, or see --help.")
    print(*(f"{title:>11}" for title in ("", *COLUMNS)))
    for group, rows in sorted(groups.items()):
        print(*(f"{cell:>11}" for cell in (ascii(group)[1:-1], *(summary(rows, column) for column in COLUMNS))))


if __name__ == "__main__":
    main()
