// Each kind of input is recorded as the step that an author would write, and the test then passes.

import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { chromium, record, replay, serve, start } from './person.mjs';

const site = await serve(fileURLToPath(new URL('pages', import.meta.url)));
const PASSWORD = 'tulip "garden" 42';
const NOTE = 'a "b" ${c} \\\n  d';
const PHRASES = 'phrases:\n  I live in {country}: Select "${country}" from "Country"\n';

const steps = (recorded) => recorded.saved.split('\n').filter((line) => /^ {6}- |^ {4}(\*|Given|When|Then|And) /.test(line));

function startBrowser() {
  const flags = ['--headless', '--no-sandbox', '--remote-debugging-port=0', '--disable-background-networking', `--user-data-dir=${mkdtempSync(join(tmpdir(), 'running-'))}`];
  return start(process.env.CHROMIUM, flags, /(ws:\S+)\n/, { detached: true });
}

async function assertPasses(recorded, env) {
  assert.equal(recorded.code, 0, recorded.stderr);
  const { passed, output } = await replay(recorded, env);
  assert.ok(passed, `${recorded.saved}\n${output}`);
}

test('fields, dialogs and frames, with a password, a phrase and checks', async () => {
  const act = async (page, { type, pick, choose, point, printed }) => {
    const answers = [(dialog) => dialog.dismiss(), (dialog) => dialog.accept(), (dialog) => dialog.accept('Mine')];
    page.on('dialog', (dialog) => answers.shift()(dialog));
    await type(page.getByLabel('Email'), 'ada@shop.tesx');
    await page.keyboard.press('Backspace');
    await page.keyboard.type('t');
    await page.keyboard.press('Tab');
    await page.keyboard.type(PASSWORD);
    await page.keyboard.press('Enter');
    while (!printed.stdout.includes('Welcome back')) await pause(20);
    await point(page.locator('#echo'));
    await page.getByLabel('Note').click();
    await page.keyboard.insertText(NOTE);
    await pick(page.getByLabel('Country'), 'It');
    await page.getByText('Newsletter').click();
    await choose(fileURLToPath(new URL('package.json', import.meta.url)));
    await page.locator('#size').click();
    await page.getByText('Large').click();
    for (const name of ['Kettle', 'Teapot']) {
      await page.getByText(name).hover();
      await page.getByRole('button', { name: 'Remove' }).click();
    }
    await page.locator('#rename').click();
    await page.frameLocator('iframe').getByText('Rename').click();
    await page.getByText('Like').click();
    await page.locator('#forge').click();
    for (const thing of [page.getByLabel('Note'), page.getByLabel('Newsletter'), page.locator('h1')]) await point(thing);
  };
  const recorded = await record(`${site}/form.html`, act, { files: { 'phrases.yaml': PHRASES } });
  const note = String.raw`"a \"b\" $${'${c}'} \\n  d"`;
  const expected = [
    'Go to /form.html',
    'Fill "Email" with "ada@shop.test"',
    'Fill "Password" with "${secret.PASSWORD}"',
    'Press Enter',
    'Verify "Welcome back, visit" is visible',
    'Verify "You typed ${secret.PASSWORD}" is visible',
    `Fill "Note" with ${note}`,
    'I live in "Italy"',
    'Uncheck "Newsletter"',
    'Upload "uploads/package.json" to "Photo"',
    'Select "Large" from "Size"',
    'Hover "Kettle"',
    'Click "Remove" in the row "Kettle"',
    'Dismiss the dialog',
    'Hover "Teapot"',
    'Click "Remove" in the row "Teapot"',
    'Accept the dialog',
    'Click the first "Rename"',
    'Answer the prompt with "Mine"',
    'Click "Rename" in the "Payment" frame',
    'Click "Like"',
    'Click "Tidy up"',
    `Verify "Note" has value ${note}`,
    'Verify "Newsletter" is checked',
    'Verify "Mine" is visible',
  ];
  // A step that is taken back has been printed, but is not saved.
  const printed = recorded.stdout.trim().split('\n');
  for (const [, line] of recorded.stderr.matchAll(/taken back: (.*)/g)) printed.splice(printed.indexOf(line), 1);
  assert.deepEqual(printed, expected, recorded.stderr);
  assert.equal(steps(recorded).length, expected.length, recorded.saved);
  const files = readdirSync(recorded.folder, { recursive: true }).filter((name) => name.includes('.'));
  const written = files.map((name) => readFileSync(join(recorded.folder, name), 'utf8'));
  assert.ok(![recorded.stdout, recorded.stderr, ...written].join().includes('tulip'));
  assert.match(recorded.stderr, /Set TROUPE_SECRET_PASSWORD/);
  await assertPasses(recorded, { TROUPE_SECRET_PASSWORD: PASSWORD });
});

test("addresses, history and tabs in a running browser, until the recorder's tab is closed", async () => {
  const running = await startBrowser();
  const act = async (page, { point }) => {
    await page.getByText('Terms').click();
    await page.getByText('Return').click();
    await page.waitForURL(/form/);
    await page.goto(`${site}/other.html?typed`);
    await page.goBack();
    await page.goForward();
    await page.goBack();
    await page.reload();
    const [help] = await Promise.all([page.waitForEvent('popup'), page.getByText('Help').click()]);
    await point(help.locator('h1'));
    await page.getByLabel('Newsletter').focus();
    await page.keyboard.press('Space');
    await help.close();
    await page.locator('h1').dblclick();
    await page.getByLabel('Email').click();
    await page.keyboard.type('unfinished');
    await page.close();
  };
  const recorded = await record(`${site}/form.html`, act, { save: 'journey.feature', browserUrl: running.match[1] }).finally(() => process.kill(-running.child.pid));
  assert.deepEqual(steps(recorded).map((line) => line.replace(/^ +\S+ /, '')), [
    `Go to ${site}/form.html`,
    'Click "Terms"',
    'Click "Return"',
    `Go to ${site}/other.html?typed`,
    'Go back',
    'Go forward',
    'Go back',
    'Reload',
    'Click "Help"',
    'Verify "Small print" is visible',
    'Switch to the original tab',
    'Uncheck "Newsletter"',
    'Switch to the new tab',
    'Close the tab',
    'Double-click "Account"',
    'Fill "Email" with "unfinished"',
  ], recorded.saved);
  await assertPasses(recorded);
});

