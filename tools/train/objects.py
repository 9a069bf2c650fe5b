"""Things that are no creature, assembled from primitives: vehicles, furniture, turned shapes, trees and clutter."""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from .bodies import Body, one_per_cell, unit
from .gltf import Array

Cloud = tuple[Array, Array]  # Points and normals.
SHAPES = ("box", "ball", "drum", "cone")


def primitive(shape: str, radii: Array, count: int, random: np.random.Generator) -> Cloud:
    """About the origin. Drums and cones stand along Y."""
    normals = unit(random.normal(size=(count, 3)))
    if shape == "ball":
        return normals * radii, unit(normals / radii)
    points = random.uniform(-1, 1, (count, 3))
    if shape == "box":
        normals = np.eye(3)[random.choice(3, count, p=(1 / radii) / (1 / radii).sum())]
        return np.where(normals > 0, np.sign(points), points) * radii, normals
    around, height = unit(normals * [1, 0, 1]), points[:, 1:2]
    cap = random.random((count, 1)) < radii[0] / (radii[0] + 2 * radii[1])
    slope = 0.5 * (shape == "cone")
    height = np.where(cap, -1 if slope else np.sign(height), height)
    radius = np.where(cap, np.sqrt(random.random((count, 1))), 1 - slope * (height + 1))
    normals = np.where(cap, [0, 1, 0], np.add(around, [0, slope, 0]))
    return (around * radius + height * [0, 1, 0]) * radii, unit(normals / radii)


class Assembly:
    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.clouds: list[Cloud] = []

    def add(self, shape: str, centre: list[float], radii: list[float], turn: Array | None = None) -> None:
        """Adds a primitive and, if it lies off the middle, its mirror image."""
        area = radii[0] * radii[1] + radii[1] * radii[2] + radii[2] * radii[0]
        points, normals = primitive(shape, np.array(radii), int(min(30 + 30000 * area, 6000)), self.random)
        matrix = np.eye(3) if turn is None else Rotation.from_rotvec(turn).as_matrix()
        self.clouds.append((points @ matrix.T + centre, normals @ matrix.T))
        if centre[0] > 0:
            self.clouds.append((self.clouds[-1][0] * [-1, 1, 1], self.clouds[-1][1] * [-1, 1, 1]))

    def shape(self) -> str:
        return SHAPES[self.random.choice(4, p=[0.45, 0.15, 0.3, 0.1])]


def vehicle(parts: Assembly) -> None:
    draw = parts.random.uniform
    width, wheel, hull, cabin, roof = (
        draw(0.13, 0.3),
        draw(0.055, 0.15),
        draw(0.04, 0.11),
        draw(0.12, 0.4),
        draw(0.03, 0.12),
    )
    deck = wheel * draw(0.4, 1.2) + hull
    parts.add("box", [0, deck, 0], [width, hull, 0.5])
    parts.add("box", [0, deck + hull + roof, draw(cabin - 0.5, 0.5 - cabin)], [width * draw(0.7, 1), roof, cabin])
    # Round off the corners and rake the screens.
    taper, rounding = draw(0, 1.3), draw(0, 1)
    for k, (points, normals) in enumerate(parts.clouds):
        rise = np.maximum(points[:, 1:2] - deck, 0)
        points = points * (1 - taper * rise * [1, 0, 1.5]) * (1 - rounding * points[:, 2:] ** 2 * [0.8, 1, 0])
        parts.clouds[k] = points, unit(normals + rounding * points * [2, 1, 1])
    track, tyre, base = width + draw(-0.04, 0.05), draw(0.02, 0.06), draw(0.26, 0.38)
    for along in np.linspace(-base, base, parts.random.choice([2, 2, 2, 2, 3, 4])):
        parts.add("drum", [track, wheel, along], [wheel, tyre, wheel], np.array([0, 0, np.pi / 2]))
    for _ in range(parts.random.integers(4)):
        parts.add(parts.shape(), [max(draw(-width, width), 0), deck + hull, draw(-0.5, 0.5)], list(draw(0.01, 0.09, 3)))


