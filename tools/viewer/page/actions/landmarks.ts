// Giving the skeleton another shape: markers on the body, and limbs that are added, mirrored or removed.
import { Vector3 } from "three";
import type { Joint } from "../scene/model";
import { mirrorPlane, reflected } from "../scene/axes";
import * as state from "../state";
import {
  freeNumber,
  isMarker,
  isSocket,
  isSpring,
  limbKinds,
  markersByPlan,
  roleIn,
  sideless,
  twinRole,
} from "../work/anatomy";
import { inUse, type Move } from "../work/recipe";
import { change, rounded } from "./fixing";
import { say } from "./tasks";

type Landmark = [name: string, place: Vector3];

/** A point within this fraction of the model from the mirror plane is meant to be on it. */
const onMirror = 0.04;

/** The plan whose markers are on offer. */
export const markedPlan = (): string => (state.plan.value in markersByPlan ? state.plan.value : "biped");

export function placedMarkers(): { name: string; label: string; place: Vector3 }[] {
  if (state.tool.value !== "mark") return [];
  return inUse(state.chosen.value.moves)
    .filter(({ joint }) => isMarker(joint))
    .map(({ joint, position }) => ({
      name: joint,
      label: joint.replaceAll("_", " "),
      place: new Vector3(...position),
    }));
}

/** The recipe's moves, with these in the place of any of the same name. */
function movesWith(landmarks: Landmark[]): Move[] {
  const model = state.model.value;
  const moves = new Map(state.chosen.value.moves.map((move) => [move.joint, move]));
  for (const [joint, place] of landmarks) {
    const added = !isMarker(joint) && (moves.get(joint)?.added ?? !model?.withRole(roleIn(joint)));
    if (model) moves.set(joint, { joint, position: rounded(place, model), added });
  }
  return [...moves.values()];
}

/**
 * Landmarks named without their sides, on the side where they lie, and on both if the mirror is on. Without `paired`
 * they have no side, and then the mirror centres them.
 */
function sided(landmarks: Landmark[], paired: boolean, side?: string): Landmark[] {
  const model = state.model.value;
  if (!model) return [];
  const plane = mirrorPlane(model, state.bodyAxes.value);
  const offsets = landmarks.map(([, place]) => plane.distanceToPoint(place));
  if (!paired) {
    const central = state.mirrored.value && offsets.every((offset) => Math.abs(offset) < onMirror * model.size);
    return landmarks.map(([name, place]) => [name, central ? plane.projectPoint(place, new Vector3()) : place]);
  }
  const suffix = side ?? (offsets.reduce((a, b) => a + b) >= 0 ? "_l" : "_r");
  const own = landmarks.map(([name, place]): Landmark => [name.replace(/(_end)?$/, `${suffix}$1`), place]);
  const images = own.map(([name, place]): Landmark => [twinRole(name), reflected(place.clone(), plane)]);
  return state.mirrored.value ? [...own, ...images] : own;
}

/** The body axes may be the very thing that is wrong, so once an animal has a front and a rear, they tell its sides. */
function sidedByLength(moves: Move[]): Move[] {
  const placeOf = (names: string[]): Vector3 | undefined =>
    inUse(moves).flatMap(({ joint, position }) => (names.includes(joint) ? new Vector3(...position) : []))[0];
  const [snout, rear] = [placeOf(["snout"]), placeOf(["rump", "tail_tip"])];
  if (!snout || !rear || state.chosen.value.forward) return moves;
  const left = state.bodyAxes.value.up.clone().cross(snout.clone().sub(rear));
  const offset = (name: string): number => (placeOf([name]) ?? rear).dot(left);
  const isCrossed = (name: string): boolean => offset(name) < offset(twinRole(name)) === name.endsWith("_l");
  return moves.map((move) =>
    isMarker(move.joint) && isCrossed(move.joint) ? { ...move, joint: twinRole(move.joint) } : move,
  );
}

