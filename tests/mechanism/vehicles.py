"""Props that roll, fly or shoot. Each function fills a Prop."""

import numpy as np
from prop_builder import SIDES, X, Y, Z, about


def four_wheels(p, half, front, rear, radius, width=0.25, rear_radius=None):
    for side in SIDES:
        p.tyre((side * half, radius, front), radius, width)
        p.tyre((side * half, rear_radius or radius, rear), rear_radius or radius, width)
        p.steers((side * half, radius, front))


def racer(p):
    p.box((0, 0.35, 0), (0.8, 0.4, 2.6))
    p.paint()
    p.box((0, 0.62, -0.2), (0.5, 0.2, 0.8))
    p.part()
    p.box((0, 0.85, -1.2), (1.2, 0.05, 0.35))
    for side in SIDES:
        p.box((side * 0.25, 0.68, -1.15), (0.05, 0.3, 0.15))
    four_wheels(p, 0.5, 0.8, -0.8, 0.3)


def jeep(p):
    p.box((0, 0.6, 0), (1.3, 0.6, 2.6))
    p.paint()
    p.box((0, 1.15, -0.3), (1.2, 0.5, 1.6))
    p.paint()
    for z in SIDES:
        p.box((0, 0.35, z * 1.33), (1.4, 0.18, 0.2))
    p.paint()
    p.box((0, 1.45, 0.1), (0.9, 0.12, 0.25))
    p.part()
    p.disc((0, 0.85, -1.42), Z, 0.33, 0.25)
    four_wheels(p, 0.6, 0.8, -0.8, 0.33)


def lorry(p):
    p.box((0, 0.45, 0), (1.0, 0.25, 4))
    p.box((0, 1.1, 1.4), (1.4, 1.1, 1.2))
    p.paint()
    p.box((0, 1.35, -0.65), (1.5, 1.56, 2.7))
    p.paint()
    for side in SIDES:
        p.rod((side * 0.55, 0.4, -0.2), (side * 0.55, 0.4, 0.6), 0.16)
    four_wheels(p, 0.62, 1.3, -1.5, 0.32)
    for side in SIDES:
        p.tyre((side * 0.62, 0.32, -0.8), 0.32, 0.25)


def tractor(p):
    p.box((0, 0.7, 0.2), (0.6, 0.6, 1.9))
    p.paint()
    p.box((0, 1.4, -0.4), (0.7, 0.9, 0.8))
    p.paint()
    p.rod((0.15, 1, 0.7), (0.15, 1.6, 0.7), 0.05)
    four_wheels(p, 0.48, 0.85, -0.5, 0.3, 0.3, 0.6)


def toy_truck(p):
    """Each pair of wheels is one shell with its axle."""
    p.box((0, 0.95, 0), (1.7, 1.3, 4))
    for z in (1.3, -1.2):
        p.part("wheel", (0, 0.4, z))
        outline = [(-1, 0.4), (-0.7, 0.4), (-0.7, 0.06), (0.7, 0.06), (0.7, 0.4), (1, 0.4)]
        p.lathe((0, 0.4, z), X, outline, 16)


def cart(p):
    p.tub((0, 0.75, 0), (1, 0.4, 1.5), 0.05)
    p.paint()
    p.rod((-0.65, 0.5, -0.1), (0.65, 0.5, -0.1), 0.05)
    p.paint()
    for side in SIDES:
        p.box((side * 0.4, 0.56, 1.2), (0.07, 0.07, 1.3))
    for side in SIDES:
        p.spoked((side * 0.6, 0.5, -0.1), 0.5, 0.08)


def wheelbarrow(p):
    p.tub((0, 0.55, 0), (0.6, 0.3, 0.8), 0.03)
    for side in SIDES:
        p.rod((side * 0.07, 0.24, 0.6), (side * 0.3, 0.55, -0.9), 0.03)
        p.rod((side * 0.22, 0.42, -0.3), (side * 0.22, 0, -0.35), 0.03)
    p.spoked((0, 0.24, 0.6), 0.2, 0.06)


