// What is drawn over the model, in the screen's own pixels: the skeleton in X-ray, and the handles of a joint.
import { Quaternion, Raycaster, Vector2, Vector3, type PerspectiveCamera, type Ray } from "three";
import { isSocket, isSpring } from "../work/anatomy";
import type { Joint, Model } from "./model";
import { footOf, type BodyAxes } from "./axes";

/** From the world to CSS pixels of a pane. */
export class Projection {
  constructor(
    readonly camera: PerspectiveCamera,
    readonly width: number,
    readonly height: number,
  ) {}

  depth(point: Vector3): number {
    return -point.clone().applyMatrix4(this.camera.matrixWorldInverse).z;
  }

  /** Not a number for a point behind the camera, so that it is neither drawn nor hit. */
  pixel(point: Vector3): Vector2 {
    if (this.depth(point) <= 0) return new Vector2(NaN, NaN);
    const { x, y } = point.clone().project(this.camera);
    return new Vector2(((x + 1) * this.width) / 2, ((1 - y) * this.height) / 2);
  }

  ray({ x, y }: Vector2): Ray {
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / this.width - 1, 1 - (2 * y) / this.height), this.camera);
    return caster.ray;
  }

  /** The length in the world of one pixel at this point. */
  grain(point: Vector3): number {
    return (2 * this.depth(point) * Math.tan((this.camera.fov * Math.PI) / 360)) / this.height;
  }
}

/** A ring that turns a joint about one of its axes, or an arrow that moves it along one of the world's. */
export interface Handle {
  kind: "ring" | "arrow";
  axis: number;
  /** Evenly spaced: a ring's go once round, anticlockwise about the axis. */
  points: Vector2[];
  /** In the world, of an arrow. */
  length: number;
}

export interface OverlayState {
  selected: Joint | undefined;
  hovered: Joint | undefined;
  handles: Handle[];
  grabbed: Handle | undefined;
  pinned: ReadonlySet<Joint>;
  /** Joints that are drawn where they are being moved to. */
  moved: ReadonlyMap<string, Vector3>;
  skeleton: boolean;
  /** For the arrows of up and forward. */
  stance: BodyAxes | null;
  markers: { label: string; place: Vector3 }[];
  trail: Vector2[];
}

/** Okabe and Ito's vermilion, bluish green and sky blue, lightened. Each handle also bears its letter. */
const axisColours = ["#ff8a50", "#3fd6a6", "#62b9ff"];
const [ink, boneColour, chosenColour, pinColour] = ["rgba(10, 12, 16, 0.8)", "#e9eef6", "#ff8fd0", "#62b9ff"];
const [markerColour, gearColour] = ["#ffd75e", "#9fe8c8"];
export const ringPixels = 58;

export const unit = (axis: number): Vector3 => new Vector3().setComponent(axis % 3, 1);
export const worldPosition = (joint: Joint): Vector3 => new Vector3().setFromMatrixPosition(joint.node.matrixWorld);

export function ringsOf(lens: Projection, joint: Joint): Handle[] {
  const { hinge, notes } = joint;
  const turnsOnOneAxis = (hinge?.type === "hinge" || hinge?.type === "wheel") && !hinge.driverName;
  const axes = hinge ? (turnsOnOneAxis ? [0] : []) : notes.drive ? [] : [0, 1, 2];
  const [centre, turn] = [worldPosition(joint), joint.node.getWorldQuaternion(new Quaternion())];
  return axes.map((axis) => {
    const points = Array.from({ length: 65 }, (_, k) => {
      const spoke = unit(axis + 1).applyAxisAngle(unit(axis), (k * Math.PI) / 32);
      return lens.pixel(
        spoke
          .applyQuaternion(turn)
          .multiplyScalar(ringPixels * lens.grain(centre))
          .add(centre),
      );
    });
    return { kind: "ring", axis, points, length: 0 };
  });
}

