// Putting a model in a pose: a moment of a clip, then rotations by hand, then the rules that glTF cannot hold.
import { MathUtils, PropertyBinding, Quaternion, Vector3, type AnimationClip, type Interpolant } from "three";
import type { Point, Report } from "../work/reports";
import type { Joint, Model } from "./model";

/** A clip, or the second of the test clip that holds one pose. */
export interface Track {
  id: string;
  name: string;
  kind: "clip" | "pose";
  clip: AnimationClip;
  start: number;
  duration: number;
  loops: boolean;
}

/**
 * By joint name: a rotation vector from rest in degrees, in the joint's own axes. A mechanism's joint has its setting
 * first. Each takes the place of what a clip does to that joint.
 */
export type JointAngles = ReadonlyMap<string, Point>;

export const fullestPose = 0.5;

export function tracksOf(model: Model, report: Report | null): Track[] {
  const ids = new Set<string>();
  const tracks = model.clips.map((clip, k): Track => {
    const id = `clip:${clip.name}` + (ids.has(clip.name) ? `:${String(k)}` : "");
    ids.add(clip.name);
    const loops = (clip.userData as { sinew?: { loop?: boolean } }).sinew?.loop !== false;
    return { id, name: clip.name, kind: "clip", clip, start: 0, duration: clip.duration, loops };
  });
  const clip = model.clips.find(({ name }) => name === "range_of_motion");
  if (!clip) return tracks;
  const poses = report?.pose_measures?.map(({ pose }, k): Track => ({
    id: `pose:${pose}`,
    name: pose,
    kind: "pose",
    clip,
    start: k,
    duration: 1,
    loops: true,
  }));
  return [...tracks, ...(poses ?? [])];
}

export function quaternionOf(degrees: Point): Quaternion {
  const axis = new Vector3(...degrees);
  const angle = MathUtils.degToRad(axis.length());
  return new Quaternion().setFromAxisAngle(axis.normalize(), angle);
}

export function degreesOf({ x, y, z, w }: Quaternion): Point {
  const axis = new Vector3(x, y, z).multiplyScalar(w < 0 ? -1 : 1);
  return axis.setLength(MathUtils.radToDeg(2 * Math.atan2(axis.length(), Math.abs(w)))).toArray();
}

interface Channel {
  keys: Interpolant;
  binding: { setValue(values: ArrayLike<number>, offset: number): void };
}

const channels = new WeakMap<AnimationClip, Channel[]>();

/** three.js's mixer skips a value that it wrote last time, so it cannot share joints with a hand. */
function applyClip(model: Model, clip: AnimationClip, time: number): void {
  const bound =
    channels.get(clip) ??
    clip.tracks.map((track) => ({
      keys: (track as unknown as { createInterpolant(): Interpolant }).createInterpolant(),
      binding: PropertyBinding.create(model.root, track.name) as unknown as Channel["binding"],
    }));
  channels.set(clip, bound);
  for (const { keys, binding } of bound) binding.setValue(keys.evaluate(time), 0);
}

const inOwnAxes = (joint: Joint, world: Vector3): Vector3 => world.applyQuaternion(joint.orientation.clone().invert());
const turnFromRest = (joint: Joint): Quaternion => joint.local.clone().invert().multiply(joint.node.quaternion);
const nextOf = (joint: Joint): Joint | undefined =>
  joint.children.find((child) => child.role && !child.notes.drive) ??
  joint.children.find((child) => !child.notes.drive);

function alongBone(joint: Joint): Vector3 {
  const next = nextOf(joint);
  return next ? inOwnAxes(joint, next.place.clone().sub(joint.place).normalize()) : new Vector3(0, 1, 0);
}

/** A twist about the bone in radians, followed by a swing across it. */
function split(turn: Quaternion, along: Vector3): { swing: Quaternion; twist: number } {
  const sign = turn.w < 0 ? -1 : 1;
  const twist = 2 * Math.atan2(sign * along.dot(new Vector3(turn.x, turn.y, turn.z)), sign * turn.w);
  return { twist, swing: turn.clone().multiply(new Quaternion().setFromAxisAngle(along, -twist)) };
}

