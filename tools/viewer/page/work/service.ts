// The client of `sinew serve`.
import { signal } from "@preact/signals";
import { NoAnswer, SinewError } from "./reports";

export interface Version {
  id: string;
  main: string | null;
  files: { name: string; bytes: number }[];
}

interface Problem {
  title?: string;
  cause?: string;
  remedy?: string;
}

interface Job<Report> {
  id: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  progress: { stage: string; fraction: number } | null;
  report: Report | null;
  error: Problem | null;
  result: Version | null;
}

/** One thing that the user waits for, which may take several jobs. */
export interface Task {
  signal: AbortSignal;
  tell(stage: string, fraction?: number): void;
}

export type JobRequest = { command: string } & Record<string, unknown>;

/** Set while the service waits for a token; call it with one. */
export const tokenWanted = signal<((token: string) => void) | null>(null);
const tokenKey = "sinew-token";
let asking: Promise<void> | null = null;

/** Takes `#token=…` out of the address, so that it is not bookmarked or passed on. */
export function takeTokenFromAddress(): void {
  const token = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  if (token === null) return;
  sessionStorage.setItem(tokenKey, token);
  history.replaceState(null, "", location.pathname);
}

export const hasToken = (): boolean => sessionStorage.getItem(tokenKey) !== null;

function askForToken(): Promise<void> {
  return (asking ??= new Promise((resolve) => {
    tokenWanted.value = (token) => {
      sessionStorage.setItem(tokenKey, token);
      tokenWanted.value = asking = null;
      resolve();
    };
  }));
}

function troubleOf({ title, cause = title ?? "the service gave no reason", remedy = "" }: Problem): SinewError {
  if (/^there is no (such )?version|^the version \w+ has gone/.test(cause))
    return new SinewError("the service no longer has this model", "Save your fixes, and open the model again.");
  return new SinewError(cause, remedy);
}

export async function call(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = new Headers(init.headers);
  if (hasToken())
    headers.set("Authorization", `Bearer ${sessionStorage.getItem(tokenKey)?.replace(/[^ -~]/g, "?") ?? ""}`);
  const response = await fetch(path, { ...init, headers }).catch(() => {
    init.signal?.throwIfAborted();
    throw new NoAnswer();
  });
  if (response.status === 401) {
    await askForToken();
    return call(path, init);
  }
  if (response.ok) return response;
  throw troubleOf((await response.json().catch(() => ({ title: `HTTP ${String(response.status)}` }))) as Problem);
}

export const json = async <T>(path: string, init?: RequestInit): Promise<T> =>
  (await call(path, init)).json() as Promise<T>;

/** Every version that this page has made and not yet deleted. */
const made = new Set<string>();
/** Jobs on their way to the service, whose inputs must still be there when they arrive. */
const unanswered = new Set<Promise<unknown>>();

export async function upload(task: Task, name: string, body: Blob, main?: string): Promise<Version> {
  const init = { method: "POST", body, signal: task.signal, headers: { "Content-Type": "application/octet-stream" } };
  const query = `name=${encodeURIComponent(name)}` + (main ? `&main=${encodeURIComponent(main)}` : "");
  const version = await json<Version>(`v1/uploads?${query}`, init);
  made.add(version.id);
  return version;
}

/** An upload from before a reload. */
export async function adopt(task: Task, id: string): Promise<Version> {
  const version = await json<Version>(`v1/versions/${id}`, { signal: task.signal });
  made.add(version.id);
  return version;
}

export interface Done<Report> {
  report: Report;
  result: Version | null;
}

export async function run<Report>(task: Task, request: JobRequest): Promise<Done<Report>> {
  const headers = { "Content-Type": "application/json" };
  task.signal.throwIfAborted();
  // This one request is never cut short, since a job can be cancelled only by its id.
  const sending = json<Job<Report>>("v1/jobs", { method: "POST", headers, body: JSON.stringify(request) });
  unanswered.add(sending);
  let job = await sending.finally(() => unanswered.delete(sending));
  try {
    while (job.state === "queued" || job.state === "running") {
      job = await json<Job<Report>>(`v1/jobs/${job.id}?wait=1`, { signal: task.signal });
      if (job.state === "queued") task.tell("waiting for a worker");
      else if (job.progress) task.tell(job.progress.stage, job.progress.fraction);
    }
  } catch (error) {
    if (task.signal.aborted) call(`v1/jobs/${job.id}/cancel`, { method: "POST" }).catch(() => undefined);
    throw error;
  }
  if (job.result) made.add(job.result.id);
  task.signal.throwIfAborted();
  if (job.report === null) throw troubleOf(job.error ?? { title: "the job was cancelled" });
  return { report: job.report, result: job.result };
}

export const content = async (task: Task, version: string, part = "content"): Promise<Blob> =>
  (await call(`v1/versions/${version}/${part}`, { signal: task.signal })).blob();

/** Each edit writes a whole model, so a day's work would fill the service's disk. What fails to go expires later. */
export function deleteVersionsBut(kept: (string | undefined)[]): void {
  for (const id of made) {
    if (kept.includes(id)) continue;
    made.delete(id);
    Promise.allSettled(unanswered)
      .then(() => call(`v1/versions/${id}`, { method: "DELETE" }))
      .catch(() => undefined);
  }
}
