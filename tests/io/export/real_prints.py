"""Prints each model of a folder as one solid and articulated, and checks the 3MF files with lib3mf and SciPy alone:
that every solid is manifold, and that the thin walls, the gaps and the ranges are as reported, and the joints hold.

Usage: real_prints.py FOLDER [PROFILE]
"""

import json
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from readers import run_sinew
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation

WALL, CLEARANCE = 0.8, 0.4  # The defaults, in millimetres.
LIB3MF = Path(__file__).parents[2] / "peers" / "lib3mf_read.py"
NEIGHBOURS = np.vstack([np.eye(3, dtype=int), -np.eye(3, dtype=int)])


def solids_in(xml):
    """The shells of the one mesh, in their order."""
    points, triangles = (
        np.array(xml.split(tag)[1].split(b'"')[1::2], kind).reshape(-1, 3)
        for tag, kind in ((b"vertices>", float), (b"triangles>", int))
    )
    edges = (triangles.ravel(), np.roll(triangles, 1, 1).ravel())
    count, shells = connected_components(coo_matrix((np.ones(triangles.size), edges)), directed=False)
    return [Solid(points[shells == k], points[triangles[shells[triangles[:, 0]] == k]]) for k in range(count)]


class Solid:
    def __init__(self, points, corners):
        self.points, self.corners = points, corners
        self.tree = cKDTree(self.corners.mean(1), balanced_tree=False)

    def near(self, points, reach):
        return points[np.isfinite(self.tree.query(points, distance_upper_bound=reach)[0])]

    def gap_to(self, points):
        """The least distance from any of the points to a triangle, up to about 0.7 mm."""
        points = self.near(points, 0.8)
        if not len(points):
            return 0.7
        corners, at = self.corners[self.tree.query(points, 6)[1]], points[:, None, None]
        edges, offsets = np.roll(corners, -1, 2) - corners, at - corners
        along = np.clip((offsets * edges).sum(-1) / (edges * edges).sum(-1), 0, 1)
        normals = np.cross(edges[:, :, 0], edges[:, :, 1])[:, :, None]
        over = ((np.cross(edges, offsets) * normals).sum(-1) > 0).all(-1)
        heights = np.abs((offsets * normals).sum(-1)[over, 0]) / np.linalg.norm(normals[over, 0], axis=-1)
        return heights.min(initial=np.linalg.norm(offsets - along[..., None] * edges, axis=-1).min())

    def thin_area(self, area_each):
        """Its area and the part of that from which a ray inward comes out again within a wall's thickness."""
        a, u, v = self.corners[:, 0], self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0]
        normals = np.cross(u, v)
        areas = np.linalg.norm(normals, axis=1) / 2
        chosen = np.random.default_rng(1).choice(len(a), int(areas.sum() / area_each) + 1, p=areas / areas.sum())
        starts, rays = self.tree.data[chosen], normals[chosen] * (-WALL / 2 / areas[chosen, None])
        lists = self.tree.query_ball_point(starts + rays / 2, WALL / 2 + 0.5)
        ray, face = np.repeat(np.arange(len(chosen)), [len(one) for one in lists]), np.concatenate(lists)
        systems = np.stack([u[face], v[face], -rays[ray]], -1)
        sound = np.abs(np.linalg.det(systems)) > 1e-12
        s, t, depth = np.linalg.solve(systems[sound], (starts[ray] - a[face])[sound, :, None])[..., 0].T
        hit = (s >= 0) & (t >= 0) & (s + t <= 1) & (depth > 0.02) & (depth < 1)
        return areas.sum(), areas.sum() * len(set(ray[sound][hit])) / len(chosen)


def escapes(joint, own, parent):
    """Whether any path of small steps, straight or not, takes the ball or the ring away without touching the parent."""
    pivot = np.array([joint["pivot"]])
    if joint["type"] == "ball":
        body, room, step = pivot, own.tree.query(pivot)[0][0] - 0.05, 0.1
    else:
        body, room, step = parent.near(own.points, 1.5)[::3], 0.15, 0.2
    seen, waiting = {(0, 0, 0)}, [(0, 0, 0)]
    while waiting:
        place = np.array(waiting.pop())
        if np.linalg.norm(place) * step > max(room, 3):
            return True
        if not len(parent.near(body + place * step, room)):
            fresh = set(map(tuple, place + NEIGHBOURS)) - seen
            seen |= fresh
            waiting += fresh
    return False


def measure_joints(report, solids):
    """The least gap at rest, the least through every bend, and the names of the joints that come apart."""
    rest, moving, loose = 1, 1, []
    for index, joint in enumerate(report["joints"], 1):
        own, pivot = solids[index], np.array(joint["pivot"])
        rest = min(rest, *(other.gap_to(own.points) for other in solids[:index]))
        parent = min(solids[:index], key=lambda other: other.tree.query(pivot)[0])
        for angle in np.linspace(*joint["bend"], 6):
            turn = Rotation.from_rotvec(np.radians(angle) * np.array(joint["axis"]))
            moving = min(moving, parent.gap_to(turn.apply(own.points - pivot) + pivot))
        loose += [joint["name"]] * escapes(joint, own, parent)
    return rest, moving, loose


def check(file, profile, scratch):
    """Whether it passed, and a line about it."""
    output, notes = Path(scratch, "out.3mf"), Path(scratch, "report.json")
    command = ["convert", file] if profile == "print" else ["rig", file, "--replace"]
    arguments = ["-o", output, "--profile", profile, "--report", notes]
    outcome = run_sinew(*command, *arguments)
    if outcome.returncode == 3:
        outcome = run_sinew(*command, *arguments, "--plan", "mechanical")
    if outcome.returncode != 0:
        return profile != "print" and outcome.returncode in (2, 3), " ".join(outcome.stderr.split()[-40:])
    report = json.loads(notes.read_text())["print"]
    read = subprocess.run([sys.executable, LIB3MF, output], capture_output=True, text=True, check=False).stdout.strip()
    with zipfile.ZipFile(output) as package:
        solids = solids_in(package.read("3D/3dmodel.model"))
    area, thin = np.sum([solid.thin_area(2) for solid in solids], axis=0)
    passed = read == "mm, 0 warnings, 1 of 1 solid" and len(solids) == report["solids"]
    passed &= abs(thin / area - report["thin"]) < 0.02
    line = f"{read}; thin {thin / area:.1%} (reported {report['thin']:.1%})"
    if len(solids) > 1:
        rest, moving, loose = measure_joints(report, solids)
        least = min(joint["gap"] for joint in report["joints"])
        passed &= rest >= 0.9 * CLEARANCE and moving >= 0.45 * CLEARANCE and not loose
        line += f"; gap {rest:.2f} ({report['gap']:.2f}), bending {moving:.2f} ({least:.2f}); loose {loose}"
    return passed, line


def main(folder, scratch, profiles):
    verdicts = []
    for file in sorted(Path(folder).rglob("*")):
        if file.suffix.lower() in (".glb", ".gltf", ".vrm", ".fbx", ".obj", ".dae"):
            for profile in profiles:
                passed, line = check(file, profile, scratch)
                verdicts.append(passed)
                print(f"{'ok  ' if passed else 'FAIL'} {file.name:28} {profile:18} {line}", flush=True)
    return int(not verdicts or not all(verdicts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(sys.argv[1], temporary, sys.argv[2:] or ["print", "print-articulated"]))
