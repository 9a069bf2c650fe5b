// A fix that is saved in a batch's results gives the same rig from the batch's input.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import * as h from "./harness.js";

const batchWords = (folder) => [
  "batch",
  path.join(folder, "in"),
  "-o",
  path.join(folder, "out"),
  "--json",
  "--format",
  "usdz",
  "--leave-out",
  "fingers",
  "--names",
  "unity",
];

/** spot.gltf shares its stem with a skinned model, and lacks its texture. */
function library(folder) {
  const inside = (name) => path.join(folder, "in", name);
  fs.mkdirSync(inside(""));
  h.sinew(["convert", h.creature(path.join(folder, "body.glb")), "-o", inside("spot.gltf")]);
  const textured = { ...h.jsonIn(inside("spot.gltf")), images: [{ uri: "hide.png" }], textures: [{ source: 0 }] };
  fs.writeFileSync(inside("spot.gltf"), JSON.stringify(textured));
  h.body("serpentine", inside("spot.glb"), "--skinned");
  for (const [name, text] of h.chest()) fs.writeFileSync(inside(name), text);
  fs.writeFileSync(
    inside("chest.brief.json"),
    '{"format": "sinew-brief/1", "joints": [{"name": "lid", "range": [0, 70]}], "plan": "mechanical"}',
  );
  h.sinew(batchWords(folder));
  return ["view", path.join(folder, "out")];
}

h.sessions((session) => {
  session("saves fixes beside the inputs, and does those assets again", library, async (page, { folder }) => {
    const resultOf = (name) =>
      fs
        .readFileSync(path.join(folder, "out/results.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map(JSON.parse)
        .find(({ input }) => input === name);
    const reportOf = (name) => h.jsonIn(path.join(folder, "out", resultOf(name).report));
    const showsBatchsRig = async (name) => {
      const [shown, { joints }] = [await h.jointPlaces(page), reportOf(name)];
      assert.deepEqual(Object.keys(shown).sort(), joints.map((joint) => joint.name).sort());
      for (const joint of joints) h.near(shown[joint.name], joint.position, 1e-5);
    };
    const open = async (name) => {
      if ((await page.locator("h1").innerText()) !== name)
        await h.act(page, () => page.getByRole("option", { name }).click());
      await showsBatchsRig(name);
    };

    await open("spot.gltf");
    const remarks = await page.getByRole("tabpanel").innerText();
    assert.ok(remarks.includes(`From the batch: ${resultOf("spot.gltf").reason.slice(0, 20)}`), remarks);
    assert.match(remarks, /did not come with the model: hide\.png/);

    for (const [name, joint] of [
      ["spot.gltf", "LeftLowerLeg"],
      ["spot.glb", "head"],
      ["chest.obj", "lid"],
    ]) {
      await open(name);
      const height = await h.nudge(page, joint, "Y", 0.01);
      await h.settle(page);
      await h.act(page, "Control+s");
      h.near([reportOf(name).joints.find((each) => each.name === joint).position[1]], [height], 1e-5);
      await showsBatchsRig(name);
      assert.equal(await page.getByText(/^(Unsaved|edited)$/).count(), 0);
    }
    assert.deepEqual(reportOf("chest.obj").joints.find(({ name }) => name === "lid").range, [0, 70]);
    assert.deepEqual(Object.keys(h.jsonIn(path.join(folder, "in/spot.gltf.brief.json"))), ["format", "landmarks"]);
    assert.equal(JSON.parse(h.sinew(batchWords(folder)).stdout).done_now, 0, "The next run should agree");
    await open("spot.gltf");
  });
});
