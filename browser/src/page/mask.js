// Blanking out elements for a screenshot. Which of them show a secret is decided outside the page.

/** @type {Element[]} */
let maskable = [];
/** @type {Animation[]} */
let masks = [];

/**
 * @param {string[]} clear the frames that show no secret
 * @returns {{text: string | null, parent: number}[]} the text that each element shows; null where it cannot be read
 */
function maskableTexts(clear) {
  const harmless = new Set(/** @type {(Element | undefined)[]} */ (clear.map((id) => frameOwners.get(id))));
  maskable = allElements().filter((element) => getComputedStyle(element).display !== 'none');
  const places = new Map(maskable.map((element, place) => [element, place]));
  return maskable.map((element) => {
    const parent = places.get(/** @type {Element} */ (parentOf(element))) ?? -1;
    if (fitsCss(element, 'iframe, frame, embed, object')) return { text: harmless.has(element) ? '' : null, parent };
    if (fitsCss(element, 'input[type=password]')) return { text: '', parent };
    if (fitsCss(element, 'input, textarea')) return { text: `${valuesOf(element)[0]}\n${element.getAttribute('placeholder')}`, parent };
    if (element instanceof HTMLSelectElement) return { text: [...element.options].map((option) => option.label).join('\n'), parent };
    if (fitsCss(element, 'select *')) return { text: '', parent };
    // A block's own line, since a value may be split over inline elements.
    const line = (/** @type {Node} */ node) => {
      if (!(node instanceof Element)) return node instanceof Text ? node.data : '';
      return /^(inline|contents)/.test(getComputedStyle(node).display) ? node.textContent : '\n';
    };
    return { text: childrenOf(element).map(line).join(''), parent };
  });
}

/** Animations, because they change nothing that the page can see and no content policy forbids them. @param {number[]} places */
function mask(places) {
  // Not a black box: a page's `!important` colours would beat ours, and leave the text legible.
  const blank = { filter: 'opacity(0)', opacity: 0 };
  masks = places.map((place) => maskable[place].animate([blank, blank], { fill: 'both' }));
}

function unmask() {
  for (const animation of masks.splice(0)) animation.cancel();
}
