// What a person does at the keyboard, and the values that they give to the browser's own controls.

/** @typedef {{event: KeyboardEvent, before: string}} TypedKey the latest in a field, and the value that it met */
/** @type {{field: Element, words: Named, id: string, isPassword: boolean, isUnread: boolean, key?: TypedKey} | null} the field that is being typed into */
let typing = null;
/** @type {Element | null} where a replay's focus will be */
let lastFilled = null;
/** The browser is about to make a click of the key that was pressed. */
let isClickByKeyDue = false;
/** @type {{select: HTMLSelectElement, chosen: Set<HTMLOptionElement>} | null} */
let selectInUse = null;

const BROWSERS_KEYS = /^(F\d+|(Control|Meta)\+(Shift\+)?([acflnprtvwxz0-9+=[\]-]|Tab|Page\w+)|Alt\+(Arrow\w+|Home|Tab|d))$/i;
const STEP_KEYS = /^(.|Enter|Escape|Backspace|Delete|Arrow\w+|Home|End|Page(Up|Down)|Insert|F\d+)$/u;

/** @param {Element} element @returns {Element | null} the field that keys on it go into */
function fieldOf(element) {
  return closestWhere(element, (up) => segmentsOf(up).length > 0) ?? closestWhere(element, (up) => WANTED.typeable(up) && !up.hasAttribute('readonly'));
}

/** @param {Element} field @returns {string} */
function typedValueOf(field) {
  if (field instanceof HTMLInputElement) return field.value;
  const sight = new Sight();
  if (segmentsOf(field).length || frameOf(field, sight)) return /** @type {string} */ (shownValuesOf(field, sight).at(segmentsOf(field).length ? 0 : -1));
  return /** @type {HTMLElement} */ (field).isContentEditable ? sight.linesOf(field).join('\n') : valuesOf(field).at(-1) ?? '';
}

/** Input is about to reach the field. @param {Element} field */
function expectTyping(field) {
  if (typing?.field !== field) {
    finishTyping();
    // A field that came up on a click needs that click.
    if (hasComeUp(field)) focusDeedId = '';
    else if (opening?.opener !== field) opening = null;
    if (!opening && isDropDown(field)) beginOpening(field);
    typing = { field, words: named(field, 'typeable'), id: '', isPassword: takesPassword(field), isUnread: false };
    if (opening?.opener === field && opening.deeds.length === 1) [focusDeedId] = opening.deeds;
  }
  typing.isUnread = true;
  // A mask or an editor takes the key itself, and no `input` follows.
  setTimeout(() => typing?.isUnread && readTyping());
}

/** @param {Element} field @param {TypedKey} key @returns {boolean} whether the page took the text on that key, as a chat does on Enter */
function hasTakenText(field, { event, before }) {
  const value = typedValueOf(field);
  const isKeptOut = event.key === 'Enter' && event.defaultPrevented && value === before && field instanceof HTMLTextAreaElement && !frameOf(field, new Sight());
  return before !== '' && !['Backspace', 'Delete'].includes(event.key) && !takesPassword(field) && (value === '' || isKeptOut);
}

/** Only right after a person's input, so that what the page puts into a field by itself is no step. */
function readTyping() {
  if (!typing) return;
  const { field, words, id, isPassword, key } = typing;
  [typing.isUnread, typing.key] = [false, undefined];
  if (id && key && hasTakenText(field, key)) {
    typing = null;
    return reportKey(chordOf(key.event), field);
  }
  typing.id = report({ kind: 'fill', ...words, id, value: typedValueOf(field), isPassword, isOpen: true });
  lastFilled = field;
  if (!id) opening?.deeds.push(typing.id);
}

function finishTyping() {
  // These draw a key a moment after it.
  if (typing && (typing.isUnread || (typing.id && !fitsCss(typing.field, 'input, textarea') && typing.field.isConnected))) readTyping();
  if (typing?.id && !(opening && isDropDown(opening.opener))) tellRecorder({ kind: 'finished' });
  typing = null;
}

/** @param {KeyboardEvent} event @returns {string} as a step writes it */
function chordOf({ key, ctrlKey, altKey, shiftKey, metaKey }) {
  const held = [ctrlKey && 'Control', altKey && 'Alt', shiftKey && (key.length > 1 || ctrlKey || metaKey) && 'Shift', metaKey && 'Meta'];
  return [...held.filter(Boolean), key === ' ' ? 'Space' : key].join('+');
}

/** @param {Element} focused @returns {Element | null} the option that Enter would pick */
function activeOptionOf(focused) {
  const id = focused.getAttribute('aria-activedescendant');
  return isOption(focused) ? focused : id ? /** @type {Document} */ (focused.getRootNode()).getElementById(id) : null;
}

