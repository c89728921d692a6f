// A still copy of the page, on which checks can be tried after the page itself has changed.

/** @typedef {{parent: number, text: string} | {parent: number, tag: string, attributes: string[][], style: number, value?: string | boolean}} CopiedNode `parent` and `style` are positions in the copy's lists */
/** @typedef {{title: string, nodes: CopiedNode[], styles: string[]}} Copy */

const MOST_COPIED_ELEMENTS = 20_000;
/** What decides whether a text can be read, and where it lies. */
const COPIED_STYLES = (
  'display visibility opacity position inset z-index float width height box-sizing margin padding border-width border-style border-collapse border-spacing overflow clip clip-path ' +
  'transform flex flex-flow order gap grid-template-columns grid-area color background-color font text-transform text-decoration-line text-indent white-space cursor pointer-events'
).split(' ');
/** These would run or load something, or restyle the copy. */
const UNCOPIED_TAGS = /^(script|style|link|meta|base|noscript|template|iframe|frame|object|embed|head)$/;
const UNCOPIED_ATTRIBUTES = /^(on|style$|src$|srcset$|poster$|background$|autofocus$|is$)/;

/** @returns {Copy | null} none of a page that is too large */
function copyPage() {
  if (allElements().length > MOST_COPIED_ELEMENTS) return null;
  /** @type {CopiedNode[]} */
  const nodes = [];
  /** @type {Map<string, number>} */
  const styles = new Map();
  const copy = (/** @type {Node} */ node, /** @type {number} */ parent) => {
    if (node instanceof Text) nodes.push({ parent, text: node.data.toWellFormed() });
    if (!(node instanceof Element) || UNCOPIED_TAGS.test(node.localName)) return;
    const computed = getComputedStyle(node);
    const style = COPIED_STYLES.map((name) => `${name}:${computed.getPropertyValue(name)}`).join(';');
    if (!styles.has(style)) styles.set(style, styles.size);
    const names = Element.prototype.getAttributeNames.call(node).filter((name) => !UNCOPIED_ATTRIBUTES.test(name));
    const attributes = names.map((name) => [name, (node.getAttribute(name) ?? '').toWellFormed()]);
    const value = node instanceof HTMLOptionElement ? node.selected : fitsCss(node, 'input:not([type=file]), textarea') ? fieldValues(/** @type {HTMLInputElement} */ (node))[0] : undefined;
    const place = nodes.push({ parent, tag: node.localName, attributes, style: Number(styles.get(style)), value: /** @type {string | boolean | undefined} */ (value) }) - 1;
    const copyGenerated = (/** @type {'::before' | '::after'} */ side) => nodes.push(...[generatedText(node, side)].filter(Boolean).map((text) => ({ parent: place, text })));
    copyGenerated('::before');
    for (const child of childrenOf(node)) copy(child, place);
    copyGenerated('::after');
  };
  copy(document.body ?? document.documentElement, -1);
  return { title: document.title, nodes, styles: [...styles.keys()] };
}

/** Draws `copy` in place of this document's body. @param {Copy} copy */
function showCopy({ title, nodes, styles }) {
  const made = nodes.map((node) => {
    if ('text' in node) return document.createTextNode(node.text);
    const element = document.createElement(/^[a-z][\w-]*$/i.test(node.tag) ? node.tag : 'span');
    for (const [name, value] of node.attributes) if (/^[a-z][\w-]*$/i.test(name)) element.setAttribute(name, value);
    element.style.cssText = styles[node.style];
    return element;
  });
  for (const [place, { parent }] of nodes.entries()) made[parent]?.appendChild(made[place]);
  for (const [place, node] of nodes.entries()) {
    if ('text' in node || node.value === undefined) continue;
    Object.assign(made[place], { [node.tag === 'option' ? 'selected' : typeof node.value === 'boolean' ? 'checked' : 'value']: node.value });
  }
  document.title = title;
  document.body.replaceWith(made[0]);
}
