// The document as it is drawn, through slots and shadow roots. These files run as one script in each frame, in a world
// of their own, out of the page's reach. Nothing here shortens text: that is done after secrets have been taken out.

/** @type {WeakMap<Element, ShadowRoot>} only DevTools can find these */
const closedRoots = new WeakMap();

/** @param {ShadowRoot} root */
function adoptRoot(root) {
  closedRoots.set(root.host, root);
}

/** @param {Element} element @returns {ShadowRoot | undefined} */
function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** @param {Node} node @returns {Element | null} */
function parentOf(node) {
  const slots = closedRoots.get(/** @type {Element} */ (node.parentNode))?.querySelectorAll('slot');
  const slot = slots && [...slots].find((one) => one.assignedNodes().includes(node));
  const parent = slot ?? /** @type {Element} */ (node).assignedSlot ?? node.parentNode;
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

/** @param {Element} element @returns {Iterable<Node>} */
function childrenOf(element) {
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return slotted.length ? slotted : (shadowOf(element) ?? element).childNodes;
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

/** @param {Element | null} element @param {(ancestor: Element) => unknown} test @returns {Element | null} */
function closestWhere(element, test) {
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/** @param {Element} outer @param {Element | null} inner @returns {boolean} */
function encloses(outer, inner) {
  return closestWhere(inner, (ancestor) => ancestor === outer) !== null;
}

/**
 * @param {ParentNode} root @param {(host: Element) => ShadowRoot | null | undefined} enter @param {Element[]} all
 * @returns {Element[]} in order
 */
function allElements(root = document, enter = shadowOf, all = []) {
  for (const element of root.querySelectorAll('*')) {
    all.push(element);
    const shadow = enter(element);
    if (shadow) allElements(shadow, enter, all);
  }
  return all;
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

/** @returns {Element | null} */
function focusedElement() {
  let focused = document.activeElement;
  for (let inner; focused && (inner = shadowOf(focused)?.activeElement); ) focused = inner;
  return focused;
}
