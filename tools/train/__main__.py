"""Trains one of sinew's networks from folders of models. It resumes from the checkpoint in --work if there is one."""

from __future__ import annotations

import argparse
import importlib
import sys
from pathlib import Path


def add_command(
    commands: argparse._SubParsersAction[argparse.ArgumentParser], name: str, summary: str, steps: int
) -> argparse.ArgumentParser:
    """With the options that every trainer takes. The module of the same name does the work."""
    command = commands.add_parser(name, help=summary)
    command.add_argument("folders", type=Path, nargs="+", help="each with an index.json that lists its models")
    command.add_argument("-o", "--output", type=Path, required=True, help="the file to write")
    command.add_argument("--work", type=Path, default=Path("build/train") / name, help="for checkpoints and caches")
    command.add_argument("--generator", type=Path, default=Path("build/sinew-creature"))
    command.add_argument("--steps", type=int, default=steps)
    command.add_argument("--seed", type=int, default=1)
    command.add_argument("--threads", type=int, default=1)
    return command


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.train", description=__doc__)
    commands = parser.add_subparsers(dest="network", required=True)
    anatomy = add_command(commands, "anatomy", "body plans, facing and limb joints", steps=8250)
    anatomy.add_argument("--reference", type=Path, help="also write the outputs that the C++ network is tested against")
    confidence = add_command(commands, "confidence", "the probability that a rig is sound", steps=1750)
    confidence.add_argument("--program", type=Path, default=Path("build/sinew"))
    confidence.add_argument("--folds", type=int, default=2, help="how many anatomy networks to train")
    weights = add_command(commands, "weights", "the heat of the default weighting method", steps=2000)
    weights.add_argument("--reference", type=Path, help="also write the outputs that the C++ network is tested against")
    weights.add_argument("--sampler", type=Path, default=Path("build/sinew-weight-sample"))
    weights.add_argument("--hold-out", action="store_true", help="score on some authors, and do not train on them")
    options = parser.parse_args()

    # PyTorch takes seconds to load, and --help does not need it.
    train = importlib.import_module(f".{options.network}", __package__).train
    try:
        train(options)
    except (OSError, ValueError) as error:
        sys.exit(f"tools.train: {error}")


main()
