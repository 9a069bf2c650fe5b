// Fixes wait in the browser until their model is opened again, after a reload or after other results of a batch.
import { effect } from "@preact/signals";
import * as state from "../state";
import type { History, Source } from "../state";
import { localMemory } from "../work/memory";
import { plainRecipe, type Recipe, type ModelInfo } from "../work/recipe";
import { isChanged, isUnsaved, noteEdited } from "./saving";

export interface Earlier extends Pick<ModelInfo, "plan" | "ownPlan"> {
  history: History;
  draft: Recipe;
}

/** Each holds a whole recipe, and browsers keep only some megabytes. */
const mostSteps = 40;

export function earlierWork({ key }: Source): Earlier | null {
  const earlier = localMemory.recall(key) as Earlier | null | undefined;
  if (!earlier) return null;
  // Another version of the page may have had fewer members.
  const steps = earlier.history.steps.map(({ label, recipe }) => ({
    label,
    recipe: recipe && { ...plainRecipe, ...recipe },
  }));
  return { ...earlier, history: { ...earlier.history, steps }, draft: { ...plainRecipe, ...earlier.draft } };
}

function shortened({ steps, at }: History): History {
  const dropped = Math.max(0, at - mostSteps);
  return { steps: steps.toSpliced(1, dropped).slice(0, 2 * mostSteps), at: at - dropped };
}

export function keepWorkRemembered(): void {
  effect(() => {
    const [source, history, draft] = [state.source.value, state.history.value, state.draft.value];
    if (!source) return;
    const { plan, ownPlan } = source.subject;
    const untouched = history.steps.length < 2 && JSON.stringify(draft) === JSON.stringify(draftFor(source));
    // Once a batch has the fixes, its own options are the ones to start from.
    const spent = source.subject.batch ? !isChanged() : untouched;
    localMemory.remember(source.key, spent ? null : { history: shortened(history), draft, plan, ownPlan });
    const name = state.batchResults && state.item.peek()?.name;
    if (name) noteEdited(name, isUnsaved());
  });
}

/** The choices that a new rig of this model starts from. */
export const draftFor = ({ start }: Source): Recipe =>
  start.keep ? { ...plainRecipe, profile: start.profile } : start;
