// The check of the mesh, for the plan and the axes that are chosen.
import { effect, untracked } from "@preact/signals";
import * as state from "../state";
import { picked, stated, type Members } from "../work/recipe";
import type { MeshCheck } from "../work/reports";
import { run, type Task } from "../work/service";
import { backgroundTask } from "./tasks";

let running = new AbortController();
/** The model and the choices of the last check that was begun. */
let asked = "";

const bodyChoices = (): Members => stated(picked({ ...state.chosen.value }, ["plan", "up", "forward"]));
const question = (): string => JSON.stringify([state.source.value?.upload, bodyChoices()]);

/** The model can be looked at meanwhile, and a rig fixed. */
export async function checkMesh(): Promise<void> {
  const [source, choices] = [state.source.value, bodyChoices()];
  running.abort();
  asked = question();
  if (!source) return;
  const own = (running = new AbortController());
  const work = async (task: Task): Promise<void> => {
    const check = async (options: Members): Promise<MeshCheck> =>
      (await run<MeshCheck>(task, { command: "check", input: source.upload, ...options })).report;
    const report = await check(choices);
    source.subject.plan ||= ("plan" in choices ? await check({}) : report).plan;
    state.meshCheck.value = report;
  };
  state.checking.value = true;
  await backgroundTask("Checking the mesh", "The mesh could not be checked", work, own);
  if (running === own) state.checking.value = false;
}

export function keepCheckCurrent(): void {
  effect(() => {
    if (question() !== asked) untracked(() => void checkMesh());
  });
}
