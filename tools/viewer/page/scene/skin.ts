// Questions about a model's skin: what lies under the pointer, what moves it, and what it is joined to.
import { Triangle, Vector3, type Mesh, type Ray } from "three";
import type { Point } from "../work/reports";
import { forInfluences, posedVertex, posedVertices, vertexCount } from "./influences";
import type { Joint, Model, Piece } from "./model";

export interface SurfaceHit {
  piece: Piece;
  vertex: number;
  point: Vector3;
}

/** A number from 0 to 1 for each vertex of a piece. */
export type Heat = (piece: Piece) => Float32Array;

function forTriangles(mesh: Mesh, visit: (a: number, b: number, c: number) => void): void {
  const index = mesh.geometry.index;
  const corner = (k: number): number => index?.getX(k) ?? k;
  const count = index?.count ?? vertexCount(mesh);
  for (let k = 0; k + 2 < count; k += 3) visit(corner(k), corner(k + 1), corner(k + 2));
}

interface Hit extends SurfaceHit {
  distance: number;
  /** Whether the ray meets the triangle's front. */
  entering: boolean;
}

/** For each ray, the triangles that it meets in the present pose, the nearest first, each by its nearest corner. */
export function hitsAlong(model: Model, rays: Ray[]): Hit[][] {
  const [face, hit] = [new Triangle(), new Vector3()];
  const hits = rays.map((): Hit[] => []);
  for (const piece of model.pieces) {
    const points = posedVertices(piece.mesh);
    forTriangles(piece.mesh, (a, b, c) => {
      const corners = [
        face.a.fromArray(points, 3 * a),
        face.b.fromArray(points, 3 * b),
        face.c.fromArray(points, 3 * c),
      ];
      rays.forEach((ray, k) => {
        if (!ray.intersectTriangle(face.a, face.b, face.c, false, hit)) return;
        const gaps = corners.map((corner) => corner.distanceTo(hit));
        const vertex = [a, b, c][gaps.indexOf(Math.min(...gaps))] ?? a;
        const [distance, entering] = [hit.distanceTo(ray.origin), face.isFrontFacing(ray.direction)];
        hits[k]?.push({ piece, vertex, point: hit.clone(), distance, entering });
      });
    });
  }
  return hits.map((list) => list.sort((a, b) => a.distance - b.distance));
}

/** Half way through the first solid on a ray, however many layers that has. On a sheet, it is the first hit. */
export function middleOf(hits: Hit[]): Vector3 | undefined {
  const [first] = hits;
  let layers = 0;
  const exit = hits.find(({ entering }) => (layers += entering === first?.entering ? 1 : -1) === 0);
  return first?.point.clone().lerp((exit ?? first).point, 0.5);
}

/** The fraction of the model's area that a part covers, and the joint that holds most of that. */
export function measurePart(model: Model, heat: Heat): { share: number; holder: Joint | undefined } {
  const face = new Triangle();
  const held = new Map<Joint | null | undefined, number>();
  let [whole, covered] = [0, 0];
  for (const piece of model.pieces) {
    const [points, chosen] = [posedVertices(piece.mesh), heat(piece)];
    const areas = new Float32Array(chosen.length);
    forTriangles(piece.mesh, (a, b, c) => {
      face.a.fromArray(points, 3 * a);
      face.b.fromArray(points, 3 * b);
      face.c.fromArray(points, 3 * c);
      const third = face.getArea() / 3 || 0;
      for (const corner of [a, b, c]) areas[corner] = (areas[corner] ?? 0) + third;
    });
    areas.forEach((area, vertex) => {
      whole += area;
      if (!chosen[vertex]) return;
      covered += area;
      forInfluences(piece.mesh, vertex, (node, weight) => {
        const joint = model.carrierOf(node);
        const holder = joint?.notes.drive ? joint.parent : joint;
        held.set(holder, (held.get(holder) ?? 0) + area * weight);
      });
    });
  }
  return { share: covered / (whole || 1), holder: [...held].sort((a, b) => b[1] - a[1])[0]?.[0] ?? undefined };
}

/** The strongest first. */
export function weightsAt(model: Model, { piece, vertex }: SurfaceHit): { joint: string; weight: number }[] {
  const weights: { joint: string; weight: number }[] = [];
  forInfluences(piece.mesh, vertex, (node, weight) => {
    const joint = model.carrierOf(node);
    if (joint) weights.push({ joint: joint.name, weight });
  });
  return weights.sort((a, b) => b.weight - a.weight);
}

/** With those of its helpers, so that a repaired joint still shows all the skin that it moves. */
export const weightsOf =
  (model: Model, joint: Joint): Heat =>
  ({ mesh }) => {
    const heat = new Float32Array(vertexCount(mesh));
    let sum = 0;
    const add = (node: Parameters<Model["carrierOf"]>[0], weight: number): void => {
      const holder = model.carrierOf(node);
      if (holder === joint || (holder?.notes.drive && holder.parent === joint)) sum += weight;
    };
    for (let k = 0; k < heat.length; ++k) {
      sum = 0;
      forInfluences(mesh, k, add);
      heat[k] = sum;
    }
    return heat;
  };

/** The connected surface that the spot is on. Vertices in one place count as joined, as they do in sinew. */
export function shellAt(model: Model, spot: SurfaceHit): Heat {
  const cell = model.size * 1e-5;
  const places = new Map<string, number>();
  const above: number[] = [];
  const top = (id: number): number => {
    for (let up; (up = above[id] ?? id) !== id; id = up) above[id] = above[up] ?? up;
    return id;
  };
  const welded = new Map<Piece, Int32Array>();
  for (const piece of model.pieces) {
    const points = posedVertices(piece.mesh);
    const ids = Int32Array.from({ length: points.length / 3 }, (_, k) => {
      const key = points
        .subarray(3 * k, 3 * k + 3)
        .map((x) => Math.round(x / cell))
        .join();
      if (!places.has(key)) places.set(key, above.push(above.length) - 1);
      return places.get(key) ?? 0;
    });
    forTriangles(piece.mesh, (a, b, c) => {
      above[top(ids[b] ?? 0)] = above[top(ids[c] ?? 0)] = top(ids[a] ?? 0);
    });
    welded.set(piece, ids);
  }
  const wanted = top(welded.get(spot.piece)?.[spot.vertex] ?? 0);
  return (piece) => Float32Array.from(welded.get(piece) ?? [], (id) => Number(top(id) === wanted));
}

export const within =
  (centre: Vector3, radius: number): Heat =>
  ({ mesh }) => {
    const point = new Vector3();
    return new Float32Array(vertexCount(mesh)).map((_, k) =>
      Number(posedVertex(mesh, k, point).distanceTo(centre) <= radius),
    );
  };

export const wholePieces =
  (chosen: (piece: Piece) => boolean): Heat =>
  (piece) =>
    new Float32Array(vertexCount(piece.mesh)).fill(Number(chosen(piece)));

/** Tells where a point at rest has gone in the present pose, by the skin nearest to it. */
export function follower(model: Model, position: Point): () => Vector3 {
  const place = new Vector3(...position);
  let [nearest] = model.samples;
  for (const sample of model.samples) {
    if (nearest && sample.rest.distanceToSquared(place) < nearest.rest.distanceToSquared(place)) nearest = sample;
  }
  return () =>
    nearest ? posedVertex(nearest.mesh, nearest.vertex, new Vector3()).sub(nearest.rest).add(place) : place.clone();
}
