"""How well the verdict tells sound rigs from unsound ones, on the models that an index keeps out of training.

Run as `python3 -m tools.train.verdicts MODELS`. It needs NumPy and SciPy, but not PyTorch.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from .soundness import is_object
from .trial_rigs import TrialRig, trial_rigs


def print_row(title: str, models: int, rigs: list[TrialRig]) -> None:
    passed = [rig for rig in rigs if rig.verdict == "pass"]
    counts = models, sum(not rig.fault for rig in rigs), len(passed), sum(bool(rig.fault) for rig in passed)
    print(f"| {title} | {' | '.join(map(str, counts))} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.train.verdicts", description=__doc__)
    parser.add_argument("folder", type=Path, help="with an index.json that lists its models")
    parser.add_argument("--program", type=Path, default=Path("build/sinew"))
    options = parser.parse_args()
    try:
        entries = json.loads((options.folder / "index.json").read_text())
        held_out = [entry for entry in entries if entry.get("use", "train") != "train"]
        creatures, objects = ([entry for entry in held_out if is_object(entry) == wanted] for wanted in (False, True))
        rigs = [rig for entry in creatures for rig in trial_rigs(options.folder, entry, 3, options.program, [])]
        forced = [
            rig for entry in objects for rig in trial_rigs(options.folder, entry, 0, options.program, ["--force"])
        ]
    except (OSError, ValueError) as error:
        sys.exit(f"tools.train.verdicts: {error}")
    posed = [rig for rig in rigs if rig.posed]
    print("| | Models | Sound | Passed | Passed but unsound |\n|---|---|---|---|---|")
    print_row("Creatures", len(creatures), [rig for rig in rigs if not rig.posed])
    print_row("Bipeds in their artists' poses", len(posed), posed)
    print_row("Objects, with `--force`", len(objects), forced)


if __name__ == "__main__":
    main()
