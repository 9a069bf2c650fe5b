// Which way a model stands and faces, and where its mirror plane is.
import { Plane, Vector3 } from "three";
import type { MeshCheck } from "../work/reports";
import type { Model } from "./model";

/** Unit vectors, at right angles. */
export interface BodyAxes {
  up: Vector3;
  forward: Vector3;
  left: Vector3;
}

export const axisWords = ["+x", "-x", "+y", "-y", "+z", "-z"];

function axisOf(word: string): Vector3 | undefined {
  const axis = "xyz".indexOf(word.toLowerCase().at(-1) ?? " ");
  return axis < 0 ? undefined : new Vector3().setComponent(axis, word.startsWith("-") ? -1 : 1);
}

/** The nearest of `axisWords`. */
export const wordOf = (direction: Vector3): string =>
  axisWords.reduce((a, b) => ((axisOf(b)?.dot(direction) ?? 0) > (axisOf(a)?.dot(direction) ?? 0) ? b : a));

/** As `stated`, or else as the rig has it, or else as the check found. */
export function bodyAxesOf(
  model: Model | undefined,
  stated: { up: string; forward: string } | null,
  check: MeshCheck | null,
): BodyAxes {
  const vector = (numbers?: number[]): Vector3 | undefined => numbers && new Vector3().fromArray(numbers);
  const found = check?.plan === "none" ? null : check;
  const up = axisOf(stated?.up ?? "") ?? vector(model?.facing.up) ?? vector(found?.up) ?? new Vector3(0, 1, 0);
  const [paired, checked] = [model?.left()?.cross(up), vector(found?.forward)];
  // The pairs are a little off wherever one side was moved alone.
  const own = paired && (checked?.dot(paired) ?? 0) < 0.95 ? paired : checked;
  const candidates = [axisOf(stated?.forward ?? ""), vector(model?.facing.forward), own];
  const level = [...candidates, axisOf("+z")].find((each) => each && each.clone().cross(up).length() > 0.7);
  const forward = (level ?? new Vector3(0, -1, 0)).projectOnPlane(up).normalize();
  return { up, forward, left: up.clone().cross(forward) };
}

/** The middle of the box's underside. */
export const footOf = ({ box }: Model, up: Vector3): Vector3 =>
  box.getCenter(new Vector3()).addScaledVector(up, -Math.abs(box.getSize(new Vector3()).dot(up)) / 2);

/**
 * The plane in which most of the skin has an image. The mesh decides, since the rig may be wrong, but it must be clear
 * to overrule the body axes. The normal is to their left if it can be.
 */
export function mirrorPlane(model: Model, { left }: BodyAxes): Plane {
  const [cell, clearLead] = [model.size / 40, 0.25];
  const points = model.samples.map(({ rest }) => rest).filter((point) => model.box.containsPoint(point));
  const cellOf = (point: Vector3): string => point.clone().divideScalar(cell).floor().toArray().join();
  const filled = new Set(points.map(cellOf));
  const image = new Vector3();
  const planes = [left, ...["+x", "+y", "+z"].flatMap((word) => axisOf(word) ?? [])].flatMap((normal) => {
    const heights = points.map((point) => point.dot(normal)).sort((a, b) => a - b);
    const middles = [0, model.box.getCenter(image).dot(normal), heights[heights.length >> 1] ?? 0];
    return middles.map((height) => {
      const plane = new Plane(normal.clone(), -height);
      const matched = points.filter((point) => filled.has(cellOf(reflected(image.copy(point), plane)))).length;
      return { plane, score: matched / points.length + (normal === left ? clearLead : 0) };
    });
  });
  return planes.reduce((a, b) => (b.score > a.score ? b : a)).plane;
}

/** It changes `point`. */
export const reflected = (point: Vector3, plane: Plane): Vector3 =>
  point.addScaledVector(plane.normal, -2 * plane.distanceToPoint(point));
