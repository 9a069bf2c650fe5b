// What a user does, from a dropped file to a download, in Chromium against `sinew serve`.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import * as h from "./harness.js";

const { near, hotShare } = h;

test("drop, check, rig, move a joint, bind again, play, download and validate", async (t) => {
  const folder = h.newFolder();
  const [{ url }, browser] = await Promise.all([
    h.serve(t, ["serve", "--data", path.join(folder, "data")]),
    h.launch(),
  ]);
  t.after(() => browser.close());
  const { page, complaints } = await h.openPage(browser, url);
  const model = path.join(folder, "it's a wizard.glb");
  h.run(h.inBuild("sinew-creature"), [
    "biped",
    model,
    "triangles=3000",
    "pose=a",
    "hat=yes",
    "eyes=yes",
    "damage=holes",
  ]);
  const check = JSON.parse(h.sinew(["check", model, "--json"]).stdout);

  await page.getByText("Drop a model here").waitFor();
  await h.drop(page, ["cut.glb", fs.readFileSync(model).subarray(0, 5000)]);
  await h.settle(page, true);
  assert.match(await page.getByRole("alert").innerText(), /cut\.glb could not be opened[^]*5,?000/);

  await h.drop(page, model);
  await h.settle(page);
  assert.match(
    await page.getByRole("region", { name: "Check" }).innerText(),
    /Biped[^]*Expected time\s+(about|under) \d/,
  );
  const placed = check.findings.filter(({ place }) => place !== "the whole model");
  assert.ok(placed.length > 0);
  assert.equal(await page.locator(".marker").count(), placed.length);

  await page.getByLabel("Names").selectOption("unreal");
  await page.getByLabel("Profile").selectOption("game");
  await h.button(page, "Rig it").click();
  await h.settle(page);
  assert.equal(await hotShare(page), 0);
  await page.getByRole("treeitem", { name: "head", exact: true }).click();
  await h.settle(page);
  const hot = await hotShare(page);
  assert.ok(hot > 0.03 && hot < 0.5, `The head is ${hot} of the picture`);

  // The elbow goes a little up the arm, and the other one with it.
  await page.keyboard.press("g");
  await page.keyboard.press("1");
  await h.settle(page);
  const [shoulder, before] = [await h.jointOn(page, "upperarm_l"), await h.jointOn(page, "lowerarm_l")];
  const way = { x: 0.3 * (shoulder.x - before.x), y: 0.3 * (shoulder.y - before.y) };
  await h.drag(page, before, way);
  await h.settle(page);
  const [left, right] = [await h.jointOn(page, "lowerarm_l"), await h.jointOn(page, "lowerarm_r")];
  near([left.x, left.y], [before.x + way.x, before.y + way.y], 1.5);
  near(right.place, [-left.place[0], left.place[1], left.place[2]], 1e-3);
  await page.keyboard.press("Control+z");
  await h.settle(page);
  assert.deepEqual((await h.jointOn(page, "lowerarm_l")).place, before.place);
  await page.keyboard.press("Control+Shift+z");
  await h.settle(page);
  assert.deepEqual((await h.jointOn(page, "lowerarm_l")).place, left.place);

  await page.keyboard.press("p");
  const chest = await h.jointOn(page, "spine_03");
  await page.mouse.click(chest.x, chest.y);
  assert.equal(await page.getByLabel("Part").locator(":checked").innerText(), "Round region", "The piece is the body");
  await page.getByLabel("Part").selectOption({ label: "Connected piece" });
  await page.getByText("none of that will bend").waitFor();
  await page.getByLabel("Joint", { exact: true }).selectOption("spine_03");
  await h.button(page, "Make rigid").click();
  await h.settle(page);
  const held = await hotShare(page);
  // The standard's other bones each keep a little.
  assert.ok(held > 0.6, `The body is one piece, but only ${held} of it is on that joint`);
  await page.keyboard.press("Control+z");
  await h.settle(page);

  await page.getByLabel("Clip or pose").selectOption("clip:walk");
  await h.settle(page);
  await page.waitForFunction(() => sinew.state.time.value > 0);
  await page.keyboard.press("Space");
  const feet = [];
  for (const share of [0, 0.5]) {
    const slider = page.getByLabel("Time");
    await slider.fill(String(Math.round(share * (await slider.getAttribute("max")) * 100) / 100));
    await h.settle(page);
    feet.push(await page.evaluate(() => sinew.state.model.value.joint("foot_l").node.matrixWorld.elements[14]));
  }
  assert.ok(Math.abs(feet[0] - feet[1]) > 0.05, `The foot went from z = ${feet[0]} to ${feet[1]}`);

  await h.button(page, "Download…").click();
  const downloaded = await h.saved(page, "Download GLB", folder);
  h.validate(downloaded);

  // The saved files and the command that the page shows give the very same bytes.
  await h.button(page, "Save fixes…").click();
  for (const name of ["Save brief", "Save landmarks"]) await h.saved(page, name, folder);

  h.run("sh", ["-c", await page.locator("pre").innerText()], { cwd: folder, env: h.withSinewOnPath });
  assert.ok(fs.readFileSync(path.join(folder, "it's a wizard.fixed.glb")).equals(fs.readFileSync(downloaded)));

  await h.settle(page);
  assert.deepEqual(complaints, []);
});
