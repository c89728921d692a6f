// Telling the recorder what a person did. These files run only in a recorder's tabs, in the world of those in `..`.

/**
 * @typedef {object} Deed
 * @property {string} kind as in `record/gesture.rs`, which has the other fields of each
 * @property {string} [id] a later deed with the same id is a newer state of this one
 * @property {string[]} [replaces] the deeds that turned out to be its first parts
 * @property {boolean} [isOpen] it may yet change or be replaced
 */
/** @typedef {{naming: Naming | null, role?: string, around: string}} Named `around` is the text that the words were cut from */

const DOCUMENT_ID = Math.random().toString(36).slice(2);
let deedCount = 0;
let lastDeedId = '';
/** The deed that only moved the focus, which the next one makes needless unless it depends on it. */
let focusDeedId = '';

/** @param {object} message */
function tellRecorder(message) {
  // Half of a surrogate pair would make the whole message unreadable.
  troupeRecorder(JSON.stringify(message, (_, value) => (typeof value === 'string' ? value.toWellFormed() : value)));
}

/** @param {Element} element @param {Want} want @param {boolean} [prefersRow] @returns {Named} */
function named(element, want, prefersRow = false) {
  const sight = new Sight({ keepsNames: true });
  const naming = (prefersRow && nameInRow(element, want, sight)) || nameElement(element, want, sight);
  const row = naming?.target.row === undefined ? null : rowAround(element, sight);
  return { naming, role: roleInWords(element), around: `${titleOf(element, sight)}\n${row ? sight.textOf(row) : ''}` };
}

/** @param {Deed & Record<string, unknown>} deed @returns {string} its id */
function report(deed) {
  const id = deed.id || `${DOCUMENT_ID}-${++deedCount}`;
  const isNew = id !== lastDeedId;
  const replaces = [...(deed.replaces ?? []), ...(isNew && focusDeedId ? [focusDeedId] : [])];
  tellRecorder({ ...deed, id, replaces, before: isNew ? wordsBeforeDeed() : null });
  if (isNew) [lastDeedId, focusDeedId, hoverTrail] = [id, '', []];
  return id;
}

/** @returns {Set<Element>} all that is drawn now */
function drawnElements() {
  return new Set(allElements().filter((element) => element.checkVisibility({ visibilityProperty: true })));
}

/** @param {Element} holder @param {Sight} sight @param {(part: Element) => boolean} admits @returns {Element | undefined} the first part that shows words */
function firstTextIn(holder, sight, admits) {
  return [holder, ...allElements(holder)].find((part) => hasOwnText(part) && admits(part) && sight.shows(part) && hasWords(sight.textOf(part)));
}
