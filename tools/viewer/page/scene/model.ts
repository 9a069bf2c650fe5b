// A loaded model: its meshes, its joints and its rest pose.
import {
  Box3,
  Mesh,
  MeshStandardMaterial,
  Quaternion,
  Texture,
  Vector3,
  type AnimationClip,
  type Material,
  type Matrix4,
  type Object3D,
  type SkinnedMesh,
} from "three";
import type { Point, Report, ReportJoint } from "../work/reports";
import { forInfluences, posedVertex, materialFor, vertexCount } from "./influences";
import { isStored, loadGlb, type Loaded, type TextureStore } from "./loading";

/** `extras.sinew` of a joint, as in docs/testing.md. */
interface JointNotes {
  role?: string;
  deforms?: boolean;
  drive?: { swing?: number; twist?: number; next_twist?: number };
  correctives?: { target: string; axis: Point; from: number; peak: number; to: number }[];
}

export interface Joint {
  name: string;
  role: string;
  node: Object3D;
  parent: Joint | null;
  children: Joint[];
  depth: number;
  /** The node that marks the end of its bone. */
  tip: Object3D | null;
  notes: JointNotes;
  /** Whether it is no part of the body and holds no skin, as a root or a control does. */
  idle: boolean;
  /** What the report says of a mechanism's joint. */
  hinge: (ReportJoint & { driverName?: string; targetName?: string }) | null;
  /** At rest, in the world. */
  place: Vector3;
  orientation: Quaternion;
  matrix: Matrix4;
  /** At rest, relative to the parent node. */
  local: Quaternion;
  offset: Vector3;
}

export interface Piece {
  mesh: Mesh;
  material: Material;
  nodeName: string;
  materialName: string;
}

export interface Sample {
  mesh: Mesh;
  vertex: number;
  rest: Vector3;
}

const sidedName = (joint: Joint): string => (joint.hinge ? joint.name : joint.role);

/** The marks of a side in an artist's names: "Left", "ear.R", "LEye". */
const sideMarks = /[Ll]eft|[Rr]ight|(?<![A-Za-z])(?:[LRlr](?![A-Za-z])|[LR](?=[A-Z][a-z]))/g;

/** Some exporters give every vertex plain white. */
function isAllWhite({ geometry }: Mesh): boolean {
  const colours = geometry.getAttribute("color");
  for (let k = 0; k < colours.count; ++k)
    for (let part = 0; part < 3; ++part) if (colours.getComponent(k, part) < 1) return false;
  return true;
}

/** The studio has only lamps, since filtering a sky takes seconds where WebGL runs in software. */
function suitToStudio(material: MeshStandardMaterial, mesh: Mesh): void {
  // Full metal would be black, with nothing to mirror.
  material.metalness = Math.min(material.metalness, 0.35);
  material.roughness = Math.max(material.roughness, 0.4);
  // Bare white would hide both its shape and the skeleton.
  const palest = 0.36;
  const whiteness = Math.min(...material.color.toArray());
  const painted = material.map !== null || (material.vertexColors && !isAllWhite(mesh));
  if (!painted && whiteness > palest) material.color.multiplyScalar(palest / whiteness);
}

export class Model {
  readonly root: Object3D;
  readonly clips: AnimationClip[];
  readonly pieces: Piece[] = [];
  /** Depth first, as a tree lists them. */
  readonly joints: Joint[] = [];
  /** Some thousands of vertices, which stand for the skin where all would be too slow. */
  readonly samples: Sample[] = [];
  /** Without a floor or scenery that reaches far beyond the figures. */
  readonly box = new Box3();
  readonly unshownTextures: number;
  /** Of a rig that sinew made. */
  readonly facing: { up?: number[]; forward?: number[] };
  private readonly byName = new Map<string, Joint>();
  /** The nearest joint at or above each node. */
  private readonly carriers = new Map<Object3D, Joint>();
  private readonly resets: (() => void)[] = [];

  static async load(glb: ArrayBuffer, textures: TextureStore, report: Report | null): Promise<Model> {
    return new Model(await loadGlb(glb, textures), report);
  }

