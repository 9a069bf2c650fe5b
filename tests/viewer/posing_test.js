// The page must pose a model as sinew does. These go through review pages, so they also show that one stands alone.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import * as h from "./harness.js";

/** Makes the next picture, and returns where its vertex shader put each vertex, in the world. */
function drawnPoints() {
  const [{ renderer, studio }] = sinew.stage.panes;
  const { camera } = sinew.stage.orbit;
  const gl = renderer.getContext();
  const points = [];
  for (const { mesh } of sinew.state.model.value.pieces) {
    const clip = new Float32Array(4 * mesh.geometry.attributes.position.count);
    mesh.onAfterRender = () => {
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer());
      gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, clip.byteLength, gl.STREAM_READ);
      gl.beginTransformFeedback(gl.POINTS);
      gl.drawArrays(gl.POINTS, 0, clip.length / 4);
      gl.endTransformFeedback();
      gl.getBufferSubData(gl.TRANSFORM_FEEDBACK_BUFFER, 0, clip);
      gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
      delete mesh.onAfterRender;
    };
    renderer.render(studio, camera);
    for (let k = 0; k < clip.length; k += 4) {
      // w is the depth, which the z of clip space holds too coarsely.
      const view = [
        clip[k] / camera.projectionMatrix.elements[0],
        clip[k + 1] / camera.projectionMatrix.elements[5],
        -clip[k + 3],
      ];
      points.push(camera.position.clone().fromArray(view).applyMatrix4(camera.matrixWorld).toArray());
    }
  }
  return points;
}

function recordPositions() {
  const { linkProgram } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.linkProgram = function (program) {
    this.transformFeedbackVaryings(program, ["gl_Position"], this.INTERLEAVED_ATTRIBS);
    linkProgram.call(this, program);
  };
}

