// What a person does with the mouse. An element is named as the button goes down, before the page has heard of it.

/** A press that moves farther is a drag. */
const DRAG_DISTANCE = 12;

/**
 * @typedef {object} Pressed
 * @property {Element} element
 * @property {Named} words
 * @property {Point} at
 * @property {string[]} ids of its click, and of the one just before on the same element
 * @property {Map<Element, DOMRect> | null} places where the page's texts were, if it can be dragged
 */
/** @type {Pressed | null} */
let pressed = null;

/** @param {Element} hit @param {Sight} sight @returns {Element} what a person would say that they pressed */
function pressedThing(hit, sight) {
  const owner = closestWhere(hit, (up) => (isControl(up) && roleOf(up) !== 'listbox') || (up instanceof HTMLLabelElement && up.control !== null));
  if (owner instanceof HTMLLabelElement) return owner.control && (faceOf(owner.control, sight) || isFileField(owner.control)) ? owner.control : hit;
  if (owner || hasOwnText(hit)) return owner ?? hit;
  const icon = closestWhere(hit, (up) => WANTED.any(up) || invitesClicks(up) || sight.textOf(up) !== '') ?? hit;
  const isOnlyItsBox = !WANTED.any(icon) && !fillsWindow(icon) && icon !== document.body && icon !== document.documentElement && !isDeadLooking(icon);
  return (isOnlyItsBox && firstTextIn(icon, sight, (part) => !closestWhere(part, isControl))) || icon;
}

/** @param {Element} element @param {Sight} sight @returns {boolean} whether it needed any */
function reportHovers(element, sight) {
  const hovers = hoversFor(element, sight);
  for (const handle of hovers) report({ kind: 'hover', ...named(handle, 'any') });
  return hovers.length > 0;
}

/** @param {Element} element @param {Sight} sight @returns {Map<Element, DOMRect> | null} */
function placesToDrop(element, sight) {
  const isHandle = (/** @type {Element} */ up) => fitsCss(up, '[draggable=true], [aria-roledescription]') || /grab|move/.test(getComputedStyle(up).cursor);
  if (!closestWhere(element, isHandle)) return null;
  return new Map(allElements().filter((part) => hasOwnText(part) && sight.shows(part)).map((part) => [part, part.getBoundingClientRect()]));
}

/** @param {Element} hit @param {Sight} sight @returns {boolean} whether it is what lies behind an open dialog, list or menu */
function isBackdrop(hit, sight) {
  const isOpenPart = (/** @type {Element} */ part) => fitsCss(part, '[role=dialog], [role=alertdialog], [role=listbox], [role=menu]') && sight.shows(part);
  const isAsLarge = (/** @type {Element} */ up) => fillsWindow(up) && up.clientWidth <= hit.clientWidth + SLACK && up.clientHeight <= hit.clientHeight + SLACK;
  return !hasOwnText(hit) && !isControl(hit) && closestWhere(hit, isAsLarge) !== null && allElements().some(isOpenPart);
}

/** No words name a backdrop, so a click that closes it is written as the key that does. @param {Element} backdrop */
function awaitClosing(backdrop) {
  finishTyping();
  lookForChoice = () => {
    if (backdrop.isConnected && new Sight().shows(backdrop)) return;
    lookForChoice = null;
    reportKey('Escape', backdrop);
  };
}

