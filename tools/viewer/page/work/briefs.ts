// A recipe as a brief and landmarks, and back. docs/control.md defines both files.
import {
  allSwitches,
  baseName,
  inUse,
  picked,
  plainRecipe,
  planOf,
  rigidWords,
  stated,
  stemOf,
  stepsOf,
  without,
  type BatchOptions,
  type Members,
  type Move,
  type Recipe,
  type ModelInfo,
} from "./recipe";
import type { Point } from "./reports";

export interface FixFile {
  option: "brief" | "landmarks";
  name: string;
  text: string;
}

type StatedJoint = { name: string; pivot?: Point; type?: string } & Members;

/** The keys that can apply to a rig that the file came with. */
const ownRigKeys = ["method", "rigid", "repair", "landmarks", "influences", "param", "quality"];

function statedJoints(recipe: Recipe): StatedJoint[] {
  const joints = new Map((recipe.others.joints as StatedJoint[] | undefined)?.map((joint) => [joint.name, joint]));
  const add = (name: string, members: Members): unknown => joints.set(name, { name, ...joints.get(name), ...members });
  for (const { joint, position } of inUse(recipe.moves)) add(joint, { pivot: position });
  for (const { joint } of inUse(recipe.fixed)) add(joint, { type: "fixed" });
  return [...joints.values()];
}

/** Without its format and its landmarks. */
export function briefOf(subject: ModelInfo, recipe: Recipe): Members {
  const { plan, up, forward, names, method, others } = recipe;
  const weights = { method, rigid: rigidWords(recipe), repair: recipe.repairs };
  if (recipe.keep) return { replace: false, ...stated({ ...picked(others, ownRigKeys), ...weights }) };
  const common = { plan, up, forward, replace: subject.ownPlan !== null || others.replace };
  if (planOf(subject, recipe) === "mechanical")
    return stated({ ...common, plan: "mechanical", joints: statedJoints(recipe) });
  return stated({
    ...without(others, ["joints"]),
    ...common,
    force: subject.plan === "none" || others.force,
    names,
    leave_out: inUse(recipe.leftOut).map(({ joint }) => joint),
    ...Object.fromEntries(recipe.switches.map((key) => [key, true])),
    ...weights,
  });
}

/** Null if the recipe needs none. */
export function landmarksOf(subject: ModelInfo, recipe: Recipe): Members | null {
  const moves = inUse(recipe.moves);
  if (moves.length === 0 || planOf(subject, recipe) === "mechanical") return null;
  const joints = Object.fromEntries(moves.map((move) => [move.joint, move.position]));
  return { format: "sinew-landmarks/1", ...recipe.otherLandmarks, joints };
}

const wordsIn = (value: unknown): string[] => [value ?? []].flat().map(String);

/** A skeleton file serves as landmarks too. */
function movesIn(landmarks: Members | null): Move[] {
  const joints = (landmarks?.joints ?? {}) as
    Record<string, Point> | { name: string; role?: string; position: Point }[];
  if (Array.isArray(joints)) return joints.map(({ name, role, position }) => ({ joint: role ?? name, position }));
  return Object.entries(joints).map(([joint, position]) => ({ joint, position }));
}

export function recipeIn(brief: Members, landmarks: Members | null, keep: boolean): Recipe {
  const words = ["plan", "names", "method", "up", "forward"];
  const joints = (brief.joints ?? []) as StatedJoint[];
  // The page's own entries state nothing else.
  const simple = joints.filter(
    (joint) => Object.keys(without(joint, ["name", "pivot", joint.type === "fixed" ? "type" : ""])).length === 0,
  );
  const others = without(brief, [...words, ...allSwitches, "format", "landmarks", "repair", "rigid", "leave_out"]);
  return {
    ...plainRecipe,
    ...(joints.length > 0 && { plan: "mechanical" }),
    ...stated(picked(brief, words)),
    keep,
    switches: allSwitches.filter((key) => brief[key] === true),
    repairs: wordsIn(brief.repair).flatMap((word) => word.split(",")),
    moves: [
      ...movesIn(landmarks),
      ...simple.flatMap(({ name, pivot }) => (pivot ? { joint: name, position: pivot } : [])),
    ],
    rigid: wordsIn(brief.rigid).map((word) => {
      const [, part = word, joint = ""] = /^(.*)=(.*)$/s.exec(word) ?? [];
      return { part, label: part, joint };
    }),
    leftOut: wordsIn(brief.leave_out).map((joint) => ({ joint })),
    fixed: simple.filter(({ type }) => type === "fixed").map(({ name }) => ({ joint: name })),
    others: stated({ ...others, joints: joints.filter((joint) => !simple.includes(joint)) }),
    otherLandmarks: landmarks ? picked(landmarks, ["mirror", "parents"]) : plainRecipe.otherLandmarks,
  };
}

