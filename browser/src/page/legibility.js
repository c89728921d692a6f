// Text must be readable: which of a page's words a person could read, and how often the page says something.

/** Colours that differ by less in each of red, green and blue look the same. */
const LEAST_CONTRAST = 10;
/** How many blocks are read for a text before the whole page is. */
const MOST_LIKELY_BLOCKS = 3;

/**
 * @typedef {object} TextSearch
 * @property {string} text
 * @property {boolean} [isForAbsence] a doubt counts as seeing it, since the check passes on what is not found
 * @property {boolean} [wasTyped] the test has typed this text, so a field that holds it shows nothing
 */

/** @param {Element} element @param {string} [pseudo] @returns {boolean} */
function paintsBackground(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  if (pseudo && style.content === 'none') return false;
  return style.backgroundImage !== 'none' || rgbaOf(style.backgroundColor)[3] > 0.03 || style.boxShadow.includes('inset');
}

/** @param {Document} root @returns {boolean} */
function asksForDark(root) {
  return root.querySelector('meta[name=color-scheme][content*=dark]') !== null;
}

/** @param {Element} element @param {number[]} ink @param {Point} point @returns {boolean} whether all behind it has that colour */
function blendsIn(element, ink, point) {
  const ground = closestWhere(element, (up) => paintsBackground(up));
  const style = getComputedStyle(ground ?? document.documentElement);
  const isCanvasWhite = () => window === top && !style.colorScheme.includes('dark') && !structure(asksForDark, document);
  if (ground ? style.backgroundImage !== 'none' || style.boxShadow.includes('inset') : !isCanvasWhite()) return false;
  const paper = ground ? rgbaOf(style.backgroundColor) : [255, 255, 255, 1];
  if (paper[3] < 0.97 || [0, 1, 2].some((part) => Math.abs(ink[part] - paper[part]) >= LEAST_CONTRAST)) return false;
  // White words often lie on a picture or a shape that is no ancestor of theirs.
  const liesBehind = (/** @type {Element} */ other) => {
    if (!holdsPoint(other.getBoundingClientRect(), point)) return false;
    const isPicture = fitsCss(other, 'img, video, canvas, iframe, svg :not(g, text, tspan)');
    return isPicture || (other !== ground && paintsBackground(other)) || ['::before', '::after'].some((side) => paintsBackground(other, side));
  };
  return ![ground ?? document.documentElement, ...allElements(ground ?? document)].some(liesBehind);
}

