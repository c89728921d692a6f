// Names for what the page has not named: the text beside a field, and the words in an icon's source.

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
/** Longer text beside a field is a paragraph, and not its label. */
const LONGEST_LABEL = 80;

/** @param {Node} node @returns {boolean} */
function holdsField(node) {
  const fields = 'input:not([type=hidden]), select, textarea, [contenteditable], [role=combobox], [role=textbox], [role=slider]';
  return node instanceof Element && (fitsCss(node, fields) || node.querySelector(fields) !== null);
}

/**
 * The nearest line of text on one side of a field, short of the next field and of any other field's label.
 * @param {Element} field @param {'previousSibling' | 'nextSibling'} side @param {number} levels @param {Sight} sight
 * @returns {string}
 */
function textToward(field, side, levels, sight) {
  for (let from = /** @type {Element | null} */ (field); from && from !== document.body && levels--; from = parentOf(from)) {
    for (let node = from[side]; node; node = node[side]) {
      if (holdsField(node) || (node instanceof HTMLLabelElement && node.control)) return '';
      if (node instanceof HTMLBRElement && isCheckable(field)) return '';
      const lines = node instanceof Text ? [foldSpace(node.data)] : node instanceof Element && !isControl(node) ? sight.linesOf(node) : [];
      const line = lines.filter((text) => /[\p{L}\p{N}]/u.test(text)).at(side === 'nextSibling' ? 0 : -1);
      if (line) return line.length > LONGEST_LABEL ? '' : line;
    }
  }
  return '';
}

/** @param {Element} field @param {Sight} sight @returns {string[]} the text that a person takes for its label, if it has none */
function besideNamesOf(field, sight) {
  if (labelsOf(field).length || fitsCss(field, '[aria-label], [aria-labelledby]')) return [];
  /** @type {('previousSibling' | 'nextSibling')[]} */
  const [usual, other] = isCheckable(field) ? ['nextSibling', 'previousSibling'] : ['previousSibling', 'nextSibling'];
  // Among several fields, text on the unusual side is the next one's label.
  const alone = childElementsOf(field.parentNode).filter(holdsField).length <= 1;
  const within = (/** @type {number} */ levels) => textToward(field, usual, levels, sight) || (alone ? textToward(field, other, levels, sight) : '');
  return [within(1) || (isCheckable(field) ? within(2) : textToward(field, usual, 4, sight))].filter(Boolean);
}

/** @param {Element} icon @returns {string[]} "trash" for `class="fa fa-trash"`, `href="#icon-trash"` or `src="/trash.svg"` */
function iconWordsOf(icon) {
  const noise = /^((fa[a-z]?|mdi|bi|ui|glyphicon|icons?|ico|lucide|feather|svg|btn|button|js)([-_]+|$))+|[-_]+(icon|btn|button)$/gi;
  const sourceOf = (/** @type {Element} */ part) => (fitsCss(part, 'img, use') ? (part.getAttribute('src') ?? part.getAttribute('href') ?? part.getAttribute('xlink:href')) : null);
  const stem = (/** @type {string | null} */ source) => (source?.startsWith('data:') ? '' : (source?.match(/([^/#.]+)(\.\w+)?(\?.*)?$/)?.[1] ?? ''));
  const words = [...icon.querySelectorAll('*'), icon].flatMap((part) => [part.getAttribute('data-icon') ?? '', stem(sourceOf(part)), ...part.classList]);
  const tells = (/** @type {string} */ word) => word.replace(noise, '');
  return [...words.filter((word) => tells(word) !== word), ...words].map(tells).filter((word) => word.length > 1);
}

/** @param {Element} element @returns {string[]} what only its source calls it: the last resort */
function codeNamesOf(element) {
  const stated = ['name', 'id', ...TEST_IDS].flatMap((attribute) => element.getAttribute(attribute) || []);
  if (WANTED.field(element)) return stated;
  const worded = /[\p{L}\p{N}]/u.test(isControl(element) ? namesOf(element, null).join('') : (element.textContent ?? ''));
  return !worded && (isControl(element) || invitesClicks(element)) ? [...stated, ...iconWordsOf(element)] : [];
}

/** @param {Element} element @param {Sight} sight @returns {string} */
function titleOf(element, sight) {
  const beside = () => (WANTED.field(element) ? besideNamesOf(element, sight)[0] : undefined);
  return namesOf(element, sight)[0] ?? beside() ?? codeNamesOf(element)[0] ?? (isField(element) ? '' : sight.textOf(element));
}

/** @param {Element} element @param {Sight} sight @returns {string} for a message */
function portray(element, sight) {
  const id = element.getAttribute('id');
  const title = titleOf(element, sight);
  return `${roleOf(element) || `<${element.localName}${id ? ` id="${id}"` : ''}>`}${title ? ` "${title}"` : ''}`;
}