/** @param {PointerEvent} event @param {Element} hit */
function onPress(event, hit) {
  const [sight, earlier] = [new Sight(), pressed];
  lookForChoice?.();
  [pressed, lookForChoice, isClickByKeyDue, openedChooser] = [null, null, false, null];
  allElements().forEach(notePasswordField);
  noteSliders(hit);
  const isOnScrollbar = hit.clientWidth > 0 && hit.scrollHeight > hit.clientHeight && event.offsetX > hit.clientWidth;
  if (isOnScrollbar || (event.button !== 0 && event.button !== 2)) return;
  const select = hit.closest('select');
  if (select) return noteSelect(select);
  if (event.button === 0 && isBackdrop(hit, sight)) return awaitClosing(hit);
  const dropDown = dropDownAt(hit, sight);
  const element = dropDown ?? pressedThing(hit, sight);
  const field = dropDown ? null : fieldOf(element);
  if (typing && typing.field === (field ?? dropDown)) return;
  if (event.button === 0 && !dropDown && reportChoice(element, false)) return;
  const wasInField = Boolean(typing?.id) || (opening !== null && isDropDown(opening.opener));
  finishTyping();
  if (isDisabled(element) || isFileField(element) || element instanceof HTMLSelectElement || (field && event.button === 2)) return;
  if (hasComeUp(element)) focusDeedId = '';
  lastFilled = null;
  const isRevealed = reportHovers(element, sight);
  if (isCheckable(element) && event.button === 0) {
    report({ kind: 'check', checked: !isChecked(element) || roleOf(element).endsWith('radio'), ...named(element, 'checkable', isRevealed) });
    opening = null;
    return;
  }
  const isDead = !field && !dropDown && isDeadLooking(element);
  if (isDead && wasInField) report({ kind: 'blur' });
  if (isDead && !hasOwnText(element)) return;
  const words = named(field ?? element, 'any', isRevealed);
  pressed = { element, words, at: { x: event.clientX, y: event.clientY }, ids: earlier?.element === element ? earlier.ids.slice(-1) : [], places: placesToDrop(element, sight) };
  if (event.button === 2) {
    report({ kind: 'right_click', ...words });
  } else if (!isDead) {
    reportClick(pressed, field, dropDown !== undefined);
  } else if (!wasInField) {
    awaitReaction(pressed);
  }
}

/** @param {Pressed} click @param {Element | null} field @param {boolean} opensList */
function reportClick({ element, words, ids }, field, opensList) {
  const suspicion = opening && suspectChoice(opening, element);
  // A box to search in is a part of the drop-down that it came up in.
  const opened = opening && isDropDown(opening.opener) && isTypeable(element) && hasComeUp(element) ? opening : beginOpening(field ?? element);
  const id = report({ kind: 'click', ...words, isOpen: field !== null || opensList });
  ids.push(id);
  opened.deeds.push(id);
  suspicion?.(id);
  if (field) focusDeedId = id;
}

/** A click on plain text to which nothing is seen to listen is a step only if the page answers it. @param {Pressed} click */
function awaitReaction(click) {
  const [text, deed] = [roughText([]), lastDeedId];
  const withoutFigures = (/** @type {string} */ said) => said.replace(/\d/g, '');
  lookForChoice = () => {
    if (lastDeedId !== deed || withoutFigures(roughText([])) === withoutFigures(text)) return;
    click.ids.push(report({ kind: 'click', ...click.words }));
    lookForChoice = null;
  };
}

function onDoubleClick() {
  if (!pressed || fieldOf(pressed.element)) return;
  // Two quick clicks on a button are two clicks, as on the "+" of a quantity.
  if (roleOf(pressed.element) === 'button' && !pressed.element.hasAttribute('ondblclick')) return;
  report({ kind: 'double_click', ...pressed.words, replaces: pressed.ids });
  [lookForChoice, opening] = [null, null];
}

/** @param {MouseEvent} event that ends a press, or a drag of the browser's own */
function onRelease({ clientX: x, clientY: y }) {
  for (const wait of [0, 300, 800]) setTimeout(() => lookForChoice?.(), wait);
  if (pressed && roleOf(pressed.element) === 'slider' && !isTypeable(pressed.element)) return expectTyping(pressed.element);
  if (slidersAtPress.length) awaitSlide(pressed?.ids.at(-1) ?? '');
  if (!pressed?.places || Math.hypot(x - pressed.at.x, y - pressed.at.y) < DRAG_DISTANCE) return;
  const { element, words, ids, places } = pressed;
  const gapTo = (/** @type {Element} */ part) => gapBetween(/** @type {DOMRect} */ (places.get(part)), { left: x, right: x, top: y, bottom: y });
  const [onto] = [...places.keys()].filter((part) => part.isConnected && !encloses(element, part)).sort((a, b) => gapTo(a) - gapTo(b));
  const naming = onto && nameElement(onto, 'any');
  if (naming) report({ kind: 'drag', ...words, onto: naming.target, replaces: ids.slice(-1) });
  [pressed, lookForChoice] = [null, null];
}
