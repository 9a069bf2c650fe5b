"""Fits the table that turns a rig's doubts into the probability that it is sound."""

from __future__ import annotations

import argparse
import json
import pickle
import re
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from .folds import fold_model, fold_of
from .gltf import Array
from .network import write_whole
from .trial_rigs import TrialRig, trial_rigs

DOUBTS_HEADER = Path(__file__).resolve().parents[2] / "host/skeleton/plausibility/doubts.hpp"
POSES = 3
# Some doubts are too rare to fit, so each cost is drawn toward a prior by a ridge, against the summed log loss.
PRIOR_COST, RIDGE = 2, 0.1


def held_out_rigs(fold: int, options: argparse.Namespace) -> list[TrialRig]:
    """The rigs of one fold's authors, by a network that has not seen them."""
    cache: Path = options.work / f"rigs_{fold}.pickle"
    if not cache.exists():
        flags = ["--model", str(fold_model(fold, options)), "--threads", str(options.threads)]
        rigs = [
            rig
            for folder in options.folders
            for entry in json.loads((folder / "index.json").read_text())
            if entry.get("use", "train") == "train" and fold_of(entry.get("author", "unknown"), options.folds) == fold
            for rig in trial_rigs(folder, entry, POSES, options.program, flags)
        ]
        write_whole(cache, pickle.dumps(rigs))
    loaded: list[TrialRig] = pickle.loads(cache.read_bytes())
    return loaded


def fit_logistic(features: Array, sound: Array) -> Array:
    """The log odds at features of zero, and then each feature's cost. No doubt may raise the odds."""
    design, signs = np.column_stack([np.ones(len(sound)), -features]), np.where(sound, 1, -1)

    def loss(terms: Array) -> tuple[float, Array]:
        margins, excess = signs * (design @ terms), np.append(0, terms[1:] - PRIOR_COST)
        value = -log_expit(margins).sum() + RIDGE * excess @ excess
        return float(value), -design.T @ (signs * expit(-margins)) + 2 * RIDGE * excess

    bounds = [(None, None)] + [(0, None)] * features.shape[1]
    return np.array(minimize(loss, np.zeros(design.shape[1]), jac=True, bounds=bounds, method="L-BFGS-B").x)


def print_calibration(chances: Array, sound: Array) -> None:
    print("confidence    rigs  mean confidence  share sound")
    for low, high in zip((0, 0.3, 0.7, 0.9, 0.97), (0.3, 0.7, 0.9, 0.97, 1), strict=True):
        if (inside := (chances > low) & (chances <= high)).any():
            expected, found = chances[inside].mean(), sound[inside].mean()
            print(f"{low:.2f} to {high:.2f}  {inside.sum():4}  {expected:15.2f}  {found:11.2f}")


def table_text(names: list[str], terms: Array, usual: Array) -> str:
    rows = [f"    {{Doubt::{n}, {w:.2f}F, {u:.3f}F}}," for n, w, u in zip(names, terms[1:], usual, strict=True)]
    lines = ["// Written by `python3 -m tools.train confidence`.", "#pragma once", ""]
    lines += ['#include "skeleton/plausibility/doubts.hpp"', "", "namespace sinew {", ""]
    lines += [f"inline constexpr float usual_log_odds = {terms[0]:.2f}F;", "", "// clang-format off"]
    lines += ["inline constexpr DoubtTerm doubt_terms[] = {", *rows, "};", "// clang-format on", ""]
    return "\n".join([*lines, "}  // namespace sinew", ""])


def train(options: argparse.Namespace) -> None:
    by_fold = [held_out_rigs(fold, options) for fold in range(options.folds)]
    rigs = [rig for fold in by_fold for rig in fold]
    folds = np.repeat(np.arange(options.folds), [len(fold) for fold in by_fold])
    names = re.findall(r'"(\w+)"', DOUBTS_HEADER.read_text().split("doubt_names{")[1].split("}")[0])
    sound = np.array([not rig.fault for rig in rigs])
    if sound.all() or not sound.any():
        raise ValueError("the rigs are all sound or all unsound, so nothing can be fitted. Give more models.")
    features = np.sqrt([[rig.doubts[name] for name in names] for rig in rigs])
    usual = np.median(features[sound], axis=0)
    features -= usual

    chances = np.zeros(len(rigs))
    for fold in range(options.folds):
        terms = fit_logistic(features[folds != fold], sound[folds != fold])
        chances[folds == fold] = expit(terms[0] - features[folds == fold] @ terms[1:])
    print(f"{len(rigs)} rigs, {sound.sum()} sound. Each fold, by a table fitted to the others:")
    print_calibration(chances, sound)
    write_whole(options.output, table_text(names, fit_logistic(features, sound), usual).encode())
