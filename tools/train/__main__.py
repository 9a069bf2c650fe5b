"""Trains one of sinew's networks from folders of models. It resumes from the checkpoint in --work if there is one."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m tools.train", description=__doc__)
    commands = parser.add_subparsers(dest="network", required=True)
    command = commands.add_parser("anatomy", help="body plans, facing and limb joints")
    command.add_argument("folders", type=Path, nargs="+", help="each with an index.json that lists its models")
    command.add_argument("-o", "--output", type=Path, required=True, help="the model file to write")
    command.add_argument("--reference", type=Path, help="also write the outputs that the C++ network is tested against")
    command.add_argument("--work", type=Path, default=Path("build/train/anatomy"), help="for checkpoints and caches")
    command.add_argument("--generator", type=Path, default=Path("build/sinew-creature"))
    command.add_argument("--steps", type=int, default=8250)
    command.add_argument("--seed", type=int, default=1)
    command.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()

    from .anatomy import train  # PyTorch takes seconds to load, and --help does not need it.

    try:
        train(options)
    except (OSError, ValueError) as error:
        sys.exit(f"tools.train: {error}")


main()
