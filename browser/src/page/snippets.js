// Where a text may be, told from the document's snippets alone: its text nodes, values and generated words. Reading an
// element as a person sees it costs many times as much, so only those that may say the text are read.

/** @param {string} text @returns {string} its letters and digits, which no way of comparing texts tells apart */
function skeletonOf(text) {
  if (!NOT_ASCII.test(text)) return text.toUpperCase().replace(/[^A-Z\d]+/g, '');
  return foldLetters(text).toUpperCase().normalize('NFD').replace(/[^\p{L}\p{N}]+/gu, '');
}

/** @param {string[]} snippets @param {string} sought @returns {boolean} whether some of them spell it, once those between are hidden */
function canSpell(snippets, sought) {
  /** @type {Set<number>} how much of it earlier snippets have spelled */
  const spelled = new Set();
  return snippets.some((snippet) => {
    const earlier = [...spelled];
    for (const length of earlier) if (sought.startsWith(snippet, length)) spelled.add(length + snippet.length);
    for (let length = 1; length < sought.length; length++) if (sought[length - 1] === snippet.at(-1) && snippet.endsWith(sought.slice(0, length))) spelled.add(length);
    return snippet.includes(sought) || earlier.some((length) => snippet.startsWith(sought.slice(length)));
  });
}

/** The snippets in a part of the page that may belong to one text. */
class Snippets {
  #sought;
  #withGenerated;
  /** @type {string[]} */
  #snippets = [];
  /** @type {Map<Element, [number, number]>} where those of each element begin and end */
  #spans = new Map();
  /** @type {Element[]} the parents of the snippets that have all of the text */
  holders = [];

  /** @param {Element} scope @param {string} text @param {boolean} [withGenerated] also what styles draw */
  constructor(scope, text, withGenerated = false) {
    this.#sought = skeletonOf(text);
    this.#withGenerated = withGenerated;
    if (this.#sought) this.#collect(scope);
  }

  /** @param {Element} element in the scope @returns {boolean} false if it cannot say the text, however it is drawn */
  maySay(element) {
    const span = this.#spans.get(element);
    return !this.#sought || (span !== undefined && canSpell(this.#snippets.slice(...span), this.#sought));
  }

  /** @param {string} text @param {Element} parent */
  #add(text, parent) {
    const [snippet, sought] = [text && skeletonOf(text), this.#sought];
    if (!snippet) return;
    const isWhole = snippet.includes(sought);
    if (isWhole) this.holders.push(parent);
    if (isWhole || sought.includes(snippet[0]) || sought.includes(snippet[snippet.length - 1])) this.#snippets.push(snippet);
  }

  /** @param {Element} element */
  #collect(element) {
    const [start, tag] = [this.#snippets.length, element.localName];
    if ((tag === 'script' || tag === 'style') && getComputedStyle(element).display === 'none') return;
    const mayGenerate = this.#withGenerated && element.checkVisibility();
    if (mayGenerate) this.#add(generatedText(element, '::before'), element);
    if (tag === 'input' || tag === 'textarea') this.#add(/** @type {HTMLInputElement} */ (element).value, element);
    if (tag === 'option') this.#add(/** @type {HTMLOptionElement} */ (element).label, element);
    for (const child of childrenOf(element)) {
      if (child instanceof Text) this.#add(child.data, element);
      else if (child instanceof Element) this.#collect(child);
    }
    if (mayGenerate) this.#add(generatedText(element, '::after'), element);
    if (this.#snippets.length > start) this.#spans.set(element, [start, this.#snippets.length]);
  }
}
