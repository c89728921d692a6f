// What a picture leaves out: an element, a label with its value, or one line of a longer text.

/** @typedef {Element | Range} Hidden a range lies within one text node */

const IGNORED_TEXT = 'troupe-ignored';

/** @param {Text} text @returns {Range[]} one for each line that it is written in */
function lineRangesOf(text) {
  const keepsBreaks = getComputedStyle(parentOf(text) ?? document.documentElement).getPropertyValue('white-space-collapse') !== 'collapse';
  let start = 0;
  return (keepsBreaks ? text.data.split('\n') : [text.data]).map((line) => {
    const range = new Range();
    range.setStart(text, start);
    range.setEnd(text, start + line.length);
    start += line.length + 1;
    return range;
  });
}

/** @param {Element} holder @returns {Hidden[]} the texts, pictures and fields that it shows, in order */
function piecesIn(holder) {
  return childrenOf(holder).flatMap((child) => {
    if (child instanceof Text) return lineRangesOf(child).filter((range) => /\S/.test(range.toString()) && range.getClientRects().length);
    if (!(child instanceof Element)) return [];
    return fitsCss(child, 'img, svg, canvas, video, iframe, input, select, textarea') ? /** @type {Hidden[]} */ ([child]) : piecesIn(child);
  });
}

/**
 * @param {Element} holder @param {string} label @param {(piece: Range) => boolean} isOfLabel
 * @returns {Hidden[]} what is drawn on the label's line and, if that is the label alone, on the next; all of `holder` if it has no more
 */
function lineOfLabel(holder, label, isOfLabel) {
  const pieces = piecesIn(holder);
  const besides = (/** @type {Hidden[]} */ some) => pieces.filter((piece) => some.some((one) => sharesLine(one.getBoundingClientRect(), piece.getBoundingClientRect())));
  const line = besides(pieces.filter((piece) => piece instanceof Range && isOfLabel(piece)));
  const isAlone = line.length > 0 && line.every((piece) => piece instanceof Range) && squashed(line.join('')) === squashed(label);
  const next = isAlone ? pieces.indexOf(line[line.length - 1]) + 1 : pieces.length;
  const hidden = [...line, ...besides(pieces.slice(next, next + 1))];
  return !line.length || hidden.length >= pieces.length ? [holder] : hidden;
}

/** @param {Element} element @param {Target} target @param {Sight} sight @returns {Hidden[]} it, and its value if it is only a label */
function withValueOf(element, target, sight) {
  if (target.by || target.role || isControl(element)) return [element];
  if (squashed(sight.textOf(element)) !== squashed(target.text)) {
    // The text may run over several pieces, so each that has a word of it counts.
    const words = plain(target.text).split(' ');
    const hasAll = (/** @type {Hidden} */ piece) => squashed(piece.toString()).includes(squashed(target.text));
    return lineOfLabel(element, target.text, piecesIn(element).some(hasAll) ? hasAll : (piece) => words.some((word) => says(piece.toString(), word)));
  }
  const column = matchesOf({ text: target.text, role: 'cell' }, 'any', sight)?.elements ?? [];
  if (column.length && closestWhere(element, (up) => fitsCss(up, 'thead, [role=columnheader], tr:not(:has(td))'))) return column;
  const label = closestWhere(element, (up) => fitsCss(up, 'dt, th, td') && sight.textOf(up) === sight.textOf(element)) ?? element;
  let next = label.nextSibling;
  while (next && !(next instanceof Element) && !(next instanceof Text && /\S/.test(next.data))) next = next.nextSibling;
  if (next instanceof Text || next instanceof HTMLBRElement) return lineOfLabel(parentOf(label) ?? label, target.text, (piece) => label.contains(piece.startContainer));
  return next instanceof Element && (fitsCss(label, 'dt') || sharesLine(boxOf(label), boxOf(next))) ? [label, next] : [label];
}

/** A highlight changes no node, so the page cannot notice it. @param {Range} range */
function hideText(range) {
  const highlight = CSS.highlights.get(IGNORED_TEXT) ?? new Highlight();
  const [root, sheet] = [/** @type {Document} */ (range.startContainer.getRootNode()), new CSSStyleSheet()];
  sheet.replaceSync(`::highlight(${IGNORED_TEXT}) { color: transparent; text-shadow: none }`);
  root.adoptedStyleSheets.push(sheet);
  CSS.highlights.set(IGNORED_TEXT, highlight.add(range));
  afterPicture.push(() => {
    CSS.highlights.delete(IGNORED_TEXT);
    root.adoptedStyleSheets = root.adoptedStyleSheets.filter((other) => other !== sheet);
  });
}

/** Hides every match. @param {Target | null} target or else the regions of the innermost scope */
function leaveOutOfPicture(target) {
  const sight = new Sight();
  const { levels, problem } = confinement(sight);
  if (problem) return;
  const found = target
    ? nthOf(matchesOf(target, 'any', sight)?.elements ?? [], target.nth).flatMap((element) => withValueOf(element, target, sight))
    : (levels.at(-1) ?? []).flat(2).filter((node) => node instanceof Element);
  for (const part of found) {
    if (part instanceof Range) {
      hideText(part);
    } else {
      styleForPicture(part, { filter: 'opacity(0)', opacity: 0 });
      leftOutOfPicture.push(part);
    }
  }
}
