// Opens GLB and VRM files with three.js and three-vrm, and poses them. tests/io/export/readers.py describes the tasks.
import { readFile, writeFile } from "node:fs/promises";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { AnimationMixer, LoopOnce, Texture, Vector3 } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

async function load(model) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  // Node decodes no images.
  loader.register(() => ({ name: "blank_textures", loadTexture: async () => new Texture() }));
  if (model.endsWith(".vrm")) loader.register((parser) => new VRMLoaderPlugin(parser));
  return loader.parseAsync(new Uint8Array(await readFile(model)).buffer, "");
}

function shownPoints(scene) {
  const points = [];
  scene.updateMatrixWorld(true);
  scene.traverse((mesh) => {
    for (let k = 0; mesh.isMesh && k < mesh.geometry.attributes.position.count; ++k) {
      points.push(mesh.getVertexPosition(k, new Vector3()).applyMatrix4(mesh.matrixWorld).toArray());
    }
  });
  return points;
}

/** What makes a model an avatar, with places in the world. */
function avatarFacts({ scene, meta, lookAt, expressionManager, springBoneManager, materials }) {
  scene.updateMatrixWorld(true);
  const place = (node, offset = new Vector3()) => node.localToWorld(offset.clone()).toArray();
  const toon = materials.find(({ isMToonMaterial }) => isMToonMaterial);
  return {
    meta,
    eye: lookAt && [
      lookAt.getLookAtWorldPosition(new Vector3()).toArray(),
      lookAt.applier.rangeMapVerticalUp.outputScale,
    ],
    binds: Object.fromEntries(
      expressionManager?.expressions.map((face) => [face.expressionName, face.binds.length > 0]) ?? [],
    ),
    springs: [...(springBoneManager?.joints ?? [])].map(({ bone, settings, colliderGroups }) => ({
      name: bone.name,
      place: place(bone),
      stiffness: settings.stiffness,
      gravity: settings.gravityDir.toArray(),
      colliders: colliderGroups.flatMap(({ colliders }) =>
        colliders.map((one) => [...place(one, one.shape.offset), one.shape.radius]),
      ),
    })),
    toon: toon && [
      toon.shadingShiftFactor,
      toon.shadingToonyFactor,
      toon.outlineWidthFactor,
      ...toon.shadeColorFactor.toArray(),
    ],
  };
}

function facts({ scene, userData: { vrm } }) {
  const answer = { materials: {}, places: {}, title: vrm?.meta.name, version: vrm?.meta.metaVersion };
  scene.traverse(({ material }) => {
    for (const { name, color } of [material ?? []].flat()) answer.materials[name] = color.toArray();
  });
  for (const [name, { node }] of Object.entries(vrm?.humanoid.rawHumanBones ?? {})) {
    answer.places[name] = node.getWorldPosition(new Vector3()).toArray();
  }
  return { ...answer, avatar: vrm && avatarFacts(vrm) };
}

for (const { model, samples, answer } of JSON.parse(await readFile(process.argv[2]))) {
  const poses = [];
  for (const [clip, seconds] of samples) {
    const { scene, animations, userData } = await load(model);
    if (typeof clip === "string") {
      const mixer = new AnimationMixer(scene);
      const action = mixer.clipAction(animations.find(({ name }) => name === clip));
      action.setLoop(LoopOnce).play().clampWhenFinished = true;
      mixer.update(seconds);
    } else if (clip) {
      const turns = Object.entries(clip).map(([bone, rotation]) => [bone, { rotation }]);
      userData.vrm.humanoid.setNormalizedPose(Object.fromEntries(turns));
      userData.vrm.humanoid.update();
    }
    poses.push(shownPoints(scene));
  }
  await writeFile(answer, JSON.stringify({ poses, ...facts(await load(model)) }));
}