test('the rest of the mouse, a frame of another site, shown passwords and the commands of the terminal', async () => {
  const act = async (page, { type, point, printed, say, ended }) => {
    const told = async (text) => {
      for (const until = Date.now() + Number(process.env.PATIENCE_MS ?? 120_000); !printed.stderr.includes(text); await pause(20)) assert.ok(Date.now() < until, `never told: ${text}`);
    };
    const frame = page.frameLocator('iframe');
    await type(frame.getByLabel('Holder'), 'Ada');
    await frame.getByText('Save').click();
    await page.getByText('Did Ada').waitFor();
    await page.getByText('Paint').dragTo(page.locator('section').last());
    await page.getByText('Report').click({ button: 'right' });
    await page.getByLabel('Volume').click();
    await page.getByLabel('Heat').dragTo(page.locator('#track'));
    await page.getByText('More').hover();
    await page.getByText('Archive').click();
    await page.locator('#track').click({ position: { x: 160, y: 8 } });
    await page.getByText('Show').click();
    await type(page.getByLabel('Door code'), 'tulip-door');
    await page.getByText('Reveal').click();
    await page.getByLabel('Safe code').fill('tulip-safe');
    await page.getByLabel('Old code').focus();
    await page.keyboard.type('tulip');
    await page.locator('#save').click();
    await page.getByText('Board saved').waitFor();
    await told('proposed');
    say('drop');
    await told('taken back: Verify "Board saved"');
    await point(page.locator('#log'));
    await point(page.getByLabel('Heat'));
    await point(page.locator('h1'));
    while (!printed.stdout.includes('Verify "Board" is')) await pause(20);
    // A click into a field is not printed, so it is not the step to take back.
    await page.getByLabel('Door code').click();
    say('undo');
    await told('taken back: Verify "Board" is');
    say('done');
    await ended;
  };
  const recorded = await record(`${site}/mouse.html`, act, { save: 'journey.feature' });
  assert.deepEqual(steps(recorded).map((line) => line.replace(/^ +\S+ /, '')).slice(1), [
    'Fill "Holder" with "Ada"',
    'Click "Save" in the "Payment" frame',
    'Drag "Paint" to "Done"',
    'Right-click "Report"',
    'Fill "Volume" with "5"',
    'Fill "Heat" with "5"',
    'Hover "More"',
    'Click "Archive"',
    'Fill "Heat" with "8"',
    'Click "Show"',
    'Fill "Door code" with "${secret.DOOR_CODE}"',
    'Click "Reveal"',
    'Fill "Safe code" with "${secret.SAFE_CODE}"',
    'Click the first "Save"',
    'Verify "Did Ada drop menu archive" is visible',
    'Verify "Heat" has value "8"',
  ], recorded.saved);
  assert.ok(!(recorded.stdout + recorded.stderr).includes('tulip'));
  await assertPasses(recorded, { TROUPE_SECRET_DOOR_CODE: 'one door', TROUPE_SECRET_SAFE_CODE: 'one safe' });
});

test('text that the page takes out of a field, and a click beside a dialog', async () => {
  const act = async (page, { type, point }) => {
    for (const [label, text, key] of [['Message', 'hello', 'Enter'], ['To', 'ann', 'Tab'], ['To', 'bob', 'Tab']]) {
      await type(page.getByLabel(label), text);
      await page.keyboard.press(key);
      await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
    }
    await page.getByText('Help', { exact: true }).click();
    await page.waitForFunction('hasOpened()');
    await page.mouse.click(600, 400);
    await point(page.locator('#log'));
  };
  const recorded = await record(`${site}/taking.html`, act);
  assert.deepEqual(steps(recorded).slice(1).map((line) => line.trim().slice(2)), [
    'Fill "Message" with "hello"',
    'Press Enter',
    'Fill "To" with "ann"',
    'Blur',
    'Fill "To" with "bob"',
    'Blur',
    'Click "Help"',
    'Press Escape',
    'Verify "Took hello ann bob" is visible',
  ], recorded.saved);
  await assertPasses(recorded);
});

test('a program that does not wait for the first page to load, and stops just after typing, loses nothing', async (context) => {
  const running = await startBrowser();
  context.after(() => process.kill(-running.child.pid));
  const [tabs] = (await chromium.connectOverCDP(running.match[1])).contexts();
  const starting = start(process.env.TROUPE, ['record', `${site}/loading.html`, '--browser-url', running.match[1]], /Recording/, { cwd: mkdtempSync(join(tmpdir(), 'recorded-')) });
  const tab = () => tabs.pages().find((page) => page.url().endsWith('loading.html'));
  while (!tab()) await Promise.race([pause(20), starting]);
  await tab().getByLabel('Name').pressSequentially('Ada', { timeout: 120_000 });
  const { child, printed, ended } = await starting;
  child.kill('SIGINT');
  assert.deepEqual([(await ended)[0], printed.stdout], [0, 'Go to /loading.html\nFill "Name" with "Ada"\n']);
});
