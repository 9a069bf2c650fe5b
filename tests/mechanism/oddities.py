"""Props with parts that float clear of their holders, plinths and clutter. Each function fills a Prop."""

import numpy as np
from fixtures import frame
from prop_builder import SIDES, X, Y, Z, about
from vehicles import four_wheels


def car_on_plinth(p):
    p.disc((0, -0.2, 0), Y, 2, 0.4, 24)
    p.part()
    p.box((0, 0.55, 0), (1.2, 0.5, 2.6))
    p.box((0, 1, -0.2), (1.1, 0.45, 1.3))
    four_wheels(p, 0.6, 0.8, -0.8, 0.3)


def locomotive(p):
    p.box((0, 0.55, 0), (0.9, 0.2, 3.2))
    p.rod((0, 1.05, -0.6), (0, 1.05, 1.45), 0.42, 12)
    p.box((0, 1.25, -1.1), (1.05, 1.3, 1))
    p.paint()
    p.lathe((0, 1.4, 1.1), Y, [(0, 0.12), (0.5, 0.2)])
    for side in SIDES:
        for z, radius in ((-1.05, 0.45), (-0.1, 0.45), (0.65, 0.22), (1.2, 0.22)):
            p.spoked((side * 0.5, radius, z), radius, 0.08)


def motorbike(p):
    p.box((0, 0.55, -0.1), (0.3, 0.4, 0.8))
    p.box((0, 0.8, -0.4), (0.28, 0.1, 0.9))
    for side in SIDES:
        p.rod((side * 0.1, 0.3, 0.75), (side * 0.1, 1, 0.35), 0.03)
        p.rod((side * 0.1, 0.3, -0.75), (side * 0.1, 0.45, -0.2), 0.03)
    p.rod((-0.35, 1, 0.35), (0.35, 1, 0.35), 0.02)
    p.box((0, 0.8, 0.3), (0.22, 0.2, 0.3))
    for z in SIDES:
        p.tyre((0, 0.3, z * 0.75), 0.3, 0.14)


def tipper(p):
    p.box((0, 0.5, 0), (1, 0.25, 3.6))
    p.box((0, 1.15, 1.25), (1.4, 1.1, 1.1))
    four_wheels(p, 0.62, 1.2, -1.1, 0.35)
    p.part("hinge", (0, 0.7, -1.7), X)
    p.tub((0, 1.1, -0.6), (1.5, 0.7, 2.3), 0.06)
    p.box((0, 0.68, -1.7), (0.9, 0.16, 0.16))


def van_door(p):
    p.box((0, 1.05, 0), (1.4, 1.4, 3.2))
    four_wheels(p, 0.62, 1, -1, 0.32)
    for side in SIDES:
        p.part("hinge", (side * 0.64, 0, -1.62), Y)
        p.box((side * 0.325, 1.08, -1.63), (0.63, 1.2, 0.06))
        p.box((side * 0.08, 1, -1.68), (0.04, 0.2, 0.05))


def shovel(p):
    p.box((0, 0.7, 0), (0.7, 0.6, 1.8))
    p.box((0, 1.35, -0.4), (0.7, 0.7, 0.8))
    four_wheels(p, 0.62, 0.55, -0.55, 0.35)
    p.part("hinge", (0, 0.9, 0.2), X)
    for side in SIDES:
        p.rod((side * 0.4, 0.9, 0.2), (side * 0.4, 0.35, 1.4), 0.06, 4)
        p.disc((side * 0.4, 0.9, 0.2), X, 0.11, 0.14)
    p.tub((0, 0.3, 1.6), (1.3, 0.4, 0.5), 0.04)


def ballista(p):
    p.disc((0, 0.05, 0), Y, 0.35, 0.1, 8)
    p.part("hinge", (0, 0.1, 0), Y)
    p.box((0, 0.22, 0), (0.18, 0.25, 0.18))
    p.box((0, 0.38, 0.05), (0.12, 0.08, 0.9))
    for side in SIDES:
        p.rod((0, 0.38, 0.4), (side * 0.45, 0.38, 0.2), 0.03, 4)


def mortar(p):
    p.box((0, 0.06, 0), (0.7, 0.12, 0.7))
    for side in SIDES:
        p.loft([[(side * x, 0.12, -0.25), (side * x, 0.12, 0.25), (side * x, 0.48, 0)] for x in (0.2, 0.28)])
    p.part("hinge", (0, 0.36, 0), X, -50)
    p.lathe((0, 0.36, 0), Z, [(-0.18, 0.1), (-0.1, 0.19), (0.35, 0.19), (0.36, 0.22), (0.42, 0.22)], 10)


def radar(p):
    p.box((0, 0.4, 0), (1, 0.8, 1))
    p.rod((0, 0.8, 0), (0, 1.1, 0), 0.1)
    p.part("hinge", (0, 1.1, 0), Y, 20)
    p.rod((0, 1.1, 0), (0, 1.5, 0), 0.07)
    p.lathe((0, 1.5, 0), np.array((0, 0.5, 0.866)), [(0, 0.05), (0.1, 0.35), (0.25, 0.55)])


