// What the claims of `check/claims.rs` need to know of elements and of the order of texts.

/** @typedef {Finding & {isSo: boolean, listed: string[]}} Answer `listed` is what there is to say of it */

/** @param {Search} sought @param {(element: Element, sight: Sight) => [boolean, string[]]} ask @returns {Answer | Problem} */
function askOfTarget(sought, ask) {
  const sight = new Sight();
  const located = locate(sought, sight);
  if ('problem' in located) return located;
  const [isSo, listed] = ask(located.element, sight);
  return { isSo, listed, ...held(false, located.loose) };
}

/** @param {Search} sought @param {string} name @returns {Answer | Problem} with its value */
function askAttribute(sought, name) {
  return askOfTarget(sought, (element) => [element.hasAttribute(name), [element.getAttribute(name) ?? '']]);
}

/** @param {Search} sought @returns {Answer | Problem} */
function askFocused(sought) {
  return askOfTarget(sought, (element, sight) => {
    const focused = focusedElement();
    return [document.hasFocus() && encloses(element, focused), [focused && focused !== document.body ? `${portray(focused, sight)} has the focus` : 'nothing has the focus']];
  });
}

/** @param {Element} element @param {Sight} sight @returns {boolean} whether it is the chosen tab, option or link */
function isMarkedAsChosen(element, sight) {
  // A list's item often carries the mark of the link that it holds.
  const parent = parentOf(element);
  const parts = [element, ...(parent && sight.textOf(parent) === sight.textOf(element) ? [parent] : [])];
  const stated = parts.flatMap((part) => ['aria-selected', 'aria-current', 'aria-pressed'].flatMap((attribute) => part.getAttribute(attribute) ?? []));
  return stated.length ? stated.some((value) => value !== 'false') : parts.some((part) => isClassedAs(part, '(?<!(in|non|not)-)(active|selected|current)'));
}

/** @param {Search} sought @returns {Answer | Problem} */
function askSelected(sought) {
  return askOfTarget(sought, (element, sight) => {
    if (isCheckable(element)) return [isChecked(element), [portray(element, sight)]];
    if (element instanceof HTMLOptionElement) return [element.selected, [`option "${element.label}"`]];
    return [isMarkedAsChosen(element, sight), [portray(element, sight)]];
  });
}

/** @param {Search} sought @returns {Answer | Problem} */
function askStruckOut(sought) {
  const sight = new Sight();
  const located = locate(sought, sight);
  if ('problem' in located) return located;
  const { element, loose } = located;
  // A control in an item, such as its "Delete", is no part of what the item says.
  const read = (/** @type {Element} */ part, /** @type {boolean} */ struck) => {
    const legible = (/** @type {Text} */ node, /** @type {Element} */ parent) => (Boolean(closestWhere(parent, isStruckOut)) === struck ? node.data : ' ');
    return new Sight({ legible, standIn: (inner) => (inner !== part && roleOf(inner) === 'button' && sight.textOf(inner) !== sight.textOf(part) ? ' ' : null) }).textOf(part);
  };
  const parts = isField(element) ? labelsOf(element) : piecesOf(element);
  const [struck, others] = [true, false].map((state) => parts.map((part) => read(part, state)).filter(hasWords).join(' '));
  // A label may hold more than the text that was asked for.
  const isNamed = (/** @type {string} */ text) => !sought.target.role && !sought.target.by && says(text, sought.target.text);
  if (struck && others && isNamed(struck) === isNamed(others)) return { problem: 'only a part of it is struck out', listed: [`"${struck}"`] };
  if (!struck && !others) return { problem: 'it shows no text', listed: [portray(element, sight)] };
  const isSo = struck !== '' && (!others || isNamed(struck));
  return { isSo, listed: [isSo ? `"${struck}" has a line through it` : `"${others}" has no line through it`], ...held(false, loose) };
}

