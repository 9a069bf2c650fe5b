// Opening a dropped file, a batch's result or a review.
import { batch } from "@preact/signals";
import { documentOf, hasRig, type TextureStore } from "../scene/loading";
import { Model } from "../scene/model";
import * as state from "../state";
import type { History, Source } from "../state";
import { batchRecipe, recipeIn } from "../work/briefs";
import { fixesAmong, modelsAmong, noModel, packed, type Dropped } from "../work/uploads";
import { fromBase64, given, type Item, type Listing, type Review } from "../work/given";
import { fingerprint, tabMemory } from "../work/memory";
import { plainRecipe, type BatchOptions, type Recipe, type ModelInfo } from "../work/recipe";
import { NoAnswer, SinewError, type Choices, type Report } from "../work/reports";
import { adopt, call, content, json, run, upload, type Task, type Version } from "../work/service";
import { commit } from "./fixing";
import { draftFor, earlierWork } from "./autosave";
import { isUnsaved } from "./saving";
import { backToShown, makeSide, putOnStage } from "./refresh";
import { attempt, cancel, say, showFailure } from "./tasks";

/** What this tab had open: a dropped model's upload, or an index into `state.items`. */
type Opened = string | number;

function close(name: string, opened: Opened): void {
  tabMemory.remember("open", opened);
  for (const texture of state.source.value?.textures.values() ?? []) void texture.then((made) => made?.dispose());
  batch(() => {
    state.source.value = state.meshCheck.value = state.comparison.value = null;
    state.dialog.value = state.selected.value = state.activeMark.value = state.failure.value = null;
    state.title.value = name;
    state.resultAt.value = typeof opened === "number" ? opened : -1;
    state.history.value = { steps: [], at: 0 };
    state.draft.value = plainRecipe;
    state.panel.value = "findings";
    [state.jointAngles.value, state.shapes.value] = [new Map(), new Map()];
    [state.trackId.value, state.time.value, state.playing.value] = ["", 0, false];
    putOnStage([]);
  });
}

async function engineChoices(): Promise<Choices> {
  return (state.choices.value ??= await json<Choices>("v1/capabilities"));
}

async function send(task: Task, name: string, body: Blob, main?: string): Promise<Version> {
  const { limits, input_formats } = await engineChoices();
  if (body.size > limits.upload_bytes) {
    const cause = `it is larger than the ${(limits.upload_bytes / 2 ** 20).toFixed(0)} MB that the service takes`;
    throw new SinewError(
      cause,
      "Drop a model with smaller textures, or ask whoever runs the service for a higher limit.",
    );
  }
  task.tell("sending");
  const sent = await upload(task, name, body, main);
  // Only the service has seen what a dropped ZIP holds.
  return sent.main === null ? upload(task, name, body, modelsAmong(sent.files, input_formats)[0] ?? noModel()) : sent;
}

/** Whatever the format, the page sees only the GLB that sinew makes of it. */
async function read(task: Task, sent: Version, name = sent.main ?? ""): Promise<Source> {
  task.tell("reading");
  const { result, report } = await run<Report>(task, { command: "convert", input: sent.id, output: "model.glb" });
  const [glb, { warnings }] = [result?.id ?? "", report];
  const models = modelsAmong(sent.files, (await engineChoices()).input_formats);
  if (models.length > 1)
    warnings.unshift(`This is the largest of ${String(models.length)} models. Drop another alone to see it.`);
  const bytes = await (await content(task, glb)).arrayBuffer();
  const keep = hasRig(documentOf(bytes));
  const subject: ModelInfo = { name, plan: "", ownPlan: keep ? "" : null, batch: null };
  const [start, key] = [{ ...plainRecipe, keep }, `${name} ${fingerprint(bytes)}`];
  return { upload: sent.id, glb, subject, textures: new Map(), warnings, start, key };
}

/**
 * Shows the model as it was left, or else its `first` rig, or with none the bare model. What cannot be made gives way
 * to the next of those, and stays in the history to be redone.
 */
async function show(task: Task, source: Source, first: Recipe | null): Promise<void> {
  const earlier = earlierWork(source);
  if (earlier) Object.assign(source.subject, { plan: earlier.plan, ownPlan: earlier.ownPlan });
  const history = earlier?.history ?? { steps: [{ label: "Open", recipe: first }], at: 0 };
  const tries: History[] = history.at > 0 ? [history, { ...history, at: 0 }] : [history];
  if (first?.keep === false) tries.push({ steps: [{ label: "Open", recipe: null }, ...history.steps], at: 0 });
  for (const each of tries) {
    const recipe = each.steps[each.at]?.recipe ?? null;
    const side = await makeSide(task, source, { label: "", recipe }).catch((error: unknown) => {
      if (each === tries.at(-1) || task.signal.aborted || error instanceof NoAnswer) throw error;
      showFailure("The rig could not be made again", error);
    });
    task.signal.throwIfAborted();
    if (!side) continue;
    batch(() => {
      [state.source.value, state.history.value] = [source, each];
      state.draft.value = earlier?.draft ?? draftFor(source);
      putOnStage([side]);
    });
    if (each.at > 0) say("This is as you left it. Undo goes back.");
    return;
  }
}