/** @param {KeyboardEvent} event @param {Element} focused */
function onKey(event, focused) {
  const [chord, field] = [chordOf(event), fieldOf(focused)];
  lookForChoice?.();
  isClickByKeyDue = false;
  if (event.isComposing) return;
  if (!field) allElements().forEach(notePasswordField);
  if (event.key === 'Tab') {
    const hasTyped = Boolean(typing?.id);
    finishTyping();
    if (hasTyped) focusDeedId = report({ kind: 'blur', isOpen: true });
    // A field that takes its entry as it loses the focus needs that step.
    const blur = hasTyped && field && typedValueOf(field) ? focusDeedId : '';
    if (field && blur) setTimeout(() => focusDeedId === blur && !typedValueOf(field) && (focusDeedId = ''));
    lastFilled = null;
    return;
  }
  if (!STEP_KEYS.test(event.key)) return;
  const option = chord === 'Enter' || (chord === 'Space' && !field) ? activeOptionOf(focused) : null;
  if (option && reportChoice(option, true)) return;
  if (focused instanceof HTMLSelectElement) return noteSelect(focused);
  const isInList = isDropDown(focused) || (isOption(focused) && opening !== null && isDropDown(opening.opener));
  if (isInList && chord !== 'Escape' && (!field || chord.startsWith('Arrow'))) {
    if (isDropDown(focused) && opening?.opener !== focused && !hasComeUp(focused)) beginOpening(focused);
    return;
  }
  const isCommand = chord === 'Escape' || /(Control|Meta)\+Enter/.test(chord) || (event.key === 'Enter' && (field instanceof HTMLInputElement || segmentsOf(field ?? focused).length > 0));
  if (field && !isCommand) {
    const steps = chord.startsWith('Arrow') && (!isTypeable(field) || fitsCss(field, '[type=number]'));
    if (!steps && !/^(.|Space|Backspace|Delete|Enter)$/u.test(chord)) return;
    expectTyping(field);
    if (typing) typing.key = { event, before: typedValueOf(field) };
    return;
  }
  if (/^(Enter|Space|Arrow\w+)$/.test(chord) && !field && fitsCss(focused, 'a[href], button, summary, input:not([readonly])')) {
    isClickByKeyDue = true;
    if (chord !== 'Enter' || !isCheckable(focused)) return;
    isClickByKeyDue = false;
  }
  // Key by key, these steps would spell a password.
  if (/^.$/u.test(chord) && takesPassword(focused)) return;
  if (/^.$/u.test(chord) && hidesFocus(focused)) return void report({ kind: 'fill', naming: null, value: '', isPassword: false });
  const scrolls = !isControl(focused) && /^(Arrow|Page|Home|End|Space)/.test(chord);
  if (!BROWSERS_KEYS.test(chord) && !scrolls) reportKey(chord, focused);
}

/** @param {string} key @param {Element} focused */
function reportKey(key, focused) {
  finishTyping();
  const control = fieldOf(focused) ?? focused;
  const needsTarget = key !== 'Escape' && control !== lastFilled && WANTED.control(control);
  if (!needsTarget) focusDeedId = '';
  report({ kind: 'press', key, ...(needsTarget ? named(control, 'control') : {}) });
  opening = null;
}

/** @param {Element} clicked by Enter, Space or an arrow key; a checkbox has its new state by now */
function onClickByKey(clicked) {
  isClickByKeyDue = false;
  if (isFileField(clicked)) return;
  const deed = clicked instanceof HTMLInputElement && isCheckable(clicked) ? { kind: 'check', checked: clicked.checked, ...named(clicked, 'checkable') } : { kind: 'click', ...named(clicked, 'any') };
  beginOpening(clicked).deeds.push(report(deed));
}

/** @param {HTMLSelectElement} select which a person is about to change */
function noteSelect(select) {
  finishTyping();
  selectInUse = { select, chosen: new Set(select.selectedOptions) };
}

/** @type {{select: Element, id: string} | null} arrow keys pass through each option on their way */
let lastSelection = null;

/** @param {HTMLSelectElement} select */
function onSelected(select) {
  const earlier = select.multiple && selectInUse?.select === select ? selectInUse.chosen : new Set();
  const words = named(select, 'choice');
  for (const option of [...select.selectedOptions].filter((one) => !earlier.has(one))) {
    const isUnique = [...select.options].filter((other) => other.label === option.label).length === 1;
    const id = !select.multiple && lastSelection?.select === select && lastSelection.id === lastDeedId ? lastDeedId : '';
    lastSelection = { select, id: report({ kind: 'select', ...words, id, option: isUnique && option.label ? option.label : option.value }) };
  }
  [lastFilled, opening] = [null, null];
}

/** @type {File[]} the recorder asks the browser where they are */
let chosenFiles = [];
/** @type {Element | null} a file field that the page's script clicked for the last deed */
let openedChooser = null;

/** @param {HTMLInputElement} field */
function onFilesChosen(field) {
  chosenFiles = [...(field.files ?? [])];
  if (!chosenFiles.length) return;
  finishTyping();
  const [words, isByScript] = [named(field, 'file'), openedChooser === field];
  // With no target, a step gives its files to the chooser that the last click opened.
  const target = isByScript && (!words.naming || words.naming.target.by) ? {} : { ...words, replaces: isByScript ? [lastDeedId] : [] };
  report({ kind: 'upload', files: chosenFiles.map((file) => file.name), ...target });
  openedChooser = null;
}

/** A page can cause a trusted `input` too, by `execCommand` or by clicking a checkbox. @param {Element} element */
function onInput(element) {
  if (element instanceof HTMLSelectElement) return onSelected(element);
  if (element instanceof HTMLInputElement && isFileField(element)) return onFilesChosen(element);
  const field = fieldOf(element);
  // The browser's pickers and its autofill send no keys.
  if (field && (kindOf(field) === 'preset' || fitsCss(field, ':autofill'))) expectTyping(field);
  if (typing?.field === field && typing?.isUnread) readTyping();
}