/** @param {Search} sought @returns {Answer | Problem} */
function askInvalid(sought) {
  return askOfTarget(sought, (field, sight) => {
    const parts = [field, ...allElements(field)];
    const isMarked = (/** @type {Element} */ part) => !['', 'false'].includes(part.getAttribute('aria-invalid') ?? '');
    const refused = parts.find((part) => fitsCss(part, ':is(input, select, textarea):invalid'));
    if (parts.some(isMarked)) return [true, [`${portray(field, sight)} is marked invalid`]];
    return [refused !== undefined, [refused ? `the browser refuses ${portray(field, sight)}` : `${portray(field, sight)} has no aria-invalid, and the browser accepts it`]];
  });
}

/** @param {Search} sought @param {string} option @returns {Answer | Problem} */
function askHasOption(sought, option) {
  const field = findOne(sought, new Sight());
  if (!(field instanceof Element)) return field;
  const named = (field.getAttribute('aria-controls') ?? field.getAttribute('list') ?? '').split(/\s+/).flatMap((id) => document.getElementById(id) ?? []);
  const options = [field, ...named].flatMap((holder) => allElements(holder)).filter((part) => (part instanceof HTMLOptionElement ? !part.hidden : isOption(part) || isCheckable(part)));
  if (!options.length && !(field instanceof HTMLSelectElement)) return { problem: 'its options are not on the page; open it first' };
  return askOfTarget(sought, (_, sight) => {
    const labels = options.map((one) => (one instanceof HTMLOptionElement ? one.label || one.value : titleOf(one, sight)));
    return [bestFitOf(labels, option) < LOOSE, labels.length > 8 ? nearestTexts(labels, option) : labels];
  });
}

/** @param {Search} sought @param {string} option @returns {Answer | Problem} */
function askHasChosen(sought, option) {
  return askOfTarget(sought, (field, sight) => {
    const isMarked = (/** @type {Element} */ part) => isOption(part) && part.getAttribute('aria-selected') === 'true';
    const isList = roleOf(field) === 'listbox' && !(field instanceof HTMLSelectElement);
    const labels = isList ? allElements(field).filter(isMarked).map((part) => titleOf(part, sight)) : isCompound(field) ? shownValuesOf(field, sight) : choicesOf(field, sight);
    const isByValue = field instanceof HTMLSelectElement && [...field.selectedOptions].some((one) => one.value === option);
    return [isByValue || bestFitOf(labels, option) < LOOSE, [`it holds "${labels.join(', ')}"`]];
  });
}

/** @param {string} name @param {Sight} sight @returns {HTMLAnchorElement[]} those that show, of that name unless it is empty */
function linksNamed(name, sight) {
  const links = allElements().filter((element) => element instanceof HTMLAnchorElement).filter((link) => link.href && sight.shows(link) && confinement(sight).admits(link));
  return name ? links.filter((link) => fitOfElement(link, name, sight) < DIFFERENT) : links;
}

/** @param {string} name @param {string} address @returns {Answer} */
function askLink(name, address) {
  const sight = new Sight();
  const [links, whole] = [linksNamed(name, sight), URL.parse(address, location.href)?.href];
  const going = links.filter((link) => link.getAttribute('href') === address || link.href === whole);
  const isLoose = name && going.length > 0 && going.every((link) => fitOfElement(link, name, sight) === LOOSE);
  const addresses = links.map((link) => link.getAttribute('href') ?? '');
  return { isSo: going.length > 0, listed: going.length ? [portray(going[0], sight)] : nearestTexts(addresses, address), ...held(false, isLoose ? [{ wanted: name, found: titleOf(going[0], sight) }] : []) };
}

/** @param {Target} target a selector @returns {Answer} seen or not */
function askExists(target) {
  const sight = new Sight();
  const found = selected(document.documentElement, target, 'any').filter(confinement(sight).holds);
  return { isSo: found.length > 0, listed: found.slice(0, 3).map((one) => portray(one, sight)), ...held(false) };
}

