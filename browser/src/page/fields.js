// The parts of giving the aimed field a value that input events cannot do.

/** @returns {Element | undefined} */
function aimedElement() {
  return aimed?.element;
}

/** @returns {number | null} */
function aimedNumber() {
  return parseFloat(aimed?.element.getAttribute('aria-valuenow') ?? '');
}

/** @returns {boolean} whether keys would go into a field of this frame, which then expects them */
function takesKeys() {
  const focused = focusedElement();
  if (!document.hasFocus() || !focused || !isTypeable(focused)) return false;
  beginTyping(focused);
  return true;
}

/** @type {WeakSet<Element>} they stay so when the page shows what they hold */
const knownPasswordFields = new WeakSet();

/** @param {Element} field */
function beginTyping(field) {
  beginAction();
  if (isPasswordField(field)) knownPasswordFields.add(field);
  typedInto.set((field instanceof HTMLInputElement ? null : frameOf(field, new Sight())) ?? field, actions);
}

/** @param {HTMLElement} field @returns {Problem | null} */
function giveFocus(field) {
  field.focus();
  return /** @type {Document} */ (field.getRootNode()).activeElement === field ? null : { problem: 'it does not keep the focus' };
}

/** @returns {Problem | null} */
function focusAimed() {
  const field = /** @type {HTMLElement | undefined} */ (aimed?.element);
  if (!field?.isConnected) return { problem: 'it keeps being replaced' };
  beginKeys();
  return giveFocus(/** @type {HTMLElement} */ (segmentsOf(field)[0] ?? field));
}

/** @returns {boolean} whether something in this document had the focus */
function blurFocused() {
  const focused = focusedElement();
  if (!document.hasFocus() || !(focused instanceof HTMLElement) || fitsCss(focused, 'body, iframe')) return false;
  beginAction();
  focused.blur();
  return true;
}

/** Selects all of a field, and lets an editor with a model of its own hear of that. @param {Element} field @returns {Promise<void>} */
async function selectAllOf(field) {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.select();
  getSelection()?.selectAllChildren(field);
  await nextFrame();
  await afterTasks();
}

/**
 * Gives the aimed field the focus, and selects what it holds.
 * @param {string} text @returns {Promise<{way: 'inserted' | 'keys' | 'editor' | 'mac_editor'} | Problem>} how it has to be typed
 */
async function prepareToType(text) {
  const field = /** @type {HTMLInputElement | undefined} */ (aimed?.element);
  if (!field?.isConnected) return { problem: 'it keeps being replaced' };
  if (field.readOnly) return { problem: isTypeahead(field) ? 'it is read-only: use Select' : 'it is read-only' };
  const [[before], [shownBefore]] = [valuesOf(field), shownValuesOf(field, new Sight())];
  beginTyping(field);
  const refusal = giveFocus(field);
  if (refusal) return refusal;
  // A mask draws its slots and places the caret a moment after it gets the focus.
  if (askPage('troupe:pending')) await afterTasks();
  heldBefore = shownBefore;
  if (!(field instanceof HTMLInputElement) && frameOf(field, new Sight())) return { way: navigator.platform.startsWith('Mac') ? 'mac_editor' : 'editor' };
  await selectAllOf(field);
  const isMasked = field instanceof HTMLInputElement && (valuesOf(field)[0] !== before || (text.length > 1 && field.maxLength === 1));
  return { way: isMasked ? 'keys' : 'inserted' };
}

/** An editor takes pasted text as it is, and closes no bracket in it. @param {string} text @returns {boolean} whether it did */
function pasteIntoAimed(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return !aimed?.element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }));
}

/** For typing the text again, key by key. @returns {Promise<void>} */
async function selectAimed() {
  if (aimed) await selectAllOf(aimed.element);
}

/** @returns {Promise<void>} once the page has answered a key, as by moving the focus on to the next box of a code */
async function afterKey() {
  const box = focusedElement();
  const waitsForFocus = () => box instanceof HTMLInputElement && focusedElement() === box && box.value !== '' && codeBoxesFrom(box).length > 1 && askPage('troupe:pending');
  await afterTasks();
  for (let frames = 0; frames < 10 && waitsForFocus(); frames++) await nextFrame();
}

/** @param {string} written @returns {string[] | Problem} what to type into each part of the aimed date or time */
function splitForSegments(written) {
  const segments = aimed ? segmentsOf(aimed.element) : [];
  const iso = written.match(/^(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d)$/)?.groups;
  const named = segments.map((segment) => Object.entries(iso ?? {}).find(([part]) => says(`${segment.getAttribute('aria-label')} ${segment.getAttribute('data-type')}`, part))?.[1]);
  const pieces = named.every(Boolean) ? /** @type {string[]} */ (named) : (written.match(/\d+|\p{L}+/gu) ?? []);
  if (written && pieces.length !== segments.length) return { problem: `a field of ${segments.length} parts`, listed: segments.map((segment) => titleOf(segment, new Sight())) };
  beginTyping(/** @type {Element} */ (aimed?.element));
  [heldBefore, typedSegments] = ['', segments.map((_, i) => pieces[i] ?? '')];
  return typedSegments;
}

/** @param {number} place @returns {Promise<Problem | null>} */
async function focusSegment(place) {
  const segment = /** @type {HTMLElement | undefined} */ (aimed && segmentsOf(aimed.element)[place]);
  const refusal = segment ? giveFocus(segment) : { problem: 'it keeps being replaced' };
  if (segment && !refusal) await selectAllOf(segment);
  return refusal;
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
    .replace(/^(\d\d)(\d\d)((19|20)\d\d)$/, '$1/$2/$3')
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
  beginAction();
  field.value = value;
  if (field.value.toLowerCase() !== value.toLowerCase()) {
    field.value = before;
    return { problem: `a ${field.type} field, which does not take that value` };
  }
  announceChange(field);
  return null;
}

/** @param {number} count @returns {Problem | null} */
function aimedTakesFiles(count) {
  beginAction();
  return count > 1 && !aimed?.element.hasAttribute('multiple') ? { problem: 'it takes only one file' } : null;
}
