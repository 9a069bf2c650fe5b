"""The program's commands. Each takes its long options as keywords, and returns its report."""

from typing import Unpack

from . import _engine
from . import _options as typed
from ._arrays import Mesh
from ._request import Report, path_bytes, run
from ._types import File


def check(input: File | Mesh, **options: Unpack[typed.CheckOptions]) -> Report:
    """Says whether a model can be rigged, as what, and what stands in the way. For no creature, `plan` is "none"."""
    return run("check", options, input=input)


def rig(input: File | Mesh, output: File, **options: Unpack[typed.RigOptions]) -> Report:
    """Finds a skeleton and skin weights, tests them, and writes the skinned model."""
    return run("rig", options, input=input, output=output)


def bind(input: File | Mesh, output: File, **options: Unpack[typed.BindOptions]) -> Report:
    """Finds skin weights for `skeleton`, or for the model's own, and writes the skinned model."""
    return run("bind", options, input=input, output=output)


def test(rigged: File, **options: Unpack[typed.TestOptions]) -> Report:
    """Poses a rig and says what is wrong with it. A rig that fails raises nothing: see the report's `verdict`."""
    return run("test", options, rigged=rigged)


def animate(rigged: File, output: File, **options: Unpack[typed.AnimateOptions]) -> Report:
    """Makes clips for a rig, or retargets clips to it."""
    return run("animate", options, rigged=rigged, output=output)


def list_clips(rigged: File) -> list[str]:
    """The clips that `animate` can make for a rig."""
    return _engine.list_clips(path_bytes(rigged))


def pose(rigged: File, pose: File, output: File, **options: Unpack[typed.PoseOptions]) -> Report:
    """Poses a rig by a file of angles and IK targets."""
    return run("pose", options, rigged=rigged, pose=pose, output=output)


def convert(input: File | Mesh, output: File, **options: Unpack[typed.ConvertOptions]) -> Report:
    """Writes a model and its rig in another format, or for a target."""
    return run("convert", options, input=input, output=output)


def transfer(rigged: File, input: File | Mesh, output: File, **options: Unpack[typed.TransferOptions]) -> Report:
    """Carries a skeleton, weights and clips to another mesh."""
    return run("transfer", options, rigged=rigged, input=input, output=output)


def evaluate(rigged: File, against: File, **options: Unpack[typed.EvalOptions]) -> Report:
    """Measures a rig against an artist's."""
    return run("eval", options, rigged=rigged, against=against)


def compare(folder: File, output: File, **options: Unpack[typed.CompareOptions]) -> Report:
    """Measures weighting methods over a folder of artists' rigs. A failure is in its trial, and raises nothing."""
    return run("compare", options, folder=folder, output=output)


def export_weights(rigged: File, output: File) -> None:
    """Writes a table of vertices by joints, as .npy or .csv."""
    run("weights", {}, rigged=rigged, output=output)


def devices() -> Report:
    """Lists the CPU and the GPUs, and says why any cannot be used."""
    return run("devices", {})
