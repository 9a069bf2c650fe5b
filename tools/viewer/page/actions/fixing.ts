// Changes to the recipe, each of which can be undone.
import { batch } from "@preact/signals";
import type { Vector3 } from "three";
import type { Joint, Model } from "../scene/model";
import * as state from "../state";
import type { Comparison } from "../state";
import { fixesOf, type Recipe } from "../work/recipe";
import type { Point } from "../work/reports";
import { byRole, transferredFixes, setAside } from "./transfer";
import { refresh, type RecipeEdit } from "./refresh";

export function commit(label: string, recipe: Recipe, done = "Bound again", amend?: RecipeEdit): void {
  const { steps, at } = state.history.value;
  state.history.value = { steps: [...steps.slice(0, at + 1), { label, recipe }], at: at + 1 };
  refresh(label, `${label}: it could not be done`, done, amend);
}

/** Another body has other joints, so it is rigged without the fixes first. */
function commitNewBody(label: string, recipe: Recipe): void {
  const before = state.bodyAxes.value;
  const amend: RecipeEdit = ({ model, report }) => ({
    ...recipe,
    ...transferredFixes(recipe, before, model, report?.plan ?? ""),
  });
  commit(label, { ...recipe, ...setAside(recipe) }, "Rigged", fixesOf(recipe).length > 0 ? amend : undefined);
}

/** Before there is a rig, it changes the choices for one. */
export function change(label: string, changes: Partial<Recipe>): void {
  const [old, recipe] = [state.chosen.value, { ...state.chosen.value, ...changes }];
  const turned = recipe.up !== old.up || recipe.forward !== old.forward;
  const replanned =
    ![old.plan, state.plan.value].includes(recipe.plan) ||
    (recipe.profile === "mechanism") !== (old.profile === "mechanism");
  if (!state.recipe.value) state.draft.value = recipe;
  else if (turned || replanned) commitNewBody(label, recipe);
  else commit(label, recipe);
}

/** In the place of the file's own rig, it takes over the fixes to that. */
export function rig(): void {
  const [draft, own, model] = [state.draft.value, state.recipe.value, state.model.value];
  batch(() => {
    state.activeMark.value = state.comparison.value = null;
    state.panel.value = "findings";
  });
  if (!own || !model) commit("Rig", draft, "Rigged");
  else commitNewBody("Replace the rig", { ...draft, ...byRole(own, model), method: own.method, repairs: own.repairs });
}

/** -1 undoes, and 1 redoes. */
export function stepHistory(by: number): void {
  const { steps, at } = state.history.value;
  const step = steps[Math.max(at, at + by)];
  if (!step || !steps[at + by]) return;
  state.history.value = { steps, at: at + by };
  const verb = by < 0 ? "Undo" : "Redo";
  refresh(`${verb}: ${step.label}`, `${verb} failed`, by < 0 ? "Undone" : "Redone");
}

export function compare(comparison: Comparison | null): void {
  state.comparison.value = comparison;
  refresh("Comparing", "The other side could not be made");
}

export function keepOtherSide(): void {
  const other = state.sides.value[1];
  if (!other?.recipe) return;
  state.comparison.value = null;
  commit(other.label, other.recipe);
}

/** How the recipe speaks of a joint. */
export const keyOf = (joint: Joint): string =>
  state.recipe.value?.keep || joint.hinge ? joint.name : joint.role || joint.name;

/** Null if it can be moved. */
export function whyImmovable(joint: Joint): string | null {
  const recipe = state.recipe.value;
  if (!recipe) return "A review cannot be changed.";
  if (joint.notes.drive) return "A helper follows its joint. Move that one.";
  if (joint.hinge && recipe.keep) return "Rig the mechanism anew to move its pivots.";
  if (joint.hinge && !joint.parent) return "The base has no pivot to move.";
  if (joint.role === "scenery") return "Scenery stays still, wherever its joint is.";
  if (!recipe.keep && !joint.role && /^figure\d+_/.test(joint.name))
    return "Only the first figure can be fixed. Give this one a file of its own.";
  if (!recipe.keep && !joint.hinge && (!joint.role || joint.role === "root"))
    return "This marker is placed by the joints around it.";
  return null;
}

export const editedPosition = (joint: Joint): Vector3 => (state.moved.value.get(joint.name) ?? joint.place).clone();

/** Shows the joint at a new position. If mirrored, its twin moves oppositely, and a central joint stays central. */
export function dragJoint({ name }: Joint, to: Vector3): void {
  // An earlier move may have been bound since the drag began.
  const model = state.model.value;
  const joint = model?.joint(name);
  if (!model || !joint) return;
  const shift = to.clone().sub(editedPosition(joint));
  const sideways = state.mirrored.value ? state.bodyAxes.value.left : null;
  const twin = sideways && model.twinOf(joint);
  const moved = new Map(state.moved.value);
  if (twin) moved.set(twin.name, editedPosition(twin).add(shift.clone().reflect(sideways)));
  else if (sideways && joint.role && !/_[lr]$|^[a-z]+_\d+_\d+$/.test(joint.role)) shift.projectOnPlane(sideways);
  state.moved.value = moved.set(joint.name, editedPosition(joint).add(shift));
}

/** To a millionth of the model, which keeps the saved files readable. */
export function rounded(point: Vector3, model: Model): Point {
  const digits = Math.min(20, Math.max(0, 6 - Math.floor(Math.log10(model.size))));
  return point.toArray().map((x) => Number(x.toFixed(digits)) + 0) as Point;
}

export function dropJoint(joint: Joint): void {
  const [model, recipe] = [state.model.value, state.recipe.value];
  if (!model || !recipe) return;
  const moves = new Map(recipe.moves.map((move) => [move.joint, move]));
  for (const [name, place] of state.moved.value) {
    const each = model.joint(name);
    const key = each && keyOf(each);
    if (key) moves.set(key, { joint: key, position: rounded(place, model), added: moves.get(key)?.added });
  }
  change(`Move ${joint.name}`, { moves: [...moves.values()] });
}
