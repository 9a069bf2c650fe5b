"""From scores to weights as host/skinning/methods/auto.cpp goes, and on to their errors, with gradients."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from scipy.sparse.linalg import splu
from torch import Tensor

from .gltf import Array
from .weight_samples import Sample

TYPICAL_RADIUS, RIGID_BAND, INFLUENCES = 0.04, 0.08, 4
MIN_RELATIVE_HEAT = 2e-6  # Of a node's conductance, which keeps the matrix regular.


def diffuse(sample: Sample, heats: Tensor) -> Tensor:
    """The weights W that solve (L + H) W = S, where S holds the heats, (N, B), and H their sums.

    With Λ from (L + H) Λ = ∂loss/∂W, the slope in one heat is Λ for its node and bone, less Λ · W at its node. That
    takes one more solve with the same factors.
    """
    sources = heats.detach().double().numpy()
    matrix = sample.matrix.copy()
    matrix.setdiag(matrix.diagonal() + sources.sum(1))
    factors = splu(matrix, "NATURAL", diag_pivot_thresh=0, panel_size=4, options={"SymmetricMode": True})

    def solve(sides: Array) -> Tensor:
        return torch.from_numpy(factors.solve(sides.astype("f8", order="F")).astype("f4", order="C"))

    weights = solve(sources)
    if not heats.requires_grad:
        return weights
    residual = heats - heats.sum(1, keepdim=True) * weights
    change = residual - residual.detach()  # Zero, but with the slopes of S - H W.
    change.register_hook(lambda slopes: solve(slopes.numpy()))
    return weights + change


def solve_weights(sample: Sample, scores: Tensor, floor: Tensor) -> Tensor:
    """(N, B), cut to `INFLUENCES`."""
    candidates, areas, shells = (torch.from_numpy(a) for a in (sample.candidates, sample.areas, sample.shells))
    shares = scores[:, :, 0].masked_fill(candidates < 0, -1e4).log_softmax(1).clamp(min=-20).exp() * (candidates >= 0)
    heats = shares * scores[:, :, 1].clamp(-20, 20).exp() * (areas / TYPICAL_RADIUS**2)[:, None]
    least = torch.from_numpy(MIN_RELATIVE_HEAT * (np.abs(sample.matrix.diagonal()) + 0.5)).float()
    heats = heats * (least / heats.sum(1).detach()).clamp(min=1)[:, None]
    solved = diffuse(sample, torch.zeros(sample.artist.shape).scatter_add(1, candidates.clamp(min=0), heats))

    shell_count = int(sample.shells.max()) + 1
    shell_shares = areas / torch.zeros(shell_count).index_add(0, shells, areas)[shells]
    means = torch.zeros(shell_count, solved.shape[1]).index_add(0, shells, solved.detach() * shell_shares[:, None])
    owners = means.argmax(1)[shells, None]
    thresholds = (shares * (0.8 + 0.3 * torch.nn.functional.softsign(scores[:, :, 2]))).sum(1)
    margins = torch.zeros(shell_count).index_add(
        0, shells, (solved.gather(1, owners)[:, 0] - thresholds) * shell_shares
    )
    rigid, wide = (smoothstep(margins / (2 * band) + 0.5) for band in (RIGID_BAND, 2 * RIGID_BAND))
    # The slope is that of a wider step, so that shells just outside the band are still drawn to the right side.
    rigid = (wide + (rigid - wide).detach())[shells, None]

    values, bones = solved.topk(min(INFLUENCES + 1, solved.shape[1]), 1)
    values = (values - floor).relu()
    if values.shape[1] > INFLUENCES:
        values = values - values[:, -1:]
    values = values + 1e-9
    soft = torch.zeros_like(solved).scatter(1, bones, values / values.sum(1, keepdim=True) * (1 - rigid))
    return soft.scatter_add(1, owners, rigid)


def smoothstep(x: Tensor) -> Tensor:
    t = x.clamp(0, 1)
    return t * t * (3 - 2 * t)


class Errors(NamedTuple):
    """The first two are in percent."""

    deform: Tensor  # The mean distance from the artist's skin, of the body's length.
    worst: Tensor  # The cubic mean of each node's greatest such distance, which the worst of the skin decides.
    l1: Tensor  # The mean distance between the weights.


def errors_of(sample: Sample, weights: Tensor, poses: Array) -> Errors:
    """`poses` are some of the sample's."""
    positions, artist = torch.from_numpy(sample.positions), torch.from_numpy(sample.artist)
    shares = torch.from_numpy(sample.areas / sample.areas.sum())
    # Nodes are the last axis from here on, so that every operation runs along rows.
    matrices = torch.from_numpy(poses).permute(2, 3, 0, 1).flatten(0, 2)
    lifted = torch.cat([positions.T, torch.ones(1, len(positions))])[:, None, None]
    offsets = ((matrices @ (weights - artist).T).view(4, 3, len(poses), -1) * lifted).sum(0)
    gaps = 100 * (offsets.square().sum(0) + 1e-8).sqrt()
    return Errors(
        gaps.mean(0) @ shares,
        (gaps.amax(0) ** 3 @ shares) ** (1 / 3),
        (weights - artist).abs().sum(1) @ shares,
    )
