// What the page says that would make a check: the recorder proposes those that a write brought about.

/** @typedef {{text: string, candidates: {text: string, kind: 'notice' | 'heading' | 'line'}[], hasStored: boolean, isOfFrame: boolean}} PageWords */

/** A word with a digit and the word after it, which may be its plural, and the words of dates and times. */
const DRIFTING = new RegExp([
  /\S*\d\S*(?: [a-z]+)?/,
  /\b(?:(?:an?|one|few) \w+ )?ago\b|\b(?:just now|today|yesterday|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|good (?:morning|afternoon|evening))\b/,
  /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?(?= \d)/,
].map(({ source }) => source).join('|'), 'i');
/** Each costs a reading of the page. */
const MOST_CANDIDATES = 6;

/** @type {{text: string, stored: string} | null} as of the last deed in this document */
let atLastDeed = null;

/** @returns {string} */
function storedData() {
  try {
    return JSON.stringify(localStorage);
  } catch {
    // A sandboxed frame has none.
    return '';
  }
}

/** @param {string} line @returns {string} its longest part that will be the same in another run, if that says anything */
function lastingWordsOf(line) {
  if (LOADING_LINE.test(line) || /(\.\.\.|…)$/.test(line)) return '';
  const parts = line.split(DRIFTING).map((part) => part.replace(/^[^\p{L}]+|[\s,;:(#–—-]+$/gu, ''));
  if (parts.length === 1) return /\p{L}{2}/u.test(line) ? line : '';
  return parts.filter((part) => part.includes(' ')).toSorted((a, b) => b.length - a.length)[0] ?? '';
}

/** @param {string} text @returns {boolean} whether `Verify "text" is visible` holds in this document */
function isCheckedAsVisible(text) {
  return linesSaying({ text }, false).length > 0;
}

/** @returns {PageWords} */
function pageWords() {
  const [sight, all] = [new Sight(), allElements()];
  const isPassing = (/** @type {Element} */ up) => (isControl(up) && roleOf(up) !== 'link') || ['tooltip', 'listbox', 'menu', 'timer'].includes(roleOf(up)) || up.localName === 'time';
  const notices = all.filter((element) => (fitsCss(element, NOTICES) || isClassedAs(element, 'messagelist|message|success|notice|flash|notification')) && !holdsField(element));
  const kinds = /** @type {const} */ ([['notice', notices], ['heading', all.filter(headingLevel)], ['line', atLastDeed ? all.filter(hasOwnText) : []]]);
  /** @type {PageWords['candidates']} */
  const candidates = [];
  let tries = 0;
  for (const [kind, elements] of kinds) {
    for (const element of elements) {
      const text = tries < MOST_CANDIDATES && sight.shows(element) ? lastingWordsOf(sight.linesOf(element).find(hasWords) ?? '') : '';
      if (!text || text.length > 2 * LONGEST_NAME || atLastDeed?.text.includes(text) || candidates.some((one) => one.text.includes(text))) continue;
      if (closestWhere(element, isPassing) || revealedByStyle(element)) continue;
      tries++;
      if (isCheckedAsVisible(text)) candidates.push({ text, kind });
    }
  }
  return { text: sight.linesOf(document.documentElement).join('\n'), candidates, hasStored: atLastDeed !== null && atLastDeed.stored !== storedData(), isOfFrame: window !== window.top };
}

/** @returns {PageWords} */
function wordsBeforeDeed() {
  const words = pageWords();
  atLastDeed = { text: words.text, stored: storedData() };
  return words;
}

/** @returns {Promise<boolean>} whether no short timer, transition or spinner is left */
async function hasComeToRest() {
  return (await whatStirsNext(true)) === null;
}
