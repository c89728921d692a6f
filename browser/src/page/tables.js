// Tables and grids: which of their rows hold data, and which cell lies under a heading.

const NOTHING_TO_LIST = /^(no (\S+ )?(results?|data|items?|rows?|records?|match(es)?|entries)\b|no \S+( \S+)? (found|yet|to show|available)\b|nothing (to|here|found))/i;

/** @param {Element} element @returns {boolean} */
function isCell(element) {
  return ['cell', 'gridcell', 'columnheader', 'rowheader'].includes(roleOf(element));
}

/** @param {Element} element @returns {boolean} */
function isTable(element) {
  return ['table', 'grid', 'treegrid'].includes(roleOf(element));
}

/** @param {Element} row @returns {Element[]} */
function cellsOf(row) {
  return allElements(row).filter((cell) => isCell(cell) && closestWhere(cell, isRow) === row);
}

/** @param {Element} element @returns {boolean} */
function isHeaderRow(element) {
  if (roleOf(element) !== 'row') return false;
  if (element.parentElement?.localName === 'thead') return true;
  // A table of one column may have only the `th` that names each row.
  const isAlone = element.childElementCount === 1 && fitsCss(element, 'thead:has(> tr > :only-child) ~ tbody > tr');
  return !isAlone && !allElements(element).some((part) => ['cell', 'gridcell'].includes(roleOf(part)) || fitsCss(part, 'th[scope=row]:not([colspan])'));
}

/** @param {Element} grid @returns {Map<string | null, Element[]>} */
function rowsByIndex(grid) {
  return Map.groupBy(grid.querySelectorAll('[role=row][aria-rowindex]'), (row) => row.getAttribute('aria-rowindex'));
}

/** @param {Element} row @returns {Element[]} itself and, in a grid with pinned columns, the other pieces of the same row */
function piecesOf(row) {
  const index = row.getAttribute('aria-rowindex');
  const grid = index && fitsCss(row, '[role=row]:not(tr)') ? closestWhere(row, isTable) : null;
  return grid?.contains(row) ? (structure(rowsByIndex, grid).get(index) ?? []).filter((piece) => piece === row || cellsOf(piece).length) : [row];
}

/** A grid sorts its rows by moving them on the screen, and not in the document. @param {Element[]} elements @returns {Element[]} */
function inOrderOfRows(elements) {
  const placeOf = (/** @type {Element} */ element) => Number(closestWhere(element, isRow)?.getAttribute('aria-rowindex'));
  const isInOneGrid = elements.every((element) => placeOf(element) && closestWhere(element, isTable) === closestWhere(elements[0], isTable));
  return isInOneGrid ? elements.toSorted((a, b) => placeOf(a) - placeOf(b)) : elements;
}

/** @param {Element} row @param {Sight} sight @returns {boolean} whether it only says that there is nothing, offers to add more, or holds the place of what is loading */
function isPlaceholderRow(row, sight) {
  const text = sight.textOf(row);
  if (roleOf(row) === 'row' && !text && !piecesOf(row).some((piece) => sight.textOf(piece) || piece.querySelector('input, button, select, textarea, a, img, svg'))) return true;
  const cells = cellsOf(row);
  // "Add another line", across the table.
  const [control] = cells.length === 1 && Number(cells[0].getAttribute('colspan')) > 1 ? allElements(row).filter(isControl) : [];
  if (control && sight.textOf(control) === text && /^\W*(add|new|load|show|more)\b/i.test(text)) return true;
  const isAlone = () => siblingsOf(row).every((other) => other === row || isHeaderRow(other) || !sight.textOf(other));
  return cells.length < 2 && (Number(cells[0]?.getAttribute('colspan')) > 1 || NOTHING_TO_LIST.test(text)) && isAlone();
}

/** @param {Element} element @param {string} role @param {Sight} sight @returns {boolean} whether a person would count it as one of those */
function isCounted(element, role, sight) {
  if (roleGap(element, role) !== 0) return false;
  return !isRow(element) || (!isHeaderRow(element) && element.parentElement?.localName !== 'tfoot' && piecesOf(element)[0] === element && !isPlaceholderRow(element, sight));
}

/** @param {Element} holder @returns {Element[]} */
function rowsIn(holder) {
  return allElements(holder).filter((element) => roleOf(element) === 'row');
}

/** @param {Element} holder @returns {Element | undefined} the first table in it that has headings alone */
function fixedHeaderIn(holder) {
  return allElements(holder).filter(isTable).find((table) => rowsIn(table).length && rowsIn(table).every(isHeaderRow));
}

/**
 * A table that scrolls often has its header and its footer in tables of their own, which touch the part that scrolls.
 * @param {Element} table @returns {Element | undefined} the table whose fixed header or footer it is
 */
