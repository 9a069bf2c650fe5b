"""A library of small mixed assets, for the batch's tests and benchmarks."""

import hashlib
import math
import random
import subprocess
from pathlib import Path

PLANS = ["biped", "quadruped", "hexapod", "avian", "serpentine"]


def creature(build: Path, plan: str, file: Path, *words: str) -> bytes:
    file.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run([build / "sinew-creature", plan, file, "triangles=2000", *words], check=True, capture_output=True)
    return file.read_bytes()


def cart(length: float = 2.0) -> bytes:
    """An OBJ of a body on four wheels. Each part is a prism along X."""
    box = [(0.35, -length / 2), (0.95, -length / 2), (0.95, length / 2), (0.35, length / 2)]
    parts = [(-0.5, 0.5, box)]
    for x in (-0.7, 0.52):
        for z in (-0.32 * length, 0.32 * length):
            angles = [math.tau * k / 24 for k in range(24)]
            parts.append((x, x + 0.18, [(0.3 + 0.3 * math.cos(a), z + 0.3 * math.sin(a)) for a in angles]))
    lines: list[str] = []
    first = 1
    for number, (left, right, outline) in enumerate(parts):
        n = len(outline)
        lines += [f"o part{number}", *(f"v {x:.5f} {y:.5f} {z:.5f}" for x in (left, right) for y, z in outline)]
        faces = [[k, (k + 1) % n, n + (k + 1) % n, n + k] for k in range(n)]
        faces += [list(range(n))[::-1], list(range(n, 2 * n))]
        lines += ["f " + " ".join(str(first + corner) for corner in face) for face in faces]
        first += 2 * n
    return "\n".join([*lines, ""]).encode()


def make_library(build: Path, folder: Path, count: int) -> dict[str, str]:
    """Of each 20 assets, 12 are creatures, 2 rigged, 2 carts, 3 objects and 1 broken. Returns each one's kind.

    The generator is slower than the batch, so the same 20 meshes come round again.
    """
    seed = folder / "seed.glb"
    models = [("creature", creature(build, PLANS[k % 5], seed, f"seed={k}", "damage=none")) for k in range(12)]
    models += [("rigged", creature(build, plan, seed, "--skinned")) for plan in PLANS[:2]]
    models += [("cart", cart(length)) for length in (2.0, 2.6)]
    models += [("object", creature(build, "none", seed, f"kind={kind}")) for kind in ("barrel", "crate", "rock")]
    seed.unlink()
    draws = random.Random(1)
    kinds = {}
    for k in range(count):
        if k % 20 < len(models):
            kind, content = models[k % 20]
        else:
            whole = models[0][1]
            kind, content = (
                "broken",
                draws.choice([whole[: draws.randrange(len(whole))], draws.randbytes(999), b""]),
            )
        name = f"set{k // 100:02}/asset{k:05}.{'obj' if kind == 'cart' else 'glb'}"
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)
        kinds[name] = kind
    return kinds


def tree_of(folder: Path) -> dict[str, str]:
    """A hash of every file but the batch's own notes."""
    files = {str(file.relative_to(folder)): file for file in folder.rglob("*") if file.is_file()}
    return {
        name: hashlib.sha256(file.read_bytes()).hexdigest() for name, file in files.items() if name[:7] != ".sinew/"
    }
