// What the viewer's tests share: the program, scratch files, and a Chromium in which any complaint fails the test.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../..", import.meta.url));
export const inSource = (name) => path.join(root, name);
export const inBuild = (name) => path.join(process.env.SINEW_BUILD ?? inSource("build"), name);
export const sample = (name) => inSource(`datasets/samples/${name}.glb`);

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "sinew-viewer-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
export const newFolder = () => fs.mkdtempSync(path.join(scratch, "test-"));

export function run(program, words, { status = 0, ...options } = {}) {
  const done = spawnSync(program, words, { encoding: "utf8", maxBuffer: 2 ** 28, ...options });
  assert.equal(done.status, status, `${program} ${words.join(" ")}\n${done.error ?? done.stderr + done.stdout}`);
  return done;
}

export const sinew = (words, options) => run(inBuild("sinew"), words, options);
export const withSinewOnPath = { ...process.env, PATH: `${inBuild("")}:${process.env.PATH}` };
export const validate = (file) => run("node", [inSource("tests/peers/validate.js"), file]);

export function body(plan, file, ...words) {
  run(inBuild("sinew-creature"), [plan, file, "triangles=3000", ...words]);
  return file;
}

export const creature = (file, ...words) => body("biped", file, ...words);

/** A chest with a lid, as an OBJ and its materials. */
export function chest() {
  const box = (name, first, [y0, y1]) => {
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map(
      (k) => `v ${k & 1 ? 0.5 : -0.5} ${k & 2 ? y1 : y0} ${k & 4 ? 0.3 : -0.3}`,
    );
    const faces = ["0231", "4576", "0154", "2673", "0462", "1375"].map(
      (face) => `f ${[...face].map((k) => first + +k).join(" ")}`,
    );
    return [`o ${name}`, "usemtl wood", ...corners, ...faces];
  };
  const obj = ["mtllib chest.mtl", ...box("Body", 1, [0, 0.5]), ...box("Lid", 9, [0.5, 0.6])].join("\n");
  return [
    ["chest.obj", obj + "\n"],
    ["chest.mtl", "newmtl wood\nKd 0.5 0.2 0.05\n"],
  ];
}

export const gap = (a, b) => Math.hypot(...a.map((x, k) => x - b[k]));
export const near = (a, b, tolerance) => assert.ok(gap(a, b) <= tolerance, `${a} is not ${b}`);
export const jsonIn = (file) => JSON.parse(fs.readFileSync(file));

/** Starts `sinew view` or `sinew serve` on a free port, until the test ends. */
export async function serve(t, words, env = {}) {
  const child = spawn(inBuild("sinew"), [...words, "--port", "0"], {
    env: { ...process.env, BROWSER: "", DISPLAY: "", WAYLAND_DISPLAY: "", ...env },
  });
  const ended = once(child, "exit");
  const stop = () => (child.kill("SIGTERM"), ended);
  t.after(stop);
  let said = "";
  const url = await new Promise((resolve, reject) => {
    child.stderr.on("data", (text) => {
      const found = /(http:\/\/127\.0\.0\.1:\d+(\/\w+)?)("|\/ )/.exec((said += text));
      if (found) resolve(`${found[1]}/`);
    });
    ended.then(() => reject(new Error(said)));
  });
  return { url, stop };
}

const playwright = () => createRequire(inSource("tools/viewer/package.json"))("playwright-core");

function program(name, variable, group) {
  const places = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name));
  const found = process.env[variable] ?? places.find((file) => fs.existsSync(file));
  assert.ok(found, `There is no ${name} on the PATH. Run tools/setup ${group}, or set ${variable}.`);
  return found;
}

export function launch() {
  const [{ chromium }, executablePath] = [playwright(), program("chromium", "CHROMIUM", "test")];
  // WebGL in software, the same on any machine, and no calls home.
  const args = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run"];
  args.push("--disable-background-networking", "--disable-component-update", "--disable-sync");
  return chromium.launch({ executablePath, args });
}

