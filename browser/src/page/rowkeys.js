// Which of a row's texts an author would call it by.

/** A column is judged by this many rows. */
const MOST_ROWS_COMPARED = 50;
/** What counts against a text as a row's name. Each outweighs all before it. */
const [NO_TITLE, IN_SHARED_COLUMN, SAID_ELSEWHERE, HAS_DIGITS, ASIDE, WHOLE_ROW] = [1, 2, 4, 8, 16, 32];

/** @param {Element} part @returns {boolean} whether it is in smaller letters than the words that it follows */
function isSmallPrint(part) {
  const [parent, sizeOf] = [parentOf(part), (/** @type {Element} */ one) => parseFloat(getComputedStyle(one).fontSize)];
  return part.localName === 'small' || (parent !== null && hasOwnText(parent) && sizeOf(part) < sizeOf(parent));
}

/** @param {Element} element @returns {boolean} */
function hasOwnText(element) {
  return [...childrenOf(element)].some((node) => node instanceof Text && /\S/.test(node.data));
}

/** @param {Element} part @returns {string[]} its words, broken at each line, control and piece of small print in it */
function mainTextsOf(part) {
  const sight = new Sight({ standIn: (inner) => (inner !== part && (isControl(inner) || isSmallPrint(inner)) ? '\t' : null) });
  return sight.markedCellsOf(part).map(foldSpace).filter(Boolean);
}

/** @param {Element} element @param {Sight} sight @returns {Element | null} what a step would call its row */
function rowAround(element, sight) {
  return closestWhere(element, isRow) ?? cardOf(element, sight) ?? surroundingsOf(element, sight);
}

/** @param {Element} row @param {Sight} sight @returns {string[][]} for each cell, its lines and the items of a list such as "Ada, Bob" */
function entriesOf(row, sight) {
  const cells = cellsOf(row);
  return (cells.length ? cells : [row]).map((cell) => [...new Set(sight.markedLinesOf(cell).join('\t').split(/\t|[,;] /).map(foldSpace).filter(hasWords))]);
}

/** @typedef {{counts: Map<string, number>, isShared: boolean[]}} RowTally how many cells have each entry, and for each column whether most of its entries are in other cells too */

/** @returns {Map<Node | null, RowTally>} by what holds the rows */
function newTallies() {
  return new Map();
}

/** @param {Element} row @param {Sight} sight @returns {RowTally} of it and its like */
function tallyAround(row, sight) {
  const [tallies, list] = [sight.once(newTallies), row.parentNode];
  const known = tallies.get(list);
  if (known) return known;
  const rows = childElementsOf(list).filter((other) => other.localName === row.localName).slice(0, MOST_ROWS_COMPARED).map((other) => entriesOf(other, sight));
  const counts = new Map();
  for (const entry of rows.flat(2)) counts.set(entry, (counts.get(entry) ?? 0) + 1);
  const isShared = cellsOf(row).map((_, column) => {
    const entries = rows.flatMap((cells) => cells[column]?.slice(0, 1) ?? []);
    return 2 * entries.filter((entry) => counts.get(entry) > 1).length > entries.length;
  });
  tallies.set(list, { counts, isShared });
  return { counts, isShared };
}

/** @param {Element} element @param {Element} row @param {Sight} sight @returns {{text: string, cost: number}[]} the row's texts outside `element`, with what their place counts against them */
function placedTextsOf(element, row, sight) {
  const [cells, { isShared }] = [cellsOf(row), tallyAround(row, sight)];
  const parts = piecesOf(row).flatMap((piece) => [piece, ...piece.querySelectorAll('*')]).filter((part) => !encloses(element, part) && (!part.firstElementChild || hasOwnText(part)));
  const placed = parts.flatMap((part) => {
    const isIn = (/** @type {(up: Element) => unknown} */ fits) => closestWhere(part, (up) => up === row || fits(up)) !== row;
    const isAside = isIn((up) => isSmallPrint(up) || roleOf(up) === 'button');
    const isTitle = isIn((up) => headingLevel(up) || roleOf(up) === 'rowheader');
    const cost = (isAside ? ASIDE : 0) + (isTitle ? 0 : NO_TITLE) + (isShared[cells.findIndex((cell) => encloses(cell, part))] ? IN_SHARED_COLUMN : 0);
    return (part.firstElementChild ? mainTextsOf(part) : [sight.textOf(part)]).filter((text) => text !== sight.textOf(element)).map((text) => ({ text, cost }));
  });
  return [...placed, { text: sight.textOf(row).replace(sight.textOf(element), '').trim(), cost: WHOLE_ROW }].filter(({ text }) => text && text.length <= 200);
}

/** @param {Element} element @param {string} step @param {Sight} sight @returns {string[]} the texts of its row that last, the best name first, after those that the step names */
function rowTextsOf(element, step, sight) {
  const row = rowAround(element, sight);
  if (!row || row === document.body) return [];
  const [placed, { counts }] = [placedTextsOf(element, row, sight), tallyAround(row, sight)];
  const costOf = (/** @type {string} */ text) => (/\d/.test(text) ? HAS_DIGITS : 0) + (text.split(/[,;] /).every((entry) => (counts.get(entry) ?? 0) > 1) ? SAID_ELSEWHERE : 0);
  const parts = placed.flatMap(({ text, cost }) => lastingPartsOf(text).map((part) => ({ text: part, cost: cost + costOf(part) })));
  const lasting = parts.filter(({ text }) => text.length <= 80).sort((a, b) => a.cost - b.cost).map(({ text }) => text);
  return [...new Set([...[...placed.map(({ text }) => text), ...lasting].filter((text) => says(step, text)), ...lasting])];
}