async function openUpload(task: Task, sent: Version): Promise<void> {
  const source = await read(task, sent);
  task.signal.throwIfAborted();
  // Only now, so that a wrong drop loses no work.
  close(source.subject.name, sent.id);
  await show(task, source, source.start.keep ? source.start : null);
}

/** Saved fixes that are dropped on their model apply to it again. */
async function applyFixes(files: Dropped[]): Promise<void> {
  const { brief, landmarks } = await fixesAmong(files);
  const keep = brief ? brief.replace === false && state.source.value?.start.keep === true : state.chosen.value.keep;
  const { moves, otherLandmarks, ...rest } = recipeIn(brief ?? {}, landmarks, keep);
  const { profile } = state.chosen.value;
  commit("Apply saved fixes", { ...(brief ? rest : state.chosen.value), profile, moves, otherLandmarks });
}

export function openFiles(files: Dropped[]): void {
  if (state.reviewing) return;
  if (
    state.source.value &&
    files.length > 0 &&
    files.every(({ path }) => /\.(brief|landmarks)\b.*\.json$/.test(path))
  ) {
    applyFixes(files).catch((error: unknown) => {
      showFailure("The fixes could not be read", error);
    });
    return;
  }
  const lost = !(state.batchResults && state.item.value) && isUnsaved();
  if (lost && !confirm("Your fixes are not saved. Open another model anyway?")) return;
  const name = files.length > 1 ? `${String(files.length)} files` : (files[0]?.file.name ?? "The folder");
  const work = async (task: Task): Promise<void> => {
    const pack = await packed(files, (await engineChoices()).input_formats);
    await openUpload(task, await send(task, pack.name, pack.body, pack.main));
  };
  void attempt(`Opening ${name}`, `${name} could not be opened`, work, backToShown);
}

async function batchOptions({ signal }: Task, address: string): Promise<BatchOptions> {
  const options = await json<Omit<BatchOptions, "files"> & { files: string[] }>(address, { signal });
  const files = options.files.map(
    async (key) => [key, await (await call(`${address}/${key}`, { signal })).blob()] as const,
  );
  return { ...options, files: new Map(await Promise.all(files)) };
}

/** A batch's input is rigged here as the batch rigs it, so that a fix means the same to both. */
async function openItem(task: Task, item: Item, address: string): Promise<void> {
  const response = await call(address, { signal: task.signal });
  const source = await read(task, await send(task, "model.glb", await response.blob()), item.file ?? item.name);
  source.warnings = JSON.parse(decodeURIComponent(response.headers.get("Sinew-Warnings") ?? "[]")) as string[];
  let rigged = source.start.keep;
  if (item.brief) {
    const options = (source.subject.batch = await batchOptions(task, item.brief));
    const keep = item.route ? item.route === "test" : rigged && options.brief.replace !== true;
    source.start = await batchRecipe(options, keep);
    source.key = `${item.name} ${source.key}`;
    rigged = keep || Boolean(item.route);
    if (rigged && !keep && !source.start.plan) source.subject.plan = item.plan ?? "";
  }
  await show(task, source, rigged ? source.start : null);
}

export function openResult(index: number): void {
  const item = state.items.value[index];
  if (!item) return;
  cancel();
  close(item.name, index);
  const { model, status, reason = "" } = item;
  const calm = status === "skipped";
  const title = calm ? "The batch skipped this asset" : "The batch made nothing of this asset";
  const excuse = (): void => {
    state.failure.value = { title, cause: "", remedy: reason, calm };
  };
  const unmade = (error: unknown): void => {
    backToShown(error);
    if (state.failure.value && state.batchResults && !item.route && !(error instanceof NoAnswer)) excuse();
  };
  if (model)
    void attempt(
      `Opening ${item.name}`,
      `${item.name} could not be opened`,
      (task) => openItem(task, item, model),
      unmade,
    );
  else excuse();
}

function openReview(review: Review): void {
  state.title.value = review.name;
  void attempt(`Opening ${review.name}`, "This review could not be opened", async () => {
    const textures: TextureStore = new Map();
    const sides = review.sides.map(async ({ label, model, report }) => {
      const glb = fromBase64(model);
      return { label, glb, report, recipe: null, made: null, model: await Model.load(glb, textures, report) };
    });
    state.meshCheck.value = review.check;
    putOnStage(await Promise.all(sides));
  });
}

async function resume(task: Task): Promise<void> {
  const opened = tabMemory.recall("open") as Opened | undefined;
  await engineChoices();
  // Results may have been done again since the page was written.
  if (state.batchResults && opened !== undefined) state.items.value = (await json<Listing>("view/")).items;
  if (typeof opened === "string") await openUpload(task, await adopt(task, opened));
  else openResult(opened ?? 0);
}

export function start(): void {
  if (given?.format === "sinew-review/1") openReview(given);
  else void attempt("Starting", "The page could not start", resume);
}
