// Evaluating checks, and reading texts.

/** @param {boolean} isNews the last action made the check true @param {Loose[]} loose @returns {Finding} */
function held(isNews, loose = []) {
  return finding(loose, !isNews);
}

/** @returns {string} */
function pageTitle() {
  return foldSpace(document.title);
}

/** @returns {string[]} */
function visibleLines() {
  return new Sight(confinedReading({})).linesOf(document.documentElement);
}

/** @param {string} text @param {Sight} sight @returns {Element[]} the controls that show an icon, and have that name */
function iconsNamed(text, sight) {
  const isItsIcon = (/** @type {Element} */ element) => ['button', 'link'].includes(roleOf(element)) && bestFitOf(namesOf(element, null), text) < LOOSE && !hasWords(sight.textOf(element));
  return allElements().filter((element) => isItsIcon(element) && sight.shows(element) && confinement(sight).admits(element) && !isBehindOpaqueCurtain(element, sight));
}

/**
 * Step libraries match parts of words, so to them "3 Errors found" shows "Error".
 * @param {string} text @returns {Loose[]} a line in which its last word runs on
 */
function inflectionsOf(text) {
  const runsOn = /\p{L}{3}$/u.test(text) ? plain(document.body?.innerText ?? '').split(plain(text)).slice(1) : [];
  const endings = new Set(runsOn.flatMap((rest) => rest.match(/^[\p{L}\p{N}]+/u) ?? []));
  const [line] = [...endings].slice(0, 5).flatMap((ending) => linesSaying({ text: text + ending }, false));
  return line ? [{ wanted: text, found: line }] : [];
}

/** @param {string} text @param {boolean} wasTyped @param {boolean} mayComeAndGo @returns {Finding | Problem} */
function checkNotVisible(text, wasTyped, mayComeAndGo) {
  const sight = new Sight();
  const lines = linesSaying({ text, wasTyped, isForAbsence: true }, true);
  const others = () => [...iconsNamed(text, sight), ...(looksLikeSelector(text) ? selected(document.documentElement, { text, by: 'css' }, 'any').filter((element) => sight.shows(element) && confinement(sight).admits(element)) : [])];
  const listed = lines.length ? lines : others().map((element) => portray(element, sight));
  const message = mayComeAndGo || scopes.length ? undefined : messageThatSaid(text, lines);
  if (listed.length) return { problem: 'it is visible', listed: listed.slice(0, 3) };
  return message ? { problem: 'it was shown, and went by itself', listed: [message] } : finding(inflectionsOf(text), false);
}

/** @param {string} text @param {boolean} wasTyped @param {boolean} mayCrossBlocks @returns {Finding | Problem} */
function checkVisible(text, wasTyped, mayCrossBlocks) {
  noteChecked(text);
  if (pageSays({ text, wasTyped })) return held(isNewText(text));
  if (mayCrossBlocks && partsSay([document.documentElement], { text, wasTyped })) return held(false);
  const sight = new Sight();
  const icons = iconsNamed(text, sight);
  if (icons.length) return held(icons.some(hasChanged));
  const lines = visibleLines();
  if (scopes.length && !says(lines.join(' '), text)) return lines.length ? { problem: 'no such text there; nearest', listed: nearestTexts(lines, text) } : { problem: 'no text there' };
  const saying = lines.filter((line) => says(line, text)).slice(0, 3);
  if (saying.length && wasTyped && [...typedInto.keys()].some((editor) => says(sight.textOf(editor), text))) return { problem: 'it is only in the editor that the test typed it into' };
  if (saying.length) return { problem: 'it is covered, cut off or drawn so that it cannot be read', listed: saying };
  if (says(lines.join(' '), text)) return { problem: 'its words are only in separate blocks', listed: nearestTexts(lines, text) };
  const unseen = (/** @type {Element} */ element) => !element.firstElementChild || !sight.textOf(element);
  const isHidden = (/** @type {Element} */ element) => unseen(element) && says(element.textContent ?? '', text) && !says(sight.textOf(element), text);
  const all = allElements();
  const isInSource = [document.documentElement, ...all.flatMap((host) => shadowOf(host) ?? [])].some((root) => skeletonOf(root.textContent ?? '').includes(skeletonOf(text)));
  if (isInSource && all.some(isHidden)) return { problem: 'it is only in a hidden element or a script' };
  return lines.length ? { problem: 'no such text; nearest', listed: nearestTexts(lines, text) } : { problem: 'a page with no text' };
}

/** A guard may yet send the user back, so even a new address is in doubt. @param {string} text @returns {Finding | Problem} */
function checkUrl(text) {
  return urlHas(location.href, text) ? held(false) : { problem: 'the URL is', listed: [location.href] };
}

/** @param {string} text @returns {Finding | Problem} */
function checkTitle(text) {
  return pageTitle() === foldSpace(text) ? held(beforeAction?.title !== document.title) : { problem: 'the title is', listed: [`"${document.title}"`] };
}

