"""Anatomy networks that have each not seen some of the authors, to rig those authors' models as strangers."""

from __future__ import annotations

import argparse
import zlib
from pathlib import Path

from .anatomy import fit_network, load_bodies
from .network import quantise, write_whole


def fold_of(author: str, folds: int) -> int:
    return zlib.crc32(author.encode()) % folds


def fold_model(fold: int, options: argparse.Namespace) -> Path:
    """The file of the network that is trained without this fold. Generated bodies have no author, and are in none."""
    model: Path = options.work / f"fold_{fold}.model"
    if not model.exists():
        pool = [body for body in load_bodies(options) if not body.author or fold_of(body.author, options.folds) != fold]
        write_whole(model, quantise(fit_network(pool, [], model.with_suffix(".pt"), options)))
    return model
