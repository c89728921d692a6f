// Hearing a person's input before the page does. An event that a script made is no step.

const PRESS_EVENTS = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick'];
const HEARD_EVENTS = [...PRESS_EVENTS, 'pointerover', 'drop', 'keydown', 'beforeinput', 'paste', 'input', 'focusin', 'focusout', 'troupe:traversal'];

/** The press that is under way points at something to check. */
let isPointing = false;
/** @type {Point} a page that changes under a mouse at rest sends `pointerover` too */
let restingPoint = { x: -1, y: -1 };
/** @type {Document | null} */
let heardDocument = null;

/** @param {Event} event @returns {Element | null} also in a closed shadow root, which the event does not tell of */
function innermostTargetOf(event) {
  const [outermost] = event.composedPath();
  if (!(outermost instanceof Element)) return null;
  if (!closedRoots.has(outermost)) return outermost;
  return event instanceof MouseEvent && event.type !== 'click' ? elementAt(event.clientX, event.clientY) : focusedElement();
}

/** @param {Event} event */
function hear(event) {
  // From `../main/history.js`. By sending this, a page can only keep a step from being written.
  if (event.type === 'troupe:traversal') return tellRecorder({ kind: 'traversed' });
  const element = innermostTargetOf(event);
  if (element && !event.isTrusted && event.type === 'click' && isFileField(element)) openedChooser = element;
  if (!element || !event.isTrusted) return;
  if (event instanceof PointerEvent && event.type === 'pointerdown') {
    [isPointing, restingPoint] = [event.altKey, { x: event.clientX, y: event.clientY }];
    if (isPointing) onPointing(element, restingPoint);
    else onPress(event, element);
  }
  if (event instanceof KeyboardEvent && event.key !== 'Alt') isPointing = false;
  if (isPointing && PRESS_EVENTS.includes(event.type)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else {
    route(event, element);
  }
}

/** @param {Event} event @param {Element} element */
function route(event, element) {
  const mouse = /** @type {MouseEvent} */ (event);
  switch (event.type) {
    case 'pointerover': return mouse.clientX === restingPoint.x && mouse.clientY === restingPoint.y ? undefined : noteHover(element);
    case 'pointerup': case 'drop': return onRelease(mouse);
    case 'click': return isClickByKeyDue ? onClickByKey(element) : undefined;
    case 'dblclick': return onDoubleClick();
    case 'keydown': return onKey(/** @type {KeyboardEvent} */ (event), element);
    case 'beforeinput': case 'paste': {
      const field = fieldOf(element);
      // Enter in a field of one line announces a line break that never comes.
      const isEnter = field instanceof HTMLInputElement && /** @type {InputEvent} */ (event).inputType === 'insertLineBreak';
      return field && !isEnter ? expectTyping(field) : undefined;
    }
    case 'input': return onInput(element);
    case 'focusin': return notePasswordField(element);
    case 'focusout': return typing?.field === element ? finishTyping() : undefined;
    default: return undefined;
  }
}

/** Also called for each new document: a popup keeps its first Window, where listeners are dead until added anew. @param {boolean} [isRewritten] by `document.open` */
function listenToPerson(isRewritten = false) {
  if (heardDocument === document && !isRewritten) return;
  heardDocument = document;
  for (const type of HEARD_EVENTS) {
    removeEventListener(type, hear, true);
    addEventListener(type, hear, true);
  }
}
listenToPerson();
