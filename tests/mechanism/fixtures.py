"""Props that stand in a room or a yard. Each function fills a Prop."""

import numpy as np
from prop_builder import SIDES, X, Y, Z, about


def frame(p, half, high, post=0.12, deep=0.2):
    for side in SIDES:
        p.box((side * (half + post / 2), high / 2, 0), (post, high, deep))
    p.box((0, high + post / 2, 0), (2 * (half + post), post, deep))


def room_door(p, degrees=0):
    frame(p, 0.45, 2, 0.06, 0.12)
    p.part("hinge", (0.45, 0, 0), Y, degrees)
    p.box((0, 1, 0), (0.9, 2, 0.05))
    p.paint()
    for side in SIDES:
        p.box((-0.33, 0.95, side * 0.05), (0.14, 0.03, 0.05))


def door_ajar(p):
    room_door(p, 50)


def plank_door(p):
    """Iron straps run from the hinges, and there is no handle."""
    frame(p, 0.6, 2, 0.9, 0.5)
    p.part("hinge", (0.6, 0, 0), Y)
    for k in range(5):
        p.box((k * 0.24 - 0.48, 1, 0), (0.23, 1.98, 0.08))
    p.paint()
    for y in (0.4, 1.6):
        p.box((0.15, y, 0), (0.9, 0.12, 0.12))
        p.rod((0.58, y - 0.1, 0), (0.58, y + 0.1, 0), 0.08)


def iron_gates(p):
    for side in SIDES:
        p.box((side * 1.75, 1.2, 0), (0.5, 2.4, 0.5))
    for side in SIDES:
        p.part("hinge", (side * 1.48, 0, 0), Y)
        for k in range(6):
            p.rod((side * (0.05 + k * 0.285), 0.1, 0), (side * (0.05 + k * 0.285), 2.4 - k * 0.1, 0), 0.03, 6)
        for y in (0.4, 1.6):
            p.box((side * 0.76, y, 0), (1.5, 0.08, 0.05))


def field_gate(p):
    for side in SIDES:
        p.box((side * 1.6, 0.6, 0), (0.18, 1.2, 0.18))
    p.part("hinge", (-1.5, 0, 0), Y)
    for y in (0.3, 0.6, 0.9):
        p.box((-0.04, y, 0), (2.94, 0.12, 0.05))
    for x in (-1.44, 1.36):
        p.box((x, 0.6, 0), (0.12, 0.85, 0.08))


def fridge(p):
    p.box((0, 0.9, 0), (0.7, 1.8, 0.6))
    for y, high in ((0.62, 1.12), (1.5, 0.56)):
        p.part("hinge", (0.35, 0, 0.3), Y)
        p.box((0, y, 0.33), (0.7, high, 0.06))
        p.paint()
        p.box((-0.28, 1.2 + (y - 1.2) * 0.3, 0.38), (0.03, 0.2, 0.05))


def cupboard(p):
    p.box((0, 0.45, 0), (1, 0.9, 0.5))
    p.paint()
    p.box((0, 0.92, 0.02), (1.04, 0.04, 0.56))
    for side in SIDES:
        p.part("hinge", (side * 0.48, 0, 0.25), Y)
        p.box((side * 0.243, 0.38, 0.26), (0.475, 0.56, 0.025))
        p.paint()
        p.box((side * 0.06, 0.58, 0.285), (0.02, 0.1, 0.03))


def dresser(p):
    for y in (0.05, 0.35, 0.65, 0.95):
        p.box((0, y, 0), (0.9, 0.03, 0.5))
    for side in SIDES:
        p.box((side * 0.45, 0.48, 0), (0.03, 0.96, 0.5))
    p.box((0, 0.5, -0.25), (0.9, 0.9, 0.02))
    for y in (0.2, 0.5, 0.8):
        p.part("slider", (0, y, 0), Z)
        p.tub((0, y, 0.02), (0.86, 0.26, 0.48), 0.02)
        p.paint()
        p.box((0, y, 0.275), (0.2, 0.03, 0.03))


