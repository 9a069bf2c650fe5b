// three.js skins with four influences, and scales them to sum to 1. This adds the other four of a film rig.
import { Matrix4, ShaderChunk, SkinnedMesh, Vector3, type Material, type Mesh, type Object3D } from "three";

// The first four weights sum to 1, so blending the same remainder into each of their matrices gives the true blend.
ShaderChunk.skinning_pars_vertex += `
#ifdef EIGHT_INFLUENCES
  attribute vec4 joints_1, weights_1;
#endif`;
ShaderChunk.skinbase_vertex += `
#ifdef EIGHT_INFLUENCES
  float firstShare = 1.0 - dot(weights_1, vec4(1.0));
  mat4 others = weights_1.x * getBoneMatrix(joints_1.x) + weights_1.y * getBoneMatrix(joints_1.y) +
                weights_1.z * getBoneMatrix(joints_1.z) + weights_1.w * getBoneMatrix(joints_1.w);
  boneMatX = firstShare * boneMatX + others;
  boneMatY = firstShare * boneMatY + others;
  boneMatZ = firstShare * boneMatZ + others;
  boneMatW = firstShare * boneMatW + others;
#endif`;

const isSkinned = (mesh: Mesh): mesh is SkinnedMesh => mesh instanceof SkinnedMesh;

export const hasEight = (mesh: Mesh): boolean =>
  isSkinned(mesh) && mesh.geometry.hasAttribute("weights_1") && mesh.geometry.hasAttribute("joints_1");

/** The material, or a copy of it for a mesh with eight influences. */
export function materialFor<M extends Material>(mesh: Mesh, material: M): M {
  if (!hasEight(mesh)) return material;
  const copy = material.clone();
  copy.defines = { ...copy.defines, EIGHT_INFLUENCES: "" };
  return copy;
}

/** Calls `visit` with each node that moves the vertex. A mesh with no skin is moved by itself. */
export function forInfluences(
  mesh: Mesh,
  vertex: number,
  visit: (node: Object3D, weight: number, slot: number) => void,
): void {
  if (!isSkinned(mesh)) {
    visit(mesh, 1, 0);
    return;
  }
  const visitSet = (joints: string, weights: string, scale: number): number => {
    let sum = 0;
    for (let k = 0; k < 4; ++k) {
      const weight = scale * mesh.geometry.getAttribute(weights).getComponent(vertex, k);
      const slot = mesh.geometry.getAttribute(joints).getComponent(vertex, k);
      const bone = mesh.skeleton.bones[slot];
      if (weight !== 0 && bone) visit(bone, weight, slot);
      sum += weight;
    }
    return sum;
  };
  visitSet("skinIndex", "skinWeight", 1 - (hasEight(mesh) ? visitSet("joints_1", "weights_1", 1) : 0));
}

const [bound, term, unposed] = [new Vector3(), new Vector3(), new Matrix4()];

/** Where the vertex is now, in the world. Unlike three.js, it takes eight influences, and bears a missing joint. */
export function posedVertex(mesh: Mesh, vertex: number, target: Vector3): Vector3 {
  target.fromBufferAttribute(mesh.geometry.getAttribute("position"), vertex);
  mesh.geometry.morphAttributes.position?.forEach((offsets, k) => {
    const weight = mesh.morphTargetInfluences?.[k];
    if (weight) target.addScaledVector(term.fromBufferAttribute(offsets, vertex), weight);
  });
  if (!isSkinned(mesh)) return target.applyMatrix4(mesh.matrixWorld);
  bound.copy(target).applyMatrix4(mesh.bindMatrix);
  target.set(0, 0, 0);
  forInfluences(mesh, vertex, (bone, weight, slot) => {
    term.copy(bound).applyMatrix4(mesh.skeleton.boneInverses[slot] ?? unposed);
    target.addScaledVector(term.applyMatrix4(bone.matrixWorld), weight);
  });
  return target;
}

export const vertexCount = (mesh: Mesh): number => mesh.geometry.getAttribute("position").count;

export function posedVertices(mesh: Mesh): Float32Array {
  const points = new Float32Array(3 * vertexCount(mesh));
  const point = new Vector3();
  for (let k = 0; 3 * k < points.length; ++k) posedVertex(mesh, k, point).toArray(points, 3 * k);
  return points;
}
