// Choosing an option of a drop-down, whether it is the browser's or the page's own, and reading the choice back.

/**
 * @typedef {object} Choice
 * @property {Element} opener
 * @property {string} label of the option that was chosen
 * @property {Set<Element>} shown all that showed before it opened
 * @property {string} text of the page, before it opened
 * @property {string[]} values what it showed as its value
 * @property {string[]} options those that have been seen in its list
 * @property {Element | null} focused another field, which a drop-down that takes no focus leaves it with
 */

/** @type {Choice | null} */
let choosing = null;

/** @param {Element} element @returns {boolean} */
function isOption(element) {
  return /^(option|menuitem|treeitem)/.test(roleOf(element));
}

/** @param {string} option @returns {{isOpen: boolean, isChosen: boolean}} of the aimed drop-down */
function beginChoice(option) {
  const opener = /** @type {Element} */ (aimed?.element);
  const { states, text } = impression();
  const values = choicesOf(opener, new Sight());
  const shownEarlier = choosing?.opener === opener ? choosing.shown : new Set((beforeAction?.states ?? states).keys());
  choosing = { opener, label: option, shown: shownEarlier, text, values, options: [], focused: encloses(opener, focusedElement()) ? null : focusedElement() };
  const isOpen = opener.getAttribute('aria-expanded') === 'true' && optionTexts(new Sight()).some(Boolean);
  if (!isOpen) choosing.shown = new Set(states.keys());
  // Where several can be chosen, a second click would take it away again.
  const isChosen = (isTypeahead(opener) ? !valuesOf(opener)[0] : roleOf(opener) === 'combobox') && values.some((one) => fitOf(one, option) <= SAME_BUT_CASE);
  return { isOpen, isChosen };
}

/** The list of a native drop-down is no part of the page, so input cannot reach it. @param {string} wanted @returns {Problem | Finding} */
function findInAimed(wanted) {
  const select = /** @type {HTMLSelectElement} */ (aimed?.element);
  const options = [...select.options].filter((option) => !option.hidden);
  const fits = options.map((option) => Math.min(fitOf(option.label, wanted), option.value === wanted ? DECORATED - 0.1 : DIFFERENT));
  const best = Math.min(DIFFERENT, ...fits);
  const matches = options.filter((_, i) => fits[i] === best);
  const labels = (/** @type {HTMLOptionElement[]} */ some) => some.map((option) => option.label);
  if (best === DIFFERENT) return noSuchOption(labels(options), wanted);
  if (matches.length > 1) return { problem: `${matches.length} equal options`, listed: labels(matches).slice(0, 8) };
  if (fitsCss(matches[0], ':disabled')) return { problem: 'the option is disabled', listed: labels(matches) };
  beginChoice(matches[0].label);
  if (choosing) choosing.options = labels(options.filter((option) => option.value));
  chosenOption = matches[0];
  return finding(best === LOOSE ? [{ wanted, found: matches[0].label }] : [], false);
}

/** @type {HTMLOptionElement | null} */
let chosenOption = null;

/** Chooses what `findInAimed` found. */
function chooseInAimed() {
  const select = /** @type {HTMLSelectElement} */ (aimed?.element);
  beginAction();
  select.focus();
  if (chosenOption) chosenOption.selected = true;
  announceChange(select);
}

/** @param {string[]} options @param {string} wanted @returns {Problem} */
function noSuchOption(options, wanted) {
  const all = [...new Set(options)].filter(Boolean);
  if (all.length > 8) return { problem: 'no such option; nearest', listed: nearestTexts(all, wanted), unsure: true };
  return { problem: all.length ? 'no such option; it has' : 'no such option', listed: all, unsure: true };
}

/** @returns {boolean} whether a field has the focus, so that keys now replace its text */
function selectFocused() {
  const field = /** @type {HTMLInputElement} */ (focusedElement());
  if (!document.hasFocus() || !field || !isTypeable(field) || field.readOnly || field === choosing?.focused) return false;
  field.select?.();
  return true;
}

/** @param {Sight} sight @returns {((element: Element) => boolean)[]} the list that the drop-down names, or else what showed up as it opened, then all options */
function placesOfOptions(sight) {
  const opener = choosing?.opener ?? document.documentElement;
  const ids = ['aria-controls', 'aria-owns'].flatMap((attribute) => opener.getAttribute(attribute)?.split(/\s+/) ?? []);
  const named = ids.flatMap((id) => /** @type {Document} */ (opener.getRootNode()).getElementById?.(id) ?? []);
  // A list that only a screen reader is told of stands beside the one that shows.
  const lists = roleOf(opener) === 'listbox' || radiosOf(opener).length ? [opener] : named.filter((list) => sight.shows(list));
  const frame = frameOf(opener, sight) ?? opener;
  const isNew = (/** @type {Element} */ element) => !choosing?.shown.has(element) && !(encloses(frame, element) && !isOption(element));
  return lists.length ? [(element) => element !== opener && lists.some((list) => encloses(list, element))] : [isNew, isOption];
}

