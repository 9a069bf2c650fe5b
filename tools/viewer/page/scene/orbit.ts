// The camera that both panes share, and its transitions.
import { PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Model } from "./model";
import type { BodyAxes } from "./axes";

const flightMilliseconds = 260;

export class Orbit {
  readonly camera = new PerspectiveCamera(30);
  controls: OrbitControls;
  /** Whether the whole model was framed and the user has not zoomed or panned since, so that a new size should frame it again. */
  framed = true;
  private flight: { began: number; from: [Vector3, Vector3]; to: [Vector3, Vector3] } | null = null;

  constructor(
    private readonly element: HTMLElement,
    private readonly changed: () => void,
  ) {
    this.controls = this.newControls();
  }

  /** Stands the camera upright for a model that is not, and tells whether that changed anything. */
  setUp(up: Vector3): boolean {
    if (this.camera.up.dot(up) > 0.99) return false;
    this.camera.up.copy(up);
    // The controls take the camera's up when they are made.
    this.controls.dispose();
    this.controls = this.newControls();
    return true;
  }

  /** From the model toward the camera. */
  get direction(): Vector3 {
    const [position, target] = this.flight?.to ?? [this.camera.position, this.controls.target];
    return position.clone().sub(target).normalize();
  }

  /** A tall creature is seen best from near its front, and a long one from near its side. */
  static viewOf(name: "first" | "front" | "side" | "top", model: Model, stance: BodyAxes, upright = false): Vector3 {
    const [up, ahead, left] = [stance.up, stance.forward.clone(), stance.left.clone()];
    if (name !== "first") return { front: ahead, side: left, top: up.clone().addScaledVector(ahead, 1e-3) }[name];
    const span = model.box.getSize(new Vector3());
    const long = !upright && Math.abs(span.dot(ahead)) > Math.abs(span.dot(up));
    return ahead
      .addScaledVector(left, long ? 1.5 : 0.4)
      .addScaledVector(up, long ? 0.7 : 0.16)
      .normalize();
  }

  frameAll(model: Model, direction: Vector3, fly: boolean): void {
    const centre = model.box.getCenter(new Vector3());
    const right = this.camera.up.clone().cross(direction).normalize();
    const upward = direction.clone().cross(right);
    // Room is left for the toolbars, and for limbs that rise.
    const slope = 0.8 * Math.tan((this.camera.fov * Math.PI) / 360);
    let distance = model.size;
    const offset = new Vector3();
    for (const { rest } of model.samples) {
      if (!model.box.containsPoint(rest)) continue;
      offset.subVectors(rest, centre);
      const reach = Math.max(Math.abs(offset.dot(upward)), Math.abs(offset.dot(right)) / this.camera.aspect);
      distance = Math.max(distance, offset.dot(direction) + reach / slope);
    }
    this.go(centre, direction, distance, fly);
    this.framed = true;
  }

  /** Comes round to the point's side of the model, if it is on the far one. */
  closeIn(model: Model, place: Vector3, reach: number): void {
    const direction = this.direction;
    const outward = place
      .clone()
      .sub(model.box.getCenter(new Vector3()))
      .projectOnPlane(this.camera.up)
      .divideScalar(model.size);
    if (outward.dot(direction) < -0.06) direction.reflect(outward.normalize());
    this.go(
      place,
      direction,
      reach / Math.tan((this.camera.fov * Math.PI) / 360) / Math.min(1, this.camera.aspect),
      true,
    );
    this.framed = false;
  }

  /** Moves the camera for this frame, and tells whether it has further to go. */
  advance(model: Model, now: number): boolean {
    const { camera, controls, flight } = this;
    if (flight) {
      const share = Math.min(1, Math.max(0, (now - flight.began) / flightMilliseconds));
      const eased = share * share * (3 - 2 * share);
      camera.position.lerpVectors(flight.from[0], flight.to[0], eased);
      controls.target.lerpVectors(flight.from[1], flight.to[1], eased);
      if (share === 1) this.flight = null;
    }
    [controls.minDistance, controls.maxDistance] = [0.01 * model.size, 40 * model.size];
    camera.lookAt(controls.target);
    const distance = camera.position.distanceTo(controls.target);
    [camera.near, camera.far] = [distance / 50, distance + 20 * model.size];
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    return this.flight !== null;
  }

  private newControls(): OrbitControls {
    const controls = new OrbitControls(this.camera, this.element);
    controls.zoomToCursor = true;
    controls.addEventListener("change", this.changed);
    let [target, distance] = [new Vector3(), 0];
    controls.addEventListener("start", () => {
      this.flight = null;
      [target, distance] = [controls.target.clone(), controls.getDistance()];
    });
    controls.addEventListener("end", () => {
      const shift = controls.target.distanceTo(target) + Math.abs(controls.getDistance() - distance);
      if (shift > 1e-3 * distance) this.framed = false;
    });
    return controls;
  }

  private go(target: Vector3, direction: Vector3, distance: number, fly: boolean): void {
    const to: [Vector3, Vector3] = [target.clone().addScaledVector(direction, distance), target.clone()];
    const still = !fly || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const from: [Vector3, Vector3] = still ? to : [this.camera.position.clone(), this.controls.target.clone()];
    this.flight = { began: still ? -Infinity : performance.now(), from, to };
  }
}