def bicycle(p):
    crank, seat, head = (0, 0.3, -0.08), (0, 0.85, -0.22), (0, 0.88, 0.38)
    for a, b in ((crank, seat), (seat, head), (crank, head), ((-0.25, 1, 0.35), (0.25, 1, 0.35)), (head, (0, 1, 0.35))):
        p.rod(a, b, 0.02)
    for side in SIDES:
        for a, b in ((crank, -0.52), (seat, -0.52), (head, 0.52)):
            p.rod(a, (side * 0.04, 0.34, b), 0.013)
    p.paint()
    p.box((0, 0.88, -0.24), (0.12, 0.05, 0.25))
    for z in SIDES:
        p.spoked((0, 0.34, z * 0.52), 0.34, 0.035, spokes=6)


def field_gun(p):
    for side in SIDES:
        p.box((side * 0.2, 0.5, 0), (0.08, 0.45, 0.5))
    p.box((0, 0.3, -0.5), (0.34, 0.14, 1.3), about((0, 0.4, 0), X, -12))
    p.rod((-0.45, 0.4, 0), (0.45, 0.4, 0), 0.04)
    for side in SIDES:
        p.spoked((side * 0.4, 0.4, 0), 0.4, 0.07)
    p.part("hinge", (0, 0.7, 0), X, -12)
    p.lathe((0, 0.7, 0), Z, [(-0.5, 0.05), (-0.42, 0.15), (0.8, 0.1), (0.82, 0.13), (0.9, 0.13)])
    p.rod((-0.26, 0.7, 0), (0.26, 0.7, 0), 0.04)


def ship_gun(p):
    """Its barrel has no trunnions, and sinks into the cheeks."""
    p.box((0, 0.17, 0), (0.5, 0.1, 0.9))
    for side in SIDES:
        p.box((side * 0.2, 0.38, 0.05), (0.1, 0.36, 0.5))
        for z in SIDES:
            p.joints.append(("wheel", np.array((side * 0.3, 0.13, z * 0.3)), X))
            p.disc((side * 0.3, 0.13, z * 0.3), X, 0.13, 0.08, 8)
    p.steers((0.3, 0.13, 0.3), (-0.3, 0.13, 0.3))
    p.part("hinge", (0, 0.5, 0.05), X, -10)
    p.lathe((0, 0.5, 0), Z, [(-0.45, 0.08), (-0.35, 0.2), (0.2, 0.18), (0.7, 0.13), (0.75, 0.16)], 8)


def tank(p):
    """Its wheels ride on tracks, above the ground."""
    p.box((0, 0.65, 0), (1.5, 0.6, 3.2))
    for side in SIDES:
        p.part()
        path = [(0.06, -1.2), (0.06, 1.2), (0.5, 1.7), (0.78, 1.5), (0.78, -1.5), (0.5, -1.7)]
        rings = [
            [
                (side * 0.95 + x, 0.42 + (y - 0.42) * s, z * (0.8 + s / 5))
                for x, s in ((-0.2, 1), (0.2, 1), (0.2, 1.17), (-0.2, 1.17))
            ]
            for y, z in path
        ]
        p.loft(rings, closed=True)
        for z in (-1, -0.35, 0.35, 1):
            p.tyre((side * 0.95, 0.36, z), 0.3, 0.3)
    p.part("hinge", (0, 0.95, -0.2), Y)
    p.box((0, 1.18, -0.2), (1.1, 0.5, 1.3))
    p.paint()
    p.disc((0.2, 1.46, -0.4), Y, 0.22, 0.08)
    p.part("hinge", (0, 1.2, 0.42))
    p.rod((0, 1.2, 0.35), (0, 1.2, 2.3), 0.08)
    p.box((0, 1.2, 0.48), (0.35, 0.3, 0.25))


