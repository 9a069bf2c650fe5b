// All that the page knows. The panels and the stage are drawn from it, and the actions change it.
import { computed, signal } from "@preact/signals";
import type { Vector2, Vector3 } from "three";
import type { TextureStore } from "./scene/loading";
import type { Joint, Model } from "./scene/model";
import { tracksOf, type JointAngles } from "./scene/posing";
import type { Heat } from "./scene/skin";
import { bodyAxesOf } from "./scene/axes";
import { given, type Item } from "./work/given";
import type { RigResult } from "./work/jobs";
import { plainRecipe, planOf, type Recipe, type ModelInfo } from "./work/recipe";
import type { MeshCheck, Choices, Point, Report, RigFinding } from "./work/reports";

/** The model that is open, as two versions on the service: the file that was given, and that as a plain GLB. */
export interface Source {
  upload: string;
  glb: string;
  subject: ModelInfo;
  textures: TextureStore;
  /** From reading the file. */
  warnings: string[];
  /** The choices that it came with, from which any other is a fix. */
  start: Recipe;
  /** Under which the browser remembers its fixes. */
  key: string;
}

/** What one half of a comparison shows, or the whole stage. */
export interface Side {
  label: string;
  model: Model;
  glb: ArrayBuffer;
  /** These are null for a model with no rig, and the last two in a review. */
  report: Report | null;
  recipe: Recipe | null;
  made: RigResult | null;
  /** Set if the full tests could not be run, so that the quick ones' findings stand. */
  untested?: boolean;
}

export interface History {
  /** A null recipe is the model with no rig. */
  steps: { label: string; recipe: Recipe | null }[];
  at: number;
}

export type Comparison = { kind: "method"; method: string } | { kind: "repair" } | { kind: "last" };
export type Tool = "select" | "turn" | "move" | "mark" | "limb" | "rigid";

/** A finding of `check` or of the pose tests, as the list and the stage show it. */
export interface Mark {
  id: string;
  number: number;
  /** Its number, after its side's initial in a comparison. */
  badge: string;
  side: number;
  severity: "note" | "warn" | "fail";
  title: string;
  where: string;
  text: string;
  remedy: string;
  /** Null for one that is about the whole model. */
  position: Point | null;
  finding?: RigFinding;
}

export interface PartChoice {
  part: string;
  label: string;
  heat: Heat;
  /** Of the model's surface. */
  share: number;
  /** Of a round region. */
  sphere?: { centre: Vector3; radius: number };
}

export interface Progress {
  title: string;
  stage: string;
  fraction: number | null;
  cancel: () => void;
}

/** A review has no service behind it. */
export const reviewing = given?.format === "sinew-review/1";
export const batchResults = given?.format === "sinew-view/1" && given.batch ? given : null;

export const choices = signal<Choices | null>(null);
export const title = signal("");
export const source = signal<Source | null>(null);
export const meshCheck = signal<MeshCheck | null>(null);
export const sides = signal<Side[]>([]);
export const history = signal<History>({ steps: [], at: 0 });
/** The choices for a rig that is not made yet. */
export const draft = signal<Recipe>(plainRecipe);
export const comparison = signal<Comparison | null>(null);
/** What `sinew view` has to show. */
export const items = signal<Item[]>(given?.format === "sinew-view/1" ? given.items : []);
export const resultAt = signal(0);

/** The task that will change the stage, and those that go on beside it. */
export const busy = signal<Progress | null>(null);
export const backgroundTasks = signal<Progress[]>([]);
export const checking = signal(false);
export const failure = signal<{ title: string; cause: string; remedy: string; calm?: boolean } | null>(null);
export const notice = signal<string | null>(null);
export const dialog = signal<"download" | "fixes" | "keys" | null>(null);
export const panel = signal<"findings" | "rig" | "compare" | "shapes">("findings");

export const tool = signal<Tool>("select");
export const mirrored = signal(true);
export const shows = { skeleton: signal(true), weights: signal(true), textures: signal(true), edges: signal(false) };
export const selected = signal<string | null>(null);
export const activeMark = signal<string | null>(null);
/** The weights of the vertex that was last clicked. */
export const probe = signal<{ side: number; weights: { joint: string; weight: number }[] } | null>(null);
/** The ways to name the part that was clicked with the rigid tool. */
export const picked = signal<{ choices: PartChoice[]; at: number; point: Vector3 } | null>(null);
/** The marker that the next click on the body places. */
export const heldMarker = signal<string | null>(null);
export const limbKind = signal("arm");
/** The pointer's path while it draws a limb, or its position while it drags a marker, in pixels of the first pane. */
export const trail = signal<Vector2[]>([]);
/** Joints that are being dragged, or whose move is not bound yet. */
export const moved = signal<ReadonlyMap<string, Vector3>>(new Map());
/** A new value sends the camera there. */
export const cameraTarget = signal<{ to: "all" | "front" | "side" | "top" } | { to: Vector3; reach: number } | null>(
  null,
);

