// Reading tables as data, for `check/tables.rs` to judge.

/**
 * @typedef {object} TableText
 * @property {string[][]} rows for each row of data, the text under each column that was asked for, or else all of its text
 * @property {string[]} lacking the columns that it does not have
 * @property {string[]} headings
 * @property {boolean} isPartial it draws only the rows that are in view
 */

/** @typedef {'text' | 'order' | 'sum'} Purpose as in `check/tables.rs` */

const TOTALS_ROW = /^((grand|order|cart|invoice|net|gross) |sub-?)?(totals?|sum)( (due|amount|price|cost|to pay|(incl|excl|with|before)\b.*))?( ?\(.*\))?[^a-z]*$/i;

/** @param {Element} row @param {Sight} sight @returns {boolean} */
function isTotalsRow(row, sight) {
  if (row.parentElement?.localName === 'tfoot') return true;
  const texts = cellsOf(row).map((cell) => sight.textOf(cell));
  const first = texts.findIndex(Boolean);
  // A customer can be called "Total", and then has a status or a town like the others.
  const isOfOneThing = (/** @type {string} */ text) => /\p{L}{2}/u.test(text) && !/\d|^[A-Z]{3}$/.test(text) && !/^\W*(all|free|incl|excl)\b/i.test(text) && !TOTALS_ROW.test(text);
  const isData = () => !row.querySelector(':scope > [colspan]:not([colspan="1"])') && first === 0 && texts.every(Boolean) && texts.slice(1).some(isOfOneThing);
  return TOTALS_ROW.test(texts[first] ?? '') && !isData();
}

/** @param {Element} row @returns {boolean} whether it heads a group of rows or holds one's details, and so has nothing in any column */
function isAcrossColumns(row) {
  return fitsCss(row, 'tr:has(> [colspan]:only-child)') && isClassedAs(row, 'group|group-header|expanded-row|details?|child');
}

/** @param {Element} element @returns {boolean} by itself, and not by what it lies in */
function isStruckOut(element) {
  return fitsCss(element, 'del, s, strike') || getComputedStyle(element).textDecorationLine.includes('line-through');
}

/** @param {Element} element @returns {boolean} */
function isAvatar(element) {
  return /avatar/i.test(element.getAttribute('class') ?? '') && foldSpace(parentOf(element)?.textContent ?? '') !== foldSpace(element.textContent ?? '');
}

/**
 * @param {boolean} [dropsAllStruck] an old price is left out even where it stands alone
 * @returns {Sight} which reads values: without an old price or an avatar's initials, and with raised cents as decimals
 */
function sightOfValues(dropsAllStruck = false) {
  const isRaisedCents = (/** @type {Element} */ part) => /^\d\d$/.test(part.textContent ?? '') && /\d$/.test(part.previousSibling?.textContent ?? '') && (part.localName === 'sup' || getComputedStyle(part).verticalAlign !== 'baseline');
  // A line through a whole cell or row marks it as done, and leaves it its value.
  const isOldValue = (/** @type {Element} */ part) => isStruckOut(part) && !isCell(part) && !isRow(part);
  const isAside = (/** @type {Element} */ part) => isAvatar(part) || (isOldValue(part) && (dropsAllStruck || foldSpace(parentOf(part)?.textContent ?? '') !== foldSpace(part.textContent ?? '')));
  return new Sight({ standIn: (part) => (isAside(part) ? ' ' : isRaisedCents(part) ? `.${part.textContent}` : null) });
}

/** @param {Element} cell @param {boolean} isForOrder @param {Sight} sight of values @returns {string} what it shows or, with no text, what its field holds or its icon is called */
function textOfCell(cell, isForOrder, sight) {
  const [text, moment] = [sight.textOf(cell), isForOrder && cell.querySelector('[datetime]')?.getAttribute('datetime')];
  if (moment || text) return moment || text;
  return allElements(cell).filter((part) => sight.shows(part)).flatMap((part) => (isField(part) ? valuesOf(part) : namesOf(part, null)).slice(0, 1)).join(' ');
}

/**
 * @param {Search} sought @param {string | null} column whose sum it is compared with, as a row of totals has one for each
 * @returns {(Finding & {text: string}) | Problem} its text or, if that is a label with no number, what follows it on its line
 */
