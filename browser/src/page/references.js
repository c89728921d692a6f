// The way back from a reference in the outline to a description that lasts.

/** @type {Element[]} by reference, less one */
let referenced = [];

/** @param {Element} element @returns {string | undefined} its role, if a direct step has a word for it */
function roleInWords(element) {
  const role = roleOf(element);
  if (['button', 'link', 'checkbox', 'radio', 'tab', 'menuitem', 'option', 'switch', 'slider', 'combobox', 'listbox'].includes(role)) return role;
  return isField(element) ? 'field' : undefined;
}

/**
 * A description that finds the referenced element again, and keeps to it when rows move or come and go.
 * @param {number} reference @param {Want} want @param {string} step
 * @returns {{target: Target, overlay: boolean, place: number} | Problem} `place` counts from 1 among its like in this frame
 */
function describeReference(reference, want, step) {
  const element = referenced[reference - 1];
  if (!element?.isConnected) return { problem: 'that element has gone from the page' };
  const sight = new Sight();
  /** @type {Target} */
  const named = { text: titleOf(element, sight), role: want === 'any' ? roleInWords(element) : undefined };
  const like = (/** @type {Target} */ target) => matchesOf(target, want, sight)?.elements ?? [];
  const isIt = (/** @type {Element} */ match) => encloses(element, match);
  // A drop-down with no role shows its present choice, and is better known by its label.
  const [label] = want === 'choice' && !isControl(element) ? besideNamesOf(element, sight) : [];
  if (label && like({ text: label }).some(isIt)) named.text = label;
  const lasting = uncounted(named.text);
  const isKnownBy = (/** @type {string} */ text) => like({ ...named, text }).length === 1 && like({ ...named, text }).some(isIt);
  if (lasting && lasting !== named.text && !says(step, named.text) && isKnownBy(lasting)) named.text = lasting;
  const matches = like(named);
  if (!matches.some(isIt)) return { problem: 'that action does not suit', listed: [portray(element, sight)] };
  const inRow = closestWhere(element, isRow) !== null;
  const row = rowTextsOf(element, step, sight).find((text) => {
    if (matches.length === 1 && !(inRow && says(step, text))) return false;
    const found = matchesOf({ ...named, row: text }, want, sight);
    return found?.elements.length === 1 && isIt(found.elements[0]) && !found.loose;
  });
  const place = like({ ...named, row, nth: 1 }).findIndex(isIt) + 1;
  const nth = row === undefined && matches.length > 1 ? (place === matches.length && isInNewRow(element) ? -1 : place) : undefined;
  const floats = (/** @type {Element} */ up) => roleOf(up).endsWith('dialog') || (getComputedStyle(up).position === 'fixed' && !fitsCss(up, 'nav, header'));
  return { target: { ...named, row, nth }, overlay: closestWhere(element, floats) !== null, place };
}