def furniture(parts: Assembly) -> None:
    draw = parts.random.uniform
    width, depth, height, post, top = (
        draw(0.15, 0.5),
        draw(0.15, 0.5),
        draw(0.1, 0.5),
        draw(0.01, 0.045),
        draw(0.01, 0.12),
    )
    parts.add("box" if draw() < 0.75 else "drum", [0, height + top, 0], [width, top, depth])
    leg, splay = "box" if draw() < 0.5 else "drum", max(draw(-0.3, 0.25), 0)
    for end in (-1, 1):
        turn = np.array([-end * splay, 0, splay])
        parts.add(leg, [0.85 * width, height / 2, 0.85 * end * depth], [post, height / 2, post], turn)
    if draw() < 0.6:
        back = draw(0.08, 0.3)
        parts.add("box", [0, height + top + back, -depth], [width, back, post], np.array([draw(-0.3, 0), 0, 0]))
    if draw() < 0.3:
        parts.add("box", [width, height + top + 0.08, 0], [post, draw(0.01, 0.08), depth])


def stack(parts: Assembly) -> None:
    draw, height = parts.random.uniform, 0.0
    shapes = ["box"] if draw() < 0.3 else ["ball", "drum", "drum", "cone"]
    for _ in range(parts.random.integers(1, 6)):
        radius, half = np.exp(draw(-4, -1)), draw(0.02, 0.25)
        parts.add(str(parts.random.choice(shapes)), [0, height + half, 0], [radius, half, radius])
        height += 1.8 * half


def tree(parts: Assembly) -> None:
    draw = parts.random.uniform
    girth, height, crown = draw(0.01, 0.06), draw(0.15, 0.4), draw(-0.05, 0.2)
    parts.add("drum", [0, height, 0], [girth, height, girth])
    for _ in range(parts.random.integers(2, 12)):
        turn, half = unit(parts.random.normal(size=3) * [1, 0, 1]) * draw(0.3, 1.5), draw(0.06, 0.22)
        fork, way = np.array([-1, height * draw(1, 2), 0]), Rotation.from_rotvec(turn).apply([0, half, 0])
        first = len(parts.clouds)
        parts.add("cone", list(fork + way), [0.6 * girth, half, 0.6 * girth], turn)
        if crown > 0.03:
            parts.add("ball", list(fork + 2 * way), list(crown * draw(0.5, 1, 3)))
        # Built off to one side, where nothing is mirrored.
        parts.clouds[first:] = [(np.add(points, [1, 0, 0]), normals) for points, normals in parts.clouds[first:]]


def clutter(parts: Assembly) -> None:
    draw = parts.random.uniform
    main = np.exp(draw(-3.2, -0.8, 3))
    parts.add(parts.shape(), [0, 0, 0], list(main))
    lopsided = draw() < 0.4
    for _ in range(parts.random.integers(1, 9)):
        centre = draw(-1.1, 1.1, 3) * main
        centre[0] = centre[0] if lopsided else max(centre[0], 0)
        turn = np.eye(3)[parts.random.integers(3)] * (np.pi / 2 if draw() < 0.8 else draw(0, 3))
        parts.add(parts.shape(), list(centre), list(main.max() * np.exp(draw(-3.2, -0.5, 3))), turn)


def make_object(random: np.random.Generator) -> Body:
    parts = Assembly(random)
    build = (vehicle, furniture, stack, tree, clutter)[random.choice(5, p=[0.3, 0.15, 0.15, 0.1, 0.3])]
    build(parts)
    points, normals = (np.concatenate(column).astype("f4") for column in zip(*parts.clouds, strict=True))
    points = (points - (points.min(0) + points.max(0)) / 2) / np.ptp(points, axis=0).max()
    kept = one_per_cell(points, random)
    return Body(build.__name__, "none", "", False, points[kept], normals[kept])