/** `name` has a side only if the marker is on the body already. */
export function placeMarker(name: string, place: Vector3 | undefined): void {
  const marker = markersByPlan[markedPlan()]?.find((each) => each.name === sideless(name));
  if (!place || !marker) {
    say("Put the marker on the body.");
    return;
  }
  const side = state.mirrored.value ? undefined : /_[lr]$/.exec(name)?.[0];
  state.heldMarker.value = null;
  const moves = sidedByLength(movesWith(sided([[marker.name, place]], marker.paired, side)));
  // A few markers alone could be those of another body.
  change(`Mark the ${marker.name.replaceAll("_", " ")}`, { moves, plan: markedPlan() });
}

function addLandmarks(label: string, landmarks: Landmark[]): void {
  const leftOut = state.chosen.value.leftOut.filter(({ joint }) => !landmarks.some(([name]) => name === joint));
  change(label, { moves: movesWith(landmarks), leftOut });
}

const rolesInUse = (): string[] => [
  ...(state.model.value?.joints.map(({ role }) => role) ?? []),
  ...state.chosen.value.moves.map(({ joint }) => joint),
];

/** Of the chosen kind. `placesAt` gives the points at fractions of its length. */
export function addLimb(placesAt: (shares: number[]) => Vector3[]): void {
  const kind = limbKinds[state.limbKind.value];
  if (!kind) return;
  const roles = kind.joints.map(([role]) => role.replace("P", freeNumber(role, rolesInUse())));
  const names = [...roles, `${roles.at(-1) ?? ""}_end`];
  const landmarks = placesAt([...kind.joints.map(([, share]) => share), 1]).map((place, k): Landmark => [
    names[k] ?? "",
    place,
  ]);
  if (landmarks.length > 0)
    addLandmarks(`Add: ${state.limbKind.value.replace("_", " ")}`, sided(landmarks, kind.paired));
}

/** The joint and all below it that a landmark can name. */
const limbOf = (joint: Joint): Joint[] =>
  joint.role && !joint.notes.drive && joint.notes.deforms !== false ? [joint, ...joint.children.flatMap(limbOf)] : [];

/** One of several chains that have no side, such as "chain_2_1". */
const numberedChain = /^([a-z]+_)\d+(?=_\d+$)/;

export const canReshape = (joint: Joint): boolean =>
  state.recipe.value?.keep === false &&
  !joint.hinge &&
  limbOf(joint).length > 0 &&
  !["hips", "root", "scenery"].includes(joint.role);

export const canMirror = ({ role }: Joint): boolean =>
  !isSocket(role) && (twinRole(role) !== role || numberedChain.test(role));

/** Makes the other side's limb the image of this one, from the joint on, whether it has one or not. */
export function mirrorLimb(joint: Joint): void {
  const model = state.model.value;
  if (!model) return;
  const plane = mirrorPlane(model, state.bodyAxes.value);
  const imageOf = (role: string): string =>
    twinRole(role).replace(numberedChain, (_, stem: string) => stem + freeNumber(`${stem}P`, rolesInUse()));
  // What a limb holds or wears is its own.
  const links = limbOf(joint).filter((each) => canMirror(each) && isSpring(each.role) === isSpring(joint.role));
  const landmarks = links.flatMap((each): Landmark[] => {
    const end =
      !each.children.some((child) => links.includes(child)) && each.tip?.position.clone().applyMatrix4(each.matrix);
    const own: Landmark = [imageOf(each.role), reflected(each.place.clone(), plane)];
    return end ? [own, [`${own[0]}_end`, reflected(end, plane)]] : [own];
  });
  addLandmarks(`Mirror ${joint.name}`, landmarks);
}

/** With all that hangs from it, and its twin if the mirror is on. */
export function removeLimb(joint: Joint): void {
  const twin = state.mirrored.value ? state.model.value?.twinOf(joint) : undefined;
  const roots = twin ? [joint, twin] : [joint];
  const gone = roots.flatMap(limbOf).flatMap(({ role }) => [role, `${role}_end`]);
  const { moves, rigid, leftOut } = state.chosen.value;
  const found = roots.filter(({ role }) => !moves.some((move) => move.joint === role && move.added));
  change(`Remove ${joint.name}`, {
    moves: moves.filter((move) => !gone.includes(move.joint)),
    rigid: rigid.map((part) => (gone.includes(part.joint) ? { ...part, joint: "" } : part)),
    leftOut: [...leftOut, ...found.map(({ role }) => ({ joint: role }))],
  });
}