def oven(p):
    p.box((0, 0.45, 0), (0.6, 0.9, 0.6))
    p.paint()
    for x in SIDES:
        for z in SIDES:
            p.disc((x * 0.15, 0.905, z * 0.15), Y, 0.1, 0.02)
    p.part("hinge", (0, 0.12, 0.3), X)
    p.box((0, 0.4, 0.315), (0.54, 0.56, 0.03))
    p.box((0, 0.62, 0.35), (0.44, 0.025, 0.04))


def washer(p):
    p.box((0, 0.45, 0), (0.62, 0.9, 0.6))
    p.part("hinge", (-0.22, 0, 0.3), Y)
    p.disc((0, 0.42, 0.32), Z, 0.22, 0.05, 16)
    p.box((0.19, 0.42, 0.355), (0.04, 0.1, 0.04))


def sea_chest(p, degrees=0):
    p.tub((0, 0.25, 0), (1, 0.5, 0.64), 0.05)
    p.paint()
    for side in SIDES:
        p.box((side * 0.35, 0.245, 0), (0.1, 0.5, 0.68))
    p.part("hinge", (0, 0.5, -0.32), X, degrees)
    arch = [(0.5 + 0.3 * np.sin(a), 0.32 * np.cos(a)) for a in np.linspace(0, np.pi, 7)]
    p.loft([[(x, y, z) for y, z in arch] for x in (-0.5, 0.5)])
    p.paint()
    for side in SIDES:
        p.loft([[(side * 0.35 + x, y * 1.06 - 0.03, z * 1.06) for y, z in arch] for x in (-0.05, 0.05)])
    p.box((0, 0.49, 0.34), (0.12, 0.16, 0.04))


def open_chest(p):
    sea_chest(p, -70)


def chest_ajar(p):
    sea_chest(p, -20)


def laptop(p):
    p.box((0, 0.01, 0), (0.34, 0.02, 0.24))
    p.part("hinge", (0, 0.02, -0.12), X, -105)
    p.box((0, 0.025, 0), (0.34, 0.01, 0.24))


def pedal_bin(p):
    p.lathe((0, 0, 0), Y, [(0, 0.18), (0.6, 0.2)])
    p.box((0, 0.03, 0.21), (0.1, 0.02, 0.1))
    p.part("hinge", (0, 0.6, -0.2), X)
    p.lathe((0, 0.6, 0), Y, [(0, 0.21), (0.03, 0.21), (0.07, 0.1)])
    p.box((0, 0.6, -0.21), (0.1, 0.05, 0.04))


def trapdoor(p):
    for side in SIDES:
        p.box((side * 0.75, 0.05, 0), (0.5, 0.1, 2))
        p.box((0, 0.05, side * 0.75), (1, 0.1, 0.5))
    p.part("hinge", (0, 0.1, -0.5), X)
    p.box((0, 0.09, 0), (0.98, 0.06, 0.98))
    p.ring((0, 0.135, 0.35), Y, 0.08, 0.03, 0.02, 8)


def lever(p):
    p.box((0, 0.04, 0), (0.35, 0.08, 0.6))
    p.disc((0, 0.1, 0), X, 0.1, 0.2)
    p.part("hinge", (0, 0.1, 0), X, 35)
    p.rod((0, 0.1, 0), (0, 0.8, 0), 0.025)
    p.paint()
    p.rod((0, 0.75, 0), (0, 0.95, 0), 0.045)


def barrier(p):
    p.box((0, 0.55, 0), (0.35, 1.1, 0.3))
    p.part("hinge", (0, 0.95, 0.18), Z)
    p.box((1.3, 0.95, 0.18), (3.2, 0.12, 0.06))


def seesaw(p):
    p.box((0, 0.22, 0), (0.3, 0.44, 0.2))
    p.part("hinge", (0, 0.45, 0), X, 12)
    p.box((0, 0.46, 0), (0.25, 0.05, 3))
    for z in SIDES:
        p.box((0, 0.58, z * 1.1), (0.22, 0.2, 0.03))


def desk_fan(p):
    p.disc((0, 0.02, 0), Y, 0.16, 0.04)
    p.rod((0, 0, 0), (0, 0.4, 0), 0.025)
    p.rod((0, 0.42, -0.08), (0, 0.42, 0.08), 0.06)
    p.part("wheel", (0, 0.42, 0.1), Z)
    p.disc((0, 0.42, 0.1), Z, 0.04, 0.05)
    p.blades((0, 0.42, 0.11), Z, 3, (0.1, 0.18, 0.008))


