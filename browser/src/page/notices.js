// What the page has been telling its user, for the message of a step that fails.

const NOTICES = [
  '[role=alert], [role=alertdialog], [role=status], [aria-live=polite], [aria-live=assertive], .alert, .error, .errors, .errorlist, .errornote',
  '[class*=toast i], [class*=snackbar i], [class*=flash- i], [class*=-error i], [class*=error- i], [class*=-notice i], .invalid-feedback',
].join();
const COMPLAINT = /\b(error|fail|warning|danger|invalid|wrong|declined|denied|unable|problem|could ?n[o']t|cannot|can't)/;
const PROGRESS = /\.\.\.|^(?!something|nothing|warning|missing)\w+ing\b|\b(wait|progress|pending|queued)\b/;
/** A longer text is a part of the page that happens to be live. */
const LONGEST_NOTICE = 300;
const MOST_NOTICES = 4;
const MOST_LINES_OF_ANSWER = 2;

/** @type {Set<string>} those that have shown since the last action */
let noticesSeen = new Set();
/** @type {Map<Element, string>} the fields that the browser has refused since the last action, and its words */
let refusedFields = new Map();
/** @type {Set<string>} what positive checks have looked for since the last action */
let checkedTexts = new Set();
/** @type {Set<string>} the lines that `passingMessages` has seen since the last action */
let linesSeen = new Set();
let hasSubmitted = false;
let isNoteDue = false;

/** @param {Event} event */
function noteValidation(event) {
  const field = /** @type {HTMLInputElement} */ (event.composedPath()[0]);
  if (event.type === 'submit') hasSubmitted = true;
  else refusedFields.set(field, field.validationMessage);
}

/** @param {string} text */
function noteChecked(text) {
  checkedTexts.add(text);
}

function forgetNotices() {
  [noticesSeen, linesSeen, refusedFields, checkedTexts, hasSubmitted] = [new Set(), new Set(), new Map(), new Set(), false];
  // These events do not leave their shadow root.
  for (const root of [document, aimed?.element.getRootNode() ?? document]) {
    for (const type of ['invalid', 'submit']) root.addEventListener(type, noteValidation, true);
  }
}

/** @param {Element[]} candidates @returns {string[]} the texts of the innermost that show */
function noticesAmong(candidates) {
  const sight = new Sight();
  const isNotice = (/** @type {Element} */ element) => {
    const isShort = (element.textContent ?? '').trim().length <= 4 * LONGEST_NOTICE;
    return isShort && !holdsField(element) && sight.shows(element) && /\p{L}/u.test(sight.textOf(element)) && sight.textOf(element).length <= LONGEST_NOTICE;
  };
  const shown = candidates.slice(0, 200).filter(isNotice);
  return shown.filter((outer) => !shown.some((inner) => inner !== outer && encloses(outer, inner))).map((notice) => sight.textOf(notice));
}

function noteNoticesSoon() {
  if (isNoteDue) return;
  isNoteDue = true;
  setTimeout(() => {
    isNoteDue = false;
    noteNotices();
  }, 150);
}

function noteNotices() {
  const complains = (/** @type {Node} */ node) => node instanceof Element && node.childElementCount < 3 && COMPLAINT.test((node.textContent ?? '').slice(0, LONGEST_NOTICE).toLowerCase());
  const complaints = /** @type {Element[]} */ ([...changedSinceAction].slice(0, 100).filter(complains));
  if (noticesSeen.size < 20) for (const text of noticesAmong([...document.querySelectorAll(NOTICES), ...complaints])) noticesSeen.add(text);
}

/**
 * A message that goes by itself was the page's answer all the same, unless it told of progress or the test expected it.
 * @param {string} text @param {string[]} lines that say it now @returns {string | undefined} one since the last action that said it
 */
function messageThatSaid(text, lines) {
  noteNotices();
  for (const line of lines) if (COMPLAINT.test(plain(line))) noticesSeen.add(line);
  const isAnswer = (/** @type {string} */ message) => !PROGRESS.test(plain(message)) && ![...checkedTexts].some((checked) => says(message, checked));
  // "Draft A was deleted" is no reason to fail a check that the draft has gone.
  const isAbout = (/** @type {string} */ message) => (beforeAction ? isNewText(text) : COMPLAINT.test(plain(text)) || gist(message) === gist(text));
  return [...noticesSeen].find((message) => says(message, text) && isAnswer(message) && isAbout(message));
}

/** @returns {boolean} whether a notice has shown since the last action that was not there before it */
function noticesAreNew() {
  return [...noticesSeen].some(isNewText);
}

/** Also takes note of what the page says now, in case that goes too. @returns {string[]} what came after the last action, and has gone again */
function passingMessages() {
  noteNotices();
  const [now, before] = [roughText(allElements()), beforeAction?.text ?? ''].map((text) => new Set(text.split('\n').map(foldSpace)));
  const whole = [...now].join(' ');
  const hasGone = (/** @type {string} */ line) => !now.has(line) && !before.has(line) && !whole.includes(line);
  // "Saved" is no longer the page's answer once "Could not save" has followed it.
  const isOverruled = [...now].some((line) => !before.has(line) && !linesSeen.has(line) && COMPLAINT.test(plain(line)) && line.length <= LONGEST_NOTICE);
  if (isOverruled) for (const seen of [noticesSeen, linesSeen]) for (const line of seen) if (!COMPLAINT.test(plain(line))) seen.delete(line);
  const gone = [...new Set([...noticesSeen, ...linesSeen])].filter((line) => hasGone(line) && !LOADING_LINE.test(line) && !/(\.\.\.|…)$/.test(line));
  for (const line of now) if (!before.has(line) && /\p{L}/u.test(line) && line.length <= LONGEST_NOTICE && linesSeen.size < 1000) linesSeen.add(line);
  // So many lines are content that was replaced, and no message.
  return gone.length > MOST_NOTICES ? gone.filter((line) => noticesSeen.has(line) && isNewText(line)) : gone.filter(isNewText);
}

/** @param {Sight} sight @returns {string[]} */
function refusals(sight) {
  return hasSubmitted ? [] : [...refusedFields].filter(([field]) => field.isConnected).map(([field, why]) => `${sight.shows(field) ? '' : 'the hidden '}${portray(field, sight)}: ${why}`);
}

/** @returns {Problem | null} why the browser did not send the form that the last action submitted */
function checkSubmitted() {
  const listed = refusals(new Sight());
  refusedFields.clear();
  return listed.length ? { problem: 'the browser refused the form', listed: listed.slice(0, MOST_NOTICES) } : null;
}

/** A few lines are the page's answer, whatever their words, and many are its content. @param {Element[]} all @returns {string[]} those that the last action brought */
function plainAnswer(all) {
  if (!beforeAction) return [];
  const before = new Set(beforeAction.text.split('\n').map(foldSpace));
  const isNew = (/** @type {string} */ line) => !before.has(line) && /\p{L}/u.test(line) && line.length <= LONGEST_NOTICE;
  const added = [...new Set(roughText(all).split('\n').map(foldSpace))].filter(isNew);
  // What the test has checked for is no surprise.
  return added.length <= MOST_LINES_OF_ANSWER ? added.filter((line) => ![...checkedTexts].some((checked) => says(line, checked))) : [];
}

/** @returns {{lines: string[], alerts: string[]}} sentences for a person, and the page's own words among them */
function whatPageSays() {
  const [sight, all] = [new Sight(), allElements()];
  const marked = noticesAmong(all.filter((element) => fitsCss(element, NOTICES)));
  const text = noticesSeen.size ? foldSpace(roughText(all)) : '';
  const lasting = [...new Set([...marked, ...[...noticesSeen].filter((notice) => text.includes(notice))])];
  const present = lasting.length || noticesSeen.size ? lasting : plainAnswer(all);
  const invalid = all.filter((element) => element.getAttribute('aria-invalid') === 'true' && faceOf(element, sight));
  const dialog = all.findLast((element) => roleOf(element) === 'dialog' && sight.shows(element));
  const kinds = [
    refusals(sight).map((refusal) => `the browser refused ${refusal}`),
    present.map((notice) => `the page says "${notice}"`),
    [...noticesSeen].filter((notice) => !present.includes(notice)).map((notice) => `the page said "${notice}" for a while`),
    invalid.map((field) => `${portray(field, sight)} is marked invalid`),
    dialog && !(aimed && encloses(dialog, aimed.element) && marked.length) ? [`a dialog is open: "${sight.textOf(dialog)}"`] : [],
  ];
  const alerts = [...new Set([...refusals(sight), ...present, ...noticesSeen])].slice(0, 2 * MOST_NOTICES);
  return { lines: kinds.flatMap((kind) => kind.slice(0, MOST_NOTICES)), alerts };
}