/** A flexible box may draw its items in another order than the document's. @param {Element} a @param {Element} b @returns {number} */
function byLayout(a, b) {
  const shared = sharedAncestorOf(a, b);
  const [own, theirs] = [a, b].map((part) => closestWhere(part, (up) => parentOf(up) === shared)?.getBoundingClientRect());
  const style = shared && getComputedStyle(shared);
  if (!own || !theirs || !style || !/flex|grid/.test(style.display)) return a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_PRECEDING ? 1 : -1;
  return sharesLine(own, theirs) ? (own.left - theirs.left) * (style.direction === 'rtl' ? -1 : 1) : own.top - theirs.top;
}

/** @param {string[]} texts @returns {{places: (number | null)[], finding: Finding}} where the page first says each, as it is read */
function placesOfTexts(texts) {
  const sight = new Sight();
  const placed = texts.map((text) => {
    const all = showingText(document.documentElement, text, sight).filter((element) => confinement(sight).admits(element) && partsSay([element], { text }, sight));
    // A filter's drop-down lists the same names as the table under it.
    const outsideLists = all.filter((element) => !element.closest('select'));
    const shown = outsideLists.length ? outsideLists : all;
    // "Ann" means the cell that says so, and not "Signed in as Ann".
    const exact = shown.filter((element) => fitOf(sight.textOf(element), text) < LOOSE);
    return inOrderOfRows(exact.length ? exact : shown)[0];
  });
  const order = inOrderOfRows(allElements().filter((element) => placed.includes(element)).toSorted(byLayout));
  const within = (/** @type {Element} */ element, /** @type {string} */ text) => plain(sight.textOf(element)).indexOf(plain(text)) / (sight.textOf(element).length + 1);
  return { places: placed.map((element, i) => (element ? order.indexOf(element) + within(element, texts[i]) : null)), finding: held(false) };
}

/** @returns {string} */
function pageMarkup() {
  const regions = confinement().levels.at(-1)?.flat() ?? (scopes.length ? [] : [document.documentElement]);
  return regions.map((part) => (part instanceof Element ? part.outerHTML : part.textContent)).join('');
}

/** @param {string} name of a page @returns {{address: string} | Problem} that of the links which are called so */
function addressOfPage(name) {
  const sight = new Sight();
  const links = allElements().filter((element) => element instanceof HTMLAnchorElement).filter((link) => /^https?:/.test(link.href) && !link.getAttribute('href')?.startsWith('#'));
  // Following such a link by its address is not what a click on it does.
  const safe = links.filter((link) => !link.hasAttribute('data-method') && !link.hasAttribute('data-turbo-method'));
  const isCalledSo = (/** @type {string} */ own) => fitOf(own, name) < LOOSE || fitOf(own, `${name} page`) < LOOSE;
  const named = safe.filter((link) => [...namesOf(link, sight), foldSpace(link.textContent ?? '')].some(isCalledSo));
  const byPath = safe.filter((link) => link.origin === location.origin && squashed(link.pathname.replace(/^\/|\/$|\.\w+$/g, '')) === squashed(name));
  const best = [named.filter((link) => sight.shows(link)), named, byPath].find((some) => some.length) ?? [];
  const addresses = [...new Set(best.map((link) => link.href))];
  if (addresses.length > 1) return { problem: `${addresses.length} links of that name, to`, listed: addresses.slice(0, 5) };
  if (addresses.length) return { address: addresses[0] };
  const titles = [document.title, ...[...document.querySelectorAll('h1')].map((heading) => sight.textOf(heading))];
  if (titles.some(isCalledSo)) return { address: location.href };
  return { problem: 'no link of that name; list the page under `pages` in phrases.yaml, or write its address; nearest', listed: nearestTexts(links.map((link) => titleOf(link, sight)), name), unsure: true };
}
