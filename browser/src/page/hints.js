// Names for what the page has not named: the text beside a field, and the words in an icon's source.

const TEST_IDS = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];
/** Longer text beside a field is a paragraph, and not its label. */
const LONGEST_LABEL = 80;

/** @param {Node} node @returns {boolean} */
function holdsField(node) {
  const fields = 'input:not([type=hidden]), select, textarea, [contenteditable], [role=combobox], [role=textbox], [role=slider]';
  return node instanceof Element && (fitsCss(node, fields) || node.querySelector(fields) !== null);
}

/** @param {Element} holder @param {Sight} sight @returns {string[]} */
function linesBesideButtons(holder, sight) {
  const reader = holder.querySelector('button') ? new Sight({ standIn: (part) => (part.localName === 'button' ? '\n' : null) }) : sight;
  return reader.linesOf(holder);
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
      const lines = node instanceof Text ? [foldSpace(node.data)] : node instanceof Element && !isControl(node) ? linesBesideButtons(node, sight) : [];
      const line = lines.filter(hasWords).at(side === 'nextSibling' ? 0 : -1);
      if (line) return line.length > LONGEST_LABEL ? '' : line;
    }
  }
  return '';
}

/** @param {Element} holder @returns {Element[]} */
function fieldsIn(holder) {
  return allElements(holder).filter(isField);
}

/** @param {Document} root @returns {Map<string | null, Element[]>} by the id that each names */
function labelsById(root) {
  return Map.groupBy(root.querySelectorAll('label[for]'), (label) => label.getAttribute('for'));
}

/** @param {Node | null} parent @returns {boolean} whether more than one of its children has a field */
function hasSeveralFields(parent) {
  return childElementsOf(parent).filter(holdsField).length > 1;
}

/**
 * A library often gives the label to what wraps its field, or to a hidden field that it stands in for.
 * @param {Element} field @param {Sight} sight @returns {string[]}
 */
function borrowedNamesOf(field, sight) {
  const root = /** @type {Document} */ (field.getRootNode());
  const labelsFor = (/** @type {Element} */ element) => (element.getAttribute('id') && structure(labelsById, root).get(element.getAttribute('id'))) || [];
  const isOrphan = (/** @type {HTMLLabelElement} */ label) => (label.control ? !faceOf(label.control, sight) : !root.getElementById?.(label.htmlFor));
  const own = codeBoxesFrom(field);
  const isOther = (/** @type {Element} */ other) => !encloses(field, other) && !own.some((box) => box === other) && faceOf(other, sight);
  for (let up = /** @type {Element | null} */ (field), levels = 12; up && up !== document.body && levels--; up = parentOf(up)) {
    if (up !== field && structure(fieldsIn, up).some(isOther)) break;
    const stated = up !== field && fitsCss(up, '[role=group], [role=radiogroup], fieldset') ? namesOf(up, sight) : [];
    const labels = [...labelsFor(up), ...up.querySelectorAll(':scope > legend'), ...[...up.querySelectorAll('label')].filter(isOrphan)];
    for (const hidden of up.querySelectorAll('input, textarea')) if (!encloses(field, hidden) && !faceOf(hidden, sight)) labels.push(...labelsFor(hidden));
    const names = [...labels.map((label) => sight.textOf(label)), ...stated].filter(hasWords);
    if (names.length) return names;
  }
  return [];
}

/** @param {Element} field @param {Sight} sight @returns {string[]} the texts that a person takes for its label, if it has none */
function besideNamesOf(field, sight) {
  if (labelsOf(field).some((label) => hasWords(spokenText(label))) || field.hasAttribute('aria-labelledby')) return [];
  const borrowed = isCheckable(field) && roleOf(field) !== 'switch' ? [] : borrowedNamesOf(field, sight);
  // A code editor's own name is its library's, and the same on every page.
  const frame = frameOf(field, sight);
  if (field.hasAttribute('aria-label') && (!frame || isTypeahead(field))) return borrowed;
  return [...borrowed, ...columnNameOf(field, sight), ...textBeside(frame ?? labelsOf(field).find((label) => encloses(label, field)) ?? field, isCheckable(field), sight)];
}

