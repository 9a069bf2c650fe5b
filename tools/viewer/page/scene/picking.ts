// From pixels to points inside the body, for markers and new limbs.
import { Vector2, type Vector3 } from "three";
import type { Pane } from "./pane";
import { hitsAlong, middleOf } from "./skin";

/** In pixels. The tip of a tail is easy to miss. */
const tolerance = 6;

/** The middle of the body under a pixel, or just beside it; or with `onSkin`, its surface. */
export function pointUnder({ model, lens }: Pane, at: Vector2, onSkin = false): Vector3 | undefined {
  if (!model) return undefined;
  const around = Array.from({ length: 8 }, (_, k) =>
    new Vector2(at.x + tolerance, at.y).rotateAround(at, (k * Math.PI) / 4),
  );
  const firstOf = (pixels: Vector2[]): Vector3 | undefined =>
    hitsAlong(
      model,
      pixels.map((pixel) => lens.ray(pixel)),
    ).flatMap((hits) => (onSkin ? hits[0]?.point : middleOf(hits)) ?? [])[0];
  return firstOf([at]) ?? firstOf(around);
}

function pixelAt(path: Vector2[], share: number): Vector2 {
  const steps = path.slice(1).map((to, k) => ({ from: path[k] ?? to, to, length: to.distanceTo(path[k] ?? to) }));
  let left = share * steps.reduce((sum, { length }) => sum + length, 0);
  for (const { from, to, length } of steps) {
    if (left < length) return from.clone().lerp(to, left / length);
    left -= length;
  }
  return path.at(-1) ?? new Vector2();
}

/**
 * The middle of the body at these fractions of a path's length. Where the path strays off the body, the point keeps the
 * depth of the one before. Empty if it begins off the body.
 */
export function pointsAlong(pane: Pane, path: Vector2[], shares: number[]): Vector3[] {
  const { model, lens } = pane;
  let last = pointUnder(pane, pixelAt(path, 0));
  const rays = shares.map((share) => lens.ray(pixelAt(path, share)));
  const hits = model ? hitsAlong(model, rays) : [];
  return rays.flatMap(
    (ray, k) => (last &&= middleOf(hits[k] ?? []) ?? ray.closestPointToPoint(last, last.clone())) ?? [],
  );
}
