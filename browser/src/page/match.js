// How well elements fit a target.

/** @typedef {{text: string, by?: 'css' | 'test_id', role?: string, row?: string, nth?: number}} Target */
/** @typedef {'any' | 'control' | 'typeable' | 'choice' | 'checkable' | 'field' | 'file'} Want what the step can use */
/** @typedef {{wanted: string, found: string}} Loose a step's words, and the page's longer ones that they were taken for */
/**
 * @typedef {object} Matches
 * @property {number} rank lower is better, in any frame
 * @property {Element[]} elements the equal best
 * @property {Loose} [loose] how its row, or a selector, was taken for the step's words
 */

/** What a rank gains for being no control, for being out of reach, and for having other words in its name. */
const [NO_CONTROL, OUT_OF_REACH, LOOSE_RANK] = [100, 150, 1000];

/** @type {Record<Want, (element: Element) => boolean>} */
const WANTED = {
  any: (element) => isControl(element) || fitsCss(element, '[aria-label], [aria-labelledby], [title], img[alt]'),
  control: (element) => isControl(element) || segmentsOf(element).length > 0,
  typeable: (element) => isTypeable(element) || roleOf(element) === 'slider' || segmentsOf(element).length > 0,
  choice: (element) => ['combobox', 'listbox', 'textbox', 'searchbox'].includes(roleOf(element)) || fitsCss(element, 'select, [aria-haspopup]') || radiosOf(element).length > 0,
  checkable: isCheckable,
  field: (element) => isField(element) || isFileField(element) || isCompound(element),
  file: (element) => isFileField(element) || ['button', 'link', 'menuitem'].includes(roleOf(element)),
};
/** These can do with anything that takes a click. */
const CLICKING = ['any', 'choice', 'file'];
/** A target with one of these roles is named by some of what it shows. */
const HOLDING_ROLES = ['row', 'listitem', 'dialog', 'heading'];

/** @param {Element} element @param {string} role @returns {number} 0 as named, 1 as it may look, or else 2 */
function roleGap(element, role) {
  const own = roleOf(element);
  if (own === role || (role === 'textbox' && isTypeable(element)) || (role === 'field' && WANTED.field(element))) return 0;
  if ((role === 'row' && isRow(element)) || (role === 'dialog' && own === 'alertdialog')) return 1;
  if (isRegionRole(role) && !['dialog', 'list', 'table'].includes(role) && REGION_KINDS[role][0](element)) return 0;
  if (!['button', 'link'].includes(role)) return 2;
  const style = getComputedStyle(element);
  if (!own) return element.hasAttribute('onclick') || style.cursor === 'pointer' ? 1 : 2;
  // Links are dressed as buttons, and buttons as links.
  const boxed = style.backgroundColor !== 'rgba(0, 0, 0, 0)' || style.backgroundImage !== 'none' || parseFloat(style.borderTopWidth) > 0;
  return ['button', 'link'].includes(own) && boxed === (role === 'button') ? 1 : 2;
}

/** @param {Element} element @returns {Element} the block or control whose line it stands in */
function ownerOfLine(element) {
  return closestWhere(element, (up) => isControl(up) || getComputedStyle(up).display !== 'inline') ?? element;
}

/** @param {Element} element @param {Sight} sight @returns {string} the line in which it stands, which may negate it */
function lineAround(element, sight) {
  return sight.markedLinesOf(ownerOfLine(element)).join('\t');
}

/** @param {Element} scope @param {string} text @param {Sight} sight @returns {Element[]} the innermost that show it */
function showingText(scope, text, sight) {
  const [sought, snippets] = [squashed(text), new Snippets(scope, text)];
  const hasIt = (/** @type {Element} */ element) => squashed(sight.textOf(element)).includes(sought);
  const spoilsIt = (/** @type {Element} */ block) => {
    const line = sight.markedLinesOf(block).join('\t');
    return !says(line, text) && plain(line).includes(plain(text));
  };
  /** @param {Element} element @returns {Element[]} */
  const within = (element) => {
    if (!snippets.maySay(element) || (!sight.readsChildrenOf(element) && !hasIt(element))) return [];
    const inner = childrenOf(element).flatMap((child) => (child instanceof Element ? within(child) : []));
    if (inner.length || !hasIt(element)) return inner;
    return fitOfText(element, text, sight) < DIFFERENT && (!sight.onceFor(spoilsIt, ownerOfLine(element)) || invitesClicks(element)) ? [element] : [];
  };
  return within(scope);
}

/** @param {Element} element @param {string} text @param {Sight} sight @returns {number} as `fitOf`, for a text that need not be a name */
function fitOfText(element, text, sight) {
  const fit = fitOf(sight.textOf(element), text);
  return fit < DIFFERENT ? fit : says(sight.markedLinesOf(element).join('\t'), text) ? LOOSE : DIFFERENT;
}

