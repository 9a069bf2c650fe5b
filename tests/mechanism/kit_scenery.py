"""Buildings and set pieces, as in game kits: the moving part is often small. Each function fills a Prop."""

import numpy as np
from kit_furniture import arch
from kit_machines import hexagon_tile
from prop_builder import SIDES, X, Y, Z, about


def town_gate(p):
    hexagon_tile(p, 1.15)
    for x in SIDES:
        p.block((x * 0.68, 0.45, 0), (0.64, 0.9, 0.5))
    p.block((0, 0.95, 0), (2, 0.3, 0.6))
    for x in np.linspace(-0.9, 0.9, 6):
        p.block((x, 1.15, 0.25), (0.18, 0.14, 0.1))
    for side in SIDES:
        p.part("hinge", (side * 0.37, 0, 0), Y)
        p.prism((0, 0, 0), Z, [(0, 0.01), (side * 0.38, 0.01), (side * 0.38, 0.6), (0, 0.8)], 0.07, 0.01)
        p.paint()
        for y in (0.15, 0.5):
            p.block((side * 0.24, y, 0), (0.28, 0.05, 0.1))
        p.wear(0.004)


def picket_gate(p):
    for x in (-1, -0.35, 0.35, 1):
        p.block((x, 0.3, 0), (0.1, 0.6, 0.1))
    for x in SIDES:
        for y in (0.2, 0.45):
            p.block((x * 0.68, y, 0), (0.62, 0.07, 0.04))
    p.wear(0.006)
    p.part("hinge", (-0.3, 0, 0), Y, -25)
    for x in (-0.23, -0.08, 0.08, 0.23):
        p.prism((x, 0, 0.02), Z, arch(0.05, 0.06, 0.5, 0.05), 0.03, 0.005)
    for y in (0.17, 0.42):
        p.block((0, y, -0.01), (0.6, 0.06, 0.04))
    p.wear(0.004)


def cell_door(p):
    for x in (*np.linspace(-2, -0.7, 5), *np.linspace(0.7, 2, 5)):
        p.rod((x, 0, 0), (x, 3, 0), 0.06, 6)
    for y in (2.4, 3):
        p.block((0, y, 0), (4.1, 0.16, 0.2))
    p.part("hinge", (0.62, 0, 0), Y)
    for x in (-0.55, -0.18, 0.18, 0.55):
        p.rod((x, 0.08, 0), (x, 2.25, 0), 0.05, 6)
    for y in (0.15, 1.15, 2.22):
        p.block((0, y, 0), (1.24, 0.12, 0.14))
    p.paint()
    p.block((-0.45, 1.15, 0), (0.3, 0.36, 0.24))


def floor_grate(p):
    for side in SIDES:
        p.block((side * 1.5, 0.1, 0), (1, 0.2, 4))
        p.block((0, 0.1, side * 1.5), (2.05, 0.2, 1))
    p.part("hinge", (0, 0.2, -1), X, -60)
    for k in np.linspace(-0.92, 0.92, 5):
        p.block((k, 0.18, 0), (0.12, 0.1, 1.96))
        p.block((0, 0.2, k), (1.96, 0.08, 0.12))


def pump_jack(p):
    p.block((0, 0.08, 0), (1, 0.16, 3))
    for x in SIDES:
        for z in SIDES:
            p.rod((x * 0.4, 0.1, z * 0.45), (x * 0.12, 1.7, 0), 0.05, 4)
    p.block((0, 0.35, -1.1), (0.5, 0.4, 0.5))
    p.part("hinge", (0, 1.75, 0), X, 12)
    p.block((0, 1.8, 0), (0.16, 0.2, 2.4))
    p.paint()
    p.prism((0, 0, 0), X, [(1.3, 1.15), (1.4, 1.4), (1.9, 1.5), (2.2, 1.3), (2, 1.1)], 0.22)


def siege_ram(p):
    p.prism((0, 0, 0), Z, [(-0.75, 0.9), (0.75, 0.9), (0, 1.6)], 2.4)
    for x in SIDES:
        p.block((x * 0.6, 0.3, 0), (0.14, 0.14, 2.4))
        for z in (-1, 0, 1):
            p.block((x * 0.6, 0.62, z), (0.12, 0.62, 0.12))
    p.paint()
    p.rod((0, 0.75, -1.2), (0, 0.75, 1.7), 0.16, 7)
    for x in SIDES:
        for z in SIDES:
            hub = (x * 0.75, 0.28, z * 0.8)
            p.part("wheel", hub)
            for k, long in ((-1, 0.4), (0, 0.56), (1, 0.4)):
                outline = [(-long / 2, -0.09), (long / 2, -0.09), (long / 2, 0.09), (-long / 2, 0.09)]
                p.prism(np.add(hub, Z * k * 0.185), X, outline, 0.1, 0.01)
            p.disc(hub, X, 0.06, 0.2, 6)


def forklift(p):
    p.block((0, 0.5, -0.2), (0.9, 0.55, 1.5))
    p.block((0, 1.7, -0.1), (0.9, 0.06, 1))
    for x in SIDES:
        p.rod((x * 0.4, 0.7, -0.55), (x * 0.4, 1.7, -0.55), 0.04, 4)
        p.block((x * 0.3, 1, 0.6), (0.1, 1.9, 0.12))
    p.paint()
    for x in SIDES:
        p.block((x * 0.25, 0.12, 1.1), (0.1, 0.04, 0.95))
    for x in SIDES:
        p.treaded((x * 0.45, 0.3, 0.25), 0.3, 0.22, 8)
        p.treaded((x * 0.42, 0.19, -0.7), 0.19, 0.16, 8)
    p.steers((0.45, 0.3, 0.25), (-0.45, 0.3, 0.25))


