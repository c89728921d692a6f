// The elements and attributes of a snapshot that are drawn. None of them runs a script, loads or navigates.

/** @param {string} names */
const nameSet = (names) => new Set(names.trim().split(/\s+/));

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const HTML_TAGS = nameSet(`
  a abbr acronym address area article aside audio b bdi bdo big blockquote body br button canvas caption center cite
  code col colgroup data datalist dd del details dfn dialog dir div dl dt em fieldset figcaption figure font footer form
  h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe img input ins kbd label legend li main map mark marquee menu
  meter nav nobr ol optgroup option output p picture pre progress q rp rt ruby s samp search section select
  selectedcontent slot small span strike strong style sub summary sup table tbody td textarea tfoot th thead time title
  tr tt u ul var video wbr xmp`);
/** No animation is among them, since one can set an `href`. */
const SVG_TAGS = nameSet(`
  a circle clipPath defs desc ellipse feBlend feColorMatrix feComponentTransfer feComposite feDropShadow feFlood feFuncA
  feFuncB feFuncG feFuncR feGaussianBlur feMerge feMergeNode feMorphology feOffset filter foreignObject g image line
  linearGradient marker mask path pattern polygon polyline radialGradient rect stop style svg switch symbol text
  textPath title tspan use`);
const MATH_TAGS = nameSet(`
  annotation math merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt
  mstyle msub msubsup msup mtable mtd mtext mtr munder munderover semantics`);
/** What is inside these never showed. Any other element that is not allowed becomes a plain box. */
const UNSEEN_TAGS = nameSet("base link meta noembed noframes noscript param script source template track");

const HTML_ATTRIBUTES = nameSet(`
  align alt bgcolor border cellpadding cellspacing checked class clear color cols colspan contenteditable controls
  datetime dir disabled exportparts face for frameborder headers height hidden high hspace id label lang low max
  maxlength media min minlength multiple noshade nowrap open optimum part pattern placeholder popover readonly rel
  required reversed role rows rowspan scope scrolling selected size slot span start step tabindex target text title type
  valign value vspace width wrap`);
/** On others, such as a form or a picture, a name would hide the document's own property of that name. */
const NAMED_TAGS = nameSet("button details fieldset input output select slot textarea");

/** @param {TracedNode} node @returns {Element | undefined} with no attributes yet */
function allowedElement({ t: tag = "", n: namespace }) {
  if (UNSEEN_TAGS.has(tag)) return undefined;
  if (namespace === "svg") return SVG_TAGS.has(tag) ? document.createElementNS(SVG_NAMESPACE, tag) : undefined;
  if (namespace === "math") return document.createElementNS("http://www.w3.org/1998/Math/MathML", MATH_TAGS.has(tag) ? tag : "mrow");
  if (tag === "frame") return document.createElement("iframe");
  if (!/^[a-z][a-z\d._]*-[a-z\d._-]*$/.test(tag)) return document.createElement(HTML_TAGS.has(tag) ? tag : "span");
  try {
    // Pages hide their custom elements until those are `:defined`.
    if (!customElements.get(tag)) customElements.define(tag, class extends HTMLElement {});
  } catch {
    // A few names with a hyphen are reserved. They make plain elements.
  }
  return document.createElement(tag);
}

/** @param {Element} element @param {string} name @param {string} value @returns {string | undefined} what it may be set to */
function allowedValue(element, name, value) {
  const [tag, isHtml] = [element.localName, element instanceof HTMLElement];
  if (!/^[a-z_][\w.-]*$/i.test(name) || /^(on[a-z]*|autofocus|inert|is|nonce)$/i.test(name)) return undefined;
  if (name === "style") return offlineCss(value);
  if (name === "href") {
    // It still looks like a link.
    if (tag === "a") return "#";
    if (tag === "image") return offlineAddress(value);
    return element instanceof SVGElement && value.startsWith("#") ? value : undefined;
  }
  if (["img src", "input src", "video poster"].includes(`${tag} ${name}`)) return offlineAddress(value);
  // In SVG, attributes such as `fill` and `mask` are CSS.
  if (!isHtml) return offlineCss(value);
  if (name === "name") return NAMED_TAGS.has(tag) || tag.includes("-") ? value : undefined;
  // These mean nothing to the browser, and style sheets select by them.
  const isPagesOwn = /[-_]/.test(name) || tag.includes("-");
  return isPagesOwn || HTML_ATTRIBUTES.has(name) ? value : undefined;
}

/** @param {Element} element @param {TracedNode} node */
function setAllowedAttributes(element, node) {
  for (const [written, value] of node.a ?? []) {
    const name = written === "xlink:href" ? "href" : written;
    const allowed = allowedValue(element, name, value);
    if (allowed !== undefined) element.setAttribute(name, allowed);
    // For whoever inspects it.
    if (name === "href" && element.localName === "a") element.setAttribute("data-original-href", value);
  }
  // Dragging over a link then selects its text.
  if (element instanceof HTMLAnchorElement) element.draggable = false;
}
