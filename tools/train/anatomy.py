"""Trains the network that says what a body is, which way it stands and where its limbs are.

The rate warms up, holds, and falls to zero over the last DECAY_SHARE of the steps. Until it falls, a seventh of the
models is held out and scored.
"""

from __future__ import annotations

import argparse
import io
import pickle
import time
import zlib
from pathlib import Path

import numpy as np
import torch

from .bodies import CLASSES, Body, unit
from .dataset import generate, read_folder
from .gltf import Array
from .network import Network, losses, quantise, votes, write_whole
from .samples import POINTS, QUARTER_TURNS, Sampler, assemble, cut_patches

BATCH = 32
WARMUP_STEPS, DECAY_SHARE = 100, 0.4
MUON_RATE, ADAM_RATE, WEIGHT_DECAY = 3e-3, 3e-3, 0.05
STEPS_PER_CHECKPOINT, STEPS_PER_VALIDATION = 250, 1000


def load_bodies(options: argparse.Namespace) -> list[Body]:
    cache: Path = options.work / "bodies.pickle"
    if not cache.exists():
        options.work.mkdir(parents=True, exist_ok=True)
        random = np.random.default_rng(options.seed)
        made = [body for folder in options.folders for body in read_folder(folder, random)]
        write_whole(cache, pickle.dumps(made + generate(options.generator, random)))
    loaded: list[Body] = pickle.loads(cache.read_bytes())
    return loaded


def held_out(body: Body) -> bool:
    return bool(body.author) and zlib.crc32(body.name.encode()) % 7 == 0


def tensors(batch: dict[str, Array], device: torch.device) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(np.ascontiguousarray(array)).to(device) for name, array in batch.items()}


def validate(network: Network, pool: list[Body], device: torch.device) -> str:
    """Classes and facings summed over the four quarter turns, and bipeds' limb joints in percent of the size."""
    sampler, wrong, backward, errors = Sampler(pool, np.random.default_rng(0)), [], 0, []
    for body in pool:
        samples = [sampler.posed(body, at_rest=True) for _ in QUARTER_TURNS]
        batch = tensors(assemble([body] * 4, samples, list(zip(QUARTER_TURNS, range(4), strict=True)), None), device)
        with torch.no_grad():
            tokens, whole = network(batch["centres"], batch["features"])
        kind = CLASSES[int(whole[:, : len(CLASSES)].log_softmax(1).sum(0).argmax())]
        wrong += [f"{body.name}: {kind}"] if kind != body.kind else []
        facing = sum(whole[turn, len(CLASSES) : -1].log_softmax(0).roll(-turn) for turn in range(4))
        backward += body.faces_forward and int(torch.argmax(facing)) != 0
        limbs = batch["trust"][0] == 1
        if body.kind == "biped" and limbs.sum() >= 12:
            positions, log_weights = votes(batch["centres"], tokens)
            gaps = ((positions * log_weights.exp()[:, :, None]).sum(1).mT - batch["keypoints"])[0].norm(dim=1)
            errors.append(50 * float(gaps[limbs].mean()))
    return f"of {len(pool)}: {backward} face wrongly, limbs {np.mean(errors or [0]):.2f}, {len(wrong)} mistaken {wrong}"


def reference_outputs(network: Network) -> bytes:
    """Fixed points and normals, and then the means over the tokens of all outputs, as 32-bit floats."""
    random = np.random.default_rng(0)
    normals = unit(random.normal(size=(1, POINTS, 3))).astype("f4")
    points = (normals * [0.4, 1, 0.7] * random.uniform(0.8, 1, (1, POINTS, 1))).astype("f4")
    _, centres, features = cut_patches(points, normals)
    with torch.no_grad():
        tokens, whole = network.cpu()(torch.from_numpy(centres), torch.from_numpy(features))
    arrays = np.concatenate([points, normals], 2), tokens.mean(1).numpy(), whole.numpy()
    return b"".join(array.astype("<f4").tobytes() for array in arrays)


def fit_network(pool: list[Body], validation: list[Body], checkpoint: Path, options: argparse.Namespace) -> Network:
    """Holds `validation` out of the pool until the rate begins to decay, and then trains on all."""
    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    # Other processors emulate it, many times more slowly than they multiply floats.
    has_bfloat16 = device.type == "cuda" or torch.backends.cpu.get_cpu_capability() == "AVX512"
    network: Network = Network().to(device)
    matrices = [p for p in network.blocks.parameters() if p.ndim == 2] + [network.embed.weight]
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    optimisers = [
        torch.optim.Muon(matrices, MUON_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, ADAM_RATE, (0.9, 0.98), weight_decay=0.01, fused=True),
    ]
    first = 0
    if checkpoint.exists():
        first, *states = torch.load(checkpoint, map_location=device)
        for holder, state in zip([network, *optimisers], states, strict=True):
            holder.load_state_dict(state)

    for start in range(first, options.steps, STEPS_PER_CHECKPOINT):
        end = min(start + STEPS_PER_CHECKPOINT, options.steps)
        decaying = start >= (1 - DECAY_SHARE) * options.steps
        # Seeded by the step, so that a resumed run draws the same samples.
        drawn = [body for body in pool if decaying or all(body is not kept for kept in validation)]
        sampler = Sampler(drawn, np.random.default_rng([options.seed, start]))
        total, began = torch.zeros(6, device=device), time.process_time()
        for step in range(start, end):
            with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16):
                loss = losses(network, tensors(sampler.batch(BATCH), device))
            loss.sum().backward()
            total += loss.detach() / (end - start)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            rate = min((step + 1) / WARMUP_STEPS, 1, (options.steps - step) / (DECAY_SHARE * options.steps))
            for optimiser, peak in zip(optimisers, (MUON_RATE, ADAM_RATE), strict=True):
                optimiser.param_groups[0]["lr"] = rate * peak
                optimiser.step()
                optimiser.zero_grad()
        saved = io.BytesIO()
        torch.save([end, *(holder.state_dict() for holder in [network, *optimisers])], saved)
        write_whole(checkpoint, saved.getvalue())
        print(f"step {end}: losses {total.cpu().numpy().round(3)}, {time.process_time() - began:.0f} s", flush=True)
        if end % STEPS_PER_VALIDATION == 0 and validation and not decaying:
            print("  held out,", validate(network, validation, device), flush=True)
    return network


def train(options: argparse.Namespace) -> None:
    pool = load_bodies(options)
    network = fit_network(pool, [body for body in pool if held_out(body)], options.work / "checkpoint.pt", options)
    write_whole(options.output, quantise(network))
    if options.reference:
        write_whole(options.reference, reference_outputs(network))
