// Targets within a row: of a table, of a list, or a card that is marked up as neither.

/** Before a name, these make it someone whom a row mentions, and not what the row is about. */
const MENTION = /(^|[^a-z])(by|to|from|for|of|with|via|cc|on behalf of):? @?$/;
const MONTH = '(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\\.?';
const FIGURE = new RegExp([
  new RegExp(`\\b(?:\\d\\d? ${MONTH}|${MONTH} \\d\\d?),? \\d{4}\\b`),
  /#\w*\d\w*|\b(?=[a-f]*\d)[\da-f]{8}(?:[\da-f-]*[\da-f])?\b|[([]\d[\d.,]*[)\]]/,
  /[$€£¥]\s?\d(?:[\d.,]*\d)?|\b\d(?:[\d.,]*\d)?\s?(?:[$€£¥%]|(?:usd|eur|gbp)\b)|\b\d+[.,]\d\d\b/,
  /\b\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b|\b\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?|\b(?:\d+|an?) \w+ ago\b|\b\d+ (?:[a-z]+s|item|left|in stock)\b/,
].map(({ source }) => source).join('|'), 'i');

/** @param {Element} element @returns {boolean} */
function isRow(element) {
  return ['row', 'listitem', 'article'].includes(roleOf(element));
}

/** @param {Element} mark @returns {Element[]} its row, and those that share its cell */
function rowsOfMark(mark) {
  const [row, cell] = [closestWhere(mark, isRow), closestWhere(mark, isCell)];
  return row ? [row, ...(cell?.parentElement === row ? rowsSpannedBy(cell) : [])] : [];
}

/** @param {Element} element @param {Sight} sight @returns {Element | null} its row, or else the nearest that shows more text */
function surroundingsOf(element, sight) {
  return closestWhere(element, isRow) ?? closestWhere(element, (up) => sight.textOf(up) !== sight.textOf(element));
}

/** @param {string} text @returns {string[]} its parts between ids, prices, counts and times, which change while a row stays the same */
function lastingPartsOf(text) {
  return text.split(FIGURE).map((part) => part.replace(/^[\s,;:·|–—-]+|[\s,;:·|–—-]+$/g, '')).filter((part) => /\p{L}/u.test(part));
}

/** @param {Element} mark @param {Sight} sight @returns {boolean} whether no other words come before it in its row */
function leadsRow(mark, sight) {
  const row = closestWhere(mark, isRow) ?? cardOf(mark, sight) ?? mark;
  const pieces = piecesOf(row).flatMap((piece) => sight.markedCellsOf(piece));
  const first = foldSpace(pieces.find((piece) => /\p{L}/u.test(piece)) ?? '');
  return first.includes(sight.textOf(mark)) || sight.textOf(mark).startsWith(first);
}

/** @param {string} row @param {Sight} sight @param {(mark: Element) => boolean} admits @returns {{marks: Element[], isExact: boolean}} the texts by which a step may name that row */
function marksOf(row, sight, admits) {
  const isOnlyMentioned = (/** @type {Element} */ mark) => {
    const places = occurrences(lineAround(mark, sight), row);
    const isAside = !leadsRow(mark, sight) || places.every(({ before }) => before.includes('\t') || sight.textOf(mark).length === foldSpace(row).length);
    return places.length > 0 && places.every(({ before }) => MENTION.test(before)) && isAside;
  };
  const all = showingText(document.documentElement, row, sight).filter((mark) => admits(mark) && !isOnlyMentioned(mark));
  const isExact = (/** @type {Element} */ mark) => sight.markedCellsOf(mark).some((piece) => fitOf(piece, row) < LOOSE) || fitOf(sight.textOf(mark), row) < LOOSE;
  const inRows = all.filter((mark) => closestWhere(mark, isRow));
  // A row with the very name is the one meant, even if it lacks the target and "Bob Smith" has it.
  const exact = inRows.some(isExact) || !inRows.length ? all.filter(isExact) : [];
  if (exact.length) return { marks: exact, isExact: true };
  // An id or a price beside a row's name is no part of it, and nor are the row's own links or its small print.
  const bare = new Sight({ standIn: (part) => (isControl(part) ? '\t' : null) });
  const readings = (/** @type {Element} */ mark) => [sight.textOf(mark), bare.textOf(mark), ...bare.markedCellsOf(mark), ...mainTextsOf(mark)];
  const isNamedSo = (/** @type {Element} */ mark) => readings(mark).some((text) => bestFitOf([text, ...lastingPartsOf(text)], row) < LOOSE);
  const named = (inRows.length ? inRows : all).filter(isNamedSo);
  return { marks: named.length ? named : all, isExact: named.length > 0 };
}

/** @param {Element} mark @param {Element} own around it @param {Element} other @param {Sight} sight @returns {boolean} whether `other` has its like in the same place */
function hasCounterpart(mark, own, other, sight) {
  const path = [];
  for (let up = mark; up !== own; up = /** @type {Element} */ (parentOf(up))) path.unshift(up);
  let places = own.localName === other.localName ? [other] : [];
  for (const { localName, classList } of path) {
    places = places.flatMap((place) => childrenOf(place)).filter((child) => child instanceof Element).filter((child) => child.localName === localName && child.classList[0] === classList[0]);
  }
  return places.some((place) => sight.textOf(place) !== '' && (isControl(mark) || !closestWhere(place, isControl)));
}

