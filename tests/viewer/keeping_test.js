// No fix is lost, and neither is what the file came with.
import assert from "node:assert/strict";
import path from "node:path";
import * as h from "./harness.js";

function walker(folder) {
  const file = path.join(folder, "walker.glb");
  h.sinew(["animate", h.creature(path.join(folder, "body.glb"), "--skinned"), "--clip", "walk", "-o", file]);
  return file;
}

/** Each vertex's height, and its weights as text. */
const skinOf = (page) =>
  page.evaluate(() =>
    sinew.state.model.value.samples.map(({ mesh, vertex, rest }) => {
      const { skinIndex, skinWeight } = mesh.geometry.attributes;
      const row = [0, 1, 2, 3].map((k) => [skinWeight.getComponent(vertex, k), skinIndex.getComponent(vertex, k)]);
      return [
        rest.y,
        row
          .flatMap(([weight, joint]) => (weight > 1e-3 ? `${joint}:${weight.toFixed(3)}` : []))
          .sort()
          .join(),
      ];
    }),
  );

const unsaved = (page) => page.getByText("Unsaved", { exact: true }).isVisible();

h.sessions((session) => {
  session(
    "keeps a file's clips and weights, and every fix until it is saved",
    h.service,
    async (page, { folder, stop, complaints }) => {
      await h.act(page, () => h.drop(page, walker(folder)));
      const before = await skinOf(page);
      assert.ok(!(await unsaved(page)));

      await h.click(page, "Rig", "tab");
      await h.click(page, "Weights", "checkbox");
      assert.ok(await unsaved(page), "A repair is a fix too");
      await h.act(page, "Control+z");

      const knee = await h.nudge(page, "shin_l", "Y", 0.02);
      await h.settle(page);
      const changed = (await skinOf(page)).filter(([, row], k) => row !== before[k][1]);
      assert.ok(
        changed.length > 20 && changed.every(([y]) => Math.abs(y - knee) < 0.18),
        "Only the knees are bound again",
      );
      assert.ok(await page.evaluate(() => sinew.state.model.value.clips.some(({ name }) => name === "walk")));

      await h.reload(page);
      const kneeIsMoved = async () => h.near([(await h.jointPlaces(page)).shin_l[1]], [knee], 1e-5);
      await kneeIsMoved();

      await h.click(page, "Rig", "tab");
      await h.click(page, "Replace the rig");
      assert.equal(await page.evaluate(() => sinew.state.recipe.value.keep), false);
      await kneeIsMoved();

      // The last fix is made with nobody to bind it.
      await stop();
      const elbow = await h.nudge(page, "forearm_l", "Y", 0.01);
      await h.settle(page, true);
      await page.getByRole("alert").getByRole("button", { name: "Save fixes…" }).click();
      await h.saved(page, "Save brief", folder);
      await page.getByText("The fixes need both files").waitFor();
      assert.ok(await unsaved(page));
      const { joints } = h.jsonIn(await h.saved(page, "Save landmarks", folder));
      h.near([joints.shin_l[1], joints.forearm_l[1]], [knee, elbow], 1e-5);
      assert.ok(!(await unsaved(page)));
      assert.ok(complaints.splice(0).every((complaint) => complaint.includes("ERR_CONNECTION_REFUSED")));
    },
  );
});
