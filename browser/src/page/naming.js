// From an element to the words that a careful author would pick it by, proved by finding it with them.

/**
 * @typedef {object} Naming
 * @property {Target} target
 * @property {Scope[]} scopes
 * @property {Want} want
 * @property {number} rank of its match, for comparing with other frames
 * @property {number} place among its like in this frame, from 1
 */
/** @typedef {{target: Target, scopes?: Scope[]}} Wording */

/** Longer words are a paragraph, and no name. */
const LONGEST_NAME = 100;
/** The parts of a page that tell twins apart, the most telling first. */
const SCOPING_ROLES = ['dialog', 'menu', 'form', 'card', 'section', 'panel', 'table', 'list', 'toolbar', 'breadcrumb', 'sidebar', 'navigation', 'header', 'footer'];

/** @param {string} text @returns {boolean} whether a step can quote it, and would read it as a name */
function isQuotable(text) {
  return text !== '' && text.length <= LONGEST_NAME && !/\p{Cc}|^(css|(data-)?testid)=/u.test(text);
}

/** @param {string} name @returns {string} without its count, which is today's */
function uncounted(name) {
  return foldSpace(name.replace(/[([]\d[\d.,]*[)\]]\s*$/, ''));
}

/** @param {Element} element @param {Want} want @param {Sight} sight @returns {string[]} what the page calls it, what shows first */
function spokenNamesOf(element, want, sight) {
  const holdsValue = WANTED.field(element) || want === 'choice';
  const heading = holdsValue ? undefined : allElements(element).find(headingLevel);
  const shown = holdsValue ? labelsOf(element).map((label) => foldSpace(spokenText(label))) : [heading ? sight.textOf(heading) : '', sight.textOf(element)];
  const [own, beside] = [namesOf(element, sight), holdsValue ? besideNamesOf(element, sight) : []];
  // A drop-down with no label of its own is called by its present choice, and a placeholder is often only an example.
  const isBesideBetter = want === 'choice' ? !element.hasAttribute('aria-label') : own[0] === element.getAttribute('placeholder') && borrowedNamesOf(element, sight).length > 0;
  const names = [...shown, ...(isBesideBetter ? [...beside, ...own] : [...own, ...beside])];
  const tidied = names.flatMap((name) => [uncounted(name).replace(/^\*\s*|[\s:*]+$/g, ''), name]).filter(isQuotable);
  return [...new Set([...tidied.filter(hasWords), ...tidied])].slice(0, 5);
}

/** @param {Element} element @param {Sight} sight @returns {Generator<Scope>} the parts of the page that it is in, from the inside out, then what it is near */
function* scopesFor(element, sight) {
  for (let up = parentOf(element); up && up !== document.body; up = parentOf(up)) {
    const part = up;
    const role = SCOPING_ROLES.find((kind) => REGION_KINDS[kind].some((way) => way(part)));
    if (!role) continue;
    const names = regionNamesOf(part, sight).map(uncounted).filter(isQuotable).slice(0, 2);
    const texts = ['form', 'card', 'section', 'panel', 'table', 'list'].includes(role) ? [...names, ''] : ['', ...names];
    for (const text of texts) if (text || role !== 'section') yield { place: 'in', target: { text, role } };
  }
  const isBefore = (/** @type {Element} */ title) => !encloses(title, element) && title.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING;
  const titles = sight.once(titlesAndLabels).filter(isBefore);
  const heading = titles.findLast(headingLevel);
  if (heading && isQuotable(sight.textOf(heading))) yield { place: 'in', target: { text: sight.textOf(heading), role: 'section' } };
  const label = titles.at(-1);
  const landmarks = [...textBeside(element, isCheckable(element), sight), label ? sight.textOf(label) : ''].map((text) => text.replace(/[\s:*]+$/, ''));
  for (const text of new Set(landmarks.filter(isQuotable))) yield { place: 'near', target: { text } };
}

/** @param {Element} element @returns {Generator<Target>} */
function* selectorsFor(element) {
  for (const attribute of TEST_IDS) if (element.getAttribute(attribute)) yield { text: element.getAttribute(attribute) ?? '', by: 'test_id' };
  const stepTo = (/** @type {Element} */ part) => {
    const id = part.getAttribute('id');
    // An id with a number in it is as a rule generated.
    if (id && !/\d|:/.test(id)) return `#${CSS.escape(id)}`;
    const like = childElementsOf(part.parentNode).filter((other) => other.localName === part.localName);
    return CSS.escape(part.localName) + (like.length > 1 ? `:nth-of-type(${like.indexOf(part) + 1})` : '');
  };
  for (const name of element.classList) if (!/\d/.test(name)) yield { text: `${CSS.escape(element.localName)}.${CSS.escape(name)}`, by: 'css' };
  let path = '';
  for (let up = /** @type {Element | null} */ (element); up; up = up.parentElement) {
    path = path ? `${stepTo(up)} > ${path}` : stepTo(up);
    yield { text: path, by: 'css' };
  }
  // No selector reaches into one of several like shadow roots.
  yield { text: path, by: 'css', nth: 1 };
}

/**
 * The plainest first. A position is given as `nth: 1`, and found by `prove`.
 * @param {Element} element @param {Want} want @param {Sight} sight @returns {Generator<Wording>}
 */