export const trackId = signal("");
export const time = signal(0);
export const playing = signal(false);
export const jointAngles = signal<JointAngles>(new Map());
/** The weights that the sliders give to morph targets, by name. */
export const shapes = signal<ReadonlyMap<string, number>>(new Map());

export const recipe = computed(() => history.value.steps[history.value.at]?.recipe ?? null);
export const model = computed(() => sides.value[0]?.model);
export const report = computed(() => sides.value[0]?.report ?? null);
export const item = computed(() => items.value[resultAt.value]);
/** The rig's recipe, or before there is one, the choices for it. */
export const chosen = computed(() => recipe.value ?? draft.value);
/** As stated, or else as the rig or the check has it. */
export const plan = computed(
  () =>
    chosen.value.plan ||
    (report.value ?? meshCheck.value)?.plan ||
    (source.value ? planOf(source.value.subject, chosen.value) : ""),
);
export const bodyAxes = computed(() => bodyAxesOf(model.value, report.value ? null : draft.value, meshCheck.value));

/** The selected joint, or its counterpart if it was chosen on the other side of a comparison. */
export function selectedIn(model: Model | undefined): Joint | undefined {
  const original = sides.value.flatMap((side) => side.model.joint(selected.value) ?? [])[0];
  return original && model?.counterpart(original);
}

export const joint = computed(() => selectedIn(model.value));
export const mechanical = computed(() => report.value?.plan === "mechanical");
/** Those of the left side, which the right follows. */
export const tracks = computed(() => (model.value ? tracksOf(model.value, report.value) : []));
export const track = computed(() => tracks.value.find(({ id }) => id === trackId.value));
/** Fixes are stated at rest, so that is where they are made. The pose comes back afterwards. */
export const heldAtRest = computed(() => tool.value !== "select" && tool.value !== "turn");
/** Whether the quick tests' findings are about to give way to those of the full ones. */
export const testing = computed(() =>
  sides.value.some((side) => side.made && !side.untested && side.report?.tested === "coarse"),
);

export function canUse(tool: Tool): boolean {
  const ownRig = recipe.value?.keep !== false;
  return {
    select: true,
    turn: report.value !== null,
    move: recipe.value !== null,
    mark: source.value !== null && !chosen.value.keep,
    limb: !ownRig && !mechanical.value,
    rigid: recipe.value !== null && !mechanical.value,
  }[tool];
}

export const labelOf = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).replaceAll("_", " ");

/** Empty outside a comparison. */
export const sideName = (side: number): string => (sides.value.length < 2 ? "" : side === 0 ? "Left" : "Right");

export const checkMarks = computed(() =>
  (meshCheck.value?.findings ?? [])
    .filter(({ kind }) => kind !== "existing_rig")
    .map((found, k): Mark => ({
      id: `check ${String(k)}`,
      number: k + 1,
      badge: String(k + 1),
      side: 0,
      severity: ({ note: "note", warning: "warn", error: "fail" } as const)[found.severity],
      title: labelOf(found.kind),
      where: found.place,
      text: found.message,
      remedy: found.remedy,
      position: found.place === "the whole model" ? null : found.position,
    })),
);

export const rigMarks = computed(() =>
  sides.value.flatMap(({ report }, side) =>
    [...(report?.findings ?? []), ...(report?.notes ?? [])].map((finding, k): Mark => ({
      id: `${String(side)} ${finding.symptom} ${finding.joint} ${String(k)}`,
      number: k + 1,
      badge: sideName(side).charAt(0) + String(k + 1),
      side,
      severity: report?.notes?.includes(finding) ? "note" : finding.severity === "fail" ? "fail" : "warn",
      title: labelOf(finding.symptom),
      where: finding.joint,
      text: finding.description,
      remedy: `${finding.cause} ${finding.remedy}`,
      position: finding.position,
      finding,
    })),
  ),
);

/** Those that are marked on the mesh, and that the keyboard steps through. */
export const marks = computed(() => (report.value ? rigMarks.value : checkMarks.value));
