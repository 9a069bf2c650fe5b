"""The point transformer, its loss, and its file. kernels/network runs the same layers.

A point carries the products of its normal's components, so winding does not matter. The whole body gets a class and a
view: upright after 0 to 3 quarter turns, or toppled. Each token gets a part and a weighted vote for each keypoint.
"""

from __future__ import annotations

import struct
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .bodies import CLASSES, KEYPOINTS, PARTS, UNKNOWN
from .samples import POINT_FEATURES

MAGIC = b"sinew-anatomy 1\n"
WIDTH, LAYERS, PATCH_WIDTH = 96, 6, 64
DISTANCE_BIAS = (8.0, 2.5, 0.0)  # Each head's attention falls off by this much for each unit of distance.
GLOBAL_OUTPUTS = len(CLASSES) + 5
VOTE_RADIUS = 0.15  # Tokens this near a keypoint are taught to vote for it.


def normalise(x: Tensor) -> Tensor:
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-5)


class Block(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query_key_value = nn.Linear(WIDTH, 3 * WIDTH, bias=False)
        self.merge = nn.Linear(WIDTH, WIDTH, bias=False)
        self.expand = nn.Linear(WIDTH, 2 * WIDTH)
        self.contract = nn.Linear(2 * WIDTH, WIDTH, bias=False)
        nn.init.zeros_(self.merge.weight)
        nn.init.zeros_(self.contract.weight)

    def forward(self, x: Tensor, bias: Tensor) -> Tensor:
        heads = len(DISTANCE_BIAS)
        query, key, value = self.query_key_value(normalise(x)).unflatten(2, (3, heads, -1)).permute(2, 0, 3, 1, 4)
        attention = torch.softmax(query @ key.mT * (WIDTH // heads) ** -0.5 + bias, -1)
        x = x + self.merge((attention @ value).transpose(1, 2).flatten(2))
        return x + self.contract(torch.relu(self.expand(normalise(x))))


class Network(nn.Module):
    """The layers are stored in the order in which they are made here."""

    def __init__(self) -> None:
        super().__init__()
        self.point = nn.Linear(POINT_FEATURES, PATCH_WIDTH)
        self.position = nn.Linear(3, PATCH_WIDTH)
        self.embed = nn.Linear(2 * PATCH_WIDTH, WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(LAYERS))
        self.token_head = nn.Linear(WIDTH, 4 * KEYPOINTS + PARTS + GLOBAL_OUTPUTS)
        self.pool = nn.Linear(WIDTH, WIDTH)
        self.global_head = nn.Linear(WIDTH, GLOBAL_OUTPUTS)
        nn.init.normal_(self.position.weight, std=1.5)
        nn.init.zeros_(self.token_head.weight)

    def forward(self, centres: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """For each token its votes, part and own opinion of the whole; and for the whole, its class and view."""
        patches = torch.relu(self.point(features)).mean(2) * 3
        x = self.embed(torch.cat([patches, torch.relu(self.position(centres))], 2)).float()
        distances = torch.cdist(centres, centres)
        bias = -distances[:, None] * centres.new_tensor(DISTANCE_BIAS)[:, None, None]
        for block in self.blocks:
            x = block(x, bias)
        x = normalise(x)
        return self.token_head(x).float(), self.global_head(torch.relu(self.pool(x)).mean(1)).float()


def votes(centres: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
    """Where each token puts each keypoint, (B, T, 3, K), and the logarithm of its weight, (B, T, K)."""
    outputs = tokens[:, :, : 4 * KEYPOINTS].unflatten(2, (4, KEYPOINTS))
    return centres[:, :, :, None] + 0.25 * outputs[:, :, :3], torch.log_softmax(outputs[:, :, 3], 1)


def whole_loss(logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
    """For (B, any, GLOBAL_OUTPUTS)."""
    classes = len(CLASSES)
    wanted = functional.one_hot(batch["kind"], classes)[:, None] * 0.95 + 0.05 / classes
    kind = -(torch.log_softmax(logits[:, :, :classes], 2) * wanted).sum(2).mean()
    view = -torch.log((torch.softmax(logits[:, :, classes:], 2) * batch["views"][:, None]).sum(2) + 1e-6).mean()
    return kind + 0.7 * view


def losses(network: Network, batch: dict[str, Tensor]) -> Tensor:
    """Of the whole, the tokens' opinions of it, the parts, the keypoints, the single votes and their weights."""
    tokens, whole = network(batch["centres"], batch["features"])
    positions, log_weights = votes(batch["centres"], tokens)
    truth, trust = batch["keypoints"].mT[:, None], batch["trust"] / (6 * len(tokens))
    near = torch.softmax(-(batch["centres"][:, :, :, None] - truth).square().sum(2) / VOTE_RADIUS**2, 1)
    voted = (positions * log_weights.exp()[:, :, None]).sum(1, keepdim=True)
    parts = tokens[:, :, 4 * KEYPOINTS : -GLOBAL_OUTPUTS].flatten(0, 1)
    part_loss = functional.cross_entropy(parts, batch["parts"].flatten(), ignore_index=UNKNOWN, reduction="sum")
    return torch.stack(
        [
            0.7 * whole_loss(whole[:, None], batch),
            0.4 * whole_loss(tokens[:, :, -GLOBAL_OUTPUTS:], batch),
            1.5 * part_loss / len(parts),
            8 * (((voted - truth).square().sum(2) + 1e-5).sqrt()[:, 0] * trust).sum(),
            5 * ((((positions - truth).square().sum(2) + 1e-5).sqrt() * near).sum(1) * trust).sum(),
            -0.3 * ((near * log_weights).sum(1) * trust).sum(),
        ]
    )


def quantise(network: Network) -> bytes:
    """Rounds each row of weights to 8 bits, in the network too, and returns the file that docs/model.md describes."""
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]
    data = MAGIC + struct.pack("<I", len(layers))
    for layer in layers:
        weights = layer.weight.detach().cpu().numpy()
        scales = (np.abs(weights).max(1) / 127 + 1e-12).astype("<f4")
        rounded = np.round(weights / scales[:, None]).astype("i1")
        bias = np.zeros(len(weights)) if layer.bias is None else layer.bias.detach().cpu().numpy()
        data += struct.pack("<II", *weights.shape) + scales.tobytes() + bias.astype("<f4").tobytes() + rounded.tobytes()
        layer.weight.data.copy_(torch.from_numpy(rounded * scales[:, None]))
    return data


def write_whole(path: Path, data: bytes) -> None:
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(data)
    partial.replace(path)
