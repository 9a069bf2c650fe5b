// The pointer on the stage: picking, turning and dragging. Whatever misses a joint or a handle orbits the camera.
import { batch, signal } from "@preact/signals";
import { Quaternion, Vector2, type Vector3 } from "three";
import { dragJoint, dropJoint, editedPosition, whyImmovable } from "../actions/fixing";
import { currentAngles, selectJoint, rotateJoint } from "../actions/view";
import { pickPart } from "../actions/parts";
import { addLimb, placedMarkers, placeMarker } from "../actions/landmarks";
import * as state from "../state";
import { isOfFace } from "../work/anatomy";
import type { Joint } from "./model";
import { arrowsOf, worldPosition, ringPixels, ringsOf, unit, type Handle } from "./overlay";
import { pointUnder, pointsAlong } from "./picking";
import type { Pane } from "./pane";
import { degreesOf, quaternionOf } from "./posing";
import { hitsAlong, weightsAt } from "./skin";

/** In pixels: how near counts as on it, and how far a click may wander. */
const [grip, slack] = [9, 4];

export const hovered = signal<string | null>(null);
export const grabbed = signal<Handle | undefined>(undefined);

/** Called with the pointer's path from where it went down. */
type Drag = (way: Vector2) => void;

interface Press {
  drag?: Drag;
  /** After a drag. */
  drop?: () => void;
  /** If there was no drag. */
  click: () => void;
}

/** The right side of a comparison only follows the left. */
export function handlesOf(pane: Pane): Handle[] {
  const joint = pane.model === state.model.value ? state.joint.value : undefined;
  if (joint && state.tool.value === "turn") return ringsOf(pane.lens, joint);
  if (joint && state.tool.value === "move" && !whyImmovable(joint)) return arrowsOf(pane.lens, editedPosition(joint));
  return [];
}

/** Where it is drawn, which for one that is being moved is ahead of the rig. */
const dotOf = (pane: Pane, joint: Joint): Vector2 =>
  pane.lens.pixel(
    (pane.model === state.model.value ? state.moved.value.get(joint.name) : undefined) ?? worldPosition(joint),
  );

/** Of joints on one spot, the selected one, and else the nearest to the camera. */
function jointAt(pane: Pane, at: Vector2): Joint | undefined {
  const { lens } = pane;
  const near = (pane.model?.joints ?? [])
    .filter((joint) => joint.name === state.selected.value || (state.shows.skeleton.value && !joint.notes.drive))
    .map((joint) => ({ joint, gap: dotOf(pane, joint).distanceTo(at) }))
    .filter(({ gap }) => gap < grip);
  const cost = ({ joint, gap }: (typeof near)[number]): number =>
    gap - (joint.name === state.selected.value ? 2 : 0) + lens.depth(worldPosition(joint)) / (pane.model?.size ?? 1);
  return near.sort((a, b) => cost(a) - cost(b))[0]?.joint;
}

function handleAt(pane: Pane, at: Vector2): { handle: Handle; index: number } | undefined {
  const points = handlesOf(pane).flatMap((handle) =>
    handle.points.map((point, index) => ({ handle, index, gap: point.distanceTo(at) })),
  );
  // The middle is the joint's own.
  const onDot = state.joint.value && dotOf(pane, state.joint.value).distanceTo(at) < grip;
  return points
    .filter(({ handle, gap }) => gap < grip && (handle.kind === "ring" || !onDot))
    .sort((a, b) => a.gap - b.gap)[0];
}

/** The pointer pulls along the ring's tangent, which works from any side, even edge on. */
function turning(joint: Joint, { axis, points }: Handle, index: number): Drag {
  const [behind, ahead] = [points[(index + 63) % 64], points[(index + 1) % 64]];
  const tangent = (ahead ?? new Vector2())
    .clone()
    .sub(behind ?? new Vector2())
    .normalize();
  const start = currentAngles(joint);
  return (way) => {
    const angle = way.dot(tangent) / ringPixels;
    if (joint.hinge) rotateJoint(joint.name, [start[0] + (angle * 180) / Math.PI, 0, 0]);
    else
      rotateJoint(
        joint.name,
        degreesOf(quaternionOf(start).multiply(new Quaternion().setFromAxisAngle(unit(axis), angle))),
      );
  };
}

/** Along an arrow, or else in the plane of the screen. */
function moving(pane: Pane, joint: Joint, arrow?: Handle): Drag {
  const { lens } = pane;
  const start = editedPosition(joint);
  const shiftFor = (way: Vector2): Vector3 => {
    if (!arrow)
      return unit(0).set(way.x, -way.y, 0).applyQuaternion(lens.camera.quaternion).multiplyScalar(lens.grain(start));
    const along = (arrow.points.at(-1) ?? way).clone().sub(lens.pixel(start));
    return unit(arrow.axis).multiplyScalar((arrow.length * way.dot(along)) / along.lengthSq());
  };
  return (way) => {
    dragJoint(joint, shiftFor(way).add(start));
  };
}

function clickSkin(pane: Pane, at: Vector2): void {
  const { model, lens } = pane;
  if (!model || model.joints.length === 0) return;
  const spot = hitsAlong(model, [lens.ray(at)])[0]?.[0];
  if (state.tool.value === "rigid") {
    if (spot && model === state.model.value) pickPart(model, spot);
    else state.picked.value = null;
    return;
  }
  const weights = spot ? weightsAt(model, spot) : [];
  batch(() => {
    // A click within the heat map reads it, and one outside goes to the joint that holds that skin.
    if (!weights.some(({ joint }) => joint === state.selectedIn(model)?.name)) selectJoint(weights[0]?.joint ?? null);
    state.probe.value = { side: model === state.model.value ? 0 : 1, weights };
  });
}

