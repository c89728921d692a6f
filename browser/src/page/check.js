// Evaluating checks, and reading texts. A function named for a check returns null when it holds.

/** @returns {string} */
function pageTitle() {
  return foldSpace(document.title);
}

/** @returns {string[]} */
function visibleLines() {
  return new Sight().linesOf(document.documentElement);
}

/** @param {string} text @returns {Problem | null} */
function checkNotVisible(text) {
  const lines = visibleLines();
  if (!containsWhole(lines.join(' '), text)) return null;
  return { problem: 'it is visible', listed: lines.filter((line) => containsWhole(line, text)).slice(0, 3) };
}

/** @param {string} text @returns {Problem | null} */
function checkVisible(text) {
  const sight = new Sight();
  const lines = sight.linesOf(document.documentElement);
  if (containsWhole(lines.join(' '), text)) return null;
  const unseen = (/** @type {Element} */ element) => !element.firstElementChild || !sight.textOf(element);
  if (allElements().some((element) => unseen(element) && containsWhole(element.textContent ?? '', text))) {
    return { problem: 'it is only in a hidden element or a script' };
  }
  return lines.length ? { problem: 'no such text; nearest', listed: nearestTexts(lines, text) } : { problem: 'a page with no text' };
}

/** @param {string} text @returns {Problem | null} */
function checkUrl(text) {
  const forms = [location.href];
  try {
    // A path must not be found in `/login?next=%2Fdashboard`.
    forms.push(text.includes('/') ? decodeURI(location.href) : decodeURIComponent(location.href));
  } catch {
    // A stray % leaves only the form as written.
  }
  return forms.some((form) => form.includes(text)) ? null : { problem: 'the URL is', listed: [location.href] };
}

/** @param {string} text @returns {Problem | null} */
function checkTitle(text) {
  return pageTitle() === foldSpace(text) ? null : { problem: 'the title is', listed: [`"${document.title}"`] };
}

/** @param {Element} element @param {Sight} sight @returns {string} what it shows or, if it is a field, holds */
function contentOf(element, sight) {
  return WANTED.field(element) ? valuesOf(element)[0] : sight.textOf(element);
}

/** @param {Search} sought @returns {{text: string} | Problem} */
function readText(sought) {
  const sight = new Sight();
  const element = findOne(sought, sight);
  return element instanceof Element ? { text: contentOf(element, sight) } : element;
}

/** @param {Search} sought @param {string} value @returns {Problem | null} */
function checkValue(sought, value) {
  const field = findOne(sought, new Sight());
  if (!(field instanceof Element)) return field;
  const values = valuesOf(field);
  return values.includes(value) ? null : { problem: 'the value is', listed: [`"${values[0]}"`] };
}

/** @param {Search} sought @param {string} text @param {boolean} partly @returns {Problem | null} */
function checkText(sought, text, partly) {
  const read = readText(sought);
  if ('problem' in read) return read;
  return (partly ? containsWhole(read.text, text) : plain(read.text) === plain(text)) ? null : { problem: 'it shows', listed: [`"${read.text}"`] };
}

/** @param {Search} sought @param {'enabled' | 'disabled' | 'checked' | 'unchecked' | 'focused'} state @returns {Problem | null} */
function checkState(sought, state) {
  const sight = new Sight();
  const element = findOne(sought, sight);
  if (!(element instanceof Element)) return element;
  const ticked = fitsCss(element, ':indeterminate:not([type=radio]), [aria-checked=mixed]') ? 'partly checked' : isChecked(element) ? 'checked' : 'unchecked';
  const focus = document.hasFocus() && encloses(element, focusedElement()) ? 'focused' : 'not focused';
  const is = state === 'focused' ? focus : state.endsWith('checked') ? ticked : isDisabled(element) ? 'disabled' : 'enabled';
  return is === state ? null : { problem: `it is ${is}`, listed: [portray(element, sight)] };
}

/** @typedef {{count: number, listed: string[]}} Tally `listed` is what was counted or, for none, what came near */

/** @param {string} role @param {string} text @param {boolean} loosely also what only looks like the role @returns {Tally} */
function countRole(role, text, loosely) {
  const sight = new Sight();
  const counts = (/** @type {Element} */ element) => (loosely ? roleGap(element, role) < 2 : roleGap(element, role) === 0 && !isHeaderRow(element));
  const all = allElements().filter((element) => counts(element) && faceOf(element, sight));
  const says = (/** @type {Element} */ element) => [sight.textOf(element), ...namesOf(element, sight), titleOf(element, sight)];
  const found = all.filter((element) => !text || says(element).some((name) => containsWhole(name, text)));
  return { count: found.length, listed: (found.length ? found : all).slice(0, 5).map((one) => portray(one, sight)) };
}

/** @param {Target} target @returns {Tally} */
function countTarget(target) {
  const sight = new Sight();
  const isText = !target.by && !target.role && target.row === undefined;
  const found = isText ? showingText(document.documentElement, target.text, sight) : (matchesOf(target, 'any', sight)?.elements ?? []);
  return { count: found.length, listed: listMatches(found.slice(0, 5), sight) };
}
