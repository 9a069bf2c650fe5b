"""The network that scores a node's candidate bones, and its file. kernels/features runs the same layers."""

from __future__ import annotations

import textwrap

import torch
from torch import Tensor, nn
from torch.nn import functional

from .weight_samples import FEATURE_COUNT, FEATURES

HIDDEN = 32
VOTE = FEATURES.index("vote")

# Where training starts, and what its decay draws the network back to: bone heat that heeds paths and thin parts. One
# for each score: the choice of bone, the logarithm of the heat, and the threshold of a rigid shell.
PRIOR = (
    {"distance": -3, "facing": 6, "cosine": 3, "detour": -5, "runner_up": -2, "past_end": -1.5, "outlier": -3}
    | {"enclosed": 8},
    {"distance": -1.5, "facing": 2.5, "beyond": -1, "narrowing": -5, "depth": -0.4, "occluded": -1, "bias": 1.4},
    {"needed": 1, "bias": -0.8},
)

# Standard deviations below this are not scaled up further, so that a rare feature does not get huge weights.
MIN_SPREAD = 0.3


class WeightNetwork(nn.Module):
    """Learns on standardised features, but folds that into the weights so that it reads the features as they are."""

    mean: Tensor
    spread: Tensor
    prior: Tensor

    def __init__(self, features: Tensor) -> None:
        """`features` are rows that are typical of the data."""
        super().__init__()
        self.register_buffer("mean", features.mean(0))
        self.register_buffer("spread", features.std(0).clamp(min=MIN_SPREAD))
        self.register_buffer("prior", torch.zeros(len(PRIOR), FEATURE_COUNT + 1))
        for score, factors in enumerate(PRIOR):
            for name, factor in factors.items():
                self.prior[score, -1 if name == "bias" else FEATURES.index(name)] = factor
        self.first = nn.Linear(FEATURE_COUNT, HIDDEN)
        self.second = nn.Linear(HIDDEN, HIDDEN)
        self.context = nn.Linear(HIDDEN, HIDDEN, bias=False)
        self.direct = nn.Linear(FEATURE_COUNT, len(PRIOR))
        self.scores = nn.Linear(HIDDEN, len(PRIOR), bias=False)
        self.floor_logit = nn.Parameter(torch.zeros(()))
        for parameter in [*self.direct.parameters(), self.scores.weight]:
            nn.init.zeros_(parameter)

    def floor(self) -> Tensor:
        """Subtracted from every weight, which ends each bone's reach."""
        return 0.01 + 0.03 * torch.sigmoid(self.floor_logit)

    def shrink(self, share: float) -> None:
        """Scales all that the scores differ from the prior."""
        for parameter in [*self.direct.parameters(), self.scores.weight]:
            parameter.data.mul_(share)

    def folded(self, layer: nn.Linear) -> tuple[Tensor, Tensor]:
        weight = layer.weight / self.spread
        return weight, layer.bias - weight @ self.mean

    def direct_layer(self) -> tuple[Tensor, Tensor]:
        weight, bias = self.folded(self.direct)
        return weight + self.prior[:, :-1], bias + self.prior[:, -1]

    def forward(self, features: Tensor, kept: Tensor | None = None) -> Tensor:
        """From (N, candidates, features) to (N, candidates, scores). `kept` scales the features that layers learn."""
        weight, bias = self.folded(self.first)
        if kept is not None:
            bias, weight = bias + weight @ (self.mean * (1 - kept)), weight * kept
        first = functional.linear(features, weight, bias).relu_()
        pooled = (features[:, :, VOTE, None] * first).sum(1, keepdim=True)
        second = (self.second(first) + self.context(pooled)).relu_()
        scores: Tensor = self.scores(second) + functional.linear(features, *self.direct_layer())
        return scores


def header_of(network: WeightNetwork) -> bytes:
    """The values in the order of kernels/features/weight_network.hpp."""
    first, first_bias = network.folded(network.first)
    direct, direct_bias = network.direct_layer()
    layers = [first.T, first_bias, network.second.weight.T, network.second.bias, network.context.weight.T]
    layers.append(torch.cat([direct, network.scores.weight, direct_bias[:, None]], 1))
    values = " ".join(f"{value:.5f}," for layer in layers for value in layer.flatten().tolist())
    lines = [
        "// Written by `python3 -m tools.train weights`. docs/methods.md describes the network and its data.",
        "#pragma once\n\nnamespace sinew {\n",
        "/// Subtracted from every weight, which ends each bone's reach.",
        f"inline constexpr float fitted_floor = {network.floor().item():.5f}F;\n",
        "// clang-format off\ninline constexpr float fitted_network[] = {",
        textwrap.fill(values, 120, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False),
        "};\n// clang-format on\n\n}  // namespace sinew\n",
    ]
    return "\n".join(lines).encode()
