// Parts of a page that a step can name: a dialog, a form, a section under its heading.

/** @typedef {Node[]} Region one element, or a heading with the siblings that it heads */

/** @type {Map<string, RegExp>} */
const classPatterns = new Map();

/** @param {Element} element @param {string} words @returns {boolean} whether a class or its id ends in one of them */
function isClassedAs(element, words) {
  const names = `${element.getAttribute('class') ?? ''} ${element.getAttribute('id') ?? ''}`;
  const pattern = cached(classPatterns, words, () => new RegExp(`(^|[\\s_-])(${words})(-root)?($|\\s)`, 'i'));
  // `has-sidebar` marks what is around one.
  return pattern.test(names) && pattern.test(names.replace(/\S*\b(has|with|without|no|show|hide)[_-]\S+/g, ''));
}

/** @param {Element} element @returns {boolean} whether it belongs to the page as a whole */
function isOfWholePage(element) {
  return !closestWhere(parentOf(element), (up) => fitsCss(up, 'article, section, main, aside, dialog, [role=dialog]'));
}

/** @param {Element} element @returns {boolean} whether it is one fold of an accordion, with the bar that opens it */
function isFold(element) {
  return fitsCss(element, '.MuiAccordion-root') || isClassedAs(element, '(accordion|collapse)[_-]+item');
}

/**
 * For each of `REGION_ROLES`, the ways to tell one, the surest first. A later way counts only on a page that has
 * nothing of an earlier one.
 * @type {Record<string, ((element: Element) => boolean)[]>}
 */
const REGION_KINDS = {
  dialog: [(e) => roleOf(e).endsWith('dialog'), (e) => isClassedAs(e, 'modal|dialog|popup') && !fitsCss(e, 'html, body') && !isControl(e)],
  menu: [(e) => fitsCss(e, 'menu, [role=menu]') || isClassedAs(e, 'dropdown-menu'), (e) => fitsCss(e, 'nav, [role=menubar], [role=navigation]') || (isClassedAs(e, 'menu') && !isControl(e))],
  form: [(e) => ['form', 'search'].includes(roleOf(e))],
  section: [(e) => fitsCss(e, 'section, fieldset, details, [role=region], [role=group], [role=tabpanel]') || isFold(e)],
  card: [(e) => isClassedAs(e, 'card|MuiCard|tile') || roleOf(e) === 'article'],
  table: [(e) => isTable(e)],
  frame: [(e) => fitsCss(e, 'iframe, frame')],
  list: [(e) => ['list', 'listbox'].includes(roleOf(e)) || e.localName === 'dl'],
  header: [(e) => roleOf(e) === 'banner' || (e.localName === 'header' && isOfWholePage(e)), (e) => isClassedAs(e, 'header|masthead|topbar')],
  footer: [(e) => roleOf(e) === 'contentinfo' || (e.localName === 'footer' && isOfWholePage(e)), (e) => isClassedAs(e, 'footer')],
  navigation: [(e) => ['navigation', 'menubar'].includes(roleOf(e)), (e) => isClassedAs(e, 'nav|navbar|navigation')],
  sidebar: [(e) => e.localName === 'aside' || roleOf(e) === 'complementary' || (isClassedAs(e, 'sidebar|side-bar') && !fitsCss(e, 'html, body') && !isControl(e) && !e.querySelector('main'))],
  toolbar: [(e) => roleOf(e) === 'toolbar', (e) => isClassedAs(e, 'toolbar')],
  panel: [(e) => ['tabpanel', 'region'].includes(roleOf(e)) || isClassedAs(e, 'panel|pane') || isFold(e)],
  tree: [(e) => ['tree', 'treegrid'].includes(roleOf(e)), (e) => isClassedAs(e, 'tree|jstree')],
  breadcrumb: [(e) => /breadcrumb/i.test(e.getAttribute('aria-label') ?? '') || isClassedAs(e, 'breadcrumbs?')],
  alert: [(e) => fitsCss(e, NOTICES) && !holdsField(e) && hasWords(e.textContent ?? '')],
  main: [(e) => e.localName === 'main' || roleOf(e) === 'main', (e) => isClassedAs(e, 'main|main[_-]content') || e.getAttribute('id') === 'content'],
};
/** Any block under a heading can be called by these. */
const HEADED_ROLES = ['section', 'card', 'panel', 'sidebar', 'form'];

/** For each kind of alert that a step can ask for, the classes of those that are surely of another. */
const CONTRARY_ALERTS = new Map([
  ['success', '[class*=error i], [class*=danger i], [class*=fail i], [class*=warning i]'],
  ['error', '[class*=success i], [class*=info i]'],
]);

/** @param {Element} alert @param {string} kind @returns {boolean} whether it may be of that kind: few pages mark each */
function mayBeOfKind(alert, kind) {
  const contrary = CONTRARY_ALERTS.get(kind);
  if (!contrary) return false;
  const isContrary = (/** @type {Element} */ other) => fitsCss(other, contrary) && fitsCss(other, NOTICES);
  return !allElements(alert).some(isContrary) && !closestWhere(alert, isContrary);
}