def ceiling_fan(p):
    """Its blades outweigh what holds them, which is above."""
    p.disc((0, 0.5, 0), Y, 0.09, 0.05)
    p.rod((0, 0.5, 0), (0, 0.2, 0), 0.02)
    p.part("wheel", (0, 0.15, 0), Y)
    p.disc((0, 0.15, 0), Y, 0.12, 0.12)
    p.paint()
    p.blades((0, 0.15, 0), Y, 5, (0.65, 0.012, 0.14))


def wind_turbine(p):
    p.lathe((0, 0, 0), Y, [(0, 0.25), (6, 0.12)])
    p.box((0, 6.1, -0.1), (0.4, 0.4, 1))
    p.part("wheel", (0, 6.1, 0.55), Z)
    p.lathe((0, 6.1, 0.4), Z, [(0, 0.2), (0.25, 0.18), (0.45, 0.03)])
    p.blades((0, 6.1, 0.55), Z, 3, (0.25, 2.8, 0.05), 20)


def water_mill(p):
    p.box((0, 0.9, 0), (2, 1.8, 2.4))
    p.paint()
    p.loft([[(-1.15, 1.75, z), (1.15, 1.75, z), (0, 2.7, z)] for z in (-1.35, 1.35)])
    p.paint()
    p.box((0, 0.55, 1.21), (0.6, 1.1, 0.06))
    p.part("wheel", (1.35, 0.95, 0), X)
    for x in (1.15, 1.55):
        p.ring((x, 0.95, 0), X, 0.85, 0.06, 0.12)
    p.rod((0.9, 0.95, 0), (1.65, 0.95, 0), 0.09)
    p.blades((1.35, 0.95, 0), X, 8, (0.4, 0.88, 0.04))


def valve(p):
    p.rod((-0.6, 0.15, 0), (0.6, 0.15, 0), 0.12)
    p.rod((0, 0.15, 0), (0, 0.5, 0), 0.04)
    p.spoked((0, 0.5, 0), 0.22, 0.03, Y, 0)
    p.blades((0, 0.5, 0), Y, 3, (0.2, 0.02, 0.02))


def well(p):
    p.ring((0, 0.35, 0), Y, 0.7, 0.7, 0.15)
    for side in SIDES:
        p.box((side * 0.62, 1.2, 0), (0.1, 1.2, 0.12))
    p.paint()
    p.loft([[(x, 1.78, -0.7), (x, 1.78, 0.7), (x, 2.25, 0)] for x in (-0.85, 0.85)])
    p.part("wheel", (0, 1.25, 0), X)
    p.rod((-0.55, 1.25, 0), (0.55, 1.25, 0), 0.1)
    p.rod((-0.7, 1.25, 0), (0.8, 1.25, 0), 0.03)
    p.box((0.8, 1.13, 0), (0.04, 0.3, 0.05))
    p.rod((0.8, 1, 0), (1, 1, 0), 0.025)


def office_chair(p):
    p.rod((0, 0.05, 0), (0, 0.45, 0), 0.03)
    p.blades((0, 0.04, 0), Y, 5, (0.32, 0.04, 0.04))
    p.part("hinge", (0, 0.45, 0), Y)
    p.box((0, 0.48, 0), (0.46, 0.07, 0.46))
    p.box((0, 0.78, -0.22), (0.44, 0.56, 0.06), about((0, 0.5, -0.22), X, -8))


def signboard(p):
    """It hangs from a bracket."""
    p.box((0, 1.2, 0), (0.12, 2.4, 0.12))
    p.box((0.5, 2.2, 0), (1.1, 0.08, 0.08))
    p.part("hinge", (0.6, 2.18, 0), X)
    p.box((0.6, 1.8, 0), (0.7, 0.5, 0.05))
    for x in (0.35, 0.85):
        p.box((x, 2.11, 0), (0.03, 0.16, 0.03))


def drawbridge(p):
    frame(p, 0.8, 2.2, 1, 0.8)
    p.part("hinge", (0, 0.06, 0.4), X, -30)
    p.box((0, 0.06, 1.45), (1.56, 0.1, 2.1))
