// A document as the flat list of nodes that a trace keeps: `TracedNode` in the protocol crate. No text is shortened, since
// half a secret would not be recognised. The files of this folder are sent to a document only when it is first traced.

/**
 * @typedef {object} TracedNode
 * @property {number} d its depth
 * @property {string} [t] its tag
 * @property {string} [n] its namespace
 * @property {[string, string][]} [a] its attributes
 * @property {string} [x] its text
 * @property {string} [value]
 * @property {string[]} [states]
 * @property {[number, number]} [scroll]
 */
/**
 * @typedef {object} Walk
 * @property {TracedNode[]} nodes
 * @property {Map<Node, number>} places
 * @property {[number, CSSStyleSheet][]} sheets each with the place of its node
 * @property {boolean} isCut
 */

const MOST_TRACED_NODES = 50_000;
const MOST_TRACED_CHARACTERS = 8_000_000;
const LONGEST_WALK_MS = 3000;
const LARGEST_TRACED_CANVAS = 4_000_000;
// About 2 MB in Base64. A longer one would use up the document's characters, and then not be stored.
const LONGEST_TRACED_PICTURE = 2_800_000;
const UNTRACED_TAGS = new Set(['script', 'noscript', 'template', 'meta', 'base', 'source', 'track', 'param']);
const UNTRACED_ATTRIBUTES = /^(on.*|srcdoc|srcset|sizes|nonce|integrity|ping|action|formaction|loading|.*[cx]srf.*)$/i;
/** @type {Record<string, string>} */
const TRACED_NAMESPACES = { 'http://www.w3.org/2000/svg': 'svg', 'http://www.w3.org/1998/Math/MathML': 'math' };

const PASSWORD_NAME = /pass(word|wd|phrase|code)[\d\]]*$/i;

/** @param {Element} element @returns {boolean} */
function isUntraced(element) {
  if (element instanceof HTMLLinkElement) return !element.sheet;
  return UNTRACED_TAGS.has(element.localName) || (element instanceof HTMLInputElement && element.type === 'hidden');
}

/** @param {Element} element @returns {string | undefined} the address of the picture that it shows */
function tracedPictureOf(element) {
  if (element instanceof HTMLImageElement) return element.currentSrc || element.src;
  if (!(element instanceof HTMLCanvasElement) || element.width * element.height > LARGEST_TRACED_CANVAS) return undefined;
  try {
    return element.checkVisibility() ? element.toDataURL() : undefined;
  } catch {
    // It has been drawn on with another site's picture.
    return undefined;
  }
}

/** @param {Element} element @param {boolean} hasValue its present value is kept, and so not the one that it began with @returns {[string, string][]} */
function tracedAttributesOf(element, hasValue) {
  /** @type {[string, string][]} */
  const kept = [];
  const picture = tracedPictureOf(element);
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    const value = Element.prototype.getAttribute.call(element, name) ?? '';
    const isToken = /^(data|hx)-/.test(name) && /[cx]srf/i.test(value);
    const isReplaced = (name === 'value' && hasValue) || (name === 'src' && picture !== undefined);
    if (!UNTRACED_ATTRIBUTES.test(name) && !isToken && !isReplaced && !/^\s*javascript:/i.test(value)) kept.push([name.toWellFormed(), value.toWellFormed()]);
  }
  if (picture && picture.length <= LONGEST_TRACED_PICTURE) kept.push(['src', picture]);
  return kept;
}

