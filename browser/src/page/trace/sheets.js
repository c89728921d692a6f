// The text of a style sheet as it now is, with the rules that script has added.

/**
 * @typedef {object} TracedSheet
 * @property {string} key equal for equal sheets
 * @property {string} base what its addresses are relative to
 * @property {string} media
 * @property {string} text
 * @property {boolean} needsSource `text` is missing or lacks something, and the file at `base` is better
 */

/** A sheet with more rules is read again only when their number changes. */
const MOST_RULES_READ_AGAIN = 300;

/** @type {WeakMap<CSSStyleSheet, {count: number, traced: TracedSheet}>} */
const tracedSheets = new WeakMap();

/** @param {string} text @returns {string} a short name for it, which only has to tell one test's texts apart */
function traceKeyOf(text) {
  let [first, second] = [0x811c9dc5, 5381];
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    first = Math.imul(first ^ code, 0x01000193);
    second = (Math.imul(second, 33) + code) | 0;
  }
  return [first, second, text.length].map((part) => (part >>> 0).toString(36)).join('-');
}

/** @param {CSSStyleSheet} sheet @returns {CSSRuleList | null} none for another origin's */
function readableRulesOf(sheet) {
  try {
    return sheet.cssRules;
  } catch {
    return null;
  }
}

/** @param {CSSStyleSheet} sheet @returns {TracedSheet} */
function tracedSheet(sheet) {
  const [rules, earlier, media] = [readableRulesOf(sheet), tracedSheets.get(sheet), sheet.media.mediaText];
  const count = rules?.length ?? 0;
  if (earlier?.count === count && earlier.traced.media === media && count > MOST_RULES_READ_AGAIN) return earlier.traced;
  const printed = Array.from(rules ?? [], (rule) => rule.cssText).join('\n');
  // A shorthand with `var()` is printed as empty longhands once one of those is set after it.
  const isLossy = /[{;] [a-z][a-z-]*: ;/.test(printed);
  const written = isLossy && !sheet.href ? sheet.ownerNode?.textContent?.trim() : '';
  const text = (written || printed).toWellFormed();
  const base = sheet.href ?? (/url\(|@import/i.test(text) ? document.baseURI : '');
  const traced = { key: traceKeyOf(`${base} ${media} ${text}`), base, media, text, needsSource: sheet.href !== null && (isLossy || !rules) };
  tracedSheets.set(sheet, { count, traced });
  return traced;
}
