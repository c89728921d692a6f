// Comparing an author's words with a page's.

/** After a control's text: a space that follows it ends the clause. */
const CLAUSE_END = '\u2063';
/** How many characters around an occurrence can spoil it. */
const CONTEXT = 60;
/** Soft hyphens, marks of direction and the like. */
const UNSEEN = /[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]|\ufe0f/g;
const NOT_ASCII = /[\u0080-\uffff]/;

/** @param {string} text @returns {string} */
function foldSpace(text) {
  return text.replace(UNSEEN, '').replace(/\s+/g, ' ').trim();
}

/** @param {string} text @returns {string} */
function foldLetters(text) {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const lower = text.normalize('NFC').toUpperCase().toLowerCase();
  return lower.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[‐‑–−]/g, '-').replaceAll('…', '...');
}

/** @param {string} text @returns {string} without the differences that a reader does not notice */
function plain(text) {
  return foldLetters(foldSpace(text));
}

/** @param {string} text @returns {string} so that "signup" is "Sign up", and "Email" is "Email: *" */
function squashed(text) {
  return plain(text).replace(/[\s:*_]|(?<=\p{L})-(?=\p{L})/gu, '');
}

/** @param {string} text @returns {boolean} */
function hasWords(text) {
  return /[\p{L}\p{N}]/u.test(text);
}

/** @param {string} text @returns {string} as `plain`, but a tab ends a clause and U+202F groups digits */
function plainWithBreaks(text) {
  const marked = text.replace(/\u2063(?=\s)/g, '\t').replace(UNSEEN, '');
  const space = (/** @type {string} */ run, /** @type {number} */ at) => {
    const groupsDigits = run !== ' ' && /^\d[\u00a0\u2009\u202f]\d{3}$/.test(marked.slice(Math.max(0, at - 1), at + 4));
    return groupsDigits ? '\u202f' : /[\t\n]/.test(run) ? '\t' : ' ';
  };
  return foldLetters(marked.replace(/\s+/g, space).trim());
}

/**
 * Where `text` says `part`: as whole words, no part of a longer number or address, and not negated.
 * @param {string} text @param {string} part @returns {{before: string, after: string}[]} the plain text around each
 */
function occurrences(text, part) {
  const [whole, needle] = [plainWithBreaks(text), plain(part)];
  const spaced = whole.replace(/[\t\u202f]/g, ' ');
  const found = [];
  for (let at = needle ? spaced.indexOf(needle) : -1; at >= 0; at = spaced.indexOf(needle, at + 1)) {
    const end = at + needle.length;
    const [before, after] = [whole.slice(Math.max(0, at - CONTEXT), at), whole.slice(end, end + CONTEXT)];
    if ((before || after) && SPOILED_OCCURRENCE.test(`${before}\x00${whole.slice(at, end)}\x01${after}`)) continue;
    found.push({ before, after });
    at = end - 1;
  }
  return found;
}

/** @param {string} text @param {string} part @returns {boolean} */
function says(text, part) {
  return occurrences(text, part).length > 0;
}

/** @param {string} url @param {string} part @returns {boolean} whether it has `part`, cutting no number */
function urlHas(url, part) {
  // An address that is only the value of a parameter, as in `/login?next=/dashboard`, is not where the page is.
  const own = /[?=&]/.test(part) ? url : url.replace(/=(\/|%2F|https?(:|%3A))[^&#]*/gi, '=');
  const forms = [own];
  try {
    forms.push(part.includes('/') ? decodeURI(own) : decodeURIComponent(own));
  } catch {
    // A stray % leaves only the form as written.
  }
  const [start, end] = [/^\d/.test(part) ? '(?:(?<!\\d)|(?<=%..))' : '', /\d$/.test(part) ? '(?!\\d)' : ''];
  const whole = new RegExp(start + part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + end);
  return forms.some((form) => whole.test(form));
}

/** @param {string} a @param {string} b @returns {boolean} whether a letter is added, dropped, changed or swapped with the next, and no more */
function isOneSlipApart(a, b) {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same++;
  const [x, y] = [a.slice(same), b.slice(same)];
  const isSwap = x[0] === y[1] && x[1] === y[0] && x.slice(2) === y.slice(2);
  return isSwap || x.slice(1) === y || x === y.slice(1) || x.slice(1) === y.slice(1);
}

/** @param {string[]} texts @param {string} wanted @returns {string[]} the few that are most like it */
function nearestTexts(texts, wanted) {
  const pairs = (/** @type {string} */ text) => new Set([...text].map((letter, i, all) => letter + (all[i + 1] ?? '')));
  const sought = plain(wanted);
  const own = pairs(sought);
  const scored = [...new Set(texts)].filter(Boolean).map((text) => {
    const found = plain(text);
    const theirs = pairs(found);
    const shared = [...own].filter((pair) => theirs.has(pair)).length / (own.size + theirs.size);
    // One slip can leave a short word no pair in common: "Crat" and "Cart".
    return { text, score: shared + (isOneSlipApart(sought, found) ? 1 : 0) };
  });
  return scored.sort((a, b) => b.score - a.score).slice(0, 5).map(({ text }) => text);
}
