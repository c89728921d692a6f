// A trace as its reader sees it, in the dashboard and in a report that is opened from disk.

import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { forgedTrace, hostileMarkup } from './hostile.mjs';
import { newPage, runSuite, serve, site, until } from './stage.mjs';

const SHOP = `<!doctype html><link rel=stylesheet href=/shop.css><h1>Fruit shop</h1><img src=/logo.svg alt=Logo>
  <svg><use href="/logo.svg#dot"/></svg><label>Name <input></label><iframe src=/note></iframe><x-card></x-card>
  <p style="margin-top: 3000px"><button onclick="order()">Order</button> <output></output></p>
  <script>
    document.querySelector('x-card').attachShadow({ mode: 'open' }).innerHTML = '<b>In the shadow</b>';
    async function order() {
      await fetch('/price');
      console.error('orders answer ' + (await fetch('/orders', { method: 'POST' })).status);
      document.querySelector('output').textContent = 'Out of stock';
    }
  </script>`;
const trap = await site();
const shop = await site({
  '/': ['text/html', SHOP],
  '/shop.css': ['text/css', 'h1 { color: rgb(0, 128, 0); user-select: none }'],
  '/logo.svg': ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle id="dot" cx="20" cy="20" r="20"/></svg>'],
  '/note': ['text/html', '<p>In the frame</p>'],
  '/hostile': ['text/html', `<!doctype html>${hostileMarkup(trap.url)}`],
});
const steps = ['Mock GET /price with {"price": 7}', 'Go to /', 'Fill "Name" with "Ada"', 'Click "Order"', 'Verify "Thanks" is visible within 1 second'];
const results = await runSuite({ base_url: shop.url, tests: [{ steps }, { steps: ['Go to /hostile'] }] }, '--trace', 'on');
const [ordering, hostile] = results.tests.map((one) => one.thread_id);
assert(['/script', '/srcset', '/import'].every((path) => trap.heard.includes(path)), `the live page loaded only ${trap.heard}`);
const server = await serve();
const places = {
  dashboard: (thread) => `${server}/ui/threads/${thread}`,
  report: (thread) => pathToFileURL(`report/troupe-report/${thread}.html`).href,
};

/** The frame of the snapshot that is shown, once it is drawn. */
async function snapshot(page, side) {
  const frame = await page.waitForSelector(`.panel:not([hidden]) .stage:not([aria-busy]) iframe[title="The page ${side} the step"]`);
  return frame.contentFrame();
}

async function assertHarmless(page) {
  const [frame, address] = [await snapshot(page, 'after'), page.url()];
  assert.equal(await frame.locator('h1').evaluate((heading) => getComputedStyle(heading).color), 'rgb(1, 2, 3)');
  for (const text of ['Hostile', 'Leave', 'Run', 'Send']) await frame.getByText(text, { exact: true }).dispatchEvent('click');
  await frame.locator('input').first().press('Enter');
  const reach = await frame.evaluate(() => [() => parent.document, () => document.cookie, () => localStorage].map((read) => {
    try {
      return String(read());
    } catch (error) {
      return error.name;
    }
  }));
  assert.deepEqual(reach, ['SecurityError', 'SecurityError', 'SecurityError']);
  for (const each of page.frames()) assert.equal(await each.evaluate(() => window.ran), undefined);
  assert.deepEqual([page.url(), frame.url().split('/').at(-1), page.context().pages().length], [address, 'snapshot.html', 1]);
  return frame;
}