/** @param {string | undefined} role @returns {role is string} */
function isRegionRole(role) {
  return role !== undefined && Object.hasOwn(REGION_KINDS, role);
}

/** @param {Element} element @returns {number} from 1 for a heading, or else 0 */
function headingLevel(element) {
  return roleOf(element) === 'heading' ? Number(element.getAttribute('aria-level') ?? element.localName.match(/^h(\d)$/)?.[1] ?? 2) : 0;
}

/** @param {Element} region @param {Sight} sight @returns {string[]} */
function regionNamesOf(region, sight) {
  const own = region.querySelector(':scope > :is(legend, caption, summary)');
  const heading = allElements(region).find((part) => (headingLevel(part) || isClassedAs(part, 'title')) && sight.textOf(part));
  const before = closestWhere(region, (up) => up.previousElementSibling || childElementsOf(up.parentNode).length > 1)?.previousElementSibling;
  const folds = isFold(region);
  // A heading over a card or a fold is that of all which follow it.
  const isOneOfSeveral = folds || REGION_KINDS.card[0](region);
  const titles = [own ?? heading ?? (before && headingLevel(before) && !isOneOfSeveral ? before : null)].flatMap((title) => (title ? sight.textOf(title) : []));
  const bar = folds ? region.querySelector('[aria-expanded]') : region.querySelector(':scope > :is(.card-header, .panel-heading)');
  return [...namesOf(region, null), ...titles, ...(bar ? sight.linesOf(bar).slice(0, 1) : [])];
}

/** @param {Element} region @param {string} name @param {Sight} sight @returns {number} as `fitOf` */
function fitOfRegion(region, name, sight) {
  const isCodedSo = ['id', 'name', ...TEST_IDS].some((attribute) => squashed(region.getAttribute(attribute) ?? '') === squashed(name));
  const fit = Math.min(bestFitOf(regionNamesOf(region, sight), name), isCodedSo ? DECORATED + 0.1 : DIFFERENT);
  if (fit < DIFFERENT) return fit;
  // A form with no title is called by its button, and a dialog or a message by what it says.
  const isItsButton = (/** @type {Element} */ part) => fitsCss(part, '[type=submit], button:not([type])') && fitOfElement(part, name, sight) < LOOSE;
  if (roleOf(region) === 'form' && allElements(region).some(isItsButton)) return DECORATED + 0.2;
  return isPopup(region) && says(sight.textOf(region), name) ? LOOSE : DIFFERENT;
}

/** @param {Element} title @param {Sight} sight @returns {Region} all that it heads */
function regionUnder(title, sight) {
  const level = headingLevel(closestWhere(title, headingLevel) ?? title);
  // A title's bar may hold buttons too.
  const isOneLine = (/** @type {Element} */ up) => level > 0 && childElementsOf(up).every((part) => !sight.textOf(part) || sharesLine(boxOf(part), boxOf(title))) && boxOf(up).bottom - boxOf(up).top < 3 * title.getBoundingClientRect().height;
  const isBar = (/** @type {Element} */ up) => sight.textOf(up) === sight.textOf(title) || isOneLine(up) || up.localName === 'header' || isClassedAs(up, 'header|heading|head|title');
  let head = title;
  for (let up = parentOf(head); up && up !== document.body && isBar(up); up = parentOf(up)) head = up;
  const isNextTitle = (/** @type {Node} */ node) => {
    if (!(node instanceof Element)) return false;
    if (fitsCss(node, 'footer, aside, nav') && isOfWholePage(node)) return true;
    if (!level) return node.localName === head.localName && node.className === head.className && node.className !== '';
    return [node, ...allElements(node).slice(0, 3)].some((part) => headingLevel(part) && headingLevel(part) <= level);
  };
  /** @type {Region} */
  const region = [head];
  let next = head.nextSibling;
  for (; next && !isNextTitle(next); next = next.nextSibling) region.push(next);
  const holder = parentOf(head);
  const isFirst = () => !siblingsOf(head).slice(0, siblingsOf(head).indexOf(head)).some((before) => sight.textOf(before));
  return !next && holder && holder !== document.body && isFirst() ? [holder] : region;
}

/** @param {Element} element @returns {boolean} whether it is drawn as a title, though it may not be marked up as one */
function looksLikeTitle(element) {
  const isMarked = (/** @type {Element} */ up) => headingLevel(up) || fitsCss(up, 'legend, caption, summary') || isClassedAs(up, 'title|heading');
  return closestWhere(element, isMarked) !== null || (Number(getComputedStyle(element).fontWeight) >= 600 && !closestWhere(element, (up) => isControl(up) || isCell(up)));
}

/** @param {Element[]} elements @returns {Element[]} those that lie in none of the others */
function outermostOf(elements) {
  const all = new Set(elements);
  return elements.filter((element) => !closestWhere(parentOf(element), (up) => all.has(up)));
}