/** @param {Element} mark @param {Sight} sight @returns {Element | null} the block around it that repeats, as one of a list's cards does */
function cardOf(mark, sight) {
  const hasMore = (/** @type {Element} */ up) => up !== document.body && up !== document.documentElement && sight.textOf(up) !== sight.textOf(mark);
  const repeats = (/** @type {Element} */ up) => siblingsOf(up).some((other) => other !== up && hasCounterpart(mark, up, other, sight));
  const isCalledSo = (/** @type {Element} */ up) => /(^|[\s_-])(card|row|item|tile)($|\s)/i.test(up.getAttribute('class') ?? '');
  return closestWhere(mark, (up) => hasMore(up) && (repeats(up) || isCalledSo(up)));
}

/**
 * Where rows are not marked up as such: the smallest block around `mark` with a match, short of its list.
 * @param {Element} mark @param {(holder: Element) => Matches} matchesIn @param {Sight} sight @returns {Matches[]}
 */
function matchesInCard(mark, matchesIn, sight) {
  for (let card = /** @type {Element | null} */ (mark); card && card !== document.body; card = parentOf(card)) {
    const matches = matchesIn(card);
    const [match] = matches.elements;
    if (!match) continue;
    // A match in a row of its own belongs to that row, and not to a heading or message above the table.
    if (closestWhere(match, isRow)) return [];
    const branch = (/** @type {Element} */ leaf) => closestWhere(leaf, (up) => parentOf(up) === card);
    const [own, theirs] = [branch(mark), branch(match)];
    if (!own || !theirs || own === theirs || own.localName !== theirs.localName || sight.textOf(theirs) === sight.textOf(match)) return [matches];
    // A like sibling with more in it than the match is another card, whose button is not ours.
    return own.className === theirs.className || (own !== mark && hasCounterpart(mark, own, theirs, sight)) ? [] : [matches];
  }
  return [];
}

/** @param {Element} element @param {Element} row @param {Sight} sight @returns {boolean} whether it belongs to an item that is nested in `row` */
function isInNestedRow(element, row, sight) {
  const inner = closestWhere(parentOf(element), isRow);
  if (!inner || inner === row || !encloses(row, inner)) return false;
  return hasWords(new Sight({ standIn: (part) => (part === element || labelsOf(element).some((label) => label === part) || (isControl(part) && sight.textOf(part) === sight.textOf(element)) || part.localName === 'button' ? '' : null) }).textOf(inner));
}

/**
 * @param {Target} target @param {string} row @param {Want} want @param {Sight} sight @param {(element: Element) => boolean} admits
 * @param {(mark: Element) => boolean} admitsRow @returns {Matches | null} null where no row fits
 */
function matchesInRow(target, row, want, sight, admits, admitsRow) {
  const { marks, isExact } = marksOf(row, sight, admitsRow);
  if (!marks.length) return null;
  const findIn = (/** @type {Element} */ holder) => {
    if (target.role === 'cell' && target.text) return cellsUnder(holder, target.text, sight);
    const isOwn = (/** @type {Element} */ element) => admits(element) && !(isRow(holder) && isInNestedRow(element, holder, sight));
    const each = piecesOf(holder).map((piece) => bestMatches(piece, target, want, sight, isOwn));
    return each.reduce((best, next) => (next.rank < best.rank ? next : best));
  };
  /** @type {Map<Element, Matches>} */
  const searched = new Map();
  const matchesIn = (/** @type {Element} */ holder) => cached(searched, holder, findIn);
  const inRows = marks.filter((mark) => closestWhere(mark, isRow));
  const within = (/** @type {Element[]} */ some) => some.flatMap((mark) => rowsOfMark(mark).map((own) => ({ mark, ...matchesIn(own) }))).filter(({ elements }) => elements.length);
  const leading = inRows.length > 1 && !target.nth ? inRows.filter((mark) => leadsRow(mark, sight)) : [];
  const inRow = within(leading.length ? leading : inRows);
  const found = inRow.length ? inRow : marks.filter((mark) => !closestWhere(mark, isRow)).flatMap((mark) => matchesInCard(mark, matchesIn, sight).map((matches) => ({ mark, ...matches })));
  const rank = leastOf(found.map((matches) => matches.rank)) + (isExact ? 0 : 2 * LOOSE_RANK);
  const loose = !isExact && found.length ? { wanted: row, found: sight.textOf(found[0].mark) } : undefined;
  return { rank, elements: [...new Set(found.flatMap((matches) => matches.elements))], loose };
}

/** @param {string} name @param {Sight} sight @param {(mark: Element) => boolean} admits @returns {Matches} */
function rowsNamed(name, sight, admits) {
  const { marks, isExact } = marksOf(name, sight, admits);
  const marked = marks.filter((mark) => closestWhere(mark, isRow));
  const inTables = marked.filter((mark) => roleOf(closestWhere(mark, isRow) ?? mark) === 'row');
  const rows = (inTables.length ? inTables : marks).flatMap((mark) => (marked.length ? rowsOfMark(mark) : (cardOf(mark, sight) ?? []))).map((row) => piecesOf(row)[0]);
  return { rank: rows.length ? NO_CONTROL + (isExact ? 0 : LOOSE_RANK) : Infinity, elements: [...new Set(rows)] };
}
