// Bodies that sinew misreads, each taken to a sound rig with the mouse.
import assert from "node:assert/strict";
import path from "node:path";
import * as h from "./harness.js";

const mostDrags = 12;
/** Of the body's longest side: the mean and the worst distance of a limb's joint from the generator's own. */
const [meanError, worstError] = [0.03, 0.06];

/** Each marker, and the generator's joint that a user would aim at for it. */
const aims = {
  biped: { chin: "head", groin: "hips", wrist: "hand_l", elbow: "forearm_l", knee: "shin_l" },
  quadruped: {
    snout: "snout",
    rump: "tail_1",
    front_foot: "hand_l",
    hind_foot: "toe_l",
    elbow: "forearm_l",
    knee: "shin_l",
  },
  avian: { snout: "snout", rump: "tail_1", wing_tip: "wing_3_l", hind_foot: "toe_l" },
};

/** Stretched far beyond what the network has seen. `view` is the key of a view that shows the limbs. */
const bodies = [
  { name: "a gingerbread wizard", plan: "biped", scale: [1, 1, 0.25], view: "1", traits: "build=chibi pose=a hat=yes" },
  { name: "a cardboard figure", plan: "biped", scale: [1, 1, 0.15], view: "1", traits: "build=stocky pose=a" },
  { name: "a flat lizard", plan: "quadruped", scale: [2, 0.4, 1], view: "7", traits: "build=lizard" },
  { name: "a fretwork dog", plan: "quadruped", scale: [0.25, 1, 1], view: "3", traits: "build=dog tail=bushy" },
  { name: "a stilted bird", plan: "avian", scale: [0.6, 2, 0.6], view: "3", traits: "wings=spread" },
];

const isLimbJoint = (name) => /^(upper_arm|forearm|hand|thigh|shin|foot|wing_[123])_[lr]$/.test(name);

/** The limbs' joints, the worst first, each with its error. A missing one's is infinite. */
async function errorsOf(page, truth) {
  const [places, size] = [await h.jointPlaces(page), await page.evaluate(() => sinew.state.model.value.size)];
  return Object.keys(truth)
    .filter(isLimbJoint)
    .map((name) => ({
      name,
      place: places[name],
      error: places[name] ? h.gap(places[name], truth[name]) / size : Infinity,
    }))
    .sort((a, b) => b.error - a.error);
}

const meanOf = (errors) => errors.reduce((sum, { error }) => sum + error, 0) / errors.length;
const fits = (errors) => meanOf(errors) < meanError && errors[0].error < worstError;

/** Seen along the axis on which it is least wrong. */
async function dragJoint(page, { name, place }, target) {
  const offsets = place.map((x, k) => Math.abs(x - target[k]));
  await h.act(page, "g", "371"[offsets.indexOf(Math.min(...offsets))]);
  await h.click(page, name, "treeitem");
  const from = await h.pixelOf(page, place);
  await h.stroke(page, [from, { x: from.x + 20, y: from.y }, await h.pixelOf(page, target)]);
}

h.sessions((session) => {
  for (const { name, plan, scale, view, traits } of bodies) {
    const open = (folder) => {
      const file = h.body(plan, path.join(folder, "body.glb"), ...traits.split(" "));
      return ["view", h.placedGlb(file, file, { scale })];
    };
    session(name, open, async (page, { t }) => {
      assert.notEqual(
        await page.evaluate(() => sinew.state.plan.value),
        plan,
        "sinew now reads this body. Find a harder one.",
      );
      const truth = h.trueJoints(plan, ...traits.split(" "));
      for (const joint of Object.keys(truth)) truth[joint] = truth[joint].map((x, k) => x * scale[k]);
      truth.snout = await page.evaluate(() =>
        sinew.state.model.value.samples.reduce((a, b) => (b.rest.z > a.rest.z ? b : a)).rest.toArray(),
      );

      await h.act(page, "b");
      await h.choose(page, "Body", plan);
      for (const [label, axis] of [
        ["Up", "+y"],
        ["Forward", "+z"],
      ]) {
        const shown = await page.getByLabel(label, { exact: true }).locator(":checked").innerText();
        if (!shown.endsWith(axis.toUpperCase())) await h.choose(page, label, axis);
      }
      await h.act(page, view);
      for (const [marker, joint] of Object.entries(aims[plan])) await h.dragMarker(page, marker, truth[joint]);
      await h.click(page, "Rig it");

      let [drags, errors] = [Object.keys(aims[plan]).length, await errorsOf(page, truth)];
      const marked = meanOf(errors);
      for (; !fits(errors) && errors[0].place && drags < mostDrags; ++drags) {
        const worst = errors.find((each) => each.name.endsWith("_l"));
        await dragJoint(page, worst, truth[worst.name]);
        errors = await errorsOf(page, truth);
      }
      const report = await page.evaluate(() => sinew.state.report.value);
      const inPercent = (share) => `${(100 * share).toFixed(1)}%`;
      t.diagnostic(
        `${drags} drags, ${report.verdict}. Mean error ${inPercent(meanOf(errors))}, and ${inPercent(marked)} after the markers`,
      );
      assert.ok(fits(errors), JSON.stringify(errors.map(({ name, error }) => [name, inPercent(error)])));
      assert.equal(report.plan, plan);
      assert.notEqual(report.verdict, "fail", JSON.stringify(report.findings[0]));
    });
  }
});
