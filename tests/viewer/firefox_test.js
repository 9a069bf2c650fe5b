// Reviews go to people who choose their own browser.
import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import * as h from "./harness.js";

test("a review opens in Firefox, and is drawn and posed", async (t) => {
  const folder = h.newFolder();
  const [rigged, review] = ["rigged.glb", "review.html"].map((name) => path.join(folder, name));
  h.sinew(["rig", h.creature(path.join(folder, "body.glb")), "-o", rigged, "--clip", "walk"]);
  h.sinew(["view", rigged, "-o", review]);
  if (!process.env.FIREFOX) h.run(h.inSource("tools/setup"), ["firefox"]);
  const browser = await h.launchFirefox(t);
  const page = await browser.newPage({ viewport: { width: 1000, height: 560 } });
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  await page.goto(pathToFileURL(review).href, { timeout: 120_000 });
  await h.settle(page);
  assert.equal(await h.hotShare(page), 0);
  await h.click(page, "head", "treeitem");
  const hot = await h.hotShare(page);
  assert.ok(hot > 0.03 && hot < 0.5, `The head is ${hot} of the picture`);

  const rest = await h.jointOn(page, "hand_l");
  await h.choose(page, "Clip or pose", "pose:arms_overhead");
  assert.ok((await h.jointOn(page, "hand_l")).y < rest.y - 50);
  await h.act(page, "Space");
  await page.waitForFunction(() => sinew.state.time.value !== 0.5);
  assert.deepEqual(complaints, []);
});
