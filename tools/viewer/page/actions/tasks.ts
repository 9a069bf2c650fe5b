// Work that the user waits for. One task at a time changes the stage, and a new one takes the place of the last.
import { batch } from "@preact/signals";
import { busy, backgroundTasks, failure, notice, sides, source } from "../state";
import { SinewError } from "../work/reports";
import { deleteVersionsBut, type Task } from "../work/service";

type Work = (task: Task) => Promise<void>;

let running: AbortController | null = null;
let noticeTimer = 0;

export function showFailure(title: string, error: unknown): void {
  if (error instanceof SinewError) failure.value = { title, cause: error.message, remedy: error.remedy };
  else failure.value = { title, cause: String(error), remedy: "This is a fault in the page; please report it." };
}

export function say(text: string): void {
  notice.value = text;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.value = null), 4000);
}

export function cancel(): void {
  running?.abort();
}

/** Ends as soon as it is cancelled, even if the service hangs. */
function perform(control: AbortController, work: Work, tell: Task["tell"]): Promise<void> {
  const { signal } = control;
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", reject);
    work({ signal, tell }).then(resolve, reject);
  });
}

function tidyUp(): void {
  if (running || backgroundTasks.value.length > 0) return;
  deleteVersionsBut([source.value?.upload, source.value?.glb, ...sides.value.map((side) => side.made?.version)]);
}

/** `undo` is called if the work fails or is cancelled, but not if another task takes its place. */
export async function attempt(
  title: string,
  failed: string,
  work: Work,
  undo?: (error: unknown) => void,
): Promise<void> {
  running?.abort();
  const own = (running = new AbortController());
  const tell = (stage: string, fraction?: number): void => {
    if (running === own) busy.value = { title, stage, fraction: fraction ?? null, cancel };
  };
  batch(() => {
    failure.value = notice.value = null;
    tell("");
  });
  try {
    await perform(own, work, tell);
  } catch (error) {
    if (running !== own) return;
    if (!own.signal.aborted) showFailure(failed, error);
    own.abort();
    undo?.(error);
  }
  if (running !== own) return;
  running = busy.value = null;
  tidyUp();
}

/** Work that neither stops another task nor is stopped by one. */
export async function backgroundTask(
  title: string,
  failed: string,
  work: Work,
  own = new AbortController(),
): Promise<void> {
  const stop = (): void => {
    own.abort();
  };
  const tell = (stage: string, fraction?: number): void => {
    backgroundTasks.value = backgroundTasks.value.map((each) =>
      each.cancel === stop ? { ...each, stage, fraction: fraction ?? null } : each,
    );
  };
  backgroundTasks.value = [...backgroundTasks.value, { title, stage: "", fraction: null, cancel: stop }];
  await perform(own, work, tell).catch((error: unknown) => {
    if (!own.signal.aborted) showFailure(failed, error);
  });
  backgroundTasks.value = backgroundTasks.value.filter((each) => each.cancel !== stop);
  tidyUp();
}
