// What lies over what: curtains such as a modal's backdrop, and things that cover others.

/** @param {string} colour @returns {number[]} red, green and blue up to 255, and alpha up to 1 */
function rgbaOf(colour) {
  if (colour.startsWith('rgb')) return [...(colour.match(/[\d.]+/g) ?? []).map(Number), 1].slice(0, 4);
  return structure(paintedRgbaOf, colour);
}

/** @param {string} colour in any notation @returns {number[]} */
function paintedRgbaOf(colour) {
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data].map((part, i) => (i < 3 ? part : part / 255));
}

/** @param {Element} element @returns {number} from 0 to 1, with that of all around it */
function opacityOf(element) {
  let total = 1;
  for (let up = /** @type {Element | null} */ (element); up; up = parentOf(up)) {
    const { opacity, filter } = getComputedStyle(up);
    total *= Number(opacity) * Number(filter.match(/opacity\(([\d.]+)\)/)?.[1] ?? 1);
  }
  return total;
}

/** @param {Element} element @param {string} [pseudo] @returns {boolean} whether nothing shows through its background */
function isOpaque(element, pseudo) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element, pseudo);
  const isSolidGradient = backgroundImage.includes('gradient(') && !backgroundImage.includes('rgba(');
  return (isSolidGradient || rgbaOf(backgroundColor)[3] > 0.97) && opacityOf(element) > 0.97 && getComputedStyle(element, pseudo).mixBlendMode === 'normal';
}

/** @param {Element} element @param {Element | null} context @returns {number} where it is painted among what `context` holds */
function levelOf(element, context) {
  let level = -0.5;
  for (let up = /** @type {Element | null} */ (element); up && up !== context; up = parentOf(up)) {
    if (fitsCss(up, ':modal, :popover-open')) return Infinity;
    const { position, zIndex, opacity, isolation, transform, translate, scale, filter, backdropFilter } = getComputedStyle(up);
    const isItem = /flex|grid/.test(getComputedStyle(parentOf(up) ?? up).display);
    const hasEffect = opacity !== '1' || isolation === 'isolate' || [transform, translate, scale, filter, backdropFilter].some((effect) => effect !== 'none');
    if ((position !== 'static' || isItem) && zIndex !== 'auto') level = Number(zIndex);
    else if (position === 'fixed' || position === 'sticky' || hasEffect) level = 0;
    else if (position !== 'static' && level === -0.5) level = 0;
  }
  return level;
}

/** By their styles, which also works out of view. @param {Element} upper @param {Element} lower @returns {boolean} */
function isPaintedOver(upper, lower) {
  const shared = sharedAncestorOf(upper, lower);
  if (shared === upper || shared === lower) return false;
  const [above, below] = [levelOf(upper, shared), levelOf(lower, shared)];
  return above === below ? Boolean(lower.compareDocumentPosition(upper) & Node.DOCUMENT_POSITION_FOLLOWING) : above > below;
}

/** @param {Element} element @returns {boolean} however the page is scrolled */
function fillsWindow(element) {
  const box = getComputedStyle(element).position === 'fixed' ? overlap(viewportBox(), element.getBoundingClientRect()) : null;
  return box !== null && (box.right - box.left) * (box.bottom - box.top) > 0.9 * innerWidth * innerHeight;
}

/** @returns {Element[]} what takes the mouse all over the window, the uppermost first */
function curtains() {
  return document.elementsFromPoint(innerWidth / 2, innerHeight / 2).filter((element) => fitsCss(element, 'dialog:modal') || fillsWindow(element));
}

/** @param {Element} element @param {Sight} sight @returns {boolean} whether something opaque lies over it and the whole window */
function isBehindOpaqueCurtain(element, sight) {
  const hides = (/** @type {Element} */ curtain) => (fillsWindow(curtain) && isOpaque(curtain)) || (fitsCss(curtain, ':modal') && isOpaque(curtain, '::backdrop'));
  return [...sight.once(curtains), ...sight.once(layersThatLetClicksThrough)].some((curtain) => hides(curtain) && isPaintedOver(curtain, element));
}

/** @param {Sight} sight @returns {Element[]} the opaque layers that the mouse passes through */
function layersThatLetClicksThrough(sight) {
  return allElements().filter((element) => {
    // The browser has to work out the style of what is not drawn, each time that it is asked.
    if (!element.checkVisibility()) return false;
    const style = getComputedStyle(element);
    return (style.position === 'absolute' || style.position === 'fixed') && style.pointerEvents === 'none' && sight.shows(element) && isOpaque(element);
  });
}

/** @param {Element} element @returns {boolean} whether a block that it is in draws an opaque `::before` or `::after` over all its content */
function isUnderGeneratedLayer(element) {
  const drawsLayer = (/** @type {Element} */ owner, /** @type {string} */ side) => {
    const style = getComputedStyle(owner, side);
    if (style.content === 'none' || style.position !== 'absolute' || style.display === 'none' || style.visibility !== 'visible') return false;
    const fills = [style.top, style.right, style.bottom, style.left].every((edge) => parseFloat(edge) <= 0) && style.transform === 'none' && style.scale === 'none';
    const [level, own] = [Number(style.zIndex) || 0, levelOf(element, owner)];
    const isPlain = style.opacity === '1' && style.mixBlendMode === 'normal' && style.clipPath === 'none' && style.maskImage === 'none';
    return fills && isPlain && getComputedStyle(owner).position !== 'static' && isOpaque(owner, side) && (level > own || (level === own && side === '::after'));
  };
  return closestWhere(element, (up) => drawsLayer(up, '::before') || drawsLayer(up, '::after')) !== null;
}

/** @param {Element} element @param {Point} point @returns {Element[]} what lies over it there, as far as the mouse can tell */
function coversAt(element, point) {
  const stack = /** @type {Document} */ (element.getRootNode()).elementsFromPoint(point.x, point.y);
  const above = stack.slice(0, Math.max(0, stack.indexOf(element)));
  return above.filter((cover) => !encloses(cover, element) && holdsPoint(cover.getBoundingClientRect(), point));
}

/** @param {Element} cover @param {Element} element @returns {boolean} whether it floats over a page that `element` scrolls with */
function floatsOver(cover, element) {
  const holder = closestWhere(cover, (up) => ['fixed', 'sticky'].includes(getComputedStyle(up).position));
  return holder !== null && !encloses(holder, element);
}

/** @param {Element} element @returns {boolean} whether it is a dialog, menu or message, which come and go */
function isPopup(element) {
  return /dialog|^(menu|listbox|tooltip|alert|status)$/.test(roleOf(element)) || fitsCss(element, ':popover-open');
}
