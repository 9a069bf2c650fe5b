"""Training samples: a body posed, dressed, warped and turned afresh, then cut into patches."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from . import bodies
from .bodies import ARM, ATTACHMENT, CLASSES, KEYPOINTS, LATTICE, LEG, PARTS, UNKNOWN, WING, Body, first_keypoint, unit
from .gltf import Array
from .objects import SHAPES, Cloud, primitive
from .poses import draw_poses

# kernels/network/patches.cpp cuts the same patches.
POINTS, TOKENS, NEIGHBOURS, POINT_FEATURES = 768, 96, 12, 9
OFFSET_SCALE = 6.0  # Brings a neighbour's offset from its token to about unit size.

TOPPLED = 4  # The class of views that are not upright. The others count quarter turns about Y.
POSES_AT_ONCE = 48
OBJECT_SHARE = 0.2
MIRRORED_KEYPOINTS = np.array([k if k < 2 else 2 + ((k - 2) ^ 4) for k in range(KEYPOINTS)])
MIRRORED_PARTS = np.array([k if k < 4 else 4 + ((k - 4) // 3 ^ 1) * 3 + (k - 4) % 3 for k in range(PARTS)])
QUARTER_TURNS = Rotation.from_rotvec(np.outer(np.arange(4), [0, np.pi / 2, 0])).as_matrix()
TOPPLINGS = np.array([m for m in Rotation.create_group("O").as_matrix().round() if m[1, 1] < 1])


@dataclass
class Sample:
    points: Array  # (N, 3)
    normals: Array  # (N, 3)
    parts: Array  # (N,)
    keypoints: Array  # (KEYPOINTS, 3)
    trust: Array  # (KEYPOINTS,)
    area: float  # In lattice cells.


def cut_patches(points: Array, normals: Array) -> tuple[Array, Array, Array]:
    """For (B, POINTS, 3): the tokens' indices, their positions, and (B, TOKENS, NEIGHBOURS, POINT_FEATURES)."""
    rows = np.arange(len(points))
    lifted = np.concatenate([points, (points * points).sum(2, keepdims=True), np.ones_like(points[:, :, :1])], 2)
    probes = np.concatenate([-2 * points, lifted[:, :, 4:], lifted[:, :, 3:4] + 1e-5], 2)
    lifted = np.ascontiguousarray(lifted.swapaxes(1, 2))
    distances = np.empty((TOKENS, len(points), 1, POINTS), "f4")
    tokens, nearest = np.zeros((len(points), TOKENS), int), np.full((len(points), POINTS), np.inf, "f4")
    for token in range(TOKENS):  # Farthest point sampling.
        tokens[:, token] = nearest.argmax(1)
        np.matmul(probes[rows, tokens[:, token], None], lifted, out=distances[token])
        np.minimum(nearest, distances[token, :, 0], out=nearest)
    # Positive floats sort as their bits do, so the lowest bits can carry the index through a plain partition.
    keys = distances[:, :, 0].view("i4")
    keys &= ~1023
    keys |= np.arange(POINTS, dtype="i4")
    keys.partition(NEIGHBOURS, axis=2)
    neighbours = (keys[:, :, :NEIGHBOURS] & 1023).swapaxes(0, 1) + POINTS * rows[:, None, None]
    products = normals[:, :, [0, 1, 2, 1, 0, 0]] * normals[:, :, [0, 1, 2, 2, 2, 1]]
    features = np.concatenate([OFFSET_SCALE * points, products], 2).reshape(-1, POINT_FEATURES).take(neighbours, 0)
    centres = points[rows[:, None], tokens]
    features[..., :3] -= OFFSET_SCALE * centres[:, :, None]
    return tokens, centres, features


def draw_odds(pool: list[Body]) -> Array:
    """Rare plans and little-seen artists are drawn more often than their numbers alone would have it."""
    real = Counter(body.kind for body in pool if body.author)
    made = Counter(body.kind for body in pool if not body.author)
    by_author = Counter((body.kind, body.author) for body in pool)
    odds = np.array([by_author[body.kind, body.author] ** -0.3 for body in pool])
    creatures = sum((real[kind] + 3) ** 0.55 for kind in {body.kind for body in pool} - {"none"})
    for kind, generated in {(body.kind, not body.author) for body in pool}:
        share = OBJECT_SHARE if kind == "none" else (1 - OBJECT_SHARE) * (real[kind] + 3) ** 0.55 / creatures
        from_generator = (0.35 if kind == "none" else 0.1 + 0.9 * 5 / (5 + real[kind])) if made[kind] else 0
        group = np.array([body.kind == kind and (not body.author) == generated for body in pool])
        odds[group] *= share * (from_generator if generated else 1 - from_generator) / odds[group].sum()
    chances: Array = odds / odds.sum()
    return chances


