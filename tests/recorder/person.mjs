// Plays a person at `troupe record`, by real mouse and key events from a DevTools client of its own, then runs the test.
//
// TROUPE names the binary, and PACKAGES a folder in which this folder's package.json is installed.

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { extname, join, resolve } from 'node:path';

export const { chromium } = createRequire(join(resolve(process.env.PACKAGES), 'package.json'))('playwright-core');
const TROUPE = resolve(process.env.TROUPE);
const TYPES = { '.html': 'text/html; charset=utf-8', '.js': 'text/javascript', '.css': 'text/css' };

/** Serves the files of a folder, whatever the method, until the process ends. `/never` gets no answer. Returns its URL. */
export async function serve(folder) {
  const server = createServer((request, response) => {
    if (request.url === '/never') return;
    const path = join(folder, new URL(request.url, 'http://host').pathname);
    try {
      const content = readFileSync(path);
      response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** Starts a process, and waits until it has printed a match of `pattern`. */
export async function start(program, flags, pattern, options = {}) {
  const child = spawn(program, flags, { stdio: 'pipe', ...options });
  const printed = { stdout: '', stderr: '' };
  const ended = once(child, 'close');
  const match = await new Promise((found, reject) => {
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        printed[stream] += text;
        if (pattern.test(printed[stream])) found(printed[stream].match(pattern));
      });
    }
    ended.then(() => reject(new Error(`${program} ended: ${printed.stderr}`)), reject);
  });
  return { child, printed, ended, match };
}

/**
 * Records what `act` does from `url` on, in a new folder with `files` in it. Ctrl-C ends it, unless `act` closes the tab.
 * With `browserUrl`, the recorder uses that running browser.
 */
export async function record(url, act, { files = {}, save = 'journey.yaml', browserUrl, env = {} } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'recorded-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const flags = ['record', url, '--save', save, ...(browserUrl ? ['--browser-url', browserUrl] : ['--headless', '--devtools-port', '0'])];
  const ready = /(?:DevTools listening on (\S+)\n)?Recording/;
  const { child, printed, ended, match } = await start(TROUPE, flags, ready, { cwd: folder, env: { ...process.env, ...env } });
  try {
    const browser = await chromium.connectOverCDP(browserUrl ?? match[1]);
    const page = browser.contexts().flatMap((context) => context.pages()).find((tab) => tab.url().startsWith('http'));
    page.context().setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 120_000));
    await act(page, { ...helpersFor(page), printed, say: (command) => child.stdin.write(`${command}\n`), ended });
    if (!page.isClosed() && child.exitCode === null) child.kill('SIGINT');
  } catch (error) {
    child.kill('SIGTERM');
    await ended;
    throw new Error(`${error.message}\n${printed.stdout}${printed.stderr}`, { cause: error });
  }
  const [code] = await ended;
  return { folder, save, code, ...printed, saved: readFileSync(join(folder, save), 'utf8') };
}

function helpersFor(page) {
  return {
    /** Clicks into a field, and types key by key over what it holds. */
    async type(field, text) {
      await field.click();
      await page.keyboard.press('Control+a');
      await page.keyboard.type(text);
    },
    /** A native drop-down's list is no part of the page, so it is worked by its keys. */
    async pick(select, label) {
      await select.focus();
      await page.keyboard.type(label);
    },
    /** As the browser's own file chooser does. Playwright would send the files to a browser that it did not start by script. */
    async choose(path) {
      const session = await page.context().newCDPSession(page);
      const { result } = await session.send('Runtime.evaluate', { expression: 'document.querySelector("[type=file]")' });
      await session.send('DOM.setFileInputFiles', { objectId: result.objectId, files: [path] });
    },
    point: (thing, options) => thing.click({ modifiers: ['Alt'], ...options }),
  };
}

/** Runs the saved file as it is. A loose match fails it. */
export function replay({ folder, save }, env = {}) {
  const flags = ['run', save, '--strict', '--step-timeout', process.env.TROUPE_STEP_TIMEOUT ?? '30s'];
  return new Promise((done) => {
    execFile(TROUPE, flags, { cwd: folder, env: { ...process.env, ...env } }, (error, stdout, stderr) => done({ passed: !error, output: stdout + stderr }));
  });
}