def farm_windmill(p):
    """Its sails lean back, and hang clear of the cap."""
    p.lathe((0, 0, 0), Y, [(0, 1), (3, 0.65)], 8)
    p.paint()
    p.lathe((0, 3, 0), Y, [(0, 0.8), (0.9, 0.02)], 8)
    p.map = about((0, 3, 1.1), X, -10)
    p.part("wheel", (0, 3, 1.1), Z)
    p.disc((0, 3, 1.1), Z, 0.18, 0.3, 8)
    p.blades((0, 3, 1.15), Z, 4, (0.08, 2.3, 0.08), 25)
    p.paint()
    for k in range(4):
        p.box((0.28, 4.45, 1.15), (0.5, 1.7, 0.02), about((0, 3, 0), Z, 25 + 90 * k))


def ships_wheel(p):
    p.box((0, 0.55, 0), (0.25, 1.1, 0.25))
    p.box((0, 0.04, 0), (0.5, 0.08, 0.5))
    p.spoked((0, 0.95, 0.17), 0.4, 0.05, Z, 0)
    p.blades((0, 0.95, 0.17), Z, 8, (0.04, 0.52, 0.04))


def ferris_wheel(p):
    for side in SIDES:
        for x in SIDES:
            p.rod((x * 1.2, 0, side * 0.5), (0, 2.4, side * 0.4), 0.07)
    p.box((0, 0.04, 0), (3, 0.08, 1.4))
    p.part("wheel", (0, 2.4, 0), Z)
    p.rod((0, 2.4, -0.5), (0, 2.4, 0.5), 0.12)
    for side in SIDES:
        p.ring((0, 2.4, side * 0.22), Z, 2, 0.06, 0.08, 24)
        p.blades((0, 2.4, side * 0.22), Z, 6, (0.05, 1.9, 0.05))


def arched_door(p):
    """It has play all round, a ring on one face, and a doorstep."""
    frame(p, 0.58, 2.1, 1.2, 0.5)
    p.box((0, -0.05, 0.2), (1.6, 0.1, 1))
    p.part("hinge", (-0.5, 0, 0.15), Y)
    outline = [(-0.5, 0.06), (0.5, 0.06), *((0.5 * np.cos(a), 1.5 + 0.5 * np.sin(a)) for a in np.linspace(0, np.pi, 7))]
    p.loft([[(x, y, z) for x, y in outline] for z in (0.1, 0.2)])
    p.paint()
    p.ring((0.33, 0.95, 0.22), Z, 0.09, 0.04, 0.025, 8)


def shutters(p):
    p.box((0, 1.2, 0), (2.4, 2.4, 0.2))
    for side in SIDES:
        p.map = np.eye(4)
        p.part("hinge", (side * 0.45, 0, 0.12), Y, side * 150)
        p.box((side * 0.225, 1.4, 0.12), (0.45, 0.9, 0.04))


def wardrobe(p):
    """Its doors have no handles."""
    p.tub((0, 0, 0), (1.2, 0.6, 2), 0.04)
    p.shells[0] = (0, 0, p.shells[0][2][:, [0, 2, 1]] + Y, p.shells[0][3])
    for side in SIDES:
        p.part("hinge", (side * 0.57, 0, 0.3), Y)
        p.box((side * 0.283, 1, 0.29), (0.55, 1.9, 0.03))


def safe(p):
    p.box((0, 0.45, 0), (0.8, 0.9, 0.7))
    p.part("hinge", (0.34, 0, 0.37), Y)
    p.box((0, 0.45, 0.37), (0.66, 0.76, 0.06))
    p.disc((0, 0.5, 0.43), Z, 0.1, 0.06)
    for y in (0.22, 0.68):
        p.rod((0.34, y - 0.06, 0.39), (0.34, y + 0.06, 0.39), 0.035)


def coffer(p):
    """Square, full of gold, and with a lid that hovers and overhangs."""
    p.tub((0, 0.3, 0), (0.8, 0.5, 0.75), 0.06)
    for x in SIDES:
        for z in SIDES:
            p.box((x * 0.36, 0.05, z * 0.33), (0.12, 0.1, 0.12))
    p.box((0, 0.45, 0.39), (0.14, 0.16, 0.05))
    p.paint()
    p.lathe((0, 0.3, 0), Y, [(0, 0.3), (0.15, 0.28), (0.27, 0.05)], 8)
    p.part("hinge", (0, 0.56, -0.38), X)
    p.loft(
        [
            [(x * s, y, z * s * 0.94) for x, z in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
            for y, s in ((0.565, 0.43), (0.7, 0.43), (0.8, 0.3))
        ]
    )


def bell(p):
    frame(p, 0.5, 1.5, 0.14, 0.14)
    p.box((0, 0.03, 0), (1.5, 0.06, 0.6))
    p.part("hinge", (0, 1.25, 0), X)
    p.box((0, 1.25, 0), (1.04, 0.12, 0.12))
    p.lathe((0, 0.55, 0), Y, [(0, 0.38), (0.15, 0.27), (0.55, 0.2), (0.66, 0.06)])
