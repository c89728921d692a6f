// Records each journey of journeys.mjs, and runs what was saved. A journey counts if that passes and has no selector.
//
// Usage: node evaluate.mjs WIDGET_PAGES [PATTERN], with the variables of person.mjs. APPS may give the URL of a running
// `tests/replay/run serve`. It exits 1 if fewer than nine in ten count.

import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ADMIN, TODOMVC, WIDGETS } from './journeys.mjs';
import { record, replay, serve, start } from './person.mjs';

const [pages, pattern = ''] = process.argv.slice(2);
const server = process.env.APPS ? null : await start(fileURLToPath(new URL('../replay/run', import.meta.url)), ['serve'], /working (\S+)\n/);
const [apps, widgets] = [process.env.APPS ?? server.match[1], await serve(pages)];

// These two apps give each visit data of its own at /start/CASE, after which the person types the app's address.
const visiting = (visit, path) => ([name, act]) => ({ name, url: `${apps}/start/${visit}`, act: (page, person) => page.goto(apps + path).then(() => act(page, person)) });
const journeys = [
  ...Object.entries(ADMIN).map(visiting('admin-search', '/admin/')),
  ...Object.entries(TODOMVC).map(visiting('todomvc-add', '/todos/')),
  ...Object.entries(WIDGETS).map(([name, act]) => ({ name, url: `${widgets}/${name.split(':')[0]}.html`, act })),
].filter(({ name }) => new RegExp(pattern).test(name));

let counted = 0;
try {
  for (const { name, url, act } of journeys) {
    const recorded = await record(url, act).catch((error) => console.log(`NOT RECORDED ${name}\n${error.message}\n`));
    if (!recorded) continue;
    const { passed, output } = await replay(recorded);
    const counts = passed && !/\b(css|test id) "/.test(recorded.stdout) && !recorded.stderr.includes('warning');
    counted += Number(counts);
    console.log(`${counts ? 'ok' : 'FAILED'} ${name}\n${recorded.saved.split('steps:\n')[1]}${counts ? '' : recorded.stderr + output}`);
    rmSync(recorded.folder, { recursive: true });
  }
} finally {
  server?.child.kill();
}
console.log(`${counted} of ${journeys.length} journeys replay unchanged, with no selector.`);
process.exit(journeys.length > 0 && counted >= 0.9 * journeys.length ? 0 : 1);
