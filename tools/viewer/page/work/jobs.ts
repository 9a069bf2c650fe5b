// Recipes as jobs on the service.
import { briefOf, landmarksOf } from "./briefs";
import {
  baseName,
  picked,
  planOf,
  stemOf,
  stepsOf,
  without,
  type Members,
  type Recipe,
  type Step,
  type ModelInfo,
} from "./recipe";
import { SinewError, type Report, type RigFinding } from "./reports";
import { content, run, upload, type Done, type Task, type Version } from "./service";

/** A rig on the service. */
export interface RigResult {
  version: string;
  report: Report;
}

const notesOf = (reports: Report[], key: "warnings" | "dropped" | "changes"): string[] => [
  ...new Set(reports.flatMap((report) => report[key])),
];

/** The last report that has a verdict, with the remarks of them all. */
function joined(reports: Report[]): Report {
  const base = reports.findLast((report) => report.verdict) ?? reports.at(-1);
  if (!base) throw new SinewError("no job was run", "This is a fault in sinew; please report it.");
  const [warnings, dropped, changes] = [
    notesOf(reports, "warnings"),
    notesOf(reports, "dropped"),
    notesOf(reports, "changes"),
  ];
  return { ...base, warnings, dropped, changes };
}

async function runSteps(task: Task, input: string, steps: Step[], first: object = {}) {
  const reports: Report[] = [];
  let written: Version | null = null;
  for (const { command, options } of steps) {
    const key = command === "test" || command === "animate" ? "rigged" : "input";
    const output = command === "test" && !options.repair && !options.test_clip ? null : "model.glb";
    const request = { command, [key]: written?.id ?? input, output, ...options, ...(reports.length === 0 && first) };
    const done: Done<Report> = await run<Report>(task, request);
    reports.push(done.report);
    if (output) written = done.result;
  }
  return { written, version: written?.id ?? input, report: joined(reports) };
}

/** What a batch's command says of the tests. */
const limitsOf = ({ batch }: ModelInfo): Members => picked(batch?.others ?? {}, ["threshold"]);

/** Uploads the recipe's files, and returns them as options of its first step. */
async function firstOptions(task: Task, subject: ModelInfo, recipe: Recipe): Promise<Members> {
  const files = new Map<string, [name: string, content: Blob]>();
  const addJson = (key: string, value: Members): unknown =>
    files.set(key, [`${key}.json`, new Blob([JSON.stringify(value)])]);
  const [brief, landmarks] = [briefOf(subject, recipe), landmarksOf(subject, recipe)];
  if (landmarks) addJson("landmarks", landmarks);
  for (const [key, file] of recipe.keep ? [] : (subject.batch?.files ?? [])) {
    if (brief[key] === subject.batch?.brief[key]) files.set(key, [baseName(String(brief[key])), file]);
  }
  if (!recipe.keep) addJson("brief", { format: "sinew-brief/1", ...without(brief, [...files.keys()]) });
  const sent = [...files].map(async ([key, [name, file]]) => [key, (await upload(task, name, file)).id] as const);
  const refining = !recipe.keep && brief.plan !== "mechanical" && picked(subject.batch?.others ?? {}, ["no_refine"]);
  return { ...Object.fromEntries(await Promise.all(sent)), ...refining };
}

/** The rig as the page shows it: a GLB in the input's space, with the test poses as a clip. */
export async function makeForViewing(
  task: Task,
  input: string,
  subject: ModelInfo,
  recipe: Recipe,
): Promise<RigResult> {
  // In another rest pose, such as an avatar's, a dragged joint would be no landmark of the input. That waits for the download.
  const avatar = recipe.profile === "avatar" && { profile: "", names: recipe.names || "vrm" };
  const shown = { ...recipe, ...avatar, others: without(recipe.others, ["rest_pose"]) };
  const steps = stepsOf(shown);
  // Roles are inferred from the skin, so each new skin would else be tested in poses of its own.
  const poses = recipe.keep && steps.length > 0 && { poses_from: input };
  const clip = planOf(subject, shown) !== "mechanical" && { test_clip: true };
  const last = steps.at(-1);
  const proof = { ...limitsOf(subject), ...poses, ...clip };
  if (last && last.command !== "bind") Object.assign(last.options, proof);
  else steps.push({ command: "test", options: { ...picked(shown.others, ["influences"]), ...proof } });
  return runSteps(task, input, steps, await firstOptions(task, subject, shown));
}

/** For a skin that is too broken to pose, which only the plain test takes. */
export const testAsItIs = (task: Task, version: string): Promise<RigResult> =>
  runSteps(task, version, [{ command: "test", options: {} }]);

/** Only `rig` knows what the user has stated of the body, so its judgement of the skeleton stands. */
function withAnatomyOf({ confidence, anatomy, alternatives, findings = [] }: Report, tested: Report): Report {
  const ofSkeleton = ({ symptom }: RigFinding): boolean => symptom === "low_confidence" || symptom in (anatomy ?? {});
  const all = [...findings.filter(ofSkeleton), ...(tested.findings ?? []).filter((found) => !ofSkeleton(found))];
  const sorted = ["fail", "warn"].flatMap((severity) => all.filter((found) => found.severity === severity));
  return { ...tested, confidence, anatomy, alternatives, findings: sorted, verdict: sorted[0]?.severity ?? "pass" };
}

/** `rig` runs only the quick half of the tests. */
export async function testFully(task: Task, subject: ModelInfo, { version, report }: RigResult): Promise<Report> {
  if (report.tested === "full") return report;
  const options = { ...limitsOf(subject), influences: report.influences };
  const full = await runSteps(task, version, [{ command: "test", options }]);
  return withAnatomyOf(report, joined([report, full.report]));
}

export async function withClips(task: Task, made: RigResult, clips: string[]): Promise<RigResult> {
  const { version } = await runSteps(task, made.version, [{ command: "animate", options: { clip: clips } }]);
  return { ...made, version };
}

export interface DownloadRequest {
  profile: string;
  /** With its dot. */
  format: string;
  clips: string[];
}

/** The file that the command line would write from the same input. A null recipe only converts. */
export async function makeForDownload(
  task: Task,
  input: string,
  subject: ModelInfo,
  recipe: Recipe | null,
  order: DownloadRequest,
) {
  const steps = recipe ? stepsOf({ ...recipe, profile: order.profile }, order.clips) : [];
  if (recipe?.keep !== false)
    steps.push({ command: "convert", options: order.profile ? { profile: order.profile } : {} });
  const stem = stemOf(subject.name) + (recipe ? ".rigged" : "");
  Object.assign(steps.at(-1)?.options ?? {}, { output: stem + order.format });
  const fixes = recipe ? await firstOptions(task, subject, { ...recipe, profile: order.profile }) : {};
  const { written, version, report } = await runSteps(task, input, steps, fixes);
  const several = (written?.files.length ?? 0) > 1;
  const blob = await content(task, version, several ? "archive" : "content");
  return { name: stem + (several ? ".zip" : order.format), blob, report };
}