/** @param {Element} scope @param {Target} target @param {Want} want @returns {Element[]} seen or not */
function selected(scope, { text: selector, by }, want) {
  // Step libraries take jQuery's `:contains()`.
  const [, before, , part] = (by === 'css' && selector.match(/^([^,]*):contains\((["']?)([^)]*)\2\)$/)) || [];
  const text = part === undefined ? selector : before.replace(/(^|[\s>+~])$/, '$1*');
  if (by === 'css') {
    try {
      fitsCss(scope, text);
    } catch {
      throw 'that is no valid CSS selector';
    }
  }
  const fits = (/** @type {Element} */ element) => (by === 'css' ? fitsCss(element, text) && (part === undefined || foldSpace(element.textContent ?? '').includes(part)) : TEST_IDS.some((id) => element.getAttribute(id) === text));
  const suits = want === 'file' ? isFileField : WANTED[want];
  return elementsWithin(scope).filter(fits).flatMap((element) => {
    // Components often put the id on what wraps their field.
    const inner = want === 'any' || suits(element) ? [element] : allElements(element).filter(suits);
    return inner.length || !CLICKING.includes(want) ? inner : [element];
  });
}

/** @param {Element} shown @param {string | undefined} role @param {Sight} sight @returns {Element} what a step means that names this text */
function ownerOfText(shown, role, sight) {
  const holds = role !== undefined && HOLDING_ROLES.includes(role);
  const owner = closestWhere(shown, (up) => (holds ? roleGap(up, role) < 2 : isControl(up) || up instanceof HTMLLabelElement || roleOf(up) === role));
  const meant = owner instanceof HTMLLabelElement ? (owner.control ?? shown) : (owner ?? shown);
  return faceOf(meant, sight) ? meant : shown;
}

/**
 * The best matches within `scope`: exact before loose, then what is in reach, then controls before plain text.
 * @param {Element} scope @param {Target} target @param {Want} want @param {Sight} sight
 * @param {(element: Element) => boolean} admits @returns {Matches}
 */
function bestMatches(scope, target, want, sight, admits = () => true) {
  const { text, role, nth } = target;
  /** @type {Map<Element, number>} */
  const ranks = new Map();
  const canBeUsed = (/** @type {Element} */ element) => faceOf(element, sight) || (want === 'file' && isFileField(element));
  const consider = (/** @type {Element} */ element, /** @type {number} */ fit) => {
    if (fit >= DIFFERENT) return;
    // Where a step wants a kind of field, that says more than the word.
    const gap = role && (role !== 'field' || want === 'any') ? roleGap(element, role) : 0;
    if (gap === 2 || !admits(element) || !canBeUsed(element)) return;
    const isSecondBest = want === 'choice' ? roleOf(element) === 'textbox' : want === 'file' && !isFileField(element);
    const rank = (fit >= LOOSE ? LOOSE_RANK : 0) + (isControl(element) || isCompound(element) ? 0 : NO_CONTROL) + (isSecondBest ? 1 : gap) * 10 + (nth && fit < DECORATED ? 0 : fit);
    ranks.set(element, target.by ? 0 : Math.min(rank, ranks.get(element) ?? Infinity));
  };
  const considerHints = (/** @type {Element} */ element, /** @type {boolean} */ beside) => {
    const fit = beside && canBeUsed(element) ? bestFitOf(besideNamesOf(element, sight), text) : DIFFERENT;
    consider(element, (fit < DECORATED ? SAME_BUT_SPACING + fit / 10 : fit) + 0.1);
    if (hasIdentifier(element, text) || codeNamesOf(element, true).some((name) => squashed(name) === squashed(text))) consider(element, SAME_BUT_SPACING + 0.5);
  };
  const all = target.by ? [] : structure(elementsWithin, scope);
  if (target.by) {
    for (const element of selected(scope, target, want)) consider(element, SAME);
  } else if (!text) {
    const suits = (/** @type {Element} */ element) => (role && want === 'any' ? isCounted(element, role, sight) : want === 'file' ? isFileField(element) : WANTED[want](element) && !isCompound(element));
    for (const element of all) if (suits(element)) consider(element, SAME);
  } else {
    const usable = all.filter(WANTED[want]);
    for (const element of usable) consider(element, fitOfElement(element, text, sight));
    const hasExact = !nth && [...ranks].some(([element, rank]) => rank <= SAME_BUT_SPACING && !sight.once(curtains).some((curtain) => isPaintedOver(curtain, element)));
    // A click on the words beside a field is a click on the words.
    for (const element of hasExact ? [] : usable) considerHints(element, want === 'choice' || ((want !== 'any' || role !== undefined) && WANTED.field(element)));
    const hasControl = hasExact || [...ranks].some(([element, rank]) => rank < NO_CONTROL && !isOutOfReach(element, sight));
    if (CLICKING.includes(want) && !hasControl) {
      for (const element of all) {
        const mayBeMeant = want === 'choice' || (element.childElementCount < 3 && !element.textContent?.trim());
        if (mayBeMeant && !isControl(element) && invitesClicks(element)) considerHints(element, want === 'choice');
      }
      for (const shown of want === 'choice' && ranks.size ? [] : showingText(scope, text, sight)) {
        const owner = ownerOfText(shown, role, sight);
        // Words in a control are a part of its name, which others may reverse or widen.
        const isOtherThing = isControl(owner) && !isField(owner) && fitOfElement(owner, text, sight) === DIFFERENT;
        if (!isOtherThing) consider(owner, role && HOLDING_ROLES.includes(role) ? fitOfText(shown, text, sight) : fitOf(sight.textOf(shown), text));
      }
    }
  }
  if (ranks.size > 1) for (const [element, rank] of ranks) if (isOutOfReach(element, sight)) ranks.set(element, rank + OUT_OF_REACH);
  const rank = leastOf(ranks.values());
  const matches = inDocumentOrder([...ranks.keys()].filter((element) => ranks.get(element) === rank));
  const nested = new Set(text && !target.by ? matches.map((inner) => closestWhere(parentOf(inner), (up) => ranks.get(up) === rank)) : []);
  return { rank, elements: matches.filter((outer) => !nested.has(outer)) };
}
