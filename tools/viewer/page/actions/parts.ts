// Choosing a part of the mesh, and making it rigid.
import { batch } from "@preact/signals";
import type { Vector3 } from "three";
import type { Joint, Model } from "../scene/model";
import { measurePart, shellAt, wholePieces, within, type Heat, type SurfaceHit } from "../scene/skin";
import * as state from "../state";
import type { PartChoice } from "../state";
import { change, keyOf, rounded } from "./fixing";

/** A part with more of the surface than this is taken for the body itself. */
export const bodyFraction = 0.3;

const choiceOf = (model: Model, part: string, label: string, heat: Heat): PartChoice => ({
  part,
  label,
  heat,
  share: measurePart(model, heat).share,
});

/** For a model that is all one piece, as scans are. */
export function regionAt(model: Model, centre: Vector3, radius: number): PartChoice {
  const part = `sphere:${rounded(centre, model).join()},${radius.toPrecision(4)}`;
  return { ...choiceOf(model, part, "Round region", within(centre, radius)), sphere: { centre, radius } };
}

export function pickPart(model: Model, spot: SurfaceHit): void {
  const { nodeName, materialName } = spot.piece;
  const { point } = spot;
  const choices = [choiceOf(model, `shell:${rounded(point, model).join()}`, "Connected piece", shellAt(model, spot))];
  if (nodeName) {
    const heat = wholePieces((piece) => piece.nodeName === nodeName);
    choices.push(choiceOf(model, `node:${nodeName}`, `Object ${nodeName}`, heat));
  }
  if (materialName) {
    const heat = wholePieces((piece) => piece.materialName === materialName);
    choices.push(choiceOf(model, `material:${materialName}`, `Material ${materialName}`, heat));
  }
  const before = state.picked.value?.choices[state.picked.value.at]?.sphere;
  choices.push(regionAt(model, point, before?.radius ?? 0.08 * model.size));
  const at = choices.findIndex(({ share, sphere }) => sphere ?? (!before && share <= bodyFraction));
  batch(() => {
    // A joint that was selected for some other reason must not get the part.
    if (!state.picked.value) state.selected.value = null;
    state.picked.value = { choices, at, point };
  });
}

/** With no joint, a region goes to the one that holds most of it, and any other part piece by piece. */
export function makeRigid({ part, label, heat, sphere }: PartChoice, chosen: Joint | undefined): void {
  const [model, point] = [state.model.value, state.picked.value?.point];
  if (!model || !point) return;
  const joint = chosen ?? (sphere && measurePart(model, heat).holder);
  const others = state.recipe.value?.rigid.filter((each) => each.part !== part) ?? [];
  const fix = { part, label, joint: joint ? keyOf(joint) : "", position: rounded(point, model) };
  change("Make a part rigid", { rigid: [...others, fix] });
}
