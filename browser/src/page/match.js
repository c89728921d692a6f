// How well elements fit a target.

/** @typedef {{text: string, by?: 'css' | 'test_id', role?: string, row?: string, nth?: number}} Target */
/** @typedef {'any' | 'control' | 'typeable' | 'choice' | 'checkable' | 'field' | 'file'} Want what the step can use */
/** @typedef {{rank: number, elements: Element[]}} Matches the equal best; a lower rank is better, in any frame */

/** What a rank gains for being no control, and for fitting only in part. */
const [NO_CONTROL, PARTIAL] = [100, 1000];

/** @type {Record<Want, (element: Element) => boolean>} */
const WANTED = {
  any: (element) => isControl(element) || fitsCss(element, '[aria-label], [aria-labelledby], [title], img[alt]'),
  control: isControl,
  typeable: (element) => isTypeable(element) || roleOf(element) === 'slider',
  choice: (element) => ['combobox', 'listbox', 'textbox', 'searchbox'].includes(roleOf(element)) || fitsCss(element, 'select, [aria-haspopup]'),
  checkable: isCheckable,
  field: (element) => isField(element) || isFileField(element),
  file: isFileField,
};
/** These can do with anything that takes a click. */
const CLICKING = ['any', 'choice', 'file'];

/** @param {Element} element @param {Sight} sight @returns {Element | undefined} what to point at: itself, or its label */
function faceOf(element, sight) {
  if (sight.shows(element)) return element;
  // A styled checkbox or drop-down stands in for a real one that is hidden.
  return isCheckable(element) || element instanceof HTMLSelectElement ? labelsOf(element).find((label) => sight.shows(label)) : undefined;
}

/** @param {Element} element @param {string} role @returns {number} 0 as named, 1 as it may look, or else 2 */
function roleGap(element, role) {
  const own = roleOf(element);
  if (own === role || (role === 'textbox' && isTypeable(element)) || (role === 'field' && WANTED.field(element))) return 0;
  if (role === 'row' && isRow(element)) return 1;
  if (!['button', 'link'].includes(role)) return 2;
  const style = getComputedStyle(element);
  if (!own) return element.hasAttribute('onclick') || style.cursor === 'pointer' ? 1 : 2;
  // Links are dressed as buttons, and buttons as links.
  const boxed = style.backgroundColor !== 'rgba(0, 0, 0, 0)' || style.backgroundImage !== 'none' || parseFloat(style.borderTopWidth) > 0;
  return ['button', 'link'].includes(own) && boxed === (role === 'button') ? 1 : 2;
}

/** @param {Element} scope @param {string} text @param {Sight} sight @returns {Element[]} the innermost that show it */
function showingText(scope, text, sight) {
  if (!squashed(sight.textOf(scope)).includes(squashed(text))) return [];
  const inner = [...childrenOf(scope)].flatMap((child) => (child instanceof Element ? showingText(child, text, sight) : []));
  return inner.length || fitOf(sight.textOf(scope), text) === DIFFERENT ? inner : [scope];
}

/** @param {Element} scope @param {Target} target @param {Want} want @returns {Element[]} seen or not */
function selected(scope, { text, by }, want) {
  if (by === 'css') {
    try {
      fitsCss(scope, text);
    } catch {
      throw 'that is no valid CSS selector';
    }
  }
  const fits = (/** @type {Element} */ element) => (by === 'css' ? fitsCss(element, text) : TEST_IDS.some((id) => element.getAttribute(id) === text));
  return allElements().filter((element) => fits(element) && encloses(scope, element)).flatMap((element) => {
    // Components often put the id on what wraps their field.
    const inner = want === 'any' || WANTED[want](element) ? [element] : allElements(element).filter(WANTED[want]);
    return inner.length || !CLICKING.includes(want) ? inner : [element];
  });
}

/**
 * The best matches within `scope`: exact before partial, then controls before plain text.
 * @param {Element} scope @param {Target} target @param {Want} want @param {Sight} sight
 * @param {(element: Element) => boolean} admits @returns {Matches}
 */
