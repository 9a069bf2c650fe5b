// Both sides of a comparison take one pose, and each figure says whose it is.
import assert from "node:assert/strict";
import path from "node:path";
import * as h from "./harness.js";

/** A skin with no roles and no telling names, so that both come from its weights. It is painted to mislead. */
function nameless(folder) {
  const [body, file] = ["body.glb", "nameless.glb"].map((name) => path.join(folder, name));
  h.sinew(["bind", h.body("quadruped", body, "--skinned"), "-o", file, "--method", "envelope", "--param", "falloff=1"]);
  return h.editGlb(file, file, (json) => {
    json.nodes.forEach((node, k) =>
      Object.assign(node, { name: `Bone${k}${node.name?.endsWith("_end") ? "_end" : ""}`, extras: undefined }),
    );
    delete json.skins[0].extras;
  });
}

/** For each side: where each joint is now, by role. */
const posedByRole = (page) =>
  page.evaluate(() =>
    sinew.state.sides.value.map(({ model }) =>
      Object.fromEntries(
        model.joints
          .filter(({ role }) => role)
          .map(({ role, node, place }) => [role, node.getWorldPosition(place.clone()).toArray()]),
      ),
    ),
  );

async function posedAlike(page, pose) {
  await h.choose(page, "Clip or pose", "");
  const [rest] = await posedByRole(page);
  await h.choose(page, "Clip or pose", pose);
  const [left, right] = await posedByRole(page);
  assert.deepEqual(Object.keys(right).sort(), Object.keys(left).sort());
  for (const role of Object.keys(left)) h.near(right[role], left[role], 1e-4);
  assert.ok(
    Object.keys(left).some((role) => h.gap(left[role], rest[role]) > 0.03),
    "The pose moved nothing",
  );
}

h.sessions((session) => {
  session(
    "tests two skins of a file's own skeleton in the same poses",
    (folder) => ["view", nameless(folder)],
    async (page) => {
      await h.click(page, "Compare", "tab");
      await h.click(page, "Method: heat", "radio");
      const keys = await page.evaluate(() =>
        sinew.state.sides.value.map(({ model }) =>
          model.clips.find(({ name }) => name === "range_of_motion").tracks.flatMap(({ values }) => [...values]),
        ),
      );
      assert.equal(keys[1].length, keys[0].length);
      assert.ok(
        keys[0].every((key, k) => Math.abs(key - keys[1][k]) < 1e-3),
        "The two were tested in different poses",
      );
      await posedAlike(
        page,
        await page.evaluate(() => sinew.state.tracks.value.find(({ kind }) => kind === "pose").id),
      );
      assert.match(await page.getByRole("table").innerText(), /Left\s+the file's weights\s+Right\s+heat/);
      assert.match(await page.locator(".marker").first().innerText(), /^[LR]\d+$/);
    },
  );

  session(
    "pairs joints by role when their names differ",
    (folder) => ["view", h.creature(path.join(folder, "body.glb"))],
    async (page) => {
      await h.click(page, "Rig it");
      await h.click(page, "Rig", "tab");
      await h.choose(page, "Names", "unity");
      await h.click(page, "Compare", "tab");
      await h.click(page, "Before the last change", "radio");
      await posedAlike(page, "pose:elbow_bend");
      await h.click(page, "LeftLowerArm", "treeitem");
      await h.act(page, () => page.getByLabel("Turn Z").fill("40"));
      const [left, right] = await posedByRole(page);
      h.near(right.hand_l, left.hand_l, 1e-4);
      assert.match(await page.getByRole("region", { name: "Selected joint" }).innerText(), /L \d+% · R \d+%/);
    },
  );
});