/** Of the batch's own options, a skinned asset takes only those of its tests. */
const takenByOwnRig = (options: Members): Members => picked(options, ["repair", "influences"]);

/** The recipe that makes the batch's rig of an asset. `keep` is for one that the batch only tested. */
export async function batchRecipe({ brief, stated, others, files }: BatchOptions, keep: boolean): Promise<Recipe> {
  const edits = brief.replace === false ? picked(brief, stated) : {};
  const used = keep ? { ...takenByOwnRig(brief), ...picked(edits, ownRigKeys) } : brief;
  const text = used.landmarks ? await files.get("landmarks")?.text() : undefined;
  const profile = typeof others.profile === "string" && !others.profile.startsWith("print") ? others.profile : "";
  return { ...recipeIn(used, text ? (JSON.parse(text) as Members) : null, keep), profile };
}

/** What the batch's command gives anyway is left out, so that a later change to that still reaches the asset. */
function beyondBatch(brief: Members, batch: BatchOptions, keep: boolean): Members {
  const inherited = keep ? takenByOwnRig(batch.inherited) : batch.inherited;
  const same = (key: string): boolean => JSON.stringify(brief[key]) === JSON.stringify(inherited[key]);
  const unset = brief.plan === "mechanical" ? {} : without(inherited, Object.keys(brief));
  const implied = Object.keys(brief).filter((key) => same(key) && !batch.stated.includes(key));
  return { ...without(brief, implied), ...Object.fromEntries(Object.keys(unset).map((key) => [key, null])) };
}

/** Indented, but with each point on one line. */
const textOf = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(/\[\n[-+\de.,\s]+\]/g, (list) =>
    list.replace(/\s+/g, "").replaceAll(",", ", "),
  ) + "\n";

/** To lie beside the model. In a batch they have its whole name, since spot.obj and spot.glb may both be there. */
export function fixFiles(subject: ModelInfo, recipe: Recipe): FixFile[] {
  const file = (option: FixFile["option"], value: unknown): FixFile => ({
    option,
    name: `${(subject.batch ? baseName : stemOf)(subject.name)}.${option}.json`,
    text: textOf(value),
  });
  const places = landmarksOf(subject, recipe);
  const landmarks = places ? [file("landmarks", places)] : [];
  const whole = { ...briefOf(subject, recipe), ...stated({ landmarks: landmarks[0]?.name }) };
  const brief = subject.batch ? beyondBatch(whole, subject.batch, recipe.keep) : whole;
  return [file("brief", { format: "sinew-brief/1", ...brief }), ...landmarks];
}

const quoted = (word: string): string => (/^[\w./:=,+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
const asPath = (name: string): string => quoted(name.startsWith("-") ? `./${name}` : name);

/** For a POSIX shell, in the folder that holds the model and the saved files. */
export function commandLines(subject: ModelInfo, recipe: Recipe): string {
  const first = fixFiles(subject, recipe).find(({ option }) => option === (recipe.keep ? "landmarks" : "brief"));
  let input = baseName(subject.name);
  const lines = stepsOf(recipe).map(({ command, options }, k, steps) => {
    const ending = recipe.profile === "avatar" ? "vrm" : "glb";
    const output = `${stemOf(subject.name)}.${k === steps.length - 1 ? "fixed" : command}.${ending}`;
    const words = ["sinew", command, asPath(input), "-o", asPath(output)];
    if (k === 0 && first) words.push(`--${first.option}`, asPath(first.name));
    for (const [key, value] of Object.entries(options)) {
      if (value === true) words.push(`--${key}`);
      else for (const word of wordsIn(value)) words.push(`--${key}`, quoted(word));
    }
    input = output;
    return words.join(" ");
  });
  return lines.join("\n");
}
