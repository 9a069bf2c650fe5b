// What a rig has beyond its body: held things, cloth that swings, a face, and clips that end.
import assert from "node:assert/strict";
import path from "node:path";
import * as h from "./harness.js";

const viewOf = (traits) => (folder) => ["view", h.creature(path.join(folder, "body.glb"), ...traits.split(" "))];
const feature = (page, name) =>
  h.act(page, () => page.getByRole("group", { name: "It also has" }).getByRole("button", { name }).click());

/** How far the skin is from rest, at most. */
const displacement = (page) =>
  page.evaluate(() =>
    Math.max(
      ...sinew.state.model.value.samples.map(({ mesh, vertex, rest }) =>
        mesh.getVertexPosition(vertex, rest.clone()).distanceTo(rest),
      ),
    ),
  );

h.sessions((session) => {
  session(
    "shows a held sword, a swinging skirt and a clip that ends",
    viewOf("pose=a sword=yes skirt=yes triangles=8000"),
    async (page) => {
      await h.click(page, "Rig it");
      await feature(page, "Held, right");
      const hot = await h.hotShare(page);
      assert.ok(hot > 0.005 && hot < 0.2, `The sword is ${hot} of the picture`);

      await feature(page, "Swinging skirt");
      await h.act(page, "Space");
      const swing = await page.evaluate(() => {
        const { node, local } = sinew.state.model.value.withRole("skirt_1_2");
        return node.quaternion.angleTo(local);
      });
      assert.ok(swing > 1e-3);

      await h.choose(page, "Clip or pose", "clip:hit");
      await page.waitForFunction(() => !sinew.state.playing.value);
      assert.ok(await page.evaluate(() => sinew.state.time.value === sinew.state.track.value.duration));
    },
  );

  session("gives a face its shapes, on sliders", viewOf("build=chibi eyes=yes triangles=8000"), async (page) => {
    await h.click(page, "Face", "checkbox");
    await h.click(page, "Rig it");
    await feature(page, /\d+ shapes/);
    await h.act(page, () => page.getByLabel("jawOpen").fill("1"));
    assert.ok((await displacement(page)) > 0.003);
    await h.click(page, "Clear shapes");
    assert.ok((await displacement(page)) < 1e-5);

    await h.click(page, "Rig", "tab");
    await h.choose(page, "Quality", "best");
    await h.click(page, "Muscles", "checkbox");
    assert.ok(await page.evaluate(() => sinew.state.model.value.joint("forearm_l").notes.correctives.length > 0));

    await h.act(page, "b", "1");
    const { eye_l } = await h.jointPlaces(page);
    await h.dragMarker(page, "pupil", eye_l);
    const pupils = await page.evaluate(() => sinew.state.recipe.value.moves);
    assert.deepEqual(
      pupils.map(({ joint }) => joint),
      ["pupil_l", "pupil_r"],
    );
    assert.ok(pupils[0].position[2] > eye_l[2], "A pupil is on the skin");
  });
});