class Sampler:
    def __init__(self, pool: list[Body], random: np.random.Generator) -> None:
        self.pool, self.random, self.odds = pool, random, draw_odds(pool)
        self.poses: dict[int, list[Array]] = {}
        self.objects = [body for body in pool if body.kind == "none"]
        self.wings = [wings for body in pool if len((wings := self.wings_of(body))[0]) > 150]
        self.turns = Rotation.from_quat(random.normal(size=(512, 4))).as_matrix()
        self.primitives = {shape: primitive(shape, np.ones(3), 4096, random) for shape in SHAPES}

    @staticmethod
    def wings_of(body: Body) -> Cloud:
        if body.rig is None:
            return body.points[:0], body.normals[:0]
        mine = body.rig.parts[body.rig.influences[:, 0]] >= bodies.first_part(WING, 0)
        return body.points[mine] - body.rig.keypoints[first_keypoint(WING, 0)] * [0, 1, 1], body.normals[mine]

    def window(self, size: int, count: int) -> Array:
        """A random subset of points that are stored in random order."""
        indices: Array = (self.random.integers(size) + np.arange(count)) % size
        return indices

    def posed(self, body: Body, at_rest: bool) -> Sample:
        chosen = self.window(len(body.points), POINTS)
        points, normals, rig = body.points[chosen], body.normals[chosen], body.rig
        if rig is None:
            parts = np.full(POINTS, ATTACHMENT if body.kind == "none" else UNKNOWN)
            return Sample(points, normals, parts, np.zeros((KEYPOINTS, 3)), np.zeros(KEYPOINTS), len(body.points))
        influences, keypoints = rig.influences[chosen], rig.keypoints
        if not at_rest:
            if not self.poses.get(id(body)):
                self.poses[id(body)] = list(draw_poses(body, rig, POSES_AT_ONCE, self.random))
            pose = self.poses[id(body)].pop()
            first = pose.take(influences[:, 0], 0)
            blended = first + rig.blend[chosen, None, None] * (pose.take(influences[:, 1], 0) - first)
            points = np.einsum("nij,nj->ni", blended[:, :, :3], points) + blended[:, :, 3]
            normals = np.einsum("nij,nj->ni", blended[:, :, :3], normals)
            keypoints = np.einsum("nij,nj->ni", pose[rig.carriers, :, :3], keypoints) + pose[rig.carriers, :, 3]
        return Sample(points, normals, rig.parts[influences[:, 0]], keypoints, rig.trust, len(body.points))

    def attach(self, sample: Sample, cloud: Cloud, matrix: Array, position: Array, area: float) -> None:
        """Gives a share of the sample's points to something that it wears, holds or stands on."""
        count = int(POINTS * min(area / (area + sample.area), 0.4))
        chosen, slots = self.window(len(cloud[0]), count), self.random.permutation(POINTS)[:count]
        sample.points[slots] = cloud[0][chosen] @ matrix.T + position
        sample.normals[slots] = cloud[1][chosen] @ np.linalg.inv(matrix)
        sample.parts[slots] = ATTACHMENT
        sample.area += area

    def attach_primitive(self, sample: Sample, shape: str, radii: Array, position: Array, turn: Array) -> None:
        area = 5 * LATTICE**2 * (radii @ np.roll(radii, 1))
        self.attach(sample, self.primitives[shape], turn * radii, position, area)

    def wear_robe(self, sample: Sample) -> None:
        """Moves the skin of the legs, down to the hem, out onto a cone about them."""
        draw = self.random.uniform
        left, right = (sample.keypoints[first_keypoint(LEG, side) :][:3] for side in (0, 1))
        top, bottom = (left[0] + right[0]) / 2, (left[2] + right[2]) / 2
        if top[1] - bottom[1] < 0.1:
            return
        drop = (top[1] - sample.points[:, 1]) / (top[1] - bottom[1])
        legs = (sample.parts >= bodies.first_part(LEG, 0)) & (sample.parts < bodies.first_part(ARM, 0))
        hidden = legs & (drop < draw(0.4, 1.4))
        waist = np.linalg.norm(left[0] - right[0]) * draw(0.8, 1.1)
        hem = max(waist, 0.6 * np.linalg.norm(left[2] - right[2])) * draw(1, 1.8)
        around, drop = unit(self.random.normal(size=(hidden.sum(), 3)) * [1, 0, 1]), drop[hidden, None]
        sample.points[hidden] = (
            top + drop * (bottom - top) + around * (waist + drop * (hem - waist)) * [1, 1, draw(0.7, 1)]
        )
        sample.normals[hidden] = np.add(around, [0, (hem - waist) / (top[1] - bottom[1]), 0])

    def dress(self, body: Body, sample: Sample) -> None:
        draw, pick = self.random.uniform, self.random.integers
        arms = [first_keypoint(ARM, side) for side in (0, 1)]
        person = body.kind == "biped" and sample.trust[arms[0]] > 0
        low, high = sample.points.min(0), sample.points.max(0)
        if person and sample.trust[first_keypoint(LEG, 0)] > 0 and draw() < 0.15:
            self.wear_robe(sample)
        places = [sample.keypoints[arm + 2 : arm + 4].mean(0) for arm in arms if person and draw() < 0.25]
        places += [sample.points[pick(POINTS)].copy() for _ in range(2) if draw() < (0.15 if person else 0.07)]
        for held, place in enumerate(places):
            turn, kind = self.turns[pick(len(self.turns))], draw()
            if kind < 0.5 or not person:
                thing = self.objects[pick(len(self.objects))]
                size = draw(0.12, 0.55 if person else 0.3) / (1 + held / 2)
                cloud = thing.points - thing.points[pick(len(thing.points))], thing.normals
                self.attach(sample, cloud, turn * size, place, len(thing.points) * size**1.7)
            elif kind < 0.8:  # A sword or a staff.
                radii = np.array([draw(0.008, 0.035), draw(0.12, 0.5), 0.01])
                turn = np.eye(3) if draw() < 0.3 else turn
                self.attach_primitive(sample, "drum", radii, place + turn[:, 1] * radii[1] * draw(0, 0.9), turn)
            else:  # A shield.
                radii = np.array([draw(0.08, 0.18), 0.015, draw(0.1, 0.25)])
                self.attach_primitive(sample, "ball", radii, place + 0.03 * turn[:, 1], turn)
        if person:
            back, kind = sample.keypoints[arms].mean(0) - [0, 0, draw(0.04, 0.1)], draw()
            if kind < 0.08:  # A cape.
                radii = np.array([draw(0.1, 0.22), draw(0.3, 0.5) * max(back[1] - low[1], 0.1), draw(0.01, 0.04)])
                tilt = Rotation.from_rotvec([draw(0, 0.4), 0, 0]).as_matrix()
                self.attach_primitive(sample, "ball", radii, back - tilt[:, 1] * radii[1], tilt)
            elif kind < 0.14:  # A pack, or long hair.
                self.attach_primitive(
                    sample, SHAPES[pick(3)], draw(0.04, 0.14, 3), back - draw(0, 0.1) * np.array([0, 1, 0.5]), np.eye(3)
                )
            elif kind < 0.22 and self.wings:
                wings, size = self.wings[pick(len(self.wings))], draw(0.5, 1.4)
                tilt = Rotation.from_rotvec([draw(-1.6, -0.6), 0, 0]).as_matrix()
                self.attach(sample, wings, tilt * size, back, len(wings[0]) * size**2)
        if body.kind not in ("none", "aquatic") and draw() < 0.05:  # A base.
            radii = np.maximum((high - low) * draw(0.35, 0.7), 0.15) * [1, 0, 1] + [0, draw(0.01, 0.05), 0]
            self.attach_primitive(sample, SHAPES[2 * pick(2)], radii, np.array([0, low[1] - radii[1], 0]), np.eye(3))

    def view(self, body: Body) -> tuple[Array, int]:
        """A random matrix that stretches and turns a body, and the class of that view."""
        normal, draw = self.random.normal, self.random.uniform
        pitch = 0.17 if body.kind in ("avian", "aquatic", "dragon") else 0.06
        lean = [normal(0, pitch), draw(-0.7, 0.7) if draw() < 0.15 else normal(0, 0.05), normal(0, 0.04)]
        matrix = np.diag(np.exp(normal(0, 0.2 if body.kind in ("none", "aquatic") else 0.11, 3)))
        if draw() < 0.7:
            matrix = Rotation.from_rotvec(lean).as_matrix() @ matrix
        chance = draw()
        if chance < 0.14:
            return TOPPLINGS[self.random.integers(len(TOPPLINGS))] @ matrix, TOPPLED
        turns = 2 if chance < 0.34 else 1 if chance < 0.41 else 3 if chance < 0.48 else 0
        turns = turns if body.faces_forward else int(self.random.integers(4))
        return QUARTER_TURNS[turns] @ matrix, turns

    def batch(self, size: int) -> dict[str, Array]:
        chosen = [self.pool[k] for k in self.random.choice(len(self.pool), size, p=self.odds)]
        samples = [self.posed(body, self.random.random() < 0.12) for body in chosen]
        for body, sample in zip(chosen, samples, strict=True):
            self.dress(body, sample)
            if self.random.random() < 0.5:
                sample.points[:, 0] *= -1
                sample.normals[:, 0] *= -1
                sample.parts = np.where(sample.parts < 0, UNKNOWN, MIRRORED_PARTS[np.maximum(sample.parts, 0)])
                sample.keypoints = sample.keypoints[MIRRORED_KEYPOINTS] * [-1, 1, 1]
                sample.trust = sample.trust[MIRRORED_KEYPOINTS]
        return assemble(chosen, samples, [self.view(body) for body in chosen], self.random)


