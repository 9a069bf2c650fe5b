// All that the user has chosen and fixed, and the commands that say the same to sinew.
// The page never changes a rig itself: it runs these commands, so what is saved gives what was seen.
import type { Point } from "./reports";

export interface Fix {
  /** A role where the rig has them, since that outlives a change of naming standard. */
  joint: string;
  /** It was made for another plan or facing. It is kept, but sinew is not told of it. */
  aside?: boolean;
}

/** A landmark: `joint` may also be a marker, or the end of a bone. */
export interface Move extends Fix {
  position: Point;
  /** Whether the joint is there only because of it. */
  added?: boolean;
}

/** `joint` is empty for the one that holds most of each piece. */
export interface RigidPart extends Fix {
  /** A selector, as in docs/methods.md. */
  part: string;
  label: string;
  /** Where it was clicked. */
  position?: Point;
}

export interface Fixes {
  moves: Move[];
  rigid: RigidPart[];
  /** Limbs that get no joints. */
  leftOut: Fix[];
  /** Joints of a mechanism that must not move. */
  fixed: Fix[];
}

/** Members of a brief or of a request. */
export type Members = Record<string, unknown>;

/** An empty word leaves the choice to sinew. */
export interface Recipe extends Fixes {
  /** Whether to keep the skeleton that the file came with. */
  keep: boolean;
  plan: string;
  names: string;
  profile: string;
  method: string;
  up: string;
  forward: string;
  /** Those of `allSwitches` that are on. */
  switches: string[];
  repairs: string[];
  /** What a brief and its landmarks stated that the page has no control for. */
  others: Members;
  otherLandmarks: Members;
}

export const plainRecipe: Recipe = {
  keep: false,
  plan: "",
  names: "",
  profile: "",
  method: "",
  up: "",
  forward: "",
  switches: [],
  repairs: [],
  moves: [],
  rigid: [],
  leftOut: [],
  fixed: [],
  others: {},
  // A mirrored move is held as two, so that one side can also be moved alone.
  otherLandmarks: { mirror: false },
};

export const allRepairs = ["weights", "loops", "twist", "helpers", "correctives", "muscles"];
export const allSwitches = ["face", "separate", "no_auto_chains"];

/** What a batch tells `rig` about an asset. tools/farm/past_batch.hpp describes the first four. */
export interface BatchOptions {
  brief: Members;
  inherited: Members;
  stated: string[];
  others: Members;
  /** For each key of `brief` that names one. */
  files: Map<string, Blob>;
}

/** What a recipe needs to know of the model that it is for. */
export interface ModelInfo {
  name: string;
  /** The plan that was found. */
  plan: string;
  /** The plan of the rig that it came with: null if it has none, and empty until that is tested. */
  ownPlan: string | null;
  /** Of a batch's input. */
  batch: BatchOptions | null;
}

export interface Step {
  command: string;
  options: Members;
}

export const baseName = (name: string): string => name.replace(/^.*\//s, "");
export const stemOf = (name: string): string => baseName(name).replace(/\.[^.]*$/, "") || "model";

export const fixesOf = ({ moves, rigid, leftOut, fixed }: Fixes): Fix[] => [...moves, ...rigid, ...leftOut, ...fixed];
export const inUse = <T extends Fix>(fixes: T[]): T[] => fixes.filter((fix) => !fix.aside);

export function planOf(subject: ModelInfo, recipe: Recipe): string {
  if (recipe.keep) return subject.ownPlan || "other";
  return recipe.profile === "mechanism" ? "mechanical" : recipe.plan || subject.plan;
}

/** Without what is empty or off. */
export const stated = (members: Members): Members =>
  Object.fromEntries(
    Object.entries(members).filter(([, value]) =>
      Array.isArray(value) ? value.length > 0 : value === 0 || Boolean(value),
    ),
  );

export const picked = (members: Members, keys: string[]): Members =>
  Object.fromEntries(Object.entries(members).filter(([key]) => keys.includes(key)));

export const without = (members: Members, keys: string[]): Members =>
  Object.fromEntries(Object.entries(members).filter(([key]) => !keys.includes(key)));

export const rigidWords = (recipe: Recipe): string[] =>
  inUse(recipe.rigid).map(({ part, joint }) => (joint || part.includes("=") ? `${part}=${joint}` : part));

/** The commands that follow the recipe, each on the output of the last. The first also takes the fixes' files. */
export function stepsOf(recipe: Recipe, clips: string[] = []): Step[] {
  const { profile, method, others } = recipe;
  if (!recipe.keep) return [{ command: "rig", options: stated({ profile, clip: clips }) }];
  const steps: Step[] = [];
  const rigid = rigidWords(recipe);
  if (method || rigid.length + inUse(recipe.moves).length > 0) {
    const options = stated({ ...picked(others, ["influences", "param", "quality"]), local: !method, method, rigid });
    steps.push({ command: "bind", options });
  }
  if (recipe.repairs.length > 0)
    steps.push({ command: "test", options: { ...picked(others, ["influences"]), repair: recipe.repairs } });
  if (clips.length > 0) steps.push({ command: "animate", options: { clip: clips } });
  return steps;
}
