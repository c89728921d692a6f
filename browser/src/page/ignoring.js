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

/** @param {Element} holder @returns {Hidden[][]} its children, parted at each line break and each block */
function linesOfChildren(holder) {
  /** @type {Hidden[][]} */
  const lines = [[]];
  for (const child of childrenOf(holder)) {
    if (child instanceof Text) {
      const [first, ...later] = lineRangesOf(child);
      lines.at(-1)?.push(first);
      lines.push(...later.map((range) => [range]));
    } else if (child instanceof Element && child.checkVisibility()) {
      const isInline = child.localName !== 'br' && getComputedStyle(child).display.startsWith('inline');
      if (isInline) lines.at(-1)?.push(child);
      else lines.push(child.localName === 'br' ? [] : [child], []);
    }
  }
  return lines.filter((line) => line.some((part) => part instanceof Element || /\S/.test(part.toString())));
}

/** @param {Element} holder @param {string} text @returns {Hidden[]} its lines that say the text; all of it, if it has no other */
function linesSayingIn(holder, text) {
  const lines = linesOfChildren(holder);
  const textOfPart = (/** @type {Hidden} */ part) => (part instanceof Element ? part.textContent : part.toString());
  const saying = lines.filter((line) => squashed(line.map(textOfPart).join('')).includes(squashed(text)));
  return saying.length === lines.length || !saying.length ? [holder] : saying.flat();
}

/** @param {Element} element @param {Target} target @param {Sight} sight @returns {Hidden[]} it, and its value if it is only a label */
function withValueOf(element, target, sight) {
  if (target.by || target.role || isControl(element)) return [element];
  if (squashed(sight.textOf(element)) !== squashed(target.text)) return linesSayingIn(element, target.text);
  const column = matchesOf({ text: target.text, role: 'cell' }, 'any', sight)?.elements ?? [];
  if (column.length && closestWhere(element, (up) => fitsCss(up, 'thead, [role=columnheader], tr:not(:has(td))'))) return column;
  const label = closestWhere(element, (up) => fitsCss(up, 'dt, th, td') && sight.textOf(up) === sight.textOf(element)) ?? element;
  let next = label.nextSibling;
  while (next && !(next instanceof Element) && !(next instanceof Text && /\S/.test(next.data))) next = next.nextSibling;
  if (next instanceof Text) {
    const lines = linesOfChildren(parentOf(label) ?? label);
    const own = lines.filter((line) => line.some((part) => part === label || (part instanceof Range && part.startContainer === next && part.startOffset === 0)));
    return own.length === lines.length ? [parentOf(label) ?? label] : own.flat();
  }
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
