// What a person can see.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** @type {Box} */
const EVERYWHERE = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };

/** @param {Box | null} a @param {Box} b @returns {Box | null} their overlap, if it is more than a speck */
function overlap(a, b) {
  if (!a) return null;
  const [left, top] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  const [right, bottom] = [Math.min(a.right, b.right), Math.min(a.bottom, b.bottom)];
  return right - left > 1 && bottom - top > 1 ? { left, top, right, bottom } : null;
}

/** @returns {Box} */
function viewportBox() {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

/** @param {Box} box @returns {Point} */
function centreOf(box) {
  return { x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

/** @param {Box} box @param {Point} point @returns {boolean} */
function holdsPoint(box, { x, y }) {
  return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
}

/** @param {CSSStyleDeclaration} style @returns {boolean} whether its clip leaves nothing */
function isClippedAway({ clipPath, clip, position }) {
  if (clipPath === 'none') return position === 'absolute' && /^rect\(([01]px,? ?){4}\)/.test(clip);
  const [, shape, inside = ''] = clipPath.match(/^(\w+)\((.*?)( at .*| round .*)?\)/) ?? [];
  if (shape === 'circle' || shape === 'ellipse') return inside.split(' ').some((radius) => parseFloat(radius) === 0);
  if (shape === 'polygon') return [0, 1].some((axis) => new Set(inside.split(', ').map((corner) => parseFloat(corner.split(' ')[axis]))).size === 1);
  const [top, right = top, bottom = top, left = right] = inside.split(' ').map((side) => (side.endsWith('%') ? parseFloat(side) : 0));
  return shape === 'inset' && Math.max(top + bottom, left + right) >= 100;
}

/** @param {Element} element @returns {boolean} whether it has been turned around */
function facesAway(element) {
  let turn = new DOMMatrix();
  for (let up = /** @type {Element | null} */ (element); up; up = parentOf(up)) {
    const { transform, transformStyle } = getComputedStyle(up);
    if (up !== element && transformStyle !== 'preserve-3d') break;
    turn = new DOMMatrix(transform).multiply(turn);
  }
  return turn.m33 < 0;
}

/** @param {Element} element @param {'::before' | '::after'} side @returns {string} the words that its style draws there */
function generatedText(element, side) {
  const style = getComputedStyle(element, side);
  const { content } = style;
  if (!content.includes('"') || style.display === 'none' || style.visibility !== 'visible' || style.opacity === '0') return '';
  const strings = content.replace(/url\(".*?"\)| \/ ".*"$/g, '').match(/"(\\.|[^"\\])*"/g) ?? [];
  const text = strings.map((string) => string.slice(1, -1).replace(/\\a ?/g, ' ').replace(/\\(.)/g, '$1')).join('');
  if (!hasWords(text) || parseFloat(style.fontSize) < 4 || style.transform.startsWith('matrix(0, 0')) return '';
  return style.display === 'inline' ? text : ` ${text} `;
}

/**
 * @typedef {object} WayOfReading
 * @property {(element: Element) => string | null} [standIn] text to read in place of an element
 * @property {(node: Text, parent: Element) => string} [legible] what can be read of a text that is drawn
 * @property {boolean} [withGenerated] reads CSS `content` too, which takes much longer
 * @property {boolean} [keepsNames] remembers what each element is called, for many searches in one look
 * @property {boolean} [joinsLines] blocks that lie side by side are one line
 * @property {(element: Element, text: string) => string} [annotate] what to read for an element that has this text
 */

/** One look at the page. It remembers what it works out, so it must not outlive a change to the page. */
class Sight {
  /** @type {Map<Element, Box | null>} */
  #regions = new Map();
  /** @type {Map<Element, string>} */
  #texts = new Map();
  /** @type {Map<Element, CSSStyleDeclaration>} */
  #styles = new Map();
  #range = document.createRange();
  #way;
  /** @type {Map<Function, any>} */
  #facts = new Map();

  /** @param {WayOfReading} [way] */
  constructor(way = {}) {
    this.#way = way;
    /** @type {Map<Element, string[]> | null} */
    this.names = way.keepsNames ? new Map() : null;
  }

  /** @template T @param {(sight: Sight) => T} find something about the whole page @returns {T} found once in this look */
  once(find) {
    if (!this.#facts.has(find)) this.#facts.set(find, find(this));
    return this.#facts.get(find);
  }

  /** @template T @param {(element: Element, sight: Sight) => T} find @param {Element} element @returns {T} found once for it in this look */
  onceFor(find, element) {
    return cached(cached(this.#facts, find, () => new Map()), element, () => find(element, this));
  }

  /** @param {Element} element @returns {CSSStyleDeclaration} */
  #styleOf(element) {
    return cached(this.#styles, element, getComputedStyle);
  }

  /** @param {Function} find something that `once` is to find anew */
  forget(find) {
    this.#facts.delete(find);
  }

  /** @param {Element} element @returns {Box | null} where its own box can be seen, scrolling included */
  #regionAround(element) {
    const { position } = this.#styleOf(element);
    if (position === 'fixed') return viewportBox();
    const escapes = position === 'absolute';
    const holder = closestWhere(parentOf(element), (up) => !escapes || getComputedStyle(up).position !== 'static');
    if (holder) return this.regionInside(holder);
    const styles = [document.documentElement, document.body ?? document.documentElement].map((page) => getComputedStyle(page));
    // A modal dialog locks both directions for a while, but a page that locks only this one hides a drawer there.
    const narrow = styles.some((style) => /hidden|clip/.test(style.overflowX) && !/hidden|clip/.test(style.overflowY));
    const left = styles[0].direction === 'rtl' && !narrow ? -Infinity : -scrollX;
    return { top: -scrollY, bottom: Infinity, left, right: narrow ? innerWidth : Infinity };
  }

  /** @param {Element} element @returns {Box | null} where its content can be seen */
  regionInside(element) {
    let region = this.#regions.get(element);
    if (region !== undefined) return region;
    region = this.#regionAround(element);
    const style = this.#styleOf(element);
    const isPage = element === document.body || element === document.documentElement;
    if (isClippedAway(style) || (style.backfaceVisibility === 'hidden' && facesAway(element))) {
      region = null;
    } else if (isPage) {
      if (element.scrollTop > 0) region = EVERYWHERE;
    } else if (style.overflow !== 'visible' && !['inline', 'contents'].includes(style.display)) {
      const box = element.getBoundingClientRect();
      const across = style.overflowX === 'visible' ? EVERYWHERE : box;
      const down = style.overflowY === 'visible' ? EVERYWHERE : box;
      region = overlap(region, { left: across.left, right: across.right, top: down.top, bottom: down.bottom });
      if (region && /auto|scroll/.test(style.overflowX)) region = { ...region, left: -Infinity, right: Infinity };
      if (region && /auto|scroll/.test(style.overflowY)) region = { ...region, top: -Infinity, bottom: Infinity };
    }
    this.#regions.set(element, region);
    return region;
  }

  /** @param {Element} element @returns {boolean} */
  shows(element) {
    // A styled checkbox is often a transparent real one on top of a picture.
    const seeThrough = fitsCss(element, 'input[type=checkbox], input[type=radio], input[type=file], select');
    if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: !seeThrough })) {
      return getComputedStyle(element).display === 'contents' && this.textOf(element) !== '';
    }
    if (seeThrough && closestWhere(parentOf(element), (up) => getComputedStyle(up).opacity === '0')) return false;
    const box = element.getBoundingClientRect();
    if (overlap(this.#regionAround(element), box)) return this.regionInside(element) !== null;
    return box.width * box.height === 0 && childElementsOf(element).some((child) => this.shows(child));
  }

  /** @param {Element} element @returns {boolean} whether all that its children say is a part of what it says */
  readsChildrenOf(element) {
    const { display, contentVisibility, opacity } = this.#styleOf(element);
    return display !== 'none' && contentVisibility !== 'hidden' && opacity !== '0' && !fitsCss(element, 'br, input, select, textarea, details:not([open])');
  }

  /** @param {Element} element @returns {string} its visible text, white space folded */
  textOf(element) {
    return foldSpace(this.#read(element));
  }

  /** @param {Element} element @returns {string[]} its visible text, a line for each block */
  linesOf(element) {
    return this.#read(element).split('\n').map(foldSpace).filter(Boolean);
  }

  /** @param {Element} element @returns {string[]} as `linesOf`, with the marks that end clauses and group digits */
  markedLinesOf(element) {
    return this.#read(element).split('\n');
  }

  /** @param {Element} element @returns {string[]} as `markedLinesOf`, with each line split where a cell ends */
  markedCellsOf(element) {
    return this.#read(element).split(/[\n\t]/);
  }

  /** @param {Element} element @returns {string} */
  #read(element) {
    let text = this.#texts.get(element);
    if (text !== undefined) return text;
    text = this.#readAfresh(element);
    if (text && this.#way.annotate) text = this.#way.annotate(element, text);
    this.#texts.set(element, text);
    return text;
  }

  /** @param {Element} element @returns {string} */
  #readAfresh(element) {
    const style = this.#styleOf(element);
    const { display } = style;
    if (display === 'none' || style.contentVisibility === 'hidden') return '';
    const standIn = this.#way.standIn?.(element) ?? null;
    if (standIn === null && style.opacity === '0') return '';
    if (element instanceof HTMLBRElement) return this.#way.joinsLines ? '\t' : '\n';
    let text = standIn ?? this.#content(element, style);
    if (display === 'table-cell') return `${text.replaceAll('\n', '\t')}\t`;
    if (this.#way.joinsLines && /^(h[1-6]|p|a|button|label)$/.test(element.localName)) {
      text = text.replace(/(?<=\S)\s*\n\s*(?=\S)/g, '\t') + (/\S$/.test(text) ? CLAUSE_END : '');
    }
    if (!/^(inline|contents|ruby)/.test(display)) return `\n${text}\n`;
    if (this.#way.joinsLines && display !== 'contents' && display !== 'inline') text = text.replace(/^\s*\n|\n\s*$/g, '\t');
    const gap = (/** @type {string} */ a, /** @type {string} */ b) => (parseFloat(a) + parseFloat(b) >= (display === 'inline' ? 4 : 2) ? '\t' : '');
    return gap(style.marginLeft, style.paddingLeft) + text + gap(style.marginRight, style.paddingRight);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @returns {string} */
  #content(element, style) {
    // What was typed into a field is not the page's word, and would let a check prove its own test's input.
    if (fitsCss(element, 'input, select, textarea')) {
      if (!this.shows(element)) return '';
      if (element instanceof HTMLSelectElement) {
        const options = element.multiple || element.size > 1 ? element.options : element.selectedOptions;
        return `\t${[...options].map((option) => option.label).join('\t')}\t`;
      }
      return roleOf(element) === 'button' ? `\t${/** @type {HTMLInputElement} */ (element).value}\t` : '\t';
    }
    const closed = element instanceof HTMLDetailsElement && !element.open;
    const children = childrenOf(element);
    const isPainted = () => style.color !== 'rgba(0, 0, 0, 0)' || style.backgroundClip === 'text';
    const legible = !closed && children.some((child) => child instanceof Text) && isPainted() && style.visibility === 'visible';
    const isFlex = children.length > 1 && style.display.endsWith('flex');
    const generated = (/** @type {'::before' | '::after'} */ side) => {
      const words = this.#way.withGenerated ? generatedText(element, side) : '';
      return words && overlap(this.regionInside(element), element.getBoundingClientRect()) ? words : '';
    };
    // Looking at the end of a string that was built piece by piece copies all of it, so `text` is kept short.
    let [earlier, text] = ['', generated('::before')];
    /** @type {Node | null} the last child that had text */
    let last = null;
    for (const child of children) {
      if (child instanceof Element) {
        const own = !closed || child.localName === 'summary' ? this.#read(child) : '';
        const hasText = /\S/.test(own);
        // Flex items are blocks, but "$" and "19" that touch are one word; and boxes on a line that do not are two.
        const joined = /^\S/.test(own) && /\S/.test(text.slice(-1)) && child.previousSibling instanceof Element;
        const touching = hasText && (joined || isFlex) ? this.#touches(child) : null;
        if (touching) text = text.trimEnd() + own.trimStart();
        else if (hasText && this.#continuesLine(last, child, text)) text = `${text.trimEnd()}\t${own.trimStart()}`;
        else text += (touching === false ? '\t' : '') + own;
        if (hasText) last = child;
      } else if (child instanceof Text && legible) {
        const isDrawn = /\S/.test(child.data) && this.#drawn(child, element);
        const own = isDrawn ? (this.#way.legible?.(child, element) ?? child.data).replace(/[ \t\r\n\f]+/g, ' ') : ' ';
        text = isDrawn && this.#continuesLine(last, child, text) ? `${text.trimEnd()}\t${own}` : text + own;
        if (isDrawn) last = child;
      }
      const cut = last === child && text.length > 200 ? text.trimEnd().length - 1 : 0;
      if (cut > 0) [earlier, text] = [earlier + text.slice(0, cut), text.slice(cut)];
    }
    return earlier + text + generated('::after');
  }

  /**
   * @param {Node | null} last @param {Node} next @param {string} text what has been read before `next`
   * @returns {boolean} whether the two are blocks of one line each, side by side
   */
  #continuesLine(last, next, text) {
    if (!last || !this.#way.joinsLines) return false;
    const [before, own] = [last, next].map((node) => (node instanceof Element ? this.#read(node) : ''));
    if (!text.endsWith('\n') && !before.endsWith('\n') && !own.startsWith('\n')) return false;
    const isPanel = (/** @type {Node} */ node) => node instanceof Element && (fitsCss(node, 'section, article, aside, h1, h2, h3, h4') || node.querySelector('h1, h2, h3, h4') !== null);
    if (before.trim().includes('\n') || own.trim().includes('\n') || (isPanel(last) && isPanel(next))) return false;
    const [a, b] = [last, next].map((node) => {
      this.#range.selectNodeContents(node);
      return this.#range.getBoundingClientRect();
    });
    return Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;
  }

  /** @param {Element} element @returns {boolean | null} whether its text goes straight on from the last element's, if that can be told */
  #touches(element) {
    const [before, own] = [element.previousElementSibling, element].map((part) => {
      if (!part || part.firstElementChild || !part.textContent?.trim()) return null;
      this.#range.selectNodeContents(part);
      return this.#range.getBoundingClientRect();
    });
    if (!before || !own || own.top >= before.bottom || before.top >= own.bottom) return null;
    return Math.max(own.left - before.right, before.left - own.right) < 1.5;
  }

  /** @param {Text} node @param {Element} parent @returns {boolean} */
  #drawn(node, parent) {
    this.#range.selectNodeContents(node);
    return overlap(this.regionInside(parent), this.#range.getBoundingClientRect()) !== null;
  }
}
