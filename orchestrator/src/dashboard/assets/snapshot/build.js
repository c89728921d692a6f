// From a snapshot's nodes to elements. No markup is ever parsed into this document.
//
// A form's fields hide its own properties of the same name, so the methods of an element that has children are taken
// from their prototypes.

/** As deep as a browser's own parser goes. */
const DEEPEST = 512;
/** Text can be selected whatever the page said, and no scroll bar takes room that the page had. */
const VIEWING_CSS = "* { -webkit-user-select: text !important; user-select: text !important; } html { scrollbar-width: none; }";

/** @typedef {{elements: Map<number, Element>, roots: (Document | ShadowRoot)[]}} Built the elements by their nodes' positions */

/** @param {string} css */
function sheetOf(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

/** @param {TracedNode} node @param {string} name */
function attributeOf(node, name) {
  return node.a?.find(([own]) => own === name)?.[1];
}

/** What cannot be drawn as it was gets a look-alike. @param {HTMLElement} element @param {TracedNode} node */
function standIn(element, node) {
  if (node.states?.includes("masked")) {
    element.style.setProperty("background", "repeating-linear-gradient(45deg, #bbb 0 8px, #ddd 0 16px)", "important");
    element.title = "Left out, since it could show a secret";
  } else if (node.t === "canvas" && attributeOf(node, "src")) {
    element.style.backgroundImage = cssUrl(attributeOf(node, "src") ?? "");
    element.style.backgroundSize = "100% 100%";
  } else if (node.t === "frameset") {
    const tracks = (/** @type {string} */ name) => (attributeOf(node, name) ?? "*").split(",").map((size) => {
      return size.includes("*") ? `${parseFloat(size) || 1}fr` : `${parseFloat(size)}${size.includes("%") ? "%" : "px"}`;
    });
    const grid = `${tracks("rows").join(" ")} / ${tracks("cols").join(" ")}`;
    element.style.cssText = `display: grid; grid: ${grid}; height: ${node.d === 1 ? "100vh" : "100%"}`;
  } else if (node.t === "frame") element.style.cssText = "width: 100%; height: 100%; border: 0";
}

/** @param {TracedNode[]} nodes @param {Map<string, string>} sheets @param {Node} into @returns {Built} */
function buildNodes(nodes, sheets, into) {
  /** @type {Built} */
  const built = { elements: new Map(), roots: [] };
  /** By depth, where a node of that depth goes; nowhere, below what is left out. @type {(Node | undefined)[]} */
  const parents = [into];
  /** @type {Map<string, CSSStyleSheet>} hundreds of shadow roots may adopt one sheet */
  const adoptable = new Map([["", sheetOf(VIEWING_CSS)]]);
  const cssOf = (/** @type {string} */ blob) => offlineCss(sheets.get(blob) ?? "");
  const adopt = (/** @type {Document | ShadowRoot} */ root, /** @type {TracedNode} */ node) => {
    for (const blob of node.sheets ?? []) if (!adoptable.has(blob)) adoptable.set(blob, sheetOf(cssOf(blob)));
    root.adoptedStyleSheets = [...(node.sheets ?? []), ""].flatMap((blob) => adoptable.get(blob) ?? []);
    built.roots.push(root);
    return root;
  };
  /** @param {TracedNode} node @param {number} position @param {Node} holder @returns {Node | undefined} what takes its children */
  const add = (node, position, holder) => {
    const append = (/** @type {Node} */ child) => Node.prototype.appendChild.call(holder, child);
    // A style sheet comes only from `sheets`, where its addresses are seen to.
    if (holder instanceof HTMLStyleElement || holder instanceof SVGStyleElement) return undefined;
    if (!node.t) return void append(new Text(node.x));
    if (node.t === "#shadow-root") return adopt(Element.prototype.attachShadow.call(holder, { mode: "open" }), node);
    const element = allowedElement(node);
    if (!element) return undefined;
    setAllowedAttributes(element, node);
    if (element instanceof HTMLElement) standIn(element, node);
    if (node.t === "style") element.textContent = (node.sheets ?? []).map(cssOf).join("\n");
    if (node.t === "html" && position === 0) adopt(document, node);
    built.elements.set(position, element);
    return append(element);
  };
  nodes.forEach((node, position) => {
    if (!Number.isInteger(node.d) || node.d < 0 || node.d > DEEPEST) return;
    const holder = parents[node.d];
    parents.length = node.d + 1;
    try {
      if (holder) parents.push(add(node, position, holder));
    } catch {
      // A node that no page could have had, such as a second shadow root, is left out with all that is in it.
    }
  });
  return built;
}

/** What no attribute says. The element must be in the document. @param {Element} element @param {TracedNode} node */
function restoreState(element, { value, states = [] }) {
  if (element instanceof HTMLInputElement) {
    [element.checked, element.indeterminate] = [states.includes("checked"), states.includes("indeterminate")];
    if (value !== undefined && element.type !== "file") element.value = value;
  } else if (element instanceof HTMLTextAreaElement) element.value = value ?? element.value;
  else if (element instanceof HTMLOptionElement) element.selected = states.includes("selected");
  else if (element instanceof HTMLDialogElement && states.includes("modal")) {
    // While it is inert it cannot take the focus from the page around this frame.
    [element.open, element.inert] = [false, true];
    element.showModal();
    element.inert = false;
  }
  if (element instanceof HTMLElement && element.popover && states.includes("popover_open")) {
    element.popover = "manual";
    HTMLElement.prototype.showPopover.call(element);
  }
}

/** A `<use>` can name no other file here, so the icon is copied out of its sprite. @param {Element} use @param {TracedNode} node @param {Map<string, Blob>} assets */
async function copyIcon(use, node, assets) {
  const { key = "", fragment = "" } = storedAsset(attributeOf(node, "href") ?? attributeOf(node, "xlink:href") ?? "") ?? {};
  const id = `troupe-${key}-${fragment.slice(1)}`;
  const sprite = await assets.get(key)?.text();
  // A parsed document loads and runs nothing, and what is taken from it goes through the same lists as the rest.
  const icon = sprite && new DOMParser().parseFromString(sprite, "image/svg+xml").getElementById(fragment.slice(1));
  if (!icon) return;
  /** @type {(part: Element, depth: number) => TracedNode[]} */
  const flatten = (part, depth) => [
    { d: depth, t: part.localName, n: "svg", a: [...part.attributes].map(({ name, value }) => [name, part === icon && name === "id" ? id : value]) },
    ...[...part.children].flatMap((child) => flatten(child, depth + 1)),
  ];
  buildNodes([{ d: 0, t: "defs", n: "svg" }, ...flatten(icon, 1)], new Map(), use.parentNode ?? use);
  use.setAttribute("href", `#${id}`);
}
