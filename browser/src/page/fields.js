// The parts of giving the aimed field a value that input events cannot do.

/** What the aimed field held before it was typed into. */
let heldBefore = '';
/** @type {{opener: Element, shown: Set<Element>} | null} a drop-down, and what showed its option's text before it opened */
let choosing = null;
/** @type {Element | null} another field, which a drop-down that takes no focus leaves it with */
let focusedBefore = null;

/** @returns {Element | undefined} */
function aimedElement() {
  return aimed?.element;
}

/** @returns {number | null} */
function aimedNumber() {
  return parseFloat(aimed?.element.getAttribute('aria-valuenow') ?? '');
}

/** @returns {boolean} whether keys would go into a field of this frame */
function takesKeys() {
  const focused = focusedElement();
  return document.hasFocus() && focused !== null && isTypeable(focused);
}

/** @returns {boolean | null} */
function aimedIsChecked() {
  return aimed?.element.isConnected ? isChecked(aimed.element) : null;
}

/** @param {boolean} replacing selects what it holds, too @returns {Problem | null} */
function focusAimed(replacing) {
  const field = /** @type {HTMLInputElement | undefined} */ (aimed?.element);
  if (!field?.isConnected) return { problem: 'it keeps being replaced' };
  if (replacing && field.readOnly) return { problem: 'it is read-only' };
  heldBefore = valuesOf(field)[0];
  field.focus();
  if (/** @type {Document} */ (field.getRootNode()).activeElement !== field) return { problem: 'it does not keep the focus' };
  if (!replacing) return null;
  if (field.select) field.select();
  else getSelection()?.selectAllChildren(field);
  return null;
}

/** A field may reshape what is typed, but not ignore it. @param {string} typed @returns {Promise<Problem | null>} */
async function checkTyped(typed) {
  const gist = (/** @type {string} */ text) => plain(text).replace(/[^\p{L}\p{N}]/gu, '');
  const ignored = () => {
    const held = aimed?.element.isConnected ? valuesOf(aimed.element)[0] : typed;
    return [heldBefore, ''].includes(held) && gist(held) !== gist(typed);
  };
  // A script may take a moment to put it there.
  for (let frames = 0; frames < 10 && ignored(); frames++) await nextFrame();
  return ignored() ? { problem: 'the field did not take the text' } : null;
}

/** @param {Element} field */
function announceChange(field) {
  for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

/** @param {string} text @returns {string} a date or time as the page's locale writes it, as its field holds it */
function asIso(text) {
  const two = (/** @type {string | number} */ number) => String(number).padStart(2, '0');
  const dayFirst = new Intl.DateTimeFormat().formatToParts(0).find(({ type }) => type === 'day' || type === 'month')?.type === 'day';
  return text
    .replace(/^(\d\d?)[/.-](\d\d?)[/.-](\d{4})\b/, (_, a, b, year) => `${year}-${two(dayFirst ? b : a)}-${two(dayFirst ? a : b)}`)
    .replace(/\b(0?[1-9]|1[0-2])((?::\d\d){1,2})\s*([ap])\.?m\.?$/i, (_, hour, rest, half) => two((hour % 12) + (/p/i.test(half) ? 12 : 0)) + rest)
    .replace(/(?<=^| )\d:\d\d/, '0$&')
    .replace(/^(\d{4}-\d\d-\d\d),? +/, '$1T');
}

/** For dates, colours and sliders, whose keys depend on the locale. @param {string} written @returns {Problem | null} */
function presetAimed(written) {
  const field = /** @type {HTMLInputElement} */ (aimed?.element);
  const value = /^(date|time)/.test(field.type) ? asIso(written) : written;
  if (field.readOnly) return { problem: 'it is read-only' };
  const before = field.value;
  field.value = value;
  if (field.value.toLowerCase() !== value.toLowerCase()) {
    field.value = before;
    return { problem: `a ${field.type} field, which does not take that value` };
  }
  announceChange(field);
  return null;
}

/** The list of a native drop-down is no part of the page, so input cannot reach it. @param {string} wanted @returns {Problem | null} */
function chooseInAimed(wanted) {
  const select = /** @type {HTMLSelectElement} */ (aimed?.element);
  const options = [...select.options].filter((option) => !option.hidden);
  const fits = options.map((option) => Math.min(fitOf(option.label, wanted), option.value === wanted ? PART - 0.5 : DIFFERENT));
  const best = Math.min(DIFFERENT, ...fits);
  const matches = options.filter((_, i) => fits[i] === best);
  const labels = (/** @type {HTMLOptionElement[]} */ some) => some.map((option) => option.label);
  if (best === DIFFERENT) return { problem: 'no such option; nearest', listed: nearestTexts(labels(options), wanted) };
  if (matches.length > 1) return { problem: `${matches.length} equal options`, listed: labels(matches).slice(0, 8) };
  if (fitsCss(matches[0], ':disabled')) return { problem: 'the option is disabled', listed: labels(matches) };
  select.focus();
  matches[0].selected = true;
  announceChange(select);
  return null;
}

/** @returns {boolean} whether a field has the focus, so that keys now replace its text */
function selectFocused() {
  const field = /** @type {HTMLInputElement} */ (focusedElement());
  if (!takesKeys() || field.readOnly || field === focusedBefore) return false;
  field.select?.();
  return true;
}

/** @param {string} option */
function beginChoice(option) {
  focusedBefore = aimed && encloses(aimed.element, focusedElement()) ? null : focusedElement();
  const shown = bestMatches(document.documentElement, { text: option }, 'any', new Sight()).elements;
  choosing = aimed && { opener: aimed.element, shown: new Set(shown) };
}

/**
 * In the list that the drop-down names, else among what showed up as it opened, else among all options.
 * @param {string} text @returns {Promise<Aim | Problem>}
 */
function aimAtOption(text) {
  const [sight, opener] = [new Sight(), choosing?.opener ?? document.documentElement];
  const ids = ['aria-controls', 'aria-owns'].flatMap((attribute) => opener.getAttribute(attribute)?.split(/\s+/) ?? []);
  const named = ids.flatMap((id) => /** @type {Document} */ (opener.getRootNode()).getElementById?.(id) ?? []);
  const lists = roleOf(opener) === 'listbox' ? [opener] : named;
  const isOption = (/** @type {Element} */ element) => /^(option|menuitem|treeitem)/.test(roleOf(element));
  /** @type {((element: Element) => boolean)[]} */
  const places = lists.length ? [(element) => lists.some((list) => encloses(list, element))] : [(element) => !choosing?.shown.has(element), isOption];
  for (const place of places) {
    const { elements } = bestMatches(document.documentElement, { text }, 'any', sight, (element) => element !== opener && place(element));
    if (elements.length > 1) return Promise.resolve({ problem: `${elements.length} equal options`, listed: listMatches(elements, sight) });
    if (elements.length) return aimAt(elements[0], true, sight);
  }
  const options = allElements().filter((element) => isOption(element) && sight.shows(element)).map((option) => sight.textOf(option));
  return Promise.resolve({ problem: options.length ? 'no such option; nearest' : 'no such option', listed: nearestTexts(options, text), unsure: true });
}

/** @param {number} count @returns {Problem | null} */
function aimedTakesFiles(count) {
  return count > 1 && !aimed?.element.hasAttribute('multiple') ? { problem: 'it takes only one file' } : null;
}