/** @param {Element} element @param {number} depth @param {Element | null} focused @returns {TracedNode} */
function tracedElement(element, depth, focused) {
  if (element instanceof HTMLLinkElement || element.localName === 'style') return { d: depth, t: 'style' };
  /** @type {TracedNode} */
  const node = { d: depth, t: element.localName.toWellFormed(), n: TRACED_NAMESPACES[element.namespaceURI ?? ''] };
  const states = [];
  if (element instanceof HTMLInputElement) {
    const isNamedSo = element.type === 'text' && [element.name, element.id].some((name) => PASSWORD_NAME.test(name));
    if (isPasswordField(element) || isNamedSo) knownPasswordFields.add(element);
    if (element.checked) states.push('checked');
    if (element.indeterminate) states.push('indeterminate');
    if (knownPasswordFields.has(element)) node.value = element.value && '••••••••';
    else if (!/^(checkbox|radio|file|submit|reset|button|image)$/.test(element.type)) node.value = element.value.toWellFormed();
  } else if (element instanceof HTMLTextAreaElement) node.value = element.value.toWellFormed();
  else if (element instanceof HTMLOptionElement && element.selected) states.push('selected');
  else if (element instanceof HTMLDialogElement && fitsCss(element, ':modal')) states.push('modal');
  const attributes = tracedAttributesOf(element, node.value !== undefined);
  if (attributes.some(([name]) => name === 'popover') && fitsCss(element, ':popover-open')) states.push('popover_open');
  if (element === focused && element !== document.body) states.push('focused');
  if (attributes.length) node.a = attributes;
  if (states.length) node.states = states;
  if (element !== document.scrollingElement && element.firstChild !== null && (element.scrollTop || element.scrollLeft)) {
    node.scroll = [Math.round(element.scrollLeft) || 0, Math.round(element.scrollTop) || 0];
  }
  return node;
}

/** With no recursion, so that no depth overflows the stack. @returns {Walk} */
function walkDocument() {
  /** @type {Walk} */
  const walk = { nodes: [], places: new Map(), sheets: [], isCut: false };
  const [focused, until] = [focusedElement(), performance.now() + LONGEST_WALK_MS];
  /** @type {[Node, number][]} */
  const waiting = document.documentElement ? [[document.documentElement, 0]] : [];
  for (let characters = 0, next; (next = waiting.pop()); ) {
    const [[node, depth], place] = [next, walk.nodes.length];
    if (node instanceof Element ? isUntraced(node) : !(node instanceof Text || node instanceof ShadowRoot)) continue;
    /** @type {TracedNode} */
    const traced = node instanceof Element ? tracedElement(node, depth, focused) : node instanceof Text ? { d: depth, x: node.data.toWellFormed() } : { d: depth, t: '#shadow-root' };
    characters += (traced.x ?? traced.value ?? '').length + (traced.a ?? []).reduce((sum, [name, value]) => sum + name.length + value.length, 0);
    walk.isCut = place >= MOST_TRACED_NODES || characters > MOST_TRACED_CHARACTERS || (place % 256 === 255 && performance.now() > until);
    if (walk.isCut) break;
    walk.nodes.push(traced);
    walk.places.set(node, place);
    if (traced.t === 'style') {
      const { sheet } = /** @type {HTMLStyleElement} */ (node);
      if (sheet) walk.sheets.push([place, sheet]);
      continue;
    }
    const adopted = node instanceof ShadowRoot ? node.adoptedStyleSheets : depth === 0 ? document.adoptedStyleSheets : [];
    for (const sheet of adopted) walk.sheets.push([place, sheet]);
    // What is inside a frame's tags is unparsed markup, which nobody sees.
    if (node instanceof HTMLIFrameElement) continue;
    for (let child = node.lastChild; child; child = child.previousSibling) waiting.push([child, depth + 1]);
    const shadow = node instanceof Element && shadowOf(node);
    if (shadow) waiting.push([shadow, depth + 1]);
  }
  return walk;
}

/** @param {Walk} walk @returns {number[]} the places of the texts that show, in the order in which slots draw them */
function drawnTexts({ places }) {
  const drawn = [];
  /** @type {Node[]} */
  const waiting = document.documentElement ? [document.documentElement] : [];
  for (let node; (node = waiting.pop()); ) {
    const place = places.get(node);
    if (place === undefined) continue;
    if (!(node instanceof Element)) drawn.push(place);
    else if (getComputedStyle(node).display !== 'none') for (const child of [...childrenOf(node)].reverse()) waiting.push(child);
  }
  return drawn;
}
