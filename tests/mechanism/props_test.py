"""Finds the joints of unnamed props, in several deliveries, prints a table and fails below the floors.

Usage: props_test.py [--quick] [PROP...]     (with tests/io/export on PYTHONPATH; named props are held to no floor)
"""

import inspect
import json
import sys
import tempfile
from pathlib import Path

import fixtures
import kit_furniture
import kit_machines
import kit_scenery
import numpy as np
import oddities
import vehicles
from gltf_model import matrix_of, turn
from prop_builder import Prop
from readers import run_sinew

DELIVERIES = {
    "parts": ("parts", np.eye(4)),
    "turned": ("parts", matrix_of((300, -20, 70), turn((0, 1, 0), 90), [100] * 3)),
    "materials": ("materials", np.eye(4)),
    "merged": ("all", np.eye(4)),
}
FLOORS = {"parts": (97, 0.2), "turned": (95, 0.2), "materials": (93, 0.3), "merged": (66, 1)}  # Found %, and spare.


def judge(prop, delivery, file):
    """How many joints are found within 5 degrees and 6% of the size, of how many, and the names of any others.
    Steering is neither asked for nor held against it."""
    grouping, matrix = DELIVERIES[delivery]
    report = file.with_suffix(".json")
    options = ("-o", file.with_suffix(".rig.glb"), "--plan", "mechanical", "--report", report, "--threads", 1)
    outcome = run_sinew("rig", prop.save(file, grouping, matrix), *options)
    assert outcome.returncode == 0, outcome.stderr
    spare, back = json.loads(report.read_text())["joints"][1:], np.linalg.inv(matrix)
    size = np.ptp(np.vstack([shell[2] for shell in prop.shells]), axis=0).max()
    found = set()

    def matches(joint, kind, pivot, axis):
        way = back[:3, :3] @ joint.get("axis", joint.get("direction"))
        way /= np.linalg.norm(way)
        off = (back @ [*joint["position"], 1])[:3] - pivot
        near = (
            np.linalg.norm(off if kind == "slider" else np.cross(off, way))
            < (0.15 if kind == "slider" else 0.06) * size
        )
        return (joint["type"] == "slider") == (kind == "slider") and abs(way @ axis) > np.cos(np.radians(5)) and near

    wanted = [k for k, joint in enumerate(prop.joints) if joint[0] != "steer"]
    for k in wanted:
        if match := next((joint for joint in spare if matches(joint, *prop.joints[k])), None):
            spare.remove(match)
            found.add(k)
    steers = len(prop.joints) > len(wanted)
    return len(found), len(wanted), [joint["name"] for joint in spare if not (steers and "steer" in joint["name"])]


def main(words, folder):
    names = set(words) - {"--quick"}
    scores = {delivery: [] for delivery in (["turned"] if "--quick" in words else DELIVERIES)}
    kits = () if "--quick" in words else (kit_furniture, kit_machines, kit_scenery)
    for module in (vehicles, fixtures, oddities, *kits):
        for name, build in inspect.getmembers(module, inspect.isfunction):
            needs = [item for item in inspect.signature(build).parameters.values() if item.default is item.empty]
            if build.__module__ != module.__name__ or len(needs) > 1 or (names and name not in names):
                continue
            build(prop := Prop())
            cells = []
            for delivery, rows in scores.items():
                found, wanted, spare = judge(prop, delivery, folder / f"{name}.{delivery}.glb")
                rows.append((100 * found / wanted, len(spare)))
                cells.append(f"{found}/{wanted} {' '.join(spare)}"[:29].ljust(30))
            print(f"{name:14}", *cells)
    failed = False
    for delivery, rows in scores.items():
        (found, spare), (least, most) = np.mean(rows, 0), FLOORS[delivery]
        print(f"{delivery}: {found:.0f}% found, {spare:.2f} spare joints a prop, over {len(rows)} props")
        failed |= not names and (found < least or spare > most)
    return int(failed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(sys.argv[1:], Path(temporary)))
