// A name is that thing's name: how well what a page calls something fits what a step calls it.

/** How well a name fits; less is better. From `LOOSE` on, it has other words too. */
const [SAME, SAME_BUT_CASE, SAME_BUT_SPACING, DECORATED, LOOSE, DIFFERENT] = [0, 1, 2, 2.7, 3, 9];

/** Before a name, these make it the name of the opposite act, or of a second field of its kind. */
const OTHER_THING_BEFORE = new RegExp(
  '(^|[^a-z])(cancel|undo|stop|skip|disable|remove|revoke|reject|decline|discard|revert|abort|delete|clear|reset|hide|forgot(ten)?|forget|opt out of' +
    '|backup|recovery|secondary|alternat(e|ive)|confirm|repeat|retype|re-enter|old|previous|second|additional|emergency|extra)' +
    ' ((the|my|your|this|all) )?$',
);
/** After a name, these make it do more than it says, or something else. */
const OTHER_THING_AFTER =
  /^ \(?((all|every|everything|everyone|everywhere)( [^\s]+){0,2}|forever|permanently|later|as|again|confirmation|hint|help|plus|(and|&) (publish|send|delete|pay|add)\b.*)[^a-z]*$/;

/** @param {string} name @returns {string} without the counts, icons and punctuation around it */
function undecorated(name) {
  const bare = name.replace(/[([]\s*(\d[\d.,]*\s?[k+]?|required|optional)\s*[)\]]/gi, ' ');
  return bare.replace(/^[^\p{L}\p{N}]+(?=\p{L})|(?<=[\p{L}\p{N}\p{M}])[^\p{L}\p{N}\p{M}+#%]+$/gu, '');
}

/** @param {string} name @param {string} wanted @returns {number} */
function fitOf(name, wanted) {
  if (!name || !foldSpace(wanted)) return DIFFERENT;
  if (foldSpace(name) === foldSpace(wanted)) return SAME;
  const [own, sought] = [squashed(name), squashed(wanted)];
  if (!own.includes(sought) && !plain(name).includes(plain(wanted))) return DIFFERENT;
  if (plain(name) === plain(wanted)) return SAME_BUT_CASE;
  if (own && own === sought) return SAME_BUT_SPACING;
  if (sought && squashed(undecorated(name)) === sought) return DECORATED;
  const isSameThing = (/** @type {{before: string, after: string}} */ { before, after }) => !OTHER_THING_BEFORE.test(before) && !OTHER_THING_AFTER.test(after);
  return occurrences(name, wanted).some(isSameThing) ? LOOSE : DIFFERENT;
}

/** @param {string[]} names @param {string} wanted @returns {number} */
function bestFitOf(names, wanted) {
  return Math.min(DIFFERENT, ...names.map((name) => fitOf(name, wanted)));
}

/**
 * As `bestFitOf` for its names. A card is also called by its heading, and a badge with no letters is decoration.
 * @param {Element} element @param {string} wanted @param {Sight} sight @returns {number}
 */
function fitOfElement(element, wanted, sight) {
  // What a control shows is read only if that may be its name.
  const needsSight = sight.names !== null || (isNamedByContent(element) && new Snippets(element, wanted, true).maySay(element));
  const fit = bestFitOf(namesOf(element, needsSight ? sight : null), wanted);
  if (fit !== LOOSE || !isControl(element)) return fit;
  const parts = allElements(element);
  const heading = parts.find((part) => roleOf(part) === 'heading');
  const badges = parts.map((part) => sight.textOf(part)).filter((text) => text && !/\p{L}/u.test(text));
  const unbadged = badges.reduce((text, badge) => text.replace(badge, ''), sight.textOf(element));
  return bestFitOf([heading ? sight.textOf(heading) : '', unbadged], wanted) < LOOSE ? DECORATED : LOOSE;
}