function* wordingsFor(element, want, sight) {
  const names = spokenNamesOf(element, want, sight);
  const role = roleInWords(element) ?? (['heading', 'img'].includes(roleOf(element)) ? roleOf(element) : undefined);
  const dialog = closestWhere(element, (up) => roleOf(up).endsWith('dialog'));
  const isBehind = (/** @type {Element} */ other) => dialog !== null && !encloses(dialog, other) && isControl(other);
  for (const text of names) {
    // A twin behind the dialog would be taken for it while the dialog is still on its way.
    if (dialog && bestMatches(document.documentElement, { text }, want, sight, isBehind).rank < LOOSE_RANK) yield { target: { text }, scopes: [{ place: 'in', target: { text: '', role: 'dialog' } }] };
    yield { target: { text } };
    if (role && want === 'any') yield { target: { text, role } };
  }
  const isIt = (/** @type {Element} */ match) => standsFor(match, element);
  const fits = (/** @type {Target} */ target) => bestMatches(document.documentElement, target, want, sight, isIt).rank < LOOSE_RANK;
  const name = names.find((text) => fits({ text }));
  const nameless = role && role !== 'tab' ? [{ text: '', role: role === 'field' ? 'textbox' : role }] : [];
  const coded = name === undefined ? codeNamesOf(element).filter((text) => isQuotable(text) && !/\d{3}|^:|_r_/.test(text)).slice(0, 3).map((text) => ({ text })).filter(fits) : [];
  const targets = name === undefined ? [...coded.slice(0, 1), ...nameless] : [{ text: name }, ...(role && want === 'any' ? [{ text: name, role }] : [])];
  const rows = rowTextsOf(element, '', sight).filter(isQuotable).slice(0, 6);
  const inRows = rows.flatMap((row) => targets.map((target) => ({ target: { ...target, row } })));
  const card = rows.length ? cardOf(element, sight) : null;
  // Sections and forms repeat as cards do, and have better words than "row".
  const isInRow = closestWhere(element, isRow) !== null || (card !== null && !fitsCss(card, 'section, fieldset, form'));
  if (isInRow) yield* inRows;
  if (name === undefined) for (const target of targets) yield { target };
  for (const scope of scopesFor(element, sight)) for (const target of targets) yield { target, scopes: [scope] };
  if (!isInRow) yield* inRows;
  for (const target of targets) yield { target: { ...target, nth: 1 } };
  for (const target of selectorsFor(element)) yield { target };
}

/** @param {Element} match @param {Element} element @returns {boolean} whether it is that element, or only the words or icon in it */
function standsFor(match, element) {
  return closestWhere(match, (up) => up === element || isControl(up)) === element;
}

/** @param {Wording} wording @param {Element} element @param {Want} want @param {Sight} sight @returns {Naming | null} if a step finds the element so, with no loose match */
function prove({ target, scopes: own = [] }, element, want, sight) {
  confine(own);
  sight.forget(findConfinement);
  try {
    const sought = { target, want, isForClick: want === 'any', isForFill: want === 'typeable' };
    const found = search(sought, sight);
    if (!found || found.rank >= LOOSE_RANK || found.loose || confinement(sight).loose.length) return null;
    const meant = meantAmong(found, sought, sight);
    const place = meant.findIndex((match) => standsFor(match, element)) + 1;
    if (!place || (!target.nth && meant.length > 1)) return null;
    const nth = target.nth && (place === meant.length && isInNewRow(element) ? -1 : place);
    return { target: { ...target, nth }, scopes: own, want, rank: found.rank, place: inOrderOfRows(found.elements).indexOf(meant[place - 1]) + 1 };
  } finally {
    confine([]);
    sight.forget(findConfinement);
  }
}

/** @param {Element} element @returns {boolean} whether, as the last of its like, it is as a rule in a row that was just added */
function isInNewRow(element) {
  return closestWhere(element, isRow) !== null && isField(element) && !isCheckable(element);
}

/**
 * Its name, with its kind, row or part of the page where those are needed; else its position; else a selector.
 * @param {Element} element @param {Want} want what the step can use @param {Sight} sight @returns {Naming | null} none for what no step can find
 */
function nameElement(element, want, sight = new Sight()) {
  // The words must hold whichever field was filled in last.
  const filled = justFilled;
  justFilled = null;
  try {
    for (const wording of wordingsFor(element, want, sight)) {
      const naming = prove(wording, element, want, sight);
      if (naming) return naming;
    }
    return null;
  } finally {
    justFilled = filled;
  }
}

/** @param {string} id of a frame in this document @returns {Scope | null} the scope that confines a step to it */
function nameFrame(id) {
  const [owner, sight] = [frameOwners.get(id), new Sight()];
  const names = owner ? [...regionNamesOf(owner, sight), owner.getAttribute('name') ?? '', owner.getAttribute('id') ?? ''].filter(isQuotable) : [];
  const target = [...names, ''].map((text) => ({ text, role: 'frame' })).find((one) => {
    const { regions, fit } = regionsOf(one, () => true, sight);
    return fit < LOOSE && regions.length === 1 && regions[0][0] === owner;
  });
  return target ? { place: 'in', target } : null;
}

/** @param {Naming[]} namings of elements in other frames @returns {boolean[]} whether this document may have as good a match for each */
function contests(namings) {
  const sight = new Sight({ keepsNames: true });
  return namings.map(({ target, want, rank }) => {
    const found = matchesOf(target, want, sight);
    return found !== null && found.elements.length > 0 && found.rank <= rank;
  });
}

/**
 * For what shows only in the row that the mouse is over, and so has twins that cannot be seen.
 * @param {Element} element @param {Want} want @param {Sight} sight @returns {Naming | null}
 */
function nameInRow(element, want, sight) {
  const wordings = closestWhere(element, isRow) ? [...wordingsFor(element, want, sight)].filter(({ target }) => target.row !== undefined) : [];
  return wordings.reduce((/** @type {Naming | null} */ naming, wording) => naming ?? prove(wording, element, want, sight), null);
}
