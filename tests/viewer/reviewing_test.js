// The rest of the page: batches, comparisons, artists' rigs, mechanisms, every format, and the token.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import * as h from "./harness.js";

const { creature, chest } = h;
const measureOf = async (page, name) =>
  (await page.getByRole("row", { name }).getByRole("cell").allInnerTexts()).map(parseFloat);

test("the page", async (t) => {
  const browser = await h.launch();
  t.after(() => browser.close());
  /** Runs `steps` on a page of this command, and fails on any complaint that they leave. */
  const session = (name, words, steps) =>
    t.test(name, async (t) => {
      const folder = h.newFolder();
      const { url } = await h.serve(t, words(folder));
      const { page, complaints } = await h.openPage(browser, url);
      t.after(() => page.close());
      await h.settle(page);
      await steps(page, folder);
      assert.deepEqual(complaints, []);
    });
  const service = (folder) => ["serve", "--data", path.join(folder, "data")];

  await t.test("steps through a batch from the keyboard, and keeps each result's fixes", async (t) => {
    const [input, output] = [h.newFolder(), h.newFolder()];
    h.sinew([
      "rig",
      creature(path.join(output, "body.glb")),
      "-o",
      path.join(input, "poor.glb"),
      "--method",
      "envelope",
      "--param",
      "falloff=2",
      "--no-refine",
    ]);
    fs.renameSync(path.join(output, "body.glb"), path.join(input, "good.glb"));
    fs.writeFileSync(path.join(input, "<b>torn.glb"), "glTF");
    h.sinew(["batch", input, "-o", output], { status: 4 });
    const { page, complaints } = await h.openPage(browser, (await h.serve(t, ["view", output])).url);
    t.after(() => page.close());
    await h.settle(page, true);
    const titles = [await page.locator("h1").innerText()];
    for (const key of "jj") {
      await page.keyboard.press(key);
      await h.settle(page);
      titles.push(await page.locator("h1").innerText());
    }
    assert.deepEqual(titles, ["<b>torn.glb", "poor.glb", "good.glb"]);
    await page.getByRole("tab", { name: "Rig" }).click();
    await page.getByLabel("Twist").check();
    await h.settle(page);
    const joints = () => page.evaluate(() => sinew.state.model.value.joints.length);
    const repaired = await joints();
    // Quickly, so that one result is left while it is still opening.
    for (const key of "kkjj") await page.keyboard.press(key);
    await h.settle(page);
    assert.equal(await joints(), repaired);
    await page.keyboard.press("Control+z");
    await h.settle(page);
    assert.ok((await joints()) < repaired);
    assert.deepEqual(complaints, []);
  });

  await session("compares methods and repairs, and saves that as a review", service, async (page, folder) => {
    await h.drop(page, creature(path.join(folder, "body.glb")));
    await h.settle(page);
    await h.button(page, "Rig it").click();
    await h.settle(page);
    await page.getByRole("tab", { name: "Compare" }).click();
    await page.getByLabel("Method: envelope").check();
    await h.settle(page);
    const [auto, envelope] = await measureOf(page, "Mean strain");
    assert.notEqual(auto, envelope);
    await page.getByLabel("After repair").check();
    await h.settle(page);
    const [before, after] = await measureOf(page, "Mean loss in a twist");
    assert.ok(after < before);

    await page.keyboard.press("d");
    const review = await h.openPage(browser, pathToFileURL(await h.saved(page, "Save review", folder)).href);
    await h.settle(review.page);
    await review.page.getByRole("tab", { name: "Compare" }).click();
    assert.deepEqual(await measureOf(review.page, "Mean loss in a twist"), [before, after]);
    assert.deepEqual(review.complaints, []);
    await review.page.close();

    await h.button(page, "Keep the right-hand rig").click();
    await h.settle(page);
    assert.equal(await page.locator(".pane:visible").count(), 1);
    await page.waitForTimeout(1000);
    assert.equal(
      fs.readdirSync(path.join(folder, "data", "versions")).length,
      3,
      "Only the upload, its GLB and the rig stay",
    );
  });

  await session(
    "writes every format",
    (folder) => ["view", creature(path.join(folder, "body.glb"))],
    async (page, folder) => {
      await page.getByLabel("Profile").selectOption("avatar");
      await h.button(page, "Rig it").click();
      await h.settle(page);
      const orders = [
        ["", ".glb", "glTF"],
        ["", ".gltf", "{"],
        ["game", ".fbx", "Kaydara"],
        ["film", ".usda", "#usda"],
        ["", ".usd", "#usda"],
        ["web", ".usdz", "PK"],
        ["avatar", ".vrm", "glTF"],
        ["print", ".stl", ""],
        ["print-articulated", ".3mf", "PK"],
      ];
      for (const [profile, format, start] of orders) {
        await page.keyboard.press("d");
        await page.getByRole("dialog").getByLabel("Profile").selectOption(profile);
        await page.getByLabel("Format").selectOption(format);
        const file = await h.saved(page, `Download ${format.slice(1).toUpperCase()}`, folder);
        const bytes = fs.readFileSync(file, "latin1");
        assert.ok(bytes.length > 10_000 && bytes.startsWith(file.endsWith(".zip") ? "PK" : start), file);
        await page.waitForFunction(() => sinew.state.backgroundTasks.value.length === 0);
      }
    },
  );

  await session(
    "turns and moves a joint of a file's own rig",
    (folder) => ["view", creature(path.join(folder, "body.glb"), "--skinned")],
    async (page, folder) => {
      await page.getByRole("treeitem", { name: "forearm_l", exact: true }).click();
      for (const key of "r1") await page.keyboard.press(key);
      await h.settle(page);
      const [elbow, hand] = [await h.jointOn(page, "forearm_l"), await h.jointOn(page, "hand_l")];
      await h.drag(page, { x: elbow.x + 41, y: elbow.y - 41 }, { x: -30, y: -30 });
      await h.settle(page);
      assert.ok(
        (await h.jointOn(page, "hand_l")).y < hand.y - 10,
        "The ring that faces the camera should raise the hand",
      );

      await page.keyboard.press("g");
      await page.getByLabel("Mirror").uncheck();
      const other = await h.jointOn(page, "forearm_r");
      const x = Number((elbow.place[0] - 0.02).toFixed(3));
      await page.getByLabel("Position X").fill(String(x));
      await page.keyboard.press("Enter");
      await h.settle(page);
      assert.ok(Math.abs((await h.jointOn(page, "forearm_l")).place[0] - x) < 1e-5);
      assert.ok(Math.abs((await h.jointOn(page, "forearm_r")).place[0] - other.place[0]) < 1e-5);
      await h.button(page, "Save fixes…").click();
      await h.saved(page, "Save landmarks", folder);
      h.run("sh", ["-c", await page.locator("pre").innerText()], { cwd: folder, env: h.withSinewOnPath });
      h.validate(path.join(folder, "body.fixed.glb"));
    },
  );

  await session("rigs a mechanism with no skin, from several files", service, async (page, folder) => {
    await h.drop(page, ...chest());
    await h.settle(page);
    assert.ok(
      await page.evaluate(() => sinew.state.model.value.pieces.every(({ materialName }) => materialName === "wood")),
    );
    await page.getByLabel("Plan", { exact: true }).selectOption("mechanical");
    await page.getByLabel("Profile").selectOption("mechanism");
    await h.button(page, "Rig it").click();
    await h.settle(page);
    const top = () =>
      page.evaluate(() => {
        const heights = sinew.state.model.value.samples.map(
          ({ mesh, vertex, rest }) => mesh.localToWorld(mesh.getVertexPosition(vertex, rest.clone())).y,
        );
        return Math.max(...heights);
      });
    await page.getByRole("treeitem", { name: "lid", exact: true }).click();
    await page.getByLabel("Turn X").fill("90");
    await h.settle(page);
    assert.ok((await top()) > 1, "The lid should stand up");
    await page.keyboard.press("d");
    await page.getByLabel("Format").selectOption(".obj");
    assert.match(fs.readFileSync(await h.saved(page, "Download OBJ", folder), "latin1"), /^PK[^]*pivots\.json/);
    await h.button(page, "Make it fixed").click();
    await h.settle(page);
    assert.ok((await top()) < 0.61);
  });

  await t.test("asks for the service's token, and tells when the service has gone", async (t) => {
    const folder = h.newFolder();
    const token = "a+token/for==the-tests-of-the-page";
    const { url, stop } = await h.serve(t, service(folder), { SINEW_TOKEN: token });
    const { page, complaints } = await h.openPage(browser, url);
    t.after(() => page.close());
    await page.getByLabel("Token", { exact: true }).fill(token);
    await page.keyboard.press("Enter");
    await h.drop(page, creature(path.join(folder, "body.glb")));
    await h.settle(page);
    assert.match(complaints.join("\n"), /^[^\n]*401[^\n]*$/);
    await stop();
    await h.button(page, "Rig it").click();
    await h.settle(page, true);
    assert.match(await page.getByRole("alert").innerText(), /does not answer/);
    assert.ok(await h.button(page, "Undo").isDisabled(), "The rig that failed should be no step of the history");
    await page.getByRole("alert").getByRole("button", { name: "Save fixes…" }).click();
    await h.saved(page, "Save brief", folder);
  });
});
