// Finding the one element that a person means.

/** @typedef {{problem: string, listed?: string[], unsure?: boolean}} Problem `listed` goes on from the end of `problem` */
/**
 * @typedef {object} Search
 * @property {Target} target
 * @property {Want} want
 * @property {string | null} [value] picks one of a group of radio buttons
 * @property {boolean} [sure] only a match that nothing in a closed shadow root could beat will do
 */

/** @param {Search} search @param {Sight} sight @returns {Matches | null} */
function search({ target, want, value }, sight) {
  const radio = typeof value === 'string' && !target.by && !target.row ? findRadio(target.text, value, sight) : undefined;
  return radio ? { rank: 0, elements: [radio] } : matchesOf(target, want, sight);
}

/** @param {Element[]} matches @param {Sight} sight @returns {string[]} */
function listMatches(matches, sight) {
  return matches.slice(0, 8).map((match) => {
    const around = surroundingsOf(match, sight);
    return `${portray(match, sight)}${around ? ` in "${sight.textOf(around)}"` : ''}`;
  });
}

/** For comparing frames. @param {Search} sought @returns {{rank: number | null, count: number, listed: string[], size: number}} */
function survey(sought) {
  const sight = new Sight();
  const { rank, elements } = search(sought, sight) ?? { rank: Infinity, elements: [] };
  return { rank: elements.length ? rank : null, count: elements.length, listed: listMatches(elements, sight), size: document.querySelectorAll('*').length };
}

/** @param {Search} sought @param {Sight} sight @returns {Element | Problem} */
function findOne(sought, sight) {
  const { target, want } = sought;
  const found = search(sought, sight);
  if (sought.sure && !(found?.elements.length && found.rank < NO_CONTROL)) return { problem: 'no exact match', unsure: true };
  if (!found) return { problem: 'no such row; nearest', listed: nearestTexts(sight.linesOf(document.documentElement), target.row ?? '') };
  const matches = found.elements;
  const chosen = target.nth ? matches.at(target.nth > 0 ? target.nth - 1 : target.nth) : matches.length === 1 && matches[0];
  if (chosen) return chosen;
  if (matches.length) {
    return { problem: target.nth ? `only ${matches.length} of them` : `${matches.length} equal matches`, listed: listMatches(matches, sight) };
  }
  const usable = target.by ? selected(document.documentElement, target, want) : allElements().filter(target.role === 'cell' ? isCell : WANTED[want]);
  const named = usable.filter((element) => target.by || namesOf(element, sight).some((name) => fitOf(name, target.text) < PART));
  if (named.length && !named.some((element) => faceOf(element, sight))) {
    return { problem: 'only a hidden match', listed: [portray(named[0], sight)] };
  }
  const shown = new Map(usable.filter((e) => faceOf(e, sight)).map((e) => [titleOf(e, sight), portray(e, sight)]));
  const texts = [...shown.keys(), ...(want === 'any' && !target.by ? sight.linesOf(document.documentElement) : [])];
  const listed = nearestTexts(texts, target.text).map((text) => shown.get(text) ?? `text "${text}"`);
  return { problem: listed.length ? 'no match; nearest' : 'no match', listed };
}

/** @param {string} group its name or legend @param {string} value @param {Sight} sight @returns {Element | undefined} */
function findRadio(group, value, sight) {
  const says = (/** @type {(string | null | undefined)[]} */ texts, /** @type {string} */ wanted) => texts.some((text) => fitOf(text ?? '', wanted) < PART);
  const matches = allElements().filter((radio) => {
    if (!fitsCss(radio, 'input[type=radio], [role=radio]') || !faceOf(radio, sight)) return false;
    const holder = closestWhere(radio, (up) => fitsCss(up, 'fieldset, [role=radiogroup], [role=group]'));
    const groupNames = [radio.getAttribute('name'), holder?.querySelector('legend')?.textContent, ...(holder ? namesOf(holder, sight) : [])];
    return says(groupNames, group) && says([radio.getAttribute('value'), ...namesOf(radio, sight), ...besideNamesOf(radio, sight)], value);
  });
  return matches.length === 1 ? matches[0] : undefined;
}

/** @type {Element | null} the field last acted on, which says which form is meant */
let lastField = null;

/** @param {Sight} sight @returns {Element | Problem} the form's submit button or, where it has none, a field of it */
function findSubmit(sight) {
  const all = allElements();
  const formOf = (/** @type {Element | null} */ element) => /** @type {HTMLInputElement | null} */ (element)?.form ?? null;
  const current = formOf(lastField?.isConnected ? lastField : focusedElement());
  const forms = current ? [current] : all.filter((element) => element instanceof HTMLFormElement && sight.shows(element));
  if (forms.length !== 1) {
    return forms.length ? { problem: `${forms.length} forms, none filled in`, listed: forms.map((form) => portray(form, sight)) } : { problem: 'no form' };
  }
  const own = all.filter((element) => formOf(element) === forms[0] && sight.shows(element));
  const button = own.find((element) => ['submit', 'image'].includes(/** @type {HTMLInputElement} */ (element).type));
  return button ?? own.find((element) => element instanceof HTMLInputElement && isTypeable(element)) ?? { problem: 'a form with no submit button' };
}
