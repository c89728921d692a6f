// The kinds of target, and which way of matching each takes.

/** @type {{elements: Element[], target: Target, scopes: Scope[]} | null} what a step last found, to be called "it" */
let lastFound = null;

/** @param {string} text @returns {boolean} */
function isTagName(text) {
  return /^[a-z][a-z0-9]*$/.test(text) && !(document.createElement(text) instanceof HTMLUnknownElement);
}

/** @param {string} text @returns {boolean} whether a step library would take it for one, as "#msg" or "ul.errors li" */
function looksLikeSelector(text) {
  const [, tag, rest] = text.match(/^([a-z0-9]*)(.*)$/s) ?? [];
  return (tag ? isTagName(tag) && /^([#.[:][a-z_]| [>#.])/i.test(rest) : /^[#.[][a-z_]/i.test(rest)) && CSS.supports(`selector(${text})`);
}

/**
 * With no regard to the step's scopes.
 * @param {Target} target @param {Want} want @param {Sight} sight @param {(element: Element) => boolean} admits
 * @param {(element: Element) => boolean} admitsRow @returns {Matches | null} null where no row fits, or nothing was found to be called "it"
 */
function matchesWithin(target, want, sight, admits, admitsRow) {
  const { text, role, by, row } = target;
  if (role === 'it') return lastFound && foundAgain(want, sight);
  if (row !== undefined) return matchesInRow(target, row, want, sight, admits, admitsRow);
  if (role === 'cell' && text && !by) {
    const cells = rowsOfData(sight, admitsRow).map((holder) => cellsUnder(holder, text, sight));
    return { rank: leastOf(cells.filter(({ elements }) => elements.length).map(({ rank }) => rank)), elements: cells.flatMap(({ elements }) => elements).filter(admits) };
  }
  if (role === 'row' && text && !by) return rowsNamed(text, sight, admits);
  if (isRegionRole(role) && !by && want === 'any' && (role !== 'dialog' || !text)) {
    const { regions, fit } = regionsOf(target, (node) => node instanceof Element && admits(node), sight);
    // A menu is also what the control that opens it is called.
    if (regions.length || role !== 'menu') return { rank: regions.length ? NO_CONTROL + (fit >= LOOSE ? LOOSE_RANK : 0) : Infinity, elements: regions.map(([first]) => /** @type {Element} */ (first)) };
  }
  const found = bestMatches(document.documentElement, role === 'menu' && text ? { ...target, role: undefined } : target, want, sight, admits);
  if (found.elements.length || by || !looksLikeSelector(text)) return found;
  // "#general" may as well be the name of a link that is missing.
  return { ...bestMatches(document.documentElement, { ...target, by: 'css' }, want, sight, admits), loose: { wanted: text, found: `css=${text}` } };
}

/** @param {Target} target @param {Want} want @param {Sight} sight @param {(element: Element) => boolean} [admits] @returns {Matches | null} null where no row fits, or nothing was found to be called "it" */
function matchesOf(target, want, sight, admits = () => true) {
  const scope = confinement(sight);
  return matchesWithin(target, want, sight, (element) => admits(element) && scope.admits(element), scope.holds);
}

/** @param {Want} want @param {Sight} sight @returns {Matches} those of `lastFound`, sought anew if the page has replaced any */
function foundAgain(want, sight) {
  if (lastFound && !lastFound.elements.every((element) => element.isConnected)) {
    const present = scopes;
    confine(lastFound.scopes);
    lastFound.elements = nthOf(matchesOf(lastFound.target, 'any', new Sight())?.elements ?? [], lastFound.target.nth);
    confine(present);
  }
  const usable = (/** @type {Element} */ element) => (CLICKING.includes(want) || WANTED[want](element) ? [element] : allElements(element).filter(WANTED[want]));
  const elements = (lastFound?.elements ?? []).flatMap(usable).filter((element) => faceOf(element, sight));
  return { rank: elements.length ? 0 : Infinity, elements };
}

/** @param {Target} target @returns {Finding | Problem} */
function rememberFound(target) {
  const sight = new Sight();
  const sought = /** @type {Search} */ ({ target, want: 'any' });
  const found = matchesOf(target, 'any', sight);
  const elements = nthOf(found?.elements ?? [], target.nth);
  if (!found || !elements.length) return noMatch(sought, sight);
  const earlier = target.role === 'it' ? lastFound : null;
  lastFound = earlier ? { ...earlier, elements, target: { ...earlier.target, nth: target.nth ?? earlier.target.nth } } : { elements, target, scopes };
  return finding(looseMatchesOf(elements[0], found, sought, sight), false);
}

function forgetFound() {
  lastFound = null;
}

/** An option of a native drop-down is not drawn, and "the option" may be a radio button. @param {Target} target @param {Sight} sight @returns {Matches | null} */
function choicesNamed(target, sight) {
  // Many tabs are only links.
  const isLooseRole = target.role === 'option' || (target.role === 'tab' && target.text !== '' && !matchesOf(target, 'any', sight)?.elements.length);
  const shown = matchesOf(isLooseRole ? { ...target, role: undefined } : target, 'any', sight);
  const controls = shown?.elements.filter((element) => isControl(element) && !(element instanceof HTMLSelectElement)) ?? [];
  if (target.role === 'it' || (controls.length && (shown?.rank ?? 0) < LOOSE_RANK && (target.role !== 'option' || controls.some((one) => isOption(one) || isCheckable(one))))) return shown;
  const elements = nativeOptions(target, sight);
  return elements.length && target.row === undefined ? { rank: 0, elements } : shown;
}

/** @param {Target} target @param {Sight} sight @param {number} [limit] of the fit @returns {HTMLOptionElement[]} those that it names, in native drop-downs that can be used */
function nativeOptions(target, sight, limit = LOOSE) {
  const isUsable = (/** @type {Element | null} */ list) => list !== null && faceOf(list, sight) && confinement(sight).admits(list);
  const all = target.by ? selected(document.documentElement, target, 'any') : allElements();
  const options = all.filter((element) => element instanceof HTMLOptionElement).filter((option) => isUsable(option.closest('select')));
  return target.by ? options : options.filter((option) => fitOf(option.label, target.text) < limit);
}

/** A native list is never drawn in the page, so to see an option is to see its drop-down. @param {HTMLOptionElement} option @param {Sight} sight @returns {boolean} */
function isOnOffer(option, sight) {
  const list = option.closest('select:not([aria-hidden=true])');
  return list !== null && sight.shows(list) && getComputedStyle(option).display !== 'none' && !option.closest('[hidden]');
}