/** A marker that is on the body is dragged, and else a click places the one in hand. */
function pressWithMarkers(pane: Pane, at: Vector2): Press {
  const near = placedMarkers().find(({ place }) => pane.lens.pixel(place).distanceTo(at) < grip);
  const put = (name: string | null | undefined, pixel = at): void => {
    if (name) placeMarker(name, pointUnder(pane, pixel, isOfFace(name)));
  };
  const click = (): void => {
    put(state.heldMarker.value);
  };
  if (!near) return { click };
  const drop = (): void => {
    put(near.name, state.trail.value[0]);
  };
  return { click, drop, drag: (way) => (state.trail.value = [way.add(at)]) };
}

/** A drag that begins off the body still orbits. */
function pressForLimb(pane: Pane, at: Vector2): Press {
  const click = (): void => undefined;
  if (!pointUnder(pane, at)) return { click };
  const drop = (): void => {
    addLimb((shares) => pointsAlong(pane, [at, ...state.trail.value], shares));
  };
  return { click, drop, drag: (way) => (state.trail.value = [...state.trail.value, way.add(at)]) };
}

function press(pane: Pane, at: Vector2): Press {
  const [tool, first] = [state.tool.value, pane.model === state.model.value];
  if (first && tool === "mark") return pressWithMarkers(pane, at);
  if (first && tool === "limb") return pressForLimb(pane, at);
  const held = handleAt(pane, at)?.handle;
  const joint = held ? state.joint.value : tool === "rigid" ? undefined : jointAt(pane, at);
  const click = (): void => {
    if (joint) selectJoint(joint.name);
    else clickSkin(pane, at);
  };
  grabbed.value = held;
  if (joint && held?.kind === "ring") return { click, drag: turning(joint, held, handleAt(pane, at)?.index ?? 0) };
  if (!joint || tool !== "move" || !first || whyImmovable(joint)) return { click };
  selectJoint(joint.name);
  const drop = (): void => {
    dropJoint(joint);
  };
  return { click, drop, drag: moving(pane, joint, held) };
}

function pixelIn({ element }: Pane, event: PointerEvent): Vector2 {
  const { left, top } = element.getBoundingClientRect();
  return new Vector2(event.clientX - left, event.clientY - top);
}

/** Follows the pointer from `down` until it is released, or Esc drops the drag. */
function track(pane: Pane, down: PointerEvent, { drag, drop, click }: Press): void {
  const start = pixelIn(pane, down);
  const before = { moved: state.moved.value, turns: state.jointAngles.value };
  const gesture = new AbortController();
  const options = { signal: gesture.signal, capture: true };
  let dragged = false;
  const end = (): void => {
    gesture.abort();
    [grabbed.value, state.trail.value] = [undefined, []];
  };
  const abandon = (): void => {
    end();
    [state.moved.value, state.jointAngles.value] = [before.moved, before.turns];
  };
  const follow = (move: PointerEvent): void => {
    const way = pixelIn(pane, move).sub(start);
    dragged ||= way.length() > slack;
    if (dragged) drag?.(way);
  };
  const release = (up: PointerEvent): void => {
    follow(up);
    if (dragged) drop?.();
    else click();
    end();
  };
  const escape = (key: KeyboardEvent): void => {
    if (key.key !== "Escape") return;
    key.stopPropagation();
    abandon();
  };
  addEventListener("pointermove", follow, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", abandon, options);
  addEventListener("keydown", escape, options);
}

/** From the tray, whose buttons name their markers. A click is the button's own. */
function listenToTray(pane: Pane): void {
  addEventListener("pointerdown", (event) => {
    const name = event.target instanceof HTMLElement ? event.target.dataset.marker : undefined;
    if (!name || event.button !== 0 || pane.model !== state.model.value) return;
    const at = pixelIn(pane, event);
    const drop = (): void => {
      placeMarker(name, pointUnder(pane, state.trail.value[0] ?? at, isOfFace(name)));
    };
    track(pane, event, { click: () => undefined, drop, drag: (way) => (state.trail.value = [way.add(at)]) });
  });
}

export function listen(pane: Pane): void {
  const { element } = pane;
  listenToTray(pane);
  element.addEventListener("pointermove", (event) => {
    if (event.buttons !== 0) return;
    const held = handleAt(pane, pixelIn(pane, event));
    const picksJoints = !state.heldAtRest.value || state.tool.value === "move";
    hovered.value = held || !picksJoints ? null : (jointAt(pane, pixelIn(pane, event))?.name ?? null);
    element.style.cursor = held ? "grab" : hovered.value === null ? "" : "pointer";
  });
  element.addEventListener("pointerleave", () => (hovered.value = null));
  element.addEventListener("pointerdown", (event) => {
    const onMarker = event.target instanceof HTMLButtonElement;
    if (onMarker) event.stopPropagation();
    if (event.button !== 0 || onMarker) return;
    (document.activeElement as HTMLElement | null)?.blur();
    const pressed = press(pane, pixelIn(pane, event));
    if (pressed.drag) event.stopPropagation();
    track(pane, event, pressed);
  });
}
