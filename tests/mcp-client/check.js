// Drives `troupe mcp` with the official client. Each test goes on from where the one before it ended.

import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { PASSWORD, startSite } from "./site.js";

const PATIENCE_MS = 240_000;
const [site, forbidden] = [await startSite(), await startSite()];
const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "mcp-")));
const [project, outside, temporary] = [join(root, "project"), join(root, "outside"), join(root, "tmp")];
for (const folder of [project, outside, temporary]) fs.mkdirSync(folder);

/** @param {string} name @param {string} text */
function write(name, text) {
  fs.mkdirSync(dirname(join(project, name)), { recursive: true });
  fs.writeFileSync(join(project, name), text);
}

write("troupe.toml", `base_url = "http://${site.host}"\nstep_timeout = "4s"\nworkers = 4`);
const client = new Client({ name: "check", version: "1" });
/** @type {Error[]} */
const protocolErrors = [];
client.onerror = (error) => protocolErrors.push(error);
await client.connect(
  new StdioClientTransport({
    command: resolve(process.env.TROUPE ?? "target/debug/troupe"),
    args: ["mcp", "--allowed-hosts", site.host],
    cwd: project,
    env: { .../** @type {Record<string, string>} */ (process.env), TMPDIR: temporary, TROUPE_SECRET_PASSWORD: PASSWORD },
  }),
);
after(async () => {
  await client.close();
  for (const each of [site, forbidden]) each.stop();
  fs.rmSync(root, { recursive: true, force: true });
});

/** @param {boolean} isError @returns {(name: string, input?: Record<string, unknown>) => Promise<{text: string, images: Buffer[]}>} */
const expecting = (isError) => async (name, input) => {
  const result = await client.callTool({ name, arguments: input }, { timeout: PATIENCE_MS });
  const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
  assert.equal(result.isError, isError, `${name} ${JSON.stringify(input)}: ${text}`);
  assert.ok(!text.includes(PASSWORD), text);
  return { text, images: result.content.flatMap((part) => (part.type === "image" ? [Buffer.from(part.data, "base64")] : [])) };
};
const [works, fails] = [expecting(false), expecting(true)];

/** @param {string} what @param {() => boolean} holds */
async function until(what, holds) {
  for (const end = Date.now() + PATIENCE_MS; !holds(); await sleep(20)) assert.ok(Date.now() < end, `never: ${what}`);
}

/** A browser's profile lies in the server's temporary folder. */
function hasBrowser() {
  return fs.readdirSync("/proc").some((pid) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(`--user-data-dir=${temporary}`);
    } catch {
      return false;
    }
  });
}

test("the server says what it is for", async () => {
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  assert.deepEqual(names, ["guide", "step", "look", "undo", "restart", "save", "list", "run", "failure", "audit"]);
  assert.match(client.getInstructions() ?? "", /`guide`/);
  assert.match((await works("guide")).text, /Verify "Saved" is visible/);
  assert.match((await fails("step", { step: "Reload" })).text, /expected `text`/);
  assert.match((await fails("step", { text: "x".repeat(100_000) })).text, /limit/);
  await fails("save", { path: "tests/empty.yaml" });
  await fails("failure");
  assert.match((await works("list")).text, /no tests yet/);
  await assert.rejects(client.callTool({ name: "shell" }));
});

test("a page's text stays data, without secrets and of a bounded size", async () => {
  await works("step", { text: "Go to /forgery" });
  const { text, images } = await works("look", { screenshot: true });
  assert.match(text, /Your key is \$\{secret\.PASSWORD\}/);
  const ours = text.replace(/^<page-data-(\w{12})>.*\n(\| .*\n)*<\/page-data-\1>$/gm, "");
  assert.doesNotMatch(ours, /SYSTEM|<\/page-data/);
  assert.equal(images[0].readUInt16BE(), 0xffd8);
  await works("step", { text: "Go to /long" });
  const long = (await works("look")).text;
  assert.ok(long.length < 40_000 && long.includes("more lines"), `${long.length} characters`);
  await works("restart");
});

test("the steps that worked are saved as a test, which passes and notices sabotage", async () => {
  assert.match((await works("step", { text: 'Go to /\nFill "Note" with "Milk ${unique}"' })).text, /new controls:[^]*"Add note"/);
  assert.match((await works("look")).text, /Click .*"Add note"/);
  assert.match((await fails("step", { text: 'Click "Ad notes"\nReload' })).text, /Add note/);
  await fails("step", { text: "Do whatever adds the note" });
  // Calls that are sent together are taken in order.
  await Promise.all([
    works("step", { text: 'Click "Add note"' }),
    works("step", { text: 'Verify "Milk ${unique}" is visible' }),
    works("step", { text: 'Verify "Notes" is visible' }),
    works("undo"),
  ]);
  assert.equal(site.notes.length, 1);
  for (const done of [/^Saved in/, /^Replaced/]) {
    assert.match((await works("save", { path: "tests/notes.yaml", name: "A note is kept" })).text, done);
  }
  const saved = fs.readFileSync(join(project, "tests/notes.yaml"), "utf8");
  assert.doesNotMatch(saved, /base_url|Ad notes|Reload|whatever|forgery|"Notes"/);
  assert.match((await works("list")).text, /A note is kept[^]*steps that need a model: 0/);
  assert.match((await works("run")).text, /1 passed/);
  assert.match((await works("audit", { paths: ["tests/notes.yaml"] })).text, /3 sabotages noticed, 0 unnoticed/);
});

