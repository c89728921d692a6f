// What only a browser shows of the dashboard: cookies, focus, selections, double clicks and layout.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { launch, newPage, runSuite, serve, site, until } from './stage.mjs';

const TOKEN = 'open-sesame';
const files = {};
const shop = await site(files);
const failing = ['Send GET /gone', 'Verify the response status is 200'];
const night = await runSuite({
  name: 'Night',
  base_url: shop.url,
  tests: [
    { name: 'Apples are sold', tags: ['x'.repeat(120)], steps: failing },
    { name: 'Pears are sold', steps: failing },
  ],
});
const server = await serve({ TROUPE_TOKEN: TOKEN });
const [batch, thread] = [`${server}/ui/batches/${night.batch_id}`, `${server}/ui/threads/${night.tests[0].thread_id}`];
const page = await newPage();

async function api(path, body) {
  const sent = body && { method: 'POST', body: JSON.stringify(body) };
  const response = await fetch(`${server}/v1/${path}`, { headers: { authorization: `Bearer ${TOKEN}` }, ...sent });
  assert(response.ok, `${path}: ${response.status}`);
  return response.json();
}
const submit = async (name) => (await api('batches', { suites: [{ name, base_url: shop.url, tests: [{ name: 'Never run', steps: ['Go to /'] }] }] })).batch_id;
const batchCount = async () => (await api('batches')).batches.length;
const button = (name) => page.getByRole('button', { name });
const focused = (attribute) => page.evaluate((name) => document.activeElement.getAttribute(name), attribute);
const refresh = () => page.evaluate(() => document.dispatchEvent(new Event('stale')));

test('signing in keeps the step that a link names, also after a wrong token', async () => {
  await page.goto(`${thread}#step-1`);
  assert.equal(await page.locator('main').evaluate((form) => getComputedStyle(form).borderRadius), '8px');
  for (const token of ['guess', TOKEN]) {
    await page.getByLabel('Token').fill(token);
    await Promise.all([page.waitForEvent('load'), button('Sign in').click()]);
  }
  assert.equal(page.url(), `${thread}#step-1`);
  await page.getByText('Step 1 of 2').waitFor();
});

test('another site can link to a page, and can press no button', async () => {
  const form = `<form method=post action="${server}/v1/batches/${night.batch_id}/rerun"><button>Rerun</button></form>`;
  files['/chat'] = ['text/html', `<a href="${batch}">Look</a>${form}`];
  // To a browser the first is another site, and the second another port of this one.
  for (const [chat, refusal] of [[shop.url.replace('127.0.0.1', 'localhost'), 401], [shop.url, 403]]) {
    await page.goto(`${chat}/chat`);
    await page.getByText('Look').click();
    await button('Rerun failures').waitFor();
    await page.goto(`${chat}/chat`);
    const [response] = await Promise.all([page.waitForResponse(/rerun$/), page.waitForEvent('load'), button('Rerun').click()]);
    assert.equal(response.status(), refusal);
  }
  assert.equal(await batchCount(), 1);
});

test('a double click, or two requests at once, make one rerun until that has ended', async () => {
  const rerun = async () => (await api(`batches/${night.batch_id}/rerun`, {})).batch_id;
  await page.goto(batch);
  await button('Rerun failures').dblclick({ delay: 40 });
  await button('Cancel batch').waitFor();
  const first = page.url().split('/').at(-1);
  assert.deepEqual([await rerun(), await batchCount()], [first, 2]);

  const asked = [];
  page.once('dialog', (dialog) => (asked.push(dialog.message()), dialog.dismiss()));
  await button('Cancel batch').click();
  assert.deepEqual([asked.length, (await api(`batches/${first}/status`)).cancelled], [1, false]);

  await api(`batches/${first}/cancel`, {});
  const next = new Set(await Promise.all([rerun(), rerun(), rerun()]));
  assert.deepEqual([next.size, next.has(first), await batchCount()], [1, false, 3]);
});

test('a refresh keeps the focus on its batch, and says so when a selection holds it up', async () => {
  await page.goto(server);
  await page.locator(`a[href$="${night.batch_id}"]:not(.tag)`).focus();
  await submit('Morning');
  await page.getByText('Morning').waitFor();
  assert.equal(await focused('href'), new URL(batch).pathname);

  await page.locator('h1').selectText();
  await submit('Noon');
  await refresh();
  await page.getByText('Updates are paused where text is selected').waitFor();
  assert.equal(await page.evaluate(() => String(getSelection())), 'Batches');
  await page.evaluate(() => getSelection().removeAllRanges());
  await page.getByText('Noon').waitFor();
  assert.equal(await page.locator('#connection').textContent(), '');
});

test('a page that is not live notices that the server is back', async () => {
  await page.goto(batch);
  await page.context().setOffline(true);
  await button('Rerun failures').click();
  await until(async () => (await page.getByText(/the server cannot be reached/i).count()) === 2);
  await page.context().setOffline(false);
  await until(async () => (await page.getByText(/cannot be reached/).count()) === 0);
});

test('a test that was only cancelled has a history, which is empty', async () => {
  const id = await submit('Evening');
  await api(`batches/${id}/cancel`, {});
  await until(async () => (await api(`batches/${id}/status`)).done);
  await page.goto(`${server}/ui/threads/${id}.0.1`);
  await page.getByRole('link', { name: 'History' }).click();
  await page.getByText('No run of this test is kept').waitFor();
  assert.equal(await page.locator('h1').textContent(), 'Never run');
});

test('in a saved report Back keeps the filter, and a long tag fits a phone', async () => {
  const phone = await newPage({ viewport: { width: 375, height: 700 } });
  await phone.goto(pathToFileURL('report/index.html').href);
  assert.equal(await phone.locator('#tests .tag').first().evaluate((tag) => tag.getBoundingClientRect().right <= innerWidth), true);
  await phone.getByLabel('Filter tests').fill('pears');
  await phone.locator('#tests').getByText('Pears are sold').click();
  await phone.getByText('Step 2 of 2').waitFor();
  await phone.goBack();
  assert.deepEqual([await phone.getByLabel('Filter tests').inputValue(), await phone.locator('#matching').textContent()], ['pears', '1']);
});

test("the focus on a worker's Drain does not pass to another's", async () => {
  for (const { batch_id: id } of (await api('batches')).batches) await api(`batches/${id}/cancel`, {});
  await Promise.all([1, 2].map(() => launch(['worker', '--workers', '1'], /\S/)));
  await page.goto(`${server}/ui/workers`);
  await button('Drain').nth(1).waitFor();
  await button('Drain').first().focus();
  await api((await focused('data-post')).replace('/v1/', ''), {});
  await until(async () => (await button('Drain').count()) === 1);
  assert.equal(await focused('id'), 'workers');
});

test('signing out asks for the token again', async () => {
  await button('Sign out').click();
  await page.getByLabel('Token').waitFor();
  assert.equal((await page.goto(batch)).status(), 401);
});