function readQuantity(sought, column) {
  const located = locate(sought, new Sight());
  if ('problem' in located) return located;
  const { element, loose } = located;
  const sight = sightOfValues();
  const own = WANTED.field(element) ? contentOf(element, new Sight()) : sight.textOf(element);
  const label = closestWhere(element, (up) => up !== document.body && sight.textOf(parentOf(up) ?? up) !== own);
  const later = label ? childElementsOf(label.parentNode).filter((other) => label.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) : [];
  const isItsValue = (/** @type {Element} */ other, /** @type {number} */ place) => /\d/.test(sight.textOf(other)) && (sharesLine(boxOf(other), boxOf(element)) || (place === 0 && other.localName === 'dd'));
  const line = label && getComputedStyle(label).display === 'inline' ? lineAround(label, sight) : '';
  const [values, row] = [later.filter(isItsValue), closestWhere(element, isRow)];
  const inColumn = column && row && values.length > 1 ? cellsUnder(row, column, sight).elements.filter((cell) => values.includes(cell)) : [];
  const beside = (inColumn.length ? inColumn : values).map((value) => sight.textOf(value)).join(' ') || line;
  return { text: /\d/.test(own) || sought.target.by ? own : foldSpace(beside) || own, ...finding(loose, false) };
}

/** @param {Element[]} rows of one table or list, with its headers @param {string[]} columns @param {Sight} sight @returns {Element[]} */
function dataRowsOf(rows, columns, sight) {
  const headerRows = columns.length && roleOf(rows[0]) === 'row' ? headerRowsFor(rows[0]) : [];
  return inOrderOfRows(rows.filter((row) => isCounted(row, roleOf(row), sight) && !headerRows.includes(row) && !isTotalsRow(row, sight) && !(columns.length && isAcrossColumns(row))));
}

/** @param {Element[]} rows of one table or list, with its headers @param {string[]} columns @param {Purpose} purpose @param {Sight} sight @returns {TableText} */
function readRows(rows, columns, purpose, sight) {
  const values = sightOfValues();
  const headerRows = roleOf(rows[0]) === 'row' ? headerRowsFor(rows[0]) : [];
  const data = dataRowsOf(rows, columns, sight);
  const headers = columns.map((column) => headersNamed(headerRows, column, sight).headers);
  const counts = (/** @type {Element} */ cell, /** @type {Element} */ row) => purpose !== 'sum' || !cellsFromAbove(row).includes(cell);
  const under = (/** @type {Element} */ row, /** @type {Element[]} */ own) => cellsBelow(row, own).filter((cell) => counts(cell, row)).map((cell) => textOfCell(cell, purpose === 'order', values)).join(' ');
  const whole = (/** @type {Element} */ row) => [...cellsFromAbove(row), ...piecesOf(row)].flatMap((piece) => sight.markedCellsOf(piece)).map(foldSpace).join('\n');
  const scroller = data.length ? closestWhere(data[0], (up) => up.scrollHeight > 2 * up.clientHeight && /auto|scroll/.test(getComputedStyle(up).overflowY)) : null;
  return {
    rows: data.map((row) => (columns.length ? headers.map((own) => under(row, own)) : [whole(row)])),
    lacking: columns.filter((_, i) => !headers[i].length),
    headings: headerRows.flatMap(cellsOf).map((header) => sight.textOf(header)).filter(Boolean),
    isPartial: scroller !== null && scroller !== document.scrollingElement && isVirtual(scroller),
  };
}

/** @param {boolean} needsTable @param {Sight} sight @returns {Element[][]} the rows of each table that shows or, if none does and none is needed, of each list */
function groupsOfRows(needsTable, sight) {
  const shown = allElements().filter((element) => isRow(element) && sight.shows(element) && confinement(sight).admits(element) && !isBehindOpaqueCurtain(element, sight));
  const inTables = shown.filter((row) => roleOf(row) === 'row' && !isSetAside(row, NAVIGATION, confinement(sight).holds));
  const rows = inTables.length || needsTable ? inTables : shown.filter((item) => !closestWhere(item, (up) => fitsCss(up, 'nav, header, footer, [role=navigation]')));
  const groups = [...Map.groupBy(rows, (row) => closestWhere(row, isTable) ?? parentOf(row)).values()];
  // A fixed header is a table of its own, and no empty one.
  const borrowed = new Set(groups.filter((group) => !group.some(isHeaderRow) && roleOf(group[0]) === 'row').flatMap((group) => headerRowsFor(group[0])));
  const isFixedPart = (/** @type {Element[]} */ [row]) => roleOf(row) === 'row' && scrollingBodyOf(closestWhere(row, isTable) ?? row) !== undefined;
  return groups.filter((group) => !group.every((row) => isHeaderRow(row) && borrowed.has(row)) && !isFixedPart(group));
}

/** @param {string[]} columns @param {Purpose} purpose @returns {{tables: TableText[], finding: Finding}} */
function readTables(columns, purpose) {
  const sight = new Sight();
  return { tables: groupsOfRows(columns.length > 0, sight).map((group) => readRows(group, columns, purpose, sight)), finding: held(false) };
}