def warp(positions: Array, random: np.random.Generator) -> Array:
    """Bends and swells each of (B, N, 3) by a few smooth waves, alike on both sides."""
    size = len(positions)
    waves = np.sin(
        positions[:, :, 1:] @ random.normal(0, 4, (size, 2, 4)).astype("f4")
        + random.uniform(0, 7, (size, 1, 4)).astype("f4")
    )
    amounts = random.normal(size=(size, 4, 3)) * random.uniform(0, 1, (size, 1, 1)) * [0.16, 0.028, 0.028]
    shifts = waves @ amounts.astype("f4")
    shifts[:, :, 0] *= positions[:, :, 0]
    warped: Array = positions + shifts
    return warped


def assemble(
    chosen: list[Body], samples: list[Sample], views: list[tuple[Array, int]], random: np.random.Generator | None
) -> dict[str, Array]:
    """The network's inputs and targets, in a box of ±1. Without `random` nothing is warped."""
    matrices = np.array([matrix for matrix, _ in views], "f4")
    positions = np.array([np.concatenate([sample.points, sample.keypoints]) for sample in samples], "f4")
    normals = np.array([sample.normals for sample in samples], "f4") @ np.linalg.inv(matrices)
    if random:
        positions = warp(positions, random)
        noise = random.standard_normal((POINTS, 3), "f4") * random.uniform(-0.2, 0.25, (len(samples), 1, 1)).clip(0)
        normals = unit(normals) + noise.astype("f4")
    columns = matrices @ positions.swapaxes(1, 2)
    low, high = columns[:, :, :POINTS].min(2, keepdims=True), columns[:, :, :POINTS].max(2, keepdims=True)
    positions = ((2 * columns - low - high) / (high - low).max(1, keepdims=True)).swapaxes(1, 2)
    tokens, centres, features = cut_patches(positions[:, :POINTS], unit(normals))
    turns = np.array([turn for _, turn in views])
    facing = np.array([body.faces_forward for body in chosen])
    return {
        "centres": centres,
        "features": features,
        "kind": np.array([CLASSES.index(body.kind) for body in chosen]),
        # Where the front is unknown, every upright view is right.
        "views": np.where((facing | (turns == TOPPLED))[:, None], np.eye(5)[turns], [1, 1, 1, 1, 0]).astype("f4"),
        "parts": np.take_along_axis(np.array([sample.parts for sample in samples]), tokens, 1),
        "keypoints": positions[:, POINTS:],
        "trust": (np.array([sample.trust for sample in samples]) * np.where(turns == 0, 1, 0.25)[:, None]).astype("f4"),
    }
