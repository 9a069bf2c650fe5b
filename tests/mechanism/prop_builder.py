"""Props from boxes and cylinders, as low-polygon artists make them: shells run into each other, and few are tidy."""

import numpy as np
from gltf_model import Model, matrix_of, turn

X, Y, Z = np.eye(3)
SIDES = (1, -1)


def about(pivot, axis, degrees):
    return matrix_of(pivot, turn(axis, degrees)) @ matrix_of(-np.array(pivot, float))


class Prop:
    """Y is up. `shells` holds the part, material, points and triangles of each; part 0 is the base."""

    def __init__(self):
        self.shells, self.joints, self.number, self.material, self.map = [], [], 0, 0, np.eye(4)

    def part(self, kind=None, pivot=(0, 0, 0), axis=X, degrees=0):
        """Starts a part, which is fixed if it has no kind. It and all later ones are turned by `degrees`."""
        self.number, self.material = self.number + 1, 0
        if kind:
            self.joints.append((kind, (self.map @ [*pivot, 1])[:3], self.map[:3, :3] @ axis))
        self.map = self.map @ about(pivot, axis, degrees)

    def paint(self):
        """The part's later shells have another material."""
        self.material += 1

    def loft(self, rings, moved=None, closed=False):
        rings = np.array(rings, float)
        count, sides = rings.shape[:2]
        faces = []
        for k in range(sides):
            after = (k + 1) % sides
            for ring in range(count - (not closed)):
                a, b = ring * sides, (ring + 1) % count * sides
                faces += [(a + k, a + after, b + after), (a + k, b + after, b + k)]
            if k and after and not closed:
                last = (count - 1) * sides
                faces += [(0, after, k), (last, last + k, last + after)]
        matrix = self.map if moved is None else self.map @ moved
        points = rings.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
        self.shells.append((self.number, self.material, points, np.array(faces)))

    def box(self, centre, size, moved=None):
        corners = [[(-1, -1, z), (1, -1, z), (1, 1, z), (-1, 1, z)] for z in (-1, 1)]
        self.loft(np.array(corners) * size / 2 + centre, moved)

    def prism(self, centre, axis, outline, width, bevel=0.02):
        """A convex `outline`, in the two other coordinates in their order, drawn out along X, Y or Z and chamfered."""
        flat = np.array(outline, float) @ np.eye(3)[axis == 0]
        inset = flat - bevel * np.sign(flat - flat.mean(0))
        steps = ((inset, -width / 2), (flat, bevel - width / 2), (flat, width / 2 - bevel), (inset, width / 2))
        self.loft([ring + axis * along + centre for ring, along in steps])

    def block(self, centre, size):
        """A chamfered box."""
        outline = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * size[:2] / 2
        self.prism(centre, Z, outline, size[2], min(size) / 6)

    def wear(self, amount):
        """Moves each corner of the last part a little, as if it were modelled by eye."""
        random = np.random.default_rng(len(self.shells))
        for part, _, points, _ in self.shells:
            if part == self.number:
                points += random.uniform(-amount, amount, points.shape)

    def treaded(self, hub, radius, width, sides=10, lugs=0):
        """A wheel with a dished hubcap and three nuts on its outer side."""
        out, half = X * (np.sign(hub[0]) or 1), width / 2
        self.part("wheel", hub)
        tyre = [(-half, 0.85), (-half / 2, 1), (half / 2, 1), (half, 0.85), (half, 0.6), (half / 2, 0.55)]
        self.lathe(hub, out, [(along, share * radius) for along, share in tyre], sides)
        for k in range(lugs):
            self.box(hub + Y * radius, (width, radius / 5, radius / 4), about(hub, X, 360 * k / lugs))
        self.paint()
        self.lathe(hub, out, [(half / 3, radius * 0.4), (half * 1.1, radius * 0.2)], 6)
        for k in range(3):
            self.box(hub + out * half * 0.6 + Y * radius * 0.45, [radius / 9] * 3, about(hub, X, 120 * k))

    def tub(self, centre, size, wall):
        """A box with no top."""
        outer, square = np.array(size) / 2, np.array([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)])
        steps = ((0, -outer[1]), (0, outer[1]), (wall, outer[1]), (wall, wall - outer[1]))
        self.loft([square * (outer - inset) + Y * y + centre for inset, y in steps])

    def lathe(self, start, axis, profile, sides=12, closed=False):
        """`profile` holds pairs of a distance along the axis and a radius."""
        u = np.cross(axis, Y if abs(axis[1]) < 0.9 else X)
        angles = 2 * np.pi * (np.arange(sides)[:, None] + 0.5) / sides
        circle = (np.cos(angles) * u + np.sin(angles) * np.cross(axis, u)) / np.linalg.norm(u)
        self.loft([start + axis * along + circle * radius for along, radius in profile], closed=closed)

    def rod(self, start, end, radius, sides=8):
        way = np.subtract(end, start)
        self.lathe(start, way / np.linalg.norm(way), [(0, radius), (np.linalg.norm(way), radius)], sides)

    def disc(self, centre, axis, radius, width, sides=12):
        self.lathe(centre, axis, [(-width / 2, radius), (width / 2, radius)], sides)

    def ring(self, centre, axis, radius, width, thick, sides=16):
        half, inner = width / 2, radius - thick
        self.lathe(centre, axis, [(-half, radius), (half, radius), (half, inner), (-half, inner)], sides, True)

    def tyre(self, hub, radius, width):
        self.part("wheel", hub)
        self.disc(hub, X, radius, width)
        self.paint()
        self.disc(hub, X, radius * 0.55, width * 1.15)

    def spoked(self, hub, radius, width, axis=X, spokes=3):
        self.part("wheel", hub, axis)
        self.ring(hub, axis, radius, width, radius / 7)
        self.paint()
        self.disc(hub, axis, radius / 5, width * 1.6)
        for k in range(spokes):
            self.box(hub, Y * 1.8 * radius + width / 2, about(hub, axis, 180 * k / spokes))

    def steers(self, *hubs):
        self.joints += [("steer", np.array(hub), Y) for hub in hubs]

    def blades(self, hub, axis, count, size, phase=10):
        """`size` is that of the blade which points up, or along X if the axis is upright."""
        out = X if abs(axis[1]) > 0.9 else Y
        for k in range(count):
            self.box(hub + out * size * 0.52, size, about(hub, axis, phase + 360 * k / count))

    def save(self, file, grouping="parts", matrix=None):
        """One node with no name. It has a primitive for each of the `parts`, for their `materials`, or for `all`."""
        model, groups, matrix = Model(), {}, np.eye(4) if matrix is None else matrix
        for part, material, points, faces in self.shells:
            key = {"parts": part, "materials": (part, material), "all": 0}[grouping]
            old, triangles = groups.get(key, (np.zeros((0, 3)), np.zeros((0, 3))))
            groups[key] = (
                np.vstack([old, points @ matrix[:3, :3].T + matrix[:3, 3]]),
                np.vstack([triangles, faces + len(old)]),
            )
        primitives = [
            {"attributes": {"POSITION": model.add(points)}, "indices": model.add(faces.ravel(), 5125)}
            for points, faces in groups.values()
        ]
        model.json |= {"meshes": [{"primitives": primitives}], "nodes": [{"mesh": 0}], "scenes": [{"nodes": [0]}]}
        return model.save(file)
