"""Things that open, as in game kits: chamfered, worn, and with trim as separate shells. Each function fills a Prop."""

import numpy as np
from prop_builder import SIDES, X, Y, Z, about


def arch(half, low, high, rise):
    return [(-half, low), (half, low)] + [(half * np.cos(a), high + rise * np.sin(a)) for a in np.linspace(0, np.pi, 6)]


def coffin(p):
    outline = [(-0.5, -1.4), (0.5, -1.4), (0.95, 0.7), (0.55, 1.5), (-0.55, 1.5), (-0.95, 0.7)]
    p.prism((0, 0.4, 0), Y, outline, 0.8, 0.06)
    for side in SIDES:
        p.block((side * 0.75, 0.45, -0.2), (0.12, 0.1, 0.5))
    p.part("hinge", (-0.9, 0.8, 0), Z)
    p.prism((0, 0.92, 0), Y, np.array(outline) * 1.06, 0.3, 0.08)
    p.paint()
    p.block((0, 1.1, 0.2), (0.2, 0.1, 1.4))
    p.block((0, 1.1, 0.5), (0.8, 0.1, 0.2))


def gold_chest(p, degrees=0):
    p.tub((0, 0.35, 0), (1.5, 0.6, 1.1), 0.12)
    for x in SIDES:
        p.ring((x * 0.78, 0.35, 0), X, 0.14, 0.05, 0.04, 8)
        for z in SIDES:
            p.block((x * 0.7, 0.3, z * 0.5), (0.22, 0.6, 0.22))
    p.paint()
    p.lathe((0, 0.4, 0), Y, [(0, 0.5), (0.3, 0.3), (0.4, 0.05)], 7)
    p.part("hinge", (0, 0.65, -0.55), X, degrees)
    outline = np.array(arch(0.58, 0.63, 0.8, 0.4))[:, ::-1]
    p.prism((0, 0, 0), X, outline, 1.5, 0.04)
    p.paint()
    for x in SIDES:
        p.prism((x * 0.65, -0.07, 0), X, outline * 1.1, 0.26)
    p.block((0, 0.6, 0.62), (0.3, 0.36, 0.12))
    p.wear(0.008)


def gold_chest_open(p):
    gold_chest(p, -70)


def ammo_crate(p):
    p.block((0, 0.25, 0), (0.6, 0.5, 1.4))
    for z in SIDES:
        p.block((0.31, 0.4, z * 0.4), (0.05, 0.14, 0.12))
        p.block((0, 0.3, z * 0.72), (0.25, 0.05, 0.06))
    p.part("hinge", (-0.3, 0.51, 0), Z)
    p.block((0, 0.56, 0), (0.64, 0.1, 1.44))
    for z in (-0.5, 0, 0.5):
        p.block((0, 0.62, z), (0.56, 0.04, 0.12))


def dumpster(p):
    p.prism((0, 0, 0), X, [(0.1, -0.5), (0.1, 0.45), (1, 0.6), (1.25, -0.55)], 2, 0.04)
    for x in SIDES:
        p.block((x * 1.05, 0.7, 0), (0.15, 0.18, 0.7))
        p.block((x * 0.8, 0.06, 0), (0.15, 0.12, 0.9))
    for x in SIDES:
        p.part("hinge", (0, 1.28, -0.55), X)
        p.prism((x * 0.5, 0, 0), X, [(1.25, -0.57), (0.99, 0.65), (1.07, 0.66), (1.33, -0.56)], 0.96)
        p.block((x * 0.5, 1.04, 0.68), (0.3, 0.04, 0.08))


def crypt_gate(p):
    for x in SIDES:
        p.block((x * 1.75, 1.5, 0), (0.7, 3, 0.7))
        p.block((x * 1.75, 0.2, 0), (0.9, 0.4, 0.9))
    p.prism((0, 0, 0), Z, arch(2.15, 3, 3.2, 0.9), 0.8, 0.06)
    p.wear(0.02)
    for side in SIDES:
        p.part("hinge", (side * 1.4, 0, 0), Y)
        for x, high in ((0.1, 2.7), (0.5, 2.6), (0.9, 2.35), (1.3, 2.1)):
            p.rod((side * x, 0.15, 0), (side * x, high, 0), 0.05, 6)
            p.lathe((side * x, high - 0.02, 0), Y, [(0, 0.04), (0.08, 0.11), (0.25, 0.01)], 4)
        for y in (0.5, 1.8):
            p.block((side * 0.74, y, 0), (1.44, 0.14, 0.14))
        p.wear(0.008)