/** @param {Element} element @param {DOMRect} box of its text @returns {boolean} whether that leaves no mark that can be read */
function hasInvisibleInk(element, box) {
  const isBlurred = (/** @type {Element} */ up) => Number(getComputedStyle(up).filter.match(/blur\(([\d.]+)px/)?.[1]) >= 5;
  const opacity = opacityOf(element);
  if (opacity < 0.05 || box.height < 4 || closestWhere(element, isBlurred)) return true;
  const style = getComputedStyle(element);
  const isOutlined = element instanceof SVGElement ? style.stroke !== 'none' : parseFloat(style.webkitTextStrokeWidth) > 0;
  const isPaintedOtherwise = (/** @type {Element} */ up) => getComputedStyle(up).backgroundClip === 'text' || getComputedStyle(up).mixBlendMode !== 'normal';
  if (isOutlined || style.textShadow !== 'none' || closestWhere(element, isPaintedOtherwise)) return false;
  const colour = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  if (colour === 'none' || colour.startsWith('url(')) return colour === 'none';
  const ink = rgbaOf(colour);
  return ink[3] * opacity < 0.05 || blendsIn(element, ink, centreOf(box));
}

/** @param {Element} element @returns {boolean} whether it moves when the page or a panel is scrolled */
function canBeScrolled(element) {
  const scrolls = (/** @type {Element} */ up) => up === document.scrollingElement || /auto|scroll/.test(getComputedStyle(up).overflow);
  return closestWhere(element, (up) => (up.scrollHeight > up.clientHeight + 1 || up.scrollWidth > up.clientWidth + 1) && scrolls(up)) !== null;
}

/** @param {Element} element @param {DOMRect[]} lines of its text @param {boolean} isForAbsence @param {Sight} sight @returns {boolean} */
function isCovered(element, lines, isForAbsence, sight) {
  if (isBehindOpaqueCurtain(element, sight) || isUnderGeneratedLayer(element)) return true;
  const unfeltAt = (/** @type {Point} */ point) => {
    const liesThere = (/** @type {Element} */ layer) => [layer.getBoundingClientRect(), sight.regionInside(layer)].every((box) => box && holdsPoint(box, point));
    return sight.once(layersThatLetClicksThrough).filter((layer) => liesThere(layer) && (isPaintedOver(layer, element) || parentOf(layer) === element));
  };
  const hides = (/** @type {Element} */ cover) => {
    if (!isOpaque(cover) || (encloses(element, cover) && levelOf(cover, element) < 0)) return false;
    const isPassing = closestWhere(cover, (up) => isPopup(up) && !encloses(up, element)) !== null;
    // A row has not gone because a message happens to lie over it.
    if (isForAbsence) return !isPassing && !floatsOver(cover, element);
    return !(floatsOver(cover, element) && canBeScrolled(element));
  };
  const points = lines.flatMap(({ left, width, top, height }) => [0.1, 0.5, 0.9].map((share) => ({ x: left + width * share, y: top + height / 2 })));
  return points.length > 0 && points.every((point) => holdsPoint(viewportBox(), point) && [...coversAt(element, point), ...unfeltAt(point)].some(hides));
}

/** @returns {Box} what scrolling can reach. A dialog locks the page only for a while. */
function reachOfScrolling() {
  const [root, body] = [document.documentElement, document.body ?? document.documentElement].map((part) => getComputedStyle(part).overflowY);
  const isLocked = /hidden|clip/.test(root === 'visible' ? body : root) && !/auto|scroll/.test(body);
  return isLocked && window === top && !curtains().length ? { ...EVERYWHERE, top: 0, bottom: innerHeight } : EVERYWHERE;
}

/**
 * A text that is cut short, as by an ellipsis, can be read if its first word can.
 * @param {Text} node @param {Box} region @param {number} words how many the sought text has @returns {string}
 */
function unclippedWords(node, region, words) {
  const range = document.createRange();
  let spare = 0;
  return node.data.replace(/\S+/g, (word, at) => {
    range.setStart(node, at);
    range.setEnd(node, at + word.length);
    const box = range.getBoundingClientRect();
    const seen = overlap(region, box);
    const shows = seen && seen.bottom - seen.top > box.height / 3 && seen.right - seen.left > Math.min(box.width / 2, 12);
    spare = shows ? words : spare - 1;
    return spare > 0 ? word : CLAUSE_END;
  });
}

/** @param {Text} node @param {Element} parent @param {TextSearch} sought @param {Sight} sight @returns {string} */
function legiblePart(node, parent, { text, isForAbsence = false }, sight) {
  const range = document.createRange();
  range.selectNodeContents(node);
  const box = range.getBoundingClientRect();
  const drawnIn = closestWhere(parent, (up) => getComputedStyle(up).display !== 'contents') ?? parent;
  if (hasInvisibleInk(parent, box) || isCovered(drawnIn, [...range.getClientRects()].slice(0, 8), isForAbsence, sight)) return '';
  const inside = sight.regionInside(parent);
  const isInPanel = () => closestWhere(parent, (up) => sight.regionInside(up)?.top === -Infinity) !== null;
  const reach = sight.once(reachOfScrolling);
  const region = reach === EVERYWHERE || isInPanel() ? inside : overlap(inside, reach);
  if (!region) return '';
  const isWhole = holdsPoint(region, { x: box.left, y: box.top }) && holdsPoint(region, { x: box.right, y: box.bottom });
  return isWhole ? node.data : unclippedWords(node, region, foldSpace(text).split(' ').length);
}

/** @param {Element} element @param {TextSearch} sought @param {Sight} sight @returns {string | null} what a field or editor counts as showing */
function fieldAsText(element, { text, isForAbsence, wasTyped }, sight) {
  if (!isForAbsence && wasTyped && isStaleInput(element)) return ' ';
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) || !isTypeable(element)) return null;
  if (!says(element.value, text) || fitsCss(element, '[type=password], [type=range], [type=color]') || !sight.shows(element)) return null;
  const isQuery = () => /search|filter|^q$/i.test([element.type, element.name, roleOf(element), ...namesOf(element, null)].join(' ').trim());
  const counts = element.readOnly || element.disabled ? !typedInto.has(element) : isForAbsence && !wasTyped && !isQuery();
  return counts && !isBehindOpaqueCurtain(element, sight) ? `\t${element.value.replaceAll('\n', '\t')}\t` : null;
}