/** @param {string} text @param {Sight} sight @returns {Matches} */
function matchingOptions(text, sight) {
  const each = placesOfOptions(sight).map((place) => () => bestMatches(document.documentElement, { text }, 'any', sight, (element) => element !== choosing?.opener && place(element)));
  const first = each[0]();
  return first.elements.length || !each[1] ? first : each[1]();
}

/** @param {Sight} sight @returns {string[]} those that show now */
function optionTexts(sight) {
  const [place] = placesOfOptions(sight);
  const listed = allElements().filter((element) => place(element) && sight.shows(element));
  const options = listed.filter((element) => isOption(element) || isCheckable(element));
  return (options.length ? options : listed.filter((element) => !element.childElementCount)).map((option) => titleOf(option, sight));
}

/** @param {Sight} sight */
function noteOptions(sight) {
  if (choosing) choosing.options = [...new Set([...choosing.options, ...optionTexts(sight)])];
}

/** @param {string} text @returns {Promise<Aim | Problem>} */
async function aimAtOption(text) {
  const sight = new Sight();
  const { rank, elements } = matchingOptions(text, sight);
  noteOptions(sight);
  if (!elements.length) return noSuchOption(choosing?.options ?? [], text);
  if (elements.length > 1) return { problem: `${elements.length} equal options`, listed: listMatches(elements, sight) };
  const aiming = await aimAt(elements[0], true, sight);
  if ('problem' in aiming) return aiming;
  if (choosing) choosing.label = rank < LOOSE_RANK ? text : titleOf(elements[0], sight);
  const loose = rank >= LOOSE_RANK ? [{ wanted: text, found: titleOf(elements[0], sight) }] : [];
  return { ...aiming, ...finding(loose, false) };
}

/** @param {string} text @returns {boolean} whether an option of that very name shows */
function showsOption(text) {
  const sight = new Sight();
  noteOptions(sight);
  return matchingOptions(text, sight).rank < LOOSE_RANK;
}

/** Scrolls a list that draws only some of its options. @param {string} text @returns {Promise<boolean>} whether there was one */
function sweepOptions(text) {
  const isList = (/** @type {Element} */ element) => !choosing?.shown.has(element) || element === choosing.opener;
  const lists = allElements().filter((element) => element.scrollHeight > 2 * element.clientHeight && element.clientHeight > 30 && isList(element) && getComputedStyle(element).overflowY !== 'visible');
  return sweepThrough(lists.filter(isVirtual), () => showsOption(text), false);
}

/** @param {string} shown @param {string} label @returns {boolean} whether it may be that option in other words, as "US" or "2 selected" */
function isShortFor(shown, label) {
  const words = (/** @type {string} */ text) => [...(plain(text).match(/[\p{L}\p{N}]+/gu) ?? [])];
  return gist(shown).length <= 3 || (/\d/.test(shown) && !/\d/.test(label)) || says(shown, label) || words(shown).every((word) => words(label).includes(word));
}

/** @param {Choice} choice @param {boolean} hasWritten @returns {boolean} whether the page has answered it somewhere else */
function hasActedOn({ opener, label, options, text, shown }, hasWritten) {
  if (hasWritten || location.href !== beforeAction?.url) return true;
  const [earlier, earlierLines] = [squashed(text), new Set(text.split('\n').map(squashed))];
  const news = new Sight().linesOf(document.documentElement).filter((line) => !earlierLines.has(squashed(line)) && !options.includes(line) && !earlier.includes(squashed(line)));
  if (isTypeahead(opener)) return news.some((line) => says(line, label));
  const hasGone = (/** @type {Element} */ part) => !part.checkVisibility() && !encloses(opener, part) && hasWords(part.textContent ?? '');
  return news.length > 0 || [...shown].some(hasGone);
}

/** @param {boolean} hasWritten @returns {Promise<Problem | null>} why the drop-down is not seen to have taken the choice */
async function checkChoice(hasWritten) {
  await afterDebounce();
  if (!choosing?.opener.isConnected) return null;
  const { opener, label, values, options } = choosing;
  const sight = new Sight();
  const isNative = opener instanceof HTMLSelectElement;
  const now = isCompound(opener) ? shownValuesOf(opener, sight) : roleOf(opener) === 'listbox' && !isNative ? [] : choicesOf(opener, sight).filter(hasWords);
  const option = isNative ? chosenOption : aimed && closestWhere(aimed.element, (up) => isOption(up) || isCheckable(up));
  const isMarked = option?.isConnected && (fitsCss(option, ':checked') || (!isTypeahead(opener) && fitsCss(option, '[aria-checked=true], [aria-selected=true]')));
  const isOtherOption = (/** @type {string} */ one) => options.includes(one);
  const isIt = (/** @type {string} */ one) => fitOf(one, label) < LOOSE || (!isOtherOption(one) && (values.includes(one) ? says(one, label) : isShortFor(one, label)));
  if (isMarked || now.some(isIt)) return null;
  // A menu of actions keeps no value.
  const keepsNoValue = !now.some(isOtherOption) && now.join() === values.join();
  return keepsNoValue && hasActedOn(choosing, hasWritten) ? null : { problem: 'it did not take the choice, and shows', listed: [`"${now.join(', ')}"`] };
}