/** An axis that points nearly at the viewer has no arrow: a short drag along it would move the joint far. */
export function arrowsOf(lens: Projection, centre: Vector3): Handle[] {
  const length = ringPixels * lens.grain(centre);
  const arrows = [0, 1, 2].map((axis): Handle => {
    const points = Array.from({ length: 13 }, (_, k) =>
      lens.pixel(
        unit(axis)
          .multiplyScalar((length * k) / 12)
          .add(centre),
      ),
    );
    return { kind: "arrow", axis, points, length };
  });
  return arrows.filter(
    ({ points: [first], points }) => first && (points.at(-1)?.distanceTo(first) ?? 0) > ringPixels / 2,
  );
}

function trace(pen: CanvasRenderingContext2D, points: Vector2[]): void {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
}

function finish(pen: CanvasRenderingContext2D, colour: string): void {
  pen.lineWidth = 2;
  pen.strokeStyle = ink;
  pen.fillStyle = colour;
  pen.stroke();
  pen.fill();
}

function strokeLine(pen: CanvasRenderingContext2D, colour: string): void {
  for (const [width, style] of [[4, ink] as const, [2, colour] as const]) {
    pen.lineWidth = width;
    pen.strokeStyle = style;
    pen.stroke();
  }
}

function drawDot(pen: CanvasRenderingContext2D, at: Vector2, radius: number, colour: string): void {
  pen.beginPath();
  pen.arc(at.x, at.y, radius, 0, 2 * Math.PI);
  finish(pen, colour);
}

function drawBone(pen: CanvasRenderingContext2D, from: Vector2, to: Vector2, colour: string): void {
  const along = to.clone().sub(from);
  const across = new Vector2(-along.y, along.x).setLength(Math.min(3.2, 0.6 + along.length() / 16));
  const waist = from.clone().addScaledVector(along, 0.16);
  trace(pen, [from, waist.clone().add(across), to, waist.sub(across), from]);
  finish(pen, colour);
}

/** To a child that no bone runs to. */
function drawLink(pen: CanvasRenderingContext2D, from: Vector2, to: Vector2): void {
  if (from.distanceTo(to) < 4) return;
  trace(pen, [from, to]);
  pen.setLineDash([2, 3]);
  pen.lineWidth = 1;
  pen.strokeStyle = boneColour;
  pen.stroke();
  pen.setLineDash([]);
}

function drawLabel(pen: CanvasRenderingContext2D, at: Vector2, text: string, colour: string): void {
  pen.font = "600 11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  pen.lineWidth = 4;
  pen.strokeStyle = ink;
  pen.fillStyle = colour;
  pen.strokeText(text, at.x, at.y);
  pen.fillText(text, at.x, at.y);
}

function drawHandle(pen: CanvasRenderingContext2D, { kind, axis, points }: Handle, grabbed: boolean): void {
  const colour = grabbed ? "white" : (axisColours[axis] ?? "");
  trace(pen, kind === "arrow" ? points.slice(2) : points);
  strokeLine(pen, colour);
  const end = points[kind === "arrow" ? 12 : 6 + 21 * axis] ?? new Vector2();
  drawDot(pen, end, 7, colour);
  pen.font = "700 10px system-ui, sans-serif";
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = "#101216";
  pen.fillText("XYZ".charAt(axis), end.x, end.y + 0.5);
  pen.textAlign = "start";
}

