// Putting a wrong skeleton right: axes, plans, markers, limbs and rigid parts.
import assert from "node:assert/strict";
import path from "node:path";
import * as h from "./harness.js";

const viewOf =
  (plan, ...words) =>
  (folder) => ["view", h.body(plan, path.join(folder, "body.glb"), ...words)];
const cameraSide = (page) => page.evaluate(() => sinew.stage.orbit.direction.toArray());
const fixList = (page) => page.getByRole("list", { name: "Fixes" }).innerText();

/** The words that the next picture writes over the model. */
const labelsDrawn = (page) =>
  page.evaluate(async () => {
    const [words, { fillText }] = [[], CanvasRenderingContext2D.prototype];
    CanvasRenderingContext2D.prototype.fillText = (word) => words.push(word);
    sinew.state.trail.value = [];
    await new Promise((resolve) => requestAnimationFrame(resolve));
    CanvasRenderingContext2D.prototype.fillText = fillText;
    return words;
  });

h.sessions((session) => {
  session(
    "follows the axes and the plan that are chosen, and keeps fixes across them",
    viewOf("biped"),
    async (page, { folder }) => {
      assert.deepEqual(await labelsDrawn(page), ["Up", "Forward"]);
      await h.choose(page, "Forward", "-z");
      await h.act(page, "Escape", "1");
      h.near(await cameraSide(page), [0, 0, -1], 1e-3);
      assert.match(await page.getByRole("region", { name: "Check" }).innerText(), /\+Y, -Z/);
      h.near(await page.evaluate(() => sinew.state.meshCheck.value.forward), [0, 0, -1], 0.05);
      await h.click(page, "Rig it");

      // Facing backward, the rig's left is the body's right.
      await h.act(page, "m");
      const knee = await h.nudge(page, "shin_r", "Y", 0.02);
      await h.settle(page);
      await h.click(page, "Rig", "tab");
      await h.choose(page, "Forward", "+z");
      await h.act(page, "1");
      h.near(await cameraSide(page), [0, 0, 1], 1e-3);
      const { shin_l, shin_r } = await h.jointPlaces(page);
      assert.ok(shin_l[0] > 0 && Math.abs(shin_l[1] - knee) < 1e-5 && Math.abs(shin_r[1] - knee) > 0.005);

      await h.choose(page, "Plan", "serpentine");
      assert.match(await fixList(page), /^Set aside: Moved shin_l/);
      await h.click(page, "Findings", "tab");
      assert.match(await page.getByRole("tabpanel").innerText(), /Confidence \d+%/);
      await h.act(page, () =>
        page
          .getByRole("group", { name: "Other plans" })
          .getByRole("button", { name: /^Biped/ })
          .first()
          .click(),
      );
      assert.equal(await page.evaluate(() => sinew.state.meshCheck.value.plan), "biped");
      h.near((await h.jointPlaces(page)).shin_l, shin_l, 1e-5);

      await h.click(page, "Save fixes…");
      const files = [await h.saved(page, "Save brief", folder), await h.saved(page, "Save landmarks", folder)];
      await h.click(page, "Close");
      await h.click(page, "Rig", "tab");
      await h.click(page, "Remove: Moved shin_l");
      await h.act(page, () => h.drop(page, ...files));
      h.near((await h.jointPlaces(page)).shin_l, shin_l, 1e-5);
    },
  );

  session(
    "drags a knee by its dot, and makes a region over two pieces one part",
    viewOf("biped", "hat=yes"),
    async (page) => {
      await h.click(page, "Rig it");
      await h.act(page, "g");
      const start = await h.jointOn(page, "shin_l");
      for (const k of [1, 2]) {
        const { x, y } = await h.jointOn(page, "shin_l");
        await h.act(page, () => h.drag(page, { x: x - 2, y: y + 1 }, { x: 0, y: -8 }));
        const now = await h.jointOn(page, "shin_l");
        h.near([now.x, now.y], [start.x, start.y - 8 * k], 1.5);
        assert.ok(Math.abs(now.place[2] - start.place[2]) < 0.01);
      }

      await h.act(page, "p");
      const neck = await h.jointOn(page, "neck_1");
      await page.mouse.click(neck.x, neck.y);
      await page.getByLabel("Size").fill("0.2");
      const { centre, radius } = await page.evaluate(() => sinew.state.picked.value.choices.at(-1).sphere);
      await h.click(page, "Make rigid");
      const holders = await page.evaluate(
        ([middle, reach]) => {
          const inside = sinew.state.model.value.samples.filter(({ rest }) => rest.distanceTo(middle) < 0.99 * reach);
          return [
            ...new Set(
              inside.map(
                ({ mesh, vertex }) => mesh.skeleton.bones[mesh.geometry.attributes.skinIndex.getX(vertex)].name,
              ),
            ),
          ];
        },
        [centre, radius],
      );
      assert.equal(holders.length, 1);
    },
  );

  session("removes, draws and mirrors limbs and chains", viewOf("biped", "pose=t", "tail=yes"), async (page) => {
    await h.click(page, "Rig it");
    const whole = await h.jointPlaces(page);
    const has = async (name) => name in (await h.jointPlaces(page));
    await h.click(page, "upper_arm_l", "treeitem");
    await h.click(page, "Remove");
    assert.deepEqual([await has("hand_l"), await has("hand_r")], [false, false]);

    await h.act(page, "m", "l", "1");
    const [shoulder, wrist] = [whole.upper_arm_l, whole.hand_l];
    const tip = wrist.map((x, k) => x + 0.3 * (x - shoulder[k]));
    await h.stroke(page, [await h.pixelOf(page, shoulder), await h.pixelOf(page, wrist), await h.pixelOf(page, tip)]);
    h.near((await h.jointPlaces(page)).forearm_l, whole.forearm_l, 0.04);
    assert.ok(!(await has("hand_r")));

    await h.click(page, "upper_arm_l", "treeitem");
    await h.click(page, "Mirror");
    const { hand_l, hand_r } = await h.jointPlaces(page);
    h.near(hand_r, [-hand_l[0], hand_l[1], hand_l[2]], 2e-3);

    await h.click(page, "tail_1", "treeitem");
    await h.act(page, "Delete", "3");
    await h.choose(page, "Add", "chain");
    const tail = Object.entries(whole).filter(([name]) => name.startsWith("tail_"));
    await h.stroke(page, await Promise.all(tail.map(([, place]) => h.pixelOf(page, place))));
    const holdsSkin = (name) =>
      page.evaluate((wanted) => {
        const { samples, joints } = sinew.state.model.value;
        const { node } = joints.find((joint) => joint.name === wanted);
        return samples.some(
          ({ mesh, vertex }) => mesh.skeleton.bones[mesh.geometry.attributes.skinIndex.getX(vertex)] === node,
        );
      }, name);
    assert.ok((await holdsSkin("chain_1_4")) && (await holdsSkin("forearm_r")));
    await h.click(page, "chain_1_1", "treeitem");
    await h.click(page, "Remove");
    assert.ok(!(await has("chain_1_2")));
  });
});