/**
 * @param {Element} scope @param {TextSearch} sought @param {boolean} withGenerated
 * @param {Sight} [known] what is known of the page, for a caller that reads many parts @param {Element} [block] all that is to be read of the scope
 * @returns {string[]} its lines, read closely where they may say the text
 */
function legibleLines(scope, sought, withGenerated, known, block) {
  const whole = plain(sought.text);
  const words = whole.split(' ');
  const overlaps = (/** @type {string} */ own, /** @type {number} */ cut) => own.endsWith(words.slice(0, cut).join(' ')) || own.startsWith(words.slice(cut).join(' '));
  const mayBePart = (/** @type {string} */ own) => whole.includes(own) || own.includes(whole) || words.some((_, cut) => cut > 0 && overlaps(own, cut));
  const way = confinedReading({
    withGenerated,
    joinsLines: true,
    standIn: (element) => fieldAsText(element, sought, known ?? sight),
    legible: (node, parent) => (mayBePart(plain(node.data)) ? legiblePart(node, parent, sought, known ?? sight) : node.data),
  }, known);
  const part = block && testsFor([[block]]);
  /** @type {Sight} */
  const sight = new Sight(part ? readingOnly({ admits: part.holds, mayHold: part.mayHold }, way) : way);
  return sight.markedLinesOf(scope);
}

/** @param {TextSearch} sought @param {boolean} withGenerated @returns {string[]} a line for each time that the page says it */
function linesSaying(sought, withGenerated) {
  const root = document.documentElement;
  const maySay = (/** @type {boolean} */ drawnToo) => new Snippets(root, sought.text, drawnToo).maySay(root);
  const lines = maySay(false) || (withGenerated && maySay(true)) ? legibleLines(root, sought, withGenerated) : [];
  return lines.flatMap((line) => (/\S/.test(line) ? occurrences(line, sought.text).map(() => foldSpace(line)) : []));
}

/** @param {Element} element @returns {boolean} whether no word or clause runs into it or out of it */
function standsApart(element) {
  const parent = parentOf(element);
  return /^(block|flow-root|list-item|table-row|flex|grid)$/.test(getComputedStyle(element).display) && !(parent && getComputedStyle(parent).display.endsWith('flex'));
}

/** As a rule one block has the text in one piece, and the rest of the page need not be read. @param {TextSearch} sought @returns {boolean} */
function pageSays(sought) {
  const [root, known] = [document.documentElement, new Sight()];
  const likely = new Snippets(root, sought.text).holders.filter((holder) => holder.checkVisibility() && confinement(known).mayHold(holder));
  const blockSays = (/** @type {Element} */ holder) => legibleLines(root, sought, false, known, closestWhere(holder, standsApart) ?? root).some((line) => says(line, sought.text));
  return likely.slice(0, MOST_LIKELY_BLOCKS).some(blockSays) || [false, true].some((withGenerated) => linesSaying(sought, withGenerated).length > 0);
}

/** @param {Element[]} parts of one thing, whose lines run on @param {TextSearch} sought @param {Sight} [known] @returns {boolean} */
function partsSay(parts, sought, known) {
  return [false, true].some((withGenerated) => says(parts.flatMap((part) => legibleLines(part, sought, withGenerated, known)).join('\t'), sought.text));
}
