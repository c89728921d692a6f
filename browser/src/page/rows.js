// Targets within a row, and the cells of tables.

/** @param {Element} element @returns {boolean} */
function isRow(element) {
  return ['row', 'listitem', 'article'].includes(roleOf(element));
}

/** @param {Element} element @param {Sight} sight @returns {Element | null} its row, or else the nearest that shows more text */
function surroundingsOf(element, sight) {
  return closestWhere(element, isRow) ?? closestWhere(element, (up) => sight.textOf(up) !== sight.textOf(element));
}

/** @param {Element} element @returns {boolean} */
function isCell(element) {
  return ['cell', 'gridcell', 'columnheader', 'rowheader'].includes(roleOf(element));
}

/** @param {Element} element @returns {boolean} */
function isHeaderRow(element) {
  if (roleOf(element) !== 'row') return false;
  return element.parentElement?.localName === 'thead' || !allElements(element).some((part) => ['cell', 'gridcell'].includes(roleOf(part)));
}

/**
 * By what is drawn under the column's header, which holds where cells span columns or are no children of their row.
 * @param {Element} row @param {string} column @param {Sight} sight @returns {Matches}
 */
function cellsUnder(row, column, sight) {
  const table = closestWhere(row, (up) => ['table', 'grid', 'treegrid'].includes(roleOf(up)));
  const rows = table ? allElements(table).filter((element) => roleOf(element) === 'row') : [];
  const headerRows = rows.some(isHeaderRow) ? rows.filter(isHeaderRow) : rows.slice(0, 1);
  const cellsOf = (/** @type {Element} */ holder) => allElements(holder).filter((cell) => isCell(cell) && closestWhere(cell, isRow) === holder);
  const fits = new Map(headerRows.filter((header) => header !== row).flatMap(cellsOf).map((header) => [header, fitOf(sight.textOf(header), column)]));
  const best = Math.min(PART, ...fits.values());
  const columns = [...fits].filter(([, fit]) => fit === best).map(([header]) => header.getBoundingClientRect());
  const under = (/** @type {DOMRect} */ box) => columns.some(({ left, right }) => Math.min(right, box.right) - Math.max(left, box.left) > Math.min(right - left, box.width) / 2);
  return { rank: best === PART ? PARTIAL : best, elements: cellsOf(row).filter((cell) => under(cell.getBoundingClientRect())) };
}

/** @param {Target} target @param {Want} want @param {Sight} sight @returns {Matches | null} null where no row fits */
function matchesOf(target, want, sight) {
  const page = document.documentElement;
  const { row } = target;
  if (row === undefined) return bestMatches(page, target, want, sight);
  const marks = showingText(page, row, sight);
  if (!marks.length) return null;
  const exact = marks.filter((mark) => fitOf(sight.textOf(mark), row) < PART);
  const within = (/** @type {Element | null} */ holder) => {
    const matches = holder && (target.role === 'cell' && target.text ? cellsUnder(holder, target.text, sight) : bestMatches(holder, target, want, sight));
    return matches?.elements.length ? [matches] : [];
  };
  const inRows = (/** @type {Element[]} */ some) => some.filter((mark) => closestWhere(mark, isRow));
  // A row with the very name is the one meant, even if it lacks the target and "Bob Smith" has it.
  const inRow = inRows(inRows(exact).length ? exact : marks).flatMap((mark) => within(closestWhere(mark, isRow)));
  const loose = (exact.length ? exact : marks).filter((mark) => !closestWhere(mark, isRow));
  const found = inRow.length ? inRow : loose.flatMap((mark) => within(cardAround(mark, target, want, sight)));
  const rank = Math.min(...found.map((matches) => matches.rank)) + (exact.length ? 0 : 2 * PARTIAL);
  return { rank, elements: [...new Set(found.flatMap((matches) => matches.elements))] };
}

/**
 * Where rows are not marked up as such: the smallest block around `mark` with a match, short of its list.
 * @param {Element} mark @param {Target} target @param {Want} want @param {Sight} sight @returns {Element | null}
 */
function cardAround(mark, target, want, sight) {
  for (let card = /** @type {Element | null} */ (mark); card && card !== document.body; card = parentOf(card)) {
    const [match] = bestMatches(card, target, want, sight).elements;
    if (!match) continue;
    // A match in a row of its own belongs to that row, and not to a heading or message above the table.
    if (closestWhere(match, isRow)) return null;
    const branch = (/** @type {Element} */ leaf) => closestWhere(leaf, (up) => parentOf(up) === card);
    const [own, theirs] = [branch(mark), branch(match)];
    // A like sibling with more in it than the match is another card, whose button is not ours.
    const alike = own && theirs && own !== theirs && own.localName === theirs.localName && own.className === theirs.className;
    return alike && sight.textOf(theirs) !== sight.textOf(match) ? null : card;
  }
  return null;
}
