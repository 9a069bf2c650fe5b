// The JSON that sinew writes, as far as the page reads it. docs/files.md, check.md and testing.md define it.

export type Point = [number, number, number];
export type Rotation = [number, number, number, number];
export type Verdict = "pass" | "warn" | "fail";

export interface CheckFinding {
  kind: string;
  severity: "note" | "warning" | "error";
  place: string;
  position: Point;
  message: string;
  remedy: string;
}

export interface MeshCheck {
  plan: string;
  confidence: number;
  /** The likeliest first. */
  plans: { plan: string; score: number }[];
  reason: string;
  up: Point;
  forward: Point;
  size: Point;
  triangles: number;
  joint_count: number;
  estimate: { seconds: number; bytes: number };
  findings: CheckFinding[];
}

export interface RigFinding {
  severity: Verdict;
  symptom: string;
  joint: string;
  position: Point;
  pose: string;
  description: string;
  cause: string;
  remedy: string;
  turn?: Rotation;
  setting?: number;
}

export interface ReportJoint {
  name: string;
  role?: string;
  type?: string;
  axis?: Point;
  direction?: Point;
  range?: [number, number];
  driver?: number;
  ratio?: number;
  target?: number;
}

/** Another way to read the body, as the choices that ask for it. */
export interface Alternative {
  plan: string;
  up: string;
  forward: string;
  score: number;
}

export interface Report {
  plan: string;
  /** That the skeleton suits the body, from 0 to 1. */
  confidence?: number;
  /** The measures behind it, by the names of their symptoms. */
  anatomy?: Record<string, number>;
  alternatives?: Alternative[];
  influences: number;
  warnings: string[];
  dropped: string[];
  changes: string[];
  joints: ReportJoint[];
  verdict?: Verdict;
  tested?: "coarse" | "full";
  findings?: RigFinding[];
  /** What is worth knowing, but is no fault. */
  notes?: RigFinding[];
  pose_measures?: { pose: string; strain: number; flipped: number }[];
  joint_measures?: { joint: string; volume_lost: number; twist_volume_lost: number; stretch: number }[];
}

/** What the engine offers, from `/v1/capabilities`. */
export interface Choices {
  plans: string[];
  names: string[];
  methods: string[];
  profiles: { name: string; formats: string[] }[];
  input_formats: string[];
  output_formats: string[];
  clips: Partial<Record<string, string[]>>;
  limits: { upload_bytes: number };
}

/** A failure in sinew's own form: a clause for the cause, and sentences for the remedy. */
export class SinewError extends Error {
  constructor(
    cause: string,
    readonly remedy: string,
  ) {
    super(cause);
  }
}

/** The service did not answer, so nothing is known to be wrong with what it was asked. */
export class NoAnswer extends SinewError {
  constructor() {
    super("sinew does not answer", "See whether it is still running.");
  }
}
