// What can be acted on in a document, each with the words that pick it.

/** @typedef {{kind: string, name: string, state: string, isChecked: boolean, naming: Naming}} Control */

/** @param {Element} element @param {Sight} sight @returns {Want} what the usual step for it can use */
function usualWantOf(element, sight) {
  if (isFileField(element)) return 'file';
  if (isCheckable(element)) return 'checkable';
  const isPicker = isTypeahead(element) && (element.hasAttribute('readonly') || frameOf(element, sight) !== undefined);
  if (isPicker || element instanceof HTMLSelectElement) return 'choice';
  return WANTED.typeable(element) ? 'typeable' : ['combobox', 'listbox'].includes(roleOf(element)) ? 'choice' : 'any';
}

/** @param {Element} element @param {Want} want @returns {string} */
function kindInWords(element, want) {
  if (want === 'file' || want === 'choice') return want === 'file' ? 'file field' : 'select';
  return want === 'typeable' && roleOf(element) !== 'slider' ? 'field' : roleOf(element).replace(/^(menu|tree)item.*/, '$1 item') || 'clickable';
}

/** @param {Sight} sight @returns {Element[]} those that show and are in reach, in order */
function usableControls(sight) {
  const all = allElements();
  const segments = new Set(all.flatMap(segmentsOf));
  const isOne = (/** @type {Element} */ element) => {
    if (isControl(element)) return !segments.has(element) && (roleOf(element) !== 'listbox' || element instanceof HTMLSelectElement);
    return segmentsOf(element).length > 0 || (invitesClicks(element) && !closestWhere(element, isControl));
  };
  return all.filter((element) => isOne(element) && (isFileField(element) || faceOf(element, sight)) && !isOutOfReach(element, sight));
}

/**
 * Each name costs a search of the document, so there are limits. What is in the window is named first.
 * @param {number} most @param {number} milliseconds
 * @returns {{url: string, title: string, lines: string[], controls: Control[], leftOut: number}}
 */
function nameControls(most, milliseconds) {
  const [sight, until] = [new Sight({ keepsNames: true }), performance.now() + milliseconds];
  const all = usableControls(sight);
  const inWindow = all.filter((element) => overlap(viewportBox(), element.getBoundingClientRect()));
  /** @type {Map<Element, Control>} */
  const named = new Map();
  for (const element of new Set([...inWindow, ...all])) {
    if (named.size >= most || performance.now() > until) break;
    const want = usualWantOf(element, sight);
    const naming = nameElement(element, want, sight);
    if (naming) named.set(element, { kind: kindInWords(element, want), name: titleOf(element, sight), state: notesOn(element, sight).join('; '), isChecked: isChecked(element), naming });
  }
  const controls = all.flatMap((element) => named.get(element) ?? []);
  return { url: location.href, title: document.title, lines: sight.linesOf(document.documentElement), controls, leftOut: all.length - controls.length };
}
