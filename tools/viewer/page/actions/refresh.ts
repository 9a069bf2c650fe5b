// Bringing the stage up to date with the recipe and the comparison.
import { batch } from "@preact/signals";
import { Model } from "../scene/model";
import * as state from "../state";
import type { Comparison, History, Side, Source } from "../state";
import { makeForViewing, testAsItIs, testFully, withClips, type RigResult } from "../work/jobs";
import { allRepairs, stepsOf, type Recipe } from "../work/recipe";
import { NoAnswer } from "../work/reports";
import { content, type Task } from "../work/service";
import { attempt, say, showFailure } from "./tasks";

interface Wanted {
  label: string;
  recipe: Recipe | null;
}

/** What is on the stage, to go back to when a change fails. */
let shown: { history: History; comparison: Comparison | null } | null = null;
let fullTests = new AbortController();

export const methodLabel = ({ method, keep }: Recipe): string => method || (keep ? "the file's weights" : "auto");

function wantedSides(): Wanted[] {
  const [recipe, comparison, { steps, at }] = [state.recipe.value, state.comparison.value, state.history.value];
  const before = steps[at - 1]?.recipe;
  if (recipe && comparison?.kind === "method") {
    const other = { ...recipe, method: comparison.method };
    return [recipe, other].map((each) => ({ label: `Method: ${methodLabel(each)}`, recipe: each }));
  }
  if (recipe && comparison?.kind === "repair") {
    const other = { ...recipe, repairs: recipe.repairs.length > 0 ? [] : allRepairs };
    return [recipe, other].map((each) => ({
      label: each.repairs.length > 0 ? "After repair" : "Before repair",
      recipe: each,
    }));
  }
  if (before && comparison?.kind === "last") {
    return [
      { label: `After: ${steps[at]?.label ?? ""}`, recipe },
      { label: "Before", recipe: before },
    ];
  }
  return [{ label: "", recipe }];
}

/** The clips that sinew can generate for this rig, and that it does not have. */
export const clipsToMake = (plan: string | undefined, model: Model | undefined): string[] =>
  (state.choices.value?.clips[plan ?? ""] ?? []).filter((name) => !model?.clips.some((clip) => clip.name === name));

async function loadSide(task: Task, source: Source, wanted: Wanted, made: RigResult | null): Promise<Side> {
  task.tell("loading");
  const glb = await (await content(task, made?.version ?? source.glb)).arrayBuffer();
  const report = made?.report ?? null;
  return { ...wanted, made, glb, report, model: await Model.load(glb, source.textures, report) };
}

async function make(task: Task, { glb, subject }: Source, recipe: Recipe): Promise<RigResult> {
  if (!recipe.keep || stepsOf(recipe).length > 0) return makeForViewing(task, glb, subject, recipe);
  return makeForViewing(task, glb, subject, recipe).catch(() => testAsItIs(task, glb));
}

/** It is taken from the stage if it is there. */
export async function makeSide(task: Task, source: Source, wanted: Wanted, old?: Side): Promise<Side> {
  const { recipe } = wanted;
  const same = old && JSON.stringify(old.recipe) === JSON.stringify(recipe) ? old : undefined;
  if (same) return { ...same, ...wanted, untested: false };
  const made = recipe && (await make(task, source, recipe));
  if (recipe?.keep && made) source.subject.ownPlan ||= made.report.plan;
  return loadSide(task, source, wanted, made);
}

/** The chosen clip is generated for the left side, which the right follows. */
async function withChosenClip(task: Task, source: Source, side: Side): Promise<Side> {
  const { made, model, label, recipe } = side;
  const clips = clipsToMake(made?.report.plan, model).filter((name) => state.trackId.value === `clip:${name}`);
  return made && clips.length > 0
    ? loadSide(task, source, { label, recipe }, await withClips(task, made, clips))
    : side;
}

/** The rig is shown as soon as it is bound, and its findings follow. */
function finishTests(): void {
  fullTests.abort();
  const { signal } = (fullTests = new AbortController());
  const subject = state.source.value?.subject;
  for (const { made, model } of state.sides.value) {
    if (!subject || made?.report.tested !== "coarse") continue;
    const update = (changes: Partial<Side>): void => {
      state.sides.value = state.sides.value.map((side) => (side.model === model ? { ...side, ...changes } : side));
    };
    testFully({ signal, tell: () => undefined }, subject, made).then(
      (report) => {
        update({ report, made: { ...made, report } });
      },
      (error: unknown) => {
        if (signal.aborted) return;
        update({ untested: true });
        showFailure("Only the quick tests were run", error);
      },
    );
  }
}

export function putOnStage(sides: Side[]): void {
  batch(() => {
    state.sides.value = sides;
    if (sides.length < 2) state.comparison.value = null;
    if (!state.canUse(state.tool.value)) state.tool.value = "select";
    state.moved.value = new Map();
    state.picked.value = null;
    state.probe.value = null;
  });
  shown = { history: state.history.value, comparison: state.comparison.value };
  finishTests();
}

async function makeSides(task: Task, source: Source): Promise<Side[]> {
  const sides = wantedSides().map(async (wanted, k) => {
    const side = await makeSide(task, source, wanted, state.sides.value[k]);
    return k === 0 ? withChosenClip(task, source, side) : side;
  });
  return Promise.all(sides);
}

/** Forgets the changes that did not reach the stage, unless they are fixes that sinew was not there to try. */
export function backToShown(error?: unknown): void {
  const waiting = error instanceof NoAnswer && shown && state.sides.value[0]?.recipe;
  if (waiting && shown) shown.history = state.history.value;
  batch(() => {
    if (shown) [state.history.value, state.comparison.value] = [shown.history, shown.comparison];
    if (!state.track.value) [state.trackId.value, state.playing.value] = ["", false];
    if (!waiting) state.moved.value = new Map();
  });
}

/** The final recipe of a step, given the rig that its first one made. */
export type RecipeEdit = (first: Side) => Recipe;

async function amendStep(task: Task, source: Source, amend: RecipeEdit): Promise<void> {
  const first = await makeSide(task, source, { label: "", recipe: state.recipe.value });
  task.signal.throwIfAborted();
  const { steps, at } = state.history.value;
  state.history.value = { steps: steps.with(at, { label: steps[at]?.label ?? "", recipe: amend(first) }), at };
}

/** `done`, if given, is said afterwards with the time taken. */
export function refresh(doing: string, failed: string, done?: string, amend?: RecipeEdit): void {
  const source = state.source.value;
  if (!source) return;
  const start = performance.now();
  const work = async (task: Task): Promise<void> => {
    if (amend) await amendStep(task, source, amend);
    const sides = await makeSides(task, source);
    task.signal.throwIfAborted();
    putOnStage(sides);
    if (done) say(`${done} in ${((performance.now() - start) / 1000).toFixed(1)} s`);
  };
  // A step that awaits its amendment has set its fixes aside, so it must not be left to wait.
  void attempt(doing, failed, work, (error) => {
    backToShown(amend ? undefined : error);
  });
}