test("the page", async (t) => {
  const folder = h.newFolder();
  const launched = h.launch();
  const body = path.join(folder, "body.glb");
  h.run(h.inBuild("sinew-creature"), ["biped", body, "triangles=2000", "pose=a"]);
  const browser = await launched;
  t.after(() => browser.close());
  const { page, complaints } = await h.openPage(browser, pathToFileURL(folder).href, { width: 800, height: 400 });
  await page.addInitScript(recordPositions);

  const rigged = (name, words) => {
    const file = path.join(folder, `${name}.glb`);
    h.sinew(["rig", body, "-o", file, "--threads", "1", ...words]);
    return file;
  };
  const review = async (file) => {
    h.sinew(["view", file, "-o", `${file}.html`, "--threads", "1"]);
    await page.goto(pathToFileURL(`${file}.html`).href);
    await h.settle(page);
  };
  const show = async (id, time) => {
    await page.evaluate(
      ([trackId, seconds]) => {
        [sinew.state.trackId.value, sinew.state.time.value] = [trackId, seconds];
      },
      [id, time],
    );
    await h.settle(page);
  };
  const farthest = (a, b) => Math.max(...a.map((point, k) => Math.hypot(...point.map((x, axis) => x - b[k][axis]))));

  const rigs = {
    four: [],
    eight: ["--influences", "8", "--method", "envelope", "--param", "falloff=2"],
    quantized: ["--profile", "web"],
  };
  for (const [name, words] of Object.entries(rigs)) {
    await t.test(`draws each vertex where sinew's skinning puts it: ${name}`, async () => {
      const file = rigged(name, ["--clip", "run", ...words]);
      await review(file);
      const rest = await page.evaluate(drawnPoints);
      await show("clip:run", 0.21);
      const drawn = await page.evaluate(drawnPoints);
      const lines = h.run(h.inBuild("tests/posed_points"), [file, "run", "0.21"]).stdout.trim().split("\n");
      const ours = lines.map((line) => line.split(" ").map(Number));
      t.diagnostic(`${name}: at most ${farthest(drawn, ours)} apart`);
      assert.equal(drawn.length, ours.length);
      assert.ok(farthest(drawn, ours) < 1e-4, "The body is one unit tall");
      assert.ok(farthest(drawn, rest) > 0.1, "The clip moved nothing");
    });
  }

  await t.test("moves helpers and correctives by hand as sinew's keys do", async () => {
    await review(rigged("repaired", ["--repair", "twist,helpers,correctives"]));
    const rest = await page.evaluate(drawnPoints);
    for (const pose of ["elbow_bend", "forearm_twist", "arms_overhead"]) {
      await show(`pose:${pose}`, 0.5);
      const keyed = await page.evaluate(drawnPoints);
      await page.evaluate(() => {
        const turns = sinew.state.model.value.joints
          .filter((joint) => !joint.notes.drive)
          .map(({ name, local, node }) => {
            const { x, y, z, w } = local.clone().invert().multiply(node.quaternion);
            const sine = Math.hypot(x, y, z);
            return [name, [x, y, z].map((part) => sine && ((part / sine) * Math.atan2(sine, w) * 360) / Math.PI)];
          });
        sinew.state.jointAngles.value = new Map(turns);
      });
      await show("", 0);
      assert.ok(farthest(await page.evaluate(drawnPoints), keyed) < 1e-3, pose);
      assert.ok(farthest(keyed, rest) > 0.01, pose);
      await h.button(page, "Clear turns").click();
    }
  });

  await t.test("keeps names as text, and goes to a finding's pose and place", async () => {
    const name = `</script><!--<img src=x onerror=alert(1)>"'&amp;`;
    const source = rigged("poor", ["--method", "envelope", "--param", "falloff=2", "--no-refine", "--clip", "idle"]);
    const file = h.editGlb(source, path.join(folder, "<img src=x onerror=alert(2)>.glb"), (json) => {
      for (const node of json.nodes) node.name = node.name?.replace(/^(?!.*_end$)/, name);
      json.animations[0].name = name;
      // Saved in a pose, so that the page's own skinning, which places markers and picks, has work to do.
      json.nodes.find((node) => node.name?.endsWith("head")).rotation = [0, 0.6, 0, 0.8];
    });
    const { findings } = JSON.parse(h.sinew(["test", file, "--json"], { status: 4 }).stdout);
    await review(file);
    assert.ok(!fs.readFileSync(`${file}.html`, "utf8").includes(folder), "The review tells where the model is kept");
    assert.equal(await page.locator("h1").innerText(), path.basename(file));
    assert.equal(
      await page
        .getByRole("treeitem")
        .first()
        .innerText()
        .then((text) => text.split("\n")[0]),
      `${name}hips`,
    );
    assert.equal(await page.locator("option", { hasText: name }).count(), 1);
    assert.equal(await page.locator("img").count(), 0);
    const samples = await page.evaluate(() => sinew.state.model.value.samples.map(({ rest }) => rest.toArray()));
    assert.ok(farthest(samples, await page.evaluate(drawnPoints)) < 1e-4);

    const at = findings.findIndex(
      ({ turn, joint, pose }) => turn && turn[3] < 0.99 && /_l$/.test(joint) && !/_/.test(pose),
    );
    await page.getByRole("list", { name: "Findings", exact: true }).getByRole("button").nth(at).click();
    await h.settle(page);
    const seen = await page.evaluate(() => {
      const { name: joint, node, orientation } = sinew.state.joint.value;
      const turn = node.getWorldQuaternion(orientation.clone()).multiply(orientation.clone().invert()).toArray();
      const [marker, pane] = [".marker.active", ".pane"].map((it) =>
        document.querySelector(it).getBoundingClientRect(),
      );
      return { joint, turn, off: Math.hypot(marker.x - pane.x - pane.width / 2, marker.y - pane.y - pane.height / 2) };
    });
    assert.equal(seen.joint, findings[at].joint);
    assert.ok(Math.abs(seen.turn.reduce((sum, part, k) => sum + part * findings[at].turn[k], 0)) > 0.9999);
    assert.ok(seen.off < 100, "Its marker is not in the middle");
  });

  assert.deepEqual(complaints, []);
});