def aeroplane(p):
    p.lathe((0, 0.8, 0), Z, [(-2, 0.08), (0, 0.4), (1.2, 0.38), (1.4, 0.25)], 8)
    p.paint()
    p.box((0, 0.7, 0.4), (5, 0.1, 0.9))
    p.box((0, 0.85, -1.8), (1.6, 0.06, 0.45))
    p.box((0, 1.2, -1.8), (0.06, 0.7, 0.5))
    for side in SIDES:
        p.rod((side * 0.6, 0.7, 0.6), (side * 0.6, 0.17, 0.6), 0.04)
    for side in SIDES:
        p.tyre((side * 0.67, 0.17, 0.6), 0.17, 0.1)
    p.part("wheel", (0, 0.8, 1.45), Z)
    p.lathe((0, 0.8, 1.38), Z, [(0, 0.14), (0.12, 0.13), (0.3, 0.02)], 8)
    p.paint()
    p.blades((0, 0.8, 1.47), Z, 2, (0.13, 0.6, 0.03), 35)


def helicopter(p):
    p.lathe((0, 0.9, 0), Z, [(-3, 0.1), (-1, 0.22), (-0.5, 0.6), (0.7, 0.6), (1.3, 0.2)], 8)
    p.rod((0, 1.4, 0), (0, 1.75, 0), 0.08)
    p.box((0, 1.2, -2.9), (0.1, 0.7, 0.3))
    p.paint()
    for side in SIDES:
        p.rod((side * 0.55, 0.05, -0.8), (side * 0.55, 0.05, 1), 0.05)
        for z in (-0.3, 0.5):
            p.rod((side * 0.55, 0.05, z), (side * 0.3, 0.5, z), 0.04)
    p.part("wheel", (0, 1.78, 0), Y)
    p.disc((0, 1.78, 0), Y, 0.16, 0.1)
    p.blades((0, 1.78, 0), Y, 4, (2.2, 0.03, 0.2))
    p.part("wheel", (0.09, 1.3, -2.9), X)
    p.disc((0.09, 1.3, -2.9), X, 0.05, 0.1)
    p.blades((0.11, 1.3, -2.9), X, 3, (0.02, 0.35, 0.08))


def drone(p):
    p.box((0, 0.2, 0), (0.3, 0.12, 0.4))
    corners = [(x * 0.45, 0.22, z * 0.45) for x in SIDES for z in SIDES]
    for corner in corners:
        p.rod((0, 0.2, 0), corner, 0.025)
        p.rod(corner - Y * 0.22, corner + Y * 0.05, 0.035)
    for k, corner in enumerate(corners):
        p.part("wheel", corner, Y)
        p.box(corner + Y * 0.055, (0.45, 0.012, 0.05), about(corner, Y, 40 * k))


def gun_tower(p):
    p.lathe((0, 0, 0), Y, [(0, 0.4), (0.12, 0.4), (0.2, 0.25)], 8)
    p.part("hinge", (0, 0.2, 0), Y)
    p.disc((0, 0.23, 0), Y, 0.24, 0.06, 8)
    for side in SIDES:
        p.box((side * 0.17, 0.42, 0), (0.06, 0.36, 0.2))
    p.part("hinge", (0, 0.52, 0))
    p.box((0, 0.52, 0), (0.28, 0.22, 0.45))
    p.paint()
    for side in SIDES:
        p.rod((side * 0.07, 0.52, 0.2), (side * 0.07, 0.52, 0.7), 0.04)


def sentry(p):
    """A head on a thin post, turned away from the axes."""
    p.box((0, 0.05, 0), (0.7, 0.1, 0.7))
    p.rod((0, 0.1, 0), (0, 0.52, 0), 0.07)
    p.part("hinge", (0, 0.5, 0), Y, 30)
    p.box((0, 0.65, 0.05), (0.4, 0.3, 0.55))
    p.rod((0, 0.65, 0.3), (0, 0.65, 0.85), 0.05)


