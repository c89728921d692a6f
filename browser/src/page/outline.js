// The page as a model reads it.

/** Between two cells. Pages hardly use it, so it can be taken out of what a model quotes. */
const CELL_END = ' │ ';
/** A step can keep out of these, or to them, by the word that names them. */
const MARKED_PARTS = ['dialog', 'navigation', 'sidebar', 'footer'];
/** A longer list item keeps its lines. */
const LONGEST_JOINED_ITEM = 400;

/** @param {Element} element @param {Sight} sight @returns {string[]} its state */
function notesOn(element, sight) {
  const notes = [];
  if (isCheckable(element)) notes.push(valuesOf(element)[0]);
  else if (isPasswordField(element)) notes.push(valuesOf(element)[0] ? 'password, filled' : 'password, empty');
  else if (WANTED.field(element)) notes.push(`value "${foldSpace(shownValuesOf(element, sight)[0])}"`);
  else if (isMarkedAsChosen(element, sight)) notes.push(fitsCss(element, '[aria-pressed=true]') ? 'pressed' : element.hasAttribute('aria-current') ? 'selected; current' : 'selected');
  if (element instanceof HTMLSelectElement) notes.push(`options: ${[...element.options].slice(0, 40).map((o) => o.label).join(', ')}`);
  if (isDisabled(element)) notes.push('disabled');
  if (fitsCss(element, ':required, [aria-required=true]')) notes.push('required');
  if (fitsCss(element, '[aria-invalid]:not([aria-invalid=false], [aria-invalid=""]), :user-invalid')) notes.push('invalid');
  if (fitsCss(element, '[draggable=true]') || ['grab', 'move'].includes(getComputedStyle(element).cursor)) notes.push('draggable');
  if (element.hasAttribute('aria-expanded')) notes.push(element.getAttribute('aria-expanded') === 'true' ? 'expanded' : 'collapsed');
  return notes;
}

/** @param {Element} element @param {Sight} sight @returns {string} */
function stateOf(element, sight) {
  const notes = notesOn(element, sight);
  return notes.length ? ` (${notes.join('; ')})` : '';
}

/** @param {Element} element @returns {string | null} in words, if it is a progress bar or a meter */
function progressOf(element) {
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return element.hasAttribute('value') ? `${element.value} of ${element.max}` : 'under way';
  }
  if (!['progressbar', 'meter'].includes(roleOf(element))) return null;
  return element.hasAttribute('aria-valuenow') ? `${element.getAttribute('aria-valuenow')} of ${element.getAttribute('aria-valuemax') ?? 100}` : 'under way';
}

/** @param {Element} cell @param {string} text @returns {string} with an end for each column that it spans, and after any that an earlier row fills */
function cellInOutline(cell, text) {
  const [order, span] = [cell.getAttribute('aria-sort') ?? 'none', Number(cell.getAttribute('colspan') ?? cell.getAttribute('aria-colspan'))];
  const middleOf = (/** @type {Element} */ part) => (boxOf(part).left + boxOf(part).right) / 2;
  const isJustBefore = (/** @type {Element} */ shared) => middleOf(shared) < middleOf(cell) && (!cell.previousElementSibling || middleOf(shared) > middleOf(cell.previousElementSibling));
  const shared = cellsFromAbove(cell.parentElement ?? cell).filter(isJustBefore).map(() => `(as above)${CELL_END}`).join('');
  return `${shared}${foldSpace(text)}${order === 'none' ? '' : ` (sorted ${order})`}${CELL_END.repeat(Math.min(Math.max(span || 1, 1), 50))}`;
}

/** @param {Element} element @param {string} text what it reads as @param {Sight} sight @returns {string} with what the eye sees and the words do not say */
function annotated(element, text, sight) {
  if (isCell(element)) return cellInOutline(element, text);
  if (!foldSpace(text)) return text;
  const role = roleOf(element);
  if (role === 'row') return `\n${text.includes(CELL_END) ? foldSpace(text).replace(/ ?│$/, '') : text}${isHeaderRow(element) ? ' (column headings)' : ''}\n`;
  if (isTable(element)) return `\n(table)${text}(end of table)\n`;
  if (isStruckOut(element)) text = text.replace(/\s*$/, ' (struck out)$&');
  if (['alert', 'status'].includes(role)) return `\n(${role}) ${foldSpace(text)}\n`;
  if (role === 'listitem') return text.length > LONGEST_JOINED_ITEM || text.includes('\n• ') ? `\n• ${text.trim()}\n` : `\n• ${foldSpace(text)}\n`;
  const part = element.childElementCount ? MARKED_PARTS.find((kind) => REGION_KINDS[kind][0](element)) : undefined;
  return part && sight.shows(element) ? `\n(${part})\n${text}\n(end of ${part})\n` : text;
}

/** @param {number} before how many references earlier frames took @returns {{lines: string[], references: number}} */
function outline(before) {
  const sight = new Sight();
  referenced = [];
  const refer = (/** @type {Element} */ element) => {
    const kind = isFileField(element) ? 'file field' : roleOf(element) || 'clickable';
    const [title, shown] = [titleOf(element, sight), isField(element) ? '' : sight.textOf(element)];
    // A check quotes what shows, which a label may word otherwise.
    const showing = hasWords(shown) && !plain(title).includes(plain(shown)) ? ` showing "${shown}"` : '';
    return ` [${before + referenced.push(element)}] ${kind} "${title}"${showing}${stateOf(element, sight)} `;
  };
  const standIn = (/** @type {Element} */ element) => {
    const role = roleOf(element);
    const container = role === 'listbox' && !(element instanceof HTMLSelectElement);
    if ((isControl(element) || invitesClicks(element)) && !container && faceOf(element, sight)) return refer(element);
    if (element instanceof HTMLLabelElement && element.control && !encloses(element, element.control)) return '';
    const progress = progressOf(element);
    if (progress && sight.shows(element)) return ` ${titleOf(element, sight)} (progress: ${progress}) `;
    const named = ['heading', 'img'].includes(role) && !element.querySelector('a, button') && sight.shows(element);
    return named && titleOf(element, sight) ? ` ${role} "${titleOf(element, sight)}" ` : null;
  };
  const lines = new Sight({ standIn, annotate: (element, text) => annotated(element, text, sight) }).linesOf(document.documentElement);
  const dialog = allElements().find((element) => roleOf(element).endsWith('dialog') && sight.shows(element));
  lines.push(...allElements().filter((element) => isFileField(element) && !referenced.includes(element)).map((field) => refer(field).trim()));
  if (scrollers().some(isVirtual)) lines.push('(A list here may draw more as it is scrolled.)');
  const head = [
    `URL: ${location.href}`,
    `Title: ${document.title}`,
    ...(dialog ? [`Open: ${portray(dialog, sight)}`] : []),
    ...refusals(sight).map((refusal) => `The browser refused to send the form: ${refusal}`),
    ...passingMessages().map((message) => `Shown for a while after the last action: ${message}`),
  ];
  return { lines: [...head, ...lines], references: referenced.length };
}
