// Where something lies from a landmark: near it, beside it, above or below it.

/** @typedef {'in' | 'near' | 'beside' | 'above' | 'below' | 'left_of' | 'right_of'} Place */

/** The gap in pixels up to which two things are near, unless they share a row. */
const NEAR = 200;
/** Boxes that overlap by less are taken to touch. */
const SLACK = 4;

/** `Math.min` takes only so many arguments. @param {Iterable<number>} numbers @returns {number} */
function leastOf(numbers) {
  let least = Infinity;
  for (const number of numbers) least = Math.min(least, number);
  return least;
}

/** @param {Node} node @returns {Box} */
function boxOfContents(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/** @param {Node} node @returns {Box} */
function boxOf(node) {
  return node instanceof Element ? node.getBoundingClientRect() : boxOfContents(node);
}

/** @param {Element} landmark @returns {Box} that of its words, which in a block may be far smaller than its own */
function inkOf(landmark) {
  return isControl(landmark) || !landmark.textContent?.trim() ? boxOf(landmark) : boxOfContents(landmark);
}

/** @param {Box} a @param {Box} b @returns {boolean} */
function sharesLine(a, b) {
  return Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
}

/** @param {Box} a @param {Box} b @returns {boolean} */
function sharesColumn(a, b) {
  return Math.min(a.right, b.right) > Math.max(a.left, b.left);
}

/** @param {Box} a @param {Box} b @returns {number} */
function gapBetween(a, b) {
  return Math.hypot(Math.max(0, a.left - b.right, b.left - a.right), Math.max(0, a.top - b.bottom, b.top - a.bottom));
}

/** @param {Element} element @param {Element} landmark @param {Sight} sight @returns {boolean} whether it belongs to a like row or card, and so to what that is called */
function isInAnotherRow(element, landmark, sight) {
  const shared = sharedAncestorOf(landmark, element);
  const [own, theirs] = [landmark, element].map((part) => closestWhere(part, (up) => parentOf(up) === shared));
  if (!own || !theirs || own === landmark || !hasCounterpart(landmark, own, theirs, sight)) return false;
  if (own === (closestWhere(landmark, isRow) ?? sight.onceFor(cardOf, landmark))) return true;
  // The landmark may be all that its row has. Blocks side by side are the cells of one row.
  const [a, b] = [own, theirs].map(boxOf);
  return (a.bottom <= b.top + SLACK || b.bottom <= a.top + SLACK) && sight.textOf(theirs) !== sight.textOf(element);
}

/** @param {Element} landmark @param {Sight} sight @returns {Element[]} if it is a label or a heading, the others of its kind or rank */
function rivalsOf(landmark, sight) {
  const own = closestWhere(landmark, (up) => headingLevel(up) || fitsCss(up, 'label, legend, dt'));
  const isLike = (/** @type {Element} */ other) => (own && headingLevel(own) ? headingLevel(other) && headingLevel(other) <= headingLevel(own) : other.localName === own?.localName && !other.querySelector('[type=checkbox], [type=radio]'));
  return own ? sight.once(titlesAndLabels).filter((other) => other !== own && isLike(other)) : [];
}

/** @param {Element} landmark @returns {Box} */
function blockAround(landmark) {
  return boxOf(closestWhere(landmark, (up) => getComputedStyle(up).display !== 'inline') ?? landmark);
}

/** @param {Element} landmark @param {Sight} sight @returns {{rivals: Set<Element>, top: number}} with the top of the next one below it */
function nextRivalOf(landmark, sight) {
  const [rivals, mark, block] = [rivalsOf(landmark, sight), inkOf(landmark), blockAround(landmark)];
  const below = rivals.map(boxOf).filter((box) => box.top >= mark.bottom - SLACK && sharesColumn(box, block));
  return { rivals: new Set(rivals), top: leastOf(below.map(({ top }) => top)) };
}

/** @param {Sight} sight @returns {Element[]} */
function titlesAndLabels(sight) {
  return allElements().filter((element) => (headingLevel(element) || fitsCss(element, 'label, legend, dt')) && sight.textOf(element));
}

/** @param {Element} element @param {Box} box of it, or of its text @param {Element} landmark @param {Sight} sight @returns {boolean} whether it lies in line with a like label, and so goes with that */
function isBesideAnother(element, box, landmark, sight) {
  const isLike = (/** @type {Element} */ other) => other !== landmark && other.localName === landmark.localName && other.className === landmark.className && !encloses(other, element);
  const isItsLabel = (/** @type {Element} */ other) => sight.textOf(other) !== '' && sharesLine(box, inkOf(other)) && sharesColumn(boxOf(other), boxOf(landmark));
  return !sharesLine(box, inkOf(landmark)) && siblingsOf(landmark).some((other) => isLike(other) && isItsLabel(other));
}

/** @param {Node} node @param {Place} place @param {Element} landmark @param {Sight} sight @returns {boolean} */
function liesAt(node, place, landmark, sight) {
  const element = node instanceof Element ? node : parentOf(node);
  if (!element || (node instanceof Element && encloses(node, landmark))) return false;
  // What follows a landmark in its own text, as "$19" does in "Total: $19", is beside it.
  if (encloses(landmark, element)) return ['near', 'beside', 'right_of'].includes(place);
  const [box, mark] = [boxOf(node instanceof Element ? (faceOf(node, sight) ?? node) : node), inkOf(landmark)];
  if ((place === 'near' || (node === element && isControl(element))) && isInAnotherRow(element, landmark, sight)) return false;
  const isInLine = sharesLine(box, mark);
  const block = blockAround(landmark);
  const isPastAnother = () => {
    const { rivals, top } = sight.onceFor(nextRivalOf, landmark);
    return top < box.bottom - SLACK && (node === element || !closestWhere(element, (up) => rivals.has(up)));
  };
  switch (place) {
    case 'near': {
      const isInItsRow = isInLine && encloses(closestWhere(landmark, isRow) ?? parentOf(landmark) ?? landmark, element);
      return isInItsRow || (gapBetween(box, mark) <= NEAR && !isBesideAnother(element, box, landmark, sight));
    }
    case 'beside': return isInLine;
    case 'left_of': return isInLine && box.right <= mark.left + SLACK;
    case 'right_of': return isInLine && box.left >= mark.right - SLACK;
    case 'above': return sharesColumn(box, block) && box.bottom <= mark.top + SLACK;
    default: return sharesColumn(box, block) && box.top >= mark.bottom - SLACK && !isPastAnother();
  }
}
