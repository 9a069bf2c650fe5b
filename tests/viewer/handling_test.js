// Advice, reviews, turns by hand and the keyboard.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import * as h from "./harness.js";

const commandLineWords = /(^|\s)--[a-z]|"sinew |request's body|Name the model/;
const valueOf = (page, name) => page.evaluate((key) => sinew.state[key].value, name);

h.sessions((session) => {
  session("gives advice that can be followed on the page", h.service, async (page, { folder, complaints }) => {
    for (const file of [["empty.glb", ""], h.inSource("docs/viewer.png"), ["notes.txt", "No model"]]) {
      await h.drop(page, file);
      await h.settle(page, true);
      assert.doesNotMatch(await page.getByRole("alert").innerText(), commandLineWords);
      assert.ok(await page.getByRole("alert").getByRole("button", { name: "Choose files…" }).isVisible());
    }
    assert.match(complaints.splice(0).join("\n"), /^[^\n]*400[^\n]*$/);

    const lying = h.placedGlb(
      h.creature(path.join(folder, "body.glb"), "pose=down", "fused=yes"),
      path.join(folder, "lying.glb"),
      { rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] },
    );
    await h.act(page, () => h.drop(page, lying));
    const offers = new Set();
    const readFindings = async () => {
      for (const finding of await page.locator(".findings > li > button:visible").all()) {
        await finding.click();
        assert.doesNotMatch(await page.getByRole("tabpanel").innerText(), commandLineWords);
        for (const offer of await page.locator(".active .offers button").allInnerTexts()) offers.add(offer);
      }
    };
    await readFindings();
    await h.click(page, "Rig it");
    await readFindings();
    assert.ok(offers.has("Plan and axes") && offers.has("Cut fused limbs"), [...offers].join());
  });

  session(
    "saves a review only with its final findings, which fits a phone",
    h.service,
    async (page, { folder, browser, complaints }) => {
      await h.act(page, () => h.drop(page, h.creature(path.join(folder, "body.glb"))));
      let fate;
      await page.route("**/v1/jobs", async (route) => {
        const lost = route.request().postDataJSON().command === "test" && (await fate) === "lost";
        await (lost ? route.abort() : route.continue());
      });
      const reviewAfter = async (end, start) => {
        let decide;
        fate = new Promise((resolve) => (decide = resolve));
        await start();
        await page.getByText("Testing…").waitFor();
        await page.keyboard.press("d");
        const file = h.saved(page, "Save review", folder);
        await page.getByText("waiting for the tests").waitFor();
        decide(end);
        const review = await h.openPage(browser, pathToFileURL(await file).href, { width: 390, height: 700 });
        await h.settle(review.page);
        return review.page;
      };
      const final = await reviewAfter("done", () => h.button(page, "Rig it").click());
      assert.equal((await valueOf(final, "report")).tested, "full");
      const stage = await final.locator(".pane").boundingBox();
      assert.ok(stage.width === 390 && stage.height > 300 && stage.y < 100, JSON.stringify(stage));
      assert.equal(await final.evaluate(() => document.documentElement.scrollWidth), 390);
      await final.close();

      const quick = await reviewAfter("lost", () => h.nudge(page, "shin_l", "Y", 0.01));
      assert.match(await quick.getByRole("tabpanel").innerText(), /Provisional/);
      await quick.close();
      assert.match(complaints.splice(0).join("\n"), /^[^\n]*ERR_FAILED[^\n]*$/);
    },
  );

  session("turns a joint from where a clip has it, and within its range", h.service, async (page) => {
    await h.act(page, () => h.drop(page, ...h.chest()));
    await h.choose(page, "Plan", "mechanical");
    await h.click(page, "Rig it");
    await h.choose(page, "Clip or pose", "clip:operate");
    await h.click(page, "lid", "treeitem");
    const angle = () =>
      page.evaluate(() => {
        const { node, local } = sinew.state.joint.value;
        return (node.quaternion.angleTo(local) * 180) / Math.PI;
      });
    const { duration } = await page.evaluate(() => ({ duration: sinew.state.track.value.duration }));
    await h.act(page, () => page.getByLabel("Time").fill(String(Math.round(3 * duration) / 10)));
    const [slider, keyed] = [page.getByLabel("Turn X"), await angle()];
    assert.ok(keyed > 10);
    h.near([Number(await slider.inputValue())], [keyed], 1);
    const most = Number(await slider.getAttribute("max"));
    await h.act(page, () => slider.press("End"));
    h.near([await angle()], [most], 1);
  });

  session("gives each key to what the user means", h.service, async (page, { folder }) => {
    const body = h.creature(path.join(folder, "body.glb"), "--skinned");
    await h.act(page, () => h.drop(page, body));
    const menu = page.getByLabel("Clip or pose");
    await menu.focus();
    await h.act(page, "ArrowDown", "ArrowDown");
    assert.equal(await menu.evaluate((select) => select.selectedIndex > 0 && select === document.activeElement), true);
    await h.choose(page, "Clip or pose", "pose:stride");

    await h.click(page, "Compare", "tab");
    await h.click(page, "Nothing", "radio");
    await h.act(page, "ArrowRight");
    assert.ok((await valueOf(page, "time")) > 0.52 && (await valueOf(page, "comparison")) === null);
    await h.click(page, "Rig", "tab");
    await h.click(page, "Twist", "checkbox");
    await h.act(page, "Space");
    assert.ok(await valueOf(page, "playing"));
    await h.act(page, "Space", "Control+z");
    assert.deepEqual((await valueOf(page, "recipe")).repairs, []);
    await h.act(page, "Control+y");
    assert.deepEqual((await valueOf(page, "recipe")).repairs, ["twist"]);

    await page.getByLabel("Find a joint").fill("hand");
    await h.act(page, "Escape", "r");
    assert.equal(await valueOf(page, "tool"), "turn");
    await page.getByLabel("Find a joint").fill("hand");
    page.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
    await h.act(page, () => h.drop(page, ["other.glb", fs.readFileSync(body)]));
    assert.equal(await page.getByLabel("Find a joint").inputValue(), "");
  });
});
