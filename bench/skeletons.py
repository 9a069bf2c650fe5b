#!/usr/bin/python3
"""Rigs each artist's model in a folder afresh, and measures the new skeleton against the artist's.

A model in a subfolder that is named for a body plan is expected to get that plan.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

PLANS = ("biped", "quadruped", "hexapod", "octopod", "avian", "serpentine", "aquatic")
COLUMNS = "{:<28} {:>6} {:>11} {:>7} {:>6} {:>6}"


@dataclass
class Result:
    right: bool | None
    joints: int
    j2j: float
    b2b: float


def measure(program: Path, model: Path, scratch: Path) -> Result:
    def run(*words: str | Path) -> str:
        return subprocess.run([program, *words], capture_output=True, check=True, text=True, errors="replace").stdout

    rigged, report = scratch / "rigged.glb", scratch / "report.json"
    run("rig", model, "-o", rigged, "--report", report, "--replace", "--force")
    scores, found = json.loads(run("eval", rigged, "--against", model, "--json")), json.loads(report.read_text())
    right = found["plan"] == model.parent.name if model.parent.name in PLANS else None
    return Result(right, len(found["joints"]), scores["j2j"], scores["b2b"])


def print_row(label: str, results: list[Result]) -> None:
    judged = [result.right for result in results if result.right is not None]
    plans = f"{sum(judged)} of {len(judged)}" if judged else "-"
    joints, j2j, b2b = (statistics.mean(getattr(each, key) for each in results) for key in ("joints", "j2j", "b2b"))
    print(COLUMNS.format(ascii(label)[1:-1][:28], len(results), plans, f"{joints:.0f}", f"{j2j:.2f}", f"{b2b:.2f}"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="rigged .glb files, in it or one level down")
    parser.add_argument("--sinew", type=Path, default=Path(__file__).resolve().parents[1] / "build" / "sinew")
    options = parser.parse_args()
    groups: dict[str, list[Result]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for model in sorted([*options.folder.glob("*.glb"), *options.folder.glob("*/*.glb")]):
            try:
                groups[model.parent.name].append(measure(options.sinew, model.resolve(), Path(scratch)))
            except subprocess.CalledProcessError as failure:
                print("Left out:", ascii(" ".join(failure.stderr.split()))[1:-1], file=sys.stderr)
    groups = {name: results for name, results in groups.items() if results}
    if not groups:
        sys.exit(f"{options.folder} holds no rigged .glb file. Give a folder of artists' rigs.")
    print(COLUMNS.format("folder", "models", "plan right", "joints", "j2j", "b2b"))
    for name, results in groups.items():
        print_row(name, results)
    print_row("all", [result for results in groups.values() for result in results])
    return 0


if __name__ == "__main__":
    sys.exit(main())