  private constructor(loaded: Loaded, report: Report | null) {
    this.root = loaded.gltf.scene;
    this.clips = loaded.gltf.animations;
    this.unshownTextures = loaded.unshown;
    this.facing = loaded.document.skins?.[0]?.extras?.sinew ?? {};
    this.root.updateMatrixWorld(true);
    const names = new Map(loaded.nodes.map((node, k) => [node, loaded.names[k] ?? ""]));
    this.findJoints(loaded, names);
    this.takeRoles(report?.joints ?? []);
    this.findPieces(names);
    this.takeSamples();
    this.findBox();
    this.root.traverse((node) => {
      const [position, turn, scale] = [node.position.clone(), node.quaternion.clone(), node.scale.clone()];
      const morphs = (node as Partial<Mesh>).morphTargetInfluences;
      const atRest = morphs?.slice() ?? [];
      this.resets.push(() => {
        node.position.copy(position);
        node.quaternion.copy(turn);
        node.scale.copy(scale);
        morphs?.splice(0, atRest.length, ...atRest);
      });
    });
  }

  get size(): number {
    return Math.max(...this.box.getSize(new Vector3()).toArray(), 1e-9);
  }

  joint(name: string | null | undefined): Joint | undefined {
    return this.byName.get(name ?? "");
  }

  withRole(role: string): Joint | undefined {
    return role ? this.joints.find((each) => each.role === role) : undefined;
  }

  /** The joint that stands for one of another rig: by name, or else by role. */
  counterpart({ name, role }: Joint): Joint | undefined {
    return this.joint(name) ?? this.withRole(role);
  }

  /** The same joint on the other side. */
  twinOf(joint: Joint): Joint | undefined {
    if (!sidedName(joint)) {
      const stem = joint.name.replace(sideMarks, "*");
      const alike = this.joints.filter((each) => each !== joint && each.name.replace(sideMarks, "*") === stem);
      return alike.length === 1 ? alike[0] : undefined;
    }
    const wanted = sidedName(joint).replace(/_[lr]$/, (side) => (side === "_l" ? "_r" : "_l"));
    return wanted === sidedName(joint) ? undefined : this.joints.find((each) => sidedName(each) === wanted);
  }

  /** A unit vector, from the pairs of joints. Null if there are none. */
  left(): Vector3 | null {
    const sum = new Vector3();
    for (const joint of this.joints) {
      const twin = sidedName(joint).endsWith("_l") && this.twinOf(joint);
      if (twin) sum.add(joint.place).sub(twin.place);
    }
    return sum.lengthSq() > 0 ? sum.normalize() : null;
  }

  carrierOf(node: Object3D): Joint | undefined {
    return this.carriers.get(node);
  }

  toRest(): void {
    for (const reset of this.resets) reset();
  }

  /** The names of the morph targets, except correctives. */
  shapes(): string[] {
    const driven = this.joints.flatMap(({ notes }) => notes.correctives?.map(({ target }) => target) ?? []);
    const names = this.pieces.flatMap(({ mesh }) => Object.keys(mesh.morphTargetDictionary ?? {}));
    return [...new Set(names)].filter((name) => !driven.includes(name));
  }

  /** The stored textures stay, since other rigs of the model share them. */
  dispose(): void {
    const materials = this.pieces.map(({ material }) => material);
    // Lines and points are drawn too, though they are no pieces.
    this.root.traverse((node) => {
      const { geometry, material, skeleton } = node as Partial<SkinnedMesh>;
      geometry?.dispose();
      skeleton?.dispose();
      materials.push(...[material ?? []].flat());
    });
    for (const material of materials) {
      for (const map of Object.values(material)) if (map instanceof Texture && !isStored(map as Texture)) map.dispose();
      material.dispose();
    }
  }

