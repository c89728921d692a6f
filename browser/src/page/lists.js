// Lists and cards as rows of data: which items count, and what each says.

const NAVIGATION = 'nav, [role=navigation]';
const PAGE_FURNITURE = `${NAVIGATION}, header, footer, aside, menu, [role=banner], [role=contentinfo], [role=complementary]`;
const MAY_BE_MONEY = /\p{Sc}|\d ?([A-Z]{3}|kr|zł|Kč)(?!\p{L})|\b([A-Z]{3}|kr) \d|^(Free|FREE|free)$/u;

/** @param {Element} element @param {string} selector @param {(element: Element) => boolean} isWithin the step's scopes @returns {boolean} whether it lies in such a part, and the step does not look there in particular */
function isSetAside(element, selector, isWithin) {
  const part = closestWhere(element, (up) => fitsCss(up, selector));
  return part !== null && isWithin(parentOf(part) ?? part);
}

/** @param {Sight} sight @param {(element: Element) => boolean} isWithin @returns {Element[][]} the items of each list, without menus and messages */
function listsOfData(sight, isWithin) {
  const isMessage = (/** @type {Element} */ item) => isClassedAs(item, 'success|error|warning|info|notice') && !item.querySelector('input, button');
  const isItem = (/** @type {Element} */ element) => isRow(element) && roleOf(element) !== 'row' && isWithin(element) && sight.shows(element) && !isBehindOpaqueCurtain(element, sight);
  const items = allElements().filter((element) => isItem(element) && !isSetAside(element, `${PAGE_FURNITURE}, ${NOTICES}`, isWithin) && !isPlaceholderRow(element, sight));
  // An article with no like is the page's text, and may hold the list.
  const repeated = items.filter((item) => roleOf(item) !== 'article' || items.some((other) => other !== item && roleOf(other) === 'article'));
  const lists = [...Map.groupBy(outermostOf(repeated), (item) => (roleOf(item) === 'article' ? 'articles' : parentOf(item))).values()];
  return lists.filter((list) => !list.every(isMessage) || !isWithin(parentOf(parentOf(list[0]) ?? list[0]) ?? list[0]));
}

/** @param {Element[]} list @param {Sight} sight @param {(element: Element) => boolean} isWithin @returns {boolean} whether it is only links, as filters and pagers are, and is not itself the step's scope */
function isListOfLinks(list, sight, isWithin) {
  const isLink = (/** @type {Element} */ item) => !item.querySelector('input, img, h1, h2, h3, h4') && [...item.querySelectorAll('a[href]')].some((link) => sight.textOf(link) === sight.textOf(item));
  return list.every(isLink) && isWithin(parentOf(parentOf(list[0]) ?? list[0]) ?? list[0]);
}

/** @param {Sight} sight @param {(element: Element) => boolean} isWithin @returns {Element[]} those of the tables or, with no table, the items of the lists */
function rowsOfData(sight, isWithin) {
  const inTables = allElements().filter((row) => roleOf(row) === 'row' && isWithin(row) && sight.shows(row) && !isSetAside(row, NAVIGATION, isWithin) && !isBehindOpaqueCurtain(row, sight));
  if (inTables.length) return inOrderOfRows(inTables.filter((row) => isCounted(row, 'row', sight)));
  return listsOfData(sight, isWithin).filter((list) => !isListOfLinks(list, sight, isWithin)).flat();
}

/** @param {Element[]} cards some of each kind @param {Sight} sight @returns {Element[][]} each kind, with those of it that lie beside them */
function cardsByKind(cards, sight) {
  const kindOf = (/** @type {Element} */ card) => `${card.localName}.${card.classList[0]}`;
  const { holds, admits } = confinement(sight);
  const likes = new Set([...Map.groupBy(cards, (card) => card.parentNode)].flatMap(([parent, own]) => {
    const kinds = new Set(own.map(kindOf));
    return childElementsOf(parent).filter((other) => kinds.has(kindOf(other)));
  }));
  const shown = allElements().filter((card) => likes.has(card) && admits(card) && sight.shows(card) && !isSetAside(card, PAGE_FURNITURE, holds) && !isBehindOpaqueCurtain(card, sight));
  return [...Map.groupBy(outermostOf(shown), kindOf).values()];
}

/** @param {Element[]} rows of one table or list @param {string[]} columns @param {Sight} sight @returns {TableText & {items: {cells: string[], texts: string[], values: string[]}[]}} */
function readItems(rows, columns, sight) {
  const [names, prices] = [new Sight({ standIn: (part) => (isAvatar(part) ? '\t' : null) }), sightOfValues(true)];
  const textsOf = (/** @type {Element} */ part, /** @type {Sight} */ way) => piecesOf(part).flatMap((piece) => way.markedCellsOf(piece)).map(foldSpace).filter(hasWords);
  const headingOf = (/** @type {Element} */ row) => allElements(row).filter((part) => headingLevel(part) && names.textOf(part)).slice(0, 1).map((heading) => names.textOf(heading));
  const shown = readRows(rows, columns, 'text', sight).rows;
  const items = dataRowsOf(rows, columns, sight).map((row, i) => ({ cells: columns.length ? shown[i] : [], texts: [...headingOf(row), ...textsOf(row, names)], values: textsOf(row, prices) }));
  return { ...readRows(rows, columns, 'order', sight), items };
}

/** @returns {{tables: TableText[], finding: Finding}} each list or, with none, each kind of card */
function readLists() {
  const sight = new Sight();
  const { holds, admits } = confinement(sight);
  const lists = listsOfData(sight, holds).map((list) => list.filter(admits)).filter((list) => list.length);
  const ways = [() => lists.filter((list) => !isListOfLinks(list, sight, holds)), () => cardsByKind(allElements().filter(REGION_KINDS.card[0]), sight).filter((cards) => cards.length > 1), () => lists];
  const groups = ways.map((way) => way()).find((some) => some.length) ?? [];
  return { tables: groups.map((group) => readItems(group, [], sight)), finding: held(false) };
}

/** @param {string[]} columns @returns {{tables: TableText[], finding: Finding}} each table and, with no columns, each list and each kind of card with prices */
function readPricedRows(columns) {
  const sight = new Sight();
  const { holds, admits } = confinement(sight);
  const groups = groupsOfRows(true, sight);
  if (!columns.length) {
    const isPrice = (/** @type {Element} */ element) => admits(element) && childrenOf(element).some((node) => node instanceof Text && MAY_BE_MONEY.test(node.data.trim())) && sight.shows(element);
    groups.push(...listsOfData(sight, holds).map((list) => list.filter(admits)).filter((list) => list.length));
    const taken = new Set(groups.flat());
    const prices = allElements().filter((element) => isPrice(element) && !closestWhere(element, (up) => taken.has(up)));
    groups.push(...cardsByKind(prices.flatMap((price) => cardOf(price, sight) ?? []).filter((card) => card.localName !== 'p'), sight));
  }
  const isTotal = (/** @type {Element} */ row) => roleOf(row) !== 'row' && TOTALS_ROW.test(foldSpace(sight.markedCellsOf(row).find(hasWords) ?? ''));
  const kept = groups.map((group) => group.filter((row) => !isTotal(row))).filter((group) => group.length);
  return { tables: kept.map((group) => readItems(group, columns, sight)), finding: held(false) };
}