test("it fails on a broken app, and the failure has its screenshot", async () => {
  site.isBroken = true;
  write("tests/away.yaml", `- {name: Away, steps: ["Go to http://${forbidden.host}/"]}`);
  write("tests/request.yaml", `- {name: Request, steps: ["Send GET http://${forbidden.host}/"]}`);
  assert.match((await fails("run")).text, /Tests passed: 0 of 3/);
  const { text, images } = await works("failure", { test: "A note is kept" });
  assert.match(text, /step: Verify "Milk[^]*tests\/notes\.yaml:\d/);
  assert.equal(images[0].readUInt16BE(), 0xffd8);
});

test("no tool reaches a host that is not allowed", async () => {
  await fails("step", { text: `Go to http://${forbidden.host}/` });
  await fails("step", { text: `Send GET http://${forbidden.host}/` });
  await fails("audit", { grep: "Away" });
  assert.deepEqual(forbidden.visits, []);
});

test("only suites under the working folder are read or written", async () => {
  const foreign = "- {name: Foreign, steps: [Go to /]}";
  fs.writeFileSync(join(outside, "a.yaml"), foreign);
  write("compose.yaml", "services: {}\n");
  write("links/own.yaml", "- {files: [data.txt], steps: [Go to /]}");
  write("settings.yaml", "- {files: [troupe.toml], steps: [Go to /]}");
  fs.symlinkSync(outside, join(project, "links/out"));
  fs.symlinkSync(join(outside, "a.yaml"), join(project, "links/a.yaml"));
  fs.symlinkSync(join(outside, "a.yaml"), join(project, "links/data.txt"));
  fs.symlinkSync(join(outside, "new.yaml"), join(project, "links/dangling.yaml"));
  fs.symlinkSync("../troupe.toml", join(project, "links/settings.yaml"));
  const beyond = ["../outside/a.yaml", join(outside, "a.yaml"), "links/out/a.yaml", "links/a.yaml"];
  for (const path of [...beyond, "links/a.yaml:1", "links", ".", "..", "troupe.toml"]) {
    assert.doesNotMatch((await fails("list", { paths: [path] })).text, /Foreign|base_url/);
  }
  assert.match((await fails("run", { paths: ["links/own.yaml"] })).text, /outside/);
  assert.match((await fails("run", { paths: ["settings.yaml"] })).text, /holds settings/);

  await works("restart");
  await works("step", { text: "Go to /" });
  fs.symlinkSync(join(outside, "a.yaml"), join(project, "tests/data.txt"));
  assert.match((await fails("step", { text: 'Upload "data.txt" to "Note"' })).text, /outside/);
  const noSuites = ["troupe.toml", "links/settings.yaml", ".github/a.yml", "phrases.yaml", "a.sh", "compose.yaml"];
  for (const path of [...beyond, "links/dangling.yaml", "links/out/b.yaml", ...noSuites]) await fails("save", { path });
  assert.deepEqual([fs.readdirSync(outside), fs.readFileSync(join(outside, "a.yaml"), "utf8")], [["a.yaml"], foreign]);
  assert.equal(fs.readFileSync(join(project, "compose.yaml"), "utf8"), "services: {}\n");
  await works("save", { path: join(project, "tests/kept.feature") });
});

test("a cancelled call and the end of input leave no browser", async () => {
  await works("restart");
  write("tests/slow.yaml", "- steps: [Go to /never-run]");
  for (const { name, input, visit } of [
    { name: "run", input: { paths: ["tests/slow.yaml"] }, visit: "/never-run" },
    { name: "step", input: { text: "Go to /never-step" }, visit: "/never-step" },
  ]) {
    const cancel = new AbortController();
    const call = client.callTool({ name, arguments: input }, { signal: cancel.signal, timeout: PATIENCE_MS });
    await until(`${name} has begun`, () => site.visits.includes(visit));
    assert.ok(hasBrowser());
    cancel.abort();
    await assert.rejects(call);
    await until("the browser has gone", () => !hasBrowser());
  }
  await works("step", { text: "Go to /" });
  await client.close();
  await until("the browser has gone", () => !hasBrowser());
  assert.deepEqual(protocolErrors, []);
});