/** The rules of helpers and correctives are in docs/testing.md. */
function driveHelper(helper: Joint): void {
  const { parent, notes } = helper;
  if (!parent || !notes.drive) return;
  const [along, turn, next] = [alongBone(parent), turnFromRest(parent), nextOf(parent)];
  const own = split(turn, along);
  const nextTwist = next ? split(next.node.quaternion.clone().multiply(next.local.clone().invert()), along).twist : 0;
  const twist = (notes.drive.twist ?? 0) * own.twist + (notes.drive.next_twist ?? 0) * nextTwist;
  const swing = new Quaternion().slerp(own.swing, notes.drive.swing ?? 0);
  const driven = turn.invert().multiply(swing).multiply(new Quaternion().setFromAxisAngle(along, twist));
  helper.node.quaternion.multiplyQuaternions(driven, helper.local);
}

export function setShape(model: Model, name: string, weight: number): void {
  for (const { mesh } of model.pieces) {
    const index = mesh.morphTargetDictionary?.[name];
    if (typeof index === "number" && mesh.morphTargetInfluences) mesh.morphTargetInfluences[index] = weight;
  }
}

export function shapeOf(model: Model, name: string): number {
  const { mesh } = model.pieces.find((piece) => typeof piece.mesh.morphTargetDictionary?.[name] === "number") ?? {};
  return mesh?.morphTargetInfluences?.[mesh.morphTargetDictionary?.[name] ?? 0] ?? 0;
}

function driveCorrectives(model: Model, joint: Joint): void {
  for (const { target, axis, from, peak, to } of joint.notes.correctives ?? []) {
    const swing = new Vector3(...degreesOf(split(turnFromRest(joint), alongBone(joint)).swing));
    const degrees = swing.dot(new Vector3(...axis));
    const falling = to > peak ? (to - degrees) / (to - peak) : 1;
    const weight = Math.max(0, degrees < peak ? (degrees - from) / (peak - from) : falling);
    setShape(model, target, weight);
  }
}

export function applyDrivers(model: Model): void {
  for (const joint of model.joints) {
    driveHelper(joint);
    driveCorrectives(model, joint);
  }
}

/** Undefined if neither the joint nor its driver is turned by hand. */
function settingOf(model: Model, joint: Joint, turns: JointAngles): number | undefined {
  const driver = model.joint(joint.hinge?.driverName);
  if (!driver) return turns.get(joint.name)?.[0];
  const setting = settingOf(model, driver, turns);
  return setting === undefined ? undefined : (joint.hinge?.ratio ?? 1) * setting;
}

const scaleAbove = ({ node }: Joint): number => node.parent?.getWorldScale(new Vector3()).x ?? 1;

/** A mechanism's joint has X as its axis. */
function moveHinge(model: Model, joint: Joint, turns: JointAngles): void {
  const { node, hinge } = joint;
  const setting = settingOf(model, joint, turns);
  if (setting === undefined) return;
  node.position.copy(joint.offset);
  node.quaternion.copy(joint.local);
  if (hinge?.type === "slider") node.translateX(setting / scaleAbove(joint));
  else if (hinge?.type === "ball") node.rotateY(MathUtils.degToRad(setting));
  else if (hinge?.type === "hinge" || hinge?.type === "wheel") node.rotateX(MathUtils.degToRad(setting));
}

/** The joint's present pose, as an entry of `JointAngles`. */
export function anglesOf(joint: Joint): Point {
  const { node, hinge } = joint;
  const degrees = degreesOf(turnFromRest(joint));
  if (!hinge) return degrees;
  if (hinge.type !== "slider") return [degrees[hinge.type === "ball" ? 1 : 0], 0, 0];
  const slide = node.position.clone().sub(joint.offset).applyQuaternion(joint.local.clone().invert());
  return [slide.x * scaleAbove(joint), 0, 0];
}

function aimPistons(model: Model): void {
  model.root.updateMatrixWorld(true);
  for (const joint of model.joints) {
    const target = model.joint(joint.hinge?.targetName);
    if (!target) continue;
    const was = inOwnAxes(joint, target.place.clone().sub(joint.place)).normalize();
    const now = joint.node.worldToLocal(target.node.getWorldPosition(new Vector3())).normalize();
    joint.node.quaternion.multiply(new Quaternion().setFromUnitVectors(was, now));
  }
}

export function pose(model: Model, track: Track | undefined, time: number, turns: JointAngles): void {
  model.toRest();
  if (track) applyClip(model, track.clip, track.start + Math.min(time, track.duration));
  if (turns.size > 0) {
    for (const joint of model.joints) {
      const turn = turns.get(joint.name);
      if (joint.hinge) moveHinge(model, joint, turns);
      else if (turn) joint.node.quaternion.multiplyQuaternions(joint.local, quaternionOf(turn));
    }
    applyDrivers(model);
    aimPistons(model);
  }
  model.root.updateMatrixWorld(true);
}
