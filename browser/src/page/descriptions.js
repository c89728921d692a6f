// Words that describe a thing and do not name it, as in `the error dialog`.

/** For each word that a step may use, what a page says of the same thing. */
const WORDINGS = /** @type {[RegExp, RegExp][]} */ ([
  [/\b(log|sign)[ -]?in\b/, /\b(log|sign)[ _-]?(in|on)\b/],
  [/\b(log|sign)[ -]?out\b/, /\b(log|sign)[ _-]?(out|off)\b/],
  [/\b(sign[ -]?up|regist)/, /\b(sign[ _-]?up|regist|join\b|create (an? |your )?account)/],
  [/\b(delete|remove|trash)/, /\b(delete|remove|trash)|🗑/u],
  [/\b(close|dismiss)/, /\b(close|dismiss)|[×✕✖]/],
  [/\b(cart|basket)/, /\b(cart|basket|bag)\b/],
  [/\b(next|continue)/, /\b(next|continue|proceed)\b/],
  [/\b(back|previous)/, /\b(back|prev(ious)?)\b/],
  [/\b(edit|change)/, /\b(edit|change|modify)\b/],
  [/\b(search|find)/, /\b(search|find)\b/],
  [/\b(submit|save)/, /\b(submit|save|send|apply)\b/],
  [/\b(error|failure|warning)/, COMPLAINT],
  [/\bconfirm/, /\b(confirm|are you sure|do you (really )?want)|\?/],
  [/\bsuccess/, /\b(success|saved|done|completed?|thank)/],
]);
/** These have no name of their own, so any of them may be what words in lower case mean. */
const UNNAMED_ROLES = ['dialog', 'img'];

/** For a description's first word, whether an element is in that state. @type {Map<string, (element: Element, sight: Sight) => boolean>} */
const STATES = new Map([
  ['disabled', (element) => looksDisabled(element)],
  ['enabled', (element) => !looksDisabled(element)],
  ['checked', (element) => isChecked(element)],
  ['unchecked', (element) => isCheckable(element) && !isChecked(element)],
  ['selected', (element, sight) => isChecked(element) || isMarkedAsChosen(element, sight)],
  ['active', (element, sight) => roleOf(element) === 'tab' && isMarkedAsChosen(element, sight)],
  ['invalid', (element) => fitsCss(element, ':user-invalid, [aria-invalid]:not([aria-invalid=false])')],
  ['expanded', (element) => element.getAttribute('aria-expanded') === 'true'],
  ['collapsed', (element) => element.getAttribute('aria-expanded') === 'false'],
  ['readonly', (element) => fitsCss(element, '[readonly], [aria-readonly=true]')],
  ['required', (element) => fitsCss(element, ':required, [aria-required=true]')],
]);

/** @param {Element} element @param {string} description @param {Sight} sight @returns {boolean} whether it is "the disabled button", or "the disabled save button" */
function isInStateOf(element, description, sight) {
  const [state, ...name] = description.split(' ');
  return Boolean(STATES.get(state)?.(element, sight)) && (!name.length || answersTo(element, name.join(' '), true, sight));
}

/** @param {Element} element @param {string} description @param {boolean} withSource @param {Sight} sight @returns {boolean} */
function answersTo(element, description, withSource, sight) {
  const source = withSource ? ['id', 'name', 'class', 'type', 'href', 'src', ...TEST_IDS].map((attribute) => element.getAttribute(attribute)) : [];
  const texts = [...namesOf(element, sight), titleOf(element, sight), element instanceof HTMLOptionElement ? element.label : isField(element) ? '' : sight.textOf(element), ...source].flatMap((text) => text || []);
  const fitsWording = (/** @type {string} */ text) => WORDINGS.some(([step, page]) => step.test(plain(description)) && page.test(plain(text).replaceAll('_', ' ')));
  return texts.some((text) => fitOf(text.replaceAll('_', ' '), description) < DIFFERENT || fitsWording(text));
}

/** @param {Element} image @returns {boolean} whether it is a logo or an icon */
function isTrimming(image) {
  const { width, height } = image.getBoundingClientRect();
  return Math.max(width, height) <= 32 || /logo/i.test(`${image.getAttribute('alt')} ${image.getAttribute('src')?.slice(0, 200)}`) || closestWhere(image, (up) => fitsCss(up, 'nav, footer')) !== null;
}

/** @param {string} description @param {boolean} mayBePlainText @param {Sight} sight @returns {Element[]} the messages that show */
function messagesFor(description, mayBePlainText, sight) {
  const marked = allElements().filter((element) => (fitsCss(element, NOTICES) || isClassedAs(element, 'message|success|notice|flash|notification')) && !holdsField(element) && !isControl(element));
  const plainTexts = mayBePlainText && description ? showingText(document.documentElement, description, sight).filter((element) => !closestWhere(element, isControl)) : [];
  const isReadable = (/** @type {Element} */ element) => sight.shows(element) && hasWords(sight.textOf(element)) && sight.textOf(element).length <= LONGEST_NOTICE && !isBehindOpaqueCurtain(element, sight);
  // "Could not be saved" is no message of success, and "Done, with 0 errors" none of an error.
  const complains = (/** @type {Element} */ element) => COMPLAINT.test(plain(`${sight.textOf(element)} ${element.getAttribute('class')}`).replace(/\b(0|no|without) (error|fail|warning|problem)\w*/g, ''));
  const isContrary = (/** @type {Element} */ element) => {
    if (COMPLAINT.test(plain(description))) return !complains(element);
    return /success|confirm/i.test(description) && (complains(element) || /\bnot\b/i.test(sight.textOf(element)));
  };
  return [...new Set([...marked, ...plainTexts])].filter((element) => isReadable(element) && !isContrary(element));
}

/** @param {Target} target @param {boolean} isForAbsence all that it could mean, and not only what it surely does @returns {Tally} */
function countDescribed({ text, role = '' }, isForAbsence) {
  const sight = new Sight();
  const isMessage = ['message', 'alert'].includes(role);
  const ofKind = isMessage ? messagesFor(text, role === 'message', sight) : allElements().filter((element) => (element instanceof HTMLOptionElement ? role === 'option' && isOnOffer(element, sight) : roleGap(element, role) < 2 && faceOf(element, sight)));
  const all = ofKind.filter(confinement(sight).admits);
  const mayBeAny = isForAbsence && UNNAMED_ROLES.includes(role) && text === text.toLowerCase();
  const mayBeMeant = (/** @type {Element} */ element) => (mayBeAny && !isTrimming(element)) || (isForAbsence && isInStateOf(element, text, sight));
  const found = all.filter((element) => mayBeMeant(element) || (isMessage && !text) || answersTo(element, text, isForAbsence || isMessage, sight));
  const isNamedSo = !text || found.some((element) => fitAsCounted(element, text, sight) < DIFFERENT);
  const loose = isForAbsence || isNamedSo ? [] : found.slice(0, 1).map((one) => ({ wanted: text, found: namesOf(one, sight)[0] ?? sight.linesOf(one)[0] ?? '' }));
  const different = isMessage && text && !isForAbsence ? [...new Set(outermostOf(found).map((one) => `"${sight.textOf(one)}"`))] : [];
  if (different.length > 1) return { count: 0, listed: [`${different.length} fit, so quote one`, ...different], finding: held(false) };
  return { count: found.length, listed: (found.length ? found : all).slice(0, 5).map((one) => portray(one, sight)), finding: held(found.some(hasChanged), loose) };
}
