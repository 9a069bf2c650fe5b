// Files that go to the user.
import { effect, signal } from "@preact/signals";
import * as state from "../state";
import { fixFiles, type FixFile } from "../work/briefs";
import { reviewPage, toBase64, type Item } from "../work/given";
import { makeForDownload, type DownloadRequest } from "../work/jobs";
import { tabMemory } from "../work/memory";
import { stemOf } from "../work/recipe";
import { SinewError } from "../work/reports";
import { json } from "../work/service";
import { backgroundTask, say } from "./tasks";

/** The files that the user has, by name and text. */
const saved = signal<ReadonlySet<string>>(new Set());

/** Those that say what the page now shows, or is about to rig. */
export const filesNow = (): FixFile[] =>
  state.source.value ? fixFiles(state.source.value.subject, state.chosen.value) : [];

export const isSaved = ({ name, text }: FixFile): boolean => saved.value.has(name + text);

export function markSaved(files: FixFile[]): void {
  saved.value = new Set([...saved.value, ...files.map(({ name, text }) => name + text)]);
}

/** Whether there is any choice that the model did not come with. */
export function isChanged(): boolean {
  const source = state.source.value;
  return !!source && JSON.stringify(filesNow()) !== JSON.stringify(fixFiles(source.subject, source.start));
}

export const isUnsaved = (): boolean => !filesNow().every(isSaved) && isChanged();

/** The names of a batch's results that have unsaved fixes. */
export const edited = signal((tabMemory.recall("edited") ?? []) as string[]);

export function noteEdited(name: string, unsaved: boolean): void {
  edited.value = [...edited.peek().filter((each) => each !== name), ...(unsaved ? [name] : [])];
  tabMemory.remember("edited", edited.peek());
}

export const hasUnsavedFixes = (): boolean => isUnsaved() || edited.value.length > 0;

export function save(name: string, blob: Blob): void {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => {
    URL.revokeObjectURL(link.href);
  }, 60_000);
}

export function download(order: DownloadRequest): void {
  const [source, recipe, known] = [state.source.value, state.recipe.value, state.report.value?.warnings];
  if (!source) return;
  state.failure.value = null;
  void backgroundTask(`Writing ${order.format}`, `The ${order.format} file could not be written`, async (task) => {
    const { name, blob, report } = await makeForDownload(task, source.upload, source.subject, recipe, order);
    save(name, blob);
    // A batch would still make the old rig.
    if (recipe && !source.subject.batch) markSaved(fixFiles(source.subject, recipe));
    const fresh = report.warnings.filter((warning) => !known?.includes(warning) && !source.warnings.includes(warning));
    if (fresh.length > 0)
      state.failure.value = { title: `Downloaded ${name}`, cause: fresh.join(" "), remedy: "", calm: true };
    else say(`Downloaded ${name}`);
  });
}

/** The reports name files on the service, which are nothing to a colleague. */
const nameless = <T extends object>(report: T | null): T | null =>
  report && { ...report, input: undefined, output: undefined };

function writeReview(): void {
  const name = state.title.value;
  const sides = state.sides.value.map(({ label, glb, report }) => ({
    label,
    model: toBase64(glb),
    report: nameless(report),
  }));
  save(
    `${stemOf(name)}.review.html`,
    reviewPage({ format: "sinew-review/1", name, check: nameless(state.meshCheck.value), sides }),
  );
}

/** It waits for the full tests, whose findings take the place of the quick ones'. */
export function saveReview(): void {
  const source = state.source.value;
  void backgroundTask("Saving the review", "The review could not be saved", async (task) => {
    task.tell("waiting for the tests");
    let stop = (): void => undefined;
    await new Promise<void>((resolve) => {
      stop = effect(() => {
        if (!state.testing.value && !state.busy.value) resolve();
      });
    });
    stop();
    if (!task.signal.aborted && state.source.value === source) writeReview();
  });
}

/** Saves the fixes beside a batch's input, and has the batch do that asset again. */
export function saveToBatch(): void {
  const [source, item, index] = [state.source.value, state.item.value, state.resultAt.value];
  const [address, recipe, files] = [item?.brief, state.chosen.value, filesNow()];
  if (!source || !item || !address) return;
  state.failure.value = null;
  void backgroundTask(`Saving ${item.name}`, `${item.name} could not be done again`, async (task) => {
    const body = JSON.stringify(Object.fromEntries(files.map(({ option, text }) => [option, text])));
    const redone = await json<Item>(address, { method: "POST", body, signal: task.signal });
    state.items.value = state.items.value.with(index, redone);
    if (!redone.route) throw new SinewError("its fixes are saved, but the batch made no rig", redone.reason ?? "");
    // The asset now comes with these fixes, so to undo them is a change too.
    source.start = recipe;
    saved.value = new Set();
    noteEdited(item.name, state.source.value === source && isUnsaved());
    say(`Saved beside ${item.name}, and done again: ${redone.status ?? ""}`);
  });
}
