// The light and the floor.
import {
  BufferGeometry,
  DirectionalLight,
  Float32BufferAttribute,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Scene,
  Vector3,
  type Camera,
} from "three";
import type { Model } from "./model";
import { footOf } from "./axes";

/** Unit squares that fade with distance. */
function grid(): LineSegments {
  const reach = 12;
  const [points, colours]: [number[], number[]] = [[], []];
  const add = (x: number, z: number): void => {
    points.push(x, 0, z);
    colours.push(1, 1, 1, 0.13 * Math.max(0, 1 - Math.hypot(x, z) / reach));
  };
  for (let line = -reach; line <= reach; ++line) {
    for (let along = -reach; along < reach; ++along) {
      add(line, along);
      add(line, along + 1);
      add(along, line);
      add(along + 1, line);
    }
  }
  const geometry = new BufferGeometry();
  geometry.setAttribute("position", new Float32BufferAttribute(points, 3));
  geometry.setAttribute("color", new Float32BufferAttribute(colours, 4));
  return new LineSegments(
    geometry,
    new LineBasicMaterial({ vertexColors: true, transparent: true, depthWrite: false }),
  );
}

export class Environment extends Scene {
  private readonly sky = new HemisphereLight("white", "#77716c", 1.2);
  private readonly key = new DirectionalLight("white", 1.8);
  private readonly rim = new DirectionalLight("white", 0.7);
  private readonly floor = grid();

  constructor() {
    super();
    this.add(this.sky, this.key, this.rim, this.floor);
  }

  /** The key light comes over the viewer's shoulder, so that no side of the model is too dark to judge. */
  arrange(model: Model, camera: Camera): void {
    this.sky.position.copy(camera.up);
    this.key.position.set(-0.5, 0.7, 1).applyQuaternion(camera.quaternion);
    this.rim.position.set(1, 0.2, -0.4).applyQuaternion(camera.quaternion);
    // A little low, so that it does not flicker through a model's own floor.
    this.floor.position.copy(footOf(model, camera.up)).addScaledVector(camera.up, -0.002 * model.size);
    this.floor.quaternion.setFromUnitVectors(new Vector3(0, 1, 0), camera.up);
    this.floor.scale.setScalar(model.size / 10);
  }
}
