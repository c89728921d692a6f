// What the tests of this folder share: Troupe in the working folder, a site of their own, and a browser to look with.
//
// TROUPE names the binary, CHROMIUM the browser, and PACKAGES a folder in which ../recorder/package.json is installed.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { after } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { start } from '../recorder/person.mjs';

const { chromium } = createRequire(join(process.env.PACKAGES, 'package.json'))('playwright-core');
/** Only a hang takes this long. */
const PATIENCE = 90_000;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
const children = [];
after(async () => {
  for (const child of children) child.kill('SIGKILL');
  await browser.close();
});

export async function newPage(options = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  return context.newPage();
}

export async function until(holds) {
  for (const deadline = Date.now() + PATIENCE; !(await holds()); await sleep(30)) assert(Date.now() < deadline, `never: ${holds}`);
}

/** Serves `files`, each a media type and a body by its path. `heard` lists every connection and request. */
export async function site(files = {}) {
  const heard = [];
  const server = createServer(({ url }, response) => {
    heard.push(url);
    const [type, body] = files[url] ?? [];
    response.writeHead(type ? 200 : 404, { 'content-type': type ?? 'text/plain', connection: 'close' }).end(body);
  });
  server.on('connection', () => heard.push('a connection'));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, heard };
}

/** Runs a suite in which a test fails, with its report in `report/`, and returns the results. */
export async function runSuite(suite, ...flags) {
  writeFileSync('suite.json', JSON.stringify(suite));
  const [error, stdout, stderr] = await new Promise((ended) => {
    execFile(process.env.TROUPE, ['run', 'suite.json', '--json', '-', '--html', 'report', ...flags], (...outcome) => ended(outcome));
  });
  assert.equal(error?.code, 1, stderr);
  return JSON.parse(stdout);
}

/** Starts a command that lasts until the tests end, and waits until it has printed a match of `pattern`. */
export async function launch(flags, pattern, env = {}) {
  const started = await start(process.env.TROUPE, flags, pattern, { env: { ...process.env, ...env } });
  children.push(started.child);
  return started;
}

export async function serve(env = {}) {
  const { match } = await launch(['serve', '--listen', '127.0.0.1:0', '--workers', '0'], /(http:\/\/127\.0\.0\.1:\d+)\D/, env);
  return match[1];
}