/** Through WebDriver BiDi, which needs no patched build. It has WebGL only on a display, so it gets one of its own. */
export async function launchFirefox(t) {
  const executablePath = program("firefox-esr", "FIREFOX", "firefox");
  const screen = spawn(program("Xvfb", "XVFB", "firefox"), ["-displayfd", "1", "-nolisten", "tcp"]);
  let browser;
  t.after(async () => (await browser?.close(), screen.kill()));
  const env = { ...process.env, DISPLAY: `:${parseInt(await once(screen.stdout, "data"))}`, WAYLAND_DISPLAY: "" };
  // WebGL in software, and no calls home.
  const firefoxUserPrefs = { "webgl.force-enabled": true, "network.dns.disabled": true, "network.proxy.type": 0 };
  const options = { channel: "moz-firefox", executablePath, headless: false, env, firefoxUserPrefs };
  return (browser = await playwright().firefox.launch(options));
}

/** `complaints` gathers console errors, exceptions, dialogs, and requests to anywhere but the page's own server. */
export async function openPage(browser, url, viewport = { width: 1000, height: 560 }) {
  const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
  page.setDefaultTimeout(120_000);
  const complaints = [];
  page.on("console", (message) => {
    const grave = message.type() === "error" || message.text().includes("THREE.");
    // The page may delete an old version while a cancelled job still holds it. The service refuses, and it expires.
    const inUse = message.text().includes("409") && /\/v1\/versions\/\w+$/.test(message.location().url);
    if (grave && !inUse) complaints.push(`${message.text()} ${message.location().url}`);
  });
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("dialog", (dialog) => (complaints.push(`A dialog: ${dialog.message()}`), dialog.dismiss()));
  page.on("request", (request) => {
    const own = [url.replace(/#.*/, ""), "blob:", "data:"].some((start) => request.url().startsWith(start));
    if (!own) complaints.push(`A request for ${request.url()}`);
  });
  await page.goto(url);
  return { page, complaints };
}

/** Waits until nothing is under way and the picture is drawn, and fails on a failure unless one is `expected`. */
export async function settle(page, expected = false) {
  await page.evaluate(async () => {
    const { state, stage } = sinew;
    const waiting = () => state.busy.value || state.backgroundTasks.value.length || state.testing.value;
    do await new Promise((resolve) => setTimeout(resolve, 30));
    while (waiting() || !(stage.settled || state.playing.value));
  });
  const failure = await page.evaluate(() => sinew.state.failure.value);
  if (expected) assert.ok(failure, "Nothing failed");
  else assert.equal(failure, null);
}

/**
 * A file's tests, which share a browser. `define` gets a function that adds one: `words` gives the command for a scratch
 * folder, and `steps` gets its page. Any complaint that they leave fails it. SESSION=TEXT runs only those so named.
 */
export function sessions(define) {
  const defined = [];
  define((name, words, steps) => name.includes(process.env.SESSION ?? "") && defined.push({ name, words, steps }));
  test("the page", async (t) => {
    const browser = await launch();
    t.after(() => browser.close());
    for (const { name, words, steps } of defined) {
      await t.test(name, async (t) => {
        const folder = newFolder();
        const { url, stop } = await serve(t, words(folder));
        const { page, complaints } = await openPage(browser, url);
        t.after(() => page.close());
        await settle(page);
        await steps(page, { folder, stop, complaints, browser, t });
        assert.deepEqual(complaints, []);
      });
    }
  });
}

export const service = (folder) => ["serve", "--data", path.join(folder, "data")];

/** Does each in turn, and waits for what it starts. A text is a key to press. */
export async function act(page, ...actions) {
  for (const action of actions) {
    await (typeof action === "string" ? page.keyboard.press(action) : action());
    await settle(page);
  }
}

export const click = (page, name, role = "button") =>
  act(page, () => page.getByRole(role, { name, exact: true }).first().click());
export const choose = (page, label, value) =>
  act(page, () => page.getByLabel(label, { exact: true }).selectOption(value));

/** The place of each joint of the left side, by name. */
export const jointPlaces = (page) =>
  page.evaluate(() =>
    Object.fromEntries(sinew.state.model.value.joints.map(({ name, place }) => [name, place.toArray()])),
  );

/** Moves a joint along one of the world's axes, by its field. */
export async function nudge(page, name, axis, by) {
  await page.evaluate((joint) => ([sinew.state.selected.value, sinew.state.tool.value] = [joint, "move"]), name);
  const field = page.getByLabel(`Position ${axis}`);
  const to = Number((Number(await field.inputValue()) + by).toFixed(3));
  await field.fill(String(to));
  await field.blur();
  return to;
}

/** Reloads, whatever is unsaved. */
export async function reload(page) {
  page.removeAllListeners("dialog").on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await settle(page);
}

/** The pixel on the page of a place in the world. */
export const pixelOf = (page, place) =>
  page.evaluate((numbers) => {
    const [pane] = sinew.stage.panes;
    const { x, y } = pane.lens.pixel(sinew.stage.orbit.direction.fromArray(numbers));
    const { left, top } = pane.element.getBoundingClientRect();
    return { x: left + x, y: top + y };
  }, place);

/** One drag, through pixels. */
export async function stroke(page, [first, ...rest]) {
  await page.mouse.move(first.x, first.y);
  await page.mouse.down();
  for (const { x, y } of rest) await page.mouse.move(x, y);
  await act(page, () => page.mouse.up());
}

export async function dragMarker(page, name, place) {
  const { x, y, width, height } = await page.locator(`[data-marker=${name}]`).boundingBox();
  await stroke(page, [{ x: x + width / 2, y: y + height / 2 }, await pixelOf(page, place)]);
}

/** The generator's own joints, by name. */
export function trueJoints(plan, ...words) {
  const { joints } = JSON.parse(
    spawnSync(inBuild("sinew"), [
      "test",
      body(plan, path.join(newFolder(), "truth.glb"), "--skinned", ...words),
      "--json",
    ]).stdout,
  );
  return Object.fromEntries(joints.map(({ name, position }) => [name, position]));
}

/** A copy of a GLB, under a node with this rotation or scale. */
export const placedGlb = (from, to, transform) =>
  editGlb(from, to, (json) => {
    json.nodes.push({ children: json.scenes[0].nodes, ...transform });
    json.scenes[0].nodes = [json.nodes.length - 1];
  });

/** Drops files on the page, as from a file manager. Each is a path, or a name and its bytes. */
export async function drop(page, ...files) {
  const named = files.map((file) => (typeof file === "string" ? [path.basename(file), fs.readFileSync(file)] : file));
  const dataTransfer = await page.evaluateHandle(
    (list) => {
      const transfer = new DataTransfer();
      for (const [name, text] of list)
        transfer.items.add(new File([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))], name));
      return transfer;
    },
    named.map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Clicks, and returns the path of the file that comes. */
export async function saved(page, name, folder) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  const file = path.join(folder, download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

/** A joint's place at rest, and its pixel on the page now. */
export const jointOn = (page, name) =>
  page.evaluate((wanted) => {
    const [pane] = sinew.stage.panes;
    const joint = pane.model.joint(wanted);
    const pixel = pane.lens.pixel(joint.node.getWorldPosition(joint.place.clone()));
    const { left, top } = pane.element.getBoundingClientRect();
    return { place: joint.place.toArray(), x: left + pixel.x, y: top + pixel.y };
  }, name);

/** How much of the picture has the heat map's colour for a weight of 1. */
export const hotShare = (page) =>
  page.evaluate(() => {
    const [{ renderer, studio }] = sinew.stage.panes;
    renderer.render(studio, sinew.stage.orbit.camera);
    const gl = renderer.getContext();
    const pixels = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    let [hot, covered] = [0, 0];
    for (let k = 0; k < pixels.length; k += 4) {
      covered += pixels[k + 3] === 255;
      hot +=
        pixels[k + 3] === 255 && Math.abs(pixels[k + 1] / pixels[k] - 0.91) < 0.05 && pixels[k + 2] < 0.25 * pixels[k];
    }
    return hot / covered;
  });

export async function drag(page, from, way) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + way.x, from.y + way.y, { steps: 2 });
  await page.mouse.up();
}

/** A copy of a GLB, with its JSON changed. */
export function editGlb(from, to, edit) {
  const bytes = fs.readFileSync(from);
  const end = 20 + bytes.readUInt32LE(12);
  const json = JSON.parse(bytes.subarray(20, end));
  edit(json);
  const text = Buffer.from(JSON.stringify(json));
  const padded = Buffer.concat([text, Buffer.from("   ".slice(0, -text.length & 3))]);
  const glb = Buffer.concat([bytes.subarray(0, 20), padded, bytes.subarray(end)]);
  glb.writeUInt32LE(glb.length, 8);
  glb.writeUInt32LE(padded.length, 12);
  fs.writeFileSync(to, glb);
  return to;
}
