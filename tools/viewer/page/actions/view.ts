// What changes the view and the pose, but not the rig.
import { batch } from "@preact/signals";
import { MathUtils, Quaternion, Vector3 } from "three";
import { follow } from "../scene/retarget";
import type { Joint } from "../scene/model";
import { degreesOf, fullestPose, pose, setShape, anglesOf } from "../scene/posing";
import { follower } from "../scene/skin";
import * as state from "../state";
import type { Mark, Tool } from "../state";
import type { Point } from "../work/reports";
import { clipsToMake, refresh } from "./refresh";

/** Both sides of a comparison get their pose from the left one. */
export function poseSides(): void {
  const [left, right] = state.sides.value.map((side) => side.model);
  if (!left) return;
  if (state.heldAtRest.value) pose(left, undefined, 0, new Map());
  else {
    pose(left, state.track.value, state.time.value, state.jointAngles.value);
    for (const [name, weight] of state.shapes.value) setShape(left, name, weight);
  }
  if (right) follow(right, left);
}

export function useTool(tool: Tool): void {
  if (!state.canUse(tool)) return;
  batch(() => {
    state.tool.value = tool;
    state.picked.value = state.heldMarker.value = null;
    if (state.heldAtRest.value) state.playing.value = false;
  });
}

function leaveRest(): void {
  if (state.heldAtRest.value) useTool("select");
}

export function selectJoint(name: string | null): void {
  batch(() => {
    state.selected.value = name;
    state.probe.value = null;
  });
}

/** A clip that the rig lacks is generated first. */
export function chooseTrack(id: string): void {
  batch(() => {
    leaveRest();
    state.trackId.value = id;
    state.jointAngles.value = new Map();
    state.time.value = id.startsWith("pose:") ? fullestPose : 0;
    state.playing.value = id.startsWith("clip:");
  });
  if (id && !state.track.value) refresh("Making the clip", "The clip could not be made");
}

/** With nothing chosen, it plays the first clip that the rig has, or else that can be made. */
export function togglePlay(): void {
  const first = state.tracks.value[0];
  if (!state.track.value) {
    const [made] = clipsToMake(state.report.value?.plan, state.model.value);
    if (first || made) chooseTrack(first?.id ?? `clip:${made ?? ""}`);
    return;
  }
  leaveRest();
  if (state.time.value >= state.track.value.duration) state.time.value = 0;
  state.playing.value = !state.playing.value;
}

/** A clip that does not loop stops on its last frame. */
export function advanceTime(seconds: number): void {
  const [track, time] = [state.track.value, state.time.value + seconds];
  if (!track?.duration) return;
  if (track.loops || time < track.duration) state.time.value = time % track.duration;
  else scrub(track.duration);
}

export function scrub(time: number): void {
  batch(() => {
    leaveRest();
    state.playing.value = false;
    state.time.value = Math.max(0, Math.min(time, state.track.value?.duration ?? 0));
  });
}

/** By hand, or else by the clip. */
export function currentAngles(joint: Joint): Point {
  poseSides();
  return state.jointAngles.value.get(joint.name) ?? anglesOf(joint);
}

export function rotateJoint(name: string, turn: Point): void {
  const [least, most] = state.model.value?.joint(name)?.hinge?.range ?? [-Infinity, Infinity];
  leaveRest();
  state.jointAngles.value = new Map(state.jointAngles.value).set(name, [
    MathUtils.clamp(turn[0], least, most),
    turn[1],
    turn[2],
  ]);
}

export function shape(name: string, weight: number): void {
  leaveRest();
  state.shapes.value = new Map(state.shapes.value).set(name, weight);
}

function strikePoseOf({ finding, side }: Mark): void {
  const named = state.tracks.value.find(({ id }) => id === `pose:${finding?.pose ?? ""}`);
  chooseTrack(named?.id ?? "");
  selectJoint(state.sides.value[side]?.model.joint(finding?.joint)?.name ?? null);
  const joint = state.joint.value;
  if (!joint || !finding || named) return;
  if (finding.setting !== undefined) rotateJoint(joint.name, [finding.setting, 0, 0]);
  if (!finding.turn) return;
  const own = joint.orientation
    .clone()
    .invert()
    .multiply(new Quaternion(...finding.turn))
    .multiply(joint.orientation);
  rotateJoint(joint.name, degreesOf(own));
}

/** Goes to the finding's pose, joint and position. */
export function showMark(mark: Mark): void {
  const model = state.sides.value[mark.side]?.model;
  if (!model) return;
  batch(() => {
    state.activeMark.value = mark.id;
    state.panel.value = "findings";
    strikePoseOf(mark);
    poseSides();
    const to = mark.position && follower(model, mark.position)();
    // The joint at fault should be in the picture too.
    const gap = to && model.joint(mark.finding?.joint)?.node.getWorldPosition(new Vector3()).distanceTo(to);
    state.cameraTarget.value = to ? { to, reach: Math.max(0.3 * model.size, 1.6 * (gap ?? 0)) } : { to: "all" };
  });
}

export function stepMark(by: number): void {
  const marks = state.marks.value;
  const at = marks.findIndex(({ id }) => id === state.activeMark.value);
  const mark = marks.at(at < 0 ? Math.min(by, 0) : (at + by) % marks.length);
  if (mark) showMark(mark);
}

/** The selected joint, or else the whole model. */
export function frame(): void {
  const [joint, size] = [state.joint.value, state.model.value?.size ?? 1];
  state.cameraTarget.value = joint
    ? { to: joint.node.getWorldPosition(new Vector3()), reach: 0.2 * size }
    : { to: "all" };
}