function bestMatches(scope, target, want, sight, admits = () => true) {
  const { text, role, nth } = target;
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  const consider = (/** @type {Element} */ element, /** @type {number} */ fit) => {
    // Where a step wants a kind of field, that says more than the word.
    const gap = role && (role !== 'field' || want === 'any') ? roleGap(element, role) : 0;
    if (fit >= DIFFERENT || gap === 2 || !admits(element)) return;
    if (!faceOf(element, sight) && !(want === 'file' && isFileField(element))) return;
    const lesser = want === 'choice' && roleOf(element) === 'textbox' ? 1 : gap;
    const rank = (fit >= PART ? PARTIAL : 0) + (isControl(element) ? 0 : NO_CONTROL) + lesser * 10 + (nth && fit < PART ? 0 : fit);
    ranks.set(element, target.by ? 0 : Math.min(rank, ranks.get(element) ?? Infinity));
  };
  const bestFit = (/** @type {string[]} */ names) => Math.min(DIFFERENT, ...names.map((name) => fitOf(name, text)));
  const considerHints = (/** @type {Element} */ element, /** @type {boolean} */ beside) => {
    const fit = beside ? bestFit(besideNamesOf(element, sight)) : DIFFERENT;
    consider(element, (fit < PART ? SAME_BUT_SPACING + fit / 10 : fit) + 0.1);
    if (codeNamesOf(element).some((name) => squashed(name) === squashed(text))) consider(element, SAME_BUT_SPACING + 0.5);
  };
  const all = allElements();
  if (target.by) {
    for (const element of selected(scope, target, want)) consider(element, SAME);
  } else if (!text) {
    const suits = (/** @type {Element} */ element) => (role && want === 'any' ? !isHeaderRow(element) && roleGap(element, role) === 0 : WANTED[want](element));
    for (const element of all) if (suits(element) && encloses(scope, element)) consider(element, SAME);
  } else {
    for (const element of all) {
      if (!WANTED[want](element) || !encloses(scope, element)) continue;
      consider(element, bestFit(namesOf(element, sight)));
      // A click on the words beside a field is a click on the words.
      considerHints(element, want === 'choice' || ((want !== 'any' || role !== undefined) && WANTED.field(element)));
    }
    if (CLICKING.includes(want) && Math.min(...ranks.values()) >= NO_CONTROL) {
      for (const element of all) {
        const mayBeMeant = want === 'choice' || (element.childElementCount < 3 && !element.textContent?.trim());
        if (mayBeMeant && !isControl(element) && invitesClicks(element) && encloses(scope, element)) considerHints(element, want === 'choice');
      }
      for (const element of want === 'choice' && ranks.size ? [] : showingText(scope, text, sight)) {
        const holds = role !== undefined && ['row', 'listitem', 'dialog', 'heading'].includes(role);
        const owner = closestWhere(element, (up) => (holds ? roleGap(up, role) < 2 : isControl(up) || up instanceof HTMLLabelElement || roleOf(up) === role));
        const meant = owner instanceof HTMLLabelElement ? (owner.control ?? element) : (owner ?? element);
        consider(faceOf(meant, sight) ? meant : element, fitOf(sight.textOf(element), text));
      }
    }
  }
  // What lies behind a modal dialog cannot be meant, if the dialog has a match as good.
  const modal = all.findLast((element) => fitsCss(element, 'dialog:modal, [aria-modal=true]') && sight.shows(element));
  for (const [element, rank] of ranks) if (modal && !encloses(modal, element)) ranks.set(element, rank + 5);
  const rank = Math.min(...ranks.values());
  const matches = all.filter((element) => ranks.get(element) === rank);
  const nested = new Set(text && !target.by ? matches.map((inner) => closestWhere(parentOf(inner), (up) => ranks.get(up) === rank)) : []);
  return { rank, elements: matches.filter((outer) => !nested.has(outer)) };
}
