"""Trains the network of the default weighting method, through its solve, to move skin as artists' weights do."""

from __future__ import annotations

import argparse
import time
import zlib
from collections import Counter

import numpy as np
import torch
from torch import Tensor

from .gltf import Array
from .network import write_whole
from .weight_network import WeightNetwork, header_of
from .weight_samples import CANDIDATES, CLIP_POSES, FEATURE_COUNT, POSES, ROLE_TRAITS, Sample, load_samples
from .weight_solve import Errors, errors_of, solve_weights

RATE, WEIGHT_DECAY, WARMUP_STEPS = 4e-3, 0.05, 50
POSES_PER_STEP, STEPS_PER_REPORT = 6, 500
AUTHOR_POWER = 0.5  # An author's say grows with this power of their number of rigs.
MAX_HELD_OUT_RIGS = 4  # An author with more would decide the validation alone.

# There are few artists, and the network soon knows each rig by its features: past about 2,000 steps, it only does worse
# on authors that it has not seen. They also do better if it goes only this share of the way from the prior to the fit.
SHRINKAGE = 0.65
DROPOUT = 0.1  # The chance that a feature is hidden for a step.

# The say of each of `Errors`. Each enters by its logarithm, so that a few bad rigs do not drown the rest, and below its
# floor it counts for less.
ERROR_SAYS, ERROR_FLOORS = torch.tensor([1, 0.15, 0.3]), torch.tensor([0.08, 0.4, 0.1])


def held_out_authors(samples: list[Sample]) -> set[str]:
    counts = Counter(sample.author for sample in samples if not sample.varied)
    return {name for name, count in counts.items() if count <= MAX_HELD_OUT_RIGS and zlib.crc32(name.encode()) % 5 < 2}


def features_of(sample: Sample, roles: bool) -> Tensor:
    features = torch.from_numpy(sample.features).float()
    if not roles:
        features[:, :, -ROLE_TRAITS:] = 0
    return features


def draw_chances(samples: list[Sample]) -> Array:
    counts = Counter(sample.author for sample in samples)
    chances = np.array([counts[sample.author] ** (AUTHOR_POWER - 1) for sample in samples])
    normalised: Array = chances / chances.sum()
    return normalised


def loss_of(network: WeightNetwork, sample: Sample, random: np.random.Generator) -> Tensor:
    kept = torch.from_numpy((random.random(FEATURE_COUNT) >= DROPOUT) / (1 - DROPOUT)).float()
    features = features_of(sample, roles=random.random() < 0.5)
    weights = solve_weights(sample, network(features, kept), network.floor())
    errors = errors_of(sample, weights, sample.poses[random.choice(POSES, POSES_PER_STEP, replace=False)])
    return (torch.stack(errors) + ERROR_FLOORS).log() @ ERROR_SAYS


def score(network: WeightNetwork, samples: list[Sample], roles: bool) -> Array:
    """(samples, errors), in the poses of the rigs' own clips."""
    rows = []
    for sample in samples:
        weights = solve_weights(sample, network(features_of(sample, roles)), network.floor())
        rows.append([error.item() for error in errors_of(sample, weights, sample.poses[:CLIP_POSES])])
    return np.array(rows)


def report(network: WeightNetwork, samples: list[Sample], label: str) -> None:
    for roles in (False, True) if samples else ():
        means = np.exp(np.log(score(network, samples, roles)).mean(0))
        figures = ", ".join(f"{name} {mean:.3f}" for name, mean in zip(Errors._fields, means, strict=True))
        print(f"{label} {'with' if roles else 'without'} roles, on {len(samples)} held-out rigs: {figures}")


def new_network(samples: list[Sample]) -> WeightNetwork:
    rows = [sample.features[sample.candidates >= 0] for sample in samples]
    return WeightNetwork(torch.from_numpy(np.concatenate([r[:: 1 + len(r) // 200] for r in rows])).float())


def fit(network: WeightNetwork, samples: list[Sample], steps: int, random: np.random.Generator) -> None:
    """One rig a step, at a rate that falls to nothing."""
    optimiser = torch.optim.AdamW(network.parameters(), RATE, (0.95, 0.995), weight_decay=WEIGHT_DECAY, fused=True)
    total, began = 0.0, time.process_time()
    for step, drawn in enumerate(random.choice(len(samples), steps, p=draw_chances(samples))):
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / WARMUP_STEPS, 1) * (1 - step / steps)
        loss = loss_of(network, samples[drawn], random)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, error_if_nonfinite=True, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        total += loss.item() / STEPS_PER_REPORT
        if (step + 1) % STEPS_PER_REPORT == 0:
            print(f"step {step + 1}: loss {total:.3f}, {time.process_time() - began:.0f} s", flush=True)
            total = 0


def reference_outputs(network: WeightNetwork) -> bytes:
    """Random features for six nodes, and then their scores, as 32-bit floats."""
    features = network.mean + network.spread * torch.randn(6, CANDIDATES, FEATURE_COUNT)
    return b"".join(array.numpy().astype("<f4").tobytes() for array in (features, network(features)))


def train(options: argparse.Namespace) -> None:
    options.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(options.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(options.seed)
    samples = load_samples(options)
    unseen = held_out_authors(samples) if options.hold_out else set()
    taught = [sample for sample in samples if sample.author not in unseen]
    validation = [sample for sample in samples if sample.author in unseen and not sample.varied]
    if not taught or (options.hold_out and not validation):
        raise ValueError("there are too few authors to hold some out. Add rigs, or leave out --hold-out.")
    network = new_network(taught)
    report(network, validation, "the prior")
    fit(network, taught, options.steps, np.random.default_rng(options.seed))
    network.shrink(SHRINKAGE)
    network.requires_grad_(False)
    report(network, validation, "the network")
    write_whole(options.output, header_of(network))
    if options.reference:
        write_whole(options.reference, reference_outputs(network))
