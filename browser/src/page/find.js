// Finding the one element that a person means.

/** @typedef {{problem: string, listed?: string[], unsure?: boolean}} Problem `listed` goes on from the end of `problem` */
/**
 * @typedef {object} Search
 * @property {Target} target
 * @property {Want} want
 * @property {string | null} [value] picks one of a group of radio buttons
 * @property {boolean} [sure] only a match that nothing in a closed shadow root could beat will do
 * @property {boolean} [isForClick]
 * @property {boolean} [isForChoice] it may be an option of a native drop-down
 * @property {boolean} [isForFill] a drop-down or checkbox of that very name will do, if no text field has it
 * @property {boolean} [mayBeUnseen] what a selector finds need not show
 * @property {boolean} [isForAbsence] it is to be shown that there is none, so an option of a closed native drop-down counts
 */
/** @typedef {{element: Element, loose: Loose[]}} Located */

/** @type {WeakSet<Element>} plain texts on which a click did nothing */
const deadTexts = new WeakSet();

/** @param {Search} search @param {Sight} sight @returns {Matches | null} */
function search({ target, want, value, isForClick, isForChoice, isForFill, mayBeUnseen, isForAbsence }, sight) {
  if (isForChoice) return choicesNamed(target, sight);
  const radio = typeof value === 'string' && !target.by && !target.row ? findRadio(target.text, value, sight) : undefined;
  const found = radio ? { rank: 0, elements: [radio] } : matchesOf(target, want, sight, (element) => !isForClick || !deadTexts.has(element));
  const other = isForFill && target.text && !found?.elements.length ? matchesOf(target, 'field', sight) : null;
  if (other && other.rank < LOOSE_RANK) return other;
  const listed = isForAbsence && target.role === 'option' && target.row === undefined ? nativeOptions(target, sight, DIFFERENT).filter((option) => isOnOffer(option, sight)) : [];
  if (listed.length) return { rank: 0, elements: listed };
  const unseen = mayBeUnseen && target.by && target.row === undefined && !found?.elements.length ? selected(document.documentElement, target, want).filter(confinement(sight).holds) : [];
  return unseen.length ? { rank: NO_CONTROL, elements: unseen } : found;
}

/**
 * For comparing frames.
 * @param {Search} sought @returns {{rank: number | null, count: number, listed: string[], size: number, lacksRow: boolean}}
 */
function survey(sought) {
  const sight = new Sight();
  const found = search(sought, sight);
  const { rank, elements } = found ?? { rank: Infinity, elements: [] };
  const size = document.querySelectorAll('*').length;
  return { rank: elements.length ? rank : null, count: elements.length, listed: listMatches(elements, sight), size, lacksRow: !found };
}

/** @param {Element} element @param {Matches} among @param {Search} sought @param {Sight} sight @returns {Loose[]} */
function looseMatchesOf(element, { rank, loose }, { target, isForClick }, sight) {
  // A text that is only read, as "Total" in "Total: $19", has no name to get right.
  const hasName = isForClick || isControl(element) || isCompound(element);
  const isLoose = hasName && rank % (2 * LOOSE_RANK) >= LOOSE_RANK;
  const names = isLoose ? [...namesOf(element, sight), ...besideNamesOf(element, sight), sight.textOf(element)] : [];
  const found = names.find((name) => fitOf(name, target.text) === LOOSE);
  return [...(found ? [{ wanted: target.text, found }] : []), ...(loose ? [loose] : [])];
}

/** @param {Element} element @returns {boolean} whether it is plain text to which nothing is seen to listen */
function isDeadLooking(element) {
  if (closestWhere(element, (up) => isControl(up) || up instanceof HTMLLabelElement) || WANTED.any(element) || invitesClicks(element)) return false;
  // What listens for a whole app, with all its controls, says nothing of this text.
  const listens = (/** @type {Element} */ up) => up !== document.body && up !== document.documentElement && askPage('troupe:listens', up) && (up === element || !up.querySelector('a, button, input'));
  return getComputedStyle(element).cursor !== 'pointer' && !closestWhere(element, listens);
}

/** @param {Matches} found @param {Search} sought @param {Sight} sight @returns {Element[]} those that may be meant; for a position, all in order */
function meantAmong({ elements }, { target, isForClick }, sight) {
  if (target.nth) return inOrderOfRows(elements);
  const live = isForClick && elements.length > 1 && !target.by ? elements.filter((element) => !isDeadLooking(element)) : [];
  const closest = closestToLandmarks(live.length ? live : elements, sight);
  return target.by || !target.text ? closest : tellApart(closest, sight);
}