/** @param {Element} field @param {Sight} sight @returns {string[]} the heading over it, if it has a table's cell to itself */
function columnNameOf(field, sight) {
  const cell = field.closest('tbody > tr > td');
  const headings = [...(cell?.closest('table')?.tHead?.rows[0]?.cells ?? [])];
  if (!cell || !headings.length || (!(field instanceof HTMLSelectElement) && sight.textOf(cell)) || !cellsOf(/** @type {Element} */ (cell.parentElement)).includes(cell)) return [];
  const heading = headings.find((one) => hasWords(sight.textOf(one)) && isUnder(cell, one));
  return heading ? [sight.textOf(heading)] : [];
}

/** @param {Element} field or what is drawn for it @param {boolean} checkable @param {Sight} sight @returns {string[]} */
function textBeside(field, checkable, sight) {
  /** @type {('previousSibling' | 'nextSibling')[]} */
  const [usual, other] = checkable ? ['nextSibling', 'previousSibling'] : ['previousSibling', 'nextSibling'];
  // Among several fields, text on the unusual side is the next one's label.
  const alone = !structure(hasSeveralFields, field.parentNode);
  const within = (/** @type {number} */ levels) => textToward(field, usual, levels, sight) || (alone ? textToward(field, other, levels, sight) : '');
  return [within(1) || (checkable ? within(2) : textToward(field, usual, 6, sight))].filter(Boolean);
}

/** What is left of a class that gives an icon its size, weight, colour or layout, and says nothing of what it does. */
const STYLING_WORD = /\d|--|:|^(inline|block|flex|grid|relative|absolute|solid|regular|light|dark|thin|duotone|brands|sharp|fw|spin|pulse|x*[sl]|sm|md|lg|small|large|primary|secondary|success|info|warning|danger|default|ghost|link|active|disabled|rounded|border|shadow|transition|group|only)$|^(inline|flex|text|bg|border|rounded|outline|items|justify|align|float|pull|cursor|fill|stroke|nav|[dwhmp]|[mp][xytblrse])-/i;

/** @param {Element} icon @returns {string[]} "trash" for `class="fa fa-trash"`, `href="#icon-trash"` or `src="/trash.svg"` */
function iconWordsOf(icon) {
  const noise = /^((fa[a-z]?|mdi|bi|ui|glyphicon|icons?|ico|lucide|feather|svg|btn|button|js)([-_]+|$))+|[-_]+(icon|btn|button)$/gi;
  const sourceOf = (/** @type {Element} */ part) => (fitsCss(part, 'img, use') ? (part.getAttribute('src') ?? part.getAttribute('href') ?? part.getAttribute('xlink:href')) : null);
  const stem = (/** @type {string | null} */ source) => (source?.startsWith('data:') ? '' : (source?.match(/([^/#.]+)(\.\w+)?(\?.*)?$/)?.[1] ?? ''));
  const parts = [...icon.querySelectorAll('*'), icon];
  const words = parts.flatMap((part) => [stem(sourceOf(part)), ...part.classList]);
  const tells = (/** @type {string} */ word) => word.replace(noise, '');
  return [...parts.map((part) => part.getAttribute('data-icon') ?? ''), ...words.filter((word) => tells(word) !== word), ...words].map(tells).filter((word) => word.length > 1);
}

/** @param {Element} element @param {boolean} [withStyling] a step may use such a word, but is never given one @returns {string[]} what only its source calls it: the last resort */
function codeNamesOf(element, withStyling = false) {
  const stated = ['name', 'id', ...TEST_IDS].flatMap((attribute) => element.getAttribute(attribute) || []);
  if (WANTED.field(element)) return stated;
  const worded = hasWords(isControl(element) ? namesOf(element, null).join('') : (element.textContent ?? ''));
  return !worded && (isControl(element) || invitesClicks(element)) ? [...stated, ...iconWordsOf(element).filter((word) => withStyling || !STYLING_WORD.test(word))] : [];
}

/** @param {Element} element @param {string} text @returns {boolean} whether that is its `name` or `id`, and plainly no word of the page */
function hasIdentifier(element, text) {
  return /^\S*([_[]|[a-z][A-Z]|[a-z]-[a-z])\S*$/.test(text) && ['name', 'id'].some((attribute) => element.getAttribute(attribute) === text);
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
