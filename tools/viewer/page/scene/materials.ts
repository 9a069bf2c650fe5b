// How the skin is drawn: in its own materials, as clay, or as a heat map, with or without its edges.
import {
  BufferAttribute,
  Color,
  DoubleSide,
  MeshBasicMaterial,
  MeshMatcapMaterial,
  type Material,
  type Mesh,
} from "three";
import { materialFor } from "./influences";
import type { Model } from "./model";
import type { Heat } from "./skin";

/** From weight 0 to 1: slate, blue, teal, green and yellow. Lightness rises all the way, so it reads with no sense of hue. */
export const heatRamp = ["#565b66", "#3f6fd0", "#1fa39a", "#6ed05e", "#fde725"];

const shaderColour = (hex: string): string =>
  `vec3(${new Color(hex)
    .toArray()
    .map((x) => x.toFixed(4))
    .join()})`;

const heatFragment = `
  vec3 ramp[5] = vec3[](${heatRamp.map(shaderColour).join()});
  float level = clamp(vHeat, 0.0, 1.0) * 4.0;
  int band = min(int(level), 3);
  // The square root of the first band's fraction makes a faint, stray weight stand out from none.
  float share = level - float(band);
  vec3 paint = mix(ramp[band], ramp[band + 1], band == 0 ? sqrt(share) : share);
  // A line at each quarter.
  float gap = abs(level - clamp(round(level), 1.0, 3.0)) / max(fwidth(level), 1e-4);
  if (fwidth(level) > 1e-4) paint *= mix(0.45, 1.0, smoothstep(0.3, 1.1, gap));
  float light = max(dot(normal, normalize(vec3(-0.35, 0.5, 0.85))), 0.0);
  gl_FragColor = vec4(paint * mix(0.5, 1.15, light * light), 1.0);`;

const clayFragment = `
  float light = max(dot(normal, normalize(vec3(-0.35, 0.55, 0.8))), 0.0);
  gl_FragColor = vec4(vec3(0.40, 0.39, 0.38) * mix(0.22, 1.0, light), 1.0);`;

function shaded(mesh: Mesh, hot: boolean): Material {
  const flatShading = !mesh.geometry.hasAttribute("normal");
  const material = materialFor(mesh, new MeshMatcapMaterial({ side: DoubleSide, flatShading, toneMapped: false }));
  material.customProgramCacheKey = () => (hot ? "heat" : "clay");
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      "#include <opaque_fragment>",
      hot ? heatFragment : clayFragment,
    );
    if (!hot) return;
    shader.fragmentShader = "varying float vHeat;\n" + shader.fragmentShader;
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      "attribute float heat;\nvarying float vHeat;\n$& vHeat = heat;",
    );
  };
  return material;
}

/** A second mesh that moves with the first. */
function wiresOf(mesh: Mesh): Mesh {
  const wires = mesh.clone(false);
  wires.position.set(0, 0, 0);
  wires.quaternion.identity();
  wires.scale.setScalar(1);
  wires.name = "";
  wires.morphTargetInfluences = mesh.morphTargetInfluences;
  wires.material = materialFor(
    mesh,
    new MeshBasicMaterial({ color: "black", wireframe: true, transparent: true, opacity: 0.3 }),
  );
  mesh.add(wires);
  wires.updateMatrixWorld();
  return wires;
}

export class MaterialSet {
  private readonly made = new Map<Mesh, { clay?: Material; heat?: Material; wires?: Mesh }>();
  private painted: Heat | null = null;

  constructor(private readonly model: Model) {}

  dress(textured: boolean, edges: boolean, heat: Heat | null): void {
    for (const piece of this.model.pieces) {
      const { mesh } = piece;
      const made = this.made.get(mesh) ?? {};
      this.made.set(mesh, made);
      if (heat && heat !== this.painted) {
        if (!mesh.geometry.hasAttribute("heat"))
          mesh.geometry.setAttribute("heat", new BufferAttribute(heat(piece), 1));
        else (mesh.geometry.getAttribute("heat") as BufferAttribute).set(heat(piece)).needsUpdate = true;
      }
      if (heat) mesh.material = made.heat ??= shaded(mesh, true);
      else mesh.material = textured ? piece.material : (made.clay ??= shaded(mesh, false));
      Object.assign(mesh.material, { polygonOffset: edges, polygonOffsetFactor: 1, polygonOffsetUnits: 1 });
      if (edges) made.wires ??= wiresOf(mesh);
      if (made.wires) made.wires.visible = edges;
    }
    this.painted = heat ?? this.painted;
  }

  dispose(): void {
    for (const { clay, heat, wires } of this.made.values()) {
      for (const material of [clay, heat, wires?.material].flat()) material?.dispose();
    }
  }
}
