// What `trace/reader.rs` asks of each document: its nodes, its sheets, the names of its controls and a step's target.

/**
 * @typedef {object} TraceOrder
 * @property {string[]} known the keys of the documents and sheets that need not be sent again
 * @property {Search | null} sought
 * @property {boolean} withDrawnOrder
 * @property {number} mostNames
 * @property {number} namingMs
 */

/** On a busy machine, the usual time is gone after one name. */
const [FIRST_NAMES, FIRST_NAMES_GRACE_MS] = [12, 200];

/** @type {{shape: string, namingMs: number, names: [Element, Naming][]}} */
let tracedNames = { shape: '', namingMs: 0, names: [] };
let tracedCount = -1;

/** What is in the window comes first. Names are kept while only values and states change. @param {Walk} walk @param {TraceOrder} order @returns {[number, Naming][]} */
function tracedNamesOf({ nodes, places }, { mostNames, namingMs }) {
  const shape = traceKeyOf(nodes.map((node) => node.x ?? `${node.t}${node.a?.filter(([name]) => name !== 'value' && name !== 'src') ?? ''}`).join());
  if (shape !== tracedNames.shape || namingMs > tracedNames.namingMs) {
    const [sight, given] = [new Sight({ keepsNames: true }), scopes];
    confine([]);
    const all = usableControls(sight);
    const inWindow = all.filter((element) => overlap(viewportBox(), element.getBoundingClientRect()));
    const until = performance.now() + namingMs;
    tracedNames = { shape, namingMs, names: [] };
    for (const element of new Set([...inWindow, ...all])) {
      const grace = tracedNames.names.length < FIRST_NAMES ? FIRST_NAMES_GRACE_MS : 0;
      if (tracedNames.names.length >= mostNames || performance.now() > until + grace) break;
      const naming = nameElement(element, usualWantOf(element, sight), sight);
      if (naming) tracedNames.names.push([element, naming]);
    }
    confine(given);
  }
  return tracedNames.names.flatMap(([element, naming]) => (places.has(element) ? [[Number(places.get(element)), naming]] : []));
}

/** @param {Walk} walk @param {Search} sought @returns {[number, number] | null} the rank of the match, and its place */
function tracedTarget({ places }, sought) {
  const sight = new Sight();
  const found = search(sought, sight);
  if (!found) return null;
  const matches = nthOf(meantAmong(found, sought, sight), sought.target.nth);
  const place = matches.length === 1 ? places.get(matches[0]) : undefined;
  return place === undefined ? null : [found.rank, place];
}

/** A part that fails, as a search with a bad selector does, must not cost the rest. @template T @param {() => T} work @param {T} otherwise @returns {T} */
function tracedOr(work, otherwise) {
  try {
    return work();
  } catch {
    return otherwise;
  }
}

/** @type {WeakMap<Element, ShadowRoot>} apart from the steps' own, so that tracing does not change what a step matches */
const tracedRoots = new WeakMap();

/** @param {ShadowRoot} root */
function adoptTracedRoot(root) {
  tracedRoots.set(root.host, root);
}

/** @param {TraceOrder} order */
function traceDocument(order) {
  rootsOfTrace = tracedRoots;
  try {
    return readDocument(order);
  } finally {
    rootsOfTrace = null;
  }
}

/** @param {TraceOrder} order @returns {{key: string, json: string | null, sheets: TracedSheet[], target: [number, number] | null, isReshaped: boolean, isCut: boolean}} */
function readDocument(order) {
  const [walk, { known, sought }] = [walkDocument(), order];
  const sheets = walk.sheets.filter(([, sheet]) => !sheet.disabled).map(([place, sheet]) => ({ place, sheet: tracedSheet(sheet) }));
  const target = sought && !walk.isCut ? tracedOr(() => tracedTarget(walk, sought), null) : null;
  const json = JSON.stringify({
    document: {
      url: location.href,
      title: String(document.title).toWellFormed(),
      width: innerWidth,
      height: innerHeight,
      scroll: [Math.round(scrollX), Math.round(scrollY)],
      quirks: document.compatMode === 'BackCompat',
      dark: matchMedia('(prefers-color-scheme: dark)').matches,
      nodes: walk.nodes,
    },
    base: document.baseURI,
    isCut: walk.isCut,
    sheets: sheets.map(({ place, sheet }) => [place, sheet.key]),
    frames: [...frameOwners].filter(([, owner]) => walk.places.has(owner)).map(([id, owner]) => [walk.places.get(owner), id]),
    drawn: order.withDrawnOrder ? drawnTexts(walk) : [],
    names: walk.isCut ? [] : tracedOr(() => tracedNamesOf(walk, order), []),
  });
  const [key, isReshaped] = [traceKeyOf(json), walk.nodes.length !== tracedCount];
  tracedCount = walk.nodes.length;
  const unknown = new Map(sheets.filter(({ sheet }) => !known.includes(sheet.key)).map(({ sheet }) => [sheet.key, sheet]));
  let room = MOST_TRACED_CHARACTERS;
  const sent = [...unknown.values()].filter(({ text }) => text.length <= room && (room -= text.length) >= 0);
  return { key, json: known.includes(key) ? null : json, sheets: sent, target, isReshaped, isCut: walk.isCut };
}
