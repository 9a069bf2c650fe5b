"""Other people's readers, as judges of our files.

Each takes a JSON list of tasks, {"model": path, "samples": [[clip, seconds], ...], "answer": path}, where a clip of
null is the rest pose, and comes first. Its answer holds "poses", with every point of each sample in metres and glTF's
axes, and what else it found in the file.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

PROJECT = Path(__file__).resolve().parents[3]
PEERS = PROJECT / "tests/peers"
BLENDER = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", PEERS / "blender_read.py", "--"]
THREE = ["node", PEERS / "three_read.js"]
OPENUSD = [PROJECT / ".tools-usd/bin/python", PEERS / "usd_read.py"]


def run_sinew(*words):
    program = os.environ.get("SINEW", PROJECT / "build/sinew")
    return subprocess.run([program, *map(str, words)], capture_output=True, text=True, check=False)


def ask(reader, tasks):
    """`tasks` are pairs of a file and its samples."""
    with tempfile.TemporaryDirectory() as folder:
        entries = [
            {"model": str(model), "samples": samples, "answer": f"{folder}/{k}.json"}
            for k, (model, samples) in enumerate(tasks)
        ]
        Path(folder, "tasks.json").write_text(json.dumps(entries))
        outcome = subprocess.run([*reader, f"{folder}/tasks.json"], capture_output=True, text=True, check=False)
        assert outcome.returncode == 0, outcome.stdout[-2000:] + outcome.stderr[-2000:]
        return [json.loads(Path(entry["answer"]).read_text()) for entry in entries]


def disagreement(ours, theirs):
    """How far a point of either strays from its best match in the other, over all poses, as a share of the model's
    longest side. Readers join and reorder points, so they are matched by their whole paths."""
    ours, theirs = np.array(ours), np.array(theirs)
    worst = 0
    for some, others in ((ours, theirs), (theirs, ours)):
        paths, other_paths = (np.hstack(list(poses - ours[0].mean(0))) for poses in (some, others))
        paths = paths[:: len(paths) // 500 + 1]
        nearest = ((other_paths**2).sum(1) - 2 * paths @ other_paths.T).argmin(1)
        worst = max(worst, np.linalg.norm((paths - other_paths[nearest]).reshape(-1, 3), axis=1).max())
    return worst / np.ptp(ours[0], axis=0).max()