def barn_door(p):
    p.block((-1.6, 1.5, 0), (0.8, 3, 0.5))
    p.block((1.2, 1.5, 0), (1.6, 3, 0.5))
    p.block((-0.4, 2.7, 0), (1.7, 0.6, 0.5))
    p.part("hinge", (0.4, 0, 0.15), Y)
    for k in range(5):
        p.block((-1.02 + 0.31 * k, 1.2 + 0.02 * (k % 2), 0.15), (0.28, 2.3, 0.1))
    p.paint()
    for y in (0.5, 1.9):
        p.block((-0.15, y, 0.22), (1.2, 0.16, 0.06))
    p.ring((-0.95, 1.15, 0.24), Z, 0.14, 0.04, 0.04, 8)
    p.wear(0.01)


def cottage(p):
    p.prism((0, 0, 0), Z, [(-2, 0), (2, 0), (2, 2.6), (0, 4.2), (-2, 2.6)], 4.4, 0.05)
    p.block((1.1, 4, -1), (0.6, 1.4, 0.6))
    p.block((1, 1.6, 2.2), (0.9, 0.9, 0.15))
    p.block((-0.8, 0.08, 2.5), (1.5, 0.16, 0.7))
    p.part()
    for side in SIDES:
        p.prism((0, 0, 0), Z, [(0, 4.2), (side * 2.4, 2.28), (side * 2.4, 2.5), (0, 4.45)], 5)
    p.part("hinge", (-1.35, 0, 2.22), Y)
    p.prism((-0.8, 0, 2.22), Z, arch(0.55, 0.17, 1.7, 0.45), 0.12)
    p.disc((-0.42, 1, 2.32), Z, 0.06, 0.1, 6)


def diner_fridge(p):
    p.block((0, 1.3, 0), (2, 2.4, 1.5))
    p.block((0, 0.06, 0), (1.8, 0.14, 1.3))
    for y, high, grip in ((0.85, 1.35, 1.2), (2.02, 0.85, 1.85)):
        p.part("hinge", (0.95, 0, 0.8), Y)
        p.block((0, y, 0.9), (1.9, high, 0.3))
        p.block((0, y - 0.15, 0.68), (1.4, 0.2, 0.25))
        p.paint()
        p.block((-0.7, grip, 1.2), (0.1, 0.45, 0.08))
        for end in SIDES:
            p.block((-0.7, grip + end * 0.17, 1.1), (0.08, 0.08, 0.16))


def range_cooker(p):
    p.block((0, 0.5, 0), (1.6, 1, 1.4))
    p.block((0, 1.1, -0.62), (1.6, 0.3, 0.15))
    for x in (-0.5, -0.17, 0.17, 0.5):
        p.disc((x, 0.88, 0.72), Z, 0.06, 0.08, 8)
    p.part("hinge", (0, 0.14, 0.72), X)
    p.block((0, 0.44, 0.74), (1.35, 0.62, 0.1))
    p.paint()
    p.block((0, 0.38, 0.79), (0.9, 0.3, 0.03))
    p.rod((-0.5, 0.67, 0.88), (0.5, 0.67, 0.88), 0.03, 6)
    for x in SIDES:
        p.rod((x * 0.45, 0.67, 0.77), (x * 0.45, 0.67, 0.88), 0.025, 6)


def sideboard(p):
    p.block((0, 0.6, 0), (1.8, 0.9, 0.6))
    p.block((0, 1.08, 0.02), (1.95, 0.08, 0.72))
    for x in SIDES:
        p.block((x * 0.8, 0.08, 0), (0.1, 0.18, 0.5))
    for x in SIDES:
        p.part("hinge", (x * 0.85, 0, 0.32), Y)
        p.block((x * 0.435, 0.48, 0.33), (0.83, 0.56, 0.04))
        p.disc((x * 0.1, 0.68, 0.37), Z, 0.03, 0.06, 6)
        p.part("slider", (x * 0.435, 0.9, 0.1), Z)
        p.block((x * 0.435, 0.9, 0.33), (0.83, 0.2, 0.04))
        p.tub((x * 0.435, 0.89, 0.06), (0.74, 0.15, 0.52), 0.02)
        p.disc((x * 0.435, 0.9, 0.37), Z, 0.03, 0.06, 6)


