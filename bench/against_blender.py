#!/usr/bin/python3
"""Times sinew beside Blender's automatic weights on every model in a folder.

sinew's times are of the whole process, from file to file. Blender's is of its weight solve alone, on the skeleton that
sinew found and a welded copy of the mesh. Each is the least of several runs.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUFFIXES = {".glb", ".gltf", ".vrm", ".fbx", ".obj", ".stl", ".ply", ".dae", ".3mf"}
COLUMNS = "{:<28} {:>10} {:>7} {:>8} {:>8} {:>10} {:>12} {:>13} {:>15}"


def seconds_of(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, capture_output=True, check=True, text=True, errors="replace")
    return time.perf_counter() - start


def compare(program: Path, model: Path, runs: int, scratch: Path) -> tuple[float, float]:
    """Prints a row, and returns Blender's time over that of rig, and of bind."""
    rigged, report, answer = scratch / "rigged.glb", scratch / "report.json", scratch / "blender.json"
    rig_words: list[str | Path] = [program, "rig", model, "-o", rigged, "--report", report, "--replace", "--force"]
    rig = min(seconds_of(rig_words) for _ in range(runs))
    bind = min(seconds_of([program, "bind", rigged, "-o", scratch / "bound.glb"]) for _ in range(runs))
    blender: list[str | Path] = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python"]
    seconds_of([*blender, HERE / "blender_weights.py", "--", rigged, answer, str(runs)])
    ours, theirs = json.loads(report.read_text()), json.loads(answer.read_text())
    ratios = theirs["seconds"] / rig, theirs["seconds"] / bind
    cells = [f"{ours['triangles']:,}", len(ours["joints"])]
    cells += [f"{seconds:.3f}" for seconds in (rig, bind, theirs["seconds"])]
    cells += [f"{ratio:.1f}" for ratio in ratios]
    print(COLUMNS.format(ascii(model.name)[1:-1][:28], *cells, f"{theirs['missed']:.1%}"), flush=True)
    return ratios


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sinew", type=Path, default=HERE.parent / "build" / "sinew", help="the program to time")
    parser.add_argument("--runs", type=int, default=3, help="runs of each (default: 3)")
    arguments = parser.parse_args()
    models = sorted(file for file in arguments.folder.resolve().rglob("*") if file.suffix.lower() in SUFFIXES)
    if not models or arguments.runs < 1:
        parser.error("give a folder that holds models, and at least one run")

    headings = "model,triangles,joints,rig s,bind s,Blender s,Blender/rig,Blender/bind,Blender missed"
    print(COLUMNS.format(*headings.split(",")))
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for model in models:
            try:
                ratios.append(compare(arguments.sinew.resolve(), model, arguments.runs, Path(scratch)))
            except subprocess.CalledProcessError as error:
                print(f"{model.name!a}: {Path(error.cmd[0]).name} failed: {error.stderr.strip()[-300:]}")
            except FileNotFoundError as error:
                parser.error(f"{error.filename} is missing. Run tools/setup bench and tools/build")
    if ratios:
        means = [f"{statistics.geometric_mean(column):.1f}" for column in zip(*ratios, strict=True)]
        print(COLUMNS.format(f"geometric mean of {len(ratios)}", *[""] * 5, *means, ""))
    return 0 if len(ratios) == len(models) else 1


if __name__ == "__main__":
    sys.exit(main())