for (const [place, addressOf] of Object.entries(places)) {
  test(`the ${place} shows the page at each step, with its requests and console`, async () => {
    shop.heard.length = 0;
    const page = await newPage();
    const complaints = [];
    page.on('console', (line) => line.type() === 'error' && complaints.push(line.text()));
    page.on('pageerror', (error) => complaints.push(error.message));
    await page.goto(addressOf(ordering));
    const failed = await snapshot(page, 'after');
    assert.deepEqual(
      await failed.evaluate(() => {
        const [heading, logo, icon, field, output] = ['h1', 'img', 'use', 'input', 'output'].map((tag) => document.querySelector(tag));
        return [getComputedStyle(heading).color, logo.naturalWidth, icon.getBBox().width, field.value, output.textContent];
      }),
      ['rgb(0, 128, 0)', 40, 40, 'Ada', 'Out of stock'],
    );
    await failed.getByText('In the shadow').waitFor();
    await failed.frameLocator('iframe').getByText('In the frame').waitFor();
    assert.equal(await page.locator('.viewer').count(), 1, 'only the step that is shown is read');

    await page.keyboard.press('k');
    const before = await snapshot(page, 'before');
    const boxes = await before.evaluate(() => ['button', '[data-marks=target]'].map((css) => document.querySelector(css).getBoundingClientRect().toJSON()));
    assert(Math.abs(boxes[0].top - boxes[1].top) < 1 && boxes[0].top > 0 && boxes[0].top < 720, JSON.stringify(boxes));
    assert.equal(await before.locator('output').textContent(), '');
    const rows = (list) => page.getByRole('list', { name: list }).getByRole('listitem').allTextContents();
    assert.match((await rows('Requests')).join('\n'), /^200GET \/price mocked.*\n404POST \/orders write/);
    assert.match((await rows('Console')).join('\n'), /orders answer 404/);

    await page.getByRole('button', { name: 'Enlarge' }).click();
    await until(async () => (await page.locator('.sheet').boundingBox()).width === 1280);
    await before.getByText('Order').click();
    await until(async () => /"Order"/.test(await page.locator('.words code').textContent()));
    await page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { value: { writeText: async (text) => (window.copied = text) } }));
    await page.getByRole('button', { name: 'Copy' }).click();
    assert.match(await page.evaluate(() => window.copied), /"Order"/);
    await before.getByText('Fruit shop').click({ clickCount: 3 });
    assert.equal(await before.evaluate(() => String(getSelection()).trim()), 'Fruit shop');
    await page.keyboard.press('Escape');
    await page.getByRole('button', { name: 'Enlarge' }).waitFor();

    await page.setViewportSize({ width: 375, height: 700 });
    await until(async () => (await page.locator('.sheet').boundingBox()).width < 375);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
    assert.deepEqual([complaints, shop.heard.filter((heard) => heard !== 'a connection')], [[], []]);
  });

  test(`a hostile page gets nowhere in the ${place}`, async () => {
    trap.heard.length = 0;
    const page = await newPage();
    await page.goto(addressOf(hostile));
    const frame = await assertHarmless(page);
    assert.deepEqual(trap.heard, []);
    // As if the lists of what is drawn had let everything through. A connection alone is not the policy's to stop.
    await frame.evaluate((markup) => new Promise((failed) => {
      document.body.append(document.createRange().createContextualFragment(markup));
      document.body.lastChild.addEventListener('error', failed);
    }), `${hostileMarkup(trap.url)}<img src="${trap.url}/last">`);
    assert.equal(await frame.evaluate(() => window.ran), undefined);
    assert.deepEqual(trap.heard.filter((heard) => heard !== 'a connection'), []);
    await page.context().close();
  });
}

test('a forged trace gets nowhere, even in a browser that ignores content security policies', async () => {
  const ownTrap = await site();
  const forged = forgedTrace(ownTrap.url);
  const [, step] = readFileSync(new URL(places.report(hostile)), 'utf8').match(/data-step="(\w+)"/);
  forged.set(step, forged.get('step'));
  for (const [id, blob] of forged) writeFileSync(`report/troupe-report/${id}.trace.js`, `document.currentScript.dataset.packed = "${blob.toString('base64')}";`);
  for (const addressOf of Object.values(places)) {
    const page = await newPage({ bypassCSP: true });
    await page.route('**/blobs/*', (route) => route.fulfill({ body: forged.get(route.request().url().split('/').at(-1)) }));
    await page.goto(addressOf(hostile));
    await assertHarmless(page);
    assert.match(await page.locator('.traffic').textContent(), /request\\u\{202e\}<img src=x/);
  }
  assert.deepEqual(ownTrap.heard, []);
});

test("the frame's page, opened by its address, is empty and has no origin", async () => {
  const page = await newPage();
  await page.goto(`${server}/ui/assets/snapshot.html`);
  assert.deepEqual(await page.evaluate(() => [origin, document.body.childElementCount]), ['null', 0]);
});

test('by default a failure has its page, and the step before says how to get one', async () => {
  const count = () => readdirSync('report/troupe-report').filter((name) => name.endsWith('.trace.js')).length;
  const traced = count();
  const { tests } = await runSuite({ base_url: shop.url, tests: [{ steps: steps.slice(1, 2).concat(steps.at(-1)) }] });
  assert(count() - traced <= 4, 'the style sheet and the picture are there already');
  const page = await newPage();
  await page.goto(places.report(tests[0].thread_id));
  await (await snapshot(page, 'after')).getByText('Fruit shop').waitFor();
  await page.keyboard.press('k');
  await page.locator('.panel:not([hidden]) .absent', { hasText: '--trace on' }).waitFor();
});