/** @param {Map<Region, number>} fits @param {Sight} sight @returns {{regions: Region[], fit: number}} the best that are in reach */
function bestRegions(fits, sight) {
  const fit = Math.min(DIFFERENT, leastOf(fits.values()));
  const best = [...fits].filter(([, own]) => own === fit && own < DIFFERENT).map(([region]) => region);
  const inReach = best.filter(([first]) => !(first instanceof Element && isOutOfReach(first, sight)));
  return { regions: inReach.length ? inReach : best, fit };
}

/** What wraps a region has its first heading too, and more besides. @param {Map<Region, number>} fits each of one element @param {string} name */
function dropWrappers(fits, name) {
  /** @type {Map<Node, number>} */
  const bestInside = new Map();
  for (const [[inner], fit] of fits) {
    for (let up = parentOf(inner); up && fit < (bestInside.get(up) ?? DIFFERENT); up = parentOf(up)) bestInside.set(up, fit);
  }
  for (const [region, fit] of fits) {
    const hasInner = fit < DIFFERENT && (bestInside.get(region[0]) ?? DIFFERENT) <= fit;
    if (hasInner && bestFitOf(namesOf(/** @type {Element} */ (region[0]), null), name) > fit) fits.delete(region);
  }
}

/**
 * @param {Target} target @param {(node: Node) => boolean} isWithin an outer scope @param {Sight} sight
 * @returns {{regions: Region[], fit: number}}
 */
function regionsOf(target, isWithin, sight) {
  const { text, role, by } = target;
  // One that is empty has no box, and is there all the same.
  const isThere = (/** @type {Element} */ element) => isWithin(element) && (sight.shows(element) || (Boolean(by) && element.checkVisibility()));
  const each = (/** @type {Element[]} */ elements, /** @type {(element: Element) => number} */ fit) => new Map(elements.map((element) => [/** @type {Region} */ ([element]), fit(element)]));
  if (by && target.row === undefined) return { regions: selected(document.documentElement, target, 'any').filter(isThere).map((element) => [element]), fit: SAME };
  if (role === 'row' && !text && target.row === undefined) return { regions: rowsOfData(sight, isWithin).map(piecesOf), fit: SAME };
  if (target.row !== undefined || (role && !isRegionRole(role))) {
    const found = matchesWithin(target, 'any', sight, isWithin, isWithin);
    return { regions: found?.elements.map(piecesOf) ?? [], fit: (found?.rank ?? 0) >= LOOSE_RANK ? LOOSE : SAME };
  }
  const all = allElements();
  const ways = isRegionRole(role) ? REGION_KINDS[role] : Object.values(REGION_KINDS).flat();
  if (!text) {
    const kinds = ways.map((way) => all.filter((element) => way(element) && isThere(element))).find((some) => some.length) ?? [];
    const regions = role === 'table' ? withFixedParts(outermostOf(kinds)) : outermostOf(kinds).map((element) => [element]);
    return bestRegions(new Map(regions.map((region) => [region, SAME])), sight);
  }
  const candidates = all.filter((element) => (ways.some((way) => way(element)) || (!role && element.hasAttribute('aria-label') && !isControl(element))) && isThere(element));
  const ofKind = role === 'alert' ? candidates.filter((alert) => mayBeOfKind(alert, text)) : [];
  if (ofKind.length) return bestRegions(each(outermostOf(ofKind), () => SAME), sight);
  const fits = each(candidates, (element) => fitOfRegion(element, text, sight));
  dropWrappers(fits, text);
  if (!role || HEADED_ROLES.includes(role)) {
    const byFirstNode = Map.groupBy(fits.keys(), ([first]) => first);
    for (const title of showingText(document.documentElement, text, sight).filter((shown) => isWithin(shown) && looksLikeTitle(shown))) {
      const [region, fit] = [regionUnder(title, sight), fitOf(sight.textOf(title), text)];
      // The first heading of a larger part heads only what follows it there, but names all of a card.
      for (let outer = region.length > 1 && role !== 'card' ? title : null; outer; outer = parentOf(outer)) {
        const wider = byFirstNode.get(outer);
        if (wider && !isPopup(outer) && bestFitOf(namesOf(outer, null), text) > fit) wider.splice(0).forEach((one) => fits.delete(one));
      }
      fits.set(region, fit < LOOSE ? DECORATED + 0.05 : fit + 0.1);
      cached(byFirstNode, region[0], () => []).push(region);
    }
  }
  const best = bestRegions(fits, sight);
  if (!best.regions.length && (role === 'table' || role === 'list')) {
    // One with no name of its own is called by the card or section that it is in.
    const around = regionsOf({ text }, isWithin, sight);
    return { ...regionsOf({ text: '', role }, testsFor(around.regions).holds, sight), fit: around.fit };
  }
  const mayBeSelector = !best.regions.length && !role && (looksLikeSelector(text) || isTagName(text));
  return mayBeSelector ? regionsOf({ ...target, by: 'css' }, isWithin, sight) : best;
}