/** @param {Search} sought @param {Sight} sight @returns {Located | Problem} */
function locate(sought, sight) {
  const { target } = sought;
  const found = search(sought, sight);
  if (sought.sure && !(found?.elements.length && found.rank < NO_CONTROL)) return { problem: 'no exact match', unsure: true };
  if (!found && target.role === 'it') return noMatch(sought, sight);
  if (!found) return { problem: 'no such row; nearest', listed: nearestTexts(sight.linesOf(document.documentElement), target.row ?? '') };
  const matches = meantAmong(found, sought, sight);
  const element = target.nth ? matches.at(target.nth > 0 ? target.nth - 1 : target.nth) : matches.length === 1 && matches[0];
  if (element) return { element, loose: looseMatchesOf(element, found, sought, sight) };
  if (!matches.length) return noMatch(sought, sight);
  return target.nth ? { problem: `only ${matches.length} of them`, listed: listMatches(matches, sight) } : { problem: `${matches.length} equal matches`, listed: listTwins(matches, sought, sight) };
}

/** @param {Search} sought @param {Sight} sight @returns {Element | Problem} */
function findOne(sought, sight) {
  const located = locate(sought, sight);
  return 'problem' in located ? located : located.element;
}

/** @param {Search} sought @param {Sight} sight @returns {Problem} */
function noMatch({ target, want, isForClick }, sight) {
  if (target.role === 'it') return { problem: lastFound ? 'what was last found is no longer there, or does not suit this step' : 'no step has found anything on this page' };
  const elsewhere = scopes.length ? (matchesWithin(target, want, sight, () => true, () => true)?.elements ?? []) : [];
  if (elsewhere.length) return { problem: 'no match there; elsewhere', listed: listMatches(elsewhere, sight) };
  const usable = target.by ? selected(document.documentElement, target, want) : allElements().filter(target.role === 'cell' ? isCell : WANTED[want]);
  const named = usable.filter((element) => target.by || bestFitOf(namesOf(element, sight), target.text) < LOOSE);
  if (named.length && !named.some((element) => faceOf(element, sight))) {
    return { problem: 'only a hidden match', listed: [portray(named[0], sight)] };
  }
  const shown = new Map(usable.filter((e) => faceOf(e, sight)).map((e) => [titleOf(e, sight), e]));
  const texts = [...shown.keys(), ...(want === 'any' && !target.by ? sight.linesOf(document.documentElement) : [])];
  const listed = nearestTexts(texts, target.text).map((text) => (shown.has(text) ? portray(/** @type {Element} */ (shown.get(text)), sight) : `text "${text}"`));
  const isDead = isForClick && matchesOf(target, want, sight)?.elements.length;
  return { problem: isDead ? 'no such control, and a click on that text did nothing; nearest' : listed.length ? 'no match; nearest' : 'no match', listed };
}

/** @param {string} group its name or legend @param {string} value @param {Sight} sight @returns {Element | undefined} */
function findRadio(group, value, sight) {
  const fits = (/** @type {(string | null | undefined)[]} */ texts, /** @type {string} */ wanted) => texts.some((text) => fitOf(text ?? '', wanted) < LOOSE);
  const matches = allElements().filter((radio) => {
    if (!fitsCss(radio, 'input[type=radio], [role=radio]') || !faceOf(radio, sight) || !confinement(sight).admits(radio)) return false;
    if (!fits([radio.getAttribute('value'), ...namesOf(radio, sight), ...besideNamesOf(radio, sight)], value)) return false;
    const holder = closestWhere(radio, (up) => fitsCss(up, 'fieldset, [role=radiogroup], [role=group]') || up.querySelectorAll('[type=radio], [role=radio]').length > 1);
    const stated = closestWhere(radio, (up) => fitsCss(up, 'fieldset, [role=radiogroup], [role=group]'));
    const names = [holder, stated].flatMap((around) => (around ? [around.querySelector('legend')?.textContent, ...namesOf(around, sight), ...besideNamesOf(around, sight)] : []));
    return fits([radio.getAttribute('name'), ...names], group);
  });
  return matches.length === 1 ? matches[0] : undefined;
}

/** @type {Element | null} the field last acted on, which says which form is meant */
let lastField = null;

/** @param {Sight} sight @param {Element} [named] the form, or a part of it @returns {Element | Problem} the form's submit button or, where it has none, a field of it */
function findSubmit(sight, named) {
  const all = allElements();
  const formOf = (/** @type {Element | null} */ element) => /** @type {HTMLInputElement | null} */ (element)?.form ?? null;
  const mayBeMeant = (/** @type {Element | null} */ form) => form instanceof HTMLFormElement && confinement(sight).mayHold(form);
  const around = named && (formOf(named) ?? closestWhere(named, (up) => up instanceof HTMLFormElement));
  const current = named ? around : formOf(lastField?.isConnected ? lastField : focusedElement());
  const forms = current && mayBeMeant(current) ? [current] : (named ? allElements(named) : all).filter((element) => mayBeMeant(element) && sight.shows(element));
  if (forms.length !== 1) {
    return forms.length ? { problem: `${forms.length} forms, none filled in`, listed: forms.map((form) => portray(form, sight)) } : { problem: 'no form' };
  }
  const own = all.filter((element) => formOf(element) === forms[0] && sight.shows(element));
  const button = own.find((element) => ['submit', 'image'].includes(/** @type {HTMLInputElement} */ (element).type));
  return button ?? own.find((element) => element instanceof HTMLInputElement && isTypeable(element)) ?? { problem: 'a form with no submit button' };
}