/** @param {string[]} texts that a pattern has matched @returns {Finding | null} none if a person can read none of them here */
function checkLegible(texts) {
  const isLegible = (/** @type {string} */ text) => plain(legibleLines(document.documentElement, { text }, false).join(' ')).includes(plain(text));
  const legible = texts.filter(isLegible);
  legible.forEach(noteChecked);
  return legible.length ? held(legible.some((text) => !beforeAction || !plain(beforeAction.text).includes(plain(text)))) : null;
}

/** @param {Element} element @param {Sight} sight @returns {string} what it shows or, if it is a field, holds */
function contentOf(element, sight) {
  if (WANTED.field(element)) return shownValuesOf(element, sight)[0];
  return foldSpace((isRow(element) ? piecesOf(element) : [element]).map((piece) => sight.textOf(piece)).join(' '));
}

/** @param {Element} element @param {Sight} sight @returns {string} for a cell with no text, what its icon is called or its field holds */
function wordlessValueOf(element, sight) {
  return isCell(element) && !sight.textOf(element) ? textOfCell(element, false, sight) : '';
}

/** @param {Search} sought @param {(element: Element, sight: Sight) => {isNews: boolean} | Problem} check @returns {Finding | Problem} */
function checkTarget(sought, check) {
  const sight = new Sight();
  const located = locate(sought, sight);
  if ('problem' in located) return located;
  const outcome = check(located.element, sight);
  return 'problem' in outcome ? outcome : held(outcome.isNews, located.loose);
}

/** @param {Search} sought @returns {Finding | Problem} */
function checkShown(sought) {
  return checkTarget(sought, (element, sight) => {
    noteChecked(sight.textOf(element));
    return isBehindOpaqueCurtain(element, sight) ? { problem: 'it is covered', listed: [portray(element, sight)] } : { isNews: hasChanged(element) };
  });
}

/** @param {Search} sought @returns {(Finding & {text: string}) | Problem} */
function readText(sought) {
  const sight = new Sight();
  const located = locate(sought, sight);
  return 'problem' in located ? located : { text: contentOf(located.element, sight) || wordlessValueOf(located.element, sight), ...finding(located.loose, false) };
}

/** @param {Search} sought @param {string} value @returns {Finding | Problem} */
function checkValue(sought, value) {
  return checkTarget(sought, (field, sight) => {
    const values = shownValuesOf(field, sight);
    // A field is empty until its value has been loaded.
    const isNews = (value !== '' || beforeAction !== null) && (hasChanged(field) || aimed?.element === field || (value !== '' && isNewText(value) && !valuesOf(field).includes(value)));
    if (values.includes(value)) return { isNews };
    // What a field has kept of a secret would not be recognised as one.
    const isPieceOfTyped = typedInto.has(field) && values[0] !== '' && (value.includes(values[0]) || fitsCss(field, '[type=password]'));
    return isPieceOfTyped ? { problem: `the value is another, of ${values[0].length} characters` } : { problem: 'the value is', listed: [`"${values[0]}"`] };
  });
}

/** @param {Search} sought @param {string} text @param {boolean} partly @returns {Finding | Problem} */
function checkText(sought, text, partly) {
  noteChecked(text);
  return checkTarget(sought, (element, sight) => {
    const [content, pieces] = [contentOf(element, sight), isRow(element) ? piecesOf(element) : [element]];
    const wordless = text ? wordlessValueOf(element, sight) : '';
    if (wordless && (partly ? says(wordless, text) : plain(wordless) === plain(text))) return { isNews: false };
    const isSame = plain(content) === plain(text) || (!content && plain(new Sight({ withGenerated: true }).textOf(element)) === plain(text));
    const holds = WANTED.field(element) ? (partly ? says(content, text) : isSame) : (partly || isSame) && (!plain(text) || partsSay(pieces, { text }));
    const isUnreadable = isSame || (partly && says(content, text));
    return holds ? { isNews: isNewText(text) } : { problem: isUnreadable ? 'it is covered, cut off or drawn so that it cannot be read' : 'it shows', listed: [`"${content || wordless}"`] };
  });
}

/** @param {Search} sought @param {'enabled' | 'disabled' | 'checked' | 'unchecked' | 'focused'} state @returns {Finding | Problem} */
function checkState(sought, state) {
  return checkTarget(sought, (element, sight) => {
    const ticked = fitsCss(element, ':indeterminate:not([type=radio]), [aria-checked=mixed]') ? 'partly checked' : isChecked(element) ? 'checked' : 'unchecked';
    const focus = document.hasFocus() && encloses(element, focusedElement()) ? 'focused' : 'not focused';
    const is = state === 'focused' ? focus : state.endsWith('checked') ? ticked : looksDisabled(element) ? 'disabled' : 'enabled';
    // A control is enabled and unchecked until its state has been loaded.
    const isNews = state === 'focused' || (hasChanged(element) && (beforeAction !== null || state === 'checked' || state === 'disabled'));
    return is === state ? { isNews } : { problem: `it is ${is}`, listed: [portray(element, sight)] };
  });
}
