// Marks the step's target and what is pointed at, and tells the words for the latter.

/** Longer words are a paragraph, and no name. */
const LONGEST_WORDS = 100;

/** @param {Element} element */
const boxOf = (element) => Element.prototype.getBoundingClientRect.call(element);

/** @param {Node} node @returns {Element | null} the element that it is drawn in */
function drawnIn(node) {
  const read = (/** @type {object} */ prototype, /** @type {string} */ name) => Reflect.get(prototype, name, node);
  const holder = read(Element.prototype, "assignedSlot") ?? read(Node.prototype, "parentNode");
  return holder instanceof ShadowRoot ? holder.host : holder instanceof Element ? holder : null;
}

/** `scrollIntoView` would scroll the page around this frame too. @param {Element} element */
function bringIntoView(element) {
  for (let up = drawnIn(element); up; up = drawnIn(up)) {
    const isPage = up === document.documentElement;
    const [own, view] = [boxOf(element), isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(up)];
    /** @type {(start: "left" | "top", size: "width" | "height") => number} */
    const shift = (start, size) => {
      const offset = own[start] - view[start];
      return offset >= 0 && offset + Math.min(own[size], view[size] / 2) <= view[size] ? 0 : offset - Math.max(view[size] - own[size], 0) / 2;
    };
    /** @type {ScrollToOptions} */
    const move = { left: shift("left", "width"), top: shift("top", "height"), behavior: "instant" };
    if (isPage) scrollBy(move);
    else if (up !== document.scrollingElement) Reflect.apply(Element.prototype.scrollBy, up, [move]);
  }
}

/** A box above all of the page, which follows an element. @param {string} name @param {string} colour as red, green and blue */
function makeMark(name, colour) {
  const mark = document.createElement("troupe-mark");
  mark.popover = "manual";
  mark.dataset.marks = name;
  /** @type {Element | undefined} */
  let marked;
  const place = () => {
    const box = marked && boxOf(marked);
    const shape = box && box.width + box.height > 0 ? `display: block; left: ${box.left}px; top: ${box.top}px; width: ${box.width}px; height: ${box.height}px` : "display: none";
    const look = `all: initial; position: fixed; pointer-events: none; border-radius: 2px; outline: 3px solid rgb(${colour}); outline-offset: 2px; background: rgb(${colour} / 12%); ${shape};`;
    mark.style.cssText = look.replaceAll(";", " !important;");
  };
  document.documentElement.append(mark);
  // Only a popover can be drawn above a modal dialog. The page's own rules for backdrops are not meant for it.
  document.adoptedStyleSheets.push(sheetOf("troupe-mark::backdrop { display: none !important; }"));
  mark.showPopover();
  place();
  return { place, follow: (/** @type {Element | undefined} */ element) => ((marked = element), place()) };
}

/**
 * Those of the control that it is part of, which were proved on the live page; else its own text.
 * @param {Element} pointed @param {Map<Element, TracedNode>} nodes @returns {{element: Element, at: Pointed} | undefined}
 */
function wordsFor(pointed, nodes) {
  for (let up = /** @type {Element | null} */ (pointed); up; up = drawnIn(up)) {
    const element = (up instanceof HTMLLabelElement && up.control) || up;
    const words = nodes.get(element)?.words;
    if (words) return { element, at: { words, isProved: true } };
  }
  for (let up = /** @type {Element | null} */ (pointed); up && up !== document.body; up = drawnIn(up)) {
    const node = nodes.get(up) ?? { d: 0 };
    const labels = [.../** @type {HTMLInputElement} */ (up).labels instanceof NodeList ? (/** @type {HTMLInputElement} */ (up).labels ?? []) : []];
    const shown = up instanceof HTMLElement && !(up instanceof HTMLSelectElement) ? Reflect.get(HTMLElement.prototype, "innerText", up) : "";
    const names = [labels[0]?.innerText, shown, ...["aria-label", "alt", "placeholder", "title"].map((name) => attributeOf(node, name))];
    const text = names.map((name) => name?.trim() ?? "").find((name) => name !== "");
    if (!text) continue;
    if (text.length > LONGEST_WORDS || text.includes("\n")) return undefined;
    return { element: up, at: { words: JSON.stringify(text.replace(/\s+/g, " ")), isProved: false } };
  }
  return undefined;
}

/** @param {Built} built @param {TracedNode[]} traced @param {Element | undefined} target */
function startMarking({ elements, roots }, traced, target) {
  const nodes = new Map([...elements].map(([position, element]) => [element, traced[position]]));
  const [targetMark, pointerMark] = [makeMark("target", "230 30 120"), makeMark("pointed", "42 110 230")];
  const placeBoth = () => [targetMark, pointerMark].forEach((mark) => mark.place());
  targetMark.follow(target);
  // An event of scrolling does not leave its shadow root.
  for (const root of roots) root.addEventListener("scroll", placeBoth, true);
  const point = (/** @type {"pointed" | "picked"} */ kind, /** @type {Event} */ event) => {
    const [inner] = event.composedPath();
    const found = inner instanceof Element ? wordsFor(inner, nodes) : undefined;
    pointerMark.follow(found?.element);
    tellParent({ kind, at: found?.at ?? null });
  };
  /** @type {EventTarget | undefined} */
  let latest;
  // A disabled control gets these, though it gets no click.
  addEventListener("pointerup", (event) => point("picked", event), true);
  addEventListener("pointermove", (event) => {
    if (latest !== (latest = event.composedPath()[0])) point("pointed", event);
  }, true);
  addEventListener("pointerout", (event) => {
    if (event.relatedTarget || event.pointerType === "touch") return;
    pointerMark.follow((latest = undefined));
    tellParent({ kind: "pointed", at: null });
  }, true);
  return placeBoth;
}
