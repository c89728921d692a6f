// A person can tell twins apart: which of several equal matches is meant, and how to say so when none is.

/** @type {Element | null} the field that the last action went to, if it went to one */
let justFilled = null;

/** @param {Sight} sight @returns {Element | undefined} */
function openModal(sight) {
  return [...document.querySelectorAll('dialog:modal, [aria-modal=true]')].findLast((dialog) => sight.shows(dialog));
}

/** @param {Element} element @param {Sight} sight @returns {boolean} whether it is inert, or behind something that scrolling does not move */
function isOutOfReach(element, sight) {
  const face = faceOf(element, sight) ?? element;
  if (closestWhere(face, (up) => up.hasAttribute('inert')) || sight.once(curtains).some((curtain) => isPaintedOver(curtain, face))) return true;
  const modal = sight.once(openModal);
  return modal !== undefined && !encloses(modal, face) && !isPaintedOver(face, modal);
}

/** @param {Element} element @param {Sight} sight @returns {boolean} */
function liesUnderAnother(element, sight) {
  const face = faceOf(element, sight) ?? element;
  const isLasting = (/** @type {Element} */ cover) => !floatsOver(cover, face) || closestWhere(cover, (up) => roleOf(up).endsWith('dialog')) !== null;
  return coversAt(face, centreOf(face.getBoundingClientRect())).some((cover) => !encloses(face, cover) && isOpaque(cover) && isLasting(cover));
}

/** @param {Element[]} twins @returns {Element[]} those in the form that was just filled in */
function inFormJustFilled(twins) {
  const field = justFilled?.isConnected ? justFilled : null;
  const formOf = (/** @type {Element | null} */ element) => /** @type {HTMLInputElement | null} */ (element)?.form ?? closestWhere(element, (up) => ['form', 'search'].includes(roleOf(up)));
  const form = formOf(field);
  const own = form ? twins.filter((twin) => formOf(twin) === form) : twins;
  if (!field || own.length < 2) return own;
  // Many forms are only a block, with its button in it.
  const block = closestWhere(field, (up) => own.some((twin) => encloses(up, twin)));
  const isInOtherRow = (/** @type {Element} */ twin) => !encloses(closestWhere(twin, isRow) ?? document.documentElement, field);
  return own.filter((twin) => block !== null && encloses(block, twin) && roleGap(twin, 'button') < 2 && !isInOtherRow(twin));
}

/** @param {Element[]} twins @returns {boolean} whether they are links to one address */
function leadToOnePlace(twins) {
  const placeOf = (/** @type {Element} */ link) => {
    const isScripted = !(link instanceof HTMLAnchorElement) || /^(#!?|javascript:.*|)$/.test(link.getAttribute('href') ?? '') || link.hasAttribute('onclick');
    return isScripted ? null : `${link.href} ${link.target} ${link.download} ${link.dataset.method ?? link.dataset.turboMethod}`;
  };
  // The links of a list's rows may differ only to their script.
  const rows = new Set(twins.map((twin) => closestWhere(twin, (up) => roleOf(up) === 'row')).filter(Boolean));
  return rows.size < 2 && placeOf(twins[0]) !== null && twins.every((twin) => placeOf(twin) === placeOf(twins[0]));
}

/** @param {Element[]} twins @param {Sight} sight @returns {Element[]} those that may still be meant */
function tellApart(twins, sight) {
  const labelIds = new Set(twins.flatMap((twin) => twin.getAttribute('aria-labelledby')?.split(/\s+/) ?? []));
  const namesAnother = (/** @type {Element} */ twin) => !twin.hasAttribute('aria-labelledby') && closestWhere(twin, (up) => labelIds.has(up.getAttribute('id') ?? '')) !== null;
  /** @type {((some: Element[]) => Element[])[]} */
  const sieves = [
    (some) => some.filter((twin) => !namesAnother(twin)),
    (some) => some.filter((twin) => !closestWhere(twin, (up) => up.getAttribute('aria-hidden') === 'true')),
    (some) => some.filter((twin) => !liesUnderAnother(twin, sight)),
    (some) => (leadToOnePlace(some) ? some.slice(0, 1) : some),
    inFormJustFilled,
  ];
  return sieves.reduce((left, sieve) => {
    const kept = left.length > 1 ? sieve(left) : left;
    return kept.length ? kept : left;
  }, twins);
}

/** @param {Element} element @param {Sight} sight @returns {string} */
function whereaboutsOf(element, sight) {
  const row = closestWhere(element, isRow);
  if (row && sight.textOf(row) !== sight.textOf(element)) return ` in "${sight.textOf(row)}"`;
  const part = closestWhere(parentOf(element), (up) => fitsCss(up, 'dialog, form, fieldset, section, nav, header, footer, aside, [role=dialog], [role=menu], [role=navigation], [role=toolbar]'));
  if (!part) {
    const around = surroundingsOf(element, sight);
    return around ? ` in "${sight.textOf(around)}"` : '';
  }
  const heading = part.querySelector('legend, h1, h2, h3, h4, h5, h6');
  const name = namesOf(part, sight)[0] ?? (heading ? sight.textOf(heading) : '');
  return ` in the ${name ? `"${name}" ` : ''}${part.getAttribute('role') ?? part.localName}`;
}

/** @param {Element[]} matches @param {Sight} sight @returns {string[]} */
function listMatches(matches, sight) {
  return matches.slice(0, 8).map((match) => portray(match, sight) + whereaboutsOf(match, sight));
}

/** @param {Element} twin @param {Target} target @param {(target: Target) => Element[]} find @param {Sight} sight @returns {string} a target that finds it alone */
function wordingFor(twin, target, find, sight) {
  const finds = (/** @type {Target} */ other) => {
    const found = find(other);
    return found.length === 1 && found[0] === twin;
  };
  const quote = (/** @type {string} */ text) => `"${text.replaceAll('"', '\\"')}"`;
  const inRow = (/** @type {string | undefined} */ row) => (row === undefined ? '' : ` in the row ${quote(row)}`);
  const role = ['button', 'link', 'checkbox', 'tab', 'heading'].includes(target.role ?? '') ? ` ${target.role}` : '';
  const name = target.by ? `${target.by === 'css' ? 'css' : 'test id'} ${quote(target.text)}` : target.text ? quote(target.text) + role : role.trim() || 'field';
  const own = titleOf(twin, sight);
  if (!target.by && own && own !== target.text && finds({ ...target, text: own })) return `${quote(own)}${role}${inRow(target.row)}`;
  const row = target.row === undefined ? rowTextsOf(twin, '', sight).slice(0, 3).find((text) => finds({ ...target, row: text })) : undefined;
  if (row !== undefined) return `${target.text ? '' : 'the '}${name}${inRow(row)}`;
  const place = find({ ...target, nth: 1 }).indexOf(twin);
  return `the ${['first', 'second', 'third'][place] ?? `${place + 1}th`} ${name}${inRow(target.row)}`;
}

/** @param {Element[]} twins @param {Search} sought @param {Sight} sight @returns {string[]} each by where it is, then by what to write */
function listTwins(twins, sought, sight) {
  const some = twins.slice(0, 4);
  /** @type {Map<string, Element[]>} */
  const searched = new Map();
  const find = (/** @type {Target} */ target) => cached(searched, JSON.stringify(target), () => search({ ...sought, target }, sight)?.elements ?? []);
  const wordings = some.map((twin, i) => `${i ? 'or' : 'write'} ${wordingFor(twin, sought.target, find, sight)}`);
  return [...listMatches(twins, sight), ...wordings];
}