function scrollingBodyOf(table) {
  if (table.querySelector('tbody > tr') || !rowsIn(table).every((row) => isHeaderRow(row) || row.parentElement?.localName === 'tfoot')) return undefined;
  const scrollsBeside = (/** @type {Element | null} */ other) => other !== null && /auto|scroll/.test(getComputedStyle(other).overflow) && gapBetween(boxOf(table), boxOf(other)) <= SLACK;
  for (let up = parentOf(table), levels = 3; up && levels--; up = parentOf(up)) {
    const body = [up.nextElementSibling, up.previousElementSibling].find(scrollsBeside)?.querySelector('table:has(> tbody)');
    if (body) return body;
  }
  return undefined;
}

/** @param {Element[]} tables @returns {Element[][]} each table that a person sees, and then its fixed header and footer */
function withFixedParts(tables) {
  const groups = Map.groupBy(tables, (table) => scrollingBodyOf(table) ?? table);
  return [...groups].map(([body, parts]) => [body, ...parts.filter((part) => part !== body)]);
}

/** @param {Element} table @returns {Element[]} the rows with the headings, which a fixed header has in a table of its own */
function headerRowsOf(table) {
  const own = rowsIn(table);
  const headers = own.filter(isHeaderRow);
  // Under a fixed header, a table may keep its own, with no height, for the widths of the columns.
  if (headers.some((row) => row.getBoundingClientRect().height > SLACK)) return headers;
  for (let up = parentOf(table), levels = 4; up && levels--; up = parentOf(up)) {
    const header = structure(fixedHeaderIn, up);
    if (header && (!headers.length || scrollingBodyOf(header) === table)) return rowsIn(header);
  }
  return headers.length ? headers : own.slice(0, 1);
}

/** @param {Element} row @returns {Element[]} */
function headerRowsFor(row) {
  const table = closestWhere(row, isTable);
  return table ? structure(headerRowsOf, table) : [];
}

/** @param {Element} header @param {string} column @param {Sight} sight @returns {number} as `fitOf`, without a sort's arrow or priority */
function fitOfHeader(header, column, sight) {
  const fit = fitOf(sight.textOf(header), column);
  if (fit < LOOSE) return fit;
  const worded = sight.markedCellsOf(header).filter((piece) => /\p{L}/u.test(piece));
  return fitOf(worded.join(' '), column) < LOOSE ? DECORATED + 0.1 : fit;
}

/** @param {Element[]} headerRows @param {string} column @param {Sight} sight @returns {{headers: Element[], fit: number}} the best for that name */
function headersNamed(headerRows, column, sight) {
  const fits = new Map(headerRows.flatMap(cellsOf).map((header) => [header, fitOfHeader(header, column, sight)]));
  const best = Math.min(LOOSE, ...fits.values());
  return { headers: [...fits].filter(([, fit]) => fit === best).map(([header]) => header), fit: best };
}

/**
 * By what is drawn, which holds where cells span columns or are no children of their row.
 * @param {Element} cell @param {Element} header @returns {boolean}
 */
function isUnder(cell, header) {
  // A pinned column lies over others.
  const [own, theirs] = [cell, header].map((part) => part.getAttribute('aria-colindex'));
  if (own && theirs && ![cell, header].some((part) => part.hasAttribute('aria-colspan'))) return own === theirs;
  const [box, { left, right }] = [cell.getBoundingClientRect(), header.getBoundingClientRect()];
  return Math.min(right, box.right) - Math.max(left, box.left) > Math.min(right - left, box.width) / 2;
}

/** @param {Element} cell @returns {Element[]} the later rows that it reaches down into */
function rowsSpannedBy(cell) {
  if (!(cell instanceof HTMLTableCellElement) || cell.rowSpan === 1) return [];
  const [rows, end] = [/** @type {Element[]} */ ([]), cell.getBoundingClientRect().bottom - SLACK];
  for (let row = cell.parentElement?.nextElementSibling; row; row = row.nextElementSibling) {
    if (!row.checkVisibility()) continue;
    if (row.getBoundingClientRect().top >= end) break;
    rows.push(row);
  }
  return rows;
}

/** @param {Element} section of a table @returns {Map<Element, Element[]>} for each row, the cells that reach down into it */
function spanningCellsIn(section) {
  const byRow = new Map();
  for (const cell of section.querySelectorAll(':scope > tr > [rowspan]')) {
    for (const row of rowsSpannedBy(cell)) cached(byRow, row, () => []).push(cell);
  }
  return byRow;
}

/** @param {Element} row @returns {Element[]} the cells of earlier rows that it shares */
function cellsFromAbove(row) {
  return row.parentElement ? (structure(spanningCellsIn, row.parentElement).get(row) ?? []) : [];
}

/** @param {Element} row @param {Element[]} headers @returns {Element[]} */
function cellsBelow(row, headers) {
  return [...cellsFromAbove(row), ...piecesOf(row).flatMap(cellsOf)].filter((cell) => headers.some((header) => isUnder(cell, header)));
}

/** @param {Element} row @param {string} column @param {Sight} sight @returns {Matches} */
function cellsUnder(row, column, sight) {
  const { headers, fit } = headersNamed(headerRowsFor(row).filter((header) => header !== row), column, sight);
  return { rank: fit === LOOSE ? LOOSE_RANK : fit, elements: cellsBelow(row, headers) };
}
