// `sinew view` without a browser: what it refuses, serves and starts.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import * as h from "./harness.js";

const givenIn = (html) => JSON.parse(/<script type="application\/json" id="given">(.*?)<\/script>/.exec(html)[1]);

test("bad input is refused with its cause, and nothing is written", () => {
  const folder = h.newFolder();
  fs.writeFileSync(path.join(folder, "empty.glb"), "");
  fs.copyFileSync(h.sample("goose"), path.join(folder, "goose.glb"));
  fs.linkSync(path.join(folder, "goose.glb"), path.join(folder, "link.html"));
  for (const [words, message] of [
    [["missing.glb"], /missing\.glb/],
    [["empty.glb", "-o", "out.html"], /empty\.glb/],
    [["."], /no results\.jsonl/],
    [[".", "-o", "out.html"], /one model/],
    [["goose.glb", "-o", "goose.glb"], /ends in \.html/],
    [["goose.glb", "-o", "link.html"], /would overwrite the input/],
    [["goose.glb", "-o", "nowhere/out.html"], /nowhere\/out\.html: its folder does not exist/],
  ]) {
    assert.match(
      h.sinew(["view", ...words], { status: 2, cwd: folder, env: { ...process.env, TMPDIR: folder } }).stderr,
      message,
    );
  }
  assert.deepEqual(fs.readdirSync(folder).sort(), ["empty.glb", "goose.glb", "link.html"]);
});

test("a review has a policy and the libraries' notices", () => {
  const file = path.join(h.newFolder(), "review.html");
  h.sinew(["view", h.sample("goose"), "-o", file]);
  const html = fs.readFileSync(file, "utf8");
  assert.match(html, /Content-Security-Policy" content="default-src 'none'; script-src 'sha256-/);
  for (const notice of ["three.js authors", "Jason Miller", "Arseny Kapoulkine"])
    assert.ok(html.includes(notice), notice);
  const { check, sides } = givenIn(html);
  assert.deepEqual([check.plan, sides[0].report], ["avian", null]);
});

test("it starts the user's browser, and leaves no files behind", async (t) => {
  const [folder, temporary] = [h.newFolder(), h.newFolder()];
  const [browser, told] = [path.join(folder, "browser"), path.join(folder, "told")];
  fs.writeFileSync(browser, '#!/bin/sh\nprintf %s "$1" >"$TOLD.new" && mv "$TOLD.new" "$TOLD"\n', { mode: 0o755 });
  const { url, stop } = await h.serve(t, ["view", h.sample("goose")], {
    BROWSER: browser,
    TOLD: told,
    TMPDIR: temporary,
  });
  while (!fs.existsSync(told)) await sleep(20);
  // Any user can read the browser's command line, so the secret is not in it.
  const bare = new URL("/", url).href;
  assert.equal(fs.readFileSync(told, "utf8"), bare);
  assert.equal((await fetch(bare)).url, url);
  assert.equal((await fetch(bare, { headers: { Forwarded: "for=unknown" } })).status, 403);
  for (const route of ["view/0/model", "v1/jobs", `${"0".repeat(48)}/v1/jobs`])
    assert.equal((await fetch(bare + route)).status, 403);
  assert.equal((await (await fetch(`${url}view/0/model`)).text()).slice(0, 4), "glTF");
  assert.deepEqual(await stop(), [0, null]);
  assert.deepEqual(fs.readdirSync(temporary), []);
});

test("a batch's results come worst first, and none can name a file outside its folder", async (t) => {
  const outside = h.newFolder();
  const folder = path.join(outside, "out");
  fs.mkdirSync(folder);
  for (const place of [outside, folder]) fs.copyFileSync(h.sample("goose"), path.join(place, "goose.glb"));
  fs.symlinkSync("../goose.glb", path.join(folder, "link.glb"));
  const results = [
    { input: "fine", status: "pass", output: "goose.glb" },
    { input: "one", status: "warn", warnings: 1, output: "../goose.glb" },
    { input: "two", status: "warn", warnings: 2, output: "link.glb", thumbnail: path.join(outside, "goose.glb") },
    { input: "</script>", status: "error" },
  ];
  const lines = results.map((result) => JSON.stringify({ reason: "", output: "", thumbnail: "", ...result }) + "\n");
  fs.writeFileSync(path.join(folder, "results.jsonl"), lines.join(""));
  const { url } = await h.serve(t, ["view", folder]);
  const { items } = givenIn(await (await fetch(url)).text());
  assert.deepEqual(
    items.map(({ name }) => name),
    ["</script>", "two", "one", "fine"],
  );
  const routes = ["1/model", "1/thumbnail", "2/model", "4/model", "-1/model", "3/model"];
  const statuses = await Promise.all(routes.map(async (route) => (await fetch(`${url}view/${route}`)).status));
  assert.deepEqual(statuses, [404, 404, 404, 404, 404, 200]);

  fs.appendFileSync(path.join(folder, "results.jsonl"), '{"input": 3}\n');
  assert.match(h.sinew(["view", folder], { status: 2 }).stderr, /line 5 is no batch result/);
});

test("a batch's inputs are served, and written beside, only from the folder that it wrote", async (t) => {
  const [input, output, copy] = [h.newFolder(), h.newFolder(), h.newFolder()];
  h.body("none", path.join(input, "rock.glb"), "kind=rock");
  h.sinew(["batch", input, "-o", output]);
  fs.cpSync(output, copy, { recursive: true });
  const statuses = async (folder) => {
    const { url } = await h.serve(t, ["view", folder]);
    const answers = [
      await fetch(`${url}view/0/model`),
      await fetch(`${url}view/0/brief`, { method: "POST", body: "{}" }),
    ];
    return answers.map(({ status }) => status);
  };
  assert.deepEqual(await statuses(output), [200, 400]);
  assert.deepEqual(await statuses(copy), [404, 404]);
  assert.deepEqual(fs.readdirSync(input), ["rock.glb"]);
});

test("a finding's turn is about the world's axes, whichever way the model faces", () => {
  const folder = h.newFolder();
  const [body, rigged] = [path.join(folder, "body.glb"), path.join(folder, "rigged.glb")];
  h.run(h.inBuild("sinew-creature"), ["biped", body, "triangles=2000", "pose=t"]);
  const kneeAxis = (degrees) => {
    const half = (degrees * Math.PI) / 360;
    const turned = h.placedGlb(body, path.join(folder, "turned.glb"), {
      rotation: [0, Math.sin(half), 0, Math.cos(half)],
    });
    h.sinew(["rig", turned, "-o", rigged]);
    const { findings } = JSON.parse(h.sinew(["test", rigged, "--json", "--threshold", "collapse=0.01:inf"]).stdout);
    const [x, y, z, w] = findings.find(({ joint, symptom }) => joint === "shin_l" && symptom === "collapse").turn;
    return [x, y, z].map((part) => Math.round((part * Math.sign(w)) / Math.hypot(x, y, z)) + 0);
  };
  assert.deepEqual(kneeAxis(0), [1, 0, 0]);
  assert.deepEqual(kneeAxis(90), [0, 0, -1]);
});