function drawJoint(
  pen: CanvasRenderingContext2D,
  joint: Joint,
  pixel: (joint: Joint) => Vector2,
  tip: Vector2 | null,
  state: OverlayState,
): void {
  const chosen = joint === state.selected;
  const lit = chosen || joint === state.hovered;
  const colour = chosen ? chosenColour : isSocket(joint.role) || isSpring(joint.role) ? gearColour : boneColour;
  const from = pixel(joint);
  const children = joint.children.filter((child) => !child.notes.drive);
  pen.globalAlpha = lit ? 1 : joint.idle ? 0.35 : 0.85;
  if (tip) drawBone(pen, from, tip, colour);
  for (const child of children) {
    const nearTip =
      joint.tip &&
      worldPosition(child).distanceTo(joint.tip.getWorldPosition(new Vector3())) <
        worldPosition(child).distanceTo(worldPosition(joint));
    if (tip || joint.idle || joint.hinge) drawLink(pen, nearTip && tip ? tip : from, pixel(child));
    else drawBone(pen, from, pixel(child), colour);
  }
  // Fingers and faces would be heaps of dots at full size.
  const near = [...children, joint.parent ?? []].flat().map((other) => pixel(other).distanceTo(from));
  const radius = joint.hinge ? 4 : Math.max(1.2, Math.min(3, Math.max(...near) / 12));
  const pinned = state.pinned.has(joint);
  drawDot(pen, from, lit || pinned ? 4.5 : radius, pinned && !chosen ? pinColour : colour);
}

/** From low down beside the model. */
function drawStance(
  pen: CanvasRenderingContext2D,
  lens: Projection,
  model: Model,
  { up, forward, left }: BodyAxes,
): void {
  const half = Math.abs(model.box.getSize(new Vector3()).dot(left)) / 2;
  const origin = footOf(model, up).addScaledVector(left, Math.min(half + 0.08 * model.size, 0.4 * model.size));
  const from = lens.pixel(origin.addScaledVector(up, 0.08 * model.size));
  for (const [name, axis, colour = ""] of [
    ["Up", up, axisColours[1]] as const,
    ["Forward", forward, axisColours[2]] as const,
  ]) {
    const to = lens.pixel(origin.clone().addScaledVector(axis, 0.2 * model.size));
    const along = to.clone().sub(from).normalize();
    const barb = (side: number): Vector2 =>
      new Vector2(-along.y, along.x)
        .multiplyScalar(5 * side)
        .addScaledVector(along, -11)
        .add(to);
    trace(pen, [from, to]);
    strokeLine(pen, colour);
    trace(pen, [to, barb(1), barb(-1), to]);
    finish(pen, colour);
    drawLabel(pen, to.add(new Vector2(9, 2)), name, colour);
  }
}

function drawMarkers(pen: CanvasRenderingContext2D, lens: Projection, { markers, trail }: OverlayState): void {
  for (const { label, place } of markers) {
    drawDot(pen, lens.pixel(place), 5.5, markerColour);
    drawLabel(pen, lens.pixel(place).add(new Vector2(9, 0)), label, markerColour);
  }
  trace(pen, trail);
  strokeLine(pen, markerColour);
  for (const end of trail.slice(-1)) drawDot(pen, end, 5.5, markerColour);
}

export function drawOverlay(pen: CanvasRenderingContext2D, lens: Projection, model: Model, state: OverlayState): void {
  const place = (joint: Joint): Vector3 => state.moved.get(joint.name) ?? worldPosition(joint);
  const pixel = (joint: Joint): Vector2 => lens.pixel(place(joint));
  const shown = model.joints.filter((joint) => joint === state.selected || (state.skeleton && !joint.notes.drive));
  const rank = new Map(shown.map((joint) => [joint, joint === state.selected ? 0 : lens.depth(place(joint))]));
  pen.lineJoin = pen.lineCap = "round";
  for (const joint of shown.sort((a, b) => (rank.get(b) ?? 0) - (rank.get(a) ?? 0))) {
    drawJoint(pen, joint, pixel, joint.tip && lens.pixel(joint.tip.getWorldPosition(new Vector3())), state);
  }
  pen.globalAlpha = 1;
  if (state.stance) drawStance(pen, lens, model, state.stance);
  drawMarkers(pen, lens, state);
  for (const handle of state.handles) drawHandle(pen, handle, handle.axis === state.grabbed?.axis);
  const { hovered } = state;
  if (hovered && hovered !== state.selected)
    drawLabel(pen, pixel(hovered).add(new Vector2(10, -10)), hovered.name, "white");
}