def locker(p):
    p.box((0, 1, -0.24), (0.6, 2, 0.03))
    for x in SIDES:
        p.box((x * 0.29, 1, 0), (0.03, 2, 0.5))
    for y in (0.04, 1.6, 1.98):
        p.box((0, y, 0), (0.58, 0.04, 0.5))
    p.part("hinge", (-0.28, 0, 0.26), Y, -50)
    p.box((0, 1.02, 0.27), (0.56, 1.88, 0.025))
    for y in (1.6, 1.66, 1.72):
        p.box((0, y, 0.29), (0.3, 0.025, 0.02))
    p.box((0.2, 1, 0.3), (0.04, 0.16, 0.04))


def mailbox(p):
    p.block((0, 0.5, 0), (0.12, 1, 0.12))
    p.prism((0, 0, 0), Z, arch(0.17, 1, 1.2, 0.17), 0.6)
    p.box((0.18, 1.35, -0.1), (0.015, 0.35, 0.04))
    p.part("hinge", (0, 1, 0.31), X)
    p.prism((0, 0, 0.315), Z, arch(0.18, 0.99, 1.2, 0.18), 0.03, 0.005)
    p.box((0, 1.33, 0.345), (0.05, 0.03, 0.04))


def toilet(p):
    p.lathe((0, 0, 0.1), Y, [(0, 0.2), (0.15, 0.15), (0.42, 0.28), (0.42, 0.2), (0.25, 0.1)], 10)
    p.block((0, 0.6, -0.32), (0.55, 0.55, 0.22))
    p.block((0, 0.3, -0.2), (0.25, 0.24, 0.3))
    p.part("hinge", (0, 0.44, -0.17), X)
    p.lathe((0, 0.425, 0.1), Y, [(0, 0.29), (0.03, 0.29), (0.05, 0.25)], 10)


def vault(p):
    p.block((0, 1.5, 0), (3.4, 3, 0.5))
    p.ring((0, 1.5, 0.28), Z, 1.25, 0.15, 0.2)
    p.part("hinge", (1.3, 0, 0.4), Y)
    p.lathe((0, 1.5, 0.25), Z, [(0, 1.05), (0.25, 1.1), (0.32, 1)], 16)
    for y in SIDES:
        p.block((1, 1.5 + y * 0.4, 0.5), (0.7, 0.2, 0.2))
    p.rod((1.3, 0.9, 0.4), (1.3, 2.1, 0.4), 0.1)
    p.part("wheel", (0, 1.5, 0.7), Z)
    p.rod((0, 1.5, 0.55), (0, 1.5, 0.78), 0.1)
    p.blades((0, 1.5, 0.72), Z, 5, np.array((0.06, 0.5, 0.06)))


def wall_switch(p):
    p.block((0, 1, 0), (0.5, 0.9, 0.12))
    for x in SIDES:
        p.disc((x * 0.14, 1, 0.1), X, 0.12, 0.06, 8)
    p.part("hinge", (0, 1, 0.12), X, -40)
    for x in SIDES:
        p.block((x * 0.08, 1, 0.38), (0.04, 0.06, 0.6))
    p.paint()
    p.rod((-0.2, 1, 0.68), (0.2, 1, 0.68), 0.05)


def tower_clock(p):
    p.block((0, 0.9, 0), (0.9, 1.8, 0.9))
    p.block((0, 2.3, 0), (1.2, 1.1, 1.2))
    p.lathe((0, 2.85, 0), Y, [(0, 1), (0.6, 0.05)], 4)
    p.disc((0, 2.3, 0.6), Z, 0.48, 0.08, 16)
    for z, long, degrees in ((0.655, 0.28, 55), (0.68, 0.42, -60)):
        p.part("wheel", (0, 2.3, z), Z)
        p.disc((0, 2.3, z), Z, 0.05, 0.024, 8)
        p.box((0, 2.3 + long / 2, z), (0.05, long, 0.015), about((0, 2.3, 0), Z, degrees))