def catapult(p):
    for side in SIDES:
        p.box((side * 0.35, 0.25, 0), (0.12, 0.12, 1.8))
        p.box((side * 0.35, 0.65, 0.3), (0.1, 0.8, 0.1))
    for y, z in ((0.25, 0.8), (0.25, -0.8), (1, 0.3)):
        p.box((0, y, z), (0.8, 0.1, 0.1))
    for side in SIDES:
        for z in SIDES:
            p.tyre((side * 0.47, 0.22, z * 0.6), 0.22, 0.1)
        p.steers((side * 0.47, 0.22, 0.6))
    p.part("hinge", (0, 0.28, 0.15), X, 25)
    p.rod((-0.36, 0.28, 0.15), (0.36, 0.28, 0.15), 0.06)
    p.box((0, 0.28, -0.45), (0.09, 0.09, 1.3))
    p.tub((0, 0.34, -1.15), (0.3, 0.14, 0.3), 0.03)


def trebuchet(p):
    p.box((0, 0.05, 0), (1, 0.1, 2))
    for side in SIDES:
        for z in SIDES:
            p.rod((side * 0.3, 0.05, z * 0.7), (side * 0.3, 1.5, 0), 0.06, 4)
    p.rod((-0.4, 1.5, 0), (0.4, 1.5, 0), 0.04)
    p.part("hinge", (0, 1.5, 0), X, -25)
    p.box((0, 1.5, -0.7), (0.12, 0.12, 2.6))
    p.part("hinge", (0, 1.5, 0.55), X, 25)
    for side in SIDES:
        p.box((side * 0.08, 1.35, 0.55), (0.04, 0.42, 0.08))
    p.box((0, 1, 0.55), (0.36, 0.35, 0.36))


def robot_arm(p):
    p.lathe((0, 0, 0), Y, [(0, 0.35), (0.1, 0.35), (0.15, 0.22)], 16)
    p.part("hinge", (0, 0.15, 0), Y, 35)
    p.disc((0, 0.2, 0), Y, 0.2, 0.1, 16)
    p.box((0, 0.36, 0), (0.16, 0.3, 0.2))
    for k, (y, long, degrees, x) in enumerate(((0.42, 0.8, 20, 0.14), (1.22, 0.7, 70, 0.02), (1.92, 0.3, 40, 0.12))):
        p.part("hinge", (x, y, 0), X, degrees)
        p.disc((x, y, 0), X, 0.12 - k * 0.02, 0.12)
        p.box((x, y + long / 2, 0), (0.11, long, 0.14 - k * 0.02))
        p.disc((x, y + long, 0), X, 0.1 - k * 0.02, 0.12)


def tower_crane(p):
    p.box((0, 0.1, 0), (1.2, 0.2, 1.2))
    p.box((0, 2.1, 0), (0.4, 4, 0.4))
    p.part("hinge", (0, 4.1, 0), Y)
    p.box((0, 4.3, 0), (0.55, 0.4, 0.55))
    p.box((0, 4.6, 1.1), (0.3, 0.25, 4.6))
    p.paint()
    p.box((0, 4.35, -1), (0.45, 0.5, 0.5))


def digger(p):
    for side in SIDES:
        p.box((side * 0.7, 0.25, 0), (0.4, 0.5, 2.4))
    p.box((0, 0.35, 0), (1.1, 0.3, 1.2))
    p.disc((0, 0.55, 0), Y, 0.45, 0.14)
    p.part("hinge", (0, 0.6, 0), Y)
    p.box((0, 0.9, -0.3), (1.6, 0.6, 2))
    p.paint()
    p.box((0.45, 1.5, 0.25), (0.7, 0.7, 0.9))
    for z, long, degrees, thick in ((0.55, 2.2, -45, 0.3), (2.65, 1.5, 100, 0.22)):
        p.part("hinge", (-0.2, 1.1, z), X, degrees)
        p.box((-0.2, 1.1, z + long / 2 - 0.05), (thick, thick, long + 0.1))
    p.part("hinge", (-0.2, 1.1, 4.08), X, 40)
    p.tub((-0.2, 1.05, 4.35), (0.55, 0.35, 0.6), 0.04)