  private findJoints({ document, nodes }: Loaded, names: Map<Object3D, string>): void {
    const skinning = new Set(document.skins?.flatMap((skin) => skin.joints));
    const wanted = new Set(nodes.filter((_, k) => skinning.has(k) || document.nodes?.[k]?.extras?.sinew?.joint));
    this.root.traverse((node) => {
      const parent = (node.parent && this.carriers.get(node.parent)) ?? null;
      if (!wanted.has(node)) {
        if (parent) this.carriers.set(node, parent);
        if (parent?.node === node.parent && names.get(node)?.endsWith("_end")) parent.tip = node;
        return;
      }
      let name = names.get(node) || "joint";
      for (let k = 2, stem = name; this.byName.has(name); ++k) name = `${stem}_${String(k)}`;
      const notes = (node.userData as { sinew?: JointNotes }).sinew ?? {};
      const joint: Joint = {
        name,
        role: "",
        node,
        parent,
        children: [],
        depth: parent ? parent.depth + 1 : 0,
        tip: null,
        notes,
        idle: true,
        hinge: null,
        place: node.getWorldPosition(new Vector3()),
        orientation: node.getWorldQuaternion(new Quaternion()).normalize(),
        matrix: node.matrixWorld.clone(),
        local: node.quaternion.clone(),
        offset: node.position.clone(),
      };
      parent?.children.push(joint);
      this.joints.push(joint);
      this.byName.set(name, joint);
      this.carriers.set(node, joint);
    });
  }

  private takeRoles(reported: ReportJoint[]): void {
    for (const entry of reported) {
      const joint = this.joint(entry.name);
      if (!joint) continue;
      joint.role = entry.role ?? "";
      joint.idle = ["", "root"].includes(joint.role);
      const [driverName, targetName] = [entry.driver, entry.target].map((k) => reported[k ?? -1]?.name);
      if (entry.type) joint.hinge = { ...entry, driverName, targetName };
    }
  }

  private findPieces(names: Map<Object3D, string>): void {
    const seen = new Set();
    this.root.traverse((node) => {
      if ("isLight" in node) node.visible = false;
      if (!(node instanceof Mesh)) return;
      const mesh = node as Mesh;
      if (!mesh.geometry.hasAttribute("position")) return;
      // Each instance needs colours of its own in the heat map.
      if (seen.has(mesh.geometry)) mesh.geometry = mesh.geometry.clone();
      seen.add(mesh.geometry);
      mesh.frustumCulled = false;
      // Sorting would otherwise skin the whole mesh on the CPU to find its middle.
      if ("isSkinnedMesh" in mesh) Object.assign(mesh, { boundingSphere: mesh.geometry.boundingSphere });
      const material = materialFor(mesh, mesh.material as Material);
      if (material instanceof MeshStandardMaterial) suitToStudio(material, mesh);
      const nodeName = names.get(mesh) ?? names.get(mesh.parent ?? mesh) ?? "";
      this.pieces.push({ mesh, material, nodeName, materialName: material.name });
    });
  }

  private takeSamples(): void {
    const wanted = 12_000;
    const stride = Math.ceil(this.pieces.reduce((sum, { mesh }) => sum + vertexCount(mesh), 1) / wanted);
    for (const { mesh } of this.pieces) {
      for (let vertex = 0; vertex < vertexCount(mesh); vertex += stride) {
        const rest = posedVertex(mesh, vertex, new Vector3());
        if (!Number.isFinite(rest.lengthSq())) continue;
        this.samples.push({ mesh, vertex, rest });
        forInfluences(mesh, vertex, (node) => Object.assign(this.carrierOf(node) ?? {}, { idle: false }));
      }
    }
  }

  private isScenery({ mesh, vertex }: Sample): boolean {
    let share = 0;
    forInfluences(mesh, vertex, (node, weight) => (share += this.carrierOf(node)?.role === "scenery" ? weight : 0));
    return share > 0.5;
  }

  private findBox(): void {
    const points = this.samples.map(({ rest }) => rest);
    this.box.setFromPoints(points);
    // Before there is a rig, a floor is known only by being flat and lowest.
    const floor = this.box.min.y + 0.02 * (this.box.max.y - this.box.min.y);
    const figures = this.samples.filter((sample) => sample.rest.y > floor && !this.isScenery(sample));
    const own = new Box3().setFromPoints(figures.map(({ rest }) => rest));
    // The base of a cone is lowest too, so the figures stand on the floor, and only what is far wider is left out.
    own.min.y = this.box.min.y;
    const reach = Math.max(...own.getSize(new Vector3()).toArray());
    if (figures.length > 0 && this.size > 2 * reach) {
      const near = own.clone().expandByScalar(0.3 * reach);
      this.box.setFromPoints(points.filter((point) => near.containsPoint(point))).union(own);
    }
    if (this.box.isEmpty()) this.box.setFromCenterAndSize(new Vector3(), new Vector3(1, 1, 1));
  }
}
