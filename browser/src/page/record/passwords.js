// Which fields take a password, also while a "Show" button has made them plain text.

const PASSWORD_TITLE = /^((confirm|repeat|retype|re-enter|enter) )?(\w+ )?pass(word|phrase|code)\W*(again|confirmation)?\W*$/i;
const PASSWORD_IDENTIFIER = /pass(word|wd|phrase|code)[\d\]]*$/i;

/** @type {WeakSet<Element>} */
const passwordFields = new WeakSet();
/** @type {Set<string>} a page may show a password by putting a like field in the place of its own */
const passwordMarks = new Set();

/** @param {Element} field @returns {string[]} */
function marksOfField(field) {
  return [field.getAttribute('name'), field.getAttribute('id'), namesOf(field, new Sight())[0]].flatMap((mark) => mark || []);
}

/** @param {Element} field */
function notePasswordField(field) {
  if (passwordFields.has(field) || !isPasswordField(field)) return;
  passwordFields.add(field);
  for (const mark of marksOfField(field)) passwordMarks.add(mark);
}

/** @param {Element} field @returns {boolean} */
function takesPassword(field) {
  notePasswordField(field);
  if (passwordFields.has(field)) return true;
  if (!(field instanceof HTMLInputElement) || !isTypeable(field)) return false;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))) return true;
  const isCalledSo = PASSWORD_TITLE.test(titleOf(field, new Sight())) || PASSWORD_IDENTIFIER.test(field.name);
  return ['text', 'tel'].includes(field.type) && (isCalledSo || marksOfField(field).some((mark) => passwordMarks.has(mark)));
}

/** @param {Element} focused @returns {boolean} whether it cannot have the focus itself, which is then in a closed shadow root that has not been found yet */
function hidesFocus(focused) {
  return focused instanceof HTMLElement && focused.tabIndex < 0 && !fitsCss(focused, 'html, body, dialog, [tabindex], [contenteditable]') && focused.scrollHeight <= focused.clientHeight;
}
