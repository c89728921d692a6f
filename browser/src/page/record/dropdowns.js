// Opening a drop-down of the page's own making, searching it and picking an option are one Select.

/**
 * @typedef {object} Opening
 * @property {Element} opener
 * @property {Named} choice its words as a drop-down, from before it opened
 * @property {Set<Element>} drawn all that was, before it opened
 * @property {string} text what it showed then
 * @property {string[]} deeds those that a Select would replace
 * @property {{option: Element, path: string, id: string, drawn: Set<Element>}} [picked] the last, which may be only a level of a list of lists
 */

/** @type {Opening | null} */
let opening = null;
/** @type {(() => void) | null} looks whether the last two clicks turn out to have been a choice */
let lookForChoice = null;

/** @param {Element} element @returns {boolean} whether its markup says that it is one */
function isDropDown(element) {
  const popup = element.getAttribute('aria-haspopup') ?? '';
  return !(element instanceof HTMLSelectElement) && !['dialog', 'grid'].includes(popup) && (isTypeahead(element) || roleOf(element) === 'combobox' || popup === 'listbox');
}

/** @param {Element} hit @param {Sight} sight @returns {Element | undefined} the drop-down whose box it is a part of */
function dropDownAt(hit, sight) {
  const control = closestWhere(hit, isControl);
  if (control) return isDropDown(control) ? control : undefined;
  const holder = closestWhere(hit, (up) => up.querySelector('input'));
  return [...(holder?.querySelectorAll('input') ?? [])].find((input) => isDropDown(input) && encloses(frameOf(input, sight) ?? input, hit));
}

/** @param {Element} opener @returns {Opening} */
function beginOpening(opener) {
  const isCandidate = isDropDown(opener) || (!isField(opener) && roleOf(opener) !== 'link');
  const choice = isCandidate ? named(opener, 'choice') : { naming: null, around: '' };
  return (opening = { opener, choice, drawn: drawnElements(), text: new Sight().textOf(opener), deeds: [] });
}

/** @param {Element} element @returns {boolean} whether it has come up since the last thing was opened */
function hasComeUp(element) {
  return opening !== null && !opening.drawn.has(element);
}

/** @param {Opening} opened @param {string} label @param {Sight} sight @returns {Element | undefined} the one option that a Select would pick */
function optionCalled({ opener, drawn }, label, sight) {
  choosing = { opener, label, shown: drawn, text: '', values: [], options: [], focused: null };
  const { rank, elements } = matchingOptions(label, sight);
  choosing = null;
  return elements.length === 1 && rank < LOOSE_RANK ? elements[0] : undefined;
}

/** @param {Element} option @param {boolean} isByKey it may be one that only a screen reader is told of @returns {boolean} whether that was a Select */
function reportChoice(option, isByKey) {
  const sight = new Sight();
  if (!opening?.choice.naming || opening.opener.getAttribute('aria-expanded') === 'false') return false;
  // A second click takes a choice away, which no Select does.
  if (fitsCss(option, '[aria-multiselectable=true] [aria-selected=true]')) return false;
  const { opener, choice, deeds, picked } = opening;
  const isListed = isDropDown(opener) ? isOption(option) || !isControl(option) : roleOf(option) === 'option' && hasComeUp(option) && !choice.naming?.target.by;
  if (!isListed || (!isOption(option) && (!hasComeUp(option) || encloses(frameOf(opener, sight) ?? opener, option)))) return false;
  const labels = [sight.textOf(closestWhere(option, (up) => up.hasAttribute('aria-selected')) ?? option), ...sight.linesOf(option), titleOf(option, sight)];
  const label = labels.filter(isQuotable).find((text) => {
    const found = optionCalled(/** @type {Opening} */ (opening), text, sight);
    return found && (isByKey || encloses(found, option) || encloses(option, found));
  });
  if (label === undefined) return false;
  const level = picked && !deeds.length && !picked.drawn.has(option) && sight.shows(picked.option) && !sharesColumn(boxOf(picked.option), boxOf(option)) ? picked : null;
  const path = level ? `${level.path} / ${label}` : label;
  typing = null;
  const id = report({ kind: 'select', ...choice, option: path, replaces: level ? [level.id] : deeds });
  // One that says whether it is open may stay so, for more choices.
  opening = opener.hasAttribute('aria-expanded') ? { ...opening, deeds: [], picked: { option, path, id, drawn: drawnElements() } } : null;
  return true;
}

/** A drop-down with no markup is known by showing what was clicked in its list. @param {Opening} opened @param {Element} item @returns {(id: string) => void} to be given the id of the click on the item */
function suspectChoice(opened, item) {
  const { opener, choice, deeds, text, drawn } = opened;
  const label = new Sight().textOf(item);
  const isPossible = choice.naming && !choice.naming.target.by && !drawn.has(item) && isQuotable(label) && !says(text, label) && optionCalled(opened, label, new Sight());
  return (id) => {
    if (!isPossible) return;
    lookForChoice = () => {
      const sight = new Sight();
      if (lastDeedId !== id || !opener.isConnected || (item.isConnected && sight.shows(item)) || !says(sight.textOf(opener), label)) return;
      report({ kind: 'select', ...choice, option: label, replaces: [...deeds, id] });
      [lookForChoice, opening] = [null, null];
    };
  };
}
