// What the viewer's tests share: the program, scratch files, and a Chromium in which any complaint fails the test.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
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

export function launch() {
  const { chromium } = createRequire(inSource("tools/viewer/package.json"))("playwright-core");
  const places = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? places.find((file) => fs.existsSync(file));
  assert.ok(executablePath, "There is no chromium on the PATH. Run tools/setup test, or set CHROMIUM.");
  // WebGL in software, the same on any machine, and no calls home.
  const args = ["--disable-gpu", "--enable-unsafe-swiftshader", "--disable-quic", "--no-first-run"];
  args.push("--disable-background-networking", "--disable-component-update", "--disable-sync");
  return chromium.launch({ executablePath, args });
}

/** `complaints` gathers console errors, exceptions, dialogs, and requests to anywhere but the page's own server. */
export async function openPage(browser, url, viewport = { width: 1000, height: 560 }) {
  const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
  page.setDefaultTimeout(120_000);
  const complaints = [];
  page.on("console", (message) => {
    const grave = message.type() === "error" || message.text().includes("THREE.");
    if (grave) complaints.push(`${message.text()} ${message.location().url}`);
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
    const waiting = () => state.busy.value || state.errands.value.length || state.testing.value;
    do await new Promise((resolve) => setTimeout(resolve, 30));
    while (waiting() || !(stage.settled || state.playing.value));
  });
  const failure = await page.evaluate(() => sinew.state.failure.value);
  if (expected) assert.ok(failure, "Nothing failed");
  else assert.equal(failure, null);
}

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