def moon_rover(p):
    p.block((0, 0.75, 0), (0.9, 0.35, 1.6))
    p.rod((0.3, 0.9, -0.6), (0.3, 1.5, -0.6), 0.015, 4)
    for x in SIDES:
        for z in (-0.7, 0, 0.7):
            p.rod((x * 0.4, 0.65, z), (x * 0.62, 0.27, z), 0.04, 4)
    for x in SIDES:
        for z in (-0.7, 0, 0.7):
            p.treaded((x * 0.8, 0.27, z), 0.26, 0.42, 6)
    p.steers((0.8, 0.27, 0.7), (-0.8, 0.27, 0.7))
    p.part("hinge", (-0.15, 0.92, 0.5), Y, 30)
    p.rod((-0.15, 0.9, 0.5), (-0.15, 1.4, 0.5), 0.05)
    p.block((-0.15, 1.45, 0.55), (0.4, 0.16, 0.26))


def roof_fan(p):
    p.tub((0, 0.3, 0), (1.6, 0.6, 1), 0.08)
    p.ring((0.25, 0.6, 0), Y, 0.46, 0.1, 0.05)
    p.rod((0.25, 0.05, 0), (0.25, 0.5, 0), 0.05)
    p.block((-0.5, 0.58, 0), (0.56, 0.06, 0.96))
    p.part("wheel", (0.25, 0.55, 0), Y)
    p.disc((0.25, 0.55, 0), Y, 0.09, 0.08, 6)
    for k in range(6):
        p.box((0.48, 0.55, 0), (0.32, 0.01, 0.15), about((0.25, 0, 0), Y, 60 * k) @ about((0, 0.55, 0), X, 25))


def wind_farm(p):
    hexagon_tile(p, 1.1)
    p.lathe((0.2, 0, -0.2), Y, [(0, 0.12), (1.8, 0.06)], 8)
    p.block((0.2, 1.85, -0.22), (0.16, 0.16, 0.42))
    hub = (0.2, 1.85, 0.07)
    p.part("wheel", hub, Z)
    p.lathe((0.2, 1.85, 0.02), Z, [(0, 0.08), (0.1, 0.07), (0.18, 0.01)], 8)
    p.paint()
    for k in range(3):
        stations = ((1.9, 0.02), (2.05, 0.07), (2.65, 0.015))
        rings = [[(0.18, y, 0.06), (0.2 + wide, y, 0.07), (0.18, y, 0.09)] for y, wide in stations]
        p.loft(rings, about(hub, Z, 15 + 120 * k))


def microwave(p):
    p.block((0, 0.32, 0), (1.1, 0.6, 0.7))
    p.paint()
    for y in (0.2, 0.4):
        p.disc((0.43, y, 0.36), Z, 0.05, 0.05, 8)
    p.part("hinge", (-0.53, 0, 0.36), Y)
    p.block((-0.11, 0.32, 0.37), (0.84, 0.54, 0.05))
    p.paint()
    p.box((-0.16, 0.32, 0.395), (0.58, 0.36, 0.01))
    p.paint()
    p.block((0.24, 0.32, 0.42), (0.04, 0.4, 0.06))


def grill(p):
    p.prism((0, 0, 0), X, [(0.75, -0.2), (0.75, 0.2), (1, 0.33), (1, -0.33)], 1)
    for x in SIDES:
        p.block((x * 0.72, 0.96, 0), (0.46, 0.04, 0.5))
        for z in SIDES:
            p.block((x * 0.42, 0.4, z * 0.2), (0.05, 0.8, 0.05))
    p.part("hinge", (0, 1, -0.33), X)
    p.prism((0, 0, 0), X, np.array(arch(0.33, 1, 1.05, 0.28))[:, ::-1], 1)
    p.paint()
    p.block((0, 1.1, 0.36), (0.5, 0.04, 0.08))


def telescope(p):
    for k in range(3):
        p.rod((0.5 * np.sin(2.1 * k), 0, 0.5 * np.cos(2.1 * k)), (0, 1, 0), 0.03, 5)
    p.disc((0, 1, 0), Y, 0.1, 0.08, 8)
    p.part("hinge", (0, 1.04, 0), Y, 40)
    p.block((0, 1.07, 0), (0.34, 0.06, 0.14))
    for x in SIDES:
        p.block((x * 0.15, 1.22, 0), (0.04, 0.3, 0.12))
    p.part("hinge", (0, 1.3, 0), X, -25)
    p.lathe((0, 1.3, -0.5), Z, [(0, 0.04), (0.15, 0.04), (0.15, 0.11), (1.1, 0.13)], 10)
    p.paint()
    p.disc((0, 1.3, 0.6), Z, 0.15, 0.12, 10)


def steamer(p):
    p.prism((0, 0.25, 0), Y, [(-0.6, -1.6), (0.6, -1.6), (0.6, 1), (0, 2), (-0.6, 1)], 0.5, 0.1)
    p.paint()
    p.block((0, 0.75, -0.2), (0.85, 0.55, 1.8))
    p.paint()
    p.rod((0, 1, 0.3), (0, 1.7, 0.3), 0.13)
    for side in SIDES:
        hub = (side * 0.78, 0.6, -0.3)
        p.part("wheel", hub)
        p.rod((side * 0.4, 0.6, -0.3), (side * 0.95, 0.6, -0.3), 0.07, 6)
        p.blades(hub, X, 8, np.array((0.28, 0.48, 0.03)))
