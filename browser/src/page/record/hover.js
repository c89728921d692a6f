// Whether what is pressed shows only because the mouse is over something else, which a step then has to point at first.

/** Beyond this, following the mouse would slow the page down. */
const MOST_ELEMENTS_FOLLOWED = 5000;

/** @type {{element: Element, drawn: Set<Element>}[]} what the mouse has entered since the last deed, and what was drawn just before */
let hoverTrail = [];

/** @param {Element} element */
function noteHover(element) {
  if (document.querySelectorAll('*').length <= MOST_ELEMENTS_FOLLOWED) hoverTrail = [...hoverTrail.slice(-15), { element, drawn: drawnElements() }];
}

/** @param {CSSRuleList} rules @param {string} outer the selector that they are nested in @returns {string[]} those that show something while another is under the mouse */
function revealingSelectors(rules, outer) {
  return [...rules].flatMap((rule) => {
    const selector = rule instanceof CSSStyleRule ? rule.selectorText.replaceAll('&', `:is(${outer})`) : outer;
    const { style, cssRules } = /** @type {Partial<CSSStyleRule>} */ (rule);
    const shows = style && ((style.display && style.display !== 'none') || style.visibility === 'visible' || Number(style.opacity) > 0);
    return [...(shows && /:hover[^,]*[\s>+~][^\s,]/.test(selector) ? [selector] : []), ...(cssRules?.length ? revealingSelectors(cssRules, selector) : [])];
  });
}

/** @param {Element} element @returns {Element | null} the part around it that a `:hover` rule shows */
function revealedByStyle(element) {
  const root = /** @type {Document} */ (element.getRootNode());
  const selectors = [...root.styleSheets, ...root.adoptedStyleSheets].flatMap((sheet) => {
    try {
      return revealingSelectors(sheet.cssRules, ':root');
    } catch {
      // That of another site cannot be read.
      return [];
    }
  }).filter((selector) => CSS.supports(`selector(:is(${selector}))`));
  return selectors.length ? closestWhere(element, (up) => fitsCss(up, `:is(${selectors.join()})`)) : null;
}

/** For styles that cannot be read. @param {Element} element @param {Sight} sight @returns {boolean} whether every other row has its like, hidden */
function isHiddenInOtherRows(element, sight) {
  const row = closestWhere(element, isRow);
  const likeIn = (/** @type {Element} */ other) => allElements(other).find((part) => part.localName === element.localName && ['class', 'type'].every((name) => part.getAttribute(name) === element.getAttribute(name)) && part.textContent === element.textContent);
  const like = childElementsOf(row?.parentNode ?? null).filter((other) => other !== row && sight.shows(other)).slice(0, 5).flatMap((other) => likeIn(other) ?? []);
  return like.length > 0 && like.every((one) => !sight.shows(one));
}

/** @param {Element} revealed @param {Sight} sight @returns {Element | undefined} the nearest thing outside it that can be named */
function handleOf(revealed, sight) {
  const isOutside = (/** @type {Element} */ part) => !encloses(revealed, part) && !encloses(part, revealed);
  for (let up = parentOf(revealed); up && up !== document.body; up = parentOf(up)) {
    const handle = hasOwnText(up) ? up : (firstTextIn(up, sight, isOutside) ?? allElements(up).find((part) => isOutside(part) && WANTED.any(part) && sight.shows(part)));
    if (handle) return closestWhere(handle, isControl) ?? handle;
  }
  return undefined;
}

/** @param {Element} element @param {Sight} sight @returns {Element | undefined} what the mouse entered just before a script drew it */
function revealerByScript(element, sight) {
  const entry = hoverTrail.findLast(({ drawn }) => !drawn.has(element));
  if (!entry?.element.isConnected || !sight.shows(entry.element) || isOutOfReach(entry.element, sight)) return undefined;
  const revealed = closestWhere(element, (up) => entry.drawn.has(parentOf(up) ?? up)) ?? element;
  const floats = closestWhere(element, (up) => encloses(revealed, up) && ['absolute', 'fixed'].includes(getComputedStyle(up).position)) !== null;
  const holder = parentOf(revealed) ?? revealed;
  if (encloses(entry.element, revealed)) return entry.element === holder || isRow(entry.element) ? handleOf(revealed, sight) : undefined;
  return floats || encloses(closestWhere(revealed, isRow) ?? revealed, entry.element) ? pressedThing(entry.element, sight) : undefined;
}

/** @param {Element} element @param {Sight} sight @returns {Element[]} what to point at, in turn, for it to show */
function hoversFor(element, sight) {
  /** @type {Element[]} */
  const chain = [];
  for (let shown = element; chain.length < 3; shown = chain[0]) {
    const revealed = revealedByStyle(shown) ?? (isControl(shown) && !isTypeable(shown) && isHiddenInOtherRows(shown, sight) ? shown : null);
    const handle = revealed ? handleOf(revealed, sight) : revealerByScript(shown, sight);
    if (!handle || handle === element || chain.includes(handle)) break;
    chain.unshift(handle);
  }
  return chain;
}
