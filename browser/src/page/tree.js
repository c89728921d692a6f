// The document as it is drawn, through slots and shadow roots. These files run as one script in each frame, in a world
// of their own, out of the page's reach. Nothing here shortens text: that is done after secrets have been taken out.

/** @type {WeakMap<Element, ShadowRoot>} only DevTools can find these */
const closedRoots = new WeakMap();

/** @type {WeakMap<Element, ShadowRoot> | null} further ones, only while a trace is being taken */
let rootsOfTrace = null;

/** @param {Element} element @returns {ShadowRoot | undefined} */
function closedRootOf(element) {
  return closedRoots.get(element) ?? rootsOfTrace?.get(element);
}

/** @param {ShadowRoot} root */
function adoptRoot(root) {
  closedRoots.set(root.host, root);
}

/** @param {Element} element @returns {ShadowRoot | undefined} */
function shadowOf(element) {
  return element.shadowRoot ?? closedRootOf(element);
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const slots = closedRootOf(/** @type {Element} */ (node.parentNode))?.querySelectorAll('slot');
  const slot = slots && [...slots].find((one) => one.assignedNodes().includes(node));
  const parent = slot ?? /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** @param {Element} element @returns {Node[]} */
function childrenOf(element) {
  const children = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  // Several times as fast as `childNodes`, which also leaves a list with each node.
  if (!children.length) for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

// A form's fields hide its own properties of the same name, in our world too. So those whose names are plain words,
// which a field may well have, are never read from an element that may be a form.

/** @param {Element} element @param {string} selector @returns {boolean} */
function fitsCss(element, selector) {
  return Element.prototype.matches.call(element, selector);
}

/** @param {Node | null} node @returns {Element[]} as written, with no regard to slots and shadow roots */
function childElementsOf(node) {
  return [...(node?.childNodes ?? [])].filter((child) => child instanceof Element);
}

/** @param {Element} element @returns {Element[]} with itself */
function siblingsOf(element) {
  return structure(childElementsOf, element.parentNode);
}

/** @param {Element | null} element @param {(ancestor: Element) => unknown} test @returns {Element | null} */
function closestWhere(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** @param {Element} outer @param {Element | null} inner @returns {boolean} */
function encloses(outer, inner) {
  return closestWhere(inner, (ancestor) => ancestor === outer) !== null;
}

/** @param {Element} a @param {Element} b @returns {Element | null} the innermost that encloses both */
function sharedAncestorOf(a, b) {
  const aroundB = new Set();
  for (let up = /** @type {Element | null} */ (b); up; up = parentOf(up)) aroundB.add(up);
  return closestWhere(a, (up) => aroundB.has(up));
}

/**
 * @param {ParentNode} root @param {(host: Element) => ShadowRoot | null | undefined} enter @param {Element[]} all
 * @returns {Element[]} in order
 */
function allElements(root = document, enter = shadowOf, all = []) {
  const elements = root.querySelectorAll('*');
  for (let place = 0, { length } = elements; place < length; place++) {
    const element = elements[place];
    all.push(element);
    const shadow = enter(element);
    if (shadow) allElements(shadow, enter, all);
  }
  return all;
}

/** @param {Element} scope @returns {Element[]} it and all that it encloses, in order */
function elementsWithin(scope) {
  const shadow = shadowOf(scope);
  const own = allElements(scope, shadowOf, shadow ? allElements(shadow, shadowOf, [scope]) : [scope]);
  // A slot draws what is written outside it.
  const borrows = scope.getRootNode() !== document && own.some((element) => element instanceof HTMLSlotElement);
  return borrows ? elementsWithin(/** @type {ShadowRoot} */ (scope.getRootNode()).host).filter((element) => encloses(scope, element)) : own;
}

/** @param {Document} root @returns {Map<Element, number>} */
function placesIn(root) {
  return new Map(allElements(root).map((element, place) => [element, place]));
}

/** @param {Element[]} elements @returns {Element[]} in the order of `allElements` */
function inDocumentOrder(elements) {
  const placeOf = (/** @type {Element} */ element) => structure(placesIn, document).get(element) ?? 0;
  return elements.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** @returns {Element[]} the same whether or not closed roots have been looked for */
function openElements() {
  return allElements(document, (host) => host.shadowRoot);
}

/** @param {number} x @param {number} y @returns {Element | null} */
function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/**
 * Every answer tells how large the document is, since looking at a larger one may take longer.
 * @param {unknown} answer @returns {unknown[] | Promise<unknown[]>}
 */
function withSize(answer) {
  return answer instanceof Promise ? answer.then(withSize) : [answer, document.getElementsByTagName('*').length];
}

/** @returns {Element | null} */
function focusedElement() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement); ) focused = inner;
  return focused;
}
