"""Takes models to FBX and USDZ, and prints how far Blender's and OpenUSD's poses are from the glTF's, in percent of
the model's size. Each goes with its own rig and clips if it has any, and with a new rig if it is a creature.

Usage: real_models.py FOLDER
"""

import sys
import tempfile
from pathlib import Path

from gltf_model import Model
from models import with_wiggle
from readers import BLENDER, OPENUSD, ask, disagreement, run_sinew


def samples_of(model):
    """The rest, and the middle key of the first and last clips."""
    clips = model.json.get("animations", [])
    samples = [(None, 0)]
    for clip in clips[:1] + clips[1:][-1:]:
        times = max((model.read(sampler["input"]).ravel() for sampler in clip["samplers"]), key=len)
        samples.append((clip.get("name", "clip"), times[len(times) // 2]))
    return samples


def main(folder, scratch):
    sources = {}
    for file in sorted(Path(folder).rglob("*")):
        if file.suffix.lower() in (".glb", ".gltf", ".vrm", ".fbx", ".obj", ".dae"):
            own, fresh = (Path(scratch, f"{len(sources)}{kind}.glb") for kind in ("own", "new"))
            assert run_sinew("convert", file, "-o", own).returncode == 0, file
            sources[f"{file.name}, as it is"] = own
            if run_sinew("rig", file, "-o", fresh, "--replace").returncode == 0 and "skins" in Model(fresh).json:
                sources[f"{file.name}, rigged anew"] = with_wiggle(fresh)
    worst = 0
    for label, glb in sources.items():
        samples, cells = samples_of(Model(glb)), []
        ours = [Model(glb).points(*sample) for sample in samples]
        for reader, extension in ((BLENDER, ".fbx"), (OPENUSD, ".usdz")):
            outcome = run_sinew("convert", glb, "-o", glb.with_suffix(extension))
            assert outcome.returncode == 0, outcome.stderr
            (answer,) = ask(reader, [(glb.with_suffix(extension), samples)])
            error = disagreement(ours, answer["poses"])
            worst = max(worst, error, len(answer.get("complaints", [])))
            cells.append(f"{extension} {100 * error:.4f}%, {len(answer['images'])} images")
            cells += answer.get("complaints", [])[:3]
        print(f"{label:45}", *cells, sep="  ", flush=True)
    return int(worst > 1e-4)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(sys.argv[1], temporary))
